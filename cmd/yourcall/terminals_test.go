package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/yourcall-mcp/yourcall/state"
)

// asCodex returns a link to a program, under Codex's name.
func asCodex(t *testing.T, program string) string {
	link := filepath.Join(t.TempDir(), "codex")
	must(t, os.Symlink(program, link))
	return link
}

// callIn calls a tool as Codex's daemon does, naming the conversation.
func (a *agent) callIn(conversation, tool string, args object) string {
	a.t.Helper()
	return a.begin("tools/call", object{"name": tool, "arguments": args, "_meta": object{"sessionId": conversation}}).result().text
}

func TestTerminalsThatShareAServerAreEachAnAgent(t *testing.T) {
	onlyOnLinux(t, "only Linux names a process after the link that started it")
	t.Parallel()
	w := newWorld(t)
	w.write(filepath.Join(w.home, "config.toml"), "web = 'off'\n")
	tm := w.terminal(200, 30)
	// The daemon runs in the first pane, where no pane of yourcall's belongs.
	server := w.relayed("codex", func(command []string) {
		last := len(command) - 1
		command = append(command[:last], asCodex(t, command[last]), "app-server", "--listen", "unix://")
		tm.keys("%0", "'"+strings.Join(command, "' '")+"'", "Enter")
	})
	conversations := []string{"resumed-one", "resumed-two"}
	var panes []string
	for _, conversation := range conversations {
		pane := tm.start(asCodex(t, "/bin/sh"), "-c", "echo ready; read line", "resume", conversation)
		tm.see(pane, "ready")
		panes = append(panes, pane)
	}
	server.request("tools/list", object{})

	post := func(conversation string) string {
		return server.callIn(conversation, "post_threads", object{"threads": []object{{"title": "From " + conversation}}})
	}
	unknown := fmt.Sprintf("%012x70008000000000000000", time.Now().Add(time.Hour).UnixMilli())
	contains(t, post(unknown), "No view is open")
	contains(t, post(conversations[1]), "A pane is open beside you")
	view := tm.onlyPaneBeside(panes[1])
	if wrong := slices.Concat(tm.panesBeside("%0"), tm.panesBeside(panes[0])); len(wrong) > 0 {
		t.Fatalf("the panes %v are beside the wrong agent", wrong)
	}

	w.run("reply", "T2", "--text", "For the second")
	poll := object{"timeout_seconds": 0}
	lacks(t, server.callIn(conversations[0], "wait_for_feedback", poll), "For the second")
	lacks(t, server.callIn(unknown, "wait_for_feedback", poll), "For the second")
	tm.see(view, "From resumed-two")
	tm.keys(view, "w")
	tm.see(panes[1], "[User left feedback in yourcall, about T2]")
	lacks(t, tm.screen(panes[0])+tm.screen("%0"), "User left")

	asker := w.snapshot().Thread("T2").Asker
	tm.keys(panes[1], "Enter")
	eventually(t, "the agent that has quit to be gone", func() bool {
		return slices.ContainsFunc(w.snapshot().Agents, func(a state.AgentStatus) bool {
			return a.ID == asker && a.State == state.AgentGone
		})
	})
}
