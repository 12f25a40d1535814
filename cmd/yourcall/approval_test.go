package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/yourcall-mcp/yourcall/state"
)

const postUncommitted = `{"threads":{"title":"The change","diff":"uncommitted"}}`

// harmlessChange returns a project whose one uncommitted line is "harmless".
func harmlessChange(t *testing.T) *world {
	t.Parallel()
	w := newWorld(t)
	w.put("a.sql", "one\n")
	w.commit("Start")
	w.put("a.sql", "one\nharmless\n")
	return w
}

func (w *world) makeHarmful() { w.put("a.sql", "one\nDROP TABLE users\n") }

// recordsOnlyWhatWasApproved looks at the documents that say what was decided.
func (w *world) recordsOnlyWhatWasApproved(says string) {
	w.t.Helper()
	for _, format := range []string{"md", "html"} {
		record := w.run("export", "--format", format)
		contains(w.t, record, "harmless", says)
		lacks(w.t, record, "DROP")
	}
}

func TestAnEarlierApprovalEndsNoWait(t *testing.T) {
	w := harmlessChange(t)
	a := w.agent("any")
	a.call("post_threads", postUncommitted)
	w.run("reply", "T1", "--choose", "Approve")
	a.kill()
	w.makeHarmful()

	a = w.agent("any")
	got := a.call("post_threads", postUncommitted)
	first, _, _ := strings.Cut(got, "\n")
	if !strings.HasPrefix(first, "[User replied 'Approve'") || !strings.HasSuffix(first, "(for round 1; round 2 is not approved)") {
		t.Fatal(got)
	}
	contains(t, a.call("wait_for_feedback", object{"timeout_seconds": 0.2}), "No answer yet")
	contains(t, w.run("show", "T1"), "You approved round 1. Round 2 is not approved.")
	contains(t, w.run("log"), "Approve (for round 1; round 2 is not approved)")
	contains(t, a.call("read_threads", `{"ids":"T1"}`), "→ 'Approve' (for round 1; round 2 is not approved)", "chose 'Approve' in round 1")
	w.recordsOnlyWhatWasApproved("This is round 1 of 2")

	a.call("update_threads", `{"threads":{"id":"T1","message":"And now?"}}`)
	w.run("reply", "T1", "--choose", "Request changes")
	contains(t, w.run("log"), "The change → Request changes\n")
}

func TestAWaitingCommandGoesOnPastAnEarlierApproval(t *testing.T) {
	w := harmlessChange(t)
	waiting := func() (printed func() string, kill func()) {
		var out strings.Builder
		cmd := w.command("review", "--wait")
		cmd.Stdout = &out
		must(t, cmd.Start())
		w.untilListening(1)
		return func() string { must(t, cmd.Wait()); return out.String() }, func() { _, _ = cmd.Process.Kill(), cmd.Wait() }
	}
	_, kill := waiting()
	kill()
	w.run("reply", "T1", "--choose", "Approve")
	w.makeHarmful()
	printed, _ := waiting()
	w.run("reply", "T1", "--choose", "Request changes")
	contains(t, printed(), "round 2 is not approved)\n[User replied 'Request changes'")
	w.wantStatus(state.Open, "T1")

	w.put("a.sql", "one\nfine\n")
	printed, _ = waiting()
	w.put("b.sql", "unseen\n")
	w.run("reply", "T1", "--choose", "Approve")
	contains(t, printed(), "T1 Uncommitted changes (changed since, and not approved: b.sql)")
	w.wantStatus(state.Open, "T1")
}

func TestConcludingAnApprovedReviewTakesNoRound(t *testing.T) {
	for _, update := range []string{`"status":"resolved","message":"Merged."`, `"progress":"done"`, `"commit":"HEAD"`} {
		t.Run(update, func(t *testing.T) {
			w := harmlessChange(t)
			a := w.agent("any")
			a.call("post_threads", postUncommitted)
			w.run("comment", "T1", "2", "--text", "Rename it.")
			w.run("reply", "T1", "--choose", "Approve")
			lacks(t, a.heard(t), "not approved")
			w.makeHarmful()
			got := a.call("update_threads", `{"threads":{"id":"T1",`+update+`}}`)
			contains(t, got, "Updated T1.", "The user approved round 1, and these files have changed since: a.sql.")
			lacks(t, got, "Untouched")
			contains(t, w.run("show", "T1"), "Changed after your approval, and not shown here: a.sql.", "+harmless")
			contains(t, w.run("log"), "changed afterwards: a.sql")
			w.recordsOnlyWhatWasApproved("Changed after the approval, and not shown here: a.sql.")
		})
	}
}

func TestCommittingWhatWasApprovedDiffersInNothing(t *testing.T) {
	w := harmlessChange(t)
	a := w.agent("any")
	a.call("post_threads", postUncommitted)
	w.run("reply", "T1", "--choose", "Approve")
	w.commit("As approved")
	got := a.call("update_threads", `{"threads":{"id":"T1","status":"resolved"}}`)
	contains(t, got, "#1 T1 The change\n")
	lacks(t, got+w.run("show", "T1"), "hanged")
}

func TestAFileThatIsLeftOutMakesARound(t *testing.T) {
	w := harmlessChange(t)
	a := w.agent("any")
	a.call("post_threads", postUncommitted)
	w.run("reply", "T1", "--choose", "Approve", "--draft")
	w.put("dump.sql", strings.Repeat("x", 3<<20))
	contains(t, a.call("post_threads", postUncommitted), "round 2", "not shown: dump.sql: untracked, and over 2 MiB")
	contains(t, w.run("show", "T1"), "your draft is held back")
}

func TestReplyChoosesOnlyOnTheRoundThatWasShown(t *testing.T) {
	w, _ := quietWorld(t)
	plan := func(step string) *runningHook {
		return w.dialog(w.recorded(planAsked, "tool_input", object{"plan": "# Plan " + step + "\n"}), "T1")
	}
	plan("A")
	contains(t, w.run("show", "T1"), "Plan A")
	h := plan("B")
	w.fails("you were shown round 1 of T1, and it is at round 2 now", "reply", "T1", "--choose", "Approve")
	w.fails("Not chosen", "reply", "T1", "--choose", "Approve", "--draft")
	h.stillWaits()
	w.run("reply", "T1", "--choose", "Request changes", "--seen")
	h.decision()

	h = plan("C")
	w.fails("shown round 2", "reply", "T1", "--choose", "Approve")
	w.run("show", "T1")
	w.run("reply", "T1", "--choose", "Approve")
	if d := h.decision(); d.Behavior != "allow" || d.UpdatedInput.Plan != "# Plan C\n" {
		t.Fatalf("%+v", d)
	}
	w.startHook(w.recorded(planRan, "permission_mode", "default")).endsSilently()
	w.dialog(w.recorded(planAsked, "tool_input", object{"plan": "# Plan C\n"}), "T2")
	contains(t, w.run("show", "T2"), "You approved this same text in T1.")
}

func TestAnApprovalThatNoHookTookIsForItsOwnPlan(t *testing.T) {
	w, _ := quietWorld(t)
	killed := w.dialog(w.recorded(planAsked, "tool_input", object{"plan": "# Plan A\n"}), "T1")
	must(t, killed.cmd.Process.Kill())
	w.run("reply", "T1", "--choose", "Approve")
	h := w.dialog(w.recorded(planAsked, "tool_input", object{"plan": "# Plan B\n"}), "T1")
	h.stillWaits()
	h.terminate()
	log := w.run("log")
	contains(t, log, "Plan A → Approve (for round 1; round 2 is not approved)")
	lacks(t, log, "Plan B")
}

func TestOneAnswerToTwoLikeDialogsIsLoggedOnce(t *testing.T) {
	w, _ := quietWorld(t)
	input := object{"questions": []object{{"question": "Which?", "options": []object{{"label": "Yes"}, {"label": "No"}}}}}
	first := w.dialog(w.recorded(questionsAsked, "tool_input", input), "T1")
	second := w.dialog(w.recorded(questionsAsked, "tool_input", input), "T2")
	w.run("reply", "T1", "--choose", "Yes")
	input["answers"] = first.decision().UpdatedInput.Answers
	w.startHook(w.recorded("claude-PostToolUse-AskUserQuestion-by-hook", "tool_input", input, "tool_response", input)).endsSilently()
	second.stillWaits()
	if log := w.run("log"); strings.Count(log, "Yes") != 1 {
		t.Fatal(log)
	}
}

func TestThePaneSaysThatTheFilesHaveChanged(t *testing.T) {
	w := harmlessChange(t)
	s := w.reviewer()
	s.a.call("post_threads", postUncommitted)
	s.see("+harmless")
	eventually(t, "the round to count as shown", func() bool { return w.snapshot().Drafts.Shown("T1") == 1 })
	s.keys("c")
	w.makeHarmful()
	s.see("a.sql has changed since this round. U takes a new round", "+harmless")
	s.keys("U").see("round 2", "-harmless", "+DROP TABLE users")
}

func TestTheBrowserSaysThatTheFilesHaveChanged(t *testing.T) {
	w := harmlessChange(t)
	_, b := w.browse(object{"title": "The change", "diff": "uncommitted"})
	b.see("#round", "+harmless")
	eventually(t, "the round to count as shown", func() bool { return w.snapshot().Drafts.Shown("T1") == 1 })
	w.makeHarmful()
	b.see("#newer", "a.sql has changed since this round.")
	b.keys("v")
	b.see("#round", "Round 2", "-harmless", "+DROP TABLE users")
	b.until(`!$("#newer")`)
}

func TestNoRecordHoldsASecret(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	settings := "TOKEN='far-from-any-change'\nNOTED=1\n" + strings.Repeat(" pass\n", 500)
	const key = "-----BEGIN PRIVATE KEY-----\nmade-up-key\n"
	w.put("settings.py", settings)
	w.put("prod.env", "PASSWORD=made-up-old\n")
	w.commit("Start")
	w.put("settings.py", settings+"x\n")
	w.put("prod.env", "PASSWORD=made-up-new\n")
	w.put("staged", key)
	w.git("add", "staged")
	w.put(".env", "PASSWORD=untracked-word\n")
	w.put("deploy", key+"untracked-word\n")

	a := w.agent("any")
	contains(t, a.call("post_threads", postUncommitted), ".env: untracked, and looks like a secret", "deploy: untracked")
	a.call("post_threads", `{"threads":[{"title":"Here","location":"prod.env:1"},{"title":"Whole","file":"staged"}]}`)
	w.run("comment", "T1", "settings.py:2", "--text", "Why?")
	w.run("comment", "T1", "prod.env:1", "--suggest", "PASSWORD=made-up-new2")
	w.run("comment", "T1", "staged:2", "--strike")
	w.run("comment", "T3", "2", "--text", "Rotate it.")
	w.run("send")
	a.call("save_plan", `{"name":"record"}`)

	records := []string{readFile(t, filepath.Join(w.home, "plans", "record.md"))}
	for _, format := range []string{"md", "json", "html"} {
		records = append(records, w.run("export", "--format", format))
	}
	for _, record := range records {
		contains(t, record, "NOTED", "prod.env: looks like a secret")
		lacks(t, record, "far-from-any-change", "made-up", "untracked-word")
	}

	lacks(t, w.run("log", "--format", "json"), "PASSWORD")

	// The backup has everything, and so brings the review back whole where nothing else is left.
	backup := readFile(t, strings.TrimSpace(w.run("backup")))
	must(t, os.RemoveAll(filepath.Join(w.home, "contents")))
	contains(t, w.run("show", "T1"), "is gone")
	w.put("backup.json", backup)
	w.run("--session", "restored", "import", "backup.json")
	restored := w.run("--session", "restored", "show", "T1")
	contains(t, restored, "+PASSWORD=made-up-new", "far-from-any-change")
	lacks(t, restored, "untracked-word")
}

func TestAPatchIsReadAsGitPrintsIt(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.put("menu", "caf\xe9\n")
	w.put("crlf", "a\r\n")
	w.put("t", "text\n")
	w.commit("Start")
	w.put("menu", "caf\xe8\n")
	w.put("crlf", "a\n")
	must(t, os.Remove(filepath.Join(w.project, "t")))
	must(t, os.Symlink("target", filepath.Join(w.project, "t")))
	w.commit("Second")
	for _, command := range []string{"-c color.ui=always show", "format-patch --stdout -1"} {
		cmd := w.command("review", "-")
		cmd.Stdin = strings.NewReader(w.git(strings.Fields(command)...) + "\n")
		out, err := cmd.Output()
		must(t, err)
		id := strings.TrimSpace(string(out))
		w.run("comment", id, "t:1", "--text", "Why a link?")
		contains(t, w.run("show", id), "4 files", "not UTF-8", `-caf\xE9`, `+caf\xE8`, "+target\n  ┃ ✎ Why a link?")
	}
}
