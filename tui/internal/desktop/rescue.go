package desktop

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/term"

	"github.com/yourcall-mcp/yourcall/tui/internal/look"
)

// Rescue hands over the texts that the disk refused. A pane that opened by itself
// closes with its program, so they stay on screen until a key.
func Rescue(ctx context.Context, texts []string) {
	text, where := look.CleanLines(strings.Join(texts, "\n\n")), "your clipboard, if the terminal allows that"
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
