package state

import (
	"cmp"
	"slices"
	"strings"

	"github.com/yourcall-mcp/yourcall/state/internal/match"
	"github.com/yourcall-mcp/yourcall/state/lists"
)

const maxRelated = 3

// wording is one way of asking what a standing decision answers.
type wording struct {
	decision *Decision
	text     string
	match.Question
}

// wordings returns those of the decisions that stand and conflict with none, the
// last first. The file must no longer be being edited.
func (b *decisionFile) wordings() []wording {
	b.parse.Do(func() {
		b.marked = slices.Clone(b.Decisions)
		for i, d := range slices.Backward(b.marked) {
			for _, text := range d.wordings() {
				if d.Standing() {
					b.parsed = append(b.parsed, wording{&b.marked[i], text, match.Parse(text)})
				}
			}
		}
		markConflicts(b.parsed)
		b.parsed = slices.DeleteFunc(b.parsed, func(w wording) bool { return len(w.decision.Conflicts) > 0 })
	})
	return b.parsed
}

// listed returns the decisions with their Conflicts set. The file must no longer be being edited.
func (b *decisionFile) listed() []Decision {
	b.wordings()
	return b.marked
}

// Citation is a decision as it read when it met a question.
type Citation struct {
	Decision DecisionID `json:"decision"`
	Topic    string     `json:"topic"`
	// Matched is the decision's wording that the question matched.
	Matched string `json:"matched"`
	Answer  string `json:"answer"`
	// Unconfirmed is set if the decision was waiting for its new text.
	Unconfirmed bool `json:"unconfirmed,omitempty"`

	unknown
}

func (w wording) cite() Citation {
	return Citation{Decision: w.decision.ID, Topic: w.decision.Tag(), Matched: w.text, Answer: w.decision.Answer, Unconfirmed: w.decision.Unconfirmed()}
}

const followPrefix = "Follow "

// Reply is the quick reply that accepts a suggested decision, or "" if there is none.
func (c Citation) Reply() string {
	if c.Decision == "" {
		return ""
	}
	return followPrefix + string(c.Decision)
}

// same returns the decision that is sure to answer q, if there is one.
func (b *decisionFile) same(q match.Question, options []string) Citation {
	for _, w := range b.wordings() {
		if w.Same(q) && !w.decision.Unconfirmed() && w.decision.speaksTo(options) {
			return w.cite()
		}
	}
	return Citation{}
}

// speaksTo reports whether the answer speaks to the options on offer: the person
// chose among them all, or else answered in words that name one.
func (d *Decision) speaksTo(options []string) bool {
	if len(options) == 0 {
		return true
	}
	if len(d.Among) > 0 && slices.ContainsFunc(options, func(o string) bool { return !hasLabel(d.Among, o) }) {
		return false
	}
	answer := match.Parse(d.Answer)
	return len(d.Among) == len(options) || slices.ContainsFunc(options, func(o string) bool { return match.Parse(o).Within(answer) })
}

func hasLabel(labels []string, label string) bool {
	return slices.ContainsFunc(labels, func(have string) bool { return strings.EqualFold(have, label) })
}

// near returns the nearest wording of each of the decisions nearest to q.
func (b *decisionFile) near(q match.Question) []wording {
	ranked := best(b.wordings(), func(w wording) float64 {
		if w.SameWords(q) {
			return 2
		}
		return w.Near(q)
	})
	var list []wording
	for _, w := range ranked {
		if len(list) < maxRelated && !slices.ContainsFunc(list, func(have wording) bool { return have.decision == w.decision }) {
			list = append(list, w)
		}
	}
	return list
}

// best returns the items that score above 0, the highest first.
func best[T any](items []T, score func(T) float64) []T {
	var order []int
	scores := make([]float64, len(items))
	for i, item := range items {
		if scores[i] = score(item); scores[i] > 0 {
			order = append(order, i)
		}
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(scores[j], scores[i]) })
	return mapped(order, func(i int) T { return items[i] })
}

// Related returns at most three standing decisions that may answer question, the nearest first.
func (s *Store) Related(project, question string) ([]Decision, error) {
	b, err := s.sharedDecisions(project)
	if err != nil || len(b.Decisions) == 0 {
		return nil, err
	}
	return mapped(b.near(match.Parse(question)), func(w wording) Decision { return *w.decision }), nil
}

// Nearest returns, for each question, the first of those that are [Store.Related], or the zero
// Decision. One that would answer it but for its Conflicts comes before those.
func (s *Store) Nearest(project string, questions []string) ([]Decision, error) {
	b, err := s.sharedDecisions(project)
	if err != nil {
		return nil, err
	}
	nearest := make([]Decision, len(questions))
	if len(b.Decisions) == 0 {
		return nearest, nil
	}
	conflicting := Conflicting(b.listed())
	for i, question := range questions {
		if n := slices.IndexFunc(conflicting, func(d Decision) bool { return d.asks(question) }); n >= 0 {
			nearest[i] = conflicting[n]
		} else if near := b.near(match.Parse(question)); len(near) > 0 {
			nearest[i] = *near[0].decision
		}
	}
	return nearest, nil
}

// SearchDecisions returns the standing decisions that have some of query's
// words, the best first; for an id that one; and for no query all, the newest first.
func (s *Store) SearchDecisions(project, query string) ([]Decision, error) {
	all, err := s.Decisions(project)
	if len(query) > maxQuestion {
		return nil, tooLarge("The query is %d bytes; the limit is 64 KiB. Give a few words.", len(query))
	}
	list := lists.Where(all, Decision.Standing)
	if slices.Reverse(list); err != nil || blank(query) {
		return list, err
	}
	if i := slices.IndexFunc(list, func(d Decision) bool { return strings.EqualFold(string(d.ID), strings.TrimSpace(query)) }); i >= 0 {
		return list[i : i+1], nil
	}
	q := match.Parse(query)
	return best(list, func(d Decision) float64 {
		asked := d.Topic + "\n" + strings.Join(d.wordings(), "\n")
		return q.Found(match.Parse(asked)) + q.Found(match.Parse(asked+"\n"+d.Answer))
	}), nil
}

// FilterDecisions returns those of list that have every word of query, in any letter case.
// A word is looked for as a thread's [Filter] does, or by its stem, and topic:x picks a topic.
func FilterDecisions(list []Decision, query string) []Decision {
	words := strings.Fields(strings.ToLower(query))
	return slices.DeleteFunc(slices.Clone(list), func(d Decision) bool {
		return slices.ContainsFunc(words, func(word string) bool { return !d.mentions(word) })
	})
}

func (d Decision) mentions(word string) bool {
	if strings.HasPrefix(word, "topic:") {
		return word == "topic:" || word == d.TopicTerm()
	}
	texts := append(d.wordings(), d.Topic, d.Answer)
	return strings.EqualFold(string(d.ID), word) || slices.ContainsFunc(texts, func(text string) bool { return startsWord(text, word) }) ||
		match.Parse(word).Found(match.Parse(strings.Join(texts, "\n"))) == 1
}

// TopicTerm is the term with which [FilterDecisions] picks the decision's topic.
func (d Decision) TopicTerm() string {
	return "topic:" + strings.Join(strings.Fields(strings.ToLower(d.Tag())), "-")
}

// AutomaticAnswers returns the team's session, and the threads in it that each
// decision has answered by itself, the newest first. Answering one overrules it.
func (s *Store) AutomaticAnswers(project string) (Ref, map[DecisionID][]*Thread, error) {
	ref := s.teamOf(project)
	session, err := s.Read(ref)
	if err != nil {
		return ref, nil, err
	}
	given, err := s.byDecision(session, func(t *Thread) DecisionID { return t.Team.Automatic.Decision })
	return ref, given, err
}
