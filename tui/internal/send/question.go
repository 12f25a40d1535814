package send

import (
	"slices"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/lists"
	"github.com/yourcall-mcp/yourcall/state/present"
	"github.com/yourcall-mcp/yourcall/tui/internal/look"
	"github.com/yourcall-mcp/yourcall/tui/internal/mode"
)

// Question is the send screen for a question on a line, which leaves without the rest of its draft.
// It is a pause in the reading, so it leads back to that.
type Question struct {
	*mode.Context
	Item state.Item
	// Key names the question in the thread's draft.
	Key string
}

func (q *Question) Keys() []mode.Binding {
	return []mode.Binding{
		mode.Bind("send", q.send).Waits().Footer("send", 9),
		mode.Bind("back quit", mode.Steps{mode.Close{Mode: q}, mode.Say("The question stays staged, and goes with your next send.")}).Footer("back", 8),
	}
}

func (q *Question) send() mode.Action {
	r := q.Find(q.Item)
	if r.Thread == nil {
		return mode.Close{Mode: q}
	}
	asked := do(r.Snapshot, state.SendQuestion{Thread: r.ID, Key: q.Key})
	asked.Saved = func(outcomes state.Outcomes) mode.Action {
		said, _ := present.Sent(q.All(), outcomes)
		return mode.Notice(said)
	}
	return mode.Steps{mode.Close{Mode: q}, asked}
}

func (q *Question) Draw(width, height int) (lines []string, more string) {
	r, p := q.Find(q.Item), q.NewPage(width)
	p.Add("", q.Accent(q.Bold("SEND")))
	if r.Thread == nil || r.Draft() == nil {
		p.Words("", "Nothing is staged.", look.Plain)
		return p.View(0, 0, height), ""
	}
	isIt := func(c state.Comment) bool { return c.Key() == q.Key }
	rest := *r.Draft()
	rest.Comments = slices.DeleteFunc(slices.Clone(rest.Comments), isIt)
	others := len(present.Drafts(q.All()))
	if !rest.Staged() {
		others--
	}
	p.Words("", present.OnlyThis(others), q.Dim)
	p.Gap()
	p.Add("", look.Cut(q.Dim(string(r.ID))+" "+look.Clean(r.Title), p.Width))
	p.Snap = r.Snapshot
	p.Gather(r.Thread)
	p.Said(q.Faint("│ "), r.ID, &state.Draft{Comments: lists.Where(r.Draft().Comments, isIt)}, nil)
	return p.View(0, 0, height), ""
}
