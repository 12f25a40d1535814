package hook_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
	"github.com/yourcall-mcp/yourcall/state"
)

// replay is a client whose events are recorded ones, and whose transcript the test writes.
type replay struct {
	*World
	t      *testing.T
	client string
	server *Agent
	// turn is the id that its events carry.
	turn       string
	transcript string
}

// newReplay has no server, and no Codex but one that notes its arguments.
func newReplay(t *testing.T, client string) *replay {
	t.Parallel()
	r := &replay{World: NewWorld(t), t: t, client: client, turn: "first"}
	r.transcript = filepath.Join(r.UserDir, "transcript.jsonl")
	bin := t.TempDir()
	r.Script(filepath.Join(bin, "codex"), `echo "$*" >>"$HOME/queued"; test ! -e "$HOME/broken"`)
	r.Env = append(r.Env, "PATH="+bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	return r
}

func served(t *testing.T, client string) *replay { return newReplay(t, client).serve() }

func (r *replay) serve() *replay {
	if r.client == "claude" {
		r.server = r.ClaudeIn("one")
	} else {
		r.server = r.Agent(r.client)
	}
	Eventually(r.t, "the server to show itself", func() bool { return len(state.NewStore(r.Home).Agents()) > 0 })
	return r
}

func (r *replay) builtin(value string) { r.Env = append(r.Env, "YOURCALL_BUILTIN="+value) }

func forEachClient(t *testing.T, test func(*testing.T, *replay)) {
	t.Parallel()
	for _, client := range []string{"claude", "codex", "gemini"} {
		t.Run(client, func(t *testing.T) { test(t, newReplay(t, client)) })
	}
}

// event returns a recorded event of the client's, moved to this project, turn and moment.
func (r *replay) event(name string, fields ...any) Object {
	r.t.Helper()
	data, err := json.Marshal(r.Recorded(r.client+"-"+name, "transcript_path", r.transcript))
	Must(r.t, err)
	var event Object
	Must(r.t, json.Unmarshal([]byte(strings.ReplaceAll(string(data), "/home/user/proj", r.Project)), &event))
	for field, value := range map[string]string{"prompt_id": r.turn, "turn_id": r.turn, "timestamp": now()} {
		if event[field] != nil {
			event[field] = value
		}
	}
	for pair := range slices.Chunk(fields, 2) {
		event[pair[0].(string)] = pair[1]
	}
	return event
}

func now() string { return time.Now().UTC().Format(time.RFC3339Nano) }

// play runs the hook on each event. It must have nothing to say.
func (r *replay) play(events ...Object) {
	r.t.Helper()
	for _, event := range events {
		r.StartHook(event, "--client", r.client).EndsSilently()
	}
}

// pick returns the client's among the values for Claude Code, Codex and Gemini CLI.
func (r *replay) pick(claude, codex, gemini string) string {
	return map[string]string{"claude": claude, "codex": codex, "gemini": gemini}[r.client]
}

func (r *replay) prompt(text string) Object {
	if r.client == "gemini" {
		return r.event("AfterAgent", "hook_event_name", "BeforeAgent", "prompt", text, "prompt_response", nil)
	}
	return r.event(r.pick("UserPromptSubmit", "UserPromptSubmit-queued", ""), "prompt", text)
}

// stop is the end of a turn that had that prompt and that last block.
func (r *replay) stop(prompt, last string) Object {
	if r.client == "gemini" {
		return r.event("AfterAgent", "prompt", prompt, "prompt_response", last)
	}
	return r.event(r.pick("Stop", "Stop-three-messages", ""), "last_assistant_message", last)
}

// asks is the permission prompt for a command that starts "touch b.txt", and ran the end of that call.
func (r *replay) asks(fields ...any) Object {
	return r.event(r.pick("PermissionRequest-Bash", "PermissionRequest-Bash", "Notification-ToolPermission-exec"), fields...)
}

func (r *replay) ran() Object {
	if r.client == "gemini" {
		return r.event("AfterTool-write_file", "tool_name", "run_shell_command", "tool_input", Object{"command": "touch b.txt; sleep 4"})
	}
	return r.event(r.pick("PostToolUse-Bash-allowed-in-dialog", "PostToolUse-Bash", ""))
}

// wrote is the end of an edit tool that made new.txt.
func (r *replay) wrote() Object {
	return r.event(r.pick("PostToolUse-Write", "PostToolUse-apply_patch", "AfterTool-write_file"))
}

// writes adds entries to the transcript.
func (r *replay) writes(entries ...Object) {
	r.t.Helper()
	f, err := os.OpenFile(r.transcript, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	Must(r.t, err)
	defer f.Close()
	for _, entry := range entries {
		entry["timestamp"] = now()
		Must(r.t, json.NewEncoder(f).Encode(entry))
	}
}

func claudeSays(role string, block Object) Object {
	return Object{"type": role, "message": Object{"role": role, "content": []Object{block}}}
}

func (r *replay) codexSays(kind string, payload Object) Object {
	payload["type"], payload["turn_id"] = kind, r.turn
	return Object{"type": "event_msg", "payload": payload}
}

// said is the transcript's entry for a block of the reply.
func (r *replay) said(block string) Object {
	switch r.client {
	case "claude":
		return claudeSays("assistant", Object{"type": "text", "text": block})
	case "codex":
		return r.codexSays("item_completed", Object{"item": Object{"type": "AgentMessage", "id": block, "content": []Object{{"text": block}}}})
	}
	return Object{"type": "gemini", "id": block, "content": block}
}

// escaped is the transcript's entry for Esc.
func (r *replay) escaped() Object {
	switch r.client {
	case "claude":
		return claudeSays("user", Object{"type": "text", "text": "[Request interrupted by user for tool use]"})
	case "codex":
		return r.codexSays("turn_aborted", Object{"reason": "interrupted"})
	}
	return Object{"type": "info", "content": "Request cancelled."}
}

// is holds at once, since a hook has finished when it exits.
func (r *replay) is(want state.Doing, detail string) {
	r.t.Helper()
	if got := r.Snapshot().Agents; len(got) != 1 || got[0].Doing != want || !strings.Contains(got[0].Detail, detail) {
		r.t.Fatalf("want one agent that is %s, with %q; got %+v", want, detail, got)
	}
}

func (r *replay) wantThread(title, body string) {
	r.t.Helper()
	if t := r.OwnThread(); t.Title != title || t.Body != body {
		r.t.Fatalf("want %q with %q\ngot %q with %q", title, body, t.Title, t.Body)
	}
}

func (r *replay) show() string { return r.Run("show", string(r.OwnThread().ID)) }

func (r *replay) wantNothingKept() {
	r.t.Helper()
	if kept, _ := filepath.Glob(filepath.Join(r.Home, "turns", "*")); len(kept) > 0 || len(r.Snapshot().Threads) > 0 {
		r.t.Fatalf("kept %v:\n%s", kept, r.Run("list"))
	}
}
