package state

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/yourcall-mcp/yourcall/state/internal/atomicfile"
	"github.com/yourcall-mcp/yourcall/state/internal/match"
	"github.com/yourcall-mcp/yourcall/state/internal/refusal"
)

// DecisionID is a standing decision's id within its repository, such as D3.
type DecisionID string

func decisionID(n int) DecisionID { return DecisionID("D" + strconv.Itoa(n)) }

func (id DecisionID) number() int { return number(strings.TrimPrefix(string(id), "D")) }

// ParseDecisionID reads D3, d3 or 3.
func ParseDecisionID(s string) (DecisionID, error) {
	n := DecisionID(strings.ToUpper(strings.TrimSpace(s))).number()
	if n == 0 {
		return "", invalid("%q is not a decision's id. An id looks like D3.", clip(s))
	}
	return decisionID(n), nil
}

// Decision is an answer that the person has made standing in one repository.
// It is superseded or retired, and never erased.
type Decision struct {
	ID    DecisionID `json:"id"`
	Topic string     `json:"topic"`
	// Question is empty in a rule.
	Question string `json:"question"`
	// Wordings are other ways of asking that the person has said it answers.
	Wordings []string `json:"wordings,omitempty"`
	Answer   string   `json:"answer"`
	// Among are the labels of the options that the answer was chosen from.
	Among   []string  `json:"among,omitempty"`
	Created time.Time `json:"created"`
	// Suspended is when the person added to its answer without confirming a new text, and Proposed what that text starts as.
	// Until they do it answers nobody, and is only suggested.
	Suspended time.Time `json:"suspended,omitzero"`
	Proposed  string    `json:"proposed,omitempty"`
	// Retired is when it stopped standing, and SupersededBy what took its place, if anything did.
	Retired      time.Time  `json:"retired,omitzero"`
	SupersededBy DecisionID `json:"superseded_by,omitempty"`
	// Conflicts are the standing decisions that answer its question otherwise.
	// While it has any it answers nothing; see [Uphold].
	Conflicts []DecisionID `json:"-"`

	unknown
}

// Standing reports whether the decision still holds.
func (d Decision) Standing() bool { return d.Retired.IsZero() }

// Unconfirmed reports whether the decision is suspended, and waits for its new text.
func (d Decision) Unconfirmed() bool { return d.Standing() && !d.Suspended.IsZero() }

// NeedsContext reports whether it has a question, and none of its wordings can be understood by itself.
// It is then suggested, but never answers automatically.
func (d Decision) NeedsContext() bool {
	return !d.IsRule() && !slices.ContainsFunc(d.wordings(), func(w string) bool { return match.Parse(w).Whole() })
}

// Tag is the topic, or "" if it has none. Before format 3, the start of the question stood in for that.
func (d Decision) Tag() string {
	if d.Topic == clip(d.Question) {
		return ""
	}
	return d.Topic
}

func (d Decision) wordings() []string {
	if d.IsRule() {
		return nil
	}
	return append([]string{d.Question}, d.Wordings...)
}

// decisionFile is one repository's decisions, and the content of one file. D3 is the third.
type decisionFile struct {
	Format    int        `json:"format"`
	Project   string     `json:"project"`
	Decisions []Decision `json:"decisions"`

	parse  sync.Once
	marked []Decision
	parsed []wording

	unknown
}

func (b *decisionFile) check() error {
	for i, d := range b.Decisions {
		if d.ID != decisionID(i+1) || blank(d.Answer) {
			return fmt.Errorf("decision %d of the list has a wrong id or no answer", i+1)
		}
	}
	return nil
}

var noDecisions = &decisionFile{Format: presentFormat}

func (s *Store) decisionsPath(project string) string { return s.home.Decisions(projectFile(project)) }

func decisionsLock(project string) string { return "decisions." + sessionID(project, "") }

// readDecisions returns the decisions of the project's repository. It takes no lock, and so
// refuses a worktree whose sessions still number them otherwise; see [Store.sharedDecisions].
func (s *Store) readDecisions(project string) (*decisionFile, error) {
	root := s.repositoryOf(project)
	for _, dir := range slices.Compact([]string{project, root}) {
		switch m, err := s.misplacedDecisions(dir); {
		case err != nil:
			return nil, err
		case m == nil:
		case !s.spare(m):
			return nil, refused("This worktree's decisions have yet to join its repository's. Run `yourcall decisions`, and try again.")
		case dir == root: // The file is another repository's copy.
			return noDecisions, nil
		}
	}
	return s.readDecisionFile(root)
}

// readDecisionFile reads the file of exactly that directory.
func (s *Store) readDecisionFile(project string) (*decisionFile, error) {
	return loadCached(&s.decisions, s.decisionsPath(project), noDecisions)
}

func (b *decisionFile) editable(root string) *decisionFile {
	return &decisionFile{Format: b.Format, Project: root, Decisions: slices.Clone(b.Decisions), unknown: b.unknown}
}

// updateDecisions is the one way that the person changes decisions: lock, read, apply the rules, write.
// A session's lock may be held around it, and is never taken inside it.
func (s *Store) updateDecisions(project string, rules func(*decisionFile) error) error {
	root := s.noteWorktree(project).Repository
	unlock, err := s.Locks.Take(decisionsLock(root))
	if err != nil {
		return err
	}
	defer unlock()
	old, err := s.readDecisions(project)
	if err != nil {
		return err
	}
	b := old.editable(root)
	if err := rules(b); err != nil || reflect.DeepEqual(b.Decisions, old.Decisions) {
		return err
	}
	return encode(b, func(data []byte) error {
		if len(b.Decisions) > len(old.Decisions) && len(data) > maxSessionFile {
			return tooLarge("The project's decisions would be over their limit of 32 MiB. Give a shorter answer.")
		}
		defer s.hub.Changed(s.home.Decisions())
		return refusal.NotSaved(atomicfile.WriteLocked(s.decisionsPath(root), data, ""))
	})
}

// Decisions returns all the decisions of a project's repository, the retired ones too, in the order of their ids.
func (s *Store) Decisions(project string) ([]Decision, error) {
	b, err := s.sharedDecisions(project)
	if err != nil {
		return nil, err
	}
	return b.listed(), nil
}

// Decision returns one of a project's decisions, standing or not.
func (s *Store) Decision(project string, id DecisionID) (Decision, error) {
	b, err := s.sharedDecisions(project)
	if err != nil {
		return Decision{}, err
	}
	if _, err := b.find(id); err != nil {
		return Decision{}, err
	}
	return b.listed()[id.number()-1], nil
}

// Decide makes d's topic, question, wordings and answer a standing decision, and
// returns it. It supersedes the one that d.ID names, if any, and any other that
// answers the same question.
func (s *Store) Decide(project string, d Decision) (made Decision, err error) {
	if err := s.gatherDecisions(project); err != nil {
		return made, err
	}
	err = s.updateDecisions(project, func(b *decisionFile) error {
		made, err = b.add(d)
		return err
	})
	return made, err
}

func (b *decisionFile) retire(id DecisionID) error {
	d, err := b.unsuperseded(id)
	if err == nil && d.Standing() {
		d.Retired = stamp()
	}
	return err
}

// restore leaves to other decisions the wordings that they have taken since.
func (b *decisionFile) restore(id DecisionID) error {
	d, err := b.unsuperseded(id)
	if err != nil {
		return err
	}
	if d.Standing() {
		d.Suspended, d.Proposed = time.Time{}, ""
		return nil
	}
	if other := b.answering(d.Question); other != nil {
		return refused("%s answers that question now. Edit or retire it first.", other.ID)
	}
	d.Wordings = slices.DeleteFunc(slices.Clone(d.Wordings), func(w string) bool { return b.answering(w) != nil })
	d.Retired, d.Suspended, d.Proposed = time.Time{}, time.Time{}, ""
	return nil
}

// answering returns the standing decision that has question among its wordings, or nil.
func (b *decisionFile) answering(question string) *Decision {
	return firstWhere(b.Decisions, func(d Decision) bool { return d.Standing() && d.asks(question) })
}

// Displaced returns the standing decision that deciding d would take the question from.
// A view asks before it does so. The one that d edits does not count.
func (s *Store) Displaced(project string, d Decision) (other Decision, found bool) {
	all, _ := s.Decisions(project) // Deciding reports a file that cannot be read.
	for _, old := range all {
		if old.Standing() && old.ID != d.ID && old.asks(d.Question) {
			return old, true
		}
	}
	return Decision{}, false
}

// Reworded returns d with another question. The other wordings were those of the
// old one, so they are dropped unless the new one is among them.
func (d Decision) Reworded(question string) Decision {
	if !d.asks(question) {
		d.Wordings = nil
	}
	d.Question = question
	return d
}

var errIncomplete = invalid("A decision needs an answer, and a rule its words.")

// unsuperseded is find for a change, which a decision that has been superseded takes no more.
func (b *decisionFile) unsuperseded(id DecisionID) (*Decision, error) {
	d, err := b.find(id)
	if err == nil && d.SupersededBy != "" {
		return nil, refused("%s has been superseded by %s. Use that one.", d.ID, d.SupersededBy)
	}
	return d, err
}

func (b *decisionFile) find(id DecisionID) (*Decision, error) {
	switch n := id.number(); {
	case len(b.Decisions) == 0:
		return nil, notFound("There is no decision %s: this project has none yet.", clip(string(id)))
	case n == 0 || n > len(b.Decisions):
		return nil, notFound("There is no decision %s. The last is D%d.", clip(string(id)), len(b.Decisions))
	default:
		return &b.Decisions[n-1], nil
	}
}

func (b *decisionFile) add(given Decision) (Decision, error) {
	var in input
	tidy := func(what, text string) string { return strings.TrimSpace(in.typed(what, text)) }
	d := Decision{
		ID: decisionID(len(b.Decisions) + 1), Topic: in.line("The topic", given.Topic), Among: given.Among,
		Question: tidy("The question", given.Question), Answer: tidy("The answer", given.Answer),
		Created: stamp(),
	}
	for _, w := range given.Wordings {
		if w = tidy("A wording", w); w != "" && !d.IsRule() && !d.asks(w) {
			d.Wordings = append(d.Wordings, w)
		}
	}
	if d.Answer == "" {
		in.fail(errIncomplete)
	}
	if in.err != nil {
		return d, in.err
	}
	for _, old := range b.Decisions {
		// A retry changes nothing, but deciding as one side of a conflict did picks that side.
		if old.Standing() && old.Topic == d.Topic && old.Question == d.Question && old.Answer == d.Answer &&
			(given.ID == "" && len(d.Wordings) == 0 || cmp.Or(given.ID, old.ID) == old.ID && slices.Equal(old.Wordings, d.Wordings)) {
			b.uphold(old)
			err := b.restore(old.ID)
			return b.Decisions[old.ID.number()-1], err
		}
	}
	if given.ID != "" {
		old, err := b.unsuperseded(given.ID)
		if err != nil {
			return d, err
		}
		if old.Answer == d.Answer && d.Among == nil {
			d.Among = old.Among
		}
		old.Retired, old.SupersededBy = cmp.Or(old.Retired, d.Created), d.ID
	}
	b.yield(d, d.Created)
	b.Decisions = append(b.Decisions, d)
	return d, nil
}

// yield leaves d the only decision that answers its wordings. One that had
// merely learned such a wording loses it, and goes on standing.
func (b *decisionFile) yield(d Decision, now time.Time) {
	mine := mapped(d.wordings(), match.Parse)
	taken := func(w string) bool { return slices.ContainsFunc(mine, match.Parse(w).Same) }
	for i := range b.Decisions {
		if old := &b.Decisions[i]; old.ID == d.ID || !old.Standing() {
			continue
		} else if !old.IsRule() && taken(old.Question) {
			old.Retired, old.SupersededBy = now, d.ID
		} else {
			old.Wordings = slices.DeleteFunc(slices.Clone(old.Wordings), taken)
		}
	}
}

// teach adds a wording to a decision that still stands, unless another one answers it.
func (b *decisionFile) teach(id DecisionID, text string) {
	d, err := b.find(id)
	q := match.Parse(text)
	if err != nil || !d.Standing() || d.Unconfirmed() || !q.Whole() || b.answering(text) != nil {
		return
	}
	d.Wordings = append(slices.Clip(d.Wordings), text)
}

// asks reports whether text has the words of one of d's wordings.
func (d Decision) asks(text string) bool {
	q := match.Parse(text)
	return slices.ContainsFunc(d.wordings(), func(w string) bool { return w == text || match.Parse(w).SameWords(q) })
}
