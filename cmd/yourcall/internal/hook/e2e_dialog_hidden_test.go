package hook_test

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
	"github.com/yourcall-mcp/yourcall/state"
)

// hider is a client that shows no dialog while a hook runs.
type hider struct {
	*World
	*Agent
	t      *testing.T
	client string
	// closeView ends the view that the person has open.
	closeView func()
}

// forEachHider runs a test for Codex and for Gemini CLI, with a server and an open view.
func forEachHider(t *testing.T, builtin string, test func(*testing.T, hider)) {
	t.Parallel()
	for _, client := range []string{"codex", "gemini"} {
		t.Run(client, func(t *testing.T) {
			t.Parallel()
			w := NewWorld(t)
			w.Write(filepath.Join(w.Home, "config.toml"), "builtin = '"+builtin+"'\n")
			closeView, err := state.NewStore(w.Home).AddViewer(state.Terminal, w.Project)
			Must(t, err)
			t.Cleanup(closeView)
			test(t, hider{w, w.Agent(client), t, client, closeView})
		})
	}
}

func (c hider) runs(event Object) *RunningHook { return c.StartHook(event, "--client", c.client) }

func (c hider) waitsOn(event Object, id string) *RunningHook {
	return c.Dialog(event, id, "--client", c.client)
}

// presents writes a plan where the client keeps it, and returns the event that comes before its dialog.
func (c hider) presents(plan string) Object {
	if c.client == "codex" {
		return codexStops(c.World, codexEntry("task_started"), codexPlanEntry(plan))
	}
	project := filepath.Join(c.UserDir, ".gemini", "tmp", "shop-api")
	c.Write(filepath.Join(project, "one", "plans", "p.md"), plan)
	return c.Recorded("gemini-BeforeTool-exit_plan_mode", "transcript_path", filepath.Join(project, "chats", "one.jsonl"))
}

func codexEntry(kind string, fields ...any) string {
	payload := Object{"type": kind, "turn_id": "this"}
	for i := 0; i < len(fields); i += 2 {
		payload[fields[i].(string)] = fields[i+1]
	}
	line, _ := json.Marshal(Object{"type": "event_msg", "payload": payload})
	return string(line) + "\n"
}

func codexPlanEntry(plan string, fields ...any) string {
	return codexEntry("item_completed", append(fields, "item", Object{"type": "Plan", "text": plan})...)
}

func codexStops(w *World, entries ...string) Object {
	path := filepath.Join(w.UserDir, "rollout.jsonl")
	w.Write(path, strings.Join(entries, "")+codexEntry("message", "role", "assistant")+codexEntry("token_count"))
	return w.Recorded("codex-Stop-after-plan", "transcript_path", path, "turn_id", "this")
}

// approved is the event that follows an approval in the client's dialog.
func (c hider) approved() Object {
	if c.client == "codex" {
		return c.Recorded("codex-Stop-after-plan", "hook_event_name", "UserPromptSubmit", "prompt", "Implement the plan.")
	}
	return geminiReports(c.World, "Plan approved: /home/user/p.md")
}

func geminiReports(w *World, shown string) Object {
	response := Object{"returnDisplay": shown}
	return w.Recorded("gemini-BeforeTool-exit_plan_mode", "hook_event_name", "AfterTool", "tool_response", response)
}

func (c hider) asks(fields ...any) Object {
	if c.client == "codex" {
		return c.Recorded("codex-PreToolUse-request_user_input", fields...)
	}
	return c.Recorded("gemini-BeforeTool-ask_user", fields...)
}

// refusal waits for the hook, and returns the message that it sends the model.
func refusal(h *RunningHook) string {
	h.T.Helper()
	var out struct {
		Decision, Reason   string
		HookSpecificOutput struct{ PermissionDecision, PermissionDecisionReason string }
	}
	Must(h.T, json.Unmarshal([]byte(h.Output()), &out))
	if decision := out.Decision + out.HookSpecificOutput.PermissionDecision; decision != "deny" && decision != "block" {
		h.T.Fatalf("not a refusal: %s", &h.Out)
	}
	return out.Reason + out.HookSpecificOutput.PermissionDecisionReason
}

// wantThreads counts those that were posted, and not an agent's own.
func wantThreads(w *World, want int) {
	w.T.Helper()
	if got := len(slices.DeleteFunc(slices.Clone(w.Snapshot().Threads), (*state.Thread).OfTurns)); got != want {
		w.T.Fatalf("%d threads, not %d:\n%s", got, want, w.Run("list"))
	}
}

const (
	indexPlan     = "# Plan\n\n1. Add the index\n2. Test it\n"
	benchmarkPlan = "# Plan\n\n1. Add the index\n2. Test and benchmark it\n"
)

func TestAHidersPlanIsOnlyPostedAndItsCommentsAreFeedback(t *testing.T) {
	forEachHider(t, "auto", func(t *testing.T, c hider) {
		c.runs(c.asks()).EndsSilently()
		wantThreads(c.World, 0)
		c.runs(c.presents(indexPlan)).EndsSilently()
		Lacks(t, c.Run("show", "T2"), state.UseDialog, state.ApproveAndAcceptEdits) // T1 is the agent's own.
		c.Run("comment", "T2", "4", "--text", "Also benchmark")
		c.Run("send")
		Contains(t, c.Poll(), "| 2. Test it", "> Also benchmark")

		c.runs(c.presents(benchmarkPlan)).EndsSilently()
		wantThreads(c.World, 1)
		c.runs(c.approved()).Output()
		c.WantStatus(state.Resolved, "T2")
		c.runs(c.presents(indexPlan)).EndsSilently()
		wantThreads(c.World, 2)
	})
}

func TestAHiderIsLeftAloneWithBuiltinOff(t *testing.T) {
	forEachHider(t, "off", func(_ *testing.T, c hider) {
		c.runs(c.asks()).EndsSilently()
		c.runs(c.presents(indexPlan)).EndsSilently()
		wantThreads(c.World, 0)
	})
}

func TestAHidersPlanIsTurnedDownHereAndApprovedInItsDialog(t *testing.T) {
	forEachHider(t, "all", func(t *testing.T, c hider) {
		h := c.waitsOn(c.presents(indexPlan), "T1")
		c.Run("comment", "T1", "4", "--text", "Also benchmark")
		c.Run("send")
		Contains(t, refusal(h), "| 2. Test it", "> Also benchmark")

		h = c.waitsOn(c.presents(benchmarkPlan), "T1")
		c.Run("reply", "T1", "--choose", "Approve", "--text", "Mind the lock")
		h.EndsSilently()
		Contains(t, c.runs(c.approved()).Output(), "feedback is waiting (T1)")
		heard := c.Poll()
		Contains(t, heard, "Mind the lock")
		Lacks(t, heard, "Also benchmark")
	})
}

func TestAHidersQuestionsAreAnsweredOnce(t *testing.T) {
	forEachHider(t, "all", func(t *testing.T, c hider) {
		h := c.waitsOn(c.asks(), "T1")
		c.Run("reply", "T1", "--choose", "Postgres", "--text", "Version 17")
		Contains(t, refusal(h), "Question: Which store?\nAnswer: Postgres\nVersion 17")
		c.WantStatus(state.Resolved, "T1")
		Lacks(t, c.Poll(), "[User")

		h = c.waitsOn(c.asks("tool_input", Object{"questions": []Object{
			{"question": "Keep it?", "type": "yesno"}, {"question": "Its name?", "type": "text"},
		}}), "T3")
		c.Run("reply", "T2", "--choose", "No")
		c.Run("reply", "T3", "--text", "orders")
		Contains(t, refusal(h), "Question: Keep it?\nAnswer: No\nQuestion: Its name?\nAnswer: orders")
	})
}

func TestHandingBackShowsTheDialogAndLosesNoAnswer(t *testing.T) {
	forEachHider(t, "all", func(t *testing.T, c hider) {
		three := Object{"questions": []Object{{"question": "One?"}, {"question": "Two?"}, {"question": "Three?"}}}
		h := c.waitsOn(c.asks("tool_input", three), "T3")
		c.Run("reply", "T1", "--text", "My words")
		c.Run("reply", "T2", "--choose", state.UseDialog)
		h.EndsSilently()
		c.WantStatus(state.Resolved, "T2", "T3")

		h = c.waitsOn(c.presents(indexPlan), "T5") // T4 is the agent's own.
		c.Run("reply", "T5", "--choose", state.UseDialog)
		h.EndsSilently()
		heard := c.Poll()
		Contains(t, heard, "My words")
		Lacks(t, heard, state.UseDialog)
		c.runs(c.approved()).Output()
		c.WantStatus(state.Resolved, "T5")
	})
}

func TestAHiddenDialogShowsWhenThereIsNoView(t *testing.T) {
	forEachHider(t, "all", func(t *testing.T, c hider) {
		h := c.waitsOn(c.asks(), "T1")
		time.Sleep(400 * time.Millisecond) // The hook must have seen the view, and its look leaves no trace.
		if !Running(h.Cmd.Process.Pid) {
			t.Fatalf("the hook ended while the view was open: %s", h.Output())
		}
		c.closeView()
		h.EndsSilently()
		c.runs(c.asks()).EndsSilently()
		c.runs(c.presents(indexPlan)).EndsSilently()
		c.WantStatus(state.Resolved, "T1", "T3") // T2 is the agent's own.
		c.WantStatus(state.Open, "T4")
	})
}

func TestEscInADialogLeavesTheAgentIdle(t *testing.T) {
	w, _ := QuietWorld(t)
	w.StartHook(w.Recorded("claude-UserPromptSubmit")).EndsSilently()
	w.Dialog(w.Recorded(PlanAsked), "T1").Terminate()
	wantAgent(w, state.AgentIdle)
}

func TestAfterEscNoHookTakesAnAnswer(t *testing.T) {
	forEachHider(t, "all", func(t *testing.T, c hider) {
		const cancelled = `{"type":"info","content":"Request cancelled."}` + "\n"
		transcript := filepath.Join(c.UserDir, "chat.jsonl")
		c.Write(transcript, cancelled)
		h := c.waitsOn(c.asks("transcript_path", transcript), "T1")
		c.Run("reply", "T1", "--choose", "SQLite")
		Contains(t, refusal(h), "Answer: SQLite") // An earlier turn's Esc has not ended this dialog.

		h = c.waitsOn(c.asks("transcript_path", transcript), "T2")
		if c.client == "gemini" {
			c.Write(transcript, cancelled+cancelled)
			h.EndsSilently()
			Contains(t, c.Run("show", "T2"), "Withdrawn")
			wantAgent(c.World, state.AgentIdle)
			return
		}
		Must(t, h.Cmd.Process.Kill()) // As Codex does.
		h.Output()
		c.Run("reply", "T2", "--choose", "Postgres")
		Contains(t, c.Poll(), "Postgres")
	})
}

func TestCodexPostsOnlyThePlanThatItsTurnEndsWith(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	for _, entries := range [][]string{
		{codexPlanEntry(indexPlan, "turn_id", "earlier"), codexEntry("task_started")},
		{codexPlanEntry(indexPlan), codexEntry("message", "role", "user")},
		{codexEntry("message", "text", `"Plan"`), "{half a line"},
	} {
		w.StartHook(codexStops(w, entries...), "--client", "codex").EndsSilently()
	}
	w.StartHook(w.Recorded("codex-Stop-after-plan"), "--client", "codex").EndsSilently() // No such transcript.
	wantThreads(w, 0)

	long := codexEntry("message", "text", strings.Repeat("x", 3<<20))
	w.StartHook(codexStops(w, long, codexPlanEntry(indexPlan), codexPlanEntry(benchmarkPlan)), "--client", "codex").EndsSilently()
	w.Run("comment", "T2", "4", "--text", "Good") // T1 is the agent's own.
	w.Run("send")
	Contains(t, w.Agent("codex").Poll(), "| 2. Test and benchmark it")
}

func TestGeminisPlanIsReadOnlyFromItsDirectoryOfPlans(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	plans := filepath.Join(w.Project, "plans")
	w.Env = append(w.Env, "GEMINI_PLANS_DIR="+plans)
	w.Write(filepath.Join(plans, "p.md"), indexPlan)
	w.Write(filepath.Join(w.Project, "other.md"), "# Other\n")
	present := func(name string) {
		event := w.Recorded("gemini-BeforeTool-exit_plan_mode", "tool_input", Object{"plan_filename": name})
		w.StartHook(event, "--client", "gemini").EndsSilently()
	}
	for _, name := range []string{"", "missing.md", "../other.md", filepath.Join(w.Project, "other.md")} {
		present(name)
	}
	wantThreads(w, 0)
	for i, name := range []string{"p.md", "plans/p.md", filepath.Join(plans, "p.md")} {
		present(name)
		w.StartHook(geminiReports(w, "Plan approved: p.md"), "--client", "gemini").EndsSilently()
		wantThreads(w, i+1)
	}
	present("p.md")
	w.StartHook(geminiReports(w, "Feedback: Measure first"), "--client", "gemini").EndsSilently()
	Contains(t, w.Run("show", "T4"), "Measure first", "chat")
	w.WantStatus(state.Open, "T4")
}

func TestTheEndOfATurnTellsNewsInEachClientsMildestForm(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ server, event, want, unwanted string }{
		{"claude-code", "claude-Stop", `"additionalContext":"yourcall: `, "block"},
		{"codex", "codex-Stop-after-plan", `"decision":"block"`, "additionalContext"},
		{"gemini", "gemini-AfterAgent", `"systemMessage":"Your feedback`, "additionalContext"},
	} {
		w := NewWorld(t)
		w.Agent(c.server).Call("post_threads", TwoSecrets)
		w.Run("reply", "T1", "--choose", "1")
		client, _, _ := strings.Cut(c.event, "-")
		out := w.StartHook(w.Recorded(c.event), "--client", client).Output()
		Contains(t, out, c.want, "(T1)")
		Lacks(t, out, c.unwanted)
	}
}
