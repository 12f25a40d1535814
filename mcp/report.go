package mcp

import (
	"fmt"
	"slices"
	"strings"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/lists"
	"github.com/yourcall-mcp/yourcall/state/text"
)

// report says what became of each thread, in the call's order.
func (c *call) report(applied *state.Applied) string {
	var ids [3][]string
	for _, result := range applied.Results {
		var notes []string
		if t := applied.Thread(result.Thread); t == nil {
			notes = append(notes, "resolved")
		} else if n := len(t.Options); result.Effect == state.Posted && n > 1 {
			notes = append(notes, fmt.Sprintf("options %s to %s", t.Options[0].ID, t.Options[n-1].ID))
		} else if result.Effect == state.Unchanged && !t.Unanswered() {
			notes = append(notes, strings.ToLower(t.Lane().String()))
		}
		if result.Round > 1 {
			notes = append(notes, fmt.Sprint("round ", result.Round))
		}
		for _, id := range result.Added {
			notes = append(notes, "added "+string(id))
		}
		name := c.qualify(applied.ID, string(result.Thread))
		if len(notes) > 0 {
			name += " (" + strings.Join(notes, ", ") + ")"
		}
		if !slices.Contains(ids[result.Effect], name) {
			ids[result.Effect] = append(ids[result.Effect], name)
		}
	}
	var sentences []string
	for effect, lead := range [...]string{state.Posted: "Posted", state.Updated: "Updated", state.Unchanged: "Already as given:"} {
		if len(ids[effect]) > 0 {
			sentences = append(sentences, lead+" "+capped(ids[effect], 4<<10)+".")
		}
	}
	return text.JoinLines(strings.Join(sentences, " "), c.remarks(applied))
}

// remarks say what the agent can still mend before the person looks.
func (c *call) remarks(applied *state.Applied) string {
	const most = 4 << 10
	var lines []string
	for _, result := range applied.Results {
		if len(result.Untouched) > 0 {
			lines = append(lines, fmt.Sprintf("Untouched: %s. On %s, the user will see that these comments got neither a change nor a reply (comments, in update_threads).",
				capped(lists.Strings(result.Untouched), most), c.qualify(applied.ID, string(result.Thread))))
		}
		if len(result.Unreverted) > 0 {
			lines = append(lines, fmt.Sprintf("Not reverted: %s. On %s, the user will see that these have changed, but are not back as they were.",
				capped(lists.Strings(result.Unreverted), most), c.qualify(applied.ID, string(result.Thread))))
		}
	}
	for _, result := range applied.Results {
		for _, warning := range result.Warnings {
			lines = append(lines, c.qualify(applied.ID, string(result.Thread))+": "+line(warning))
		}
	}
	for _, warning := range applied.Warnings {
		lines = append(lines, line(warning))
	}
	return joinWithin(lines, "\n", most, "\nAnd %d more such lines.")
}

func leavesUntouched(a *state.Applied) bool {
	return slices.ContainsFunc(a.Results, func(r state.Result) bool { return len(r.Untouched)+len(r.Unreverted) > 0 })
}

func changesThreads(a *state.Applied) bool {
	return slices.ContainsFunc(a.Results, func(r state.Result) bool { return r.Effect != state.Unchanged })
}
