package tui

import (
	"fmt"
	"slices"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/text"
	"github.com/yourcall-mcp/yourcall/tui/internal/look"
	"github.com/yourcall-mcp/yourcall/tui/internal/page"
)

func hasUnsent(m *model) bool {
	return slices.ContainsFunc(m.all().Sessions, func(s *state.Snapshot) bool { return len(s.Unsent()) > 0 })
}

// unsent lists the words that were typed and never confirmed, which a send leaves behind.
func writeUnsent(s *page.Page, in *state.Inbox, most int) {
	var list []string
	for _, snap := range in.Sessions {
		for _, u := range snap.Unsent() {
			list = append(list, look.Join(" ", in.Name(snap.ID), string(u.Thread), u.What+":", text.OneLine(look.Beginning(u.Text))))
		}
	}
	if len(list) == 0 {
		return
	}
	s.Gap()
	s.Words("", "Typed, but not part of this send:", s.Warn)
	for _, words := range list[:min(len(list), most)] {
		lines := look.Wrap(words, s.Width-2, look.Plain)
		if len(lines) > 2 {
			lines = []string{lines[0], look.Cut(lines[1]+" "+lines[2], s.Width-2)}
		}
		s.Add(s.Warn("│ "), lines...)
	}
	if len(list) > most {
		s.Add(s.Warn("│ "), s.Dim(fmt.Sprintf("and %d more", len(list)-most)))
	}
}

// includeUnsent adds those words to their threads' replies.
func (m *model) includeUnsent() {
	var parts []state.Part
	for _, snap := range m.all().Sessions {
		part := state.Part{Session: snap.Ref}
		for _, u := range snap.Unsent() {
			part.Actions = append(part.Actions, state.Include{Key: u.Key})
		}
		if part.Actions != nil {
			parts = append(parts, part)
		}
	}
	if len(parts) == 0 {
		m.say("All that you typed is staged already.")
		return
	}
	m.doParts(nil, parts, nil)
}
