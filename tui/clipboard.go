package tui

import (
	"fmt"
	"os"
	"os/exec"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/yourcall-mcp/yourcall/state"
)

// copy uses OSC 52, which reaches the person's own clipboard through SSH.
func (m *model) copy(what, text string) {
	m.cmds = append(m.cmds, tea.SetClipboard(cleanLines(text)))
	m.say("Copied %s.", what)
	if os.Getenv("TMUX") != "" {
		m.later(func() result {
			_ = fillPasteBuffer(cleanLines(text)) // An older tmux leaves only the first way.
			return nil
		})
	}
}

// fillPasteBuffer also reaches the clipboard: by default tmux ignores a program's OSC 52, but sends its own for a buffer.
func fillPasteBuffer(text string) error {
	cmd := exec.Command("tmux", "load-buffer", "-w", "-")
	cmd.Stdin = strings.NewReader(text)
	return cmd.Run()
}

func (m *model) copyThread(t *state.Thread) {
	parts := []string{fmt.Sprintf("%s %s", t.ID, t.Title)}
	if t.Location != "" {
		parts[0] += "\n" + t.Location
	}
	if t.Body != "" {
		parts = append(parts, t.Body)
	}
	for i, o := range t.Options {
		parts = append(parts, strings.TrimSpace(fmt.Sprintf("%d. %s\n%s", i+1, o.Label, o.Description)))
	}
	for _, message := range t.Messages {
		if message.Text != "" {
			parts = append(parts, fmt.Sprintf("%s: %s", message.By, message.Text))
		}
	}
	m.copy(string(t.ID), strings.Join(parts, "\n\n"))
}
