package tui

import "github.com/yourcall-mcp/yourcall/state"

func (m *model) openInfo() { m.openPager(nil, view{title: "Session", write: (*page).info}) }

func (s *page) info() {
	s.words("", s.snap.ID+"  "+s.snap.Project, s.dim)
	s.gap()
	s.body("", s.snap.Summary, state.Markdown)
	s.gap()
	for _, a := range s.snap.Agents {
		s.add("", s.agent(a))
		s.words("  ", a.Activity, s.dim)
	}
	s.notes()
}

func (s *page) notes() {
	for _, n := range s.snap.Notes {
		s.gap()
		s.add("", s.yours("note", n.Via, n.At, s.snap.Delivery(n.Feedback)))
		s.said(s.accent("│ "), &state.Draft{Text: n.Text, Images: n.Images}, skipNone)
	}
	if d := s.snap.Drafts.Note; d.Staged() {
		s.gap()
		s.add("", s.good(s.bold("✎ note"))+" "+s.dim("not sent"))
		s.said(s.good("│ "), d, skipNone)
	}
}
