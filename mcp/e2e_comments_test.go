package mcp_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
	"github.com/yourcall-mcp/yourcall/state"
)

const refunds = "func Refund(o Order) {\n\tif o.Owner != user {\n\t\treturn\n\t}\n\t// Rows are kept for thirty days, and then dropped.\n\tpay(o)\n}\n"

func TestACommentSaysWhatItIsAboutAndTheNextRoundWhatCameOfIt(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	w.Put("api/refunds.go", refunds)
	w.Put("go.mod", "go 1.20\n")
	w.Commit("Start")
	w.Git("checkout", "-qb", "work")
	w.Put("api/refunds.go", strings.Replace(refunds, "o.Owner != user", "o == nil", 1))
	w.Put("api/refunds_test.go", "package api\n")
	w.Put("go.mod", "go 1.30\n")
	w.Put("web/page.js", "x\n")
	a := w.Agent("any")
	Contains(t, a.Refused("post_threads", `{"threads":{"title":"API","diff":"branch","paths":["apl/"]}}`), "apl/ matches nothing")
	Contains(t, a.Call("post_threads", `{"threads":{"title":"API","diff":"branch","paths":["api/","go.mod",":!*_test.go"]}}`), "Posted T1.")
	Contains(t, a.Call("read_threads", `{"ids":"T1"}`), "only api/ go.mod ':!*_test.go', with 2 changed files outside")
	Contains(t, w.Run("review", "--diff", "branch", "--", "go.mod", "api", ":!*_test.go"), "T1")
	w.Fails("Paths that limit a diff come after --", "review", "--diff", "branch", "api/")

	Contains(t, w.Run("comment", "T1", "api/refunds.go", "--text", "Split this file."), "api/refunds.go (the whole file)")
	w.Run("comment", "T1", "refunds.go:2", "--revert", "--text", "The old check was right.")
	w.Run("comment", "T1", "refunds.go:5", "--words", "thirty days", "--suggest", "a week")
	w.Run("comment", "T1", "refunds.go", "--words", ", and then dropped", "--suggest", "")
	w.Run("comment", "T1", "go.mod", "--revert")
	w.Fails(`has no file "web/page.js"`, "comment", "T1", "web/page.js", "--text", "?")
	w.Run("reply", "T1", "--choose", "Request changes")
	Contains(t, a.Heard(t), `[User commented via cli] #2 T1 C1 api/refunds.go (the whole file)
> Split this file.
[User asked to revert via cli] #3 T1 C2 api/refunds.go:2 and 2 (old)
| -	if o.Owner != user {
| +	if o == nil {
> The old check was right.
[User suggested via cli] #4 T1 C3 api/refunds.go:5 (the words “thirty days”)
| 	// Rows are kept for thirty days, and then dropped.
> a week
[User struck via cli] #5 T1 C4 api/refunds.go:5 (the words “, and then dropped”)
`, "[User asked to revert via cli] #6 T1 C5 go.mod (the whole file)\n", "| -go 1.20\n| +go 1.30\n")
	StartsWith(t, ReadFile(t, w.Project+"/go.mod"), "go 1.30\n")

	w.Put("api/refunds.go", strings.Replace(refunds, "thirty days", "a week", 1))
	w.Put("go.mod", "go 1.25\n")
	Contains(t, a.Call("update_threads", `{"threads":{"id":"T1","message":"Done."},"wait":true}`), "Untouched: C4.", "Not reverted: C5.", "Not waiting")
	Contains(t, a.Call("read_threads", `{"ids":"T1"}`), "C1: changed", "C2: reverted", "C3: changed", "C4: untouched", "C5: not reverted")
	said, _ := w.Try("reply", "T1", "--choose", "Approve", "--draft")
	Contains(t, said, "T1: Approving with 1 comment untouched, 1 change not reverted and 2 of 2 files unread.")

	a.Call("update_threads", `{"threads":{"id":"T1","comments":{"id":"C5","reply":"The linter needs 1.25."}}}`)
	w.Run("comment", "T1", "C5", "--text", "Pin the linter.")
	w.Run("reply", "T1", "--choose", "Request changes", "--seen")
	Contains(t, a.Heard(t), "T1 C5 go.mod (the whole file) (a reply in that comment's conversation)\n> Pin the linter.")
	Contains(t, w.Run("export", "--format", "md"), "C2, asked to revert at api/refunds.go:2 and 2 (old)", "The linter needs 1.25.", "Pin the linter.")
}

func TestAllTheOldTextOfALongRevertReachesTheAgent(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	lines := func(n int) (all string) {
		for i := range n {
			all += fmt.Sprintf("the old line number %d\n", i)
		}
		return all
	}
	w.Put("long", lines(2000))
	w.Put("short", lines(60))
	w.Commit("Start")
	w.Git("rm", "-q", "long", "short")
	a := w.Agent("any")
	a.Call("post_threads", PostUncommitted)
	w.Run("comment", "T1", "long", "--revert")
	w.Run("comment", "T1", "short", "--revert")
	w.Run("send")
	got := a.Heard(t)
	Contains(t, got, strings.ReplaceAll(lines(60), "the old", "| -the old"))
	Contains(t, ReadFile(t, regexp.MustCompile(`bytes are in (\S+)`).FindStringSubmatch(got)[1]), strings.TrimSpace(strings.ReplaceAll(lines(2000), "the old", "-the old")))
}

func TestAQuestionOnALineEndsAWaitAndItsAnswerHoldsNothing(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	w.Put("docs/plan.md", MigrationPlan)
	a := w.Agent("any")
	a.Call("post_threads", `{"threads":{"title":"The plan","file":"docs/plan.md"}}`)
	w.Run("comment", "T1", "10", "--strike")
	store := state.NewStore(w.Home)
	defer store.Close()
	ref := w.Ref()
	key, err := store.Texts.PointerKey(ref.Project, w.Snapshot().Thread("T1"), state.Pointer{Lines: "5"}, state.Query)
	Must(t, err)
	_, err = store.Do(ref, state.Terminal, state.Annotate{Thread: "T1", Key: key, Text: "Nullable?"}, state.SendQuestion{Thread: "T1", Key: key})
	Must(t, err)
	got := a.Call("wait_for_feedback", `{}`)
	StartsWith(t, got, "[User asked via terminal] #1 T1 C1 docs/plan.md:5 (the user is still reading: answer now, with only comments in update_threads)\n| Add the column.\n> Nullable?\n")

	// What was staged before the answer is not held by it.
	answer := a.Call("update_threads", Object{"ack": Receipt(t, got), "threads": Object{"id": "T1", "comments": Object{"id": "C1", "reply": "Yes."}}})
	Lacks(t, answer, "round", "Owed")
	Contains(t, w.Run("send"), "Sent T1.")
	Contains(t, a.Heard(t), "[User struck via cli] #2 T1 C2 docs/plan.md:10")
}
