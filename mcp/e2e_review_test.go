package mcp_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
)

func TestAPlanGoesThroughRounds(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	w.Put("docs/plan.md", MigrationPlan)
	a := w.Agent("any")
	const post = `{"threads":{"title":"The plan","file":"docs/plan.md"}}`
	Contains(t, a.Call("post_threads", post), "Posted T1.")
	Contains(t, a.Call("post_threads", post), "Already as given: T1.")
	Lacks(t, ReadFile(t, w.SessionFile()), "Backfill")

	w.Run("comment", "T1", "14", "--text", "Reports will break.")
	w.Run("comment", "T1", "10", "--strike")
	w.Run("comment", "T1", "plan.md:5", "--suggest", "Add a nullable column.")
	w.Run("comment", "T1", "7-8", "--text", "That locks the table.")
	w.Fails("docs/plan.md has no line 15: it has 14 lines", "comment", "T1", "15", "--strike")
	w.Fails(`has no file "other.md"`, "comment", "T1", "other.md:1", "--strike")
	w.Run("reply", "T1", "--choose", "Request changes")
	StartsWith(t, a.Heard(t), `[User replied 'Request changes' via cli] #1 T1 The plan
[User suggested via cli] #2 T1 C1 docs/plan.md:5
| Add the column.
> Add a nullable column.
[User commented via cli] #3 T1 C2 docs/plan.md:7-8
| Backfill in one transaction, and
| then switch the readers over.
> That locks the table.
[User struck via cli] #4 T1 C3 docs/plan.md:10
| Drop the old column.
[User commented via cli] #5 T1 C4 docs/plan.md:14
| None that we know of.
> Reports will break.
`)

	w.Put("docs/plan.md", strings.NewReplacer(
		"# Plan\n", "# Plan\n\nA new introduction.\n", "Add the column.", "Add a nullable column.",
		", and\nthen switch the", ",\nand then switch\nthe", "Drop the old column.\n\n", "",
	).Replace(MigrationPlan))
	got := a.Call("update_threads", `{"threads":{"id":"T1","message":"Revised as you asked."},"wait":true}`)
	Contains(t, got, "Updated T1 (round 2).", "Untouched: C2, C4.", "Not waiting")
	Contains(t, a.Refused("update_threads", `{"threads":{"id":"T1","comments":{"id":"C9","reply":"x"}}}`), "C1, C2, C3, C4")
	Contains(t, a.Call("update_threads", `{"threads":{"id":"T1","comments":{"id":"c4","reply":"They read a view."}}}`), "Untouched: C2.")
	Contains(t, a.Call("read_threads", `{"ids":"T1"}`), "Reviews: docs/plan.md, round 2", "> They read a view.",
		"C1: changed; its text is gone", "C2: untouched; now at docs/plan.md:9-11", "C3: changed", "C4: answered; now at docs/plan.md:15")

	// The record is whole in another home, where the file has never been.
	other := NewWorld(t)
	other.Put("export.json", w.Run("export", "--format", "json"))
	other.Run("import", "export.json")
	Contains(t, other.Agent("any").Call("read_threads", `{"ids":"T1"}`), "C2: untouched; now at docs/plan.md:9-11")
	Contains(t, other.Run("show", "T1"), "A new introduction.")
	Contains(t, other.Run("export"), "This is round 1 of 2", "C3, struck at docs/plan.md:10:")

	w.Run("comment", "T1", "3", "--text", "Nice.")
	w.Run("reply", "T1", "--choose", "Approve")
	Contains(t, a.Heard(t), "T1 The plan (approved with 1 comment, which follows)", "T1 C5 docs/plan.md:3\n")
	Contains(t, a.Call("update_threads", `{"threads":{"id":"T1","status":"resolved"}}`), "Untouched: C5.")
	Contains(t, a.Call("post_threads", post), "Posted T2.")
}

func filesUnder(t *testing.T, dir string) string {
	var all strings.Builder
	Must(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			all.WriteString(path + ReadFile(t, path))
		}
		return err
	}))
	return all.String()
}

func TestCommentsFollowADiffThroughARenameAndACommit(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	const refunds = "package api\n\nfunc Refund(id ID) error {\n\tcheckOwner(id)\n\treturn pay(id)\n}\n"
	w.Put("api/refunds.go", refunds)
	w.Commit("first")
	w.Put("api/refunds.go", strings.Replace(refunds, "\tcheckOwner(id)\n", "", 1))
	w.Put("new file.go", "package api\r\n\r\nconst retries = 1000\r\nconst pause = 0\r\n")
	before := filesUnder(t, w.Project)
	a := w.Agent("any")
	a.Call("post_threads", `{"threads":{"title":"My change","diff":"Uncommitted"}}`)
	w.Fails("Say which file", "comment", "T1", "3", "--strike")
	w.Run("comment", "T1", "new file.go:3", "--text", "Too many.")
	w.Run("comment", "T1", "new file.go:4", "--text", "Back off.")
	w.Run("comment", "T1", "refunds.go:4", "--old", "--text", "Keep this.")
	w.Run("send")
	Contains(t, a.Heard(t), "C1 api/refunds.go:4 (old)\n| \tcheckOwner(id)\n", "C2 new file.go:3\n| const retries = 1000\n")
	if filesUnder(t, w.Project) != before {
		t.Fatal("the project was written to")
	}

	Must(t, os.Remove(filepath.Join(w.Project, "new file.go")))
	w.Put("api/retry.go", "package api\r\n\r\n// Limits.\r\nconst retries = 5\r\nconst pause = 0\r\n")
	w.Put("api/refunds.go", refunds+"\n// Checked.\n")
	w.Commit("second")
	Contains(t, a.Call("update_threads", `{"threads":{"id":"T1","progress":"done"}}`), "(round 2)", "Untouched: C3.")
	Contains(t, a.Call("read_threads", `{"ids":"T1"}`), "C1: changed", "C2: changed", "C3: untouched; now at api/retry.go:5")
}

func TestWhatCannotBeReviewedIsRefusedWithItsCause(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	a := w.Agent("any")
	outside := filepath.Join(t.TempDir(), "secret.md")
	w.Write(outside, "secret")
	w.Put("logo.bin", "\x89PNG\x00")
	w.Put("latin.md", "caf\xe9")
	Must(t, os.Symlink(outside, filepath.Join(w.Project, "link.md")))
	refuses := func(thread Object, cause string) {
		t.Helper()
		thread["title"] = "Review"
		Contains(t, a.Refused("post_threads", Object{"threads": []Object{{"title": "Fine"}, thread}}), cause)
	}
	refuses(Object{"diff": "uncommitted"}, "repository")
	w.Commit("first")
	refuses(Object{"file": outside}, "outside")
	refuses(Object{"file": "link.md"}, "outside")
	refuses(Object{"file": "nosuch.md"}, "nosuch.md")
	refuses(Object{"file": "logo.bin"}, "binary")
	refuses(Object{"file": "latin.md"}, "UTF-8")
	refuses(Object{"diff": "uncommitted"}, "nothing to review")
	refuses(Object{"diff": "nosuch"}, "nosuch")
	refuses(Object{"diff": "--output=x"}, "--output=x")
	refuses(Object{"diff": "HEAD", "file": "latin.md"}, "not both")
	w.Fails("nothing to review", "review")
	for _, path := range []string{w.SessionFile(), filepath.Join(w.Home, "snapshots"), filepath.Join(w.Project, "x")} {
		if _, err := os.Stat(path); err == nil {
			t.Errorf("%s was written", path)
		}
	}
}

func TestALocationAndACommitAreWhatTheyWereWhenGiven(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	w.Put("pkg/a.go", "one\ntwo\nthree\n")
	w.Commit("first")
	cmd := w.Command("mcp")
	cmd.Dir = filepath.Join(w.Project, "pkg")
	a := w.AgentFrom("any", cmd)
	got := a.Call("post_threads", `{"threads":[{"title":"Here","location":"a.go:2"},{"title":"Past","location":"a.go:9"},{"title":"None","location":"b.go:1"}]}`)
	Contains(t, got, "T2: Its location is not shown. pkg/a.go has no line 9", "T3: Its location is not shown.")
	Lacks(t, got, "T1:")

	w.Put("pkg/a.go", "zero\none\ntwo\nthree\n")
	w.Run("comment", "T1", "location:3", "--text", "This one.")
	w.Run("send")
	Contains(t, a.Heard(t), "T1 C1 pkg/a.go:3\n| two\n")

	w.Commit("the fix")
	fix := w.Git("rev-parse", "HEAD")
	a.Call("update_threads", `{"threads":{"id":"T1","commit":"HEAD"}}`)
	w.Put("later.go", "later\n")
	w.Commit("later")
	Contains(t, a.Call("read_threads", `{"ids":"T1"}`), "Commit: "+fix)
	Contains(t, a.Call("update_threads", `{"threads":{"id":"T2","commit":"nosuch"}}`), "T2: Its commit is not shown.")
}

func TestACommentOnAHeadingOrANodeFollowsIt(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	a := w.Agent("any")
	const chart = "```mermaid\nflowchart TD\n  PAY --> %s\n```\n\n"
	body := "## Risks\n\nLocks.\n\n## Rollout\n\nSlowly.\n\n" + strings.Replace(chart, "%s", "A", 1) + strings.Replace(chart, "%s", "B", 1)
	a.Call("post_threads", Object{"threads": Object{"title": "Design", "body": body}})
	w.Fails("It has: risks, rollout, PAY, A, PAY-to-A, PAY-2, B, PAY-to-B.", "reply", "T1#nosuch", "--text", "x")
	for _, anchor := range []string{"risks", "rollout", "PAY-2"} {
		w.Run("reply", "T1#"+anchor, "--text", "On "+anchor, "--draft")
	}
	body = "## Risks\n\nCost.\n\n" + strings.Replace(chart, "%s", "C", 1) + strings.Replace(body, "Rollout", "Release", 1)
	a.Call("update_threads", Object{"threads": Object{"id": "T1", "body": body}})
	w.Run("reply", "T1", "--seen")
	Contains(t, a.Poll(), "T1#risks-2\n> On risks", "T1#release\n> On rollout", "T1#PAY-3 (the node PAY, line 25)\n> On PAY-2")
}
