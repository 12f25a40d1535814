package present

import (
	"cmp"

	"github.com/yourcall-mcp/yourcall/state"
)

// These are the keys of the half-typed texts in [state.Drafts.Jottings] that only views know. Others are beside [state.ReasonKey].

// SubjectKey is that of what to review.
const SubjectKey = "review"

// DecisionKey is that of the "question", "answer", "topic" or "wordings" of a decision, or with no id of a new one.
func DecisionKey(id state.DecisionID, part string) string {
	return cmp.Or(string(id), "D") + " " + part
}

// DecisionKeys are those of all its parts.
func DecisionKeys(id state.DecisionID) []string {
	return []string{DecisionKey(id, "question"), DecisionKey(id, "answer"), DecisionKey(id, "topic"), DecisionKey(id, "wordings")}
}
