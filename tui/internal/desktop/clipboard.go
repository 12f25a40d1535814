// Package desktop runs the person's other programs for the pane: those of the clipboard, and their editor.
package desktop

import (
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/term"

	plain "github.com/yourcall-mcp/yourcall/state/text"
	"github.com/yourcall-mcp/yourcall/tui/internal/mode"
)

// Copy asks the terminal with OSC 52, which reaches the person's own clipboard through SSH.
// Some terminals ignore that and none answers, so only a clipboard program's success counts as copied.
func Copy(what, text string) mode.Action {
	text = plain.Visible(text)
	return mode.Steps{tea.SetClipboard(text), mode.Later(func() mode.Action {
		switch onClipboard, inBuffer := copyByPrograms(text); {
		case onClipboard:
			return mode.Say("Copied %s.", what)
		case inBuffer:
			return mode.Say("Copied %s to tmux's buffer. The clipboard may not have it.", what)
		}
		return mode.Say("Asked the terminal to copy %s. Some terminals ignore that.", what)
	})}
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

// ClipboardImage returns the picture that is on the clipboard.
func ClipboardImage() ([]byte, error) {
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Second)
	defer cancel()
	for _, tool := range [][]string{
		{"wl-paste", "--no-newline", "--type", "image/png"},
		{"xclip", "-selection", "clipboard", "-target", "image/png", "-out"},
		{"pngpaste", "-"},
		{"osascript", "-e", "the clipboard as «class PNGf»"},
		{"powershell.exe", "-NoProfile", "-Command", "$i = Get-Clipboard -Format Image; $o = New-Object IO.MemoryStream; " +
			"$i.Save($o, [Drawing.Imaging.ImageFormat]::Png); [BitConverter]::ToString($o.ToArray()).Replace('-', '')"},
	} {
		cmd := exec.CommandContext(ctx, tool[0], tool[1:]...)
		cmd.WaitDelay = time.Second
		if data, err := cmd.Output(); err == nil && len(data) > 0 {
			// The last two print the picture in hexadecimal.
			if decoded, err := hex.DecodeString(strings.TrimSuffix(strings.TrimPrefix(strings.TrimSpace(string(data)), "«data PNGf"), "»")); err == nil {
				data = decoded
			}
			return data, nil
		}
	}
	return nil, errors.New("No image could be read from the clipboard (Linux needs wl-paste or xclip). Paste the image's path instead.")
}

// Rescue hands over the texts that the disk refused. A pane that opened by itself
// closes with its program, so they stay on screen until a key.
func Rescue(ctx context.Context, texts []string) {
	text, where := plain.Visible(strings.Join(texts, "\n\n")), "your clipboard, if the terminal allows that"
	if onClipboard, inBuffer := copyByPrograms(text); onClipboard {
		where = "your clipboard"
	} else if inBuffer {
		where = "tmux's paste buffer"
	}
	if ctx.Err() != nil {
		return
	}
	was, err := term.MakeRaw(os.Stdin.Fd())
	if err != nil {
		return
	}
	defer func() { _ = term.Restore(os.Stdin.Fd(), was) }() // The terminal may have gone.
	screen := fmt.Sprintf("This could not be saved:\n\n%s\n\nIt is in %s. Press a key to leave.", text, where)
	fmt.Print(ansi.SetSystemClipboard(text), ansi.SetModeAltScreenSaveCursor, ansi.CursorHomePosition, strings.ReplaceAll(screen, "\n", "\r\n"))
	defer fmt.Print(ansi.ResetModeAltScreenSaveCursor)
	pressed := make(chan struct{})
	go func() {
		_, _ = os.Stdin.Read(make([]byte, 64)) // An error ends the wait as a key does.
		close(pressed)
	}()
	select {
	case <-pressed:
	case <-ctx.Done():
	}
}
