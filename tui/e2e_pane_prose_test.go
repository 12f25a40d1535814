package tui_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
)

const findingAndDesign = `{"threads":[{"title":"First finding","body":"One.","quick_replies":["Fix","Skip"]},
	{"title":"Which queue?","body":"Two.","options":[{"label":"Kafka"},{"label":"Outbox"}]}]}`

func TestSentencesInThePaneTellTheAgentNothing(t *testing.T) {
	t.Parallel()
	for _, width := range []int{44, 140} {
		for mode, keys := range map[string]string{"list": "g", "review": "s", "text": "c", "help": "?", "compare": "v", "number": "x", "bulk": "A"} {
			t.Run(fmt.Sprint(mode, width), func(t *testing.T) {
				t.Parallel()
				w := NewWorld(t)
				s := &Seat{World: w, Tm: w.Terminal(2*width, 30), A: w.Agent("claude-code")}
				s.A.Call("post_threads", findingAndDesign)
				s.Open().Tm.Tmux("resize-window", "-t", s.Pane, "-x", fmt.Sprint(width))
				s.Keys("1").See("1 of 2")
				for _, sentence := range []string{"it is missing", "sorry, wrong window", "yes send these", "Quick question"} {
					// An arrow stands for the pause before the sentence, and Esc is spelled so that it is no Alt.
					s.Keys(keys, "Left").Raw(sentence + "\r" + strings.Repeat("\x1b[27u", 3) + "G")
				}
				Lacks(t, s.Keys("Left", "?").See("KEYS").A.Poll(), "[User")
				got := s.Keys("?", "Left", "s", "s").Feedback()
				Contains(t, got, "[User replied 'Fix' via terminal] #1 T1 First finding")
				Lacks(t, got, "#2")
			})
		}
	}
}

func TestTextThatCannotBeSavedOutlastsThePane(t *testing.T) {
	t.Parallel()
	s := NewWorld(t).Seat(TwoFindings)
	Must(t, os.MkdirAll(filepath.Join(s.Home, "drafts", s.Ref().ID+".json"), 0o700))
	s.Keys("e", "Precious words").See("┃ Precious words").Keys("C-c")
	// The pane warns first if a write has failed by now.
	warned := false
	Eventually(t, "the pane to quit or to warn", func() bool {
		screen := s.Tm.Screen(s.Pane)
		warned = strings.Contains(screen, "Quit again")
		return warned || strings.Contains(screen, "Press a key")
	})
	if warned {
		s.Keys("C-c")
	}
	s.See("Precious words", "Press a key")
	if got := s.Tm.Tmux("show-buffer"); got != "Precious words" {
		t.Fatalf("the paste buffer has %q", got)
	}
	s.Keys("x")
	Eventually(t, "the pane to close", func() bool {
		return !strings.Contains(s.Tm.Tmux("list-panes", "-a", "-F", "#{pane_id}:#{pane_dead}"), s.Pane+":0")
	})
}
