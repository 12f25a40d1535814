package tui_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
)

func TestPaneTakesThirtyDigitsAndSInOneWrite(t *testing.T) {
	t.Parallel()
	s := NewWorld(t).Seat(Sample(t, "review-30.json"))
	got := s.Keys(strings.Repeat("123", 10) + "s").Feedback()
	for i := range 30 {
		Contains(t, got, fmt.Sprintf("[User replied '%s' via terminal] #%d T%[2]d ", []string{"Fix", "Later", "Skip"}[i%3], i+1))
	}
	s.See("Sent 30 answers", "Fix · delivered")
	s.A.Call("update_threads", Object{"ack": Receipt(t, got), "threads": []Object{{"id": "T2", "progress": "done"}, {"id": "T3", "progress": "working"}}})
	s.See("Fix · confirmed", "◆ T2", "working on T3, 1 of 30 done")
	s.A.Kill()
	s.See("gone")
}

func TestPaneSkipsEveryLowAndFixesTheRest(t *testing.T) {
	t.Parallel()
	s := NewWorld(t).Seat(Sample(t, "review-30.json"))
	got := s.Keys("/low", "Enter", "A3", "Escape", "A1", "s").Feedback()
	if skips, fixes := strings.Count(got, "'Skip'"), strings.Count(got, "'Fix'"); skips != 12 || fixes != 18 {
		t.Fatalf("%d skipped and %d fixed:\n%s", skips, fixes, got)
	}
}

func TestPaneKeepsFocusAndTextWhenAThreadArrives(t *testing.T) {
	t.Parallel()
	s := NewWorld(t).Seat(TwoFindings).Keys("j", "e", "Half a sen").See("Half a sen")
	s.A.Call("post_threads", `{"threads":[{"title":"Newcomer"}]}`)
	s.See("Newcomer", "Half a sen").Keys("tence", "Enter").See("▸● T").Keys("G", "2", "s", "s")
	Contains(t, s.Feedback(), "[User replied 'Skip' via terminal] #1 T2 Second finding\n> Half a sentence\n")
}

func TestADigitGoesToTheThreadOnScreenWhenAnotherArrives(t *testing.T) {
	t.Parallel()
	s := NewWorld(t).Seat(TwoFindings).See("First finding")
	s.A.Call("post_threads", `{"threads":[{"title":"Newcomer","quick_replies":["Yes","No"]}]}`)
	got := s.See("Newcomer").Keys("2", "s", "s").Feedback()
	Contains(t, got, "[User replied 'Skip' via terminal] #1 T1 First finding")
	Lacks(t, got, "T3 Newcomer")
}

func TestPaneHoldsADraftWhoseThreadWasEdited(t *testing.T) {
	t.Parallel()
	s := NewWorld(t).Seat(TwoFindings).Keys("11").See("SEND")
	Eventually(t, "the drafts", func() bool { return len(s.Snapshot().Staged()) == 2 })
	s.A.Call("update_threads", `{"threads":[{"id":"T1","body":"It is worse."}]}`)
	got := s.See("so not sent").Keys("s").Feedback()
	Contains(t, got, "#1 T2")
	Lacks(t, got, "T1 First")
	Contains(t, s.See("It is worse.", "K same answer").Keys("K", "s").See("Sent 1 answer").A.Call("wait_for_feedback", Object{"ack": Receipt(t, got)}), "#2 T1")
}

func TestPaneCatchesUpWithoutFileEvents(t *testing.T) {
	t.Parallel()
	s := NewWorld(t).Seat(TwoFindings, "YOURCALL_WATCH=poll")
	s.A.Call("post_threads", `{"threads":[{"title":"Found by polling"}]}`)
	s.See("Found by polling")
}

func TestPaneShowsCodeTheFixAndOpensTheEditor(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	git := func(args ...string) {
		cmd := exec.Command(Need(t, "git"), append([]string{"-c", "user.name=a", "-c", "user.email=a@example.com"}, args...)...)
		cmd.Dir, cmd.Env = w.Project, w.Env
		Must(t, cmd.Run())
	}
	w.Write(filepath.Join(w.Project, "a b.go"), "package a\n\nconst limit = 3\n")
	git("init", "-b", "trunk")
	git("add", ".")
	git("commit", "-m", "Bound the retries")
	log, editor := filepath.Join(w.UserDir, "log"), filepath.Join(w.UserDir, "editor")
	w.Write(editor, "test -t 0 && case $1 in +*) printf '%s|' \"$@\" > "+log+";; *) echo ' and more' >> \"$1\";; esac")
	s := w.Seat(`{"threads":[{"title":"Retries","location":"a b.go:3"}]}`, "EDITOR=sh "+editor).See("(trunk)", "3 ┃ const limit = 3")
	s.A.Call("update_threads", `{"threads":[{"id":"T1","commit":"HEAD"}]}`)
	s.See("The fix").Keys("v").See("THE FIX", "Bound the retries", "+const limit = 3").Keys("q", "q")
	// A new pane, since words begun this soon after the agent's change would be held back.
	s.Open("EDITOR=sh "+editor).Keys("e", "Words", "C-o").See("Words and more")
	Contains(t, s.Keys("Enter", "s").Feedback(), "> Words and more\n")
	s.Keys("f")
	Eventually(t, "the editor", func() bool { got, _ := os.ReadFile(log); return string(got) == "+3|"+w.Project+"/a b.go|" })
}

func TestPaneAnnouncesTheTurnAndCopies(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	log := filepath.Join(w.UserDir, "log")
	w.Write(filepath.Join(w.Home, "config.toml"), `alert_command = 'echo "$YOURCALL_TITLE $YOURCALL_UNANSWERED" >> `+log+`'`)
	s := (&Seat{World: w, Tm: w.Terminal(90, 30), A: w.Agent("claude-code")}).Open().See("Nothing to answer yet")
	s.Tm.Tmux("select-window", "-t", "%0")
	s.A.Call("manage_session", `{"action":"use","name":"$(exit)"}`)
	s.A.Call("post_threads", TwoFindings)
	s.See("First finding")
	Eventually(t, "the title and the bell", func() bool {
		return s.Format("#{window_bell_flag} #{pane_title}") == "1 (2) your turn · shop-api/$(exit) · yourcall"
	})
	Eventually(t, "the command", func() bool { got, _ := os.ReadFile(log); return string(got) == "shop-api/$(exit) 2\n" })
	s.Keys("j", "y").See("Copied T2")
	Eventually(t, "the copy", func() bool {
		out, _ := s.Tm.Command("show-buffer").Output()
		return string(out) == "T2 Second finding\n\nTwo."
	})
}

func TestPaneTakesClicksOnlyWhenAsked(t *testing.T) {
	t.Parallel()
	s := NewWorld(t).Seat(TwoFindings)
	if s.Format("#{mouse_any_flag}") != "0" {
		t.Fatal("the pane took the mouse unasked")
	}
	s.Open("YOURCALL_MOUSE=true")
	row := slices.IndexFunc(strings.Split(s.Tm.See(s.Pane, "Second finding"), "\n"), func(l string) bool { return strings.Contains(l, "Second finding") })
	s.Raw(fmt.Sprintf("\x1b[<0;10;%dM\x1b[<0;10;%[1]dm", row+1)).See("▸● T2")
	if s.Format("#{mouse_any_flag}") != "1" {
		t.Fatal("the pane did not ask for the mouse")
	}
}

func TestPaneNeedsATerminal(t *testing.T) {
	t.Parallel()
	if out, code := NewWorld(t).Try(); code != 1 || !strings.Contains(out, "yourcall show") {
		t.Fatalf("exit %d: %s", code, out)
	}
}
