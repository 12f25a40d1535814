package state

import (
	"cmp"
	"slices"
	"strings"

	"github.com/yourcall-mcp/yourcall/state/lists"
	"github.com/yourcall-mcp/yourcall/state/text"
)

// A decision says only what the person has seen as its text. Until the send, that text is a proposal: it
// starts from the conversation, and each part that they edit is kept among the jottings.

// The parts of a decision's text.
const (
	TopicPart    = "topic"
	QuestionPart = "question"
	AnswerPart   = "answer"
)

// Proposal is a decision that a draft will make. Its ID is that of the one that it supersedes, if any.
type Proposal struct {
	Decision
	Thread ThreadID
	// Comment is set for a rule, to the key of an unsent comment or the id of a sent one.
	Comment string
	// Warning asks the person to look at the text again, or is "".
	Warning string
	// Unclear is set if that is because its question could never answer anyone.
	Unclear bool
}

// Key is that of the [Jot] which has the person's own words for one of its parts.
func (p Proposal) Key(part string) string {
	if p.Comment != "" {
		return string(p.Thread) + " rule " + fingerprint(p.Comment) + " " + part
	}
	return string(p.Thread) + " " + part
}

func (p Proposal) keys() []string {
	return mapped([]string{TopicPart, QuestionPart, AnswerPart}, p.Key)
}

// Part returns the text of one of its parts.
func (p Proposal) Part(part string) string {
	return map[string]string{TopicPart: p.Topic, QuestionPart: p.Question, AnswerPart: p.Answer}[part]
}

// Heading says what it is.
func (p Proposal) Heading() string {
	switch {
	case p.Comment != "":
		return "a rule for every later agent"
	case p.ID != "":
		return string(p.ID) + " will now say"
	}
	return "a new decision"
}

// edited lays the person's words over the text that p starts with.
func (p Proposal) edited(drafts *Drafts) Proposal {
	own := func(part string) string {
		return cmp.Or(strings.TrimSpace(drafts.Jottings[p.Key(part)]), p.Part(part))
	}
	p.Topic, p.Answer = text.OneLine(own(TopicPart)), own(AnswerPart)
	if p.Comment == "" {
		p.Decision = p.Reworded(own(QuestionPart))
	}
	return p
}

// proposal returns the decision that t's answer would make, with that draft sent.
func (b *decisionFile) proposal(t *Thread, d *Draft, drafts *Drafts) Proposal {
	p := Proposal{Thread: t.ID, Decision: Decision{Question: t.clarified(), Among: t.optionLabels()}}
	now := b.standingFor(t)
	if now != nil && !d.KeepDecision {
		p.Decision = *now
		if p.Topic = now.Tag(); len(d.Choices) > 0 {
			p.Among = t.optionLabels()
		}
	}
	p.Topic, p.Answer = cmp.Or(d.Topic, p.Topic), t.withDraft(d).answerSoFar(now, d)
	start, vague := p.Answer, p.ID == "" && (t.Reviews() || t.OfTurns() || t.needsContext())
	p = p.edited(drafts)
	switch {
	case p.NeedsContext(), vague && p.Question == t.clarified():
		p.Warning, p.Unclear = "Its question cannot be understood by itself, so it would never answer anyone. Give it a better one.", true
	case p.Answer != start && d.WordedFor != d.gist():
		p.Warning = "You have changed your answer since you wrote this text."
	}
	return p
}

// clarified returns what t asks. If that needs context, what the teammates have replied follows it, for the person to reword.
func (t *Thread) clarified() string {
	if !t.needsContext() {
		return t.wording()
	}
	parts := []string{t.wording()}
	for _, m := range t.Messages {
		if m.From != "" {
			parts = append(parts, m.Text)
		}
	}
	return strings.Join(parts, "\n")
}

func (t *Thread) needsContext() bool { return Decision{Question: t.wording()}.NeedsContext() }

// withDraft returns t with d as its last message, if that would be one.
func (t *Thread) withDraft(d *Draft) *Thread {
	after := t.clone()
	if m := d.message(); d.Speaks() {
		if after.Messages = append(after.Messages, m); t.follows(m) {
			after.Team.Followed = t.Team.Suggested
		}
	}
	return after
}

func (d *Draft) message() Message {
	return Message{By: PersonSide, Choices: d.Choices, Text: TrimText(d.Text), Comments: lists.Where(d.Comments, Comment.says), Images: d.Images, Status: d.Status}
}

// gist differs between two drafts that answer differently.
func (d *Draft) gist() string {
	if !d.answers() {
		return ""
	}
	return fingerprint(append(mapped(d.Comments, func(c Comment) string { return c.Text }), append([]string{d.Text}, d.Choices...)...)...)
}

// answerSoFar is the text that a decision's answer starts as: what the thread's decision says, which may be nil,
// and all that the person has said since. A choice starts afresh. T has the draft d as its last message.
func (t *Thread) answerSoFar(now *Decision, d *Draft) string {
	var parts []string
	answers := t.answers()
	switch {
	case d.Alone && d.answers() && len(answers) > 0:
		answers = answers[len(answers)-1:]
	case now != nil:
		parts = []string{cmp.Or(now.Proposed, now.Answer)}
		answers = answers[1+lastIndex(answers, func(i int) bool { return t.Messages[i].decision() != "" }):]
	}
	for _, i := range answers {
		m := t.Messages[i]
		if m.Images = lists.Where(m.Images, func(image Image) bool { return image.URL != "" }); len(m.Choices) > 0 || m.Replaces {
			parts = nil
		}
		parts = append(parts, t.inWords(m))
	}
	return strings.TrimSpace(strings.Join(parts, "\n"))
}

// rule returns the rule that one of the person's comments would make. It has their own words alone, and no line that those are about.
func (t *Thread) rule(d *Draft, drafts *Drafts, comment string) (Proposal, error) {
	c, err := t.sentComment(CommentID(comment))
	if i := d.indexOf(comment); i >= 0 {
		c, err = d.Comments[i], nil
	}
	switch {
	case err != nil:
		return Proposal{}, notFound("%s has no such comment of yours.", t.ID)
	case !c.HasOwnWords():
		return Proposal{}, refused("Only your own words become a rule, and that comment has none. Write one that says it.")
	}
	return Proposal{Thread: t.ID, Comment: comment, Decision: Decision{Answer: strings.TrimSpace(c.Text)}}.edited(drafts), nil
}

// rules returns those that d stages.
func (t *Thread) rules(d *Draft, drafts *Drafts) (rules []Proposal) {
	for _, comment := range d.Rules {
		if p, err := t.rule(d, drafts, comment); err == nil {
			rules = append(rules, p)
		}
	}
	return rules
}

// HasOwnWords reports whether the comment has any that are the person's. A suggestion is the agent's text, changed.
func (c Comment) HasOwnWords() bool { return !blank(c.Text) && (c.Kind != Suggestion || c.Follows) }

// RuleName is what [Stand] calls a comment.
func (p Placed) RuleName() string {
	if p.State == CommentUnsent {
		return p.Key()
	}
	return string(p.ID)
}

// MakesRule reports whether d, which may be nil, stages making that comment a rule.
func (d *Draft) MakesRule(p Placed) bool { return d != nil && slices.Contains(d.Rules, p.RuleName()) }
