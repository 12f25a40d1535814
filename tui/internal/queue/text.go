package queue

import "github.com/yourcall-mcp/yourcall/state"

// Slot is where a text is kept: a reply, a comment, the note, or a jotting.
type Slot struct {
	Thread  state.ThreadID
	Anchor  string
	Jotting string
}

// Read returns the text that is there.
func (p Slot) Read(drafts *state.Drafts) string {
	if p.Jotting != "" {
		return drafts.Jottings[p.Jotting]
	}
	text, _ := drafts.Of(p.Thread).TextAt(p.Anchor)
	return text
}

// TextChange is the person's edit of one text. It names the text that it
// started from and no revision, because that text may itself still be in the queue.
type TextChange struct {
	Slot
	From, To string
	Seen     int
	// Beside is the thread that the note was written beside, if any.
	Beside state.ThreadID
}

// Actions returns those that make the change.
func (c TextChange) Actions() []state.Action {
	if c.Jotting != "" {
		return []state.Action{state.Jot{Key: c.Jotting, Text: c.To}}
	}
	return []state.Action{state.Edit{Thread: c.Thread, Anchor: c.Anchor, From: c.From, To: c.To, Seen: c.Seen}, state.Beside{Thread: c.Beside}}
}
