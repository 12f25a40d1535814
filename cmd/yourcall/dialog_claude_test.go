package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"testing"
	"time"

	"github.com/yourcall-mcp/yourcall/state"
)

const (
	planAsked      = "claude-PermissionRequest-ExitPlanMode"
	planRan        = "claude-PostToolUse-ExitPlanMode"
	questionsAsked = "claude-PermissionRequest-AskUserQuestion"
)

type claudeDecision struct {
	Behavior, Message string
	UpdatedInput      struct {
		Plan, PlanFilePath string
		Questions          []any
		Answers            map[string]string
		Annotations        map[string]struct{ Notes string }
	}
	UpdatedPermissions []map[string]string
}

func (h *runningHook) decision() claudeDecision {
	h.t.Helper()
	var out struct {
		HookSpecificOutput struct {
			HookEventName string
			Decision      claudeDecision
		}
	}
	if err := json.Unmarshal([]byte(h.output()), &out); err != nil || out.HookSpecificOutput.HookEventName != "PermissionRequest" {
		h.t.Fatalf("%v in: %s%s", err, &h.out, &h.errors)
	}
	return out.HookSpecificOutput.Decision
}

// quietWorld opens no view, and has Claude Code's server running, though never called.
func quietWorld(t *testing.T) (*world, *agent) {
	t.Parallel()
	w := newWorld(t)
	w.write(filepath.Join(w.home, "config.toml"), "pane = 'off'\nweb = 'off'\n")
	return w, w.claudeIn("one")
}

func (w *world) wantStatus(want state.Status, ids ...state.ThreadID) {
	w.t.Helper()
	for _, id := range ids {
		if got := w.snapshot().Thread(id).Status; got != want {
			w.t.Fatalf("%s is %s, not %s", id, got, want)
		}
	}
}

func TestAPlanIsDeniedWithItsCommentsAndComesBackAsARound(t *testing.T) {
	w, a := quietWorld(t)
	h := w.dialog(w.recorded(planAsked), "T1")
	w.wantAgent(state.AgentListening)
	contains(t, w.run("show", "T1"), "Approve and accept edits", "Request changes")
	w.run("comment", "T1", "4", "--text", "Also benchmark")
	w.run("send")
	d := h.decision()
	if d.Behavior != "deny" {
		t.Fatalf("%+v", d)
	}
	contains(t, d.Message, "| 2. Test it", "> Also benchmark")

	const revised = "# Plan\n\n1. Add the index\n2. Test and benchmark it\n"
	h = w.dialog(w.recorded(planAsked, "tool_input", object{"plan": revised, "planFilePath": "/home/user/plan.md"}), "T1")
	if threads := w.snapshot().Threads; len(threads) != 1 || len(threads[0].Review.Rounds) != 2 {
		t.Fatalf("want round 2 of one thread:\n%s", w.run("show", "T1"))
	}
	h.stillWaits() // The first round's answer is not this one's.
	w.run("reply", "T1", "--choose", "1")
	if d = h.decision(); d.Behavior != "allow" || d.UpdatedInput.Plan != revised || d.UpdatedPermissions != nil {
		t.Fatalf("%+v", d)
	}
	w.startHook(w.recorded(planRan, "permission_mode", "default")).endsSilently()
	w.startHook(w.recorded("claude-Stop")).endsSilently()
	w.wantStatus(state.Resolved, "T1")
	lacks(t, a.poll(), "[User")
	lacks(t, w.run("show", "T1"), "chat")

	// An approved plan is over, so the next one is a thread of its own.
	w.dialog(w.recorded(planAsked), "T2")
}

func TestAnApprovalCarriesItsComments(t *testing.T) {
	w, _ := quietWorld(t)
	h := w.dialog(w.recorded(planAsked), "T1")
	w.run("comment", "T1", "3", "--text", "Make it partial")
	h.stillWaits()
	w.run("reply", "T1", "--choose", "1", "--text", "Keep it small")
	d := h.decision()
	if d.Behavior != "allow" {
		t.Fatalf("%+v", d)
	}
	startsWith(t, d.UpdatedInput.Plan, "# Plan\n\n1. Add the index\n2. Test it\n")
	contains(t, d.UpdatedInput.Plan, "| 1. Add the index", "> Make it partial", "> Keep it small")
}

func TestOnlyAPersonsOwnViewHasEditsAccepted(t *testing.T) {
	acceptEdits := []map[string]string{{"type": "setMode", "mode": "acceptEdits", "destination": "session"}}
	for name, c := range map[string]struct {
		answer func(w *world)
		want   []map[string]string
	}{
		"command": {answer: func(w *world) { w.run("reply", "T1", "--choose", "2") }},
		"token": {answer: func(w *world) {
			m := w.mirror()
			m.api("POST", "/actions", `{"do":"choose","thread":"T1","number":2}`)
			m.api("POST", "/actions", `{"do":"send"}`)
		}},
		"browser": {want: acceptEdits, answer: func(w *world) {
			w.mirror()
			b := w.browser()
			b.see("#dialog-note", "is waiting for this")
			b.keys("2s")
		}},
		"pane": {want: acceptEdits, answer: func(w *world) {
			tm := w.terminal(120, 30)
			pane := tm.start(binary)
			tm.see(pane, "Approve and accept edits")
			tm.keys(pane, "2", "s")
		}},
	} {
		t.Run(name, func(t *testing.T) {
			w, _ := quietWorld(t)
			h := w.dialog(w.recorded(planAsked), "T1")
			c.answer(w)
			if d := h.decision(); d.Behavior != "allow" || !reflect.DeepEqual(d.UpdatedPermissions, c.want) {
				t.Fatalf("%+v", d)
			}
		})
	}
}

func TestQuestionsAreAnsweredOnceEachHasASentAnswer(t *testing.T) {
	w, a := quietWorld(t)
	h := w.dialog(w.recorded(questionsAsked), "T3")
	store := w.snapshot().Thread("T1")
	if o := store.Options[0]; o.Label != "SQLite" || o.Status != state.Recommended || o.Description != "One file" {
		t.Fatalf("%+v", o)
	}
	w.run("reply", "T1", "--choose", "1", "--text", "but keep it small")
	w.run("reply", "T2", "--choose", "1", "--choose", "2")
	h.stillWaits()
	s := w.snapshot()
	contains(t, s.DialogNote(s.Thread("T1")), "T3")
	w.run("reply", "T3", "--text", "neither: call it baz\nsecond line")
	d := h.decision().UpdatedInput
	want := map[string]string{
		"Which store?": "SQLite (Recommended)", "Which extras?": `Cache, "Logs, verbose"`, "What name?": "neither: call it baz\nsecond line",
	}
	if !reflect.DeepEqual(d.Answers, want) || d.Annotations["Which store?"].Notes != "but keep it small" || len(d.Questions) != 3 {
		t.Fatalf("%+v", d)
	}
	taken := object{"questions": d.Questions, "answers": d.Answers}
	w.startHook(w.recorded("claude-PostToolUse-AskUserQuestion-by-hook", "tool_input", taken, "tool_response", taken)).endsSilently()
	w.wantStatus(state.Resolved, "T1", "T2", "T3")
	lacks(t, a.poll(), "[User")
	lacks(t, w.run("show", "T3"), "chat")
}

func TestAnAnswerInTheDialogWinsAndLosesNoWords(t *testing.T) {
	w, a := quietWorld(t)
	h := w.dialog(w.recorded(questionsAsked), "T3")
	w.run("reply", "T1", "--choose", "2", "--text", "Sent words")
	w.run("reply", "T3", "--text", "Staged words", "--draft")
	contains(t, w.startHook(w.recorded("claude-PostToolUse-AskUserQuestion-native-multi")).output(), "feedback is waiting (T1)")
	h.endsSilently()

	s := w.snapshot()
	w.wantStatus(state.Resolved, "T1", "T2", "T3")
	for id, want := range map[state.ThreadID][]string{"T1": {"T1.1"}, "T2": {"T2.1", "T2.2"}, "T3": {"T3.1"}} {
		messages := s.Thread(id).Messages
		if last := messages[len(messages)-1]; last.Via != state.Chat || !reflect.DeepEqual(last.Choices, want) {
			t.Errorf("%s: %+v", id, last)
		}
	}
	if draft, _ := s.Drafts.Of("T3").TextAt(""); draft != "Staged words" {
		t.Fatalf("the draft is %q", draft)
	}
	contains(t, a.poll(), "> Sent words")
}

func TestAnAnswerThatTheClientDidNotTakeGoesAsFeedback(t *testing.T) {
	w, a := quietWorld(t)
	h := w.dialog(w.recorded(planAsked), "T1")
	w.run("reply", "T1", "--choose", "3", "--text", "Too late")
	contains(t, h.decision().Message, "Too late")
	contains(t, w.startHook(w.recorded(planRan)).output(), "(T1)")
	w.wantStatus(state.Resolved, "T1")
	contains(t, a.poll(), "> Too late")
}

func TestADialogThatEndsUnansweredIsWithdrawn(t *testing.T) {
	const call = `{"message":{"content":[{"type":"tool_use","id":"call","name":"AskUserQuestion"}]}}` + "\n"
	for name, end := range map[string]func(w *world, h *runningHook, transcript string){
		"the hook is ended": func(_ *world, h *runningHook, _ string) { h.terminate() },
		"the hook is killed": func(w *world, h *runningHook, _ string) {
			must(w.t, h.cmd.Process.Kill())
			h.output()
			w.startHook(w.recorded("claude-UserPromptSubmit")).output()
		},
		"Esc": func(w *world, h *runningHook, transcript string) {
			refusal := `{"message":{"content":[{"type":"tool_result","tool_use_id":"call","is_error":true,"content":"No"}]}}` + "\n"
			must(w.t, os.WriteFile(transcript, []byte(call+refusal), 0o600))
			h.endsSilently()
		},
	} {
		t.Run(name, func(t *testing.T) {
			w, a := quietWorld(t)
			transcript := filepath.Join(t.TempDir(), "transcript.jsonl")
			w.write(transcript, call)
			h := w.dialog(w.recorded(questionsAsked, "transcript_path", transcript), "T3")
			w.run("reply", "T1", "--text", "Sent words")
			end(w, h, transcript)
			w.wantStatus(state.Resolved, "T2", "T3")
			contains(t, w.run("show", "T2"), "Withdrawn")
			contains(t, a.poll(), "> Sent words")
		})
	}
}

func TestTheHookDecidesNothingElse(t *testing.T) {
	const own = "claude-PermissionRequest-mcp__yourcall__post_threads-plan-mode"
	w, _ := quietWorld(t)
	if d := w.startHook(w.recorded(own)).decision(); d.Behavior != "allow" || d.UpdatedPermissions != nil {
		t.Fatalf("%+v", d)
	}
	for _, event := range []object{
		w.recorded(own, "permission_mode", "default"),
		w.recorded(own, "tool_name", "Bash"),
		w.recorded(own, "tool_name", "mcp__yourcall__evil__post_threads"),
		w.recorded(own, "mcp_server", object{"name": "yourcall__x"}),
		w.recorded(planAsked, "agent_id", "a-helper"),
		w.recorded(planAsked, "tool_input", "not an object"),
		w.recorded(questionsAsked, "tool_input", object{"questions": []any{}}),
	} {
		if out := w.startHook(event).output(); out != "" {
			t.Fatalf("%v: %s", event, out)
		}
	}
	w.write(filepath.Join(w.home, "config.toml"), "builtin = 'off'\n")
	w.startHook(w.recorded(planAsked)).endsSilently()
	w.startHook(w.recorded(questionsAsked)).endsSilently()
	if files, _ := filepath.Glob(filepath.Join(w.home, "sessions", "*.json")); len(files) > 0 {
		t.Fatalf("posted to %v", files)
	}
}

func TestAPlanOpensAViewAndQuestionsDoNot(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	tm := w.terminal(160, 30)
	run := func(name string) {
		event, err := json.Marshal(w.recorded(name))
		must(t, err)
		w.put(name, string(event))
		tm.keys("%0", "YOURCALL_PANE=auto "+binary+" hook <"+name+"; echo ended$?", "Enter")
		eventually(t, "a session", func() bool { _, code := w.try("show", "T1"); return code == 0 })
	}
	run(questionsAsked)
	time.Sleep(500 * time.Millisecond)
	if panes := tm.panesBeside("%0"); len(panes) > 0 {
		t.Fatalf("opened %v", panes)
	}
	for _, id := range []string{"T1", "T2", "T3"} {
		w.run("reply", id, "--choose", "1")
	}
	tm.see("%0", "ended0")
	run(planAsked)
	eventually(t, "a pane", func() bool { return len(tm.panesBeside("%0")) > 0 })
	tm.see(tm.onlyPaneBeside("%0"), "Approve and accept edits")
}

func TestASendWakesClaudeOnce(t *testing.T) {
	for _, wake := range []string{"claude-UserPromptSubmit-rewake", "claude-UserPromptSubmit-rewake-named"} {
		t.Run(wake, func(t *testing.T) {
			w, a := quietWorld(t)
			a.call("post_threads", twoSecrets)
			waiter := w.startHook(w.recorded("claude-Stop"), "--wait")
			w.untilWaiting(waiter)
			w.run("reply", "T1", "--choose", "1")
			waiter.output()
			contains(t, waiter.errors.String(), "(T1)")

			// The model ends that turn without a call.
			w.startHook(w.recorded(wake)).endsSilently()
			w.startHook(w.recorded("claude-Stop")).endsSilently()
			waiter = w.startHook(w.recorded("claude-Stop"), "--wait")
			w.untilWaiting(waiter)
			w.run("reply", "T2", "--text", "More")
			waiter.output()
			contains(t, waiter.errors.String(), "T2")
		})
	}
}

func TestAResumedClaudeIsThereAndIsWoken(t *testing.T) {
	w, old := quietWorld(t)
	old.call("post_threads", twoSecrets)
	old.kill()
	waiter := w.startHook(w.recorded("claude-SessionStart-resume"), "--wait")
	w.claudeIn("one")
	w.untilWaiting(waiter)
	w.wantAgent(state.AgentIdle)
	w.run("reply", "T1", "--choose", "1")
	waiter.output()
	contains(t, waiter.errors.String(), "(T1)")
}

func TestAnInterruptedWaitLeavesTheAgentIdleAndWakeable(t *testing.T) {
	w, a := quietWorld(t)
	waiter := w.startHook(w.recorded("claude-UserPromptSubmit"), "--wait")
	w.untilWaiting(waiter)
	a.call("post_threads", twoSecrets)
	wait := a.start("wait_for_feedback", `{}`)
	w.untilListening(1)
	wait.cancel()
	w.untilListening(0)
	w.wantAgent(state.AgentIdle)
	w.run("reply", "T1", "--choose", "1")
	waiter.output()
	contains(t, waiter.errors.String(), "(T1)")
}

func TestAnAnswerThatAForgottenWaitTookIsMentionedOnceMore(t *testing.T) {
	w, a := quietWorld(t)
	a.call("post_threads", twoSecrets)
	wait := a.start("wait_for_feedback", `{}`)
	w.untilListening(1)
	w.startHook(w.recorded("claude-Stop")).endsSilently()
	w.run("reply", "T1", "--choose", "1")
	wait.result()
	contains(t, w.startHook(w.recorded("claude-UserPromptSubmit")).output(), "(T1)")
	w.startHook(w.recorded("claude-UserPromptSubmit")).endsSilently()
}
