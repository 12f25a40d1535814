package page

import "github.com/yourcall-mcp/yourcall/state"

func (s *Page) Info() {
	s.Words("", s.Snap.ID+"  "+s.Snap.Project, s.Dim)
	s.Gap()
	s.Body("", s.Snap.Summary, state.Markdown)
	s.Gap()
	for _, a := range s.Snap.Agents {
		s.Add("", s.Agent(s.Snap, a))
		s.Words("  ", a.Activity, s.Dim)
	}
	s.Notes()
}

func (s *Page) Notes() {
	for _, n := range s.Snap.Notes {
		s.Gap()
		s.Add("", s.yours("note", n.Via, n.At, s.Snap.Delivery(n.Feedback)))
		s.Said(s.Accent("│ "), &state.Draft{Text: n.Text, Images: n.Images}, SkipNone)
	}
	if d := s.Snap.Drafts.Note; d.Staged() {
		s.Gap()
		s.Add("", s.Good(s.Bold("✎ note"))+" "+s.Dim("not sent"))
		s.Said(s.Good("│ "), d, SkipNone)
	}
}
