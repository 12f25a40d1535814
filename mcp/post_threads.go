package mcp

import (
	"errors"
	"slices"
	"strings"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/text"
)

var (
	formatField  = field{name: "format", kind: str, enum: []string{"markdown", "mermaid", "html"}}
	tagsField    = field{name: "tags", kind: str, list: true}
	repliesField = field{name: "quick_replies", kind: str, list: true}
	summaryField = field{name: "summary", kind: str, about: "Pinned above the list"}
	waitField    = field{name: "wait", kind: boolean, about: "Then wait for the answers"}
	stepsField   = field{name: "walkthrough", kind: object, list: true, fields: []field{
		{name: "location", kind: str, required: true}, {name: "text", kind: str, required: true},
	}}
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
		about: "Show the user findings, questions, design choices, a plan or a diff, a thread each. " +
			"quick_replies suit findings (Fix, Skip); options suit designs. Bodies are Markdown (diff and mermaid fences are drawn), " +
			"Mermaid, or HTML with Tailwind and daisyUI 5 (data-theme picks a theme; no scripts run). An option's body is its mock-up, and node its id in the diagram. " +
			"An image's path in one is drawn. Give a plan or a screenshot as file, and paste nothing of a file or diff: the user comments on it, and approves or requests changes. " +
			"A walkthrough explains a diff at its lines, in the order to read it.",
		fields: []field{
			{name: "threads", kind: object, list: true, required: true, fields: []field{
				{name: "title", kind: str, required: true},
				{name: "body", kind: str},
				formatField,
				tagsField,
				{name: "location", kind: str, about: "path:12-20; the lines are shown"},
				{name: "file", kind: str, about: "A path to review"},
				{name: "diff", kind: str, about: "uncommitted, staged, branch, turn, a commit or A..B"},
				{name: "paths", kind: str, list: true, about: "Git pathspecs that limit the diff"},
				stepsField,
				repliesField,
				{name: "options", kind: object, list: true, fields: optionFields(true)},
				{name: "multi", kind: boolean, about: "Allow several choices"},
				{name: "key", kind: str, about: "Posting it again updates the thread"},
			}},
			{name: "quick_replies", kind: str, list: true, about: "For threads that give none"},
			summaryField,
			waitField,
		},
		inRound: true,
		run:     runPostThreads,
	}
}

func runPostThreads(c *call) (reply, error) {
	var changes []state.Change
	threads := c.args.objects("threads")
	reviews := func(t args) bool { return t.text("file")+t.text("diff") != "" }
	onlyReviews := !slices.ContainsFunc(threads, func(t args) bool { return !reviews(t) })
	for _, t := range threads {
		post := state.Post{
			Key: t.text("key"), Title: t.text("title"), Body: t.text("body"), Format: state.Format(t.text("format")),
			Tags: t.texts("tags"), Location: t.text("location"), QuickReplies: t.texts("quick_replies"),
			Options: optionChanges(t), Multi: t.flag("multi"), File: t.text("file"), Diff: t.text("diff"), Paths: t.texts("paths"),
			Walkthrough: givenSteps(t),
		}
		// Beside findings, the call's replies are theirs, and a review keeps its own two.
		if len(post.QuickReplies) == 0 && (onlyReviews || !reviews(t)) {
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
	return c.summon(reply{text: text.JoinLines(c.report(applied), c.covered(applied))}, c.args.flag("wait"), applied), nil
}

// givenSteps returns nil only for an absent list.
func givenSteps(thread args) []state.GivenStep {
	if !thread.has("walkthrough") {
		return nil
	}
	steps := []state.GivenStep{}
	for _, s := range thread.objects("walkthrough") {
		steps = append(steps, state.GivenStep{Location: s.text("location"), Text: s.text("text")})
	}
	return steps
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
