package hook_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
	"github.com/yourcall-mcp/yourcall/state"
)

func TestAPlanIsDeniedWithItsCommentsAndComesBackAsARound(t *testing.T) {
	w, a := QuietWorld(t)
	h := w.Dialog(w.Recorded(PlanAsked), "T1")
	wantAgent(w, state.AgentListening)
	Contains(t, w.Run("show", "T1"), "Approve and accept edits", "Request changes")
	w.Run("comment", "T1", "4", "--text", "Also benchmark")
	w.Run("send")
	d := h.Decision()
	if d.Behavior != "deny" {
		t.Fatalf("%+v", d)
	}
	Contains(t, d.Message, "| 2. Test it", "> Also benchmark")

	const revised = "# Plan\n\n1. Add the index\n2. Test and benchmark it\n"
	h = w.Dialog(w.Recorded(PlanAsked, "tool_input", Object{"plan": revised, "planFilePath": "/home/user/plan.md"}), "T1")
	if threads := w.Snapshot().Threads; len(threads) != 1 || len(threads[0].Review.Rounds) != 2 {
		t.Fatalf("want round 2 of one thread:\n%s", w.Run("show", "T1"))
	}
	// The first round's answer is not this one's: it would deny the plan, or add its comment.
	w.Run("show", "T1") // An approval is refused for a round that was not shown.
	w.Run("reply", "T1", "--choose", "1")
	if d = h.Decision(); d.Behavior != "allow" || d.UpdatedInput.Plan != revised || d.UpdatedPermissions != nil {
		t.Fatalf("%+v", d)
	}
	w.StartHook(w.Recorded(PlanRan, "permission_mode", "default")).EndsSilently()
	w.StartHook(w.Recorded("claude-Stop")).EndsSilently()
	w.WantStatus(state.Resolved, "T1")
	Lacks(t, a.Poll(), "[User")
	Lacks(t, w.Run("show", "T1"), "chat")

	// An approved plan is over, so the next one is a thread of its own. T2 holds the agent's turns.
	w.Dialog(w.Recorded(PlanAsked), "T3")
}

func TestAnApprovalCarriesItsComments(t *testing.T) {
	w, _ := QuietWorld(t)
	h := w.Dialog(w.Recorded(PlanAsked), "T1")
	w.Run("comment", "T1", "3", "--text", "Make it partial")
	w.Run("reply", "T1", "--choose", "1", "--text", "Keep it small")
	d := h.Decision()
	if d.Behavior != "allow" {
		t.Fatalf("%+v", d)
	}
	StartsWith(t, d.UpdatedInput.Plan, "# Plan\n\n1. Add the index\n2. Test it\n")
	Contains(t, d.UpdatedInput.Plan, "| 1. Add the index", "> Make it partial", "> Keep it small")
}

func TestOnlyAPersonsOwnViewHasEditsAccepted(t *testing.T) {
	acceptEdits := []map[string]string{{"type": "setMode", "mode": "acceptEdits", "destination": "session"}}
	for name, c := range map[string]struct {
		answer func(w *World)
		want   []map[string]string
	}{
		"command": {answer: func(w *World) { w.Run("reply", "T1", "--choose", "2") }},
		"token": {answer: func(w *World) {
			m := w.Mirror()
			m.API("POST", "/actions", `{"do":"choose","thread":"T1","number":2}`)
			m.API("POST", "/actions", `{"do":"send"}`)
		}},
		"browser": {want: acceptEdits, answer: func(w *World) {
			w.Mirror()
			b := w.Browser()
			b.See("#dialog-note", "is waiting for this")
			b.Keys("2s")
		}},
		"pane": {want: acceptEdits, answer: func(w *World) {
			tm := w.Terminal(120, 30)
			pane := tm.Start(Binary())
			tm.See(pane, "Approve and accept edits")
			tm.Keys(pane, "2", "s")
		}},
	} {
		t.Run(name, func(t *testing.T) {
			w, _ := QuietWorld(t)
			h := w.Dialog(w.Recorded(PlanAsked), "T1")
			c.answer(w)
			if d := h.Decision(); d.Behavior != "allow" || !reflect.DeepEqual(d.UpdatedPermissions, c.want) {
				t.Fatalf("%+v", d)
			}
		})
	}
}

func TestQuestionsAreAnsweredOnceEachHasASentAnswer(t *testing.T) {
	w, a := QuietWorld(t)
	h := w.Dialog(w.Recorded(QuestionsAsked), "T3")
	store := w.Snapshot().Thread("T1")
	if o := store.Options[0]; o.Label != "SQLite" || o.Status != state.Recommended || o.Description != "One file" {
		t.Fatalf("%+v", o)
	}
	w.Run("reply", "T1", "--choose", "1", "--text", "but keep it small")
	w.Run("reply", "T2", "--choose", "1", "--choose", "2")
	s := w.Snapshot()
	Contains(t, s.DialogNote(s.Thread("T1")), "T3")
	w.Run("reply", "T3", "--text", "neither: call it baz\nsecond line")
	d := h.Decision().UpdatedInput
	want := map[string]string{
		"Which store?": "SQLite (Recommended)", "Which extras?": `Cache, "Logs, verbose"`, "What name?": "neither: call it baz\nsecond line",
	}
	if !reflect.DeepEqual(d.Answers, want) || d.Annotations["Which store?"].Notes != "but keep it small" || len(d.Questions) != 3 {
		t.Fatalf("%+v", d)
	}
	taken := Object{"questions": d.Questions, "answers": d.Answers}
	w.StartHook(w.Recorded("claude-PostToolUse-AskUserQuestion-by-hook", "tool_input", taken, "tool_response", taken)).EndsSilently()
	w.WantStatus(state.Resolved, "T1", "T2", "T3")
	Lacks(t, a.Poll(), "[User")
	Lacks(t, w.Run("show", "T3"), "chat")
}

func TestAnAnswerInTheDialogWinsAndLosesNoWords(t *testing.T) {
	w, a := QuietWorld(t)
	h := w.Dialog(w.Recorded(QuestionsAsked), "T3")
	w.Run("reply", "T1", "--choose", "2", "--text", "Sent words")
	w.Run("reply", "T3", "--text", "Staged words", "--draft")
	Contains(t, w.StartHook(w.Recorded("claude-PostToolUse-AskUserQuestion-native-multi")).Output(), "feedback is waiting (T1)")
	h.EndsSilently()

	s := w.Snapshot()
	w.WantStatus(state.Resolved, "T1", "T2", "T3")
	for id, want := range map[state.ThreadID][]string{"T1": {"T1.1"}, "T2": {"T2.1", "T2.2"}, "T3": {"T3.1"}} {
		messages := s.Thread(id).Messages
		if last := messages[len(messages)-1]; last.Via != state.Chat || !reflect.DeepEqual(last.Choices, want) {
			t.Errorf("%s: %+v", id, last)
		}
	}
	if draft, _ := s.Drafts.Of("T3").TextAt(""); draft != "Staged words" {
		t.Fatalf("the draft is %q", draft)
	}
	Contains(t, a.Poll(), "> Sent words")
}

func TestAnAnswerThatTheClientDidNotTakeGoesAsFeedback(t *testing.T) {
	w, a := QuietWorld(t)
	h := w.Dialog(w.Recorded(PlanAsked), "T1")
	w.Run("reply", "T1", "--choose", "3", "--text", "Too late")
	Contains(t, h.Decision().Message, "Too late")
	Contains(t, w.StartHook(w.Recorded(PlanRan)).Output(), "(T1)")
	w.WantStatus(state.Resolved, "T1")
	Contains(t, a.Poll(), "> Too late")
}

func TestADialogThatEndsUnansweredIsWithdrawn(t *testing.T) {
	const call = `{"message":{"content":[{"type":"tool_use","id":"call","name":"AskUserQuestion"}]}}` + "\n"
	for name, end := range map[string]func(w *World, h *RunningHook, transcript string){
		"the hook is ended": func(_ *World, h *RunningHook, _ string) { h.Terminate() },
		"the hook is killed": func(w *World, h *RunningHook, _ string) {
			Must(w.T, h.Cmd.Process.Kill())
			h.Output()
			w.StartHook(w.Recorded("claude-UserPromptSubmit")).Output()
		},
		"Esc": func(w *World, h *RunningHook, transcript string) {
			refusal := `{"message":{"content":[{"type":"tool_result","tool_use_id":"call","is_error":true,"content":"No"}]}}` + "\n"
			Must(w.T, os.WriteFile(transcript, []byte(call+refusal), 0o600))
			h.EndsSilently()
		},
	} {
		t.Run(name, func(t *testing.T) {
			w, a := QuietWorld(t)
			transcript := filepath.Join(t.TempDir(), "transcript.jsonl")
			w.Write(transcript, call)
			h := w.Dialog(w.Recorded(QuestionsAsked, "transcript_path", transcript), "T3")
			w.Run("reply", "T1", "--text", "Sent words")
			end(w, h, transcript)
			w.WantStatus(state.Resolved, "T2", "T3")
			Contains(t, w.Run("show", "T2"), "Withdrawn")
			Contains(t, a.Poll(), "> Sent words")
		})
	}
}

func TestTheHookDecidesNothingElse(t *testing.T) {
	const own = "claude-PermissionRequest-mcp__yourcall__post_threads-plan-mode"
	w, _ := QuietWorld(t)
	if d := w.StartHook(w.Recorded(own)).Decision(); d.Behavior != "allow" || d.UpdatedPermissions != nil {
		t.Fatalf("%+v", d)
	}
	for _, event := range []Object{
		w.Recorded(own, "permission_mode", "default"),
		w.Recorded(own, "tool_name", "Bash"),
		w.Recorded(own, "tool_name", "mcp__yourcall__evil__post_threads"),
		w.Recorded(own, "mcp_server", Object{"name": "yourcall__x"}),
		w.Recorded(PlanAsked, "agent_id", "a-helper"),
		w.Recorded(PlanAsked, "tool_input", "not an object"),
		w.Recorded(QuestionsAsked, "tool_input", Object{"questions": []any{}}),
	} {
		if out := w.StartHook(event).Output(); out != "" {
			t.Fatalf("%v: %s", event, out)
		}
	}
	w.Write(filepath.Join(w.Home, "config.toml"), "builtin = 'off'\n")
	w.StartHook(w.Recorded(PlanAsked)).EndsSilently()
	w.StartHook(w.Recorded(QuestionsAsked)).EndsSilently()
	wantThreads(w, 0)
}

func TestAPlanOpensAViewAndQuestionsDoNot(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	tm := w.Terminal(160, 30)
	run := func(name string) {
		event, err := json.Marshal(w.Recorded(name))
		Must(t, err)
		w.Put(name, string(event))
		tm.Keys("%0", "YOURCALL_PANE=auto "+Binary()+" hook <"+name+"; echo ended$?", "Enter")
		Eventually(t, "a session", func() bool { _, code := w.Try("show", "T1"); return code == 0 })
	}
	run(QuestionsAsked)
	for _, id := range []string{"T1", "T2", "T3"} {
		w.Run("reply", id, "--choose", "1")
	}
	tm.See("%0", "ended0")
	// Panes are numbered in turn, so this also finds one that has closed again.
	if next := tm.Start("cat"); next != "%1" {
		t.Fatalf("the questions opened a pane before %s", next)
	}
	tm.Tmux("kill-pane", "-t", "%1")
	run(PlanAsked)
	Eventually(t, "a pane", func() bool { return len(tm.PanesBeside("%0")) > 0 })
	tm.See(tm.OnlyPaneBeside("%0"), "Approve and accept edits")
}

func TestASendWakesClaudeOnce(t *testing.T) {
	for _, wake := range []string{"claude-UserPromptSubmit-rewake", "claude-UserPromptSubmit-rewake-named"} {
		t.Run(wake, func(t *testing.T) {
			w, a := QuietWorld(t)
			a.Call("post_threads", TwoSecrets)
			waiter := w.StartHook(w.Recorded("claude-Stop"), "--wait")
			w.UntilWaiting(waiter)
			w.Run("reply", "T1", "--choose", "1")
			waiter.Output()
			Contains(t, waiter.Errors.String(), "(T1)")

			// The model ends that turn without a call.
			w.StartHook(w.Recorded(wake)).EndsSilently()
			w.StartHook(w.Recorded("claude-Stop")).EndsSilently()
			waiter = w.StartHook(w.Recorded("claude-Stop"), "--wait")
			w.UntilWaiting(waiter)
			waiter.Terminate() // It looks for a send before it heeds the signal.
			waiter = w.StartHook(w.Recorded("claude-Stop"), "--wait")
			w.UntilWaiting(waiter)
			w.Run("reply", "T2", "--text", "More")
			waiter.Output()
			Contains(t, waiter.Errors.String(), "T2")
		})
	}
}

func TestAResumedClaudeIsThereAndIsWoken(t *testing.T) {
	w, old := QuietWorld(t)
	old.Call("post_threads", TwoSecrets)
	old.Kill()
	waiter := w.StartHook(w.Recorded("claude-SessionStart-resume"), "--wait")
	w.ClaudeIn("one")
	w.UntilWaiting(waiter)
	wantAgent(w, state.AgentIdle)
	w.Run("reply", "T1", "--choose", "1")
	waiter.Output()
	Contains(t, waiter.Errors.String(), "(T1)")
}

func TestAnInterruptedWaitLeavesTheAgentIdleAndWakeable(t *testing.T) {
	w, a := QuietWorld(t)
	waiter := w.StartHook(w.Recorded("claude-UserPromptSubmit"), "--wait")
	w.UntilWaiting(waiter)
	a.Call("post_threads", TwoSecrets)
	wait := a.Start("wait_for_feedback", `{}`)
	w.UntilListening(1)
	wait.Cancel()
	w.UntilListening(0)
	wantAgent(w, state.AgentIdle)
	w.Run("reply", "T1", "--choose", "1")
	waiter.Output()
	Contains(t, waiter.Errors.String(), "(T1)")
}

func TestAnAnswerThatAForgottenWaitTookIsMentionedOnceMore(t *testing.T) {
	w, a := QuietWorld(t)
	a.Call("post_threads", TwoSecrets)
	wait := a.Start("wait_for_feedback", `{}`)
	w.UntilListening(1)
	w.StartHook(w.Recorded("claude-Stop")).EndsSilently()
	w.Run("reply", "T1", "--choose", "1")
	wait.Result()
	Contains(t, w.StartHook(w.Recorded("claude-UserPromptSubmit")).Output(), "(T1)")
	w.StartHook(w.Recorded("claude-UserPromptSubmit")).EndsSilently()
}
