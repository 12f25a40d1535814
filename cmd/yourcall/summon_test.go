package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// onlyPaneBeside returns the one pane that has opened beside the agent's.
func (tm *terminal) onlyPaneBeside(agentPane string) string {
	tm.w.t.Helper()
	panes := tm.panesBeside(agentPane)
	if len(panes) != 1 {
		tm.w.t.Fatalf("beside the agent are the panes %v", panes)
	}
	return panes[0]
}

func (tm *terminal) focused() string {
	tm.w.t.Helper()
	return strings.TrimSpace(tm.tmux("list-windows", "-F", "#{?window_active,#{pane_id},}"))
}

func TestTheMainJob(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	tm := w.terminal(160, 45)
	a, agentPane := tm.agent("claude-code")

	// The agent posts, and a pane opens beside it without taking focus.
	wait := a.start("post_threads", strings.Replace(readFile(t, "testdata/review-30.json"), "{", `{"wait":true,`, 1))
	w.untilListening(1)
	pane := tm.onlyPaneBeside(agentPane)
	tm.see(pane, "Refund skips the ownership check", "listening")
	if tm.focused() != agentPane {
		t.Fatal("the pane took the focus")
	}

	// Thirty digits and s answer thirty findings.
	var keys []string
	for i := range 30 {
		keys = append(keys, fmt.Sprint(i%3+1))
	}
	tm.keys(pane, append(keys, "s")...)
	got := wait.result().text
	for i := range 30 {
		contains(t, got, fmt.Sprintf("[User replied '%s' via terminal] #%d T%[2]d ", []string{"Fix", "Later", "Skip"}[i%3], i+1))
	}

	// A later post reuses the pane, and an elimination leads the next result.
	a.call("post_threads", strings.Replace(readFile(t, "testdata/brainstorm.json"), "{", `{"ack":"`+receipt(t, got)+`",`, 1))
	tm.see(tm.onlyPaneBeside(agentPane), "How should orders reach billing?")
	tm.keys(pane, "g")
	tm.see(pane, "Billing must see each order once")
	tm.keys(pane, "x", "2", "Enter")
	eventually(t, "the elimination", func() bool { return len(w.snapshot().Feedback) > 0 })
	startsWith(t, a.call("manage_session", `{"action":"list"}`), "[User eliminated 'Event sourcing approach' via terminal] #31 T31.2\n")
}

func TestThePaneOpensWhenTheClientStripsTheEnvironment(t *testing.T) {
	t.Parallel()
	tm := newWorld(t).terminal(120, 30)
	a, agentPane := tm.agent("codex", "HOME", "PATH")
	a.call("post_threads", oneFinding)
	tm.see(tm.onlyPaneBeside(agentPane), "Missing index")
}

func TestThePaneOpensInTheAgentsWindowWhileThePersonLooksElsewhere(t *testing.T) {
	t.Parallel()
	tm := newWorld(t).terminal(120, 30)
	a, agentPane := tm.agent("claude-code")
	tm.tmux("select-window", "-t", "%0")
	a.call("post_threads", oneFinding)
	tm.see(tm.onlyPaneBeside(agentPane), "Missing index")
	if tm.focused() != "%0" || len(tm.panesBeside("%0")) > 0 {
		t.Fatal("the person's window was disturbed")
	}
}

func TestThePaneOpensForAnAwkwardPathAndRunsNothingInIt(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	root := filepath.Dir(w.project)
	ran := filepath.Join(w.userDir, "ran")
	w.project = filepath.Join(root, `it's "a" #{pane_id} #(cd;touch ran) $(cd;touch ran); x;`)
	w.home = filepath.Join(root, "home #S;")
	w.env = append(w.env, "YOURCALL_HOME="+w.home)
	must(t, os.Mkdir(w.project, 0o700))
	tm := w.terminal(120, 30)
	a, agentPane := tm.agent("claude-code")
	a.call("post_threads", oneFinding)
	tm.see(tm.onlyPaneBeside(agentPane), "Missing index")
	if _, err := os.Stat(ran); err == nil {
		t.Fatal("part of the path was run")
	}
}

func TestAgentsPostingAtOnceShareOnePaneAndAClosedOneComesBack(t *testing.T) {
	t.Parallel()
	tm := newWorld(t).terminal(120, 30)
	a, paneA := tm.agent("claude-code")
	b, paneB := tm.agent("codex")
	views := func() []string { return append(tm.panesBeside(paneA), tm.panesBeside(paneB)...) }
	for _, call := range []pending{a.start("post_threads", oneFinding), b.start("post_threads", oneFinding), a.start("post_threads", `{"threads":"B"}`)} {
		call.result()
	}
	if len(views()) != 1 {
		t.Fatalf("opened %v", views())
	}
	tm.see(views()[0], "Missing index")
	tm.keys(views()[0], "q")
	eventually(t, "the pane to close", func() bool { return len(views()) == 0 })

	a.call("update_threads", `{"activity":"Reading"}`)
	if len(views()) != 0 {
		t.Fatal("a line of progress opened a pane")
	}
	a.call("post_threads", `{"threads":"One more"}`)
	tm.see(tm.onlyPaneBeside(paneA), "One more")
}
