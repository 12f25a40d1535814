package main

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"github.com/yourcall-mcp/yourcall/state"
)

// hider is a client that shows no dialog while a hook runs.
type hider struct {
	*world
	*agent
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
			w := newWorld(t)
			w.write(filepath.Join(w.home, "config.toml"), "builtin = '"+builtin+"'\n")
			closeView, err := state.NewStore(w.home).AddViewer(state.Terminal, w.project)
			must(t, err)
			t.Cleanup(closeView)
			test(t, hider{w, w.agent(client), t, client, closeView})
		})
	}
}

func (c hider) runs(event object) *runningHook { return c.startHook(event, "--client", c.client) }

func (c hider) waitsOn(event object, id string) *runningHook {
	return c.dialog(event, id, "--client", c.client)
}

// presents writes a plan where the client keeps it, and returns the event that comes before its dialog.
func (c hider) presents(plan string) object {
	if c.client == "codex" {
		return c.codexStops(codexEntry("task_started"), codexPlanEntry(plan))
	}
	project := filepath.Join(c.userDir, ".gemini", "tmp", "shop-api")
	c.write(filepath.Join(project, "one", "plans", "p.md"), plan)
	return c.recorded("gemini-BeforeTool-exit_plan_mode", "transcript_path", filepath.Join(project, "chats", "one.jsonl"))
}

func codexEntry(kind string, fields ...any) string {
	payload := object{"type": kind, "turn_id": "this"}
	for i := 0; i < len(fields); i += 2 {
		payload[fields[i].(string)] = fields[i+1]
	}
	line, _ := json.Marshal(object{"type": "event_msg", "payload": payload})
	return string(line) + "\n"
}

func codexPlanEntry(plan string, fields ...any) string {
	return codexEntry("item_completed", append(fields, "item", object{"type": "Plan", "text": plan})...)
}

func (w *world) codexStops(entries ...string) object {
	path := filepath.Join(w.userDir, "rollout.jsonl")
	w.write(path, strings.Join(entries, "")+codexEntry("message", "role", "assistant")+codexEntry("token_count"))
	return w.recorded("codex-Stop-after-plan", "transcript_path", path, "turn_id", "this")
}

// approved is the event that follows an approval in the client's dialog.
func (c hider) approved() object {
	if c.client == "codex" {
		return c.recorded("codex-Stop-after-plan", "hook_event_name", "UserPromptSubmit", "prompt", "Implement the plan.")
	}
	return c.geminiReports("Plan approved: /home/user/p.md")
}

func (w *world) geminiReports(shown string) object {
	response := object{"returnDisplay": shown}
	return w.recorded("gemini-BeforeTool-exit_plan_mode", "hook_event_name", "AfterTool", "tool_response", response)
}

func (c hider) asks(fields ...any) object {
	if c.client == "codex" {
		return c.recorded("codex-PreToolUse-request_user_input", fields...)
	}
	return c.recorded("gemini-BeforeTool-ask_user", fields...)
}

// refusal waits for the hook, and returns the message that it sends the model.
func (h *runningHook) refusal() string {
	h.t.Helper()
	var out struct {
		Decision, Reason   string
		HookSpecificOutput struct{ PermissionDecision, PermissionDecisionReason string }
	}
	must(h.t, json.Unmarshal([]byte(h.output()), &out))
	if decision := out.Decision + out.HookSpecificOutput.PermissionDecision; decision != "deny" && decision != "block" {
		h.t.Fatalf("not a refusal: %s", &h.out)
	}
	return out.Reason + out.HookSpecificOutput.PermissionDecisionReason
}

func (w *world) wantThreads(want int) {
	w.t.Helper()
	if got := len(w.snapshot().Threads); got != want {
		w.t.Fatalf("%d threads, not %d:\n%s", got, want, w.run("list"))
	}
}

const (
	indexPlan     = "# Plan\n\n1. Add the index\n2. Test it\n"
	benchmarkPlan = "# Plan\n\n1. Add the index\n2. Test and benchmark it\n"
)

func TestAHidersPlanIsOnlyPostedAndItsCommentsAreFeedback(t *testing.T) {
	forEachHider(t, "auto", func(t *testing.T, c hider) {
		c.runs(c.asks()).endsSilently()
		c.wantThreads(0)
		c.runs(c.presents(indexPlan)).endsSilently()
		lacks(t, c.run("show", "T1"), state.UseDialog, state.ApproveAndAcceptEdits)
		c.run("comment", "T1", "4", "--text", "Also benchmark")
		c.run("send")
		contains(t, c.poll(), "| 2. Test it", "> Also benchmark")

		c.runs(c.presents(benchmarkPlan)).endsSilently()
		c.wantThreads(1)
		c.runs(c.approved()).output()
		c.wantStatus(state.Resolved, "T1")
		c.runs(c.presents(indexPlan)).endsSilently()
		c.wantThreads(2)
	})
}

func TestAHiderIsLeftAloneWithBuiltinOff(t *testing.T) {
	forEachHider(t, "off", func(_ *testing.T, c hider) {
		c.runs(c.asks()).endsSilently()
		c.runs(c.presents(indexPlan)).endsSilently()
		c.wantThreads(0)
	})
}

func TestAHidersPlanIsTurnedDownHereAndApprovedInItsDialog(t *testing.T) {
	forEachHider(t, "all", func(t *testing.T, c hider) {
		h := c.waitsOn(c.presents(indexPlan), "T1")
		c.run("comment", "T1", "4", "--text", "Also benchmark")
		c.run("send")
		contains(t, h.refusal(), "| 2. Test it", "> Also benchmark")

		h = c.waitsOn(c.presents(benchmarkPlan), "T1")
		c.run("reply", "T1", "--choose", "Approve", "--text", "Mind the lock")
		h.endsSilently()
		contains(t, c.runs(c.approved()).output(), "feedback is waiting (T1)")
		heard := c.poll()
		contains(t, heard, "Mind the lock")
		lacks(t, heard, "Also benchmark")
	})
}

func TestAHidersQuestionsAreAnsweredOnce(t *testing.T) {
	forEachHider(t, "all", func(t *testing.T, c hider) {
		h := c.waitsOn(c.asks(), "T1")
		c.run("reply", "T1", "--choose", "Postgres", "--text", "Version 17")
		contains(t, h.refusal(), "Question: Which store?\nAnswer: Postgres\nVersion 17")
		c.wantStatus(state.Resolved, "T1")
		lacks(t, c.poll(), "[User")

		h = c.waitsOn(c.asks("tool_input", object{"questions": []object{
			{"question": "Keep it?", "type": "yesno"}, {"question": "Its name?", "type": "text"},
		}}), "T3")
		c.run("reply", "T2", "--choose", "No")
		c.run("reply", "T3", "--text", "orders")
		contains(t, h.refusal(), "Question: Keep it?\nAnswer: No\nQuestion: Its name?\nAnswer: orders")
	})
}

func TestHandingBackShowsTheDialogAndLosesNoAnswer(t *testing.T) {
	forEachHider(t, "all", func(t *testing.T, c hider) {
		three := object{"questions": []object{{"question": "One?"}, {"question": "Two?"}, {"question": "Three?"}}}
		h := c.waitsOn(c.asks("tool_input", three), "T3")
		c.run("reply", "T1", "--text", "My words")
		c.run("reply", "T2", "--choose", state.UseDialog)
		h.endsSilently()
		c.wantStatus(state.Resolved, "T2", "T3")

		h = c.waitsOn(c.presents(indexPlan), "T4")
		c.run("reply", "T4", "--choose", state.UseDialog)
		h.endsSilently()
		heard := c.poll()
		contains(t, heard, "My words")
		lacks(t, heard, state.UseDialog)
		c.runs(c.approved()).output()
		c.wantStatus(state.Resolved, "T4")
	})
}

func TestAHiddenDialogShowsWhenThereIsNoView(t *testing.T) {
	forEachHider(t, "all", func(_ *testing.T, c hider) {
		h := c.waitsOn(c.asks(), "T1")
		h.stillWaits()
		c.closeView()
		h.endsSilently()
		c.runs(c.asks()).endsSilently()
		c.runs(c.presents(indexPlan)).endsSilently()
		c.wantStatus(state.Resolved, "T1", "T2")
		c.wantStatus(state.Open, "T3")
	})
}

func TestEscInADialogLeavesTheAgentIdle(t *testing.T) {
	w, _ := quietWorld(t)
	w.startHook(w.recorded("claude-UserPromptSubmit")).endsSilently()
	w.dialog(w.recorded(planAsked), "T1").terminate()
	w.wantAgent(state.AgentIdle)
}

func TestAfterEscNoHookTakesAnAnswer(t *testing.T) {
	forEachHider(t, "all", func(t *testing.T, c hider) {
		const cancelled = `{"type":"info","content":"Request cancelled."}` + "\n"
		transcript := filepath.Join(c.userDir, "chat.jsonl")
		c.write(transcript, cancelled)
		h := c.waitsOn(c.asks("transcript_path", transcript), "T1")
		h.stillWaits()
		if c.client == "gemini" {
			c.write(transcript, cancelled+cancelled)
			h.endsSilently()
			contains(t, c.run("show", "T1"), "Withdrawn")
			c.wantAgent(state.AgentIdle)
			return
		}
		must(t, h.cmd.Process.Kill()) // As Codex does.
		h.output()
		c.run("reply", "T1", "--choose", "Postgres")
		contains(t, c.poll(), "Postgres")
	})
}

func TestCodexPostsOnlyThePlanThatItsTurnEndsWith(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	for _, entries := range [][]string{
		{codexPlanEntry(indexPlan, "turn_id", "earlier"), codexEntry("task_started")},
		{codexPlanEntry(indexPlan), codexEntry("message", "role", "user")},
		{codexEntry("message", "text", `"Plan"`), "{half a line"},
	} {
		w.startHook(w.codexStops(entries...), "--client", "codex").endsSilently()
	}
	w.startHook(w.recorded("codex-Stop-after-plan"), "--client", "codex").endsSilently() // No such transcript.
	w.wantThreads(0)

	long := codexEntry("message", "text", strings.Repeat("x", 3<<20))
	w.startHook(w.codexStops(long, codexPlanEntry(indexPlan), codexPlanEntry(benchmarkPlan)), "--client", "codex").endsSilently()
	w.run("comment", "T1", "4", "--text", "Good")
	w.run("send")
	contains(t, w.agent("codex").poll(), "| 2. Test and benchmark it")
}

func TestGeminisPlanIsReadOnlyFromItsDirectoryOfPlans(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	plans := filepath.Join(w.project, "plans")
	w.env = append(w.env, "GEMINI_PLANS_DIR="+plans)
	w.write(filepath.Join(plans, "p.md"), indexPlan)
	w.write(filepath.Join(w.project, "other.md"), "# Other\n")
	present := func(name string) {
		event := w.recorded("gemini-BeforeTool-exit_plan_mode", "tool_input", object{"plan_filename": name})
		w.startHook(event, "--client", "gemini").endsSilently()
	}
	for _, name := range []string{"", "missing.md", "../other.md", filepath.Join(w.project, "other.md")} {
		present(name)
	}
	w.wantThreads(0)
	for i, name := range []string{"p.md", "plans/p.md", filepath.Join(plans, "p.md")} {
		present(name)
		w.startHook(w.geminiReports("Plan approved: p.md"), "--client", "gemini").endsSilently()
		w.wantThreads(i + 1)
	}
	present("p.md")
	w.startHook(w.geminiReports("Feedback: Measure first"), "--client", "gemini").endsSilently()
	contains(t, w.run("show", "T4"), "Measure first", "chat")
	w.wantStatus(state.Open, "T4")
}

func TestTheEndOfATurnTellsNewsInEachClientsMildestForm(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ server, event, want, unwanted string }{
		{"claude-code", "claude-Stop", `"additionalContext":"yourcall: `, "block"},
		{"codex", "codex-Stop-after-plan", `"decision":"block"`, "additionalContext"},
		{"gemini", "gemini-AfterAgent", `"systemMessage":"Your feedback`, "additionalContext"},
	} {
		w := newWorld(t)
		w.agent(c.server).call("post_threads", twoSecrets)
		w.run("reply", "T1", "--choose", "1")
		client, _, _ := strings.Cut(c.event, "-")
		out := w.startHook(w.recorded(c.event), "--client", client).output()
		contains(t, out, c.want, "(T1)")
		lacks(t, out, c.unwanted)
	}
}
