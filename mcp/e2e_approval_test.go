package mcp_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
)

// recordsOnlyWhatWasApproved looks at the documents that say what was decided.
func recordsOnlyWhatWasApproved(w *World, says string) {
	w.T.Helper()
	for _, format := range []string{"md", "html"} {
		record := w.Run("export", "--format", format)
		Contains(w.T, record, "harmless", says)
		Lacks(w.T, record, "DROP")
	}
}

func TestAnEarlierApprovalEndsNoWait(t *testing.T) {
	w := HarmlessChange(t)
	a := w.Agent("any")
	a.Call("post_threads", PostUncommitted)
	w.Run("reply", "T1", "--choose", "Approve")
	a.Kill()
	w.MakeHarmful()

	a = w.Agent("any")
	got := a.Call("post_threads", PostUncommitted)
	first, _, _ := strings.Cut(got, "\n")
	if !strings.HasPrefix(first, "[User replied 'Approve'") || !strings.HasSuffix(first, "(for round 1; round 2 is not approved)") {
		t.Fatal(got)
	}
	Contains(t, a.Call("wait_for_feedback", Object{"timeout_seconds": 0.2}), "No answer yet")
	Contains(t, w.Run("show", "T1"), "You approved round 1. Round 2 is not approved.")
	Contains(t, w.Run("log"), "Approve (for round 1; round 2 is not approved)")
	Contains(t, a.Call("read_threads", `{"ids":"T1"}`), "→ 'Approve' (for round 1; round 2 is not approved)", "chose 'Approve' in round 1")
	recordsOnlyWhatWasApproved(w, "This is round 1 of 2")

	a.Call("update_threads", `{"threads":{"id":"T1","message":"And now?"}}`)
	w.Run("reply", "T1", "--choose", "Request changes")
	Contains(t, w.Run("log"), "The change → Request changes\n")
}

func TestConcludingAnApprovedReviewTakesNoRound(t *testing.T) {
	for _, update := range []string{`"status":"resolved","message":"Merged."`, `"progress":"done"`, `"commit":"HEAD"`} {
		t.Run(update, func(t *testing.T) {
			w := HarmlessChange(t)
			a := w.Agent("any")
			a.Call("post_threads", PostUncommitted)
			w.Run("comment", "T1", "2", "--text", "Rename it.")
			w.Run("reply", "T1", "--choose", "Approve")
			Lacks(t, a.Heard(t), "not approved")
			w.MakeHarmful()
			got := a.Call("update_threads", `{"threads":{"id":"T1",`+update+`}}`)
			Contains(t, got, "Updated T1.", "The user approved round 1, and these files have changed since: a.sql.")
			Lacks(t, got, "Untouched")
			Contains(t, w.Run("show", "T1"), "Changed after your approval, and not shown here: a.sql.", "+harmless")
			Contains(t, w.Run("log"), "changed afterwards: a.sql")
			recordsOnlyWhatWasApproved(w, "Changed after the approval, and not shown here: a.sql.")
		})
	}
}

func TestCommittingWhatWasApprovedDiffersInNothing(t *testing.T) {
	w := HarmlessChange(t)
	a := w.Agent("any")
	a.Call("post_threads", PostUncommitted)
	w.Run("reply", "T1", "--choose", "Approve")
	w.Commit("As approved")
	got := a.Call("update_threads", `{"threads":{"id":"T1","status":"resolved"}}`)
	Contains(t, got, "#1 T1 The change\n")
	Lacks(t, got+w.Run("show", "T1"), "hanged")
}

func TestAFileThatIsLeftOutMakesARound(t *testing.T) {
	w := HarmlessChange(t)
	a := w.Agent("any")
	a.Call("post_threads", PostUncommitted)
	w.Run("reply", "T1", "--choose", "Approve", "--draft")
	w.Put("dump.sql", strings.Repeat("x", 3<<20))
	Contains(t, a.Call("post_threads", PostUncommitted), "round 2", "not shown: dump.sql: untracked, and over 2 MiB")
	Contains(t, strings.Join(strings.Fields(w.Run("show", "T1")), " "), "Your answer is not sent until")
}

func TestNoRecordHoldsASecret(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	settings := "TOKEN='far-from-any-change'\nNOTED=1\n" + strings.Repeat(" pass\n", 500)
	const key = "-----BEGIN PRIVATE KEY-----\nmade-up-key\n"
	w.Put("settings.py", settings)
	w.Put("prod.env", "PASSWORD=made-up-old\n")
	w.Commit("Start")
	w.Put("settings.py", settings+"x\n")
	w.Put("prod.env", "PASSWORD=made-up-new\n")
	w.Put("staged", key)
	w.Git("add", "staged")
	w.Put(".env", "PASSWORD=untracked-word\n")
	w.Put("deploy", key+"untracked-word\n")

	a := w.Agent("any")
	Contains(t, a.Call("post_threads", PostUncommitted), ".env: untracked, and looks like a secret", "deploy: untracked")
	a.Call("post_threads", `{"threads":[{"title":"Here","location":"prod.env:1"},{"title":"Whole","file":"staged"}]}`)
	w.Run("comment", "T1", "settings.py:2", "--text", "Why?")
	w.Run("comment", "T1", "prod.env:1", "--suggest", "PASSWORD=made-up-new2")
	w.Run("comment", "T1", "staged:2", "--strike")
	w.Run("comment", "T3", "2", "--text", "Rotate it.")
	w.Run("send")
	a.Call("save_plan", `{"name":"record"}`)

	records := []string{ReadFile(t, filepath.Join(w.Home, "plans", "record.md"))}
	for _, format := range []string{"md", "json", "html"} {
		records = append(records, w.Run("export", "--format", format))
	}
	for _, record := range records {
		Contains(t, record, "NOTED", "prod.env: looks like a secret")
		Lacks(t, record, "far-from-any-change", "made-up", "untracked-word")
	}

	Lacks(t, w.Run("log", "--format", "json"), "PASSWORD")

	// The backup has everything, and so brings the review back whole where nothing else is left.
	backup := ReadFile(t, strings.TrimSpace(w.Run("backup")))
	Must(t, os.RemoveAll(filepath.Join(w.Home, "contents")))
	Contains(t, w.Run("show", "T1"), "is gone")
	w.Put("backup.json", backup)
	w.Run("--session", "restored", "import", "backup.json")
	restored := w.Run("--session", "restored", "show", "T1")
	Contains(t, restored, "+PASSWORD=made-up-new", "far-from-any-change")
	Lacks(t, restored, "untracked-word")
}

func TestAPatchIsReadAsGitPrintsIt(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	w.Put("menu", "caf\xe9\n")
	w.Put("crlf", "a\r\n")
	w.Put("t", "text\n")
	w.Commit("Start")
	w.Put("menu", "caf\xe8\n")
	w.Put("crlf", "a\n")
	Must(t, os.Remove(filepath.Join(w.Project, "t")))
	Must(t, os.Symlink("target", filepath.Join(w.Project, "t")))
	w.Commit("Second")
	for _, command := range []string{"-c color.ui=always show", "format-patch --stdout -1"} {
		cmd := w.Command("review", "-")
		cmd.Stdin = strings.NewReader(w.Git(strings.Fields(command)...) + "\n")
		out, err := cmd.Output()
		Must(t, err)
		id := strings.TrimSpace(string(out))
		w.Run("comment", id, "t:1", "--text", "Why a link?")
		Contains(t, w.Run("show", id), "4 files", "not UTF-8", `-caf\xE9`, `+caf\xE8`, "+target\n  ┃ ✎ Why a link?")
	}
}
