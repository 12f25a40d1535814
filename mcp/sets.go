package mcp

import (
	"fmt"
	"slices"
	"strings"

	"github.com/yourcall-mcp/yourcall/state/lists"
)

// toolSet is a group of tools that a server can be asked to offer.
type toolSet struct {
	name  string
	tools func() []tool
	// round tells the agent how to put something to the user and get the answer,
	// ask how to post one thing, and keep how to end.
	round, ask, keep string
	// updates is whether any tool changes a thread.
	updates bool
	Advice
}

// allSets is in the order of precedence: the first that is chosen leads.
func allSets() []toolSet {
	return []toolSet{{
		name: "core", tools: coreTools, updates: true,
		Advice: Advice{
			Decisions: "list_decisions", Read: "read_threads", Fetch: "wait_for_feedback with timeout_seconds 0",
			Owed: "An owed thread needs your work, then a report: one update_threads call can close many, such as all that were skipped.",
		},
		round: "A round is one call: post_threads with wait:true, a thread for each finding or question. Then act on the answers, and report with update_threads.",
		ask: "In post_threads a design choice has options, each with pros and cons, and at most one recommended; node ties an option to a node of the diagram. " +
			"A finding has a location, tags and quick_replies; a plan has its file, and a change its diff. In update_threads, progress says working or done, commit names the fix, and status resolves. " +
			"list_decisions has what the user has settled for good, and preferences stores how they like to work.",
		keep: "offer to save the plan (save_plan)",
	}, {
		name: "threads", tools: threadsTools, updates: true,
		Advice: Advice{
			Decisions: "`yourcall decisions`", Read: "list_threads with ids", Fetch: "wait_for_feedback with timeout_seconds 0",
			Owed: "An owed thread needs your work, then mark_thread_done, resolve_thread or defer_thread.",
		},
		round: "A round on the board: create_thread for each finding or question, then one wait_for_feedback. " +
			"Each answered thread is owed until add_message, mark_thread_done, resolve_thread or defer_thread.",
		ask: "In create_thread, actions are the answers that the user picks from, so give a design choice one for each option, and the pros and cons in the body. " +
			"work_on_thread and mark_thread_done show how far you are.",
		keep: "offer a record of the board (export_board)",
	}, {
		name: "brainstorm", tools: brainstormTools, Advice: Advice{Decisions: "`yourcall decisions`", Read: "get_session_response", Fetch: "list_sessions"},
		round: "start_brainstorm_session shows one question, with a diagram, a mock-up or text, and options. Once the user has answered, " +
			"get_session_response has it. These tools answer in JSON, with what the user did in the field notices.",
		ask: "Each start_brainstorm_session holds one question; put an option's pros and cons in its description. " +
			"Then end your turn: the user tells you when they have answered. set_brainstorm_preferences stores how they like to work.",
		keep: "offer to save the plan (save_plan with the session_id)",
	}}
}

// Advice is how an agent with one set of tools is told to go on. A hook must name no tool that it lacks.
type Advice struct {
	// Fetch is a call that returns the notices at once, and Read one that gives a thread in full.
	Fetch, Read string
	// Decisions lists the standing decisions.
	Decisions string
	// Owed says what to do about an owed thread, or is "" if the set has no way to report.
	Owed string
}

// AdviceFor returns the advice for the set of that name, or else for the core set.
func AdviceFor(name string) Advice { return chosenSets([]string{name})[0].Advice }

// ToolNames returns the name of every tool that [Serve] can offer.
func ToolNames() []string {
	return lists.Map(toolsOf(allSets()), func(t tool) string { return t.name })
}

// ParseToolSets reads names of tool sets, separated by commas.
func ParseToolSets(text string) ([]string, error) {
	valid := lists.Map(allSets(), func(set toolSet) string { return set.name })
	names := strings.Fields(strings.ReplaceAll(strings.ToLower(text), ",", " "))
	if len(names) == 0 || slices.ContainsFunc(names, func(name string) bool { return !slices.Contains(valid, name) }) {
		return nil, fmt.Errorf("must be one or more of %s, not %q", strings.Join(valid, ", "), excerpt(text))
	}
	return names, nil
}

func chosenSets(names []string) []toolSet {
	sets := slices.DeleteFunc(allSets(), func(set toolSet) bool { return !slices.Contains(names, set.name) })
	if len(sets) == 0 {
		return allSets()[:1]
	}
	return sets
}

// toolsOf lists each name once. Of two tools with one name the later is kept: it takes the other's arguments too.
func toolsOf(sets []toolSet) []tool {
	var tools []tool
	for _, set := range sets {
		for _, t := range set.tools() {
			tools = append(slices.DeleteFunc(tools, func(have tool) bool { return have.name == t.name }), t)
		}
	}
	return tools
}

// instructions state facts, since some clients distrust orders in tool text.
func instructions(sets []toolSet) string {
	paragraphs := []string{
		// Some clients show the model only this line.
		"yourcall is the place for three or more findings or questions, a choice between designs, or a plan or diff to review: " +
			"the user answers in a pane beside you, with a key each.",
		`One quick question belongs in the chat. When the user says "brainstorm", "plan", "think through" or "how do we", ` +
			"post without asking first, and at the end " + sets[0].keep + ".",
	}
	for _, set := range sets {
		paragraphs = append(paragraphs, set.round)
	}
	return strings.Join(append(paragraphs,
		`Every result starts with what the user did, such as [User eliminated 'X' via terminal]. Lines that start with "> " are their words (in a suggestion, new text that you have yet to apply), and with "| " the source that they mean. `+
			"Words outrank the choice that they come with. "+
			"A result with such notices ends with a receipt; passing it as ack in the next call stops them repeating.",
		"Only the user answers. A wait that runs out is not approval: wait again, or end your turn. Answers are kept, and arrive with the next call.",
	), "\n\n")
}
