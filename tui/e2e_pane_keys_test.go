package tui_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
	"github.com/yourcall-mcp/yourcall/cmd/harness/typist"
)

func openPane(w *World) typist.View {
	s := (&Seat{World: w, Tm: w.Terminal(100, 40)}).Open()
	// Esc is spelled so that several are no Alt. One with a key after it stays as a terminal sends it.
	press := func(keys string) { s.Raw(strings.ReplaceAll(keys, "\x1b\x1b", "\x1b[27u\x1b[27u")) }
	return typist.View{Press: press, See: func(text string) { s.See(text) }, Pane: true}
}

func TestSentencesInThePaneTellNobodyAnything(t *testing.T) {
	t.Parallel()
	typist.Stray(t, openPane, "NEEDS YOUR ATTENTION", []typist.Mode{
		{Name: "list", Keys: "g", Shows: "▸● T1"}, {Name: "send", Keys: "s", Shows: "SEND"}, {Name: "text", Keys: "c", Shows: "Esc list"},
		{Name: "help", Keys: "?", Shows: "KEYS"}, {Name: "compare", Keys: "v", Shows: "COMPARE"}, {Name: "all", Keys: "A", Shows: "unanswered thread"},
		{Name: "decisions", Keys: "D", Shows: "squash"}, {Name: "a change", Keys: "Dr", Shows: "Retire D1?"},
	}...)
}

func TestTheManualsKeysWorkInThePaneAtAnySpeed(t *testing.T) {
	t.Parallel()
	typist.Manual(t, openPane)
}

func TestKeysOfOtherKeyboardsInThePane(t *testing.T) {
	t.Parallel()
	s := NewWorld(t).Seat(TwoFindings).Keys("e", "one two")
	// AltGr and Q, as two protocols spell it; Ctrl-w on a Russian layout; and on a French one, where it is in the place of Z.
	s.Raw("\x1b[113;3u\x1b[27;3;113~").Raw("\x1b[1094::119;5u").Keys("three four").Raw("\x1b[119::122;5u").Keys("five").See("┃ one three five")
	s.Raw("\x1b[1089::99;5u")
	Eventually(t, "Ctrl-c to end the pane", func() bool { return !strings.Contains(s.Tm.Tmux("list-panes", "-a", "-F", "#{pane_id}:"), s.Pane+":") })
}

func TestTheKeysInConfigTomlReachThePane(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	w.Write(filepath.Join(w.Home, "config.toml"), "[keys]\nsend = [\"σ\", \"s\"]\nundo = \"e\"\n")
	Contains(t, w.Seat(TwoFindings).See("σ send", "config.toml:3:").Raw("1σσ").Feedback(), "[User replied 'Fix'")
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
