package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const twoFindings = `{"quick_replies":["Fix","Skip"],"threads":[{"title":"First finding","body":"One."},{"title":"Second finding","body":"Two."}]}`

// seat is a person at the pane, in real tmux, with an agent that has posted.
type seat struct {
	*world
	tm   *terminal
	a    *agent
	pane string
}

func (w *world) seat(post string, env ...string) *seat {
	w.t.Helper()
	s := &seat{world: w, tm: w.terminal(90, 30), a: w.agent("claude-code")}
	s.a.call("post_threads", post)
	return s.open(env...)
}

func (s *seat) open(env ...string) *seat {
	s.t.Helper()
	s.pane = s.tm.start(append(env, binary)...)
	s.see("? help")
	return s
}

func (s *seat) keys(keys ...string) *seat { s.t.Helper(); s.tm.keys(s.pane, keys...); return s }

func (s *seat) see(texts ...string) *seat { s.t.Helper(); s.tm.see(s.pane, texts...); return s }

// raw writes bytes to the pane as its terminal would.
func (s *seat) raw(text string) *seat {
	s.t.Helper()
	return s.keys(append([]string{"-H"}, strings.Fields(fmt.Sprintf("% x", text))...)...)
}

func (s *seat) format(format string) string {
	s.t.Helper()
	return s.tm.tmux("display", "-p", "-t", s.pane, format)
}

func (s *seat) feedback() string { s.t.Helper(); return s.a.call("wait_for_feedback", `{}`) }

func TestPaneTakesThirtyDigitsAndSInOneWrite(t *testing.T) {
	s := newWorld(t).seat(readFile(t, "testdata/review-30.json"))
	got := s.keys(strings.Repeat("123", 10) + "s").feedback()
	for i := range 30 {
		contains(t, got, fmt.Sprintf("[User replied '%s' via terminal] #%d T%[2]d ", []string{"Fix", "Later", "Skip"}[i%3], i+1))
	}
	s.see("Sent 30 answers", "Fix ✓")
	s.a.call("update_threads", object{"ack": receipt(t, got), "threads": []object{{"id": "T2", "progress": "done"}, {"id": "T3", "progress": "working"}}})
	s.see("Fix ✓✓", "◆ T2", "working on T3 1/30")
	s.a.kill()
	s.see("gone")
}

func TestPaneSkipsEveryLowAndFixesTheRest(t *testing.T) {
	s := newWorld(t).seat(readFile(t, "testdata/review-30.json"))
	got := s.keys("/low", "Enter", "A3", "Escape", "A1", "s").feedback()
	if skips, fixes := strings.Count(got, "'Skip'"), strings.Count(got, "'Fix'"); skips != 12 || fixes != 18 {
		t.Fatalf("%d skipped and %d fixed:\n%s", skips, fixes, got)
	}
}

func TestPaneKeepsFocusAndTextWhenAThreadArrives(t *testing.T) {
	s := newWorld(t).seat(twoFindings).keys("j", "e", "Half a sen").see("Half a sen")
	s.a.call("post_threads", `{"threads":[{"title":"Newcomer"}]}`)
	s.see("Newcomer", "Half a sen").keys("tence", "Enter").see("Reply to T3").keys("Escape", "G", "2", "s", "s")
	contains(t, s.feedback(), "[User replied 'Skip' via terminal] #1 T2 Second finding\n> Half a sentence\n")
}

func TestADigitGoesToTheThreadOnScreenWhenAnotherArrives(t *testing.T) {
	s := newWorld(t).seat(twoFindings).see("First finding")
	s.a.call("post_threads", `{"threads":[{"title":"Newcomer","quick_replies":["Yes","No"]}]}`)
	got := s.see("Newcomer").keys("2", "s", "s").feedback()
	contains(t, got, "[User replied 'Skip' via terminal] #1 T1 First finding")
	lacks(t, got, "T3 Newcomer")
}

func TestPaneHoldsADraftWhoseThreadWasEdited(t *testing.T) {
	s := newWorld(t).seat(twoFindings).keys("11").see("REVIEW")
	eventually(t, "the drafts", func() bool { return len(s.snapshot().Staged()) == 2 })
	s.a.call("update_threads", `{"threads":[{"id":"T1","body":"It is worse."}]}`)
	got := s.see("held back").keys("s").feedback()
	contains(t, got, "#1 T2")
	lacks(t, got, "T1 First")
	contains(t, s.see("It is worse.", "K keep").keys("K", "s").see("Sent 1 answer").a.call("wait_for_feedback", object{"ack": receipt(t, got)}), "#2 T1")
}

func TestPaneCatchesUpWithoutFileEvents(t *testing.T) {
	s := newWorld(t).seat(twoFindings, "YOURCALL_WATCH=poll")
	s.a.call("post_threads", `{"threads":[{"title":"Found by polling"}]}`)
	s.see("Found by polling")
}

func TestPaneShowsCodeTheFixAndOpensTheEditor(t *testing.T) {
	w := newWorld(t)
	git := func(args ...string) {
		cmd := exec.Command(need(t, "git"), append([]string{"-c", "user.name=a", "-c", "user.email=a@example.com"}, args...)...)
		cmd.Dir, cmd.Env = w.project, w.env
		must(t, cmd.Run())
	}
	w.write(filepath.Join(w.project, "a b.go"), "package a\n\nconst limit = 3\n")
	git("init", "-b", "trunk")
	git("add", ".")
	git("commit", "-m", "Bound the retries")
	log, editor := filepath.Join(w.userDir, "log"), filepath.Join(w.userDir, "editor")
	w.write(editor, "test -t 0 && case $1 in +*) printf '%s|' \"$@\" > "+log+";; *) echo ' and more' >> \"$1\";; esac")
	s := w.seat(`{"threads":[{"title":"Retries","location":"a b.go:3"}]}`, "EDITOR=sh "+editor).see("(trunk)", "3 ┃ const limit = 3")
	s.a.call("update_threads", `{"threads":[{"id":"T1","commit":"HEAD"}]}`)
	s.see("The fix").keys("v").see("THE FIX", "Bound the retries", "+const limit = 3").keys("q", "q")
	// A new pane, since words begun this soon after the agent's change would be held back.
	s.open("EDITOR=sh "+editor).keys("e", "Words", "C-o").see("Words and more")
	contains(t, s.keys("Enter", "s").feedback(), "> Words and more\n")
	s.keys("f")
	eventually(t, "the editor", func() bool { got, _ := os.ReadFile(log); return string(got) == "+3|"+w.project+"/a b.go|" })
}

func TestPaneAnnouncesTheTurnAndCopies(t *testing.T) {
	w := newWorld(t)
	log := filepath.Join(w.userDir, "log")
	w.write(filepath.Join(w.home, "config.toml"), `alert_command = 'echo "$YOURCALL_TITLE $YOURCALL_UNANSWERED" >> `+log+`'`)
	s := (&seat{world: w, tm: w.terminal(90, 30), a: w.agent("claude-code")}).open().see("Nothing to answer yet")
	s.tm.tmux("select-window", "-t", "%0")
	s.a.call("manage_session", `{"action":"use","name":"$(exit)"}`)
	s.a.call("post_threads", twoFindings)
	s.see("First finding")
	eventually(t, "the title and the bell", func() bool {
		return s.format("#{window_bell_flag} #{pane_title}") == "1 (2) your turn · shop-api/$(exit) · yourcall"
	})
	eventually(t, "the command", func() bool { got, _ := os.ReadFile(log); return string(got) == "shop-api/$(exit) 2\n" })
	s.keys("j", "y").see("Copied T2")
	eventually(t, "the copy", func() bool {
		out, _ := s.tm.command("show-buffer").Output()
		return string(out) == "T2 Second finding\n\nTwo."
	})
}

func TestPaneTakesClicksOnlyWhenAsked(t *testing.T) {
	s := newWorld(t).seat(twoFindings)
	if s.format("#{mouse_any_flag}") != "0" {
		t.Fatal("the pane took the mouse unasked")
	}
	s.open("YOURCALL_MOUSE=true")
	row := slices.IndexFunc(strings.Split(s.tm.see(s.pane, "Second finding"), "\n"), func(l string) bool { return strings.Contains(l, "Second finding") })
	s.raw(fmt.Sprintf("\x1b[<0;10;%dM\x1b[<0;10;%[1]dm", row+1)).see("▸● T2")
	if s.format("#{mouse_any_flag}") != "1" {
		t.Fatal("the pane did not ask for the mouse")
	}
}

func TestPaneNeedsATerminal(t *testing.T) {
	if out, code := newWorld(t).try(); code != 1 || !strings.Contains(out, "yourcall show") {
		t.Fatalf("exit %d: %s", code, out)
	}
}
