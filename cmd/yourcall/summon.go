package main

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/yourcall-mcp/yourcall/cmd/yourcall/internal/hook"
	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/repo"
	"github.com/yourcall-mcp/yourcall/tui/host"
)

// summon brings the person to a session, beside the agent that a process shows, or with 0 the one that this process
// runs under. It reports whether a view is open, and tells the agent how the person gets there if that is not obvious.
func (a *app) summon(terminal int, session *state.Session, threads []*state.Thread) (open bool, line, address string) {
	if conversation := os.Getenv("CODEX_THREAD_ID"); terminal == 0 && conversation != "" { // Codex runs this as a command.
		terminal = hook.TerminalOf(a.store, hook.Sighting{Conversation: conversation, Dir: "."})
	}
	if open = a.viewed(terminal, session.Project); !open && a.Pane == "auto" {
		var err error
		if open, err = a.openPane(session, terminal); open {
			line = "A pane is open beside you. "
		} else if err != nil {
			line = fmt.Sprintf("A pane could not be opened (%v). ", err)
		}
	}
	launched, address := a.summonMirror(session.Ref, threads, open)
	if !open && !launched {
		line += "No view is open. The user sees the threads by running " + viewHint(session) + ". "
	}
	return open || launched, strings.TrimSpace(line), address
}

// viewed reports whether the project has a view that the person can see, for the agent that a process shows.
func (a *app) viewed(terminal int, project string) bool {
	return anyInSight(a.store.Viewers(project), terminal)
}

func anyInSight(views []state.Viewer, terminal int) bool {
	return slices.ContainsFunc(views, func(v state.Viewer) bool { return host.InSight(v, terminal) })
}

// moved reports whether a project's path no longer leads to it, as after a rename.
func moved(project string) bool {
	now, err := repo.Project(project)
	return err != nil || now != repo.Spelling(project)
}

func viewHint(session *state.Session) string {
	if !session.Exists() || session.Name == "" && utf8.ValidString(session.Project) && !moved(session.Project) {
		return "`yourcall` in " + session.Project
	}
	return "`yourcall --session " + session.ID + "`"
}

// openPane opens one pane for a project, however many agents post at once: it
// holds the project's lock until the new view has shown itself.
func (a *app) openPane(session *state.Session, beside int) (opened bool, err error) {
	ref := session.Ref
	// A name is "default" whatever the pane's environment says.
	dir, name := ref.Project, cmp.Or(ref.Name, "default")
	if moved(dir) {
		if !session.Exists() {
			return false, fmt.Errorf("the directory %s is gone", dir)
		}
		dir, name = "/", ref.ID
	}
	if unlock, err := a.store.Locks.Take(state.ProjectLock("summon", ref.Project)); err == nil {
		defer unlock()
	}
	unseen := a.store.Viewers(ref.Project)
	if anyInSight(unseen, beside) {
		return true, nil
	}
	self, err := executable()
	if err != nil {
		return false, err
	}
	command := []string{self, "--home=" + a.Home, "--dir=" + dir, "--session=" + name, "--theme=" + a.Theme}
	if a.MarkdownStyle != "" { // A new pane gets the multiplexer's environment, not this one.
		command = append(command, "--markdown-style="+a.MarkdownStyle)
	}
	ready := func() bool {
		return slices.ContainsFunc(a.store.Viewers(ref.Project), func(v state.Viewer) bool { return !slices.Contains(unseen, v) })
	}
	split := host.Split{Command: command, Side: a.PaneSide, Size: a.PaneSize, Focus: a.PaneFocus, Beside: beside, Ready: ready}
	var failure error
	if a.PaneCommand != "" {
		if failure = a.openByCommand(dir, split); failure == nil {
			return true, nil
		}
	}
	if opened, err = host.Open(split); opened {
		return true, nil
	}
	return false, cmp.Or(failure, err)
}
