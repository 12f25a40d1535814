package state

import (
	"fmt"
	"testing"
)

func TestTwoViewsWritingFromOneRevision(t *testing.T) {
	for _, c := range []struct{ pane, tab, want string }{
		{"Use a queue", "Use a table", "Use a queue\nUse a table"},
		{"Use a queue", "Use a queue", "Use a queue"},
		{"Use a q", "Use a queue", "Use a queue"},
		{"Use a queue", "", "Use a queue"},
		{"", "Use a table", "Use a table"},
	} {
		for _, w := range []Write{{Thread: "T1"}, {Thread: "T1", Anchor: "data-model"}, {}} {
			f := newFixture(t)
			f.apply(finding("A"))
			w.Text = "Use"
			_, w.Base = f.do(w).Drafts.Of(w.Thread).TextAt(w.Anchor)
			// The tab's write arrives twice, as when its reply was lost.
			for _, w.Text = range []string{c.pane, c.tab, c.tab} {
				f.do(w)
			}
			got, _ := f.draft(w.Thread).TextAt(w.Anchor)
			f.equal(fmt.Sprintf("%+v", c), got, c.want)
		}
	}
}

func TestARevisionIsNotReusedAfterASend(t *testing.T) {
	f := newFixture(t)
	f.apply(finding("A"))
	stale := f.do(Write{Thread: "T1", Text: "old"}).Drafts.Of("T1").Rev
	f.play(Send{}, Write{Thread: "T1", Text: "new"}, Write{Thread: "T1", Text: "older", Base: stale})
	f.equal("text", f.draft("T1").Text, "new\nolder")
}

func TestPastedTextKeepsItsLinesAndTabs(t *testing.T) {
	f := newFixture(t)
	f.play(finding("A"), reply("T1", "\r\n\tif x {\r\n\r\n\t}\r\n"))
	f.hears("replied T1 \tif x {\n\n\t}")
}

func TestWhatFlagsADraft(t *testing.T) {
	for name, c := range map[string]struct {
		update  Update
		flagged bool
	}{
		"the body":         {Update{Body: new("Changed")}, true},
		"the title":        {Update{Title: new("Changed")}, true},
		"quick replies":    {Update{QuickReplies: []string{"Later"}}, true},
		"a new option":     {Update{Options: []OptionChange{{Label: "New"}}}, true},
		"an option's cons": {Update{Options: []OptionChange{{ID: "1", Cons: []string{"slow"}}}}, true},
		"an elimination":   {setOption("T1.1", Eliminated, ""), true},
		"a selection":      {setOption("T1.2", Selected, "in chat"), true},
		"the same body":    {Update{Body: new("How?")}, false},
		"a recommendation": {setOption("T1.2", Recommended, ""), true},
		"tags":             {Update{Tags: []string{"high"}, Progress: Working}, true},
		"progress":         {Update{Progress: Done}, false},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			c.update.Thread = "T1"
			f.play([]Change{design(), finding("B")}, choose("T1", "1"), choose("T2", "Fix"), c.update)
			outcome := f.do(Send{})
			want := map[bool]string{true: "[T2] [T1] true", false: "[T1 T2] [] false"}[c.flagged]
			f.equal("sent, held and kept", fmt.Sprint(outcome.Sent, outcome.Held, f.draft("T1").Staged()), want)
		})
	}
}

func TestAFlaggedDraftGoesOnceItIsSeen(t *testing.T) {
	f := newFixture(t)
	f.play(design(), choose("T1", "1"), Write{Thread: "T1", Text: "why not"}, setOption("T1.1", Eliminated, ""))
	f.do(Look{Thread: "T1", Seen: 1})
	f.equal("held after a look at the old screen", f.do(Send{}).Held, "[T1]")
	f.hears("")
	f.play(Look{Thread: "T1"}, Send{})
	f.hears("replied T1 why not")
}

func TestAnEditThatCrossesTheKeyPressFlags(t *testing.T) {
	f := newFixture(t)
	seen := f.apply(design()).Thread("T1").Rev
	f.play(Update{Thread: "T1", Body: new("Changed")}, Choose{"T1", []string{"1"}, seen})
	f.equal("held, and still needed", []bool{f.draft("T1").Flagged(f.thread("T1")), f.load().Needs(f.thread("T1"))}, "[true true]")
}

func TestAKillBetweenASendsTwoWrites(t *testing.T) {
	f := newFixture(t)
	f.play(findings(1, 2), Write{Thread: "T1", Text: "first"}, choose("T1", "Fix"), Write{Thread: "T2", Text: "second"})
	unsent := content(f.file("drafts"))
	for _, id := range []ThreadID{"T1", "T2"} {
		f.do(Send{[]ThreadID{id}})
		f.overwrite(f.file("drafts"), unsent)
		f.equal("a sent draft", f.draft("T1"), "<nil>")
	}
	f.refuses(ErrRefused, "nothing to undo", Undo{})
	f.do(reply("T1", "third")...)
	f.hears("replied T1 Fix first; replied T2 second; replied T1 third")
}

func TestSendingSomeLeavesTheRest(t *testing.T) {
	f := newFixture(t)
	f.play(findings(1, 3), choose("T1", "Fix"), choose("T2", "Fix"), Write{Text: "half a note"}, Write{Thread: "T3", Text: " \n"})
	f.refuses(ErrRefused, "Nothing is staged on T3", Send{[]ThreadID{"T1", "T3"}})
	f.play(Send{[]ThreadID{"T2"}}, SendNote{"now"})
	f.hears("replied T2 Fix; added a note now")
	f.equal("left", []any{threadIDs(f.load().Staged()), f.draft("").Text}, "[[T1] half a note]")
}

func TestToggle(t *testing.T) {
	for name, c := range map[string]struct {
		before any
		want   string
	}{
		"open":      {choose("T1"), "[resolved  resolved]"},
		"resolved":  {Update{Thread: "T1", Status: Resolved}, "[open  open]"},
		"converged": {sent(choose("T1", "1")), "[resolved open ]"},
	} {
		f := newFixture(t)
		f.play(design(), c.before)
		got := make([]Status, 3)
		for i := range got {
			if d := f.do(Toggle{Thread: "T1", Status: Resolved}).Drafts.Of("T1"); d != nil {
				got[i] = d.Status
			}
		}
		f.equal(name, got, c.want)
	}
}

func TestAnswerAll(t *testing.T) {
	f := newFixture(t)
	f.play(append(findings(1, 3), design()), setOption("T4.3", Recommended, ""), choose("T1", "Fix"), reply("T2", "no"), choose("T1", "Skip"))
	shown := map[ThreadID]int{"T1": 0, "T2": 0, "T3": 0, "T4": 0}
	f.refuses(ErrRefused, "fits none", AnswerAll{Threads: shown, Number: 9})
	f.equal("recommendations", f.do(AnswerAll{Threads: shown, Recommendation: true}).Touched, "[T4]")
	f.equal("a number", f.do(AnswerAll{Threads: shown, Number: 1}).Touched, "[T3]")
	f.refuses(ErrRefused, "fits none", AnswerAll{Threads: shown, Number: 1})
	f.refuses(ErrRefused, "fits none", AnswerAll{Threads: shown, Status: Resolved})
	f.play(Update{Thread: "T2", Progress: Done})
	f.refuses(ErrRefused, "fits none", AnswerAll{Threads: shown, Status: Deferred})
	f.equal("resolving what is finished", f.do(AnswerAll{Threads: shown, Status: Resolved}).Touched, "[T2]")
	f.equal("choices", [][]string{f.draft("T1").Choices, f.draft("T3").Choices, f.draft("T4").Choices}, "[[Skip] [Fix] [T4.3]]")
}

func TestADraftIsNeverKeptUnderAnotherSpellingOfItsThread(t *testing.T) {
	f := newFixture(t)
	f.apply(finding("A"))
	f.refuses(ErrNotFound, "Valid ids: T1", Write{Thread: "1", Text: "no send would find this"})
}

func TestAPreviewIsWhatDoWouldDoAndWritesNothing(t *testing.T) {
	f := newFixture(t)
	f.play([]Change{design(), finding("B")}, choose("T1", "2"))
	looks := func(s *Snapshot) string {
		return fmt.Sprint(statuses(s.Thread("T1")), s.Counts(), threadIDs(s.Staged()), len(s.Feedback), len(s.Drafts.Steps))
	}
	for _, action := range []Action{Eliminate{Option: "T1.2"}, Undo{}, choose("T2", "Fix"), Send{}} {
		from := f.load()
		before := looks(from)
		preview, err := f.store.Preview(from, Terminal, action)
		f.must(err)
		f.equal("the snapshot and the files", looks(from)+looks(f.load()), before+before)
		f.equal("the preview", looks(preview.Snapshot), looks(f.do(action).Snapshot))
	}
}
