package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
)

func TestTheDemoReactsToTheAnswers(t *testing.T) {
	t.Parallel()
	for name, setting := range map[string]string{"beside a pane": "auto", "in one terminal": "off"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := NewWorld(t)
			tm := w.Terminal(170, 120)
			scratch := t.TempDir()
			agentPane := tm.Start("YOURCALL_PANE="+setting, "TMPDIR="+scratch, "/bin/sh", "-c", `"$0" demo; echo "ended with $?"; read _`, Binary())
			pane := agentPane
			if setting == "auto" {
				tm.See(agentPane, "scripted agent", "Posted T1")
				pane = tm.OnlyPaneBeside(agentPane)
			}
			tm.See(pane, "scripted demo", "How should orders reach billing?")
			tm.Keys(pane, "x", "2", "Enter")
			tm.See(pane, "Dropping Event sourcing approach")
			tm.Keys(pane, "1", "3", "2", "3", "3", "2", "s")
			Eventually(t, "the second round", func() bool {
				files, _ := filepath.Glob(filepath.Join(scratch, "*", "home", "sessions", "demo-shop*.json"))
				return len(files) == 1 && strings.Count(ReadFile(t, files[0]), "Revised. Check") == 1
			})
			tm.See(pane, "Revised. Check")
			Eventually(t, "the second round is approved", func() bool {
				tm.Keys(pane, "1")
				return strings.Contains(tm.Screen(pane), "SEND")
			})
			tm.Keys(pane, "s")
			tm.See(pane, "That is the whole loop")
			Contains(t, tm.Tmux("display-message", "-p", "-t", pane, "keyboard=#{pane_active}"), "keyboard=1")
			tm.Keys(pane, "I")
			tm.See(pane, "demo-blog", "Keep drafts out of the feed", "2. Whole posts, or only summaries?")
			tm.Keys(pane, "c", "/", "Whole posts", "Enter", "c", "Summaries.", "Enter", "Escape")
			tm.See(pane, "✎ Summaries.")
			tm.Keys(pane, "s")
			tm.See(pane, "SEND")
			tm.Keys(pane, "s")
			tm.See(pane, "You wrote “Summaries.”")
			tm.Keys(pane, "q")
			tm.See(agentPane, "[User selected 'Outbox table' via terminal]", "T6 (round 2)", "| 2. Whole posts", "ended with 0")
			left, err := os.ReadDir(scratch)
			if _, homeErr := os.Stat(w.Home); err != nil || len(left) > 0 || homeErr == nil {
				t.Fatalf("the demo left %v, or made the real home", left)
			}
		})
	}
}
