package main

import (
	"os"
	"slices"
	"strings"
	"time"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/web"
)

// summonMirror is the browser's part in a summons. The mirror starts if nothing
// else shows the threads, or they hold what only a browser can draw. Its line
// has the plain address: a sign-in link is never for an agent's eyes.
func (a *app) summonMirror(ref state.Ref, threads []*state.Thread, viewed bool) (launched bool, line string) {
	at, running := web.Running(a.store)
	// An older one is replaced, since its address is about to be given out.
	wanted := a.Web == "auto" && (!viewed || slices.ContainsFunc(threads, needsBrowser) || running && web.Outdated(a.store))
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
	restoreDesktop()
	if len(browserCommands()) == 0 {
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
	if err != nil || launchBrowser(link) != nil {
		return false
	}
	_ = state.WriteFile(stamp, nil, 0o600) // At worst a second tab opens.
	return true
}
