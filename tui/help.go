package tui

import (
	"slices"

	"github.com/yourcall-mcp/yourcall/tui/internal/look"
	"github.com/yourcall-mcp/yourcall/tui/internal/page"
)

func (m *model) openHelp() {
	rows := slices.Clone(keyTable())
	if m.scope() == inText {
		own := slices.DeleteFunc(slices.Clone(rows), func(b binding) bool { return b.group != textGroup })
		rows = append(own, slices.DeleteFunc(rows, func(b binding) bool { return b.group == textGroup })...)
	}
	m.openPager(nil, view{title: "Keys", write: func(s *page.Page) { writeHelp(s, rows) }})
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

func writeHelp(s *page.Page, rows []binding) {
	column, heading := look.Clamp(s.Width/4, 8, 20), ""
	row := func(group, label, help string) {
		if group != heading {
			heading = group
			s.Add("", "", s.Bold(group))
		}
		if look.Width(label) >= column {
			s.Add("", s.Accent(label))
			label = ""
		}
		s.Hanging(look.Pad(s.Accent(label), column), help, look.Plain)
	}
	for _, b := range rows {
		if b.help != "" {
			row(b.group, b.label, b.help)
		}
	}
	for _, mark := range marks {
		row("Marks", mark[0], mark[1])
	}
}

func (m *model) openInfo() { m.openPager(nil, view{title: "Session", write: (*page.Page).Info}) }
