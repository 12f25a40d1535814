package tui_test

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
)

func TestFiveAgentsAreAnsweredFromOneInboxInTmux(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	tm := w.Terminal(100, 50)
	inbox := tm.Start(Binary(), "inbox")
	tm.See(inbox, "Nothing needs you")
	all := w.FiveWorkers(func(at *World, client string) (*Agent, string) {
		return (&Terminal{W: at, Dir: tm.Dir}).Agent(client)
	})
	for _, k := range all {
		if beside := tm.PanesBeside(k.Pane); len(beside) > 0 {
			t.Fatalf("a pane opened beside %s", k.Name)
		}
	}
	InOrder(t, tm.See(inbox, "2 agents blocked", "Question of c"),
		"blog  claude · blocked", "Question of e", "shop-api (main)  codex · blocked", "Question of d",
		"shop-api (main)  claude", "Question of a", "shop-api (fix-login)  codex", "Question of b", "shop-api (refunds)  claude", "Question of c")

	tm.Keys(inbox, "g", "j", "j", "j", "t")
	Eventually(t, "b's terminal", func() bool { return tm.Tmux("display", "-p", "#{pane_id}") == all[1].Pane })
	tm.Keys(inbox, "g", "1", "2", "1", "2", "E", "Not yet.", "Enter", "1")
	InOrder(t, tm.See(inbox, "SEND", "5 of 5 staged"), "blog", "Yes e", "shop-api (main)", "shop-api (fix-login)", "No b", "Not yet.", "Yes c")
	tm.Keys(inbox, "s")
	tm.See(inbox, "Sent 5 answers, to 4 sessions", "Nothing needs you")
	for i, answer := range []string{"Yes", "No", "Yes", "No", "Yes"} {
		if got := all[i].Gets(answer); strings.Contains(got, "Not yet.") != (i == 1) {
			t.Fatalf("the words went astray:\n%s", got)
		}
	}
}

func TestTheFocusReturnsOnlyToTheAgentThatWasAnswered(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	tm := w.Terminal(200, 50)
	asker, askerPane := tm.Agent("claude-code")
	asker.Call("post_threads", Object{"threads": []Object{Finding("One")}})
	view := tm.OnlyPaneBeside(askerPane)
	other, otherPane := tm.Agent("codex-mcp-client")
	other.Call("read_threads", `{}`) // It has called last.
	tm.Tmux("join-pane", "-s", otherPane, "-t", askerPane, ";", "select-window", "-t", view, ";", "select-pane", "-t", view)
	tm.See(view, "One")
	tm.Keys(view, "1", "s")
	Eventually(t, "the focus to leave", func() bool { return tm.Tmux("display", "-p", "#{pane_id}") != view })
	if got := tm.Tmux("display", "-p", "#{pane_id}"); got != askerPane {
		t.Fatalf("the focus is in %s, and the asker in %s", got, askerPane)
	}
}

func TestTheDocsPopupTakesTheAnswersAndGoesToTheAgent(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	tm := w.Terminal(120, 40)
	binding := regexp.MustCompile(`bind-key .*`).FindString(ReadFile(t, "../docs/inbox.md"))
	conf := filepath.Join(w.UserDir, "popup.conf")
	w.Write(conf, strings.Replace(binding, "yourcall", Binary(), 1))
	tm.Tmux("source-file", conf)
	claude, agentPane := tm.Agent("claude-code")
	tm.Tmux("new-session", "-d", "-s", "elsewhere", "/bin/sh")

	// A second tmux stands for the person's terminal.
	screen := w.Terminal(120, 40)
	client := screen.Start("-u", "TMUX", "TMUX_TMPDIR="+tm.Dir, "tmux", "-u", "-L", "test", "attach", "-t", "elsewhere")
	screen.See(client, "[elsewher")
	screen.Keys(client, "C-b", "y")
	screen.See(client, "Nothing needs you")
	claude.Call("post_threads", Object{"threads": []Object{Finding("One"), Finding("Two")}})
	if beside := tm.PanesBeside(agentPane); len(beside) > 0 {
		t.Fatal("a pane opened although the popup was there")
	}
	screen.See(client, "Two")
	screen.Keys(client, "j", "k", "2", "t")
	Eventually(t, "the agent's terminal", func() bool {
		return tm.Tmux("list-clients", "-F", "#{pane_id}") == agentPane && !strings.Contains(screen.Screen(client), "Inbox")
	})
	w.UntilStaged(`T1 [Later] ""  0; `)

	tm.Tmux("switch-client", "-t", "elsewhere")
	w.Mirror()
	w.Browser().Keys("t")
	Eventually(t, "the browser's key to go there too", func() bool { return tm.Tmux("list-clients", "-F", "#{pane_id}") == agentPane })
}
