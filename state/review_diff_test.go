package state

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/yourcall-mcp/yourcall/state/internal/gittest"
)

var reviewChanges = Post{Title: "Changes", Diff: "uncommitted"}

// inRepository returns a fixture whose project has one commit with those files.
func inRepository(t reporter, files ...string) (*fixture, gittest.Repo) {
	f := quickFixture(t)
	return f, gittest.Repo{T: t, Dir: f.ref.Project}.Init(files...)
}

func (f *fixture) oldRemark(lines, words string) Annotate {
	key, err := f.store.Texts.PointerKey(f.ref.Project, f.thread("T1"), Pointer{Lines: lines, Old: true}, Remark)
	f.must(err)
	return Annotate{Thread: "T1", Key: key, Text: words}
}

// sendAndHear has the agent take the comments.
func (f *fixture) sendAndHear(comments ...Action) {
	f.play(sent(comments...))
	f.agent.Ack(f.agent.Collect(ample).Receipt)
}

// inFiles sums the comments up, as in "C1 changed a.go:0".
func (f *fixture) inFiles() string {
	var list []string
	for _, p := range f.placed() {
		list = append(list, fmt.Sprint(p.ID, " ", p.State, " ", p.Now))
	}
	return strings.Join(list, "; ")
}

func TestACommentStaysWithItsOwnFile(t *testing.T) {
	gittest.Isolate(t)
	const charge, helper = "charge_twice(user, amount)\n", "def helper():\n    return the_long_way_round()\n"
	f, p := inRepository(t, "pay.py", "check(u)\n", "b.py", "a\n", "gone.py", "keep_this(line)\n")
	p.Write("pay.py", "check(u)\n"+charge, "b.py", "a\nb\n", "new.py", helper)
	p.Must(os.Remove(p.Path("gone.py")))
	f.play(reviewChanges)
	f.sendAndHear(f.oldRemark("gone.py:1", "Keep it."), f.remark("new.py:2", "Why?"), f.remark("pay.py:2", "Remove this."))

	p.Git("commit", "-m", "Part", "pay.py")
	p.Write("gone.py", "keep_this(line)\n")
	p.Must(os.Rename(p.Path("new.py"), p.Path("renamed.py")))
	f.equal("untouched", f.apply(reviewChanges).Results[0].Untouched, "[C2 C3]")
	f.equal("committed, restored and renamed", f.inFiles(), "C3 untouched pay.py:2; C2 untouched renamed.py:2; C1 changed gone.py:1 (old)")

	p.Commit("pay.py", "check(u)\n", "b.py", "a\nb\n"+charge)
	f.play(reviewChanges)
	f.equal("moved to another file", f.inFiles(), "C2 untouched renamed.py:2; C1 changed gone.py:1 (old); C3 changed pay.py:0")
}

func TestAnyChangedByteIsAChange(t *testing.T) {
	gittest.Isolate(t)
	f, p := inRepository(t, "README", "x\n")
	p.Write("crlf", "one\r\ntwo\r\n", "latin", "caf\xe9\n")
	f.play(reviewChanges)
	f.sendAndHear(f.remark("crlf:1", "Use LF."), f.remark("latin:1", "Wrong accent."))
	f.equal("the quotes", []string{f.placed()[0].Place.Quote, f.placed()[1].Place.Quote}, `[one caf\xE9]`)
	p.Write("crlf", "one\ntwo\n", "latin", "caf\xe8\n")
	f.play(reviewChanges)
	f.equal("the comments", f.comments(), `C1 changed 1 → one; C2 changed 0 → caf\xE8`)
}

func TestALastLineEndingAndARestoredLineAreChanges(t *testing.T) {
	gittest.Isolate(t)
	f, p := inRepository(t, "cut", "one\ntwo\n")
	p.Write("cut", "one\n", "open", "x\ny", "shut", "x\n")
	f.play(reviewChanges)
	f.sendAndHear(f.oldRemark("cut:2", "Keep it."), f.remark("open:1", "Why?"), f.remark("open:2", "End it."), f.remark("shut:1", "Do not."))
	p.Write("cut", "one\ntwo\n", "open", "x\ny\n", "shut", "x")
	f.play(reviewChanges)
	f.equal("the comments", f.inFiles(), "C2 untouched open:1; C3 changed open:2; C4 changed shut:1; C1 changed cut:2 (old)")
	f.equal("what is said of the restored line", f.placed()[3].Unseen(), "It is no longer removed.")
}

func TestAFileIsUnreadAfterAnyChange(t *testing.T) {
	gittest.Isolate(t)
	f, p := inRepository(t, "a.png", "\x00a", "moved", "a\nb\n", "run", "a\n", "same", "a\n")
	p.Write("a.png", "\x00b", "moved", "x\na\nb\n", "run", "b\n", "same", "b\n")
	f.play(reviewChanges)
	files := func() (read []string) {
		for _, file := range f.store.Texts.Source(f.ref.Project, f.thread("T1"), InReview).Diff.Files {
			if f.load().HasRead("T1", FileMark(file)) {
				read = append(read, file.Path())
			}
			f.play(MarkRead{Thread: "T1", Marks: []string{FileMark(file)}})
		}
		return read
	}
	f.equal("at first", files(), "[]")
	p.Write("a.png", "\x00c", "moved", "a\nb\nx\n")
	p.Must(os.Chmod(p.Path("run"), 0o700))
	p.Commit()
	f.play(reviewChanges)
	f.equal("in the next round", files(), "[same]")
}

func TestAnAcceptedCommentOpensAgainIfItsTextComesBack(t *testing.T) {
	f := reviewing(t, steps)
	f.sendAndHear(f.remark("3", "Nullable?"), f.remark("7", "Too soon."))
	f.writePlan(strings.Replace(steps, "Drop the old column.", "Keep both.", 1))
	f.play(reviewPlan, Accept{Thread: "T1", Comment: "C1"}, Accept{Thread: "T1", Comment: "C2"})
	f.writePlan(steps)
	f.equal("the agent is told", f.apply(reviewPlan).Results[0].Untouched, "[C2]")
	f.equal("the comments", f.comments(), "C1 untouched 3 accepted; C2 untouched 7")
}

func TestTakingEverythingBackIsARound(t *testing.T) {
	gittest.Isolate(t)
	f, p := inRepository(t, "a", "1\n")
	f.refuses(ErrNotFound, "nothing to review", reviewChanges)
	p.Write(".env", "A=1\n")
	f.refuses(ErrNotFound, "has only what cannot be shown (.env: ", reviewChanges)
	p.Write("a", "1\n2\n")
	f.play(reviewChanges)
	f.sendAndHear(f.remark("a:2", "Not needed."))
	p.Write("a", "1\n")
	f.play(Update{Thread: "T1", Message: "Gone."})
	f.equal("the round", f.store.Texts.Source(f.ref.Project, f.thread("T1"), InReview).Note, "No file differs from the base any more.")
	f.equal("the comment", f.inFiles(), "C1 changed a:0")
}

func TestAnImportedDiffIsTextAndGoesOn(t *testing.T) {
	gittest.Isolate(t)
	var long strings.Builder
	for n := range 5000 {
		fmt.Fprintf(&long, "line %d\n", n+1)
	}
	f, p := inRepository(t, "long", long.String(), "a.png", "\x00a")
	first := strings.Replace(long.String(), "line 10\n", "ten\n", 1)
	p.Write("long", first, "a.png", "\x00b")
	f.play(reviewChanges)
	f.sendAndHear(f.remark("long:10", "Why?"), f.remark("long:2000", "And this?"))

	there := f.named("imported")
	there.imports(f.exported())
	f.equal("after the import", there.inFiles(), "C1 sent long:10; C2 sent long:2000")
	there.play(Viewed{Thread: "T1"})
	f.equal("with nothing changed", there.apply(Update{Thread: "T1", Message: "Same."}).Results[0].Round, "0")
	p.Write("long", "top\n"+strings.Replace(first, "line 4500\n", "", 1))
	there.play(Update{Thread: "T1", Message: "Next."})
	changes := f.store.Texts.Changes(there.load(), there.thread("T1")).Review
	f.equal("what changed", []any{len(changes), changes[0].Added, changes[0].Removed}, "[1 1 1]")
	f.equal("in the next round", there.inFiles(), "C1 untouched long:11; C2 untouched long:2001")
}

func TestPruningKeepsTheContentsOfEveryRound(t *testing.T) {
	gittest.Isolate(t)
	f, p := inRepository(t, "a", "1\n")
	dropped := f.named("dropped")
	for _, version := range []string{"2\n", "3\n"} {
		p.Write("a", version)
		f.play(reviewChanges)
	}
	p.Write("a", "4\n")
	dropped.play(reviewChanges)
	f.must(os.Remove(dropped.file("sessions")))
	stored, _ := os.ReadDir(f.store.home.Contents())
	for _, e := range stored {
		f.must(os.Chtimes(f.store.home.Contents(e.Name()), time.Time{}, time.Now().Add(-2*keepNew)))
	}
	pruned, err := f.store.Prune()
	f.must(err)
	f.equal("stored, and removed", []int{len(stored), len(pruned.Snapshots)}, "[7 2]")
	for rev, want := range map[int]string{1: "2", 2: "3"} {
		file := f.process().store.Texts.Source(f.ref.Project, f.thread("T1").AtRevision(rev), InReview).File("a")
		f.equal("its lines", []string{file.Side(true)[0].Text, file.Side(false)[0].Text}, "[1 "+want+"]")
	}
}
