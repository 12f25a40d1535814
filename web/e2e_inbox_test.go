package web_test

import (
	"fmt"
	"strconv"
	"strings"
	"syscall"
	"testing"

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/present"
)

func startOutsideTmux(at *World, client string) (*Agent, string) { return at.Agent(client), "" }

func TestFiveAgentsAreAnsweredFromOneInboxInTheBrowser(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	all := w.FiveWorkers(startOutsideTmux)
	w.Mirror()
	b := w.Browser()
	b.See("#elsewhere", "3")
	b.Keys("I")
	b.Until(`location.pathname === "/inbox"`)
	b.UntilLive()
	InOrder(t, b.Eval(`$("#lanes").innerText`),
		"blog", "claude · blocked", "Question of e", "shop-api (main)", "codex · blocked", "Question of d",
		"Question of a", "shop-api (fix-login)", "Question of b", "shop-api (refunds)", "Question of c")
	b.See("#thread", "The body of e.", "blog · claude")
	store := state.NewStore(w.Home)
	if len(store.Viewers("/any")) != 1 {
		t.Fatal("the inbox is no view of other projects")
	}

	// Four of the five are a T1, with parts of the same ids.
	b.Keys("A1")
	b.See("#toast", "on 5 threads")
	b.Keys("u")
	b.See("#toast", "Undone on 5 threads")
	b.Keys("\x1bg121")
	b.See("#thread", "The body of b.")
	b.Keys("2ENot yet.\r")
	b.See("#lanes", "Not yet.") // Until then, c may be on screen only because 2 went on to it.
	b.See("#thread", "The body of c.")
	b.Holds("#reply", "")
	b.Visit(b.Eval(`location.href`))
	b.UntilLive()
	b.See("#thread", "The body of c.")
	b.Keys("1")
	b.See("#sending", "Send 5")
	InOrder(t, b.Eval(`$("#sending").innerText`), "blog", "Yes e", "shop-api (main)", "shop-api (fix-login)", "No b", "Not yet.", "Yes c")
	b.Keys("s")
	b.See("#toast", "Sent 5 answers")
	b.See("#thread", "Nothing needs you")
	for i, answer := range []string{"Yes", "No", "Yes", "No", "Yes"} {
		if got := all[i].Gets(answer); strings.Contains(got, "Not yet.") != (i == 1) {
			t.Fatalf("the words went astray:\n%s", got)
		}
	}

	all[2].Call("post_threads", Object{"threads": []Object{Finding("Another")}})
	b.See("#thread", "Another", "shop-api (refunds)")
	b.Eval(`(Object.defineProperty(document, "hidden", {value: true}), document.dispatchEvent(new Event("visibilitychange")))`)
	Eventually(t, "a hidden inbox to stop counting", func() bool { return len(store.Viewers("/any")) == 0 })
}

func TestASendFromTheInboxThatIsKilledBetweenTwoSessionsLosesAndDoublesNothing(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	all := w.FiveWorkers(startOutsideTmux)
	tm := w.Terminal(100, 50)
	inbox := tm.Start(Binary(), "inbox")
	tm.See(inbox, "2 agents blocked")
	tm.Keys(inbox, "A", "1")
	store := state.NewStore(w.Home)
	staged := func() int { return len(present.Drafts(store.LoadInbox(state.Ref{}, nil))) }
	Eventually(t, "five drafts", func() bool { return staged() == 5 })

	// The blog is sent first, and the send then waits for this lock.
	unlock, err := store.Locks.Take(w.Ref().ID)
	Must(t, err)
	tm.Keys(inbox, "s")
	all[4].Gets("Yes")
	pid, err := strconv.Atoi(tm.Tmux("display", "-p", "-t", inbox, "#{pane_pid}"))
	Must(t, err)
	Must(t, syscall.Kill(pid, syscall.SIGKILL))
	Eventually(t, "the inbox to die", func() bool { return !Running(pid) })
	unlock()

	inbox = tm.Start(Binary(), "inbox")
	tm.See(inbox, fmt.Sprintf("%d of %[1]d staged", 4))
	tm.Keys(inbox, "s", "s")
	tm.See(inbox, "Sent 4 answers")
	for _, k := range all {
		k.Gets("Yes") // The blog's agent gave no receipt, so it gets its one answer again.
	}
}
