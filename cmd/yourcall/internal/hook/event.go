package hook

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"strings"
	"time"
)

// Event is what Claude Code, Codex and Gemini CLI all give a hook on standard input.
type Event struct {
	Name         string `json:"hook_event_name"`
	Conversation string `json:"session_id"`
	Dir          string `json:"cwd"`
	Source       string `json:"source"`
	Turn         string `json:"turn_id"`
	// Continued means that the turn has gone on once already because of a hook.
	Continued bool `json:"stop_hook_active"`
	// Subagent is set within a helper, which must leave the feedback to its agent.
	Subagent string `json:"agent_id"`
	// Mode is the permission mode, such as "plan".
	Mode   string `json:"permission_mode"`
	Prompt string `json:"prompt"`
	// PromptID is Claude Code's alone. Other programs that run its hooks give none.
	PromptID   string `json:"prompt_id"`
	Transcript string `json:"transcript_path"`
	// Timestamp is Gemini CLI's alone. At is that time, or else when the hook started.
	Timestamp string    `json:"timestamp"`
	At        time.Time `json:"-"`

	call
	// Response is the tool's, and Server the MCP server that it belongs to.
	Response json.RawMessage       `json:"tool_response"`
	Server   struct{ Name string } `json:"mcp_server"`
	// Interrupted marks a tool that failed because the person ended the turn.
	Interrupted bool `json:"is_interrupt"`
	// Batch is the calls of one message, once all of them are over.
	Batch []call `json:"tool_calls"`
	// Notice is the kind of a notification, and Details those of a permission prompt.
	Notice  string       `json:"notification_type"`
	Details confirmation `json:"details"`

	// At the end of a turn Gemini CLI gives the WholeReply, and the others the LastMessage.
	LastMessage string           `json:"last_assistant_message"`
	WholeReply  string           `json:"prompt_response"`
	Error       string           `json:"error"`
	Tasks       []backgroundTask `json:"background_tasks"`
	// Reason says why a conversation has ended.
	Reason string `json:"reason"`
}

type backgroundTask struct{ Status string }

// turn returns the client's id for the turn, which Gemini CLI does not give.
func (e Event) turn() string { return cmp.Or(e.PromptID, e.Turn) }

const permissionRequest = "PermissionRequest"

// woken reports whether a prompt comes from the client itself, as when a hook has woken the agent.
func (e Event) woken() bool {
	prompt := strings.TrimSpace(e.Prompt)
	// Gemini CLI makes a prompt of what a hook says at the end of a turn.
	return strings.HasPrefix(prompt, "<task-notification>") || strings.HasPrefix(prompt, signature) || isWakeLine(prompt)
}

// typed returns what the person has typed of a prompt.
func (e Event) typed() string {
	if e.woken() || e.answersAside() {
		return ""
	}
	return withoutOwnLines(e.Prompt)
}

// beforeTool reports whether Codex or Gemini CLI is about to run a tool.
func (e Event) beforeTool() bool { return e.Name == "PreToolUse" || e.Name == "BeforeTool" }

// The occasions that a hook speaks on.
const (
	onStart  = "start"
	onPrompt = "prompt"
	onTool   = "tool"
	onStop   = "stop"
	// onReminder is no event's: under it the hooks note that they have mentioned an unconfirmed answer.
	onReminder = "reminder"
)

func (e Event) occasion() string {
	switch e.Name {
	case "SessionStart":
		return onStart
	case "UserPromptSubmit", "BeforeAgent":
		return onPrompt
	case "PostToolUse", "AfterTool":
		return onTool
	case "Stop", "AfterAgent":
		return onStop
	}
	return ""
}

// isWitnessed reports whether the event is one for the agent's record alone, at which a hook never speaks.
func (e Event) isWitnessed() bool {
	switch e.Name {
	case "PostToolUseFailure", "PostToolBatch", "SubagentStop":
		return true
	case "StopFailure", "Interrupt", "SessionEnd":
		return e.Subagent == ""
	case "Notification":
		return e.asksPermission()
	}
	return e.occasion() == onTool && e.Subagent != ""
}

// Read returns the client's event, and whether it is one to act on. It gives up
// on a client that sends nothing, and on a person who runs the command by hand.
func Read(ctx context.Context, in io.Reader) (Event, bool) {
	began := time.Now()
	read := make(chan Event, 1)
	go func() {
		var e Event
		_ = json.NewDecoder(in).Decode(&e) // A field of an unexpected type leaves the others read.
		read <- e
		_, _ = io.Copy(io.Discard, in)
	}()
	select {
	case e := <-read:
		e.At = began
		if at, err := time.Parse(time.RFC3339, e.Timestamp); err == nil {
			e.At = at
		}
		alsoInSubagent := e.Name == permissionRequest || e.isWitnessed() || e.beforePluginTool()
		return e, alsoInSubagent || (e.occasion() != "" || e.beforeTool()) && e.Subagent == ""
	case <-time.After(3 * time.Second):
	case <-ctx.Done():
	}
	return Event{}, false
}
