package hook

import (
	"bytes"
	"encoding/json"
	"os"
	"slices"
	"strings"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/repo"
)

const (
	codexQuestions = "request_user_input"
	// codexApproval is the prompt that Codex's dialog sends for an approved plan.
	codexApproval = "Implement the plan."
)

// codexDialog returns the dialog that Codex is about to show, if there is one to post.
func (h Handler) codexDialog(e Event) (dialog, error) {
	switch {
	case e.Name == "PreToolUse" && e.Tool == codexQuestions && h.Builtin == BuiltinAll:
		return h.hiddenQuestions(e, func(message string) any {
			return map[string]any{"hookSpecificOutput": map[string]string{
				"hookEventName": e.Name, "permissionDecision": "deny", "permissionDecisionReason": message,
			}}
		})
	case e.Name == "PreToolUse" && e.Tool == codexAsides:
		return codexAsideDialog(e)
	case e.occasion() == onStop:
		if plan := codexPlan(e); plan != "" {
			return h.hiddenPlan(e, plan, "", func(message string) any { return map[string]string{"decision": "block", "reason": message} })
		}
	}
	return dialog{}, nil
}

// codexPlan returns the plan that the turn is ending with, if any. Only the transcript has it.
func codexPlan(e Event) string {
	const lookBack = 2 << 20 // The plan is among the last entries, twice.
	tail := readFrom(e.Transcript, max(0, fileSize(e.Transcript)-lookBack))
	if !bytes.Contains(tail, []byte(`"Plan"`)) {
		return ""
	}
	for _, line := range slices.Backward(bytes.Split(tail, []byte("\n"))) {
		var entry struct {
			Payload struct {
				Type, Role string
				Turn       string `json:"turn_id"`
				Item       struct{ Type, Text string }
			}
		}
		_ = json.Unmarshal(line, &entry) // Most entries have another shape, and the first may be cut.
		switch p := entry.Payload; {
		case p.Type == "item_completed" && p.Item.Type == "Plan" && p.Turn == e.Turn:
			return p.Item.Text
		case p.Type == "task_started", p.Type == "message" && p.Role == "user":
			return "" // A plan from before the person, or a hook, last spoke has been posted.
		}
	}
	return ""
}

// codexPlanInChat reads the answer to the plan's dialog from the prompt that follows it.
func (e Event) codexPlanInChat() []state.ChatAnswer {
	if strings.TrimSpace(e.Prompt) != codexApproval {
		return nil
	}
	return []state.ChatAnswer{{Labels: []string{state.Approve}, Took: planApproved}}
}

// startedByExec reports whether a transcript is that of `codex exec`. Its first entry says so, ahead of the long instructions.
func startedByExec(transcript string) bool {
	f, _, err := repo.OpenRegular(os.OpenFile, transcript, 0)
	if err != nil {
		return false
	}
	defer f.Close()
	start := make([]byte, 2<<10)
	n, _ := f.Read(start) // What could be read will do.
	return mentions(start[:n], `"originator":"codex_exec"`)
}
