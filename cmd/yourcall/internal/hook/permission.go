package hook

import (
	"cmp"
	"context"
	"io"

	"github.com/yourcall-mcp/yourcall/state"
)

// confirmation is what Gemini CLI says of a permission prompt.
type confirmation struct{ Type, Title, Command, FilePath, ServerName, ToolName string }

func (c confirmation) describe(dir string) string {
	switch {
	case c.Command != "":
		return labelled("Shell", c.Command)
	case c.FilePath != "":
		return labelled("Edit", within(dir, c.FilePath))
	case c.ToolName != "":
		return labelled(cmp.Or(c.ServerName, "Tool"), c.ToolName)
	}
	return cmp.Or(c.Title, "A tool")
}

// asksPermission holds for Gemini CLI's notice of a prompt. Its plans and questions have had an event of their own.
func (e Event) asksPermission() bool {
	return e.Notice == "ToolPermission" && !isDialog(e.Details.Type)
}

// permit serves a PermissionRequest. Claude Code runs two hooks for some: one that it waits for, which
// may post or allow, and one in the background, which only ever notes that a prompt is showing.
func (h Handler) permit(ctx context.Context, e Event, out io.Writer) (err error) {
	if h.takesUp(e) {
		if h.Background {
			return nil
		}
		var taken bool
		if taken, err = h.decide(ctx, e, out); taken {
			return err
		}
	}
	twice := h.Client == "claude" && (isDialog(e.Tool) || e.namedLikeOwnTool())
	if twice && e.Subagent != "" && !h.Background {
		return nil // A subagent's dialog is hidden for as long as this hook runs.
	}
	agent, found := h.runningAgent(e)
	h.observe(e, agent, outcome{})
	if found && h.Client == "codex" && e.Subagent != "" && h.Builtin == BuiltinOff {
		// It may show after the turn's end, and without a record nothing tells when it has closed.
		return h.Store.UpdateHooks(agent.ID, func(record *state.Hooks) { record.Wakeable = false })
	}
	return err
}
