package state

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestAllThatTheAgentSaysOrChangesHoldsAnAnswer(t *testing.T) {
	body := "Worse than thought"
	for why, change := range map[string]Update{
		"wrote to you since the version that you answered.":                               {Message: "Correction: it is safe"},
		"resolved the thread since the version that you answered.":                        {Status: Resolved},
		"wrote to you and deferred the thread since the version that you answered.":       {Status: Deferred, Message: "Not now"},
		"rewrote the text since the version that you answered.":                           {Body: &body},
		"attached a fix since the version that you answered.":                             {Commit: "abc1234"},
		"changed the question or its choices since the version that you answered.":        {Tags: []string{"low"}},
		"or its choices since the version that you answered. “Fix” is no longer offered.": {QuickReplies: []string{"Mend", "Skip"}},
		"": {Progress: Working},
	} {
		f := newFixture(t)
		f.apply(finding("Index", "high"), Update{Thread: "T1", Message: "An earlier remark"})
		f.do(choose("T1", "Fix"))
		tick()
		change.Thread = "T1"
		f.apply(change)
		changes := f.store.Texts.Changes(f.load(), f.thread("T1"))
		if !strings.HasSuffix(changes.Why, why) || (changes.Why == "") != (why == "") {
			t.Errorf("%q, want %q", changes.Why, why)
		}
		if change.Message != "" && (len(changes.Said) != 1 || changes.Said[0].Text != change.Message) {
			t.Errorf("%s: said %v", why, changes.Said)
		}
		if held := f.do(Send{}).Held; (len(held) > 0) != (why != "") {
			t.Errorf("%s: held %v", why, held)
		}
	}
}

func TestWordsDoNotGoWithoutTheChoiceThatTheyWereFor(t *testing.T) {
	f := newFixture(t)
	f.apply(finding("Index"))
	f.do(choose("T1", "Fix"), Write{Thread: "T1", Text: "but only on Sunday"})
	f.apply(Update{Thread: "T1", QuickReplies: []string{"Mend", "Skip"}})
	outcome := f.do(Look{Thread: "T1"}, Send{})
	f.equal("what is said", outcome.Said, "T1 no longer offers “Fix”. Choose again.")
	f.hears("")
	f.do(choose("T1", "Mend"), Send{})
	f.hears("replied T1 Mend but only on Sunday")
}

// The model knows nothing of revisions. It compares the thread that the person had
// on screen when they last answered or looked with the thread as it is at the send.
func TestNoAnswerLeavesForAVersionThatWasNotShown(t *testing.T) {
	content := func(t *Thread) string {
		var said []string
		for _, m := range t.Messages {
			if m.By == AgentSide {
				said = append(said, m.Text)
			}
		}
		return fmt.Sprint(t.Title, t.Body, t.Tags, t.Commit, t.QuickReplies, t.Options[0].Body, t.Recommendation() != nil, said)
	}
	rapid.Check(t, func(r *rapid.T) {
		f := quickFixture(r)
		post := design()
		post.QuickReplies = []string{"Later"}
		f.apply(post)
		onScreen, stoodBy, edits := f.thread("T1"), map[string]bool{}, 0
		act := func(action Action) {
			if f.try(action) == nil {
				stoodBy[content(onScreen)] = true
			}
		}
		r.Repeat(map[string]func(*rapid.T){
			"edit": func(r *rapid.T) {
				edits++
				text := fmt.Sprint("e", edits)
				change := rapid.SampledFrom([]Update{
					{Title: &text}, {Body: &text}, {Message: text}, {Tags: []string{text}}, {Commit: text}, {QuickReplies: []string{text}},
					{Options: []OptionChange{{ID: "1", Body: text}}}, {Progress: Working}, setOption("T1.2", Recommended, ""),
				}).Draw(r, "change")
				change.Thread = "T1"
				f.apply(change)
			},
			"redraw": func(*rapid.T) { onScreen = f.thread("T1") },
			"choose": func(*rapid.T) { act(Pick{Thread: "T1", Choice: onScreen.QuickReplies[0], Seen: onScreen.Rev}) },
			"look":   func(*rapid.T) { act(Look{Thread: "T1", Seen: onScreen.Rev}) },
			"write": func(*rapid.T) {
				write := Write{Thread: "T1", Text: fmt.Sprint("words", edits), Seen: onScreen.Rev}
				if f.draft("T1").Staged() {
					f.must(f.try(write)) // Writing on accepts nothing.
				} else {
					act(write)
				}
			},
			"undo": func(*rapid.T) { _ = f.try(Undo{}) },
			"send": func(r *rapid.T) {
				now := content(f.thread("T1"))
				if len(f.do(Send{}).Sent) == 0 {
					return
				}
				if !stoodBy[now] {
					r.Fatalf("an answer left for %s, and the person had stood by %v", now, stoodBy)
				}
				clear(stoodBy)
			},
		})
	})
}
