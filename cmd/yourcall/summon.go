package main

import (
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/yourcall-mcp/yourcall/cmd/yourcall/internal/hook"
	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/tui"
)

// summon brings the person to a session. It reports whether a view is open, and
// tells the agent how the person gets there if that is not obvious.
func (a *app) summon(session *state.Session, threads []*state.Thread) (open bool, line string) {
	terminal := 0
	if conversation := os.Getenv("CODEX_THREAD_ID"); conversation != "" { // Codex runs this as a command.
		terminal = hook.TerminalOf(a.store, hook.Sighting{Conversation: conversation, Dir: "."})
	}
	return a.summonBeside(terminal, session, threads)
}

// summonBeside is summon for the agent that a process shows, or with 0 for the one that this process runs under.
func (a *app) summonBeside(terminal int, session *state.Session, threads []*state.Thread) (open bool, line string) {
	if open = a.viewed(session.Ref); !open && a.Pane == "auto" {
		var err error
		if open, err = a.openPane(session.Ref, terminal); open {
			line = "A pane is open beside you. "
		} else if err != nil {
			line = fmt.Sprintf("A pane could not be opened (%v). ", err)
		}
	}
	launched, address := a.summonMirror(session.Ref, threads, open)
	if !open && !launched {
		line += "No view is open. The user sees the threads by running " + viewHint(session) + ". "
	}
	return open || launched, strings.TrimSpace(line + address)
}

func (a *app) viewed(ref state.Ref) bool { return len(a.store.Viewers(ref.Project)) > 0 }

func viewHint(session *state.Session) string {
	if session.Name == "" || !session.Exists() {
		return "`yourcall` in " + session.Project
	}
	return "`yourcall --session " + session.ID + "`"
}

// openPane opens one pane for a project, however many agents post at once: it
// holds a lock until the new view has shown itself.
func (a *app) openPane(ref state.Ref, beside int) (opened bool, err error) {
	if unlock, err := a.store.Lock("summon"); err == nil {
		defer unlock()
	}
	if a.viewed(ref) {
		return true, nil
	}
	self, err := executable()
	if err != nil {
		return false, err
	}
	command := []string{self, "--home=" + a.Home, "--dir=" + ref.Project, "--session=" + ref.Name, "--theme=" + a.Theme}
	if ref.Name == "" {
		command[3] += "default" // Whatever the pane's environment says.
	}
	if a.MarkdownStyle != "" { // A new pane gets the multiplexer's environment, not this one.
		command = append(command, "--markdown-style="+a.MarkdownStyle)
	}
	pane := tui.Pane{Command: command, Side: a.PaneSide, Size: a.PaneSize, Focus: a.PaneFocus, Beside: beside}
	if opened, err = tui.OpenPane(pane); !opened {
		return false, err
	}
	for deadline := time.Now().Add(10 * time.Second); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		if a.viewed(ref) {
			return true, nil
		}
	}
	return false, fmt.Errorf("%s did not start in it", self)
}
