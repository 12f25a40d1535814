package hook_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
	"github.com/yourcall-mcp/yourcall/state"
)

// status writes the file in which Claude Code says what it is at. The test's own process stands for the client.
func (r *replay) status(dir, status string) {
	r.t.Helper()
	var file Object
	Must(r.t, json.Unmarshal([]byte(Sample(r.t, "hooks/claude-status-idle.json")), &file))
	file["sessionId"], file["status"] = "one", status
	data, err := json.Marshal(file)
	Must(r.t, err)
	r.Write(filepath.Join(r.UserDir, dir, "sessions", strconv.Itoa(os.Getpid())+".json"), string(data))
}

func TestEscShowsInTheTranscript(t *testing.T) {
	forEachClient(t, func(_ *testing.T, r *replay) {
		r.serve().writes(r.escaped()) // An earlier turn's.
		r.turn = "second"
		r.play(r.prompt("Build it"), r.asks())
		r.writes(r.said("I will look."), r.escaped())
		r.UntilDoing(state.DoingInterrupted, "")
		r.wantThread("Build it", "I will look.")
	})
}

func TestClaudesStatusTellsOfYesAndOfEsc(t *testing.T) {
	r := newReplay(t, "claude")
	r.Env = append(r.Env, "CLAUDE_CONFIG_DIR="+filepath.Join(r.UserDir, "elsewhere"))
	r.serve().play(r.prompt("Build it"), r.asks())
	r.status("elsewhere", "busy")
	r.UntilDoing(state.DoingWork, "Build it")
	r.status("elsewhere", "idle")
	r.UntilDoing(state.DoingInterrupted, "")
}

func TestYesShowsWhileTheCommandStillRuns(t *testing.T) {
	forEachClient(t, func(t *testing.T, r *replay) {
		command := "read answer; echo " + r.Project
		input := Object{"command": command}
		r.serve().play(r.prompt("Build it"), r.asks("tool_input", input, "details", input))
		r.is(state.DoingPermission, "read answer")
		if r.client == "claude" {
			r.writes(claudeSays("assistant", Object{"type": "tool_use", "id": "c1", "name": "Bash", "input": input}),
				Object{"type": "call-started", "toolUseId": "c1"})
		} else {
			running := exec.Command("/bin/sh", "-c", command)
			running.Env = []string{"CODEX_THREAD_ID=one"}
			in, err := running.StdinPipe()
			Must(t, err)
			Must(t, running.Start())
			defer func() { in.Close(); _ = running.Wait() }()
		}
		r.UntilDoing(state.DoingWork, "Build it")
	})
}

func TestTheWaitingHookLooksAfterAClaudeWithNoServer(t *testing.T) {
	r := newReplay(t, "claude")
	prompt := r.prompt("Build it")
	r.play(prompt)
	waiting := r.StartHook(prompt, "--wait")
	r.writes(r.escaped())
	waiting.EndsSilently()
	r.is(state.DoingInterrupted, "")
}

func TestASendWakesClaudeAfterEscOrAnError(t *testing.T) {
	t.Parallel()
	for name, end := range map[string]func(*replay){
		"status":     func(r *replay) { r.status(".claude", "idle") },
		"transcript": func(r *replay) { r.writes(r.escaped()) },
		"rate limit": func(r *replay) { r.play(r.event("StopFailure-rate_limit")) },
	} {
		for _, builtin := range []string{"auto", "off"} {
			t.Run(name+" "+builtin, func(t *testing.T) {
				r := newReplay(t, "claude")
				r.builtin(builtin)
				r.serve().server.Call("post_threads", TwoSecrets)
				prompt := r.prompt("Build it")
				r.play(prompt)
				waiting := r.StartHook(prompt, "--wait")
				r.UntilWaiting(waiting)
				r.play(r.asks())
				end(r)
				r.Run("reply", "T1", "--choose", "1")
				waiting.Output() // The test gives up long before the waiter would stop believing in the turn.
				Contains(t, waiting.Errors.String(), "feedback is waiting (T1)")
			})
		}
	}
}

func TestAViewLooksAfterAnAgentWithNoServer(t *testing.T) {
	r := newReplay(t, "gemini")
	tm := r.Terminal(120, 30)
	inbox := tm.Start(Binary(), "inbox")
	r.play(r.prompt("Build it"))
	tm.See(inbox, "gemini · working")
	r.writes(r.escaped())
	tm.See(inbox, "gemini · interrupted")
}
