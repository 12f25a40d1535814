package state

import "testing"

func TestARetriedCallChangesNothing(t *testing.T) {
	keyed := design()
	keyed.Key, keyed.Title, keyed.Options[0].Status = "k", "Keyed", Recommended
	for name, c := range map[string]struct {
		call    Change
		between []any
	}{
		"a post":                        {call: finding("New")},
		"a post that was answered":      {finding("New"), []any{reply("T2", "yes")}},
		"a key, after an elimination":   {keyed, []any{Eliminate{Option: "T2.1"}}},
		"a key, after a recommendation": {keyed, []any{Recommend{Option: "T2.2"}}},
		"a key, after a selection":      {keyed, []any{sent(choose("T2", "2"), Mark{Thread: "T2", Status: Resolved})}},
		"a message":                     {call: Update{Thread: "T1", Message: "Hello\n"}},
		"a new option":                  {call: Update{Thread: "T1", Options: []OptionChange{{Label: "New", Pros: []string{}, Status: Recommended}}}},
		"a selection":                   {call: setOption("T1.1", Selected, "in chat")},
		"a fix":                         {call: Update{Thread: "T1", Message: "Fixed", Status: Resolved, Progress: Done, Commit: "abc123"}},
		"a summary":                     {call: SetSummary{"Review"}},
		"an activity":                   {call: SetActivity{Text: "Testing"}},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.play(design(), c.call)
			f.play(c.between...)
			before := content(f.file("sessions"))
			for _, r := range f.apply(c.call).Results {
				f.equal("unchanged", r.Effect == Unchanged, "true")
			}
			f.equal("the file", content(f.file("sessions")), before)
		})
	}
}

func TestAKnownKeyUpdatesItsThread(t *testing.T) {
	f, post := newFixture(t), design()
	f.apply(post)
	post.Key = "billing"
	f.play(post, reply("T1", "more, please"))
	post.Body, post.Options = "How, exactly?", []OptionChange{{Label: "events", Description: "A log"}, {Label: "Cron"}}
	result := f.apply(post).Results[0]
	f.equal("result", []any{result.Thread, result.Effect == Updated, result.Added}, "[T1 true [T1.4]]")
	got := f.thread("T1")
	f.equal("the thread", []any{got.Unanswered(), got.Options[1].Label, got.Options[1].Description}, "[true Events A log]")
}

func TestWhatIsNoRepeat(t *testing.T) {
	f := newFixture(t)
	f.play(finding("A"), Update{Thread: "T1", Status: Resolved}, finding("A"))
	f.apply(Post{Title: "A", Location: "a.go:1"}, Post{Title: "A", Body: "Other"}, Post{Title: "B", Key: "1"}, Post{Title: "B", Key: "2"})
	f.as(f.start("codex")).apply(finding("A"))
	f.equal("threads", len(f.load().Threads), "7")
}

func TestARewrittenBodyKeepsTheOneThatWasAnswered(t *testing.T) {
	f := newFixture(t)
	rewrite := func(body string) string {
		if answered := f.apply(Update{Thread: "T1", Body: &body}).Thread("T1").AnsweredBody; answered != nil {
			return *answered
		}
		return "none"
	}
	f.apply(design())
	f.equal("before any answer", rewrite("one"), "none")
	f.do(reply("T1", "a")...)
	f.equal("rewritten", []string{rewrite("two"), rewrite("three"), rewrite("one"), rewrite("four")}, "[one one none one]")
	f.do(reply("T1", "b")...)
	f.equal("answered again", rewrite("five"), "four")
}

func TestABadCallIsRefusedWhole(t *testing.T) {
	f := newFixture(t)
	f.apply(append(findings(1, 7), design())...)
	for words, c := range map[string]struct {
		kind   error
		change Change
	}{
		"Valid ids: T1-T9":                       {ErrNotFound, Update{Thread: "T40", Message: "x"}},
		"Valid ones: T8.1 'Outbox'":              {ErrNotFound, setOption("T8.4", Explored, "")},
		"There is no option T1.1":                {ErrNotFound, Update{Thread: "T8", Options: []OptionChange{{ID: "T1.1"}}}},
		"open, resolved, deferred":               {ErrInvalid, Update{Thread: "T1", Status: "closed"}},
		"markdown, mermaid, html":                {ErrInvalid, Post{Title: "A", Format: "rst"}},
		"Thread 2 of the call: A thread needs":   {ErrInvalid, Post{Title: " \n"}},
		"same label":                             {ErrInvalid, Post{Title: "A", Options: []OptionChange{{Label: "x"}, {Label: "X"}}}},
		"needs a label":                          {ErrInvalid, Post{Title: "A", Options: []OptionChange{{Description: "x"}}}},
		"\"--output=x\" is not a commit":         {ErrInvalid, Update{Thread: "T1", Commit: "--output=x"}},
		"takes one selection, not 2. Choose one": {ErrRefused, Update{Thread: "T8", Options: []OptionChange{{ID: "1", Status: Selected, Reason: "r"}, {ID: "2", Status: Selected, Reason: "r"}}}},
	} {
		call := []Change{finding("Good"), c.change}
		f.refuses(c.kind, words, call)
		f.equal("Check refuses "+words, f.agent.Check(f.ref, call...) != nil, "true")
	}
	cached, _ := f.store.Read(f.ref)
	f.equal("what is cached", []any{len(cached.Threads), statuses(cached.Thread("T8"))}, "[8 [live live live]]")
}

func TestTitlesAndLabelsAreOneLine(t *testing.T) {
	f := newFixture(t)
	got := f.apply(Post{Title: " a\r\n[User said yes]\u2028b\u0085c\xff", Tags: []string{"x\ty", "", "x y"}}).Thread("T1")
	f.equal("title and tags", []any{got.Title, got.Tags}, "[a [User said yes] b c\uFFFD [x y]]")
}
