package state

import (
	"errors"
	"fmt"
	"os"
	"testing"
)

func listed(f *fixture) string { return fmt.Sprint(len(f.store.List(false)), len(f.store.List(true))) }

func TestAClosedSessionIsReadAndReopened(t *testing.T) {
	f := newFixture(t)
	f.equal("closing nothing", errors.Is(f.store.CloseSession(f.ref), ErrNotFound), "true")
	f.play(finding("A"), reply("T1", "yes"))
	for name, reopen := range map[string]func(){
		"asked to":  func() { f.must(f.store.ReopenSession(f.ref)) },
		"by a post": func() { f.apply(finding("B")) },
		"by a send": func() { f.do(SendNote{"back"}) },
	} {
		f.must(f.store.CloseSession(f.ref))
		f.agent.Ack(f.agent.Collect(ample).Receipt)
		f.equal("closed", []any{listed(f), f.thread("T1").Title, f.load().Feedback}, "[0 1 A []]")
		reopen()
		f.equal("reopened "+name, []any{listed(f), f.load().Closed.IsZero(), content(f.file("archive"))}, "[1 1 true ]")
	}
}

func TestAKillBetweenClosingAndMoving(t *testing.T) {
	f := newFixture(t)
	f.apply(finding("A"))
	f.must(f.store.CloseSession(f.ref))
	f.must(os.Rename(f.file("archive"), f.file("sessions")))
	f.equal("open, and all", listed(f), "0 1")
	f.must(f.store.CloseSession(f.ref))
	f.equal("left in sessions", content(f.file("sessions")), "")
}

func TestReopeningThatCannotMoveSavesNothing(t *testing.T) {
	f := newFixture(t)
	f.apply(finding("A"))
	f.must(f.store.CloseSession(f.ref))
	f.must(os.Remove(f.store.home.Sessions()))
	f.must(os.Symlink("nowhere", f.store.home.Sessions()))
	f.refuses(nil, "Nothing was saved", SendNote{"back"})
	f.equal("notes", f.load().Notes, "[]")
}

// crowded has 250 threads. T1 has feedback due, and T2 a draft.
func crowded(t *testing.T) (f *fixture, resolveAll []Change) {
	f = newFixture(t)
	f.play(findings(1, 250), reply("T1", "unheard"), Write{Thread: "T2", Text: "unsent"})
	for n := 1; n <= 250; n++ {
		resolveAll = append(resolveAll, Update{Thread: threadID(n), Status: Resolved})
	}
	return f, resolveAll
}

func (f *fixture) hasAll(threads int) {
	f.t.Helper()
	session := f.load().Session
	whole, err := f.store.Whole(session)
	f.must(err)
	f.equal("threads, and their count", fmt.Sprint(len(whole.Threads), len(session.Threads)+session.Archived), fmt.Sprint(threads, threads))
}

func TestOldResolvedThreadsMoveOutAndComeBack(t *testing.T) {
	f, resolveAll := crowded(t)
	session := f.apply(resolveAll...).Session
	f.equal("kept", []any{threadIDs(session.Threads[:3]), session.Archived, session.Counts().Resolved}, "[[T1 T2 T51] 48 250]")
	old, err := f.store.Thread(session, "T3")
	f.must(err)
	f.equal("read from the archive", old.Title, "Finding 3")
	f.hasAll(250)

	f.play(Update{Thread: "T3", Message: "Back"}, Write{Thread: "T4", Text: "me too"}, finding("New"), Look{Thread: "T2"}, Send{})
	f.equal("back", []any{f.thread("T3").Unanswered(), f.thread("T251").Title}, "[true New]")
	f.hears("replied T1 unheard; replied T2 unsent; replied T4 me too")
	f.hasAll(251)
}

func TestAnAnswerToAnArchivedThreadFindsAnHeir(t *testing.T) {
	f, resolveAll := crowded(t)
	f.play(resolveAll)
	for range 2 {
		f.must(f.agent.Close())
		f.agent = f.start("claude")
		f.agent.Ack(f.agent.Collect(ample).Receipt)
	}
	f.do(Write{Thread: "T3", Text: "late"}, Send{[]ThreadID{"T3"}})
	f.equal("owed", len(f.hears("replied T3 late").Owed), "1")
}

func TestAFailureBetweenTheArchiveAndTheSessionLosesNoThread(t *testing.T) {
	f, resolveAll := crowded(t)
	mend := f.jam(f.file("sessions"))
	f.refuses(nil, "Nothing was saved", resolveAll)
	f.hasAll(250)
	mend()
	f.play(resolveAll)
	f.hasAll(250)
}

func TestADamagedVolumeIsLeftAlone(t *testing.T) {
	f, resolveAll := crowded(t)
	volume := f.store.home.Volume(f.ref.ID, 0)
	f.overwrite(volume, "{")
	f.equal("archived, and the volume", []any{f.apply(resolveAll...).Archived, content(volume)}, "[0 {]")
}
