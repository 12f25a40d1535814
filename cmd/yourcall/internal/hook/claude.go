package hook

import (
	"context"
	"encoding/json"
	"io"
	"os"
	"strings"
)

// Claude Code's tools that show a dialog. Its PermissionRequest hook runs while that shows.
const (
	claudePlan      = "ExitPlanMode"
	claudeQuestions = "AskUserQuestion"
)

// decision is Claude Code's answer to a PermissionRequest.
type decision struct {
	Behavior    string         `json:"behavior"`
	Message     string         `json:"message,omitempty"`
	Input       map[string]any `json:"updatedInput,omitempty"`
	Permissions []any          `json:"updatedPermissions,omitempty"`
}

func (d decision) output() any {
	return map[string]any{"hookSpecificOutput": map[string]any{"hookEventName": permissionRequest, "decision": d}}
}

// takesUp reports whether a PermissionRequest is one to decide: the two dialogs, and yourcall's own tools in plan mode.
func (h Handler) takesUp(e Event) bool {
	posts := (e.Tool == claudePlan || e.Tool == claudeQuestions) && h.Builtin != BuiltinOff && e.Subagent == "" && !unattended()
	return h.Client == "claude" && (posts || e.Mode == "plan" && e.isOwnTool())
}

// decide serves such a request, and reports whether it was allowed or posted.
func (h Handler) decide(ctx context.Context, e Event, out io.Writer) (taken bool, err error) {
	var d dialog
	switch e.Tool {
	case claudePlan:
		d, err = h.claudePlanDialog(e)
	case claudeQuestions:
		d, err = h.claudeQuestionDialog(e)
	default:
		return true, json.NewEncoder(out).Encode(decision{Behavior: "allow"}.output())
	}
	if err != nil {
		return false, err
	}
	d.over = watchTranscript(e).ended
	result, err := h.ask(ctx, e, d, out)
	if result == cancelled && ctx.Err() != nil {
		agent, _ := h.runningAgent(e)
		h.observe(e, agent, outcome{cancelled: true})
	}
	return result != unposted, err
}

// unattended reports whether Claude Code runs with nobody at it, as `claude -p` does. It
// then shows no dialog, and runs every hook in the foreground, so a hook that waited would hang it.
func unattended() bool { return strings.HasPrefix(os.Getenv("CLAUDE_CODE_ENTRYPOINT"), "sdk-") }

// input returns the tool's input, to be given back with changes.
func (e Event) input() map[string]any {
	input := map[string]any{}
	_ = json.Unmarshal(e.Input, &input) // The dialog was read from it, so it is an object.
	return input
}
