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
		if c.Unconfirmed {
			s.Words("", present.Suspended, s.Warn)
		}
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
	s.meanings(bar, t, c)
	s.Words(bar, present.ImagesStay(t, c), s.Warn)
	if c.Fate != 0 {
		line(c.Heading(), map[state.Fate]string{
			state.Suspended: "{standing} edits that  {one_off} leaves it alone", state.Retired: "{one_off} leaves it alone", state.Kept: "{one_off} takes that back",
		}[c.Fate])
	}
	for _, p := range c.Proposals {
		line(look.Join(": ", p.Heading(), p.Topic), map[bool]string{true: "{standing} edits it  {one_off} takes it back"}[p.Comment == ""])
		s.Words(bar+"  ", p.Question, s.Bold)
		s.Words(bar+"  ", p.Answer, look.Plain)
		s.Words(bar+"  ", p.Warning, s.Warn)
	}
}

// meanings adds what words to a teammate can be, side by side.
func (s *Page) meanings(bar string, t *state.Thread, c state.Consequence) {
	var row []string
	for _, m := range present.Meanings(t, c) {
		if m.Chosen {
			row = append(row, s.Accent(s.Bold("● "+m.Label)))
		} else {
			row = append(row, s.Dim("○ "+m.Label))
		}
	}
	if len(row) > 0 && s.Editing == nil { // In an editor the key would be typed.
		row = append(row, s.Dim(s.Keys().Sprintf("{ask} switches")))
	}
	if len(row) > 0 {
		s.Add(bar, look.Flow(row, s.room(bar))...)
	}
}
