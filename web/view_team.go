package web

import (
	"net/http"
	"regexp"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/present"
)

// consequenceView is what sending a draft will do besides adding its message.
type consequenceView struct {
	state.Consequence
	// Askers are the teammates who will get it, and Lost is why it is held, if a decision is the cause.
	Askers, Lost string
	Meanings     []present.Meaning
	ImagesStay   string
	Proposals    []proposalView
}

// proposalView is the text of a decision or a rule that is staged, with a field for each part.
type proposalView struct {
	state.Proposal
	// Box is in the ids of the fields.
	Box                                    string
	TopicField, QuestionField, AnswerField jotting
}

func (s *server) consequenceView(snap *state.Snapshot, t *state.Thread) consequenceView {
	c := s.store.Consequence(snap, t)
	v := consequenceView{
		Consequence: c, Askers: askersOf(t, 3), Lost: t.LostDecision(snap.Drafts.Of(t.ID)),
		Meanings: present.Meanings(t, c), ImagesStay: present.ImagesStay(t, c),
	}
	for _, p := range c.Proposals {
		field := func(part string) jotting { return jottingOf(snap.Drafts, p.Key(part), p.Part(part)) }
		v.Proposals = append(v.Proposals, proposalView{p, proposalBox(p.Comment), field(state.TopicPart), field(state.QuestionPart), field(state.AnswerPart)})
	}
	return v
}

func proposalBox(comment string) string {
	if comment == "" {
		return "decision"
	}
	return "rule-" + digest(comment)
}

// Suspends and Keeps say what becomes of the decision.
func (c consequenceView) Suspends() bool { return c.Fate == state.Suspended }
func (c consequenceView) Keeps() bool    { return c.Fate == state.Kept }

// stand stages a decision or, given a comment's name as the key, a rule. Its response has the id of the field to go on in.
func (c call) stand(t *state.Thread) (response, error) {
	p, err := c.server.store.Precedents(c.page.Snapshot).Proposal(c.page.Snapshot, t, c.Key)
	if err != nil {
		return response{}, err
	}
	resp, err := c.apply(state.Stand{Thread: t.ID, Comment: c.Key})
	resp.Key = proposalBox(c.Key) + "-" + present.FirstPart(p)
	return resp, err
}

func (c call) oneOff(t *state.Thread) (response, error) {
	if c.Key != "" {
		return c.apply(state.Stand{Thread: t.ID, Comment: c.Key, Off: true})
	}
	action := present.OneOff(t, c.server.store.Consequence(c.page.Snapshot, t))
	if action == nil {
		return response{}, problemf(http.StatusBadRequest, "%s", present.NoDecisionStaged(t.ID))
	}
	return c.apply(action)
}

// askBack takes the meaning with the request's number, counted from 1, or else the next.
func (c call) askBack(t *state.Thread) (response, error) {
	now := c.server.store.Consequence(c.page.Snapshot, t)
	if all := present.Meanings(t, now); 0 < c.Number && c.Number <= len(all) {
		return c.apply(all[c.Number-1].Action)
	}
	return c.apply(present.NextMeaning(t, now))
}

// signInCommand signs a browser in and leads back to the session that it asked for.
func signInCommand(r *http.Request) string {
	// Only what a session's id can hold goes into a line that will be pasted into a shell.
	if found := regexp.MustCompile(`^/s/([a-z0-9][a-z0-9-]{0,99})(/|$)`).FindStringSubmatch(r.URL.Path); found != nil {
		return "yourcall open --session " + found[1]
	}
	return "yourcall open"
}
