package state

import "testing"

func TestAThreadsPresentAnswer(t *testing.T) {
	fix, reopen := sent(choose("T1", "Fix")), Mark{Thread: "T1", Status: Open}
	resolve := Update{Thread: "T1", Status: Resolved}
	followUp := Update{Thread: "T1", Message: "Add a test too?", QuickReplies: []string{"Yes", "No"}}
	outbox := sent(choose("T1", "Outbox"))
	for name, c := range map[string]struct {
		steps   []any
		outcome string
		decided bool
	}{
		"none yet":           {[]any{finding("A")}, "Not decided yet", false},
		"a choice":           {[]any{finding("A"), fix, resolve}, "Fix", true},
		"another choice":     {[]any{finding("A"), fix, reply("T1", "soon"), sent(choose("T1", "Skip"))}, "Skip", true},
		"later words":        {[]any{finding("A"), fix, reply("T1", "Wait, no")}, "Fix · “Wait, no”", true},
		"one word":           {[]any{finding("A"), reply("T1", "1000"), reply("T1", "100")}, "100", false},
		"a follow-up":        {[]any{finding("A"), fix, followUp, sent(choose("T1", "Yes"))}, "Fix; then Yes, to “Add a test too?”", true},
		"withdrawn in words": {[]any{finding("A"), fix, resolve, sent(reopen, Write{Thread: "T1", Text: "do NOT do it"})}, "Withdrawn: do NOT do it", false},
		"withdrawn, closed":  {[]any{finding("A"), fix, resolve, sent(reopen), resolve}, "Withdrawn", false},
		"chosen anew":        {[]any{finding("A"), fix, resolve, sent(reopen, choose("T1", "Skip"))}, "Skip", true},
		"asked again":        {[]any{design(), outbox, sent(reopen)}, "Withdrawn, and asked again", false},
		"put off, resumed":   {[]any{design(), outbox, sent(Mark{Thread: "T1", Status: Deferred}), sent(reopen)}, "Outbox", true},
		"made in the chat":   {[]any{design(), setOption("T1.2", Selected, "said so")}, "Events", true},
	} {
		f := quickFixture(t)
		f.play(c.steps...)
		if outcome, decided := f.thread("T1").Outcome(); outcome != c.outcome || decided != c.decided {
			t.Errorf("%s: got %q, %v", name, outcome, decided)
		}
	}
}

func TestPicksKeepTheirOrderAndNoneIsLost(t *testing.T) {
	f := newFixture(t)
	several := design()
	several.Multi = true
	f.play(several, finding("B"))
	other := f.process()
	f.play(Pick{Thread: "T1", Choice: "T1.3"})
	other.play(Pick{Thread: "T1", Choice: "T1.2"})
	f.play(Pick{Thread: "T1", Choice: "T1.1"}, Pick{Thread: "T1", Choice: "T1.2"})
	f.equal("several", f.draft("T1").Choices, "[T1.3 T1.1]")
	f.play(Pick{Thread: "T2", Choice: "Fix"}, Pick{Thread: "T2", Choice: "Skip"}, Pick{Thread: "T2", Choice: "Skip"})
	f.equal("one", f.draft("T2").Choices, "[Skip]")
	f.play(Pick{Thread: "T2", Choice: "Skip", Toggle: true})
	f.equal("taken off", f.draft("T2").Staged(), "false")
}

func TestLocate(t *testing.T) {
	f := newFixture(t)
	billing := f.named("Billing")
	billing.play(finding("A"))
	for id, want := range map[string]Address{
		" t7 ":                      {Session: f.ref, Thread: "T7"},
		"7.2":                       {Session: f.ref, Thread: "T7", Option: "T7.2"},
		"T7#v1.2/Risks":             {Session: f.ref, Thread: "T7", Anchor: "v1.2/Risks"},
		"default/T1":                {Session: f.ref, Elsewhere: true, Thread: "T1"},
		"billing/T1":                {Session: billing.ref, Elsewhere: true, Thread: "T1"},
		billing.ref.ID + "/T1#risk": {Session: billing.ref, Elsewhere: true, Thread: "T1", Anchor: "risk"},
	} {
		if got, err := f.store.Locate(f.ref, id); got != want || err != nil {
			t.Errorf("%s: got %+v, %v", id, got, err)
		}
	}
	for _, id := range []string{"nosuch/T1", "Tx", "T1.x", "billing/"} {
		if got, err := f.store.Locate(f.ref, id); err == nil {
			t.Errorf("%s: got %+v", id, got)
		}
	}
}
