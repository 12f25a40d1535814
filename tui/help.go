package tui

import "slices"

func (m *model) openHelp() {
	rows := slices.Clone(keyTable())
	if m.scope() == inText {
		own := slices.DeleteFunc(slices.Clone(rows), func(b binding) bool { return b.group != textGroup })
		rows = append(own, slices.DeleteFunc(rows, func(b binding) bool { return b.group == textGroup })...)
	}
	m.openPager(nil, view{title: "Keys", write: func(s *page) { s.help(rows) }})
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

func (s *page) help(rows []binding) {
	column, heading := clamp(s.width/4, 8, 20), ""
	row := func(group, label, help string) {
		if group != heading {
			heading = group
			s.add("", "", s.bold(group))
		}
		if cellWidth(label) >= column {
			s.add("", s.accent(label))
			label = ""
		}
		s.hanging(pad(s.accent(label), column), help, plain)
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
