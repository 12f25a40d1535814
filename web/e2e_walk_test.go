package web_test

import (
	"strings"
	"testing"

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
)

func TestAWalkthroughLeadsThroughTheDiffAndTakesReplies(t *testing.T) {
	w := largeBranch(t)
	claude, b := w.Browse(Object{"title": "The branch", "diff": "branch", "walkthrough": []Object{
		{"location": "web/f29.go:30", "text": "Start at the end."}, {"location": "web/go.sum", "text": "Only a checksum."},
		{"location": "web/f29.go:20", "text": "This stays."}, {"location": "nowhere.go:3", "text": "Also worth knowing."},
	}}, Object{"title": "Is one right?", "location": "api/f20.go:10", "quick_replies": []string{"Yes"}})
	b.Until(`[...document.querySelectorAll("#tree .name")].slice(0, 4).map(e => e.textContent).join() === "web/f29.go,web/go.sum,Not in the walkthrough,README"`)
	for _, step := range []string{"Start at the end.", "Only a checksum.", "This stays."} {
		b.Keys(">")
		b.See(".signpost[data-cursor]", step)
		untilInWindow(b, ".signpost[data-cursor]")
	}
	b.Until(`$(".signpost[data-cursor]").closest(".margin").nextElementSibling.dataset.from === "20"`)
	comments(b, "c", "Why?")
	b.Keys(">")
	b.See(".signpost[data-cursor]", "nowhere.go", "Also worth knowing.")
	b.Keys(">")
	b.See(".file-head[data-cursor]", "README")

	b.Keys("T")
	b.See("#thread", "Is one right?", "The code at")
	b.Keys("T")
	untilInWindow(b, fileAt("README")+" .file-head")
	b.Click(entryAt("api/f20.go") + " .name")
	b.Click(".signpost .marked")
	b.See("#thread", "Is one right?", "The code at")
	b.Keys("1")
	untilInWindow(b, ".signpost .marked")
	b.Click(entryAt("/") + " .tick")
	b.See("#round-bar", "60 read")
	b.Keys("2")
	b.See("#sending", "Why?")
	b.Keys("s")
	Contains(t, claude.Call("wait_for_feedback", `{}`), "T1 C1 web/f29.go:20 (a reply to your step “This stays.”)\n", "> Why?", "[User replied 'Yes' via browser]")

	w.Put("api/f20.go", strings.Replace(ReadFile(t, w.Project+"/api/f20.go"), "= 10 + 1", "= 11", 1))
	claude.Call("update_threads", `{"threads":{"id":"T2","progress":"done"}}`)
	b.Click("[data-do=open][data-thread=T2], [data-thread=T2] [data-do=open]")
	b.See("#commit", "The fix", "= 10 + 1", "= 11")
}
