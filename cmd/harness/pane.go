package harness

import (
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/editing"
)

func (s *Seat) EditorFiles() []string {
	paths, _ := filepath.Glob(state.NewStore(s.Home).Paths().Editing("*", "reply.md"))
	return paths
}

func (s *Seat) UntilAbandoned() {
	s.T.Helper()
	Eventually(s.T, "the pane to let go of the editor's file", func() bool {
		return len(editing.Abandoned(state.NewStore(s.Home).Paths())) == 1
	})
}

// Seat is a person at the pane, in real tmux, with an agent that has posted.
type Seat struct {
	*World
	Tm   *Terminal
	A    *Agent
	Pane string
}

func (w *World) Seat(post string, env ...string) *Seat {
	w.T.Helper()
	s := &Seat{World: w, Tm: w.Terminal(90, 30), A: w.Agent("claude-code")}
	s.A.Call("post_threads", post)
	return s.Open(env...)
}

func (s *Seat) Open(env ...string) *Seat {
	s.T.Helper()
	s.Pane = s.Tm.Start(append(env, Binary())...)
	s.See("? help")
	return s
}

func (s *Seat) Keys(keys ...string) *Seat { s.T.Helper(); s.Tm.Keys(s.Pane, keys...); return s }

func (s *Seat) See(texts ...string) *Seat { s.T.Helper(); s.Tm.See(s.Pane, texts...); return s }

// Raw writes bytes to the pane as its terminal would.
func (s *Seat) Raw(text string) *Seat {
	s.T.Helper()
	return s.Keys(append([]string{"-H"}, strings.Fields(fmt.Sprintf("% x", text))...)...)
}

func (s *Seat) Format(format string) string {
	s.T.Helper()
	return s.Tm.Tmux("display", "-p", "-t", s.Pane, format)
}

func (s *Seat) Feedback() string { s.T.Helper(); return s.A.Call("wait_for_feedback", `{}`) }

func (s *Seat) Draft() string {
	text, _ := s.Snapshot().Drafts.Of("T1").TextAt("")
	return text
}

func (s *Seat) Signal(sig syscall.Signal) {
	s.T.Helper()
	pid, err := strconv.Atoi(s.Format("#{pane_pid}"))
	Must(s.T, err)
	Must(s.T, syscall.Kill(pid, sig))
	Eventually(s.T, "the pane to end", func() bool { return !Running(pid) })
}

// Heard waits for what the agent gets next, and confirms it.
func (s *Seat) Heard() string {
	s.T.Helper()
	got := s.Feedback()
	s.A.Call("wait_for_feedback", Object{"timeout_seconds": 0, "ack": Receipt(s.T, got)})
	return got
}
