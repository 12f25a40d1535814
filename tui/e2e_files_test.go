package tui_test

import (
	"os"
	"strings"
	"testing"

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
	"github.com/yourcall-mcp/yourcall/state"
)

func TestANewerFileIsToldAtOnceToTheAgentAndOnScreen(t *testing.T) {
	w, a := Asked(t)
	tm := w.Terminal(200, 30)
	pane := tm.Start(Binary())
	tm.See(pane, "NEEDS YOUR ATTENTION")
	waiting := a.Start("wait_for_feedback", `{}`)
	w.UntilListening(1)
	newer := strings.Replace(ReadFile(t, w.SessionFile()), `"open"`, `"ajar"`, 1)
	Must(t, state.WriteFile(w.SessionFile(), []byte(newer), 0o600))

	for _, said := range []string{waiting.Result().Text, a.Poll()} {
		Contains(t, said, "written by a newer yourcall", `the status "ajar" is unknown`, "Upgrade yourcall, then restart")
		Lacks(t, said, "No answer yet")
	}
	tm.See(pane, "written by a newer yourcall")
	out, _ := w.Try("doctor", "--restore")
	Contains(t, out, "written by a newer yourcall")
	if ReadFile(t, w.SessionFile()) != newer {
		t.Fatal("the file was rolled back")
	}
}

func TestAnAgentAndItsPaneComeBackWhenTheHomeIsDeleted(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	tm := w.Terminal(120, 30)
	a, agentPane := tm.Agent("claude-code")
	a.Call("post_threads", OneFinding)
	Must(t, os.Rename(w.Home, w.Home+".old"))
	untilViews(w, 1)
	Eventually(t, "the agent's presence", func() bool { return len(state.NewStore(w.Home).Agents()) == 1 })
	a.Call("post_threads", `{"threads":"In the new home"}`)
	tm.See(tm.OnlyPaneBeside(agentPane), "In the new home")
	w.Run("reply", "T1", "--text", "Still yours")
	Lacks(t, w.Agent("claude-code").Poll(), "Still yours")
	Contains(t, a.Poll(), "Still yours")
}
