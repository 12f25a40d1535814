package main

import (
	"archive/zip"
	"encoding/json"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// slip is a diagram with a model's mistake. Either the agent is told why it is refused, or the browser shows its texts.
type slip struct {
	Source, Refused string
	Shows           []string
}

func slips(t *testing.T) (all []slip) {
	must(t, json.Unmarshal([]byte(readFile(t, "../../state/mermaid/testdata/slips.json")), &all))
	return all
}

func TestTheAgentIsToldOfExactlyTheDiagramsThatTheBrowserRefuses(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	claude := w.agent("claude-code")
	all := slips(t)
	for _, s := range all {
		result := claude.call("post_threads", object{"threads": []object{{"title": s.Source, "format": "mermaid", "body": s.Source}}})
		if warned := strings.Contains(result, "cannot be drawn"); warned != (s.Refused != "") || !strings.Contains(result, s.Refused) {
			t.Errorf("for %q, want the reason %q, got: %s", s.Source, s.Refused, result)
		}
	}
	w.mirror()
	b := w.browser()
	b.needLibraries()
	for i, s := range all {
		b.open(i + 1)
		if s.Refused == "" {
			b.drawsLabels(s.Source, s.Shows...)
		} else {
			b.see(".diagram", "could not be drawn")
		}
	}
}

func TestAnUndrawableDiagramIsNamedWhereverItIsAndOnce(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	claude := w.agent("claude-code")
	const broken = "Text\n\n```mermaid\nflowchart LR\nA --> --> B\n```\n"
	w.write(filepath.Join(w.project, "plan.md"), broken)
	contains(t, claude.call("post_threads", object{"summary": broken, "threads": []object{
		{"title": "Design", "body": broken, "options": []object{{"label": "One"}, {"label": "Two", "body": broken}}},
		{"title": "Plan", "file": "plan.md"},
	}}), "T1: A diagram in the body cannot be drawn, so the user sees its source. Line 5 was not understood: A --> --> B",
		"T1: A diagram in option 2 cannot", "T2: A diagram in plan.md cannot", "A diagram in the summary cannot")
	result := claude.call("update_threads", object{"threads": []object{{"id": "T1", "message": broken}}})
	contains(t, result, "T1: A diagram in message 1 cannot")
	lacks(t, result, "in the body", "in option 2", "in the summary")
}

const reserveAndCharge = "sequenceDiagram\nparticipant A as Shop\nparticipant B as Bank\nA->>B: reserve\nB-->>A: ok\nA->>B: charge\n"

func TestACommentOnAMessageFollowsItAndSaysWhichItIs(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	claude := w.agent("claude-code")
	claude.call("post_threads", object{"threads": []object{{"title": "Checkout", "format": "mermaid", "body": reserveAndCharge}}})
	refusal, _ := w.try("reply", "T1#B-to-B", "--text", "Lost")
	contains(t, refusal, "no heading, node or edge #B-to-B", "A-to-B, B-to-A, A-to-B-2")
	w.run("reply", "T1#A-to-B-2", "--text", "Is it safe to retry?", "--draft")
	claude.call("update_threads", object{"threads": []object{{"id": "T1", "body": strings.Replace(reserveAndCharge, "A->>B", "A->>B: greet\nA->>B", 1)}}})

	tm := w.terminal(100, 50)
	tm.see(tm.start(binary), "#A-to-B-3", "Is it safe to retry?")

	w.run("reply", "T1", "--seen")
	const named = "#A-to-B-3 (the message 'charge' from Shop to Bank, line 7)"
	contains(t, claude.call("wait_for_feedback", `{}`), "T1"+named+"\n> Is it safe to retry?")
	contains(t, claude.call("read_threads", object{"ids": "T1"}), "On "+named)
	contains(t, w.run("export"), "On the message 'charge' from Shop to Bank, line 7:")
}

func TestAMarkdownExportTakesItsImagesAlong(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	claude := w.agent("claude-code")
	claude.postFile("brainstorm.json")
	m := w.mirror()
	startsWith(t, m.api(http.MethodGet, "/export?format=md&images=zip", ""), "# shop-api")
	picture := filepath.Join(w.userDir, "dot.gif")
	w.write(picture, dot)
	w.run("reply", "T1", "--image", picture)
	check := func(folder fs.FS, name string) {
		t.Helper()
		document, err := fs.ReadFile(folder, name)
		must(t, err)
		link := regexp.MustCompile(`!\[Attached image\]\((.*)\)`).FindSubmatch(document)
		if image, err := fs.ReadFile(folder, strings.ReplaceAll(string(link[1]), "%20", " ")); string(image) != dot {
			t.Errorf("%s links to %s, which is not the image: %v", name, link[1], err)
		}
	}
	docs, name := filepath.Join(w.project, "docs"), w.ref().ID+".md"
	contains(t, w.run("export", "--output", filepath.Join(docs, "our design.md")), "our design-images")
	check(os.DirFS(docs), "our design.md")

	contains(t, claude.call("manage_session", object{"action": "export"}), fmt.Sprintf("%s-images. To commit it", w.ref().ID))
	check(os.DirFS(filepath.Join(w.home, "exports")), name)

	download := m.api(http.MethodGet, "/export?format=md&images=zip", "")
	archive, err := zip.NewReader(strings.NewReader(download), int64(len(download)))
	must(t, err)
	check(archive, name)

	contains(t, w.run("export"), filepath.Join(w.home, "assets"))
	w.run("export", "-o", filepath.Join(docs, "design.html"))
	startsWith(t, readFile(t, filepath.Join(docs, "design.html")), "<!doctype html>")
}
