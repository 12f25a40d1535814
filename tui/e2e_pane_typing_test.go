package tui_test

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
)

func TestTypingIsSavedWhileItGoesOnAndSurvivesAKill(t *testing.T) {
	t.Parallel()
	s := NewWorld(t).Seat(TwoFindings).Keys("e", "Mid-sentence")
	Eventually(t, "a save while typing", func() bool { return strings.HasPrefix(s.Keys(".").Draft(), "Mid-sentence") })
	s.Signal(syscall.SIGKILL)
	s.Open().Keys("g", "e").See("┃ Mid-sentence")
}

func TestTypingIsFlushedHoweverThePaneEnds(t *testing.T) {
	t.Parallel()
	s := NewWorld(t).Seat(TwoFindings)
	want := ""
	for name, end := range map[string]func(){
		"term":   func() { s.Signal(syscall.SIGTERM) },
		"hup":    func() { s.Signal(syscall.SIGHUP) },
		"closed": func() { s.Tm.Tmux("kill-pane", "-t", s.Pane) },
		"ctrl-c": func() { s.Keys("C-c") },
	} {
		want += name + "."
		s.Open().Keys("g", "e", name+".").See(want)
		end()
		Eventually(t, "the text after "+name, func() bool { return s.Draft() == want })
	}
}

func TestTypingStaysOnScreenWhenItCannotBeSaved(t *testing.T) {
	t.Parallel()
	s := NewWorld(t).Seat(TwoFindings)
	// A directory in the file's place refuses the write even to root.
	blocked := filepath.Join(s.Home, "drafts", s.Ref().ID+".json")
	Must(t, os.MkdirAll(blocked, 0o700))
	s.Keys("e", "Precious words", "Enter").See("┃ Precious words", "is a directory")
	Must(t, os.Remove(blocked))
	Eventually(t, "the retry", func() bool { return s.Draft() == "Precious words" })
}

func TestPastedLinesAndTabsReachTheAgent(t *testing.T) {
	t.Parallel()
	s := NewWorld(t).Seat(TwoFindings).Keys("e").Raw("\x1b[200~if x {\r\n\ts\r\n\r\n}\r\n\x1b[201~")
	Eventually(t, "the paste", func() bool { return s.Draft() == "if x {\n\ts\n\n}\n" })
	Lacks(t, s.A.Poll(), "[User")
	Contains(t, s.Keys("Enter", "s", "s").Feedback(), "> if x {\n> \ts\n>", "\n> }\n")
}

func TestALateColourAnswerLeavesNothingInTheDraft(t *testing.T) {
	t.Parallel()
	const answer = "\x1b]11;rgb:ffff/ffff/ffff\x1b\\"
	s := NewWorld(t).Seat(TwoFindings).Keys("e", "x")
	want := "x"
	for _, cut := range []int{2, len(answer), 4, 12, len(answer) - 2, len(answer) - 1} {
		if s.Raw(answer[:cut]); cut < len(answer) {
			time.Sleep(150 * time.Millisecond) // Long enough for the input parser to give up on the first part.
			s.Raw(answer[cut:])
		}
		want += "x"
		s.Keys("x").See("┃ " + want + "\n")
	}
	Eventually(t, "the draft", func() bool { return s.Draft() == want })
}
