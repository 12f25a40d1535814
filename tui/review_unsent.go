package tui

import (
	"fmt"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/text"
)

func hasUnsent(m *model) bool { return len(m.snap.Unsent()) > 0 }

// unsent lists the words that were typed and never confirmed, which a send leaves behind.
func (s *page) unsent(most int) {
	list := s.snap.Unsent()
	if len(list) == 0 {
		return
	}
	s.gap()
	s.words("", "Typed, but not part of this send:", s.warn)
	for _, u := range list[:min(len(list), most)] {
		lines := wrap(join(" ", string(u.Thread), u.What+":", text.OneLine(start(u.Text))), s.width-2, plain)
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
	var actions []state.Action
	for _, u := range m.snap.Unsent() {
		actions = append(actions, state.Include{Key: u.Key})
	}
	if len(actions) == 0 {
		m.say("All that you typed is staged already.")
		return
	}
	m.do(actions...)
}
