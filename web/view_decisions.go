package web

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/text"
)

// mostGiven is how many of a decision's automatic answers the page lists.
const mostGiven = 50

// decisionsView is the page of a project's standing decisions.
type decisionsView struct {
	Title, Name, Session string
	Turn                 state.Side
	Standing, Ended      []decisionView
	New                  decisionForm
}

type decisionView struct {
	state.Decision
	Form decisionForm
	// Team is the session that holds Given, its automatic answers. More counts those that are left out.
	Team  string
	Given []*state.Thread
	More  int
}

// decisionForm edits a decision or, with no ID, makes one. Its texts are jottings until it is saved.
type decisionForm struct {
	ID                      state.DecisionID
	Topic, Question, Answer field
}

func decisionKey(id state.DecisionID, part string) string {
	if id == "" {
		return "D " + part
	}
	return string(id) + " " + part
}

func newDecisionForm(drafts *state.Drafts, d state.Decision) decisionForm {
	typed := func(part, text string) field {
		key := decisionKey(d.ID, part)
		if half, ok := drafts.Jottings[key]; ok {
			text = half
		}
		return field{Jot: key, Text: text}
	}
	return decisionForm{d.ID, typed("topic", d.Topic), typed("question", d.Question), typed("answer", d.Answer)}
}

func (s *server) decisionsView(snap *state.Snapshot) (*decisionsView, error) {
	all, err := s.store.Decisions(snap.Project)
	if err != nil {
		return nil, err
	}
	team, given, err := s.store.AutomaticAnswers(snap.Project)
	if err != nil {
		return nil, err
	}
	v := &decisionsView{Name: snap.Title(), Session: snap.ID, Turn: snap.Counts().Turn(), New: newDecisionForm(snap.Drafts, state.Decision{})}
	v.Title = "Decisions · " + text.Visible(v.Name)
	for _, d := range slices.Backward(all) {
		shown := min(len(given[d.ID]), mostGiven)
		entry := decisionView{d, newDecisionForm(snap.Drafts, d), team.ID, given[d.ID][:shown], len(given[d.ID]) - shown}
		if d.Standing() {
			v.Standing = append(v.Standing, entry)
		} else {
			v.Ended = append(v.Ended, entry)
		}
	}
	return v, nil
}

func (s *server) decisionsPage(w http.ResponseWriter, r *http.Request) error {
	snap, err := s.load(r)
	if err != nil {
		return err
	}
	v, err := s.decisionsView(snap)
	if err != nil {
		return err
	}
	return writePage(w, r, http.StatusOK, "decisions-page", v)
}

// drawDecisions leaves the tab without a snapshot, so it looks again at every hint.
func (s *server) drawDecisions(t *tab, u *update, snap *state.Snapshot) error {
	v, err := s.decisionsView(snap)
	if err != nil {
		return err
	}
	u.Title, u.Turn = v.Title, v.Turn
	return t.drawRegions(u, v, "decisions")
}

// decisionAction returns the action for "settle", which makes or supersedes a
// decision, and for "forget", which takes one of its wordings away.
func (s *server) decisionAction(snap *state.Snapshot, r request) ([]state.Action, error) {
	var d state.Decision
	if r.Decision != "" {
		var err error
		if d, err = s.store.Decision(snap.Project, r.Decision); err != nil {
			return nil, err
		}
	}
	if d.Among = nil; r.Do == "forget" {
		if r.Number < 0 || r.Number >= len(d.Wordings) {
			return nil, problemf(http.StatusBadRequest, "%s has no such wording. Reload the page.", d.ID)
		}
		d.Wordings = slices.Delete(slices.Clone(d.Wordings), r.Number, r.Number+1)
		return []state.Action{state.Settle{Decision: d}}, nil
	}
	d.Topic, d.Question, d.Answer = r.Topic, r.Question, r.Text
	typed := []string{decisionKey(d.ID, "topic"), decisionKey(d.ID, "question"), decisionKey(d.ID, "answer")}
	return []state.Action{state.Settle{Decision: d, Typed: typed}}, nil
}

// standView is how a thread's answer may become a standing decision.
type standView struct {
	// Topic is set if the draft is marked, and Typed is the topic's field.
	Topic string
	Typed field
}

func newStandView(drafts *state.Drafts, id state.ThreadID) standView {
	key := state.Stand{Thread: id}.JotKey()
	return standView{drafts.Topic(id), field{Jot: key, Text: drafts.Jottings[key]}}
}

// CanStand reports whether the last answer can still be made a decision.
func (v *threadView) CanStand() bool {
	return v.HasAnswer() && !v.Draft.Staged && v.Thread.Messages[len(v.Thread.Messages)-1].Decision == ""
}

// SuggestionKey is the number that accepts the suggested decision, or 0 if none is on offer.
func (v *threadView) SuggestionKey() int {
	if v.Team.Suggested.Decision == "" || v.HasAnswer() || len(v.QuickReplies) == 0 {
		return 0
	}
	return len(v.Thread.Options) + 1
}

// askersOf names who asked a thread, or at most that many of them.
func askersOf(t *state.Thread, most int) string {
	names := t.Askers()
	if len(names) > most {
		return fmt.Sprintf("%s +%d", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}
