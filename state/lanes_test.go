package state

import "testing"

func TestLanes(t *testing.T) {
	answer := sent(choose("T1", "Fix"))
	mark := func(s Status) []Action { return sent(Mark{Thread: "T1", Status: s}) }
	update := func(message string, s Status, p Progress) Update {
		return Update{Thread: "T1", Message: message, Status: s, Progress: p}
	}
	for name, c := range map[string]struct {
		steps []any
		lane  Lane
		owed  bool
	}{
		"posted":                    {nil, AttentionLane, false},
		"staged":                    {[]any{choose("T1", "Fix")}, AttentionLane, false},
		"an option added":           {[]any{sent(AddOption{Thread: "T1", Label: "Mine"})}, AttentionLane, false},
		"a choice sent":             {[]any{answer}, WaitingLane, true},
		"a comment sent":            {[]any{sent(Write{Thread: "T1", Anchor: "a", Text: "hm"})}, WaitingLane, true},
		"a message":                 {[]any{answer, update("Why?", "", "")}, AttentionLane, false},
		"working":                   {[]any{answer, update("On it", "", Working)}, WaitingLane, true},
		"done":                      {[]any{answer, update("Fixed", "", Done)}, WaitingLane, false},
		"answered after done":       {[]any{answer, update("", "", Done), reply("T1", "more")}, WaitingLane, true},
		"progress before an answer": {[]any{update("", "", Done)}, AttentionLane, false},
		"retitled":                  {[]any{answer, Update{Thread: "T1", Title: new("B")}}, WaitingLane, true},
		"the person defers":         {[]any{mark(Deferred)}, DeferredLane, false},
		"the agent defers":          {[]any{answer, update("Later", Deferred, "")}, DeferredLane, false},
		"the person resolves":       {[]any{sent(choose("T1", "Skip"), Mark{Thread: "T1", Status: Resolved})}, ResolvedLane, false},
		"the agent resolves":        {[]any{answer, update("Fixed", "RESOLVED", "")}, ResolvedLane, false},
		"a message reopens":         {[]any{mark(Resolved), update("One more thing", "", "")}, AttentionLane, false},
		"progress does not":         {[]any{mark(Resolved), update("Fixed", "", Done)}, ResolvedLane, false},
		"the agent reopens":         {[]any{answer, mark(Deferred), update("", Open, "")}, AttentionLane, false},
		"the person reopens":        {[]any{mark(Resolved), mark(Open)}, AttentionLane, false},
		"a reply reopens":           {[]any{mark(Resolved), reply("T1", "wait")}, WaitingLane, true},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.apply(finding("A"))
			f.play(c.steps...)
			if got := f.thread("T1"); got.Lane() != c.lane || got.Owed() != c.owed {
				t.Errorf("in %q and owed %v, want %q and %v", got.Lane(), got.Owed(), c.lane, c.owed)
			}
		})
	}
}

func TestTheNewestPostIsFirst(t *testing.T) {
	f := newFixture(t)
	f.play(findings(1, 2), findings(3, 5), findings(6, 6), Update{Thread: "T1", Message: "Still there?"})
	f.equal("order", threadIDs(f.load().Lanes(Filter{})[AttentionLane]), "[T6 T3 T4 T5 T1 T2]")
}

func TestTeammatesQuestionsAreOldestFirst(t *testing.T) {
	var s Session
	for n := 1; n <= 3; n++ {
		s.Threads = append(s.Threads, &Thread{ID: threadID(n), Post: n, Questions: []Question{{ID: "q"}}})
	}
	(&fixture{t: t}).equal("order", threadIDs(s.Lanes(Filter{})[AttentionLane]), "[T1 T2 T3]")
}

func TestCountsAndWhoseTurn(t *testing.T) {
	f := newFixture(t)
	f.play(findings(1, 4), reply("T1", "a"), []Change{Update{Thread: "T2", Status: Deferred}, Update{Thread: "T3", Status: Resolved}})
	turn := func() []any { c := f.load().Counts(); return []any{c, c.Turn()} }
	f.equal("one unanswered", turn(), "[{1 1 1 1 1 0} person]")
	f.apply(Update{Thread: "T4", Status: Deferred})
	f.equal("one owed", turn(), "[{0 1 1 2 1 0} agent]")
	f.apply(Update{Thread: "T1", Progress: Done})
	f.equal("all done", turn(), "[{0 1 0 2 1 0} ]")
}
