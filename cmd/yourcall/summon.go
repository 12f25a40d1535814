package main

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/yourcall-mcp/yourcall/cmd/yourcall/internal/hook"
	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/repo"
	"github.com/yourcall-mcp/yourcall/tui/host"
	"github.com/yourcall-mcp/yourcall/web"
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
	return open || launched, strings.TrimSpace(line + address)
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
	return host.Open(host.Split{Command: command, Side: a.PaneSide, Size: a.PaneSize, Focus: a.PaneFocus, Beside: beside, Ready: ready})
}

// summonMirror is the browser's part in a summons. The mirror starts if nothing
// else shows the threads, or they hold what only a browser can draw. Its line
// has the plain address: a sign-in link is never for an agent's eyes.
func (a *app) summonMirror(ref state.Ref, threads []*state.Thread, viewed bool) (launched bool, line string) {
	at, running := web.Running(a.store)
	wanted := a.Web == "auto" && (!viewed || slices.ContainsFunc(threads, needsBrowser))
	if running && a.Web == "auto" && web.Outdated(a.store) {
		wanted = true // Its address is about to be given out.
	}
	if !wanted {
		if running {
			line = "In a browser: " + at.URL(ref.ID)
		}
		return false, line
	}
	at, err := a.ensureMirror()
	if err != nil {
		return false, "There is no browser view. " + err.Error()
	}
	web.MarkUsed(a.store)
	if line = "In a browser (`yourcall open` signs it in): "; !viewed && a.launchOnce(at, ref) {
		launched, line = true, "It is open in the user's browser: "
	}
	return launched, strings.TrimSpace(movedPort(at) + " " + line + at.URL(ref.ID))
}

func needsBrowser(t *state.Thread) bool {
	drawn := func(body string, format state.Format) bool {
		return body != "" && (format == state.Mermaid || format == state.HTML) ||
			strings.Contains(body, "```mermaid") || strings.Contains(body, "~~~mermaid")
	}
	return drawn(t.Body, t.Format) ||
		slices.ContainsFunc(t.Options, func(o state.Option) bool { return drawn(o.Body, o.Format) }) ||
		slices.ContainsFunc(t.Messages, func(m state.Message) bool { return m.By == state.AgentSide && drawn(m.Text, state.Markdown) })
}

// launchOnce opens one tab for a session, however many posts come while the browser is starting.
func (a *app) launchOnce(at web.Address, ref state.Ref) bool {
	const startingFor = 20 * time.Second
	env := desktopEnv()
	if len(browserCommands(env)) == 0 {
		return false
	}
	if unlock, err := a.store.Locks.Take("summon-browser"); err == nil {
		defer unlock()
	}
	stamp := a.store.Paths().Launched(ref.ID)
	if info, err := os.Stat(stamp); err == nil && time.Since(info.ModTime()).Abs() < startingFor {
		return true
	}
	link, err := at.SignInLink(a.store, ref, "")
	if err != nil || launchBrowser(link, env) != nil {
		return false
	}
	_ = state.WriteFile(stamp, nil, 0o600) // At worst a second tab opens.
	return true
}
