package state

import (
	"os"
	"path/filepath"
	"testing"
)

// jam makes writes to path fail until the returned function is called. A
// directory stands where the temporary file goes, which stops root as well.
func (f *fixture) jam(path string) (mend func()) {
	f.must(os.MkdirAll(path+".tmp", 0o700))
	return func() { f.must(os.Remove(path + ".tmp")) }
}

func TestAFailedWriteChangesNothing(t *testing.T) {
	f := newFixture(t)
	f.play(design(), Write{Thread: "T1", Text: "my words"})
	mend := f.jam(f.file("sessions"))
	for _, step := range []any{finding("B"), Eliminate{Option: "T1.1"}, Send{}} {
		f.refuses(nil, "Nothing was saved", step)
	}
	mend()
	mend = f.jam(f.file("drafts"))
	f.refuses(nil, "Nothing was saved", choose("T1", "1"))
	mend()
	f.do(Send{})
	f.hears("replied T1 my words")
	f.equal("threads", threadIDs(f.load().Threads), "[T1]")
}

func TestWhatTheSessionTookIsNotReportedAsFailed(t *testing.T) {
	f := newFixture(t)
	f.play([]Change{design(), finding("B")}, choose("T2", "Fix"), Write{Text: "a note"}, Eliminate{Option: "T1.1"})
	mend := f.jam(f.file("drafts"))
	f.play(Undo{}, Send{[]ThreadID{"T2"}})
	mend()
	f.do(Send{})
	f.hears("replied T2 Fix; added a note a note")
}

func TestDeliveryGoesOnWithoutADiskAndDoesNotSpin(t *testing.T) {
	for _, heir := range []bool{false, true} {
		f := newFixture(t)
		f.play(findings(1, 2), sent(choose("T1", "Fix"), choose("T2", "Skip")))
		if heir {
			f.must(f.agent.Close())
			f.agent = f.start("claude")
		}
		mend := f.jam(f.file("sessions"))
		first := f.agent.Collect(roomFor(1))
		for _, want := range []string{"replied T1 Fix (repeat); replied T2 Skip", "replied T2 Skip (repeat)", ""} {
			h, end := f.agent.Wait(t.Context(), 0, ample)
			f.equal("the wait", told(h.Print), want)
			f.equal("timed out when there is nothing", (end == TimedOut) == (want == ""), "true")
		}
		mend()
		f.agent.Ack(first.Receipt)
		f.equal("named", told(f.hears("").Name), "replied T2 Skip (repeat)")
		f.equal("left unconfirmed", f.load().Feedback, "[]")
	}
}

func TestAnAckThatCouldNotBeWrittenStillCounts(t *testing.T) {
	f := newFixture(t)
	f.play(finding("A"), reply("T1", "yes"))
	mend := f.jam(f.file("sessions"))
	f.hears("replied T1 yes")
	f.hears("")
	mend()
	f.hears("")
	f.equal("left unconfirmed", f.load().Feedback, "[]")
}

func TestAHomeThatCannotBeMade(t *testing.T) {
	f := newFixture(t)
	f.overwrite(filepath.Join(f.store.Home(), "file"), "")
	f.store = NewStore(filepath.Join(f.store.Home(), "file", "home"))
	f.agent = f.start("claude")
	f.refuses(nil, "Nothing was saved", finding("A"))
	f.hears("")
}
