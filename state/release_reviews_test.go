package state

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/yourcall-mcp/yourcall/state/diff"
)

// The default session of testdata/8a45ebd has these threads:
//
//	T1  plan.md, in its third round
//	T2  the uncommitted changes, in their second round
//	T3  a mock-up with pins
//	T4  notes.md, whose approval no agent has had
//	T5  a patch from standard input

const (
	thirdPlan = "# Plan\n\nAdd the column.\n\nBackfill in batches.\n\nDrop the old column after a week.\n"
	secondPay = "def pay(user):\n    check(user)\n    audit(user)\n    charge(user)\n    mail(user)\n"
)

// settingsWith has a token in its first line, and the last line 500 lines below it.
func settingsWith(last string) string {
	lines := []string{"token = made-up-token"}
	for n := 2; n <= 500; n++ {
		lines = append(lines, fmt.Sprintf("s%d = 0", n))
	}
	return strings.Join(append(lines, last, ""), "\n")
}

// reviewedHome is the home of release 8a45ebd with a new agent, and with its project as the release left it.
func reviewedHome(t *testing.T) *fixture {
	f := homeOf(t, "8a45ebd")
	project := filepath.Join(realTempDir(t), "shop-api")
	// The agent that has ended goes back a year, so that the new one is its heir whatever the clock says.
	repoint := strings.NewReplacer(`"/src/shop-api"`, fmt.Sprintf("%q", project), `"last_call":"2026`, `"last_call":"2025`)
	agents, err := filepath.Glob(f.store.home.Agents("*"))
	f.must(err)
	for _, path := range append(agents, f.file("sessions")) {
		f.overwrite(path, repoint.Replace(content(path)))
	}
	f.ref.Project = project

	f.writeInProject(".gitignore", "*.md\n")
	f.writeInProject("pay.py", "def pay(user):\n    check(user)\n    log(user)\n    charge(user)\n")
	f.writeInProject("settings.ini", settingsWith("retries = 1"))
	f.gitAsAna("init", "-q", "-b", "main", "--object-format=sha1")
	f.gitAsAna("add", "-A")
	f.gitAsAna("commit", "-qm", "First")
	f.equal("the commit", f.gitAsAna("rev-parse", "HEAD"), f.thread("T2").Review.Base)
	f.writeInProject("pay.py", secondPay)
	f.writeInProject("settings.ini", settingsWith("retries = 3"))
	f.writeInProject(".env", "PASSWORD=made-up-password\n")
	f.writeInProject("plan.md", thirdPlan)
	f.writeInProject("notes.md", "# Rollout\n\nShip on Thursday.\n")
	return f.as(f.start("claude"))
}

func (f *fixture) writeInProject(name, text string) {
	f.overwrite(filepath.Join(f.ref.Project, name), text)
}

// gitAsAna runs git in the project with a fixed author and date, so that a commit's id is always the same.
func (f *fixture) gitAsAna(args ...string) string {
	f.t.Helper()
	cmd := exec.Command("git", args...)
	cmd.Dir = f.ref.Project
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL=" + os.DevNull}
	for _, who := range []string{"GIT_AUTHOR_", "GIT_COMMITTER_"} {
		cmd.Env = append(cmd.Env, who+"NAME=Ana", who+"EMAIL=ana@example.invalid", who+"DATE=2026-12-01T09:00:00Z")
	}
	out, err := cmd.CombinedOutput()
	if err != nil {
		f.t.Fatalf("git %s: %v\n%s", args[0], err, out)
	}
	return strings.TrimSpace(string(out))
}

// wantComments takes each as "C1 changed plan.md:5 Its words", with "gone" if its text is.
func (f *fixture) wantComments(id ThreadID, want ...string) {
	f.t.Helper()
	var got []string
	for _, p := range f.process().store.Texts.Comments(f.ref.Project, f.thread(id), f.draft(id)) {
		words := fmt.Sprint(p.ID, " ", p.Kind, " ", p.State, " ", p.Where())
		if p.Gone() {
			words += " gone"
		}
		words += " " + p.Text
		if p.Reply != "" {
			words += " → " + p.Reply
		}
		if p.Accepted {
			words += " accepted"
		}
		got = append(got, strings.Join(strings.Fields(words), " "))
	}
	f.equal("the comments of "+string(id), strings.Join(got, "\n"), strings.Join(want, "\n"))
}

// wantChanged takes each file that changed since the person last looked as "pay.py +1 -2".
func (f *fixture) wantChanged(id ThreadID, want ...string) {
	f.t.Helper()
	var got []string
	for _, file := range f.process().store.Texts.Changes(f.load(), f.thread(id)).Review {
		got = append(got, fmt.Sprintf("%s +%d -%d", file.NewPath, file.Added, file.Removed))
	}
	f.equal("what changed in "+string(id), got, fmt.Sprint(want))
}

func TestAPlanThatAReleaseReviewedGoesOnToItsNextRound(t *testing.T) {
	f := reviewedHome(t)
	f.hears("replied T4 Approve")
	f.wantChanged("T1", "plan.md +1 -1")
	f.wantComments("T1",
		"unsent plan.md:3 Nullable?",
		"C1 changed plan.md:5 gone That locks the table.",
		"C2 changed plan.md:7 gone Keep it for a week.")

	f.play(Send{Threads: []ThreadID{"T1"}})
	f.hears("commented T1 Nullable?")
	f.writeInProject("plan.md", strings.Replace(thirdPlan, "Add the column.", "Back up first.\n\nAdd the column.", 1))
	f.play(Update{Thread: "T1", Comments: []CommentReply{{"C3", "Yes."}}})
	f.equal("the rounds", len(f.thread("T1").Review.Rounds), "4")
	f.wantChanged("T1", "plan.md +2 -0")
	f.wantComments("T1",
		"C3 answered plan.md:5 Nullable? → Yes.",
		"C1 changed plan.md:5 gone That locks the table.",
		"C2 changed plan.md:7 gone Keep it for a week.")
	f.play(choose("T1", "Approve"), Send{Threads: []ThreadID{"T1"}})
	f.hears("replied T1 Approve")
}

// readFiles returns the files of a diff's present round that are marked as read.
func (f *fixture) readFiles(id ThreadID) (paths []string) {
	read := func(file *diff.File) bool { return f.load().HasRead(id, FileMark(file)) }
	for _, file := range f.store.Texts.Source(f.ref.Project, f.thread(id), InReview).Diff.Files {
		if read(file) {
			paths = append(paths, file.NewPath)
		}
	}
	return paths
}

func TestADiffThatAReleaseReviewedGoesOnToItsNextRound(t *testing.T) {
	f := reviewedHome(t)
	f.hears("replied T4 Approve")
	f.wantChanged("T2", "pay.py +1 -2")
	f.equal("read", f.readFiles("T2"), "[settings.ini]")
	f.wantComments("T2",
		"unsent pay.py:2 Check the amount too.",
		"C1 untouched pay.py:3 (old) Why drop the log?",
		"C2 suggest changed pay.py:3 gone audit(user)",
		"C3 strike changed pay.py:5 gone",
		"C4 answered pay.py:5 Is this queued? → Yes, mail queues it. accepted")

	f.play(Send{Threads: []ThreadID{"T2"}})
	f.hears("replied T2 Nearly there.; commented T2 Check the amount too.")
	f.writeInProject("pay.py", strings.Replace(secondPay, "    check(user)\n", "    limit(user)\n    check(user)\n", 1))
	f.play(Update{Thread: "T2", Comments: []CommentReply{{"C5", "limit does."}}})
	f.equal("the rounds", len(f.thread("T2").Review.Rounds), "3")
	f.wantChanged("T2", "pay.py +1 -0")
	f.equal("read", f.readFiles("T2"), "[settings.ini]")
	f.wantComments("T2",
		"C1 untouched pay.py:3 (old) Why drop the log?",
		"C5 answered pay.py:3 Check the amount too. → limit does.",
		"C2 suggest changed pay.py:3 gone audit(user)",
		"C3 strike changed pay.py:5 gone",
		"C4 answered pay.py:6 Is this queued? → Yes, mail queues it. accepted")
	f.play(choose("T2", "Approve"), Send{Threads: []ThreadID{"T2"}})
	f.hears("replied T2 Approve")
}

func TestAReleasesPinsAndGivenPatchGoOn(t *testing.T) {
	f := reviewedHome(t)
	f.hears("replied T4 Approve")
	f.wantComments("T3",
		"C1 changed option 1, line 3, button “Pay” Make it green.",
		"unsent option 1, line 2, button “Apply” Drop it.")
	f.play(Send{Threads: []ThreadID{"T3"}})
	f.hears("commented T3 Drop it.")

	f.wantComments("T5", "C1 sent cart.py:11 Round to cents.")
	f.play(Update{Thread: "T5", Comments: []CommentReply{{"C1", "Will do."}}})
	f.wantComments("T5", "C1 answered cart.py:11 Round to cents. → Will do.")
}

func TestAReleasesReviewsAreExportedAndItsBackupIsImported(t *testing.T) {
	f := reviewedHome(t)
	export, err := f.store.Export(f.ref)
	f.must(err)
	f.equal("the exported threads", threadIDs(export.Threads), "[T1 T2 T3 T4 T5]")
	f.equal("the exported approval", export.Thread("T4").Answer().String(), "Approve")

	for _, record := range []string{f.exported(), MarkdownOf(export)} {
		f.equal("a hunk, and a secret", []bool{strings.Contains(record, "+retries = 3"), strings.Contains(record, "made-up")}, "[true false]")
	}

	backups, err := filepath.Glob(f.store.home.Backups(f.ref.ID + ".*.json"))
	f.must(err)
	other := newFixture(t)
	other.imports(content(backups[0]))
	other.wantComments("T1", "C1 changed plan.md:5 gone That locks the table.", "C2 changed plan.md:7 gone Keep it for a week.")
	other.wantComments("T2",
		"C1 untouched pay.py:3 (old) Why drop the log?",
		"C2 suggest changed pay.py:3 gone audit(user)",
		"C3 strike changed pay.py:5 gone",
		"C4 answered pay.py:5 Is this queued? → Yes, mail queues it. accepted")
}
