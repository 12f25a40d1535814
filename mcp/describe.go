package mcp

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/body"
	"github.com/yourcall-mcp/yourcall/state/lists"
	"github.com/yourcall-mcp/yourcall/state/text"
)

// headline is a thread in one line.
func (h *host) headline(session *state.Session, t *state.Thread) string {
	head := h.qualify(session.ID, string(t.ID)) + " " + line(t.Title)
	if len(t.Tags) > 0 {
		head += " {" + line(capped(t.Tags, 200)) + "}"
	}
	if answer := describeAnswer(t.Answer()); answer != "" {
		head += " → " + answer
	}
	if t.Progress != "" && t.Status == state.Open {
		head += " (" + string(t.Progress) + ")"
	}
	return head
}

// describe is a thread in full. It never has the person's draft.
func (h *host) describe(session *state.Session, t *state.Thread) string {
	facts := []string{"Status: " + strings.ToLower(groupOf(t))}
	for _, fact := range [][2]string{
		{"Format", string(t.Format)}, {"Location", t.Location}, {"Commit", t.Commit}, {"Fix, not committed", capped(t.Fix.Files, 1000)}, {"Key", t.Key},
		{"Quick replies", strings.Join(t.QuickReplies, " | ")}, {"Asked again in", string(t.AskedAgain)},
	} {
		if fact[1] != "" {
			facts = append(facts, fact[0]+": "+line(fact[1]))
		}
	}
	if t.Reviews() {
		facts = append(facts, fmt.Sprintf("Reviews: %s, round %d", line(t.Review.Name()), t.LastRound()))
	}
	if len(t.Review.Differs) > 0 {
		facts = append(facts, "Changed after the approval: "+line(capped(t.Review.Differs, 1000)))
	}
	if t.StartedBy == state.PersonSide {
		facts = append(facts, "Started by the user")
	}
	if t.Multi {
		facts = append(facts, "Takes several choices")
	}
	lines := []string{h.headline(session, t), strings.Join(facts, ". ") + ".", h.content(t.Body, nil, nil)}
	for i, s := range t.Steps() {
		lines = append(lines, fmt.Sprintf("Step %d, at %s:", i+1, line(s.Place.String())), quote(s.Text))
	}
	for _, o := range t.Options {
		lines = append(lines, h.describeOption(session, o))
	}
	for _, m := range t.Conversation() {
		lines = append(lines, h.describeMessage(t, m))
	}
	return text.JoinLines(append(lines, h.describeComments(session, t))...)
}

// describeComments says how far each comment on lines has got, and where its lines are now.
func (h *host) describeComments(session *state.Session, t *state.Thread) string {
	var lines []string
	for _, p := range h.Store.Texts.Comments(session.Project, t, nil) {
		progress := p.State.Word()
		if p.Accepted {
			progress = "accepted by the user"
		}
		where := "its text is gone"
		if !p.Gone() {
			where = "now at " + line(p.Where())
		}
		lines = append(lines, fmt.Sprintf("%s: %s; %s", p.ID, progress, where))
	}
	return text.JoinLines(lines...)
}

func (h *host) describeOption(session *state.Session, o state.Option) string {
	head := fmt.Sprintf("%s '%s': %s", h.qualify(session.ID, string(o.ID)), line(o.Label), o.Status)
	if o.By != "" {
		head += map[state.Side]string{state.PersonSide: " by the user", state.AgentSide: " by the agent"}[o.By]
	}
	if o.Node != "" {
		head += ", node " + line(o.Node)
	}
	details := []string{o.Description}
	if o.Reason != "" {
		details = append(details, "Reason: "+o.Reason)
	}
	for _, pro := range o.Pros {
		details = append(details, "+ "+pro)
	}
	for _, con := range o.Cons {
		details = append(details, "- "+con)
	}
	return text.JoinLines(head, h.content(text.JoinLines(append(details, o.Body)...), nil, nil))
}

func (h *host) describeMessage(t *state.Thread, m state.Message) string {
	head := "Agent, " + ago(m.At)
	if m.By == state.PersonSide {
		head = fmt.Sprintf("User via %s, %s", cmp.Or(m.Via, "import"), ago(m.At))
	}
	for _, value := range m.Choices {
		head += ", chose '" + line(t.Label(value)) + "'" + t.InRound(m)
	}
	if m.Status != "" {
		head += ", set it " + string(m.Status)
	}
	return text.JoinLines(head+":", h.content(m.Text, m.Comments, m.Images))
}

func (h *host) content(words string, comments []state.Comment, images []state.Image) string {
	var lines []string
	if words != "" {
		lines = append(lines, quote(body.WithoutData(words)))
	}
	for _, c := range comments {
		if c.Anchor != "" {
			lines = append(lines, "On "+line(c.Target())+":")
		} else {
			lines = append(lines, fmt.Sprintf("%s, %s at %s:", c.ID, c.Verb(), line(c.Target())))
			if c.Place.Excerpt() != "" || !c.Place.Whole {
				lines = append(lines, quoteSource(c.Place.Excerpt()))
			}
		}
		if c.Text != "" {
			lines = append(lines, quote(c.Text))
		}
		if c.Reply != "" {
			lines = append(lines, "The agent's reply:", quote(c.Reply))
		}
	}
	for _, image := range images {
		lines = append(lines, "Image: "+line(h.Store.ImagePath(image)))
	}
	return text.JoinLines(lines...)
}

// describeAnswer is the user's present answer in a few words, or "".
func describeAnswer(a state.Answer) string {
	var parts []string
	if a.Withdrawn {
		parts = append(parts, "withdrawn")
	}
	quoted := func(s string) string { return "'" + excerpt(s) + "'" }
	for _, r := range a.Replies[max(0, len(a.Replies)-3):] {
		said := lists.Map(r.Labels, quoted)
		if r.Words != "" {
			said = append(said, "said "+quoted(r.Words))
		}
		if r.Later != "" {
			said = append(said, "later said "+quoted(r.Later))
		}
		part := cmp.Or(capped(said, 300), r.String())
		if r.ForRound != "" {
			part += " (" + r.ForRound + ")"
		}
		if r.To != "" {
			part += " to " + quoted(r.To)
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, "; then ")
}
