package web

import (
	"fmt"
	"html/template"
	"slices"
	"strings"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/body"
	"github.com/yourcall-mcp/yourcall/state/repo"
	"github.com/yourcall-mcp/yourcall/state/syntax"
)

// threadView is the open thread.
type threadView struct {
	*state.Thread
	Session string
	// Who is what the agent's messages are signed with.
	Who, Mark string
	Body      bodyView
	Excerpt   template.HTML
	// Changes is what the agent changed in the body since the person answered.
	Changes template.HTML
	HasDiff bool
	Options []optionView
	// Offered is the options and quick replies that can be chosen now.
	Offered []choiceView
	Mockups bool
	// NewLabel and NewDetail are the half-typed words of the person's own option.
	NewLabel, NewDetail field
	Messages            []messageView
	// Loose are the comments whose heading or node cannot be found.
	Loose []field
	Draft draftView
	Stand standView
}

// bodyView is a body: a sandboxed frame, or parts with the comments that stand among them.
type bodyView struct {
	Frame, Keep string
	Parts       []partView
}

type partView struct {
	HTML     template.HTML
	Comments []field
}

// field is a text that the person is writing: a reply, a comment, the note or a jotting.
type field struct {
	Thread      state.ThreadID
	Anchor, Jot string
	Text        string
	Rev         int
}

type choiceView struct {
	state.Choice
	Staged bool
}

type optionView struct {
	choiceView
	*state.Option
	Body     bodyView
	Anchor   string
	Delivery state.Delivery
	// Why is the half-typed reason to eliminate it, and CanReturn whether it can be brought back.
	Why       field
	CanReturn bool
}

type messageView struct {
	state.Message
	Thread   state.ThreadID
	Labels   []string
	Body     bodyView
	Delivery state.Delivery
}

// draftView is a thread's draft, or with no Thread the note.
type draftView struct {
	field
	Title           string
	Staged, Flagged bool
	Choices         []state.Choice
	Comments        []state.Comment
	Images          []state.Image
	Verb, Topic     string
	Status          state.Status
}

func newDraftView(t *state.Thread, d *state.Draft) draftView {
	v := draftView{Staged: d.Staged()}
	if t != nil {
		v.Thread, v.Title, v.Flagged = t.ID, t.Title, d.Flagged(t)
	}
	if d == nil {
		return v
	}
	v.Text, v.Rev, v.Comments, v.Images, v.Status, v.Verb = d.Text, d.Rev, d.Comments, d.Images, d.Status, statusVerb(d.Status)
	for _, value := range d.Choices {
		// One that the agent has withdrawn has no number, and still shows.
		choice, choices := state.Choice{Label: value}, t.Choices()
		if i := slices.IndexFunc(choices, func(c state.Choice) bool { return c.Value == value }); i >= 0 {
			choice = choices[i]
		}
		v.Choices = append(v.Choices, choice)
	}
	return v
}

func optionScope(id state.OptionID) scope {
	return scope{id.Thread(), "option-" + strings.TrimPrefix(string(id), string(id.Thread())+".") + "-"}
}

func (s *server) threadView(snap *state.Snapshot, t *state.Thread, openComment string) *threadView {
	v := &threadView{Thread: t, Session: snap.ID, Who: "agent", Mark: markOf(t), HasDiff: s.options.CommitDiff != nil, Draft: newDraftView(t, snap.Drafts.Of(t.ID))}
	if i := slices.IndexFunc(snap.Askers, func(a state.Asker) bool { return a.ID == t.Asker && a.Client != "" }); i >= 0 {
		v.Who = snap.Askers[i].Client
	}
	for _, c := range v.Draft.Comments {
		v.Loose = append(v.Loose, field{Thread: t.ID, Anchor: c.Anchor, Text: c.Text, Rev: c.Rev})
	}
	if anchor := body.NodeAnchor(openComment); anchor != "" && !slices.ContainsFunc(v.Loose, func(f field) bool { return f.Anchor == anchor }) {
		v.Loose = append(v.Loose, field{Thread: t.ID, Anchor: anchor})
	}
	v.Body = v.body(&s.bodies, t.Body, t.Format, scope{Thread: t.ID}, "")
	v.Stand = newStandView(snap.Drafts, t.ID)
	v.Excerpt = s.excerpt(snap.Project, t.Location)
	if t.AnsweredBody != nil {
		v.Changes = s.changes(*t.AnsweredBody, t.Body)
	}
	jotting := func(key string) field { return field{Jot: key, Text: snap.Drafts.Jottings[key]} }
	v.NewLabel, v.NewDetail = jotting(string(t.ID)), jotting(string(t.ID)+" description")
	for _, c := range t.Choices() {
		choice := choiceView{c, slices.ContainsFunc(v.Draft.Choices, func(staged state.Choice) bool { return staged.Number == c.Number })}
		o := c.Option
		if c.Open {
			v.Offered = append(v.Offered, choice)
		}
		if o == nil {
			continue
		}
		v.Mockups = v.Mockups || o.Body != ""
		v.Options = append(v.Options, optionView{
			choiceView: choice, Option: o, Body: v.body(&s.bodies, o.Body, o.Format, optionScope(o.ID), o.ID),
			Anchor: body.NodeAnchor(o.Node), Delivery: snap.Delivery(o.Feedback),
			Why: jotting(string(o.ID)), CanReturn: o.Status == state.Eliminated && !t.Converged(),
		})
	}
	for i, m := range t.Messages {
		mv := messageView{Message: m, Thread: t.ID, Delivery: snap.DeliveryOf(t, i)}
		for _, value := range m.Choices {
			mv.Labels = append(mv.Labels, t.Label(value))
		}
		if m.By == state.AgentSide {
			mv.Body = v.body(&s.bodies, m.Text, state.Markdown, scope{t.ID, fmt.Sprintf("message-%d-", i+1)}, "")
		}
		v.Messages = append(v.Messages, mv)
	}
	return v
}

// body draws a body, and moves the comments that belong in it there from v.Loose.
func (v *threadView) body(cache *bodyCache, source string, format state.Format, sc scope, option state.OptionID) bodyView {
	if format == state.HTML && source != "" {
		return bodyView{Frame: fmt.Sprintf("/s/%s/%s/frame?option=%s", v.Session, v.ID, option), Keep: digest(source)}
	}
	var b bodyView
	for _, p := range cache.parts(source, format, sc) {
		pv := partView{HTML: p.HTML}
		v.Loose = slices.DeleteFunc(v.Loose, func(f field) bool {
			node, scoped := strings.CutPrefix(f.Anchor, sc.Prefix)
			here := f.Anchor == p.Heading || scoped && p.Diagram != "" && body.Mentions(p.Diagram, node)
			if here {
				pv.Comments = append(pv.Comments, f)
			}
			return here
		})
		b.Parts = append(b.Parts, pv)
	}
	return b
}

// excerpt draws the lines at a location, or nothing if the project does not have them.
func (s *server) excerpt(project, location string) template.HTML {
	if location == "" {
		return ""
	}
	e, err := repo.ReadExcerpt(project, location)
	if err != nil {
		return ""
	}
	code := strings.Join(e.Lines, "\n") + "\n"
	return s.bodies.get(digest("excerpt", location, code, e.Warning), func() []part {
		var b strings.Builder
		for i, line := range highlight(new(syntax.Highlighter), code, e.Path) {
			class, n := "line", e.First+i
			if e.From <= n && n <= e.To {
				class += " named"
			}
			fmt.Fprintf(&b, "<span class=\"%s\"><span class=\"number\">%d</span>%s\n</span>", class, n, line)
		}
		if e.Warning != "" {
			fmt.Fprintf(&b, `<span class="line warning">%s</span>`, template.HTMLEscapeString(e.Warning))
		}
		return []part{{HTML: template.HTML(b.String())}}
	})[0].HTML
}

func (s *server) changes(before, after string) template.HTML {
	return s.bodies.get(digest("changes", before, after), func() []part {
		return []part{{HTML: changesHTML(before, after)}}
	})[0].HTML
}
