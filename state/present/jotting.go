package present

import (
	"cmp"

	"github.com/yourcall-mcp/yourcall/state"
)

// These are the keys of half-typed texts in [state.Drafts.Jottings], so that words begun in one view are there in
// the other. A question to the agent and a decision's topic have the JotKey of [state.AskAgent] and [state.Stand].

// SubjectKey is that of what to review.
const SubjectKey = "review"

// ReasonKey is that of the reason to eliminate an option.
func ReasonKey(id state.OptionID) string { return string(id) }

// LabelKey is that of the label of the person's own option.
func LabelKey(id state.ThreadID) string { return string(id) }

// DescriptionKey is that of its description.
func DescriptionKey(id state.ThreadID) string { return string(id) + " description" }

// DecisionKey is that of the "question", "answer", "topic" or "wordings" of a decision, or with no id of a new one.
func DecisionKey(id state.DecisionID, part string) string {
	return cmp.Or(string(id), "D") + " " + part
}

// DecisionKeys are those of all its parts.
func DecisionKeys(id state.DecisionID) []string {
	return []string{DecisionKey(id, "question"), DecisionKey(id, "answer"), DecisionKey(id, "topic"), DecisionKey(id, "wordings")}
}
