package main

import (
	"bytes"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

const migrationPlan = `# Plan

## Steps

Add the column.

Backfill in one transaction, and
then switch the readers over.

Drop the old column.

## Risks

None that we know of.
`

func (w *world) put(name, content string) {
	w.t.Helper()
	w.write(filepath.Join(w.project, name), content)
}

func (w *world) git(args ...string) string {
	w.t.Helper()
	cmd := exec.Command(need(w.t, "git"), append([]string{"-c", "user.name=t", "-c", "user.email=t@example.invalid"}, args...)...)
	cmd.Dir, cmd.Env = w.project, w.env
	out, err := cmd.CombinedOutput()
	if err != nil {
		w.t.Fatalf("git %v: %v\n%s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

// commit makes the project a repository if need be, and commits all that is in it.
func (w *world) commit(subject string) {
	w.t.Helper()
	w.git("init", "-q", "-b", "main")
	w.git("add", ".")
	w.git("commit", "-qm", subject)
}

func (w *world) fails(want string, args ...string) {
	w.t.Helper()
	if out, code := w.try(args...); code == 0 || !strings.Contains(out, want) {
		w.t.Fatalf("%v: exit %d, and no %q in:\n%s", args, code, want, out)
	}
}

// heard returns what the agent's next result says, and confirms it.
func (a *agent) heard(t *testing.T) string {
	t.Helper()
	got := a.poll()
	a.call("wait_for_feedback", object{"timeout_seconds": 0, "ack": receipt(t, got)})
	return got
}

func TestAPlanGoesThroughRounds(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.put("docs/plan.md", migrationPlan)
	a := w.agent("any")
	const post = `{"threads":{"title":"The plan","file":"docs/plan.md"}}`
	contains(t, a.call("post_threads", post), "Posted T1.")
	contains(t, a.call("post_threads", post), "Already as given: T1.")
	lacks(t, readFile(t, w.sessionFile()), "Backfill")

	w.run("comment", "T1", "14", "--text", "Reports will break.")
	w.run("comment", "T1", "10", "--strike")
	w.run("comment", "T1", "plan.md:5", "--suggest", "Add a nullable column.")
	w.run("comment", "T1", "7-8", "--text", "That locks the table.")
	w.fails("docs/plan.md has no line 15: it has 14 lines", "comment", "T1", "15", "--strike")
	w.fails(`has no file "other.md"`, "comment", "T1", "other.md:1", "--strike")
	w.run("reply", "T1", "--choose", "Request changes")
	startsWith(t, a.heard(t), `[User replied 'Request changes' via cli] #1 T1 The plan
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

	w.put("docs/plan.md", strings.NewReplacer(
		"# Plan\n", "# Plan\n\nA new introduction.\n", "Add the column.", "Add a nullable column.",
		", and\nthen switch the", ",\nand then switch\nthe", "Drop the old column.\n\n", "",
	).Replace(migrationPlan))
	got := a.call("update_threads", `{"threads":{"id":"T1","message":"Revised as you asked."},"wait":true}`)
	contains(t, got, "Updated T1 (round 2).", "Untouched: C2, C4.", "Not waiting")
	contains(t, a.refused("update_threads", `{"threads":{"id":"T1","comments":{"id":"C9","reply":"x"}}}`), "C1, C2, C3, C4")
	contains(t, a.call("update_threads", `{"threads":{"id":"T1","comments":{"id":"c4","reply":"They read a view."}}}`), "Untouched: C2.")
	contains(t, a.call("read_threads", `{"ids":"T1"}`), "Reviews: docs/plan.md, round 2", "> They read a view.",
		"C1: changed; its text is gone", "C2: untouched; now at docs/plan.md:9-11", "C3: changed", "C4: answered; now at docs/plan.md:15")

	// The record is whole in another home, where the file has never been.
	other := newWorld(t)
	other.put("export.json", w.run("export", "--format", "json"))
	other.run("import", "export.json")
	contains(t, other.agent("any").call("read_threads", `{"ids":"T1"}`), "C2: untouched; now at docs/plan.md:9-11")
	contains(t, other.run("show", "T1"), "A new introduction.")
	contains(t, other.run("export"), "This is round 1 of 2", "C3, struck at docs/plan.md:10:")

	w.run("comment", "T1", "3", "--text", "Nice.")
	w.run("reply", "T1", "--choose", "Approve")
	contains(t, a.heard(t), "T1 The plan (approved with 1 comment, which follows)", "T1 C5 docs/plan.md:3\n")
	contains(t, a.call("update_threads", `{"threads":{"id":"T1","status":"resolved"}}`), "Untouched: C5.")
	contains(t, a.call("post_threads", post), "Posted T2.")
}

func filesUnder(t *testing.T, dir string) string {
	var all strings.Builder
	must(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			all.WriteString(path + readFile(t, path))
		}
		return err
	}))
	return all.String()
}

func TestCommentsFollowADiffThroughARenameAndACommit(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	const refunds = "package api\n\nfunc Refund(id ID) error {\n\tcheckOwner(id)\n\treturn pay(id)\n}\n"
	w.put("api/refunds.go", refunds)
	w.commit("first")
	w.put("api/refunds.go", strings.Replace(refunds, "\tcheckOwner(id)\n", "", 1))
	w.put("new file.go", "package api\r\n\r\nconst retries = 1000\r\nconst pause = 0\r\n")
	before := filesUnder(t, w.project)
	a := w.agent("any")
	a.call("post_threads", `{"threads":{"title":"My change","diff":"Uncommitted"}}`)
	w.fails("Say which file", "comment", "T1", "3", "--strike")
	w.run("comment", "T1", "new file.go:3", "--text", "Too many.")
	w.run("comment", "T1", "new file.go:4", "--text", "Back off.")
	w.run("comment", "T1", "refunds.go:4", "--old", "--text", "Keep this.")
	w.run("send")
	contains(t, a.heard(t), "C1 api/refunds.go:4 (old)\n| \tcheckOwner(id)\n", "C2 new file.go:3\n| const retries = 1000\n")
	if filesUnder(t, w.project) != before {
		t.Fatal("the project was written to")
	}

	must(t, os.Remove(filepath.Join(w.project, "new file.go")))
	w.put("api/retry.go", "package api\n\n// Limits.\nconst retries = 5\nconst pause = 0\n")
	w.put("api/refunds.go", refunds+"\n// Checked.\n")
	w.commit("second")
	contains(t, a.call("update_threads", `{"threads":{"id":"T1","progress":"done"}}`), "(round 2)", "Untouched: C3.")
	contains(t, a.call("read_threads", `{"ids":"T1"}`), "C1: changed", "C2: changed", "C3: untouched; now at api/retry.go:5")
}

func TestWhatCannotBeReviewedIsRefusedWithItsCause(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	a := w.agent("any")
	outside := filepath.Join(t.TempDir(), "secret.md")
	w.write(outside, "secret")
	w.put("logo.png", "\x89PNG\x00")
	w.put("latin.md", "caf\xe9")
	must(t, os.Symlink(outside, filepath.Join(w.project, "link.md")))
	refuses := func(thread object, cause string) {
		t.Helper()
		thread["title"] = "Review"
		contains(t, a.refused("post_threads", object{"threads": []object{{"title": "Fine"}, thread}}), cause)
	}
	refuses(object{"diff": "uncommitted"}, "repository")
	w.commit("first")
	refuses(object{"file": outside}, "outside")
	refuses(object{"file": "link.md"}, "outside")
	refuses(object{"file": "nosuch.md"}, "nosuch.md")
	refuses(object{"file": "logo.png"}, "binary")
	refuses(object{"file": "latin.md"}, "UTF-8")
	refuses(object{"diff": "uncommitted"}, "nothing to review")
	refuses(object{"diff": "nosuch"}, "nosuch")
	refuses(object{"diff": "--output=x"}, "--output=x")
	refuses(object{"diff": "HEAD", "file": "latin.md"}, "not both")
	w.fails("nothing to review", "review")
	for _, path := range []string{w.sessionFile(), filepath.Join(w.home, "snapshots"), filepath.Join(w.project, "x")} {
		if _, err := os.Stat(path); err == nil {
			t.Errorf("%s was written", path)
		}
	}
}

func TestWhatThePersonStartsGoesToTheLatestAgentOrTheNext(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.run("ask", "Why did you drop the retry?")
	first := w.agent("one")
	contains(t, first.heard(t), "[User asked via cli] #1 T1\n> Why did you drop the retry?", "Owed: T1.")

	latest := w.agent("two")
	latest.poll()
	elsewhere := filepath.Join(w.userDir, "notes.md")
	w.write(elsewhere, migrationPlan)
	startsWith(t, w.run("review", elsewhere), "T2\n")
	startsWith(t, w.run("review", elsewhere), "T2\n")
	w.run("comment", "T2", "5", "--strike")
	w.run("send")
	lacks(t, first.poll(), "struck", "T2")
	contains(t, latest.heard(t), "T2 C1 "+elsewhere+":5", "Owed: T2.")
	w.write(elsewhere, strings.Replace(migrationPlan, "Add the column.\n", "", 1))
	got := latest.call("update_threads", `{"threads":{"id":"T2","message":"Gone."}}`)
	contains(t, got, "round 2")
	lacks(t, got, "Untouched")
}

func TestAReviewByCommandWaitsPrintsAndSurvivesBeingEnded(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.put("plan.md", migrationPlan)
	w.run("note", "For the real agent.")
	var out, remarks bytes.Buffer
	start := func() *exec.Cmd {
		out.Reset()
		remarks.Reset()
		cmd := w.command("review", "plan.md", "--wait")
		cmd.Stdout, cmd.Stderr = &out, &remarks
		must(t, cmd.Start())
		t.Cleanup(func() { _ = cmd.Process.Kill(); _ = cmd.Wait() })
		return cmd
	}
	cmd := start()
	w.untilListening(1)
	must(t, cmd.Process.Signal(syscall.SIGTERM))
	if cmd.Wait() == nil {
		t.Fatal("an unanswered review succeeded")
	}
	w.run("comment", "T1", "5", "--text", "Which type?")
	w.run("send")
	must(t, start().Wait())
	contains(t, out.String(), "T1 C1 plan.md:5", "| Add the column.\n> Which type?\n")
	lacks(t, out.String(), "real agent")

	w.put("plan.md", migrationPlan+"\nMore.\n")
	cmd = start()
	w.untilListening(1)
	w.run("reply", "T1", "--choose", "1")
	must(t, cmd.Wait())
	startsWith(t, out.String(), "[User replied 'Approve' via cli]")
	contains(t, remarks.String(), "Untouched: C1.")
	contains(t, w.agent("any").poll(), "> For the real agent.")
}

func TestALocationAndACommitAreWhatTheyWereWhenGiven(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.put("pkg/a.go", "one\ntwo\nthree\n")
	w.commit("first")
	cmd := w.command("mcp")
	cmd.Dir = filepath.Join(w.project, "pkg")
	a := w.agentFrom("any", cmd)
	got := a.call("post_threads", `{"threads":[{"title":"Here","location":"a.go:2"},{"title":"Past","location":"a.go:9"},{"title":"None","location":"b.go:1"}]}`)
	contains(t, got, "T2: Its location is not shown. pkg/a.go has no line 9", "T3: Its location is not shown.")
	lacks(t, got, "T1:")

	w.put("pkg/a.go", "zero\none\ntwo\nthree\n")
	w.run("comment", "T1", "location:3", "--text", "This one.")
	w.run("send")
	contains(t, a.heard(t), "T1 C1 pkg/a.go:3\n| two\n")

	w.commit("the fix")
	fix := w.git("rev-parse", "HEAD")
	a.call("update_threads", `{"threads":{"id":"T1","commit":"HEAD"}}`)
	w.put("later.go", "later\n")
	w.commit("later")
	contains(t, a.call("read_threads", `{"ids":"T1"}`), "Commit: "+fix)
	contains(t, a.call("update_threads", `{"threads":{"id":"T2","commit":"nosuch"}}`), "T2: Its commit is not shown.")
}

func TestACommentOnAHeadingOrANodeFollowsIt(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	a := w.agent("any")
	const chart = "```mermaid\nflowchart TD\n  PAY --> %s\n```\n\n"
	body := "## Risks\n\nLocks.\n\n## Rollout\n\nSlowly.\n\n" + strings.Replace(chart, "%s", "A", 1) + strings.Replace(chart, "%s", "B", 1)
	a.call("post_threads", object{"threads": object{"title": "Design", "body": body}})
	w.fails("It has: risks, rollout, PAY, A, PAY-to-A, PAY-2, B, PAY-to-B.", "reply", "T1#nosuch", "--text", "x")
	for _, anchor := range []string{"risks", "rollout", "PAY-2"} {
		w.run("reply", "T1#"+anchor, "--text", "On "+anchor, "--draft")
	}
	body = "## Risks\n\nCost.\n\n" + strings.Replace(chart, "%s", "C", 1) + strings.Replace(body, "Rollout", "Release", 1)
	a.call("update_threads", object{"threads": object{"id": "T1", "body": body}})
	w.run("reply", "T1", "--seen")
	contains(t, a.poll(), "T1#risks-2\n> On risks", "T1#release\n> On rollout", "T1#PAY-3\n> On PAY-2")
}
