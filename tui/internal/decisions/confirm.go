package decisions

import (
	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/present"
	"github.com/yourcall-mcp/yourcall/tui/internal/look"
	"github.com/yourcall-mcp/yourcall/tui/internal/mode"
)

// confirmation is the mode that shows a change, and makes it with the key that sends.
type confirmation struct {
	*mode.Context
	present.Change
	action mode.Action
	// typed are the keys of the words that the change is made of.
	typed []string
	top   int
}

func (d *Screen) confirm(change present.Change, action mode.Action, typed ...string) mode.Action {
	return mode.Push{Mode: &confirmation{Context: d.Context, Change: change, action: action, typed: typed}}
}

func (c *confirmation) Keys() []mode.Binding {
	var drops []state.Action
	for _, key := range c.typed {
		drops = append(drops, state.Jot{Key: key})
	}
	return []mode.Binding{
		mode.Bind("send", mode.Steps{mode.Close{Mode: c}, c.action}).Waits().Footer("confirm", 9),
		mode.Bind("discard undo", mode.Steps{mode.Close{Mode: c}, mode.Do{Actions: drops}, mode.Notice(discarded)}).Waits().
			Unless(drops == nil, "Nothing has changed yet. {back} goes back.").Footer("discard edit", 7),
		mode.Rows(func(by int) { c.top += by }),
		mode.Pages(func(by int) { c.top += by * max(1, c.Height/2) }),
		mode.Bind("back quit", mode.Close{Mode: c}).Footer("back", 8),
	}
}

func (c *confirmation) Draw(width, height int) (lines []string, more string) {
	p := c.NewPage(width)
	p.Words("", c.Title, func(s string) string { return c.Accent(c.Bold(s)) })
	for _, line := range c.Lines {
		p.Gap()
		p.Words("", line, look.Plain)
	}
	c.top = look.Clamp(c.top, 0, len(p.Lines)-height)
	return p.View(c.top, 0, height), p.More(c.top, height)
}

const discarded = "The edit is discarded."
