package state

import (
	"strings"
	"testing"

	"github.com/yuin/goldmark"

	"github.com/yourcall-mcp/yourcall/state/body"
)

func TestReleasedMarkdownNamesStillWork(t *testing.T) {
	source := []byte("# Plan\nVec<T>")
	var html strings.Builder
	if err := goldmark.DefaultRenderer().Render(&html, source, ParseMarkdown(source)); err != nil {
		t.Fatal(err)
	}
	if want := "<h1 id=\"plan\">Plan</h1>\n<p>Vec&lt;T&gt;</p>\n"; html.String() != want {
		t.Errorf("got %q, want %q", html.String(), want)
	}
	var anchors Anchors
	first := anchors.Heading("Plan")
	if second := anchors.Heading("Plan"); first != "plan" || second != "plan-2" {
		t.Errorf("two headings have the anchors %q and %q", first, second)
	}
	if got := body.NodeAnchor("Web App"); got != "Web-App" {
		t.Errorf("a node has the anchor %q", got)
	}
}
