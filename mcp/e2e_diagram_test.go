package mcp_test

import (
	"path/filepath"
	"strings"
	"testing"

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
)

func TestAnUndrawableDiagramIsNamedWhereverItIsAndOnce(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	claude := w.Agent("claude-code")
	const broken = "Text\n\n```mermaid\nflowchart LR\nA --> --> B\n```\n"
	w.Write(filepath.Join(w.Project, "plan.md"), broken)
	Contains(t, claude.Call("post_threads", Object{"summary": broken, "threads": []Object{
		{"title": "Design", "body": broken, "options": []Object{{"label": "One"}, {"label": "Two", "body": broken}}},
		{"title": "Plan", "file": "plan.md"},
	}}), "T1: A diagram in the body cannot be drawn, so the user sees its source. Line 5 was not understood: A --> --> B",
		"T1: A diagram in option 2 cannot", "T2: A diagram in plan.md cannot", "A diagram in the summary cannot")
	result := claude.Call("update_threads", Object{"threads": []Object{{"id": "T1", "message": broken}}})
	Contains(t, result, "T1: A diagram in message 1 cannot")
	Lacks(t, result, "in the body", "in option 2", "in the summary")
}

const reserveAndCharge = "sequenceDiagram\nparticipant A as Shop\nparticipant B as Bank\nA->>B: reserve\nB-->>A: ok\nA->>B: charge\n"

func TestACommentOnAMessageFollowsItAndSaysWhichItIs(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	claude := w.Agent("claude-code")
	claude.Call("post_threads", Object{"threads": []Object{{"title": "Checkout", "format": "mermaid", "body": reserveAndCharge}}})
	refusal, _ := w.Try("reply", "T1#B-to-B", "--text", "Lost")
	Contains(t, refusal, "no heading, node or edge #B-to-B", "A-to-B, B-to-A, A-to-B-2")
	w.Run("reply", "T1#A-to-B-2", "--text", "Is it safe to retry?", "--draft")
	claude.Call("update_threads", Object{"threads": []Object{{"id": "T1", "body": strings.Replace(reserveAndCharge, "A->>B", "A->>B: greet\nA->>B", 1)}}})

	tm := w.Terminal(100, 50)
	pane := tm.Start(Binary())
	tm.See(pane, "charge\n     ┃ ✎ Is it safe to retry?")
	tm.Keys(pane, "s")
	tm.See(pane, "#A-to-B-3", "Is it safe to retry?")

	w.Run("reply", "T1", "--seen")
	const named = "#A-to-B-3 (the message 'charge' from Shop to Bank, line 7)"
	Contains(t, claude.Call("wait_for_feedback", `{}`), "T1"+named+"\n> Is it safe to retry?")
	Contains(t, claude.Call("read_threads", Object{"ids": "T1"}), "On "+named)
	Contains(t, w.Run("export"), "On the message 'charge' from Shop to Bank, line 7:")
}
