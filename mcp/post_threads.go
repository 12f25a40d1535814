package mcp

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/yourcall-mcp/yourcall/state"
)

var (
	formatField  = field{name: "format", kind: str, enum: []string{"markdown", "mermaid", "html"}}
	tagsField    = field{name: "tags", kind: str, list: true}
	repliesField = field{name: "quick_replies", kind: str, list: true}
	summaryField = field{name: "summary", kind: str, about: "Pinned above the list"}
	waitField    = field{name: "wait", kind: boolean, about: "Then wait for the answers"}
)

func optionFields(labelRequired bool) []field {
	return []field{
		{name: "label", kind: str, required: labelRequired},
		{name: "description", kind: str},
		{name: "pros", kind: str, list: true},
		{name: "cons", kind: str, list: true},
		{name: "body", kind: str},
		formatField,
		{name: "recommended", kind: boolean},
		{name: "node", kind: str},
	}
}

func postThreads() tool {
	return tool{
		name: "post_threads",
		about: "Show the user findings, questions or design choices, a thread each, to answer with one key. " +
			"quick_replies suit findings (Fix, Skip); options suit designs. Bodies are Markdown (diff and mermaid fences are drawn), " +
			"Mermaid, or HTML with Tailwind. An option's body is its mock-up; its node is its id in the thread's diagram. Safe to retry.",
		fields: []field{
			{name: "threads", kind: object, list: true, required: true, fields: []field{
				{name: "title", kind: str, required: true},
				{name: "body", kind: str},
				formatField,
				tagsField,
				{name: "location", kind: str, about: "path:12 or path:12-20; the lines are shown"},
				repliesField,
				{name: "options", kind: object, list: true, fields: optionFields(true)},
				{name: "multi", kind: boolean, about: "Allow several choices"},
				{name: "key", kind: str, about: "Posting a key again updates its thread"},
			}},
			{name: "quick_replies", kind: str, list: true, about: "For threads that give none"},
			summaryField,
			waitField,
		},
		run: runPostThreads,
	}
}

func runPostThreads(c *call) (reply, error) {
	var changes []state.Change
	for _, t := range c.args.objects("threads") {
		post := state.Post{
			Key: t.text("key"), Title: t.text("title"), Body: t.text("body"), Format: state.Format(t.text("format")),
			Tags: t.texts("tags"), Location: t.text("location"), QuickReplies: t.texts("quick_replies"),
			Options: optionChanges(t), Multi: t.flag("multi"),
		}
		if len(post.QuickReplies) == 0 {
			post.QuickReplies = c.args.texts("quick_replies")
		}
		changes = append(changes, post)
	}
	if len(changes) == 0 {
		return reply{}, errors.New("threads is empty. Give at least one, each with a title.")
	}
	if summary := c.args.text("summary"); summary != "" {
		changes = append(changes, state.SetSummary{Text: summary})
	}
	applied, err := c.agent.Apply(c.agent.Current(), changes...)
	if err != nil {
		return reply{}, err
	}
	return c.summon(reply{text: joinLines(c.report(applied), c.covered(applied))}, c.args.flag("wait"), applied), nil
}

func optionChanges(thread args) []state.OptionChange {
	var changes []state.OptionChange
	for _, o := range thread.objects("options") {
		change := state.OptionChange{
			ID: o.text("id"), Label: o.text("label"), Description: o.text("description"), Pros: o.texts("pros"), Cons: o.texts("cons"),
			Body: o.text("body"), Format: state.Format(o.text("format")), Node: o.text("node"),
			Status: state.OptionStatus(o.text("status")), Reason: o.text("reason"),
		}
		if session, id, ok := strings.Cut(change.ID, "/"); ok && strings.HasPrefix(strings.ToLower(thread.text("id")), strings.ToLower(session)+"/") {
			change.ID = id
		}
		if change.Status == "" && o.flag("recommended") {
			change.Status = state.Recommended
		}
		changes = append(changes, change)
	}
	return changes
}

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
	return strings.Join(sentences, " ")
}
