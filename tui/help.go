package tui

import (
	"slices"

	"github.com/yourcall-mcp/yourcall/tui/internal/decisions"
	"github.com/yourcall-mcp/yourcall/tui/internal/look"
	"github.com/yourcall-mcp/yourcall/tui/internal/mode"
	"github.com/yourcall-mcp/yourcall/tui/internal/page"
	"github.com/yourcall-mcp/yourcall/tui/internal/pager"
	"github.com/yourcall-mcp/yourcall/tui/internal/send"
)

// keyGroup is a heading of the help and of the docs, and its bindings.
type keyGroup struct {
	name string
	keys []mode.Binding
}

const textGroup = "With the cursor in the text"

// keyTable returns the bindings of the modes that have rows in the help.
func (s *resting) keyTable() []keyGroup {
	const everywhere = ^scope(0)
	t := s.onScreen()
	return []keyGroup{
		{"Answer", bindings(everywhere, s.answerKeys(inList, t))},
		{"Read", bindings(everywhere, s.readKeys(inList, t))},
		{"Move", bindings(everywhere, s.moveKeys(inList, t))},
		{textGroup, s.reader.Text().Keys()},
		{"While writing", s.note().Keys()},
		{"In the review", send.New(s.Context).Keys()},
		{"In the decisions", decisions.New(s.editors, s.options.Store).Keys()},
	}
}

func (s *resting) openHelp(in scope) mode.Action {
	groups := s.keyTable()
	if i := slices.IndexFunc(groups, func(g keyGroup) bool { return g.name == textGroup }); in == inText {
		groups = slices.Concat(groups[i:i+1], groups[:i], groups[i+1:])
	}
	return pager.Open(s.Context, nil, pager.View{Title: "Keys", Write: func(p *page.Page) { writeHelp(p, groups) }})
}

// marks explains the list's glyphs, in the help and in the docs.
var marks = [...][2]string{
	{"●", "needs you"},
	{"✎", "has a draft, which is saved and not yet sent"},
	{"!", "the agent changed it after you answered; the draft is held back"},
	{"○ ◐ ◆", "waiting on the agent; it is working on it; it is ready to check"},
	{"§", "a standing decision: this answer will make one, or one answered"},
	{"◌ ·", "deferred; resolved"},
	{"✓ ✓✓", "handed to the agent; confirmed by it"},
}

func writeHelp(s *page.Page, groups []keyGroup) {
	column := look.Clamp(s.Width/4, 8, 20)
	row := func(label, help string) {
		if look.Width(label) >= column {
			s.Add("", s.Accent(label))
			label = ""
		}
		s.Hanging(look.Pad(s.Accent(label), column), help, look.Plain)
	}
	for _, g := range groups {
		s.Add("", "", s.Bold(g.name))
		for _, b := range g.keys {
			if b.Help != "" {
				row(b.Label, b.Help)
			}
		}
	}
	s.Add("", "", s.Bold("Marks"))
	for _, mark := range marks {
		row(mark[0], mark[1])
	}
}
