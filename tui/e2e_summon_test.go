package tui_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
)

func focused(tm *Terminal) string {
	tm.W.T.Helper()
	return strings.TrimSpace(tm.Tmux("list-windows", "-F", "#{?window_active,#{pane_id},}"))
}

func TestTheMainJob(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	tm := w.Terminal(160, 45)
	a, agentPane := tm.Agent("claude-code")

	// The agent posts, and a pane opens beside it without taking focus.
	wait := a.Start("post_threads", strings.Replace(Sample(t, "review-30.json"), "{", `{"wait":true,`, 1))
	w.UntilListening(1)
	pane := tm.OnlyPaneBeside(agentPane)
	tm.See(pane, "Refund skips the ownership check", "blocked")
	if focused(tm) != agentPane {
		t.Fatal("the pane took the focus")
	}

	// Thirty digits and s answer thirty findings.
	var keys []string
	for i := range 30 {
		keys = append(keys, fmt.Sprint(i%3+1))
	}
	tm.Keys(pane, append(keys, "s")...)
	got := wait.Result().Text
	for i := range 30 {
		Contains(t, got, fmt.Sprintf("[User replied '%s' via terminal] #%d T%[2]d ", []string{"Fix", "Later", "Skip"}[i%3], i+1))
	}

	// A later post reuses the pane, and an elimination leads the next result.
	a.Call("post_threads", strings.Replace(Sample(t, "brainstorm.json"), "{", `{"ack":"`+Receipt(t, got)+`",`, 1))
	tm.See(tm.OnlyPaneBeside(agentPane), "How should orders reach billing?")
	tm.Keys(pane, "g")
	tm.See(pane, "Billing must see each order once")
	tm.Keys(pane, "x", "2", "Enter")
	Eventually(t, "the elimination", func() bool { return len(w.Snapshot().Feedback) > 0 })
	StartsWith(t, a.Call("manage_session", `{"action":"list"}`), "[User eliminated 'Event sourcing approach' via terminal] #31 T31.2\n")
}

func TestThePaneOpensWhenTheClientStripsTheEnvironment(t *testing.T) {
	t.Parallel()
	tm := NewWorld(t).Terminal(120, 30)
	a, agentPane := tm.Agent("codex", "HOME", "PATH")
	a.Call("post_threads", OneFinding)
	tm.See(tm.OnlyPaneBeside(agentPane), "Missing index")
}

func TestThePaneOpensInTheAgentsWindowWhileThePersonLooksElsewhere(t *testing.T) {
	t.Parallel()
	tm := NewWorld(t).Terminal(120, 30)
	a, agentPane := tm.Agent("claude-code")
	tm.Tmux("select-window", "-t", "%0")
	a.Call("post_threads", OneFinding)
	tm.See(tm.OnlyPaneBeside(agentPane), "Missing index")
	if focused(tm) != "%0" || len(tm.PanesBeside("%0")) > 0 {
		t.Fatal("the person's window was disturbed")
	}
}

func TestThePaneOpensForAnAwkwardPathAndRunsNothingInIt(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	root := filepath.Dir(w.Project)
	ran := filepath.Join(w.UserDir, "ran")
	w.Project = filepath.Join(root, `it's "a" #{pane_id} #(cd;touch ran) $(cd;touch ran); x;`)
	w.Home = filepath.Join(root, "home #S;")
	w.Env = append(w.Env, "YOURCALL_HOME="+w.Home)
	Must(t, os.Mkdir(w.Project, 0o700))
	tm := w.Terminal(120, 30)
	a, agentPane := tm.Agent("claude-code")
	a.Call("post_threads", OneFinding)
	tm.See(tm.OnlyPaneBeside(agentPane), "Missing index")
	if _, err := os.Stat(ran); err == nil {
		t.Fatal("part of the path was run")
	}
}

func TestAgentsPostingAtOnceShareOnePaneAndAClosedOneComesBack(t *testing.T) {
	t.Parallel()
	tm := NewWorld(t).Terminal(120, 30)
	a, paneA := tm.Agent("claude-code")
	b, paneB := tm.Agent("codex")
	views := func() []string { return append(tm.PanesBeside(paneA), tm.PanesBeside(paneB)...) }
	for _, call := range []Pending{a.Start("post_threads", OneFinding), b.Start("post_threads", OneFinding), a.Start("post_threads", `{"threads":"B"}`)} {
		call.Result()
	}
	if len(views()) != 1 {
		t.Fatalf("opened %v", views())
	}
	tm.See(views()[0], "Missing index")
	tm.Keys(views()[0], "q")
	Eventually(t, "the pane to close", func() bool { return len(views()) == 0 })

	a.Call("update_threads", `{"activity":"Reading"}`)
	if len(views()) != 0 {
		t.Fatal("a line of progress opened a pane")
	}
	a.Call("post_threads", `{"threads":"One more"}`)
	tm.See(tm.OnlyPaneBeside(paneA), "One more")
}
