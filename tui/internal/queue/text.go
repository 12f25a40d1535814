package queue

import "github.com/yourcall-mcp/yourcall/state"

// Slot is where a text is kept: a reply, a comment, the note, or a jotting.
type Slot struct {
	Thread  state.ThreadID
	Anchor  string
	Jotting string
}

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
}

func (c TextChange) Action() state.Action {
	if c.Jotting != "" {
		return state.Jot{Key: c.Jotting, Text: c.To}
	}
	return state.Edit{Thread: c.Thread, Anchor: c.Anchor, From: c.From, To: c.To, Seen: c.Seen}
}
