package tui

import (
	"cmp"
	"fmt"
	"time"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/tui/internal/render"
)

// thread writes all of a thread but its quick replies.
func (s *page) thread(t *state.Thread) *page {
	s.gather(t)
	s.gatherChanges(t)
	s.words("", t.Title, s.bold)
	s.words("", s.origin, s.accent)
	s.facts(t)
	s.words("", s.snap.DialogNote(t), s.dim)
	for _, note := range s.snap.RoundNotes(t) {
		s.words("", note, s.warn)
	}
	d := s.snap.Drafts.Of(t.ID)
	if d.Flagged(t) {
		s.gap()
		why := whyHeld(t, d)
		if s.changes.why != "" && len(t.Questions) == 0 {
			why = s.changes.why + " Your draft is held back. "
		}
		s.hanging(s.warn("! "), why+s.howToKeep(len(d.Lost(t)) > 0), s.warn)
	}
	last := len(t.Messages) - 1
	endsWithAgent := last >= 0 && t.Messages[last].By == state.AgentSide
	// What the agent says of a new round, a held draft or its finished work comes first, where it is found.
	lifted, fixFirst := len(t.Messages), t.Finished() && s.docs != nil
	if endsWithAgent && (t.Reviews() && s.docs != nil || fixFirst) {
		lifted = last
	}
	if d.Flagged(t) && endsWithAgent {
		lifted = max(0, min(lifted, len(t.Messages)-s.changes.said))
	}
	for i := lifted; i <= last; i++ {
		s.gap()
		s.message(t, i)
	}
	if fixFirst && t.Commit != "" {
		s.titledFix(t)
		s.gap()
		s.add("", s.bold("What it was about"))
	}
	// The heading comes right before the first thing that has changed.
	if s.changes.body != nil || s.changes.offer != nil {
		s.changesHeading()
		s.bodyAndLocation(t)
	} else {
		s.bodyAndLocation(t)
		s.changesHeading()
	}
	s.review(t)
	for i := range t.Options {
		s.card(t, i)
	}
	s.citations(t)
	for i := range lifted {
		if s.gap(); i == last && endsWithAgent && !s.showsChanges {
			s.latest = len(s.lines)
		}
		s.message(t, i)
	}
	if s.draft(t, d); t.Commit != "" && !fixFirst {
		s.titledFix(t)
	}
	for n := len(s.lines); n > 0 && s.lines[n-1] == (line{}); n-- {
		s.lines = s.lines[:n-1]
	}
	return s
}

func (s *page) titledFix(t *state.Thread) {
	s.gap()
	s.add("", s.bold("The fix"))
	s.fix(t)
}

func (s *page) howToKeep(choiceLost bool) string {
	if choiceLost {
		return "Choose again."
	}
	if s.pointedAt {
		return "Answer again, or press Esc and then K to keep it."
	}
	return "Press K to keep it, or answer again."
}

// bodyAndLocation puts the code that a finding is about before the change that it suggests.
func (s *page) bodyAndLocation(t *state.Thread) {
	if s.showsChanges && s.changes.body != nil {
		s.listing(s.changes.body, s.comments.in(state.InBody))
		s.location(t)
		return
	}
	s.gap()
	firstStop := len(s.stops)
	s.written("", t, state.InBody, t.Body, t.Format, marksOf(t))
	if t.Location == "" {
		return
	}
	row := s.suggestionRow(t, firstStop)
	if row < 0 {
		s.location(t)
		return
	}
	suggestion := s.takeFrom(row)
	s.location(t)
	s.gap()
	s.copyRows("", suggestion, 0, len(suggestion.lines))
}

func (s *page) facts(t *state.Thread) {
	facts := []string{s.dim(string(t.ID))}
	for _, tag := range t.Tags {
		facts = append(facts, s.tag(tag))
	}
	say := func(when bool, style func(string) string, format string, a ...any) {
		if when {
			facts = append(facts, wrap(fmt.Sprintf(format, a...), s.width, style)...)
		}
	}
	say(t.Location != "", s.dim, "%s", t.Location)
	say(t.Reviews() && t.Review.Name() != t.Title, s.dim, "%s", t.Review.Name())
	say(len(t.Review.Rounds) > 1, s.dim, "round %d", len(t.Review.Rounds))
	facts = append(facts, s.tally()...)
	facts = append(facts, s.teamFacts(t)...)
	say(t.Status != state.Open, s.dim, "%s", t.Status)
	say(t.Status == state.Open && t.Progress == state.Working, s.warn, "◐ working")
	say(t.Progress == state.Done, s.good, "◆ done")
	say(t.Commit != "", s.good, "commit %s", cut(t.Commit, 12))
	say(t.AnsweredBody != nil, s.warn, "rewritten since you answered")
	say(t.AskedAgain != "", s.dim, "asked again as %s", t.AskedAgain)
	say(t.Multi && !t.Converged(), s.accent, "choose any")
	s.add("", flow(facts, s.width)...)
}

func marksOf(t *state.Thread) map[string]render.Mark {
	marks := map[string]render.Mark{}
	for i, o := range t.Options {
		if o.Node != "" {
			marks[o.Node] = render.Mark{Number: i + 1, Status: o.Status}
		}
	}
	return marks
}

func (s *page) message(t *state.Thread, i int) {
	m := t.Messages[i]
	if m.By == state.AgentSide {
		s.add("", s.bold(clean(cmp.Or(m.From, "agent")))+" "+s.dim(s.when(m.At)))
		s.written(s.faint("│ "), t, state.InMessage(i+1), m.Text, state.Markdown, nil)
		return
	}
	s.add("", s.yours("you"+t.InRound(m), m.Via, m.At, s.snap.DeliveryOf(t, i)))
	s.answer(t, s.accent("│ "), &state.Draft{Choices: m.Choices, Status: m.Status, Text: m.Text, Comments: m.Comments, Images: m.Images}, nil)
	if m.AsksBack {
		s.words(s.accent("│ "), "? asked back", s.dim)
	}
	if m.Decision != "" && m.Decision != t.Team.Followed.Decision {
		s.words(s.accent("│ "), "§ made standing as "+string(m.Decision), s.dim)
	}
}

// yours heads something that the person sent, with how far it has got.
func (s *page) yours(who string, via state.View, at time.Time, delivery state.Delivery) string {
	words := s.when(at)
	if via != state.Terminal {
		words += " via " + clean(string(via))
	}
	ticks := s.ticks(delivery)
	if ticks == "" {
		ticks = s.dim("· not picked up yet")
	}
	return s.accent(s.bold(who)) + " " + s.dim(words) + " " + ticks
}

// when is a time of day and not an age, so that the screen stays true without being drawn again.
func (s *page) when(at time.Time) string {
	if at = at.In(s.now.Location()); at.Format(time.DateOnly) != s.now.Format(time.DateOnly) {
		return at.Format("2 Jan 15:04")
	}
	return at.Format("15:04")
}

func (s *page) draft(t *state.Thread, d *state.Draft) {
	if !d.Staged() {
		return
	}
	s.gap()
	heading := len(s.lines)
	s.add("", s.good(s.bold("✎ draft"))+" "+s.dim("not sent"))
	if s.answer(t, s.good("│ "), d, s.editing); len(s.lines) == heading+1 {
		s.lines = s.lines[:heading]
	}
	s.correction(s.good("│ "), t, d)
	s.consequence(s.good("│ "), t.ID)
}

// correction says which earlier choice a draft takes back.
func (s *page) correction(bar string, t *state.Thread, d *state.Draft) {
	if earlier := d.Corrects(t); earlier != "" {
		s.words(bar, "instead of “"+earlier+"”, which you sent before", s.warn)
	}
}

// answer writes what the person said or will say, without the text at skip.
func (s *page) answer(t *state.Thread, bar string, d *state.Draft, skip *place) {
	if len(d.Choices) > 0 || d.Status != "" {
		s.words(bar, "→ "+gistWithComments(t, d), s.bold)
	}
	s.said(bar, d, func(anchor string) bool { return skip != nil && *skip == place{thread: t.ID, anchor: anchor} })
}

func (s *page) said(bar string, d *state.Draft, skip func(anchor string) bool) {
	if !skip("") {
		s.words(bar, d.Text, plain)
	}
	for _, c := range d.Comments {
		if !s.ahead && !skip(c.Key()) {
			s.listComment(bar, c)
		}
	}
	for _, image := range d.Images {
		if path := s.store.ImagePath(image); s.docs == nil || image.URL != "" {
			s.words(bar, "▣ image "+path, s.dim)
		} else {
			s.words(bar, "▣ image "+cut(image.Asset, 9), s.dim)
		}
	}
}

func skipNone(string) bool { return false }
