package web

import (
	"cmp"
	"slices"
	"strings"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/body"
	"github.com/yourcall-mcp/yourcall/state/lists"
	"github.com/yourcall-mcp/yourcall/state/present"
	"github.com/yourcall-mcp/yourcall/state/text"
)

// threadView is the open thread.
type threadView struct {
	*state.Thread
	Session string
	// Who is what the agent's messages are signed with.
	Who  string
	Mark present.Mark
	// Overlooked is set while a change lies outside the window.
	Overlooked bool
	// Newer is the thread as it is now, if the tab stays at an earlier version.
	Newer *state.Thread
	// Changes is what the agent changed in the body and the choices. Each block is nil where there is nothing.
	Changes, Body, Excerpt, Fix, Commits *block
	FixHeading                           string
	FixNotes                             []string
	// Shown is set for a review.
	Shown   *roundView
	Split   bool
	Options []optionView
	// Offered is the options and quick replies that can be chosen now.
	Offered []choiceView
	// Exhibits is set if an option has a body.
	Exhibits bool
	Mockups  mockupViews
	// NewLabel and NewDetail are the half-typed words of the person's own option.
	NewLabel, NewDetail jotting
	Messages            []messageView
	Comments            int
	Tally               present.Tally
	Draft               draftView
	// Origin says in the inbox whose thread it is.
	Origin  string
	OfAgent turnView
	// DialogNote says what the agent's own dialog waits for, and ClosedNote what becomes of a draft in a closed session.
	DialogNote, ClosedNote string
	// RoundNotes say what is and is not approved, and Drift which files have changed since the round was taken.
	RoundNotes []string
	Drift      string
	// Why the draft is held, and Said the agent's last words since it was staged.
	Why, Said string
	// Lead is the start of the agent's word on a round or a fix, which would otherwise be seen only at the page's end.
	Lead string
	// LeadIn is the name of that message, if Lead is all of it and so shows it.
	LeadIn string

	placed []state.Placed
	spots  []spot
}

// jotting is a field of half-typed words, and Jot their key.
type jotting struct{ Jot, Text string }

func jottingOf(drafts *state.Drafts, key, untyped string) jotting {
	return jotting{key, cmp.Or(drafts.Jottings[key], untyped)}
}

type choiceView struct {
	state.Choice
	Staged bool
	// Rank is its place among several that are staged.
	Rank string
}

type optionView struct {
	choiceView
	*state.Option
	// Status is as the person knows it.
	Status              state.OptionStatus
	About, Body, Points *block
	// In is the name of its description, by which a change to its card goes.
	In, Anchor string
	Delivery   state.Delivery
	// Why is the half-typed reason to eliminate it.
	Why jotting
	// Undecided is set until one of the thread's options has been selected.
	Undecided bool
}

type messageView struct {
	state.Message
	// In is its name among the thread's texts. It is "" for questions that were sent by themselves.
	In       string
	Body     *block
	Delivery state.Delivery
}

// Beside returns those of its comments that show beside their lines, and so are not listed again.
func (m messageView) Beside() []state.Comment {
	return lists.Where(m.Comments, func(c state.Comment) bool { return c.ID != "" && !c.Past })
}

// draftView is a thread's draft, or the note or the question. Where there is none, Draft is blank.
type draftView struct {
	*state.Draft
	Thread      state.ThreadID
	Title, Verb string
	Flagged     bool
	Choices     []choiceView
	Comments    []commentView
	Consequence consequenceView
	// Corrects is the choice that a send would replace, and Undone the words that an undo took back.
	Corrects, Undone string
	// TurnNote says on the send screen who hears of a draft on an agent's own thread.
	TurnNote string
	// Unchecked is [present.Unchecked], and Alone is set if this is only a question out of the draft.
	Unchecked string
	Alone     bool
	// On the send screen, Key is as [screen.key] gives it, and in the inbox Heading names Session above the first of its drafts.
	Key, Session, Heading string
}

// newDraftView is given the version of the thread that is shown, or nil for the note or the question.
func newDraftView(snap *state.Snapshot, id state.ThreadID, t *state.Thread) draftView {
	d := cmp.Or(snap.Drafts.Of(id), new(state.Draft))
	v := draftView{Draft: d, Thread: id, Verb: present.Verb(d.Status), Undone: snap.Drafts.Undone(id, "")}
	if t != nil {
		v.Title, v.Flagged, v.Corrects = t.Title, d.Flagged(t), d.Replaces(t)
	}
	for _, value := range d.Choices {
		// One that the agent has withdrawn has no number, and still shows.
		choice, choices := state.Choice{Label: value}, t.Offering(d).Choices()
		if i := slices.IndexFunc(choices, func(c state.Choice) bool { return c.Value == value }); i >= 0 {
			choice = choices[i]
		}
		v.Choices = append(v.Choices, choiceView{choice, true, present.Rank(d.Choices, value)})
	}
	return v
}

// list gives the draft its comments at the places that they have now.
func (v *draftView) list(placed []state.Placed) {
	for _, p := range placed {
		if p.State == state.CommentUnsent && (!p.Kind.NeedsWords() && !p.Follows || strings.TrimSpace(p.Text) != "") {
			v.Comments = append(v.Comments, newCommentView(v.Thread, p))
		}
	}
}

// With says what goes with the answer's choices: ", with 3 comments".
func (v draftView) With() string {
	if len(v.Comments) == 0 {
		return ""
	}
	return ", with " + text.Some(len(v.Comments), "comment")
}

func (s *server) threadView(snap *state.Snapshot, now *state.Thread, view view, r *reading, page *blocks) *threadView {
	t := r.show(now, snap.Drafts.Of(now.ID), view)
	v := &threadView{
		Thread: t, Session: snap.ID, Who: "agent", Mark: present.MarkOf(t), Split: view.Split,
		Draft:    newDraftView(snap, t.ID, t),
		NewLabel: jottingOf(snap.Drafts, state.LabelKey(t.ID), ""), NewDetail: jottingOf(snap.Drafts, state.DescriptionKey(t.ID), ""),
	}
	v.Draft.Consequence = s.consequenceView(snap, now)
	v.OfAgent = newTurnView(present.Row{Snapshot: snap, Thread: t})
	if v.OfAgent.Prompting {
		v.Mark = present.Prompting
	}
	v.DialogNote, v.ClosedNote = snap.DialogNote(now), present.ClosedNote(present.Row{Snapshot: snap, Thread: now})
	if i := slices.IndexFunc(snap.Askers, func(a state.Asker) bool { return a.ID == t.Asker && a.Client != "" }); i >= 0 {
		v.Who = snap.Askers[i].Client
	}
	if view.Thread != t.ID {
		view.Comment = ""
	}
	// These two come from the project, and are read once so that their comments are placed in what is drawn.
	var location, fix *state.Source
	if t.Location != "" {
		location = s.store.Texts.Source(snap.Project, t, state.InLocation)
	}
	if t.FixName() != "" {
		fix = r.fixOf(s.store.Texts, snap.Project, t)
	}
	v.placed = s.comments(snap, t, view.Comment, location, fix)
	if t.Rev != now.Rev {
		v.Newer = now
		withAcceptances(v.placed, now)
	}
	v.RoundNotes = snap.RoundNotes(t)
	if view.Hidden || v.Newer != nil {
		r.drift.Close()
	} else {
		v.Drift = r.drift.Of(snap.Ref, t)
	}
	v.Draft.list(v.placed)
	v.Tally, v.Comments = present.TallyOf(v.placed), len(v.placed)
	if t.Reviews() {
		v.placed = append(s.store.Texts.Signposts(snap.Session, t, s.store.Texts.Source(snap.Project, t, state.InReview)), v.placed...)
	}

	x := &texts{store: s.store.Texts, snap: snap, thread: t, view: view, reading: r, blocks: page, placed: v.placed}
	changes := r.changesIn(s.store.Texts, snap, t, v.Newer != nil)
	v.Why = present.WhyHeld(t, snap.Drafts.Of(t.ID), changes.Why)
	if n := len(changes.Said); n > 0 {
		v.Said = present.Brief(changes.Said[n-1].Text)
	}
	v.Mockups = x.mockups(changes.Mockups)
	v.Changes, v.Body = x.changes(changes, v.Mockups), x.written(state.InBody, "")
	if location != nil {
		v.Excerpt = x.location(location)
	}
	if t.Reviews() {
		v.Commits, v.Shown = x.commits(), x.round(changes)
	}
	if t.FixName() != "" {
		v.Fix, v.FixHeading, v.FixNotes = x.fix(fix), present.FixHeading(t), snap.FixNotes(t)
	}
	if i := present.Lead(t); i >= 0 {
		v.Lead = present.Brief(t.Messages[i].Text)
		if !strings.HasSuffix(v.Lead, "…") {
			v.LeadIn = state.InMessage(i + 1)
		}
	}
	v.spots = x.spots(location, fix)
	v.addChoices(x)
	v.addMessages(x)
	return v
}

func (v *threadView) addChoices(x *texts) {
	d := v.Draft.Draft
	for _, c := range present.Offered(v.Thread, d) {
		choice := choiceView{c, slices.Contains(d.Choices, c.Value), present.Rank(d.Choices, c.Value)}
		o := c.Option
		if c.Open {
			v.Offered = append(v.Offered, choice)
		}
		if o == nil {
			continue
		}
		n := len(v.Options) + 1
		option := optionView{
			choiceView: choice, Option: o, Status: present.OptionStatus(v.Thread, o), Body: x.written(state.InOption(n), o.ID),
			In: state.InOptionText(n), Anchor: body.NodeAnchor(o.Node), Delivery: x.snap.Delivery(o.Feedback),
			Why: jottingOf(x.snap.Drafts, state.ReasonKey(o.ID), ""), Undecided: !v.Converged(),
		}
		option.About, option.Points = x.about(n, o)
		v.Exhibits = v.Exhibits || o.Body != ""
		v.Options = append(v.Options, option)
	}
}

func (v *threadView) addMessages(x *texts) {
	i := 0
	for _, m := range v.Conversation() {
		isAside := func(aside state.Message) bool { return slices.Equal(aside.Comments, m.Comments) }
		if slices.ContainsFunc(v.Asides, isAside) {
			v.Messages = append(v.Messages, messageView{Message: m, Delivery: x.snap.Delivery(m.Feedback)})
			continue
		}
		in := state.InMessage(i + 1)
		v.Messages = append(v.Messages, messageView{m, in, x.written(in, ""), x.snap.DeliveryOf(v.Thread, i)})
		i++
	}
}
