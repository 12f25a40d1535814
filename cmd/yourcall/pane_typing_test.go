package main

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

func (s *seat) draft() string {
	text, _ := s.snapshot().Drafts.Of("T1").TextAt("")
	return text
}

func (s *seat) signal(sig syscall.Signal) {
	s.t.Helper()
	pid, err := strconv.Atoi(s.format("#{pane_pid}"))
	must(s.t, err)
	must(s.t, syscall.Kill(pid, sig))
	eventually(s.t, "the pane to end", func() bool { return !running(pid) })
}

func TestTypingIsSavedWhileItGoesOnAndSurvivesAKill(t *testing.T) {
	s := newWorld(t).seat(twoFindings).keys("e", "Mid-sentence")
	eventually(t, "a save while typing", func() bool { return strings.HasPrefix(s.keys(".").draft(), "Mid-sentence") })
	s.signal(syscall.SIGKILL)
	s.open().keys("g", "e").see("┃ Mid-sentence")
}

func TestTypingIsFlushedHoweverThePaneEnds(t *testing.T) {
	s := newWorld(t).seat(twoFindings)
	want := ""
	for name, end := range map[string]func(){
		"term":   func() { s.signal(syscall.SIGTERM) },
		"hup":    func() { s.signal(syscall.SIGHUP) },
		"closed": func() { s.tm.tmux("kill-pane", "-t", s.pane) },
		"ctrl-c": func() { s.keys("C-c") },
	} {
		want += name + "."
		s.open().keys("g", "e", name+".").see(want)
		end()
		eventually(t, "the text after "+name, func() bool { return s.draft() == want })
	}
}

func TestTypingStaysOnScreenWhenItCannotBeSaved(t *testing.T) {
	s := newWorld(t).seat(twoFindings)
	// A directory in the file's place refuses the write even to root.
	blocked := filepath.Join(s.home, "drafts", s.ref().ID+".json")
	must(t, os.MkdirAll(blocked, 0o700))
	s.keys("e", "Precious words", "Enter").see("┃ Precious words", "is a directory")
	must(t, os.Remove(blocked))
	eventually(t, "the retry", func() bool { return s.draft() == "Precious words" })
}

func TestPastedLinesAndTabsReachTheAgent(t *testing.T) {
	s := newWorld(t).seat(twoFindings).keys("e").raw("\x1b[200~if x {\r\n\ts\r\n\r\n}\r\n\x1b[201~")
	eventually(t, "the paste", func() bool { return s.draft() == "if x {\n\ts\n\n}\n" })
	lacks(t, s.a.poll(), "[User")
	contains(t, s.keys("Enter", "s", "s").feedback(), "> if x {\n> \ts\n>", "\n> }\n")
}

func TestALateColourAnswerLeavesNothingInTheDraft(t *testing.T) {
	const answer = "\x1b]11;rgb:ffff/ffff/ffff\x1b\\"
	s := newWorld(t).seat(twoFindings).keys("e", "x")
	want := "x"
	for _, cut := range []int{2, len(answer), 4, 12, len(answer) - 2, len(answer) - 1} {
		if s.raw(answer[:cut]); cut < len(answer) {
			time.Sleep(150 * time.Millisecond) // Long enough for the input parser to give up on the first part.
			s.raw(answer[cut:])
		}
		want += "x"
		s.keys("x").see("┃ " + want + "\n")
	}
	eventually(t, "the draft", func() bool { return s.draft() == want })
}
