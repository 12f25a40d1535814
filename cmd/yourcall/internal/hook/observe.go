package hook

import (
	"cmp"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/lists"
	"github.com/yourcall-mcp/yourcall/tui/host"
)

// outcome is what a hook has made of an event, as far as the agent's record needs to know.
type outcome struct {
	// goesOn is set if the hook has made the turn go on.
	goesOn bool
	// dialog is set if the turn ends in a dialog of the client's.
	dialog bool
	// cancelled is set if the client has ended the hook, as Claude Code does when the person turns its dialog down.
	cancelled bool
}

// observe tells the agent's record of an event. Agent is its server, or zero. A failure
// is not reported: the client has had its answer, and the next event makes up for this one.
func (h Handler) observe(e Event, agent state.Presence, o outcome) {
	if !h.watches(e, agent) {
		return
	}
	t, known := h.translate(e)
	if o.cancelled {
		t = h.stopped(Event{Name: "Interrupt", Transcript: e.Transcript})
		e.At = time.Now()
	} else if !known {
		return
	}
	ref, err := h.SessionIn(cmp.Or(agent.Project, h.dirOf(e)))
	if ref.Name != "" {
		ref, err = h.Store.Find(ref.Project, "")
	}
	if err != nil {
		return
	}
	t.Client, t.Conversation, t.Session = h.Client, e.Conversation, ref
	t.Server, t.SharedServer, t.Process = agent, agent.Shared, h.process(e, agent)
	t.At, t.Turn, t.Subagent = e.At, e.turn(), e.Subagent
	t.Transcript, t.Offset = e.Transcript, fileSize(e.Transcript)
	t.GoesOn, t.Dialog = o.goesOn, o.dialog
	if t.Kind == state.TurnFailed && o.goesOn {
		t.Kind, t.Text = state.TurnEnded, ""
	}
	if t.Kind == state.AgentQuit && agent.Terminal != 0 && host.Runs(agent.Terminal) {
		t.Continues = true // Codex's daemon has dropped a conversation that its terminal has left.
	}
	if t.Kind == state.AskedPermission && h.Client == "gemini" {
		// It shows one prompt at a time, and gives no event between two of them.
		earlier := t
		earlier.Kind, earlier.At = state.PermissionAnswered, t.At.Add(-time.Nanosecond)
		_ = h.Store.Observe(earlier)
	}
	_ = h.Store.Observe(t)
}

// watches reports whether the event is from an agent that a person sits at, and whose turns are to be kept.
func (h Handler) watches(e Event, agent state.Presence) bool {
	if h.Builtin == BuiltinOff || e.Conversation == "" || h.headless(e) {
		return false
	}
	// Editors run Claude Code's hooks for agents of their own.
	return h.Client != "claude" || !inEditor() && cmp.Or(agent.Client, "claude") == "claude"
}

// headless reports whether the client runs one prompt with nobody at it.
func (h Handler) headless(e Event) bool {
	if h.Client == "claude" {
		return unattended()
	}
	return host.Launcher().IsHeadless() || h.Client == "codex" && startedByExec(e.Transcript)
}

// process returns the client's process that shows the conversation, or 0 to leave that as it is known.
func (h Handler) process(e Event, agent state.Presence) int {
	launcher := host.Launcher()
	switch occasion := e.occasion(); {
	case agent.Terminal != 0:
		return agent.Terminal
	case !launcher.IsDaemon(), agent.ID != "":
		return launcher.PID()
	case occasion == onStart, occasion == onPrompt:
		return cmp.Or(h.terminal(e), launcher.PID())
	}
	return 0
}

// translate returns what is particular to an event's kind.
func (h Handler) translate(e Event) (t state.TurnEvent, known bool) {
	switch e.Name {
	case "SessionStart":
		t = state.TurnEvent{Kind: state.AgentStarted, Continues: e.Source != "startup"}
	case "UserPromptSubmit", "BeforeAgent":
		typed := e.typed()
		t = state.TurnEvent{Kind: state.Prompted, Text: cmp.Or(typed, e.Prompt), Typed: typed != "" || e.Prompt == ""}
	case "PostToolUse", "AfterTool", "PostToolUseFailure":
		t = state.TurnEvent{Kind: state.UsedTool, Calls: h.keys(e.call), Edited: e.edited(e.Dir)}
		if e.Interrupted && e.Subagent == "" {
			t.Kind = state.TurnInterrupted
		}
	case "PostToolBatch":
		// It runs in the background, and may come after the turn's end, so it is no sign of work.
		t = state.TurnEvent{Kind: state.PermissionAnswered, Calls: h.keys(e.Batch...)}
	case permissionRequest, "PreToolUse", "BeforeTool":
		t = state.TurnEvent{Kind: state.AskedPermission, Calls: h.keys(e.call), Text: e.describe(e.Dir)}
	case "Notification":
		t = state.TurnEvent{Kind: state.AskedPermission, Calls: h.keys(e.call), Text: e.Details.describe(e.Dir)}
	case "Stop", "StopFailure", "Interrupt":
		t = h.stopped(e)
	case "AfterAgent":
		t = h.geminiStopped(e)
	case "SubagentStop":
		t = state.TurnEvent{Kind: state.SubagentEnded}
		return t, e.Subagent != ""
	case "SessionEnd":
		t = state.TurnEvent{
			Kind: state.AgentQuit, Continues: e.Reason == "clear" || e.Reason == "resume",
			// Codex and Gemini CLI give the same reason when their window is closed.
			Typed: e.Reason == "prompt_input_exit" || e.Reason == "logout",
		}
	default:
		return t, false
	}
	return t, true
}

func (h Handler) keys(calls ...call) []string {
	if h.Client == "gemini" {
		return []string{geminiCall}
	}
	return lists.Map(calls, call.key)
}

// stopped translates the end of a turn of Claude Code's or Codex's, whose event has only the last block of the reply.
func (h Handler) stopped(e Event) state.TurnEvent {
	t := state.TurnEvent{Kind: state.TurnEnded, Continues: e.Continued}
	t.Busy = slices.ContainsFunc(e.Tasks, func(task backgroundTask) bool { return task.Status == "running" || task.Status == "pending" })
	last := e.LastMessage
	switch e.Name {
	case "StopFailure":
		t.Kind, t.Text, last = state.TurnFailed, cmp.Or(last, e.Error), ""
	case "Interrupt":
		t.Kind = state.TurnInterrupted
	}
	t.Reply = func(from int64) string {
		if from < 0 {
			return last
		}
		s := story{client: h.Client, path: e.Transcript, turn: e.Turn, read: from}
		s.catchUp()
		return s.reply(last)
	}
	return t
}

// geminiStopped translates the end of a turn of Gemini CLI's. Its event has the whole reply, but runs
// the messages together, may double the last part, and does not say that the turn failed.
func (h Handler) geminiStopped(e Event) state.TurnEvent {
	t := state.TurnEvent{Kind: state.TurnEnded, Continues: e.Continued, Text: e.typed()}
	const lookBack = 64 << 10 // An error is among the last entries.
	tail := story{client: h.Client, path: e.Transcript, read: max(0, fileSize(e.Transcript)-lookBack)}
	tail.catchUp()
	given := undoubled(e.WholeReply)
	if strings.TrimSpace(e.WholeReply) == geminiSilence {
		t.Kind, t.Text, given = state.TurnFailed, "Gemini CLI got no response from the model.", ""
	}
	if tail.end != nil && tail.end.kind == state.TurnFailed {
		t.Kind, t.Text = state.TurnFailed, tail.end.reason
	}
	t.Reply = func(from int64) string {
		if from < 0 {
			return given
		}
		s := story{client: h.Client, path: e.Transcript, read: from}
		s.catchUp()
		if last := strings.TrimSpace(s.lastBlock()); last != "" && sameEnd(given, last) {
			return s.reply("")
		}
		return given
	}
	return t
}

// sameEnd reports whether two texts end in the same word, or one in a part of the other's.
func sameEnd(a, b string) bool {
	lastWord := func(s string) string { return s[strings.LastIndexAny(s, " \n")+1:] }
	a, b = lastWord(strings.TrimSpace(a)), lastWord(b)
	return strings.Contains(a, b) || strings.HasSuffix(b, a)
}

// inEditor reports whether the hook is run by VS Code's own agent.
func inEditor() bool { return os.Getenv("VSCODE_PID") != "" && os.Getenv("CLAUDE_PROJECT_DIR") == "" }
