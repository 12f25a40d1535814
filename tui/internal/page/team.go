package page

import (
	"fmt"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/present"
	"github.com/yourcall-mcp/yourcall/tui/internal/look"
)

// teamFacts says who asked and when, and who has the answer.
func (s *Page) teamFacts(t *state.Thread) []string {
	var facts []string
	if names := t.Askers(); len(names) > 0 {
		facts = append(look.Wrap("from "+present.Names(names, 5), s.Width, s.Dim), s.Dim("asked "+s.When(t.Created)))
	}
	if len(t.Questions) > 1 && len(t.Messages) > 0 {
		facts = append(facts, s.Dim(fmt.Sprintf("%d of %d told", t.Told(), len(t.Questions))))
	}
	if t.Team.Escalated {
		facts = append(facts, s.Warn("wants your own answer"))
	}
	return facts
}

// citations writes the decision that answered a thread, and the one that is on offer.
func (s *Page) citations(t *state.Thread) {
	cite := func(heading string, c state.Citation) {
		s.Gap()
		s.Add("", look.Flow([]string{heading, s.Dim(look.Clean(c.Topic))}, s.Width)...)
		s.Words(s.Faint("│ "), c.Matched, s.Dim)
		s.Words(s.Faint("│ "), c.Answer, look.Plain)
	}
	if c := t.Team.Automatic; c.Decision != "" {
		cite(s.Bold("Answered automatically by "+string(c.Decision)), c)
		if !t.Overruled() {
			s.Words("", "To overrule it, reply: the asker gets a correction.", s.Dim)
		}
	}
	if c, number := t.Team.Suggested, present.SuggestionNumber(t); number > 0 {
		cite(s.Accent(s.Bold(fmt.Sprint(number)))+" "+s.Bold(string(c.Decision)+" may answer this"), c)
	} else if c := t.Team.Followed; c.Decision != "" {
		cite(s.Bold("Decision "+string(c.Decision)), c)
	}
}

// Consequence adds what sending a thread's draft will do, and the key that changes it.
func (s *Page) Consequence(bar string, id state.ThreadID) {
	t := s.Snap.Thread(id)
	if t == nil {
		return
	}
	c := s.maker.Consequence(s.Snap, t)
	line := func(what, key string) {
		if s.Editing != nil {
			key = "" // It would be typed.
		}
		width := s.Width - look.Width(bar)
		s.Add(bar, look.Flow(append(look.Wrap(what, width, s.Accent), s.Dim(s.Keys().Sprintf(key))), width)...)
	}
	if who := present.Names(t.Askers(), 3); c.AsksBack {
		line("? asks "+who+" back", "{ask} answers instead")
	} else if c.CanAskBack && c.Topic == "" {
		line("→ answers "+who, "{ask} asks back instead")
	}
	switch heading := c.Heading(); {
	case heading == "":
	case c.Topic != "":
		line(heading, "")
	case c.Kept:
		line(heading, "{standing} changes it too")
	default:
		line(heading, "{standing} leaves it alone")
	}
	s.Words(bar+"  ", c.Answer, look.Plain)
}
