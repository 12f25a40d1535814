package main

import (
	"fmt"
	"strings"
	"time"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/tui"
)

// summon brings the person to a session. It reports whether a view is open, and
// tells the agent how the person gets there if that is not obvious.
func (a *app) summon(session *state.Session, threads []*state.Thread) (open bool, line string) {
	if open = a.viewed(session.Ref); !open && a.Pane == "auto" {
		var err error
		if open, err = a.openPane(session.Ref); open {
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
func (a *app) openPane(ref state.Ref) (opened bool, err error) {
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
	if opened, err = tui.OpenPane(tui.Pane{Command: command, Side: a.PaneSide, Size: a.PaneSize, Focus: a.PaneFocus}); !opened {
		return false, err
	}
	for deadline := time.Now().Add(10 * time.Second); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		if a.viewed(ref) {
			return true, nil
		}
	}
	return false, fmt.Errorf("%s did not start in it", self)
}
