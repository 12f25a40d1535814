package web

import (
	"cmp"
	"net/http"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/present"
)

// request is one thing that the person did on a page. Do names it, and says which other fields count.
type request struct {
	Do     string
	Thread state.ThreadID
	// Rev is the thread's revision on the page, Seen is [decided.Seen], and Shown is [decided.Bulk].
	Rev, Seen int
	Shown     map[string]int
	// Beside is the thread that was open in the inbox while the note was written.
	Beside state.ThreadID
	Number int
	Option state.OptionID
	Status state.Status
	Anchor string
	Key    string
	Text   string
	Detail string
	// From is the text that an edit started from.
	From  string
	Image state.Image
	// At is what a new comment is on, or a read mark, and Comment a sent one.
	At      pointed
	Comment state.CommentID
	Off     bool
	// Place is where the person is in a review. Its path is spelt by [pathInPage].
	Place state.Bookmark
	// Decision is the one to change. Topic, Question and Text are its new parts.
	Decision        state.DecisionID
	Topic, Question string
	// Filter is the text that the list was narrowed by, for an answer to all, or that the tree of files was.
	Filter string
	// Step is the one to undo, and Burst names the keys that the request is from.
	Step  string
	Burst state.InBurst
	// Only is the key of the one draft to send.
	Only *string
	// Confirmed is set once the person has been shown a change to the decisions.
	Confirmed bool
}

// response is what the page needs to know of a request's outcome; the rest reaches it as an update.
type response struct {
	// Text is the written text as it now stands, and Clock is [draftClock].
	Text  string `json:"text"`
	Clock int    `json:"clock"`
	Said  string `json:"said,omitempty"`
	// Go is the key of the thread to show next.
	Go      string             `json:"go,omitempty"`
	Decided []state.DecisionID `json:"decided,omitempty"`
	// Key is that of the comment that was pointed at.
	Key string `json:"key,omitempty"`
	// Undone is the words that an undo took back from that comment.
	Undone string `json:"undone,omitempty"`
	// Change is set, and nothing was done, if the person has to confirm it first.
	Change *present.Change `json:"change,omitempty"`
	// Step names what the request did, for undoing it.
	Step string `json:"step,omitempty"`

	outcome *state.Outcome
}

// draftClock only moves forward, so a page can tell an update from before its own write.
func draftClock(snap *state.Snapshot) int { return max(snap.Drafts.Rev, snap.DraftRev) }

// call is a request in hand, with the session or the inbox that its page shows.
type call struct {
	request
	server *server
	page   screen
	// scripted is set if it came with the token, and so is not the person's own.
	scripted bool
}

// postAction serves both a session's page and the inbox, whose address names no session.
func (s *server) postAction(w http.ResponseWriter, r *http.Request) (err error) {
	c := call{server: s}
	_, c.scripted = bearerToken(r)
	if err := readJSON(r, &c.request); err != nil {
		return err
	}
	action, known := actionTable()[c.Do]
	switch {
	case !known:
		err = problemf(http.StatusBadRequest, "%.40q is not an action. Reload the page.", c.Do)
	case r.PathValue("session") != "":
		c.page.Snapshot, err = s.load(r)
	case action.spansSessions:
		c.page = s.loadInbox(state.ParseItem("", string(c.Thread)).Session, nil)
	default:
		err = problemf(http.StatusBadRequest, "%.40q is done in one session, and not in the inbox.", c.Do)
	}
	if err != nil {
		return err
	}
	resp, err := action.run(c)
	if err != nil {
		return err
	}
	return writeJSON(w, http.StatusOK, resp)
}

func (c call) do(p state.Part) (*state.Outcome, error) {
	p.Actions = append([]state.Action{c.Burst}, p.Actions...)
	if !c.scripted {
		p.Actions = append([]state.Action{state.ByHand{}}, p.Actions...)
	}
	return c.server.store.Do(p.Session, state.Browser, p.Actions...)
}

// apply does actions in the page's session.
func (c call) apply(actions ...state.Action) (response, error) {
	if c.Beside != "" {
		actions = append(actions, state.Beside{Thread: c.Beside})
	}
	outcome, err := c.do(state.Part{Session: c.page.Ref, Actions: actions})
	if err != nil {
		return response{}, err
	}
	resp := response{Clock: draftClock(outcome.Snapshot), Decided: outcome.Decided, Step: outcome.Step, outcome: outcome}
	resp.Said = cmp.Or(outcome.Said, present.Decided(outcome))
	resp.Go = string(outcome.Started)
	resp.Text, _ = outcome.Drafts.Of(c.Thread).TextAt(c.Anchor)
	return resp, nil
}

func (c call) showAgent(t *state.Thread) (response, error) {
	if c.server.options.ShowAgent == nil {
		return response{}, problemf(http.StatusConflict, "No agent's terminal can be reached from here.")
	}
	if err := c.server.options.ShowAgent(c.page.AgentOf(t)); err != nil {
		return response{}, problemf(http.StatusConflict, "%v", err)
	}
	return response{Said: "The terminal now shows this thread's agent."}, nil
}

func (c call) wakeAgent() (response, error) {
	if c.server.options.Wake == nil {
		return response{}, problemf(http.StatusConflict, "No agent can be woken from here.")
	}
	said, err := c.server.options.Wake(present.ToWake(c.page.all(), c.page.Snapshot).Ref)
	if err != nil {
		return response{}, problemf(http.StatusConflict, "%v", err)
	}
	return response{Said: said}, nil
}
