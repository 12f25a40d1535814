package web

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/present"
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
	// Query narrows the lists, and Topics are those of the standing decisions, one for each.
	Query  string
	Topics []state.Decision
	Keys   pageKeys
}

type decisionView struct {
	present.Decision
	Form decisionForm
	// Team is the session that holds its automatic answers. More counts those that are left out.
	Team string
	More int
	// Untold are the teammates who still have an earlier answer.
	Untold string
}

// Note says why the decision answers nobody by itself, or is "".
func (d decisionView) Note() string {
	switch {
	case d.Unconfirmed():
		return present.Suspended
	case d.Standing() && d.NeedsContext():
		return present.NeedsContext + " Reword it."
	}
	return ""
}

// decisionForm edits a decision or, with no ID, makes one. Its texts are jottings until it is saved.
type decisionForm struct {
	ID                      state.DecisionID
	Topic, Question, Answer jotting
	// Wordings counts those that another question would drop.
	Wordings int
}

func newDecisionForm(drafts *state.Drafts, d state.Decision) decisionForm {
	typed := func(part, text string) jotting { return jottingOf(drafts, present.DecisionKey(d.ID, part), text) }
	return decisionForm{d.ID, typed("topic", d.Tag()), typed("question", d.Question), typed("answer", present.AnswerToEdit(d)), len(d.Wordings)}
}

func (s *server) decisionsView(snap *state.Snapshot, query string) (*decisionsView, error) {
	all, err := s.store.Decisions(snap.Project)
	if err != nil {
		return nil, err
	}
	team, given, err := s.store.AutomaticAnswers(snap.Project)
	if err != nil {
		return nil, err
	}
	outdated, err := s.store.Outdated(snap.Project)
	if err != nil {
		return nil, err
	}
	v := &decisionsView{Name: snap.Title(), Session: snap.ID, Query: query, Topics: present.Topics(all), New: newDecisionForm(snap.Drafts, state.Decision{})}
	_, v.Turn = tabTitle("", present.StatusOf(state.InboxOf(snap)))
	v.Title = "Decisions · " + text.Visible(v.Name)
	for _, d := range present.Decisions(all, given, outdated, query) {
		more := max(0, len(d.Given)-mostGiven)
		d.Given = d.Given[:len(d.Given)-more]
		entry := decisionView{d, newDecisionForm(snap.Drafts, d.Decision), team.ID, more, strings.Join(state.AskersOf(d.Outdated), ", ")}
		if d.Past() {
			v.Ended = append(v.Ended, entry)
		} else {
			v.Standing = append(v.Standing, entry)
		}
	}
	return v, nil
}

func (s *server) decisionsPage(w http.ResponseWriter, r *http.Request) error {
	snap, err := s.load(r)
	if err != nil {
		return err
	}
	v, err := s.decisionsView(snap, "")
	if err != nil {
		return err
	}
	v.Keys = s.keys()
	return writePage(w, r, http.StatusOK, "decisions-page", v)
}

// drawDecisions leaves the tab without a snapshot, so it looks again at every hint.
func (s *server) drawDecisions(t *tab, u *update, snap *state.Snapshot) error {
	v, err := s.decisionsView(snap, t.view.Filter)
	if err != nil {
		return err
	}
	u.Title, u.Turn = v.Title, v.Turn
	return t.drawRegions(u, v, "decisions")
}

// CanStand reports whether the last answer can be made a decision, or the new text of one.
func (v *threadView) CanStand() bool {
	return v.HasAnswer() && !v.Draft.Staged() && v.Thread.Messages[len(v.Thread.Messages)-1].Decision == ""
}

// SuggestionKey is [present.SuggestionNumber].
func (v *threadView) SuggestionKey() int { return present.SuggestionNumber(v.Thread) }

// askersOf names who asked a thread, or at most that many of them.
func askersOf(t *state.Thread, most int) string {
	names := t.Askers()
	if len(names) > most {
		return fmt.Sprintf("%s +%d", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}
