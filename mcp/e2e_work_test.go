package mcp_test

import (
	"os"
	"strings"
	"testing"

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
)

func TestAWalkthroughsResultNamesWhatItMisses(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	w.Put("api/refunds.go", refunds+strings.Repeat("// More.\n", 20))
	w.Commit("Start")
	w.Put("api/refunds.go", strings.Replace(refunds, "o.Owner != user", "o == nil", 1)+strings.Repeat("// More.\n", 20))
	w.Put("web/page.js", "x\n")
	w.Put("go.mod", "go 1.30\n")
	a := w.Agent("any")
	Contains(t, a.Refused("post_threads", `{"threads":{"title":"A","walkthrough":{"location":"a.go","text":"?"}}}`), "Post it with a diff")
	const post = `{"threads":{"title":"Refunds","diff":"uncommitted","walkthrough":[{"location":"web/page.js","text":"The page asks."},
		{"location":"refunds.go:2","text":"The check."},{"location":"api/refunds.go:25","text":"As before."},
		{"location":"api/refunds.go:99","text":"Far."},{"location":"api/gone.go:1","text":"Elsewhere."}]}}`
	Contains(t, a.Call("post_threads", post), "Posted T1.", "No step mentions these, so they come last, under a heading that says so: go.mod.",
		"step 3, api/refunds.go:25 (these lines have not changed), step 4, api/refunds.go:99 (no such lines)", "step 5, api/gone.go:1 (another file).")
	Contains(t, a.Call("post_threads", post), "Already as given: T1.")
	InOrder(t, w.Run("show", "T1"), "Step 1 of 5", "The page asks.", "The check.", "-    if o.Owner", "Not in the walkthrough", "go 1.30", "Elsewhere.")
	InOrder(t, w.Run("export", "--format", "md"), "Walkthrough", "web/page.js", "The page asks.", "api/refunds.go:2")

	w.Put("go.mod", "go 1.31\n")
	again := a.Call("update_threads", `{"threads":{"id":"T1","walkthrough":{"location":"go.mod:1","text":"A newer Go."}}}`)
	Contains(t, again, "Updated T1 (round 2).", "api/refunds.go, web/page.js")
	read := a.Call("read_threads", `{"ids":"T1"}`)
	Contains(t, read, "Step 1, at go.mod:1:\n> A newer Go.")
	Lacks(t, read, "The check.")
	a.Call("update_threads", `{"threads":{"id":"T1","walkthrough":[]}}`)
	Lacks(t, w.Run("show", "T1"), "Step 1", "walkthrough")
}

func TestAFixShowsWhatChangedSinceTheAnswerAndStaysAsItWas(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	w.Put("api/refunds.go", refunds)
	w.Put("api/pay.go", "func pay() {}\n")
	w.Commit("Start")
	edit := func(old, now string) {
		w.Put("api/refunds.go", strings.Replace(ReadFile(t, w.Project+"/api/refunds.go"), old, now, 1))
	}
	fix := func(id string) string {
		_, shown, _ := strings.Cut(w.Run("show", id), "The fix")
		return shown
	}
	a := w.Agent("any")
	a.Call("post_threads", `{"quick_replies":["Fix"],"threads":[{"title":"Owner","location":"api/refunds.go:2"},{"title":"Days","location":"api/refunds.go:5"},{"title":"Anywhere"}]}`)
	edit("pay(o)", "payBack(o)")
	w.Run("reply", "T1", "--choose", "Fix")
	w.Run("reply", "T2", "--choose", "Fix")
	edit("o.Owner != user", "o == nil")
	w.Run("reply", "T1", "--text", "And a test.")
	w.Put("api/refunds_test.go", "package api\n")
	w.Put("api/pay.go", "func payBack() {}\n")
	Contains(t, a.Call("update_threads", `{"threads":{"id":"T1","progress":"done","paths":["api/refunds*.go","api/typo.go"]}}`), "The path api/typo.go matches nothing.")
	first := fix("T1")
	Contains(t, first, "+    if o == nil {", "+package api")
	Lacks(t, first, "+    payBack", "func payBack", "also changed")

	edit("thirty days", "a week")
	w.Commit("All of it")
	a.Call("update_threads", `{"threads":{"id":"T2","progress":"done"}}`)
	Contains(t, fix("T2"), "api/refunds.go was also changed for T1", "a week")
	Contains(t, fix("T1"), "api/refunds.go was also changed for T2", "+    if o == nil {")
	Lacks(t, fix("T1"), "a week")

}

func TestACommitCanBeCalledUncommittedAndBeCleared(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	w.Put("a.go", "one\n")
	w.Put("gone.go", "old\n")
	w.Commit("Start")
	a := w.Agent("any")
	a.Call("post_threads", `{"threads":[{"title":"Anywhere"},{"title":"Dead code","location":"gone.go"},{"title":"Missing","location":"new.go"}]}`)
	for _, id := range []string{"T1", "T2", "T3"} {
		w.Run("reply", id, "--text", "Do it.")
	}
	Contains(t, a.Call("update_threads", `{"threads":{"id":"T1","commit":"uncommitted"}}`), "No fix is shown, since nothing there is uncommitted.")
	w.Put("a.go", "two\n")
	w.Put("new.go", "fresh\n")
	Must(t, os.Remove(w.Project+"/gone.go"))
	a.Call("update_threads", `{"threads":[{"id":"T1","commit":"uncommitted"},{"id":"T2","progress":"done"},{"id":"T3","progress":"done","commit":"n/a"}]}`)
	Contains(t, w.Run("show", "T1"), "-one", "+two", "+fresh")
	for id, want := range map[string]string{"T2": "-old", "T3": "+fresh"} {
		Contains(t, w.Run("show", id), want)
		Lacks(t, w.Run("show", id), "+two", "not in this project")
	}
	copied := NewWorld(t)
	w.Write(copied.Project+"/e.json", w.Run("export", "--format", "json"))
	copied.Run("import", "e.json")
	Contains(t, copied.Run("show", "T3"), "+fresh")

	a.Call("update_threads", `{"threads":[{"id":"T1","commit":""},{"id":"T2","commit":"HEAD"}]}`)
	Lacks(t, w.Run("show", "T1"), "The fix")
	a.Call("update_threads", `{"threads":{"id":"T2","progress":"done"}}`)
	Contains(t, w.Run("show", "T2"), "Start", "+old")
	a.Call("update_threads", `{"threads":{"id":"T2","commit":""}}`)
	Lacks(t, w.Run("show", "T2"), "The fix", "commit ")
}

func TestResultsSayOnceWhatNeedsSayingOnce(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	w.Mirror()
	a := w.Agent("any")
	all := a.Call("post_threads", `{"threads":[{"title":"One"},{"title":"Two"}]}`) + a.Poll() + a.Poll()
	w.Run("reply", "T1", "--text", "Yes.")
	all += a.Heard(t) + a.Call("post_threads", `{"threads":{"title":"Three"}}`)
	w.Run("reply", "T3", "--text", "No.")
	all += a.Heard(t)
	for _, words := range []string{"http://", "An owed thread needs", "yet to answer T1, T2."} {
		if n := strings.Count(all, words); n != 1 {
			t.Errorf("%q is said %d times in:\n%s", words, n, all)
		}
	}
	Contains(t, w.Agent("other").Call("post_threads", `{"threads":{"title":"Four"}}`), "http://")
	Contains(t, a.Call("manage_session", `{"action":"show"}`), "http://")
}
