package web

import (
	"net/http"
	"regexp"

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

// signInCommand signs a browser in and leads back to the session that it asked for.
func signInCommand(r *http.Request) string {
	// Only what a session's id can hold goes into a line that will be pasted into a shell.
	if found := regexp.MustCompile(`^/s/([a-z0-9][a-z0-9-]{0,99})(/|$)`).FindStringSubmatch(r.URL.Path); found != nil {
		return "yourcall open --session " + found[1]
	}
	return "yourcall open"
}
