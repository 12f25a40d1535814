package hook

import (
	"context"
	"encoding/json"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/yourcall-mcp/yourcall/mcp"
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

// permit serves a PermissionRequest. It decides nothing but the two dialogs, and yourcall's own tools in plan mode.
func (h Handler) permit(ctx context.Context, e Event, out io.Writer) error {
	if h.Client != "claude" {
		return nil
	}
	if e.Mode == "plan" && e.isOwnTool() {
		return json.NewEncoder(out).Encode(decision{Behavior: "allow"}.output())
	}
	if h.Builtin == BuiltinOff || e.Subagent != "" || unattended() {
		return nil
	}
	var d dialog
	var err error
	switch e.Tool {
	case claudePlan:
		d, err = h.claudePlanDialog(e)
	case claudeQuestions:
		d, err = h.claudeQuestionDialog(e)
	default:
		return nil
	}
	if err != nil {
		return err
	}
	d.over = watchTranscript(e).ended
	_, err = h.ask(ctx, e, d, out)
	return err
}

// unattended reports whether Claude Code runs with nobody at it, as `claude -p` does. It
// then shows no dialog, and runs every hook in the foreground, so a hook that waited would hang it.
func unattended() bool { return strings.HasPrefix(os.Getenv("CLAUDE_CODE_ENTRYPOINT"), "sdk-") }

// isOwnTool goes by the whole name, since another server's may start in the same way.
func (e Event) isOwnTool() bool {
	tool, ours := strings.CutPrefix(e.Tool, "mcp__yourcall__")
	return ours && (e.Server.Name == "" || e.Server.Name == "yourcall") && slices.Contains(mcp.ToolNames(), tool)
}

// input returns the tool's input, to be given back with changes.
func (e Event) input() map[string]any {
	input := map[string]any{}
	_ = json.Unmarshal(e.Input, &input) // The dialog was read from it, so it is an object.
	return input
}
