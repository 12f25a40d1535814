// Package send is the send screen, which lists what a send would take.
package send

import (
	"slices"
	"time"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/present"
	"github.com/yourcall-mcp/yourcall/tui/internal/look"
	"github.com/yourcall-mcp/yourcall/tui/internal/mode"
)

// Screen is the mode.
type Screen struct {
	*mode.Context
	cursor state.Item
	// only is the one draft that the screen is about, or zero.
	only state.Item
	top  int
	// Until strayUntil, a digit is one too many from the run of answers that opened the screen.
	strayUntil time.Time
}

// Confirm asks for the send of that draft or, if it is zero, of all.
type Confirm state.Item

// GoOn asks for the agent to be told that the person has nothing to add.
type GoOn struct{}

// Visit asks for a draft's thread to be shown.
type Visit state.Item

// Edit asks for an editor on a draft, which may be a session's note or question.
type Edit state.Item

// New returns the screen, with the cursor on the first draft.
func New(c *mode.Context) *Screen {
	s := &Screen{Context: c}
	s.move(0)
	return s
}

// Unasked returns the screen as it opens by itself, after the last answer.
func Unasked(c *mode.Context) *Screen {
	s := New(c)
	s.strayUntil = c.Now().Add(mode.Reflex)
	return s
}

// Only returns the screen for a question that has just been written.
func Only(c *mode.Context, it state.Item) *Screen { return &Screen{Context: c, only: it} }

// drafts returns those that the screen lists.
func (s *Screen) drafts() []state.Item {
	return slices.DeleteFunc(present.Drafts(s.All()), func(it state.Item) bool { return s.only.Session != "" && it != s.only })
}

// Under returns the draft under the cursor. It is zero if there are none.
func (s *Screen) Under() state.Item { return s.at(s.drafts(), 0) }

func (s *Screen) at(drafts []state.Item, by int) state.Item {
	if len(drafts) == 0 {
		return state.Item{}
	}
	return drafts[look.Clamp(max(0, slices.Index(drafts, s.cursor))+by, 0, len(drafts)-1)]
}

func (s *Screen) move(by int) {
	s.strayUntil = time.Time{}
	s.cursor = s.at(s.drafts(), by)
}

func (s *Screen) Keys() []mode.Binding {
	const nothing = "Nothing is staged."
	it := s.Under()
	empty := it.Session == ""
	open := mode.Action(Visit(it))
	if it.Thread.Loose() {
		open = Edit(it)
	}
	unsent, kept := s.includeUnsent(), !empty && s.Find(it).Snapshot.Drafts.Of(it.Thread).KeptBack
	keepBack := func() mode.Action { return do(s.Find(it).Snapshot, state.KeepBack{Thread: it.Thread, Off: kept}) }
	several := len(s.drafts()) > 1
	return []mode.Binding{
		mode.Bind("send", Confirm(s.only)).Doc("send all that is not kept back").Waits().Unless(empty, present.NothingToSend).Footer("send", 9),
		mode.Bind("send_one", GoOn{}).Waits().Unless(!present.OffersGoOn(s.All()), nothing).Footer("let the agent go on", 9),
		mode.Bind("send_one", Confirm(it)).Doc("send only this one; with nothing staged, let the agent go on without an answer").Waits().
			Unless(empty, nothing).FooterIf(several || kept, "only this", 7),
		mode.Bind("keep_back", keepBack).Doc("keep it back from your sends, or stop").Unless(empty, nothing).
			FooterIf(kept, "stop keeping back", 7).FooterIf(several, "keep back", 7),
		mode.Rows(s.move).Doc("next, previous answer"),
		mode.Pages(func(by int) { s.move(by * max(1, s.Height/3)) }),
		mode.Ends(func(by int) { s.move(by * look.Far) }),
		mode.Digits(9, s.choose).Doc("change that answer").Unless(empty, nothing),
		mode.Bind("reply", Edit(it)).Doc("write on it").Unless(empty, nothing).Footer("edit", 5),
		mode.Bind("confirm", open).Doc("go to its thread").Unless(empty, nothing).Footer("open", 4),
		mode.Bind("discard", s.discard).Doc("discard it").Unless(empty, nothing).Footer("discard", 3),
		mode.Bind("include", mode.Do{Parts: unsent}).Doc("add the words that you typed and did not confirm, such as a reason").
			Unless(len(unsent) == 0, "All that you typed is staged already.").Footer("add those words", 8),
		mode.Bind("back", mode.Close{Mode: s}).Doc("back").Footer("back", 8),
	}
}

func do(in *state.Snapshot, action state.Action) mode.Do {
	return mode.Do{Parts: []state.Part{{Session: in.Ref, Actions: []state.Action{action}}}}
}

// choose leaves a held draft alone: this screen does not show what changed.
func (s *Screen) choose(number int) mode.Action {
	r := s.Find(s.Under())
	switch {
	case s.Now().Before(s.strayUntil):
		s.strayUntil = s.Now().Add(mode.Reflex) // The key may be held down.
		return mode.Say("All are answered, so that key did nothing.")
	case r.Thread == nil:
		return nil
	case r.Mark() == present.Held:
		return Visit(r.Item())
	}
	c, err := present.Numbered(r.Thread, r.Draft(), number)
	if err != nil {
		return mode.Notice(err.Error())
	}
	return mode.Steps{do(r.Snapshot, state.Pick{Thread: r.ID, Choice: c.Value, Seen: r.Rev}), mode.Answered(r.Item())}
}

func (s *Screen) discard() mode.Action {
	it := s.Under()
	at := slices.Index(s.drafts(), it)
	return mode.Steps{
		do(s.Find(it).Snapshot, state.Discard{Thread: it.Thread}),
		mode.Say("%s Press {undo} to bring it back.", present.Discarded(it.Thread)),
		func() { s.move(at) },
	}
}

// includeUnsent returns what adds the words that were never confirmed to their threads' replies.
func (s *Screen) includeUnsent() (parts []state.Part) {
	for _, snap := range s.All().Sessions {
		part := state.Part{Session: snap.Ref}
		for _, u := range snap.Unsent() {
			part.Actions = append(part.Actions, state.Include{Key: u.Key})
		}
		if part.Actions != nil {
			parts = append(parts, part)
		}
	}
	return parts
}
