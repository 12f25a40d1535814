package main

import (
	"os/exec"
	"regexp"
	"strings"
	"testing"

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
)

// arrows are those of docs/architecture.md. A package that from matches, and except does not, imports nothing that to matches.
// Each is a pattern for a whole path, from which the module's name is cut.
var arrows = []struct{ why, from, except, to string }{
	{"state knows no transport or view", "state.*", "", "(cmd|mcp|tui|web).*"},
	{"mcp is given what it needs of the others", "mcp.*", "", "(cmd|tui|web).*"},
	{"tui is given what it needs of the others", "tui.*", "", "(cmd|mcp|web).*"},
	{"web is given what it needs of the others", "web.*", "", "(cmd|mcp|tui).*"},

	{"only state watches and locks files", ".*", "state.*", "github.com/(fsnotify|gofrs/flock).*"},
	{"only mcp speaks the protocol", ".*", "mcp.*|cmd/harness.*", "github.com/mark3labs/.*"},
	{"only the pane draws on a terminal", ".*", "tui|tui/internal/.*|cmd/harness.*", "(charm.land|github.com/charmbracelet)/.*"},
	{"only web has sockets", ".*", "web.*", "github.com/coder/websocket"},
	{"only cmd reads flags", ".*", "cmd.*", "github.com/spf13/.*"},

	{"what stands alone knows no thread", "state/.*", "state/(present|report)", "state"},
	{"the view model and the reports do no I/O", "state/(present|report)", "", "os.*|syscall|net|net/http|state/(repo|tree|lock|home|editing)"},
	{"these parts of the pane do no I/O", "tui/internal/(field|page|mode|menu|list|send|decisions|pager|reader|diagram)", "", "os.*|syscall|net|net/http"},
	{"a part of the pane does not know the whole", "tui/.*", "", "tui"},
	{"only the shell joins screens", "tui/internal/.*", "", "tui/internal/(list|reader|send|decisions|pager)|tui/host"},
	{"what modes are made of knows no mode", "tui/internal/(diagram|render|look|field|queue|page)", "", "tui/internal/(mode|menu|editor|desktop)"},
	{"opening a pane needs no screen", "tui/host|cmd/yourcall/internal/.*", "", "tui|tui/internal/.*"},
	{"the demo is a client like any other", "mcp/demo", "", "mcp|mcp/internal/.*"},
	{"the harness is for tests", ".*", "cmd/harness.*", "cmd/harness.*|tui/internal/parttest"},
}

func TestEachPackageKeepsToItsImports(t *testing.T) {
	t.Parallel()
	const module = "github.com/yourcall-mcp/yourcall/"
	out, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, module+"...").Output()
	Must(t, err)
	for _, arrow := range arrows {
		whole := func(pattern string) func(string) bool { return regexp.MustCompile("^(" + pattern + ")$").MatchString }
		from, except, to := whole(arrow.from), whole(arrow.except), whole(arrow.to)
		bound := 0
		for line := range strings.Lines(strings.ReplaceAll(string(out), module, "")) {
			paths := strings.Fields(line)
			if !from(paths[0]) || except(paths[0]) {
				continue
			}
			bound++
			for _, imported := range paths[1:] {
				if to(imported) {
					t.Errorf("%s imports %s, but %s", paths[0], imported, arrow.why)
				}
			}
		}
		if bound == 0 {
			t.Errorf("no package is bound by the rule that %s", arrow.why)
		}
	}
}
