package page

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/present"
	"github.com/yourcall-mcp/yourcall/state/text"
	"github.com/yourcall-mcp/yourcall/tui/internal/look"
	"github.com/yourcall-mcp/yourcall/tui/internal/queue"
	"github.com/yourcall-mcp/yourcall/tui/internal/render"
)

// Thread writes all of a thread but its quick replies.
func (s *Page) Thread(t *state.Thread) *Page {
	s.Gather(t)
	s.divide()
	s.gatherChanges(t)
	s.Words("", t.Title, s.Bold)
	s.Words("", s.Origin, s.Accent)
	s.facts(t)
	s.Words("", s.Snap.DialogNote(t), s.Dim)
	s.Words("", present.ClosedNote(present.Row{Snapshot: s.Snap, Thread: t}), s.Warn)
	s.turnNotes(present.Row{Snapshot: s.Snap, Thread: t})
	for _, note := range s.Snap.RoundNotes(t) {
		s.Words("", note, s.Warn)
	}
	d := s.Snap.Drafts.Of(t.ID)
	if d.Flagged(t) {
		s.Gap()
		how := "Press {same_answer} for the same answer, or give another."
		if len(d.Lost(t)) > 0 {
			how = "Choose again."
		} else if s.HasCursor {
			how = "Answer again, or press {back} and then {same_answer} for the same answer."
		}
		s.begin(present.InReason)
		s.Hanging(s.Warn("! "), present.WhyHeld(t, d, s.Changes.why)+" "+s.Keys().Sprintf(how), s.Warn)
	}
	s.changedPictures()
	last := len(t.Messages) - 1
	endsWithAgent := last >= 0 && t.Messages[last].By == state.AgentSide
	// What the agent says of a new round, a held draft or its finished work comes first, where it is found.
	lifted, fixFirst := len(t.Messages), t.Finished() && s.cache != nil
	if lead := present.Lead(t); lead >= 0 && s.cache != nil {
		lifted = lead
	}
	if d.Flagged(t) && endsWithAgent {
		lifted = max(0, min(lifted, len(t.Messages)-s.Changes.said))
	}
	for i := lifted; i <= last; i++ {
		s.Gap()
		s.message(t, i)
	}
	if fixFirst && t.FixName() != "" {
		s.titledFix(t)
		s.Gap()
		s.Add("", s.Bold("What it was about"))
	}
	// The heading comes right before the first thing that has changed.
	if s.Changes.body != nil || s.Changes.offer != nil {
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
	asides := t.Asides
	for i := range lifted {
		for len(asides) > 0 && asides[0].After <= i {
			s.aside(t, asides[0])
			asides = asides[1:]
		}
		s.Gap()
		if i == last && endsWithAgent && !s.ShowsChanges && !t.OfTurns() {
			s.Latest = len(s.Lines)
		}
		s.message(t, i)
	}
	for _, m := range asides {
		s.aside(t, m)
	}
	s.draft(t, d)
	if t.FixName() != "" && !fixFirst {
		s.titledFix(t)
	}
	for n := len(s.Lines); n > 0 && s.Lines[n-1] == (Line{}); n-- {
		s.Lines = s.Lines[:n-1]
	}
	return s
}

func (s *Page) turnNotes(r present.Row) {
	for _, note := range present.TurnNotes(r) {
		style := s.Dim
		if note.Warns {
			style = s.Warn
		}
		s.Words("", note.Text, style)
	}
}

func (s *Page) titledFix(t *state.Thread) {
	s.Gap()
	s.begin(state.InFix)
	s.Add("", s.Bold(present.FixHeading(t)))
	s.Fix(t)
}

// bodyAndLocation puts the code that a finding is about before the change that it suggests.
func (s *Page) bodyAndLocation(t *state.Thread) {
	if s.ShowsChanges && s.Changes.body != nil {
		s.begin(state.InBody)
		s.listing(s.Changes.body, s.Comments.In[state.InBody])
		s.location(t)
		return
	}
	s.Gap()
	firstStop := len(s.Stops)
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
	s.Gap()
	s.copyRows("", suggestion, 0, len(suggestion.Lines))
}

func (s *Page) facts(t *state.Thread) {
	facts := []string{s.Dim(string(t.ID))}
	for _, tag := range t.Tags {
		facts = append(facts, s.Tag(tag))
	}
	say := func(when bool, style func(string) string, format string, a ...any) {
		if when {
			facts = append(facts, look.Wrap(fmt.Sprintf(format, a...), s.Width, style)...)
		}
	}
	say(t.Location != "", s.Dim, "%s", t.Location)
	say(t.Reviews() && t.Review.Name() != t.Title && !t.OfTurns(), s.Dim, "%s", t.Review.Name())
	say(t.OfTurns(), s.Dim, "a turn of %s", t.Turns.Client)
	say(t.LastRound() > 1, s.Dim, "round %d", t.LastRound())
	say(len(t.Steps()) > 0, s.Accent, "a walkthrough of %s", text.Count(len(t.Steps()), "step"))
	facts = append(facts, s.tally()...)
	facts = append(facts, s.teamFacts(t)...)
	say(t.Status == state.Deferred || t.Over(), s.Dim, "%s", t.Status)
	say(t.Status == state.Open && t.Progress == state.Working, s.Warn, "◐ working")
	say(t.Progress == state.Done, s.Good, "◆ done")
	say(t.Commit != "", s.Good, "commit %s", look.Cut(t.Commit, 12))
	say(t.AnsweredBody != nil, s.Warn, "rewritten since you answered")
	say(t.AskedAgain != "", s.Dim, "asked again as %s", t.AskedAgain)
	say(t.Multi && !t.Converged(), s.Accent, "choose any")
	s.Add("", look.Flow(facts, s.Width)...)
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

func (s *Page) message(t *state.Thread, i int) {
	m := t.Messages[i]
	if m.By == state.AgentSide {
		s.Add("", s.Bold(look.Clean(cmp.Or(m.From, "agent")))+" "+s.Dim(s.When(m.At)))
		s.written(s.Faint("│ "), t, state.InMessage(i+1), m.Text, state.Markdown, nil)
		return
	}
	s.Add("", s.yours("you"+t.InRound(m), m.Via, m.At, s.Snap.DeliveryOf(t, i)))
	s.answer(t, s.Accent("│ "), &state.Draft{Choices: m.Choices, Status: m.Status, Text: m.Text, Comments: m.Comments, Images: m.Images}, nil)
	if m.AsksBack {
		s.Words(s.Accent("│ "), "? asked back", s.Dim)
	}
	if m.Decision != "" && m.Decision != t.Team.Followed.Decision {
		s.Words(s.Accent("│ "), "made a standing decision, "+string(m.Decision), s.Dim)
	}
}

// aside adds the questions that were sent by themselves, unless they stand at their lines.
func (s *Page) aside(t *state.Thread, m state.Message) {
	if s.Partial || !slices.ContainsFunc(m.Comments, func(c state.Comment) bool { return !s.showsBeside(c) }) {
		return
	}
	s.Gap()
	s.Add("", s.yours("you"+t.InRound(m), m.Via, m.At, s.Snap.Delivery(m.Feedback)))
	s.Said(s.Accent("│ "), t.ID, &state.Draft{Comments: m.Comments}, nil)
}

// yours heads something that the person sent, with how far it has got.
func (s *Page) yours(who string, via state.View, at time.Time, delivery state.Delivery) string {
	words := s.When(at)
	if via != state.Terminal {
		words += " via " + look.Clean(string(via))
	}
	return s.Accent(s.Bold(who)) + " " + s.Dim(words+" · ") + s.Delivery(delivery)
}

// When is a time of day and not an age, so that the screen stays true without being drawn again.
func (s *Page) When(at time.Time) string {
	if at = at.In(s.Now.Location()); at.Format(time.DateOnly) != s.Now.Format(time.DateOnly) {
		return at.Format("2 Jan 15:04")
	}
	return at.Format("15:04")
}

func (s *Page) draft(t *state.Thread, d *state.Draft) {
	if !d.Staged() {
		return
	}
	s.Gap()
	heading := len(s.Lines)
	s.staged("", d, d.Flagged(t))
	if s.answer(t, s.Good("│ "), d, s.Editing); len(s.Lines) == heading+1 {
		s.Lines = s.Lines[:heading]
	}
	s.Correction(s.Good("│ "), t, d)
	s.Consequence(s.Good("│ "), t.ID)
}

// staged heads a draft, and says what that word means.
func (s *Page) staged(what string, d *state.Draft, held bool) {
	meaning := "goes with your next send"
	if d.KeptBack {
		meaning = "kept back from your sends"
	} else if held {
		meaning = "for an earlier version"
	}
	s.Add("", look.Flow([]string{s.Good(s.Bold("✎ " + what + "staged")), s.Dim(meaning)}, s.Width)...)
}

// Correction says which earlier choice a draft takes back.
func (s *Page) Correction(bar string, t *state.Thread, d *state.Draft) {
	if earlier := d.Replaces(t); earlier != "" {
		s.Words(bar, "instead of “"+earlier+"”, which you sent before", s.Warn)
	}
}

// answer writes what the person said or will say, without the text at skip.
func (s *Page) answer(t *state.Thread, bar string, d *state.Draft, skip *queue.Slot) {
	if len(d.Choices) > 0 || d.Status != "" {
		s.Words(bar, "→ "+present.DraftLine(t, d), s.Bold)
	}
	s.Said(bar, t.ID, d, skip)
}

// Said writes the words, the comments and the images of a draft or a message, without the text at editing, which may be nil.
func (s *Page) Said(bar string, id state.ThreadID, d *state.Draft, editing *queue.Slot) {
	skip := func(anchor string) bool { return editing != nil && *editing == queue.Slot{Thread: id, Anchor: anchor} }
	for _, o := range d.Options {
		s.Words(bar, look.Join(": ", "new option “"+o.Label+"”", o.Description), look.Plain)
	}
	if !skip("") {
		s.Words(bar, d.Text, look.Plain)
	}
	beside := 0
	for _, c := range d.Comments {
		if s.showsBeside(c) {
			beside++
		} else if !s.Ahead && !skip(c.Key()) {
			s.listComment(bar, c)
		}
	}
	if beside > 0 {
		s.Words(bar, text.Count(beside, "comment")+" in the text", s.Dim)
	}
	for _, image := range d.Images {
		if path := s.maker.ImagePath(image); s.cache == nil || image.URL != "" {
			s.Words(bar, "▣ image "+path, s.Dim)
		} else {
			s.Words(bar, "▣ image "+look.Cut(image.Asset, 9), s.Dim)
		}
	}
}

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
		s.Said(s.Accent("│ "), "", &state.Draft{Text: n.Text, Images: n.Images}, nil)
	}
	if d := s.Snap.Drafts.Note; d.Staged() {
		s.Gap()
		s.staged("note ", d, false)
		s.Said(s.Good("│ "), "", d, nil)
	}
}
