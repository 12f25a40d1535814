package tui

import (
	"fmt"
	"slices"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/text"
)

func hasUnsent(m *model) bool {
	return slices.ContainsFunc(m.all().Sessions, func(s *state.Snapshot) bool { return len(s.Unsent()) > 0 })
}

// unsent lists the words that were typed and never confirmed, which a send leaves behind.
func (s *page) unsent(in *state.Inbox, most int) {
	var list []string
	for _, snap := range in.Sessions {
		for _, u := range snap.Unsent() {
			list = append(list, join(" ", in.Name(snap.ID), string(u.Thread), u.What+":", text.OneLine(start(u.Text))))
		}
	}
	if len(list) == 0 {
		return
	}
	s.gap()
	s.words("", "Typed, but not part of this send:", s.warn)
	for _, words := range list[:min(len(list), most)] {
		lines := wrap(words, s.width-2, plain)
		if len(lines) > 2 {
			lines = []string{lines[0], cut(lines[1]+" "+lines[2], s.width-2)}
		}
		s.add(s.warn("│ "), lines...)
	}
	if len(list) > most {
		s.add(s.warn("│ "), s.dim(fmt.Sprintf("and %d more", len(list)-most)))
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
