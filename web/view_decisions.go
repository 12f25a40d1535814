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
	// Query narrows the lists, and Topics are those of the standing decisions, one for each.
	Query  string
	Topics []state.Decision
}

type decisionView struct {
	state.Decision
	Form decisionForm
	// Team is the session that holds Given, its automatic answers. More counts those that are left out.
	Team  string
	Given []*state.Thread
	More  int
	// Outdated are the teammates who still have an earlier answer.
	Outdated string
}

// decisionForm edits a decision or, with no ID, makes one. Its texts are jottings until it is saved.
type decisionForm struct {
	ID                      state.DecisionID
	Topic, Question, Answer field
	// Wordings counts those that another question would drop.
	Wordings int
}

func decisionKey(id state.DecisionID, part string) string {
	if id == "" {
		return "D " + part
	}
	return string(id) + " " + part
}

func decisionKeys(id state.DecisionID) []string {
	return []string{decisionKey(id, "topic"), decisionKey(id, "question"), decisionKey(id, "answer")}
}

func newDecisionForm(drafts *state.Drafts, d state.Decision) decisionForm {
	typed := func(part, text string) field {
		key := decisionKey(d.ID, part)
		if half, ok := drafts.Jottings[key]; ok {
			text = half
		}
		return field{Jot: key, Text: text}
	}
	return decisionForm{d.ID, typed("topic", d.Topic), typed("question", d.Question), typed("answer", d.Answer), len(d.Wordings)}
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
	v := &decisionsView{Name: snap.Title(), Session: snap.ID, Turn: snap.Counts().Turn(), New: newDecisionForm(snap.Drafts, state.Decision{})}
	v.Title = "Decisions · " + text.Visible(v.Name)
	v.Query, v.Topics = query, topicsOf(all)
	for _, d := range slices.Backward(state.FilterDecisions(all, query)) {
		shown := min(len(given[d.ID]), mostGiven)
		entry := decisionView{d, newDecisionForm(snap.Drafts, d), team.ID, given[d.ID][:shown], len(given[d.ID]) - shown, ""}
		entry.Outdated = strings.Join(state.AskersOf(outdated[d.ID]), ", ")
		if d.Standing() || entry.Outdated != "" {
			v.Standing = append(v.Standing, entry)
		} else {
			v.Ended = append(v.Ended, entry)
		}
	}
	slices.SortStableFunc(v.Standing, func(a, b decisionView) int { return state.ConflictsFirst(a.Decision, b.Decision) })
	return v, nil
}

func topicsOf(all []state.Decision) []state.Decision {
	list := slices.DeleteFunc(slices.Clone(all), func(d state.Decision) bool { return !d.Standing() })
	slices.SortFunc(list, func(a, b state.Decision) int { return strings.Compare(a.TopicTerm(), b.TopicTerm()) })
	return slices.CompactFunc(list, func(a, b state.Decision) bool { return a.TopicTerm() == b.TopicTerm() })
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
