package hook_test

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
	"github.com/yourcall-mcp/yourcall/state"
)

func TestATurnIsShownWithWhatItSaidAndChanged(t *testing.T) {
	forEachClient(t, func(t *testing.T, r *replay) {
		r.Put("a.txt", "one\n")
		r.Put("mine.txt", "one\n")
		r.Commit("Start")
		r.Put("mine.txt", "one\nthe person's line\n")
		r.serve().writes(r.said("An earlier turn."))

		r.play(r.prompt("Add a greeting"))
		r.is(state.DoingWork, "Add a greeting")
		r.writes(r.said("I will look."))
		r.play(r.asks())
		r.is(state.DoingPermission, ": touch b.txt")
		r.Put("a.txt", "one\nby the shell\n")
		r.play(r.ran())
		r.is(state.DoingWork, "Add a greeting")
		r.Put("new.txt", "hello\n")
		r.writes(r.said("1. Which name?\n2. Which port?"))
		r.play(r.wrote(), r.stop("Add a greeting", "1. Which name?\n2. Which port?"))

		r.is(state.DoingFinished, "2. Which port?")
		Contains(t, r.Run("agents", "--json"), `"finished"`, "2. Which port?")
		r.wantThread("Add a greeting", "I will look.\n\n1. Which name?\n2. Which port?")
		shown := r.show()
		Contains(t, shown, "new.txt", "hello", "by the shell")
		Lacks(t, shown, "mine.txt")
	})
}

func TestDoubledEventsChangeNothing(t *testing.T) {
	forEachClient(t, func(_ *testing.T, r *replay) {
		twice := func(event Object) { r.play(event, event) }
		twice(r.prompt("Build it"))
		twice(r.asks())
		r.is(state.DoingPermission, "touch b.txt")
		twice(r.ran())
		r.is(state.DoingWork, "")
		twice(r.stop("Build it", "Built."))
		r.is(state.DoingFinished, "Built.")
		r.wantThread("Build it", "Built.")
	})
}

func TestLateEventsDoNotUndoLaterOnes(t *testing.T) {
	forEachClient(t, func(_ *testing.T, r *replay) {
		prompt, asks, ran, stop := r.prompt("Build it"), r.asks(), r.ran(), r.stop("Build it", "Built.")
		r.play(stop, ran, asks, prompt)
		r.is(state.DoingFinished, "Built.")
		r.wantThread("Build it", "Built.")

		r.turn = "second"
		r.play(r.prompt("Test it"))
		late := r.stop("Test it", "Tested.")
		r.turn = "third"
		r.play(r.prompt("Ship it"), late)
		r.is(state.DoingWork, "Ship it")
	})
}

func TestATurnWithMissingEventsLosesNoEdit(t *testing.T) {
	forEachClient(t, func(t *testing.T, r *replay) {
		r.Put("a.txt", "one\n")
		r.Commit("Start")
		r.play(r.prompt("Build it"), r.asks())
		r.Put("a.txt", "one\nbefore Esc\n")

		r.turn = "second"
		r.play(r.prompt("Go on"))
		r.is(state.DoingWork, "Go on")
		r.play(r.asks(), r.stop("Go on", "Built."))
		r.is(state.DoingFinished, "Built.")
		Contains(t, r.show(), "before Esc")

		r.turn = "third"
		r.Put("new.txt", "with no prompt\n")
		r.play(r.wrote(), r.stop("Go on", "Wrote it."))
		Contains(t, r.show(), "before Esc", "with no prompt")
	})
}

func TestAnAgentKeepsItsThreadThroughAClearAndIsGoneOnceItQuits(t *testing.T) {
	r := newReplay(t, "claude")
	r.play(r.prompt("Build it"), r.stop("", "Built."), r.event("SessionEnd-clear"), r.event("SessionStart-clear", "session_id", "two"))
	r.turn = "second"
	for _, event := range []Object{r.prompt("Test it"), r.stop("", "Tested.")} {
		event["session_id"] = "two"
		r.play(event)
	}
	r.wantThread("Test it", "Tested.")
	r.play(r.event("SessionEnd-exit", "session_id", "two"))
	if living := state.NewStore(r.Home).Watched(); len(living) > 0 {
		t.Fatalf("still running: %+v", living)
	}
}

func TestAnErrorStopsTheAgent(t *testing.T) {
	forEachClient(t, func(_ *testing.T, r *replay) {
		r.serve().play(r.prompt("Build it"))
		switch r.client {
		case "claude":
			r.play(r.event("StopFailure-rate_limit"))
			r.is(state.DoingFailed, "Request rejected (429)")
		case "codex":
			r.writes(r.codexSays("task_complete", Object{"error": Object{"message": `{"error":{"message":"Over the limit"}}`}}))
			r.UntilDoing(state.DoingFailed, "Over the limit")
		case "gemini":
			r.play(r.event("AfterAgent-api-error"))
			r.is(state.DoingFailed, "no response")
			r.play(r.prompt("Again"))
			r.writes(r.said("I will look."), Object{"type": "error", "content": `[API Error: {"error":{"message":"Over the limit"}}]`})
			r.play(r.stop("Again", "I will look."))
			r.is(state.DoingFailed, "API Error: Over the limit")
		}
	})
}

func TestASubagentsPromptShowsAfterTheTurnAndItsEndKeepsTheTitle(t *testing.T) {
	r := served(t, "claude")
	r.play(r.prompt("Build it"), r.event("Stop-subagent-running"))
	r.StartHook(r.event("PermissionRequest-subagent-Bash"), "--background").EndsSilently()
	r.is(state.DoingPermission, "Bash: touch c.txt")
	r.play(r.event("PostToolBatch-denied-with-words")) // The same command, but the agent's own.
	r.is(state.DoingPermission, "Bash: touch c.txt")
	r.play(r.event("SubagentStop"))
	r.turn = "second"
	r.play(r.event("UserPromptSubmit-subagent-done"), r.stop("", "The helper is done."))
	r.wantThread("Build it", "Done.\n\n---\n\nThe helper is done.")
}

func TestAPromptEndsOnlyWithItsOwnCall(t *testing.T) {
	r := newReplay(t, "claude")
	r.play(r.prompt("Build it"), r.event("PermissionRequest-Edit"), r.ran())
	r.is(state.DoingPermission, "Edit: a.txt")
	r.play(r.event("PostToolUse-Edit"), r.asks("tool_input", Object{"command": "touch c.txt"}), r.event("PostToolBatch-denied-with-words"))
	r.play(r.asks("tool_input", Object{"command": "touch f.txt; exit 3"}), r.event("PostToolUseFailure-Bash"))
	r.is(state.DoingWork, "")
	r.play(r.event("PermissionRequest-mcp"))
	r.is(state.DoingPermission, `mcp__demo__deploy: {"env":"staging"}`)
}

func TestGeminisNextPromptTakesThePlaceOfItsLast(t *testing.T) {
	r := newReplay(t, "gemini")
	r.play(r.prompt("Build it"), r.asks(), r.event("Notification-ToolPermission-edit"))
	r.is(state.DoingPermission, "Edit: new.txt")
}

func TestADialogIsAPromptOnlyIfNoThreadHasIt(t *testing.T) {
	forEachClient(t, func(_ *testing.T, r *replay) {
		r.serve().play(r.prompt("Build it"))
		if r.client != "claude" {
			r.play(r.event(r.pick("", "PreToolUse-request_user_input", "BeforeTool-ask_user")))
			r.is(state.DoingPermission, "Question: Which store?")
			return
		}
		for _, name := range []string{"ExitPlanMode", "AskUserQuestion", "mcp__yourcall__post_threads-plan-mode"} {
			r.StartHook(r.event("PermissionRequest-"+name), "--background").EndsSilently()
		}
		r.is(state.DoingWork, "")
		wantThreads(r.World, 0)
		r.StartHook(r.event("PermissionRequest-AskUserQuestion", "agent_id", "a-helper"), "--background").EndsSilently()
		r.is(state.DoingPermission, "Question: ")
	})
}

func TestNothingIsKeptWithBuiltinOff(t *testing.T) {
	forEachClient(t, func(_ *testing.T, r *replay) {
		r.builtin("off")
		r.serve().play(r.prompt("Build it"), r.asks(), r.ran(), r.stop("Build it", "Built."))
		r.wantNothingKept()
	})
}

func TestNothingIsKeptOfAHeadlessRun(t *testing.T) {
	forEachClient(t, func(t *testing.T, r *replay) {
		r.Env = append(r.Env, "CLAUDE_CODE_ENTRYPOINT=sdk-cli")
		// A shell under the client's name runs a script that is named for the command.
		client := filepath.Join(t.TempDir(), r.client)
		Must(t, os.Symlink("/bin/sh", client))
		r.Put("exec", `"$1" hook --client "$2"; exit $?`)
		for _, event := range []Object{r.prompt("Build it"), r.stop("Build it", "Built.")} {
			input, err := json.Marshal(event)
			Must(t, err)
			cmd := exec.Command(client, "exec", Binary(), r.client, "-p")
			cmd.Dir, cmd.Env, cmd.Stdin = r.Project, r.Env, bytes.NewReader(input)
			Must(t, cmd.Run())
		}
		r.wantNothingKept()
	})
}

func TestNothingIsKeptOfAnEditorThatRunsClaudesHooks(t *testing.T) {
	r := newReplay(t, "claude")
	r.Env = append(r.Env, "VSCODE_PID=1")
	r.play(r.prompt("Build it"), r.stop("", "Built."))
	r.wantNothingKept()
}

func TestAHookSpeaksThoughNoRecordCanBeKept(t *testing.T) {
	r := served(t, "codex")
	r.server.Call("post_threads", TwoSecrets)
	r.Run("reply", "T1", "--choose", "1")
	Must(t, os.RemoveAll(filepath.Join(r.Home, "turns")))
	r.Write(filepath.Join(r.Home, "turns"), "a file, where a folder belongs")
	h := r.StartHook(r.stop("", "Built."), "--client", "codex")
	Contains(t, h.Output(), `"decision":"block"`, "(T1)")
	if h.Cmd.ProcessState.ExitCode() != 0 || h.Errors.Len() > 0 {
		t.Fatalf("%v: %s", h.Cmd.ProcessState, &h.Errors)
	}
}

func TestATurnThatAHookMakesGoOnIsNotFinished(t *testing.T) {
	forEachClient(t, func(t *testing.T, r *replay) {
		r.serve().play(r.prompt("Build it"))
		r.Run("ask", "Why?")
		Contains(t, r.StartHook(r.stop("Build it", "Built."), "--client", r.client).Output(), "(T1)")
		r.is(state.DoingWork, "Build it")
	})
}

func TestThePaneGoesToTheTerminalOfAnAgentWithNoServer(t *testing.T) {
	r := newReplay(t, "claude")
	tm := r.Terminal(120, 30)
	event, err := json.Marshal(r.asks())
	Must(t, err)
	r.Put("event.json", string(event))
	tm.Keys("%0", Binary()+" hook <event.json", "Enter")
	r.UntilDoing(state.DoingPermission, "touch b.txt")
	inbox := tm.Start(Binary(), "inbox")
	tm.See(inbox, "touch b.txt")
	tm.Keys(inbox, "t")
	Eventually(t, "the agent's pane to show", func() bool { return tm.Tmux("display", "-p", "#{pane_id}") == "%0" })
}
