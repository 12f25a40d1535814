package decisions

import (
	"fmt"
	"slices"
	"strings"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/present"
	"github.com/yourcall-mcp/yourcall/tui/internal/look"
	"github.com/yourcall-mcp/yourcall/tui/internal/page"
)

func (d *Screen) Draw(width, height int) (lines []string, more string) {
	s := d.NewPage(width)
	heading := " " + d.Accent(d.Bold("STANDING DECISIONS"))
	if d.query != "" {
		heading += " " + look.Cut(look.Clean(d.query), width/2)
	}
	if len(d.entries) == 0 && d.query != "" {
		return []string{heading, "", " " + d.Dim("No decision matches.")}, ""
	} else if len(d.entries) == 0 {
		s.Gap()
		s.Words("", s.Keys().Sprintf("None yet. Press {add} to add one, or {standing} on an answer to save it as one. Agents read them, and a teammate who asks the same is answered at once."), d.Dim)
		return append([]string{heading, ""}, s.View(0, 0, height)...), ""
	}
	rows := min(len(d.entries), max(1, (height-2)*2/5))
	if rows < len(d.entries) {
		heading += d.Dim(fmt.Sprintf(" %d of %d", d.at+1, len(d.entries)))
	}
	lines = []string{heading}
	top := look.Clamp(d.at-rows/2, 0, len(d.entries)-rows)
	for i, e := range d.entries[top : top+rows] {
		lines = append(lines, d.CursorRow(" "+decisionRow(d.Palette, e, min(width-4, page.Readable)), top+i == d.at, width))
	}
	writeDecision(s, d.entries[d.at])
	height -= len(lines) + 1
	d.scroll = look.Clamp(d.scroll, 0, len(s.Lines)-height)
	return slices.Concat(lines, []string{d.Rule(width, "", s.More(d.scroll, height))}, s.View(d.scroll, 0, height)), ""
}

func decisionRow(l look.Palette, e entry, width int) string {
	switch t := e.answer; {
	case t != nil && t.Overruled():
		return look.Spread(l.Dim("  ↳ ")+l.Askers(t)+" "+look.Clean(t.Title), l.Warn("overruled"), width)
	case t != nil:
		return look.Spread(l.Dim("  ↳ ")+l.Askers(t)+" "+look.Clean(t.Title), l.Dim("automatic"), width)
	case len(e.Conflicts) > 0:
		return look.Spread(l.Dim(string(e.ID))+" "+look.Clean(look.Beginning(e.Question)), l.Warn("conflicts with "+e.Rivals()), width)
	case e.Unconfirmed():
		return look.Spread(l.Dim(string(e.ID))+" "+look.Clean(look.Beginning(e.Question)), l.Warn(e.Ended()), width)
	case len(e.Outdated) > 0:
		return look.Spread(l.Dim(string(e.ID))+" "+look.Clean(look.Beginning(e.Question)), l.Warn(fmt.Sprintf("%d to correct", len(e.Outdated))), width)
	case !e.Standing():
		return look.Spread(l.Dim(string(e.ID)+" "+look.Clean(look.Beginning(e.Title()))), l.Dim(e.Ended()), width)
	case e.IsRule():
		return look.Spread(l.Dim(string(e.ID))+" "+look.Clean(look.Beginning(e.Title())), l.Good("rule"), width)
	}
	return look.Spread(l.Dim(string(e.ID))+" "+look.Clean(look.Beginning(e.Question)), l.Good(look.Cut("→ "+look.Clean(look.Beginning(e.Answer)), width/3)), width)
}

func writeDecision(s *page.Page, e entry) {
	if e.answer != nil {
		s.Thread(e.answer)
		return
	}
	s.Words("", e.Question, s.Bold)
	tag := ""
	if e.Tag() != "" {
		tag = s.Tag(e.Tag())
	}
	s.Add("", look.Flow([]string{s.Dim(string(e.ID)), tag, s.Dim(s.When(e.Created)), s.Warn(e.Ended())}, s.Width)...)
	s.Gap()
	s.Words(s.Accent("│ "), e.Answer, look.Plain)
	if e.IsRule() && e.Standing() {
		s.Words("", present.RuleNote, s.Dim)
	}
	if e.Unconfirmed() {
		s.Gap()
		s.Words("", present.Suspended+s.Keys().Sprintf(" Press {reply} to edit this one, or {restore} to keep the old:"), s.Warn)
		s.Words(s.Dim("│ "), e.Proposed, look.Plain)
	}
	for _, rival := range e.Conflicting {
		s.Gap()
		s.Add("", s.Warn(string(rival.ID)+" answers otherwise")+s.Dim(" · "+s.When(rival.Created)))
		s.Words(s.Dim("│ "), rival.Answer, look.Plain)
	}
	if len(e.Conflicting) > 0 {
		s.Gap()
		s.Words("", s.Keys().Sprintf("They were decided in different worktrees, and answer nothing until you press {uphold} on the one that holds."), s.Dim)
	}
	if len(e.Outdated) > 0 {
		s.Gap()
		s.Words("", "Given the old answer: "+strings.Join(state.AskersOf(e.Outdated), ", ")+".", s.Warn)
		if e.Standing() {
			s.Words("", s.Keys().Sprintf("Press {correct} to send them this one."), s.Dim)
		} else {
			s.Words("", s.Keys().Sprintf("Press {correct} to withdraw it from them. Their questions then need you again."), s.Dim)
		}
	}
	s.Gap()
	if len(e.Wordings) > 0 {
		s.Add("", s.Dim("Also asked as"))
	}
	for _, wording := range e.Wordings {
		s.Words("  ", wording, look.Plain)
	}
	if e.Standing() && e.NeedsContext() {
		s.Words("", present.NeedsContext+s.Keys().Sprintf(" Press {edit_question} to reword it."), s.Warn)
	}
}
