package state

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/yourcall-mcp/yourcall/state/body"
)

func TestCommentsArePlacedInTheVersionThatAViewShows(t *testing.T) {
	f := newFixture(t)
	project := f.load().Project
	f.must(os.MkdirAll(project, 0o700))
	path := filepath.Join(project, "a.go")
	f.overwrite(path, "one\ntwo\n")
	f.apply(Post{Title: "Two", Location: "a.go:2"})
	shown := f.store.Texts.Source(project, f.thread("T1"), InLocation)
	f.do(Write{Thread: "T1", Anchor: shown.Key(Remark, "", false, body.Line(2)), Text: "Why?"})
	f.overwrite(path, "zero\none\ntwo\n")
	f.equal("as the file is", f.store.Texts.Comments(project, f.thread("T1"), f.draft("T1"))[0].Where(), "a.go:3")
	f.equal("as it is shown", f.store.Texts.Comments(project, f.thread("T1"), f.draft("T1"), shown)[0].Where(), "a.go:2")
}

func TestALineThatARewriteRemovedTakesAComment(t *testing.T) {
	f := newFixture(t)
	f.apply(Post{Title: "Plan", Body: "Keep this.\n\nBack up first.\n"})
	f.do(Write{Thread: "T1", Text: "Fine."})
	f.apply(Update{Thread: "T1", Body: new("Keep this.\n")})
	earlier := f.store.Texts.Changes(f.load(), f.thread("T1")).EarlierBody
	f.do(Write{Thread: "T1", Anchor: earlier.Key(Remark, "", false, body.Line(3)), Text: "Put it back."})
	placed := f.store.Texts.Comments(f.load().Project, f.thread("T1"), f.draft("T1"))[0]
	if placed.Place.Quote != "Back up first." || !placed.Gone() {
		t.Fatalf("want the removed line quoted and gone, got %+v", placed)
	}
}

func TestPartsAreNamedAsTheirAnchors(t *testing.T) {
	f := newFixture(t)
	f.apply(Post{Title: "Which?", Options: []OptionChange{{Label: "A", Description: "# Not a heading", Body: "# Cost"}}})
	thread, project := f.thread("T1"), f.load().Project
	f.equal("in an option's body", f.store.Texts.Parts(thread, f.store.Texts.Source(project, thread, InOption(1)))[0].Anchor, "option-1-cost")
	if parts := f.store.Texts.Parts(thread, f.store.Texts.Source(project, thread, InOptionText(1))); len(parts) > 0 {
		t.Fatalf("a description has no anchors, got %v", parts)
	}
}

func TestAFixTakesComments(t *testing.T) {
	f := newFixture(t)
	f.apply(finding("Broken"))
	f.store.Texts.snapshots.Put("/p\x00abc", "--- a/a.go\n+++ b/a.go\n@@ -1 +1 @@\n-broken\n+mended\n", 0) // In place of git.
	fix := f.store.Texts.fixSource("/p", "abc")
	f.do(Write{Thread: "T1", Anchor: fix.Key(Remark, "a.go", false, body.Line(1)), Text: "Good."})
	f.equal("the quote", f.draft("T1").Comments[0].Place.Quote, "mended")
	if !fix.Has("a.go", true, body.Line(1)) || fix.Has("a.go", false, body.Line(2)) || fix.Has("b.go", false, body.Line(1)) {
		t.Fatal("want only line 1 of a.go")
	}
}

func TestThePersonIsToldWhyALocationIsMissingAndNotWhatToGive(t *testing.T) {
	f := newFixture(t)
	f.apply(Post{Title: "Lost", Location: "nowhere.go:3"})
	note := f.store.Texts.Source(f.load().Project, f.thread("T1"), InLocation).Note
	f.equal("the note", note, "nowhere.go is not in the project or its worktrees.")
}
