package present

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/lists"
	"github.com/yourcall-mcp/yourcall/state/text"
)

// Labels returns the words for some of a thread's choices.
func Labels(t *state.Thread, choices []string) string {
	return strings.Join(lists.Map(choices, t.Label), ", ")
}

// Verb says what staging that status does, or is "" for none.
func Verb(status state.Status) string {
	return map[state.Status]string{state.Resolved: "Resolve", state.Deferred: "Defer", state.Open: "Reopen"}[status]
}

// Delivery is the word for how far something that was sent has got, and what that means.
func Delivery(d state.Delivery) (word, meaning string) {
	words := [...][2]string{
		state.Saved:     {"sent", "it goes with the agent's next call"},
		state.Handed:    {"delivered", "it was in one of the agent's results"},
		state.Confirmed: {"confirmed", "the agent has said that it read it"},
	}[d]
	return words[0], words[1]
}

// Meaning explains a mark, in the help of both views.
func (m Mark) Meaning() string {
	return map[Mark]string{
		Unread: "needs you", Staged: "staged: saved, and not sent yet", Held: "changed since you answered, so that answer is not sent",
		Waiting: "waiting on the agent", Working: "the agent is working on it", Done: "ready to check", Deferred: "deferred", Resolved: "resolved",
		Prompting: "asks for a permission, in its own terminal", AtRest: "an agent's last turn, which needs nothing",
	}[m]
}

// Rank says where a choice stands among several, as in "2nd", so that their order can serve
// as a ranking. It is "" unless value is one of at least two choices.
func Rank(choices []string, value string) string {
	n := slices.Index(choices, value) + 1
	if n == 0 || len(choices) < 2 {
		return ""
	}
	suffix := "th"
	if last := n % 10; 1 <= last && last <= 3 && n%100/10 != 1 {
		suffix = [...]string{"st", "nd", "rd"}[last-1]
	}
	return strconv.Itoa(n) + suffix
}

// Names lists at most that many, and counts the rest.
func Names(names []string, most int) string { return text.Few(names, most, "other") }

// Brief returns the start of a text, on one line.
func Brief(s string) string {
	const most = 120
	return text.Cut(strings.Join(strings.Fields(s[:min(len(s), 8*most)]), " "), most)
}

// NotFetched follows the link that stands for an image on the web.
const NotFetched = "on the web, so not fetched"

// AgesLast is how long a view may show an age before drawing it again.
const AgesLast = 15 * time.Second

// shortAge is a length of time in a few characters: <1m, 12m, 3h or 9d.
func shortAge(d time.Duration) string {
	const day = 24 * time.Hour
	switch {
	case d < time.Minute:
		return "<1m"
	case d < time.Hour:
		return fmt.Sprintf("%dm", d/time.Minute)
	case d < 2*day:
		return fmt.Sprintf("%dh", d/time.Hour)
	}
	return fmt.Sprintf("%dd", d/day)
}

// join leaves out the pieces that are empty.
func join(gap string, pieces ...string) string {
	return strings.Join(slices.DeleteFunc(pieces, func(s string) bool { return s == "" }), gap)
}
