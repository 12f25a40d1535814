package web

import (
	"net/http"
	"regexp"
	"strings"

	"github.com/yourcall-mcp/yourcall/state"
)

// consequenceView is what sending a draft will do besides adding its message.
type consequenceView struct {
	state.Consequence
	// Askers are the teammates who will get it, and Lost is why it is held, if a decision is the cause.
	Askers, Lost string
}

func (s *server) consequenceView(snap *state.Snapshot, t *state.Thread) consequenceView {
	return consequenceView{s.store.Consequence(snap, t), askersOf(t, 3), t.LostDecision(snap.Drafts.Of(t.ID))}
}

// Sentence is the heading with a capital.
func (c consequenceView) Sentence() string {
	heading := c.Heading()
	if heading == "" {
		return ""
	}
	return strings.ToUpper(heading[:1]) + heading[1:]
}

// teamActions returns the actions for what only a teammate's question or a decision takes.
func (s *server) teamActions(snap *state.Snapshot, r request) ([]state.Action, error) {
	switch r.Do {
	case "ask-back", "answer":
		return []state.Action{state.AskBack{Thread: r.Thread, Off: r.Do == "answer"}}, nil
	case "keep-decision", "change-decision":
		return []state.Action{state.KeepDecision{Thread: r.Thread, Off: r.Do == "change-decision"}}, nil
	case "restore":
		return []state.Action{state.Restore{Decision: r.Decision}}, nil
	case "uphold":
		return []state.Action{state.Uphold{Decision: r.Decision}}, nil
	case "cancel-decision":
		var drops []state.Action
		for _, key := range decisionKeys(r.Decision) {
			drops = append(drops, state.Jot{Key: key})
		}
		return drops, nil
	}
	_, err := s.store.SendCorrection(snap.Project, state.Browser, r.Decision)
	return nil, err
}

// signInCommand signs a browser in and leads back to the session that it asked for.
func signInCommand(r *http.Request) string {
	// Only what a session's id can hold goes into a line that will be pasted into a shell.
	if found := regexp.MustCompile(`^/s/([a-z0-9][a-z0-9-]{0,99})(/|$)`).FindStringSubmatch(r.URL.Path); found != nil {
		return "yourcall open --session " + found[1]
	}
	return "yourcall open"
}
