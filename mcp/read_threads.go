package mcp

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/text"
)

func readThreads() tool {
	return tool{
		name:  "read_threads",
		about: "List threads a line each, or read some in full with their conversation.",
		fields: []field{
			{name: "ids", kind: str, list: true, about: "These in full"},
			{name: "filter", kind: str, about: "Words, tag:x, is:open|unanswered|waiting|done|deferred|resolved"},
			{name: "notes", kind: boolean, about: "Add the user's notes"},
			{name: "page", kind: number},
		},
		readOnly: true,
		run:      runReadThreads,
	}
}

func runReadThreads(c *call) (reply, error) {
	var parts []string
	for _, id := range c.args.texts("ids") {
		at, err := c.locate(id)
		if err != nil {
			return reply{}, err
		}
		session, err := c.agent.Read(at.Session)
		if err != nil {
			return reply{}, err
		}
		t, err := c.Store.Thread(session, at.Thread)
		if err != nil {
			return reply{}, err
		}
		if whole := c.describe(session, t); !slices.Contains(parts, whole) {
			parts = append(parts, whole)
		}
	}
	session, err := c.agent.Read(c.agent.Current())
	if err != nil && (len(parts) == 0 || c.args.flag("notes")) {
		return reply{}, err
	}
	if len(parts) == 0 {
		list, err := c.listThreads(session, c.args.text("filter"))
		if err != nil {
			return reply{}, err
		}
		parts = append(parts, list)
	}
	if c.args.flag("notes") {
		parts = append([]string{c.listNotes(session)}, parts...)
	}
	return c.paged(strings.Join(parts, "\n\n"))
}

// listThreads gives a line for each thread. Only a filter reaches into the archive.
func (c *call) listThreads(session *state.Session, filterText string) (string, error) {
	filter, err := state.ParseFilter(filterText)
	filtered := strings.TrimSpace(filterText) != ""
	if err == nil {
		session, err = c.Store.Widen(session, filter)
	}
	if err != nil {
		return "", err
	}
	lines := c.laneLines(session, session.Lanes(filter))
	switch {
	case len(lines) == 0 && filtered:
		return "No thread matches that filter.", nil
	case len(lines) == 0:
		lines = append(lines, "There are no threads.")
	case session.Archived > 0 && !filtered:
		lines = append(lines, fmt.Sprintf("%d older resolved threads are archived; ids and filters find them.", session.Archived))
	}
	if session.Summary != "" && !filtered {
		lines = append([]string{"Summary:", quote(session.Summary)}, lines...)
	}
	return strings.Join(lines, "\n"), nil
}

func (c *call) laneLines(session *state.Session, lanes [4][]*state.Thread) []string {
	var lines []string
	for _, threads := range lanes {
		// What the agent has finished is in the waiting lane, but does not wait on it.
		groups := map[string][]string{}
		for _, t := range threads {
			groups[groupOf(t)] = append(groups[groupOf(t)], c.headline(session, t))
		}
		for _, name := range slices.Sorted(maps.Keys(groups)) {
			lines = append(lines, fmt.Sprintf("%s (%d):", name, len(groups[name])))
			lines = append(lines, groups[name]...)
		}
	}
	return lines
}

// groupOf names a thread's lane as the agent sees it.
func groupOf(t *state.Thread) string {
	if t.Lane() == state.WaitingLane && !t.Owed() {
		return "Done, for the user to check"
	}
	return [...]string{"Unanswered", "Answered, waiting on the agent", "Deferred", "Resolved"}[t.Lane()]
}

func (c *call) listNotes(session *state.Session) string {
	lines := []string{fmt.Sprintf("Notes (%d), newest first:", len(session.Notes))}
	for _, n := range slices.Backward(session.Notes) {
		lines = append(lines, fmt.Sprintf("Note via %s, %s:", cmp.Or(n.Via, "import"), ago(n.At)), c.content(n.Text, nil, n.Images))
	}
	return text.JoinLines(lines...)
}
