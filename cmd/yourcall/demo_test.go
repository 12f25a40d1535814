package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestTheDemoReactsToTheAnswers(t *testing.T) {
	for name, setting := range map[string]string{"beside a pane": "auto", "in one terminal": "off"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t)
			tm := w.terminal(170, 120)
			scratch := t.TempDir()
			agentPane := tm.start("YOURCALL_PANE="+setting, "TMPDIR="+scratch, "/bin/sh", "-c", `"$0" demo; echo "ended with $?"; read _`, binary)
			pane := agentPane
			if setting == "auto" {
				tm.see(agentPane, "scripted agent", "Posted T1")
				pane = tm.onlyPaneBeside(agentPane)
			}
			tm.see(pane, "scripted demo", "How should orders reach billing?")
			tm.keys(pane, "x", "2", "Enter")
			tm.see(pane, "Dropping Event sourcing approach")
			time.Sleep(time.Second) // An answer that crosses the message is held back.
			tm.keys(pane, "1", "3", "2", "3", "3", "2", "s")
			eventually(t, "the second round", func() bool {
				files, _ := filepath.Glob(filepath.Join(scratch, "*", "home", "sessions", "*.json"))
				return len(files) == 1 && strings.Count(readFile(t, files[0]), "Revised. Check") == 1
			})
			tm.see(pane, "Revised. Check")
			eventually(t, "the second round is approved", func() bool {
				tm.keys(pane, "1")
				return strings.Contains(tm.screen(pane), "REVIEW")
			})
			tm.keys(pane, "s")
			tm.see(pane, "That is the whole loop")
			contains(t, tm.tmux("display-message", "-p", "-t", pane, "keyboard=#{pane_active}"), "keyboard=1")
			tm.keys(pane, "q")
			tm.see(agentPane, "[User selected 'Outbox table' via terminal]", "T6 (round 2)", "ended with 0")
			left, err := os.ReadDir(scratch)
			if _, homeErr := os.Stat(w.home); err != nil || len(left) > 0 || homeErr == nil {
				t.Fatalf("the demo left %v, or made the real home", left)
			}
		})
	}
}
