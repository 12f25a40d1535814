package web

import (
	"net/http"

	"github.com/yourcall-mcp/yourcall/state"
)

// request is one thing that the person did on a page. Do names it, and says which other fields count.
type request struct {
	Do     string
	Thread state.ThreadID
	// Seen is the thread's revision as the page showed it, and Shown that of every thread in the list.
	Seen   int
	Shown  map[string]int
	Number int
	Option state.OptionID
	Status state.Status
	Anchor string
	Key    string
	Text   string
	Detail string
	Base   int
	// From is the text that an edit started from.
	From  string
	Image state.Image
	// At is the lines for a new comment, and Comment a sent one.
	At      pointed
	Comment state.CommentID
	Off     bool
	// Decision is the one to change. Topic, Question and Text are its new parts.
	Decision        state.DecisionID
	Topic, Question string
	// Filter is the text that the list was narrowed by, for an answer to all.
	Filter string
	// Step is the one to undo. Steps are those of a sentence that was taken for keys.
	Step  string
	Steps []string
}

// response is what the page needs to know of a request's outcome; the rest reaches it as an update.
type response struct {
	// Text and Rev are the written text as it now stands, and Clock is [draftClock].
	Text    string             `json:"text"`
	Rev     int                `json:"rev"`
	Clock   int                `json:"clock"`
	Said    string             `json:"said,omitempty"`
	Touched []string           `json:"touched,omitempty"`
	Sent    []string           `json:"sent,omitempty"`
	Held    []string           `json:"held,omitempty"`
	Note    bool               `json:"note,omitempty"`
	Decided []state.DecisionID `json:"decided,omitempty"`
	Started state.ThreadID     `json:"started,omitempty"`
	// Retired and Outdated are as in [state.Outcome].
	Retired  []state.DecisionID `json:"retired,omitempty"`
	Outdated []string           `json:"outdated,omitempty"`
	// Key is that of the comment that was pointed at.
	Key string `json:"key,omitempty"`
	// Resume is the words that an undo took back from that comment.
	Resume string `json:"resume,omitempty"`
	// Step names what the request did, for undoing it.
	Step string `json:"step,omitempty"`
	// Failed says in which of the inbox's sessions it was not done, where it was in others.
	Failed string `json:"failed,omitempty"`
}

func (r *response) addDecisions(o *state.Outcome) {
	r.Decided, r.Retired = append(r.Decided, o.Decided...), append(r.Retired, o.Retired...)
	r.Outdated = append(r.Outdated, o.Outdated...)
}

// draftClock only moves forward, so a page can tell an update from before its own write.
func draftClock(snap *state.Snapshot) int { return max(snap.Drafts.Rev, snap.DraftRev) }

func (s *server) postAction(w http.ResponseWriter, r *http.Request) error {
	snap, err := s.load(r)
	if err != nil {
		return err
	}
	var req request
	if err := readJSON(r, &req); err != nil {
		return err
	}
	if spansSessions(req.Do) {
		return s.actOnAll(w, r, screen{Snapshot: snap}, req)
	}
	if req.Do == "terminal" {
		return s.showAgent(w, snap, req.Thread)
	}
	if req.Do == "point" { // It changes nothing: a comment is made by its first word.
		key, start, err := s.point(snap, req)
		if err != nil {
			return err
		}
		return writeJSON(w, http.StatusOK, response{Key: key, Text: start, Resume: undoneWords(snap.Drafts, req.Thread, key)})
	}
	actions, err := s.actionsFor(snap, req)
	if err != nil {
		return err
	}
	outcome, err := s.do(r, snap.Ref, actions...)
	if err != nil {
		return err
	}
	resp := response{Clock: draftClock(outcome.Snapshot), Said: outcome.Said, Started: outcome.Started, Step: outcome.Step}
	resp.addDecisions(outcome)
	resp.Text, resp.Rev = outcome.Drafts.Of(req.Thread).TextAt(req.Anchor)
	return writeJSON(w, http.StatusOK, resp)
}

func (s *server) showAgent(w http.ResponseWriter, snap *state.Snapshot, id state.ThreadID) error {
	t, err := s.store.Thread(snap.Session, id)
	if err != nil {
		return err
	}
	if s.options.ShowAgent == nil {
		return problemf(http.StatusConflict, "No agent's terminal can be reached from this mirror.")
	}
	if err := s.options.ShowAgent(snap.AgentOf(t)); err != nil {
		return problemf(http.StatusConflict, "%v", err)
	}
	return writeJSON(w, http.StatusOK, response{Said: "The terminal now shows this thread's agent."})
}

// do applies actions on behalf of a request, which is the person's own if a page made it.
func (s *server) do(r *http.Request, ref state.Ref, actions ...state.Action) (*state.Outcome, error) {
	if _, scripted := bearerToken(r); !scripted {
		actions = append([]state.Action{state.ByHand{}}, actions...)
	}
	return s.store.Do(ref, state.Browser, actions...)
}

func (s *server) actionsFor(snap *state.Snapshot, r request) ([]state.Action, error) {
	var action state.Action
	switch r.Do {
	case "choose", "pick", "reword":
		return s.choiceActions(snap, r)
	case "write":
		action = state.Write{Thread: r.Thread, Anchor: r.Anchor, Text: r.Text, Base: r.Base, Seen: r.Seen}
	case "edit":
		action = state.Edit{Thread: r.Thread, Anchor: r.Anchor, From: r.From, To: r.Text, Seen: r.Seen}
	case "jot":
		action = state.Jot{Key: r.Key, Text: r.Text}
	case "attach":
		action = state.Attach{Thread: r.Thread, Image: r.Image}
	case "detach":
		action = state.Detach{Thread: r.Thread, Image: r.Image}
	case "mark":
		action = state.Mark{Thread: r.Thread, Status: r.Status, Seen: r.Seen}
	case "toggle":
		action = state.Toggle{Thread: r.Thread, Status: r.Status, Seen: r.Seen}
	case "look":
		action = state.Look{Thread: r.Thread, Seen: r.Seen}
	case "discard":
		action = state.Discard{Thread: r.Thread}
	case "eliminate":
		action = state.Eliminate{Option: r.Option, Reason: r.Text}
	case "recommend":
		action = state.Recommend{Option: r.Option}
	case "bring-back":
		action = state.BringBack{Option: r.Option}
	case "add-option":
		action = state.AddOption{Thread: r.Thread, Label: r.Text, Description: r.Detail}
	case "stand", "one-off":
		action = state.Stand{Thread: r.Thread, Topic: r.Text, Off: r.Do == "one-off"}
	case "settle", "propose", "forget":
		return s.decisionAction(snap, r)
	case "ask-back", "answer", "keep-decision", "change-decision", "restore", "uphold", "cancel-decision", "correct":
		return s.teamActions(snap, r)
	case "reopen-session":
		return nil, s.store.ReopenSession(snap.Ref)
	case "retire":
		action = state.Retire{Decision: r.Decision}
	case "include":
		action = state.Include{Key: r.Key, Seen: r.Seen}
	case "send-note":
		action = state.SendNote{Text: r.Text}
	default:
		action, err := s.reviewAction(snap, r)
		return []state.Action{action}, err
	}
	return []state.Action{action}, nil
}

// keysFor says how to answer a thread with that many choices.
func keysFor(choices int) string {
	if choices == 0 {
		return "Press e to reply."
	}
	return "It has " + count(choices, "choice") + "."
}

// choiceActions stages the choice with a number: "choose" as its key does, "pick"
// as its button does, which also takes it back, and "reword" as text to edit.
func (s *server) choiceActions(snap *state.Snapshot, r request) ([]state.Action, error) {
	t, err := s.store.Thread(snap.Session, r.Thread)
	if err != nil {
		return nil, err
	}
	choices := t.Choices()
	if r.Number < 1 || r.Number > len(choices) {
		return nil, problemf(http.StatusBadRequest, "%s has no choice %d. %s", t.ID, r.Number, keysFor(len(choices)))
	}
	value := choices[r.Number-1].Value
	if r.Do == "reword" {
		return []state.Action{state.Reword{Thread: t.ID, Choice: value, Seen: r.Seen}}, nil
	}
	return []state.Action{state.Pick{Thread: t.ID, Choice: value, Toggle: r.Do == "pick", Seen: r.Seen}}, nil
}
