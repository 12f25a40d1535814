package hook_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
)

func TestARuleFromOneWorktreeIsToldOnceToEachLaterAgent(t *testing.T) {
	t.Parallel()
	const rule = "D1 db:\n> Always batch backfills"
	w := NewWorld(t)
	w.Put("plan.md", "Backfill all rows at once.\n")
	w.Commit("Start")
	there := w.InNewWorktree("billing")
	there.Run("review", "plan.md")
	there.Run("comment", "T1", "1", "--text", "Always batch backfills", "--decision", "db")
	silentHook(w, "SessionStart", "source", "startup", "session_id", "early")
	Contains(t, there.Run("send"), "D1 stands: db.")
	context := func(source, conversation string) string {
		var out struct {
			HookSpecificOutput struct{ AdditionalContext string }
		}
		Must(t, json.Unmarshal([]byte(hook(w, "SessionStart", "source", source, "session_id", conversation)), &out))
		return out.HookSpecificOutput.AdditionalContext
	}

	told := context("startup", "one")
	Contains(t, told, rule)
	Lacks(t, told, "all rows")
	Lacks(t, w.ClaudeIn("one").Poll(), "batch")
	silentHook(w, "SessionStart", "source", "resume")
	Contains(t, context("compact", "one"), rule)

	unhooked := w.Agent("any")
	Contains(t, unhooked.Poll(), rule)
	Lacks(t, unhooked.Poll(), "batch")

	for n := range 12 {
		w.Run("decisions", "add", "--answer", fmt.Sprint("Rule ", n, ". ", strings.Repeat("é ", 100)))
	}
	told = context("clear", "two")
	InOrder(t, told, "Rule 11.", "Rule 10.", "And 8 older rules, which list_decisions lists.")
	if len(told) > 2048 {
		t.Errorf("the rules take %d bytes", len(told))
	}
	Contains(t, unhooked.Call("list_decisions", `{}`), "D1 db: a rule\n> Always batch backfills")
}
