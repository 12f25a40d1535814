package tui

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/tui/internal/look"
)

// copy asks the terminal with OSC 52, which reaches the person's own clipboard through SSH.
// Some terminals ignore that and none answers, so only a clipboard program's success counts as copied.
func (m *model) copy(what, text string) {
	text = look.CleanLines(text)
	m.cmds = append(m.cmds, tea.SetClipboard(text))
	m.report(func() (string, error) {
		switch onClipboard, inBuffer := copyByPrograms(text); {
		case onClipboard:
			return fmt.Sprintf("Copied %s.", what), nil
		case inBuffer:
			return fmt.Sprintf("Copied %s to tmux's buffer. The clipboard may not have it.", what), nil
		}
		return fmt.Sprintf("Asked the terminal to copy %s. Some terminals ignore that.", what), nil
	})
}

// copyByPrograms puts text on the desktop's clipboard and in tmux's paste buffer, where there are such.
func copyByPrograms(text string) (onClipboard, inBuffer bool) {
	if os.Getenv("TMUX") != "" {
		// By default tmux ignores a program's OSC 52. With -w, which it has from 3.2, it sends its own.
		inBuffer = pipeTo(text, "tmux", "load-buffer", "-w", "-") || pipeTo(text, "tmux", "load-buffer", "-")
	}
	onClipboard = slices.ContainsFunc(clipboardPrograms(runtime.GOOS), func(command []string) bool { return pipeTo(text, command...) })
	return onClipboard, inBuffer
}

// clipboardPrograms returns the commands that may fill the person's clipboard, best first.
func clipboardPrograms(system string) (commands [][]string) {
	if os.Getenv("SSH_CONNECTION") != "" || os.Getenv("SSH_TTY") != "" {
		return nil // This machine's clipboard is not the person's.
	}
	if system == "darwin" {
		// pbcopy reads its input in the locale's encoding, which is Mac Roman if none is set.
		return [][]string{{"/usr/bin/env", "LC_ALL=en_US.UTF-8", "pbcopy"}}
	}
	if os.Getenv("WAYLAND_DISPLAY") != "" {
		commands = append(commands, []string{"wl-copy", "--type", "text/plain;charset=utf-8"})
	}
	if os.Getenv("DISPLAY") != "" {
		commands = append(commands, []string{"xclip", "-selection", "clipboard", "-in"})
	}
	return commands
}

// pipeTo reports whether a command took text on its standard input.
func pipeTo(text string, command ...string) bool {
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Second)
	defer cancel()
	cmd := exec.CommandContext(ctx, command[0], command[1:]...)
	cmd.Stdin, cmd.WaitDelay = strings.NewReader(text), time.Second
	// xclip and wl-copy leave a process that holds the text, and it must outlive the pane's terminal.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	return cmd.Run() == nil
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
