package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const findingAndDesign = `{"threads":[{"title":"First finding","body":"One.","quick_replies":["Fix","Skip"]},
	{"title":"Which queue?","body":"Two.","options":[{"label":"Kafka"},{"label":"Outbox"}]}]}`

func TestSentencesInThePaneTellTheAgentNothing(t *testing.T) {
	for _, width := range []int{44, 140} {
		for mode, keys := range map[string]string{"list": "g", "review": "s", "text": "c", "help": "?", "compare": "v", "number": "x", "bulk": "A"} {
			t.Run(fmt.Sprint(mode, width), func(t *testing.T) {
				w := newWorld(t)
				s := &seat{world: w, tm: w.terminal(2*width, 30), a: w.agent("claude-code")}
				s.a.call("post_threads", findingAndDesign)
				s.open().tm.tmux("resize-window", "-t", s.pane, "-x", fmt.Sprint(width))
				s.keys("1").see("1 of 2")
				for _, sentence := range []string{"it is missing", "sorry, wrong window", "yes send these", "Quick question"} {
					// An arrow stands for the pause before the sentence, and Esc is spelled so that it is no Alt.
					s.keys(keys, "Left").raw(sentence + "\r" + strings.Repeat("\x1b[27u", 3) + "G")
				}
				lacks(t, s.keys("Left", "?").see("KEYS").a.poll(), "[User")
				got := s.keys("?", "Left", "s", "s").feedback()
				contains(t, got, "[User replied 'Fix' via terminal] #1 T1 First finding")
				lacks(t, got, "#2")
			})
		}
	}
}

func TestTextThatCannotBeSavedOutlastsThePane(t *testing.T) {
	s := newWorld(t).seat(twoFindings)
	must(t, os.MkdirAll(filepath.Join(s.home, "drafts", s.ref().ID+".json"), 0o700))
	s.keys("e", "Precious words").see("┃ Precious words").keys("C-c")
	// The pane warns first if a write has failed by now.
	warned := false
	eventually(t, "the pane to quit or to warn", func() bool {
		screen := s.tm.screen(s.pane)
		warned = strings.Contains(screen, "Quit again")
		return warned || strings.Contains(screen, "Press a key")
	})
	if warned {
		s.keys("C-c")
	}
	s.see("Precious words", "Press a key")
	if got := s.tm.tmux("show-buffer"); got != "Precious words" {
		t.Fatalf("the paste buffer has %q", got)
	}
	s.keys("x")
	eventually(t, "the pane to close", func() bool {
		return !strings.Contains(s.tm.tmux("list-panes", "-a", "-F", "#{pane_id}:#{pane_dead}"), s.pane+":0")
	})
}
