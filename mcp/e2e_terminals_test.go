package mcp_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
	"github.com/yourcall-mcp/yourcall/state"
)

// asCodex returns a link to a program, under Codex's name.
func asCodex(t *testing.T, program string) string {
	link := filepath.Join(t.TempDir(), "codex")
	Must(t, os.Symlink(program, link))
	return link
}

// callIn calls a tool as Codex's daemon does, naming the conversation.
func callIn(a *Agent, conversation, tool string, args Object) string {
	a.T.Helper()
	return a.Begin("tools/call", Object{"name": tool, "arguments": args, "_meta": Object{"sessionId": conversation}}).Result().Text
}

func TestTerminalsThatShareAServerAreEachAnAgent(t *testing.T) {
	OnlyOnLinux(t, "only Linux names a process after the link that started it")
	t.Parallel()
	w := NewWorld(t)
	w.Write(filepath.Join(w.Home, "config.toml"), "web = 'off'\n")
	tm := w.Terminal(200, 30)
	// The daemon runs in the first pane, where no pane of yourcall's belongs.
	server := w.Relayed("codex", func(command []string) {
		last := len(command) - 1
		command = append(command[:last], asCodex(t, command[last]), "app-server", "--listen", "unix://")
		tm.Keys("%0", "'"+strings.Join(command, "' '")+"'", "Enter")
	})
	conversations := []string{"resumed-one", "resumed-two"}
	var panes []string
	for _, conversation := range conversations {
		pane := tm.Start(asCodex(t, "/bin/sh"), "-c", "echo ready; read line", "resume", conversation)
		tm.See(pane, "ready")
		panes = append(panes, pane)
	}
	server.Request("tools/list", Object{})

	post := func(conversation string) string {
		return callIn(server, conversation, "post_threads", Object{"threads": []Object{{"title": "From " + conversation}}})
	}
	unknown := fmt.Sprintf("%012x70008000000000000000", time.Now().Add(time.Hour).UnixMilli())
	Contains(t, post(unknown), "No view is open")
	Contains(t, post(conversations[1]), "A pane is open beside you")
	view := tm.OnlyPaneBeside(panes[1])
	if wrong := slices.Concat(tm.PanesBeside("%0"), tm.PanesBeside(panes[0])); len(wrong) > 0 {
		t.Fatalf("the panes %v are beside the wrong agent", wrong)
	}

	w.Run("reply", "T2", "--text", "For the second")
	poll := Object{"timeout_seconds": 0}
	Lacks(t, callIn(server, conversations[0], "wait_for_feedback", poll), "For the second")
	Lacks(t, callIn(server, unknown, "wait_for_feedback", poll), "For the second")
	tm.See(view, "From resumed-two")
	tm.Keys(view, "w")
	tm.See(panes[1], "[User left feedback in yourcall, about T2]")
	Lacks(t, tm.Screen(panes[0])+tm.Screen("%0"), "User left")

	asker := w.Snapshot().Thread("T2").Asker
	tm.Keys(panes[1], "Enter")
	Eventually(t, "the agent that has quit to be gone", func() bool {
		return slices.ContainsFunc(w.Snapshot().Agents, func(a state.AgentStatus) bool {
			return a.ID == asker && a.State == state.AgentGone
		})
	})
}
