package main

import (
	"os/exec"
	"strings"
	"testing"

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
)

func TestEachPackageKeepsToItsImports(t *testing.T) {
	t.Parallel()
	const module = "github.com/yourcall-mcp/yourcall/"
	owners := map[string]string{
		"github.com/fsnotify/": "state", "github.com/gofrs/flock": "state", "github.com/mark3labs/": "mcp",
		"charm.land/": "tui", "github.com/charmbracelet/": "tui", "github.com/coder/websocket": "web", "github.com/spf13/": "cmd",
	}
	out, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, module+"...").Output()
	Must(t, err)
	Contains(t, string(out), module+"state ", module+"mcp ", module+"tui ")
	folder := func(path string) string { f, _, _ := strings.Cut(strings.TrimPrefix(path, module), "/"); return f }
	for line := range strings.Lines(string(out)) {
		fields := strings.Fields(line)
		from := folder(fields[0])
		for _, imported := range fields[1:] {
			if to := folder(imported); strings.HasPrefix(imported, module) && from != "cmd" && to != from && to != "state" {
				t.Errorf("%s imports %s", fields[0], imported)
			}
			for prefix, owner := range owners {
				if strings.HasPrefix(imported, prefix) && from != owner {
					t.Errorf("%s imports %s, which only %s may", fields[0], imported, owner)
				}
			}
		}
	}
}
