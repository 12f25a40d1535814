package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/yourcall-mcp/yourcall/state"
)

// at returns the same machine in another directory.
func (w *world) at(dir string) *world {
	there := *w
	there.project = dir
	return &there
}

// worker is an agent with one question, whose choices name it.
type worker struct {
	*agent
	name, pane string
	wait       pending
}

// fiveWorkers starts agents in three worktrees of one repository and in another project. They post
// in the order of their names, and the last two wait: e first, then d.
func (w *world) fiveWorkers(start func(at *world, client string) (*agent, string)) []*worker {
	w.t.Helper()
	w.put("a.go", "package a\n")
	w.commit("Start")
	dirs := map[string]string{"main": w.project, "blog": filepath.Join(filepath.Dir(w.project), "blog")}
	must(w.t, os.Mkdir(dirs["blog"], 0o700))
	for _, branch := range []string{"fix-login", "refunds"} {
		dirs[branch] = filepath.Join(filepath.Dir(w.project), "wt-"+branch)
		w.git("worktree", "add", "-q", "-b", branch, dirs[branch])
	}
	var all []*worker
	for i, place := range []string{"main", "fix-login", "refunds", "main", "blog"} {
		k := &worker{name: string(rune('a' + i))}
		k.agent, k.pane = start(w.at(dirs[place]), []string{"claude-code", "codex-mcp-client"}[i%2])
		k.call("post_threads", object{"threads": []object{{
			"title": "Question of " + k.name, "body": "# Plan\n\nThe body of " + k.name + ".", "quick_replies": []string{"Yes " + k.name, "No " + k.name},
		}}})
		all = append(all, k)
	}
	store := state.NewStore(w.home)
	for i, k := range []*worker{all[4], all[3]} {
		k.wait = k.start("wait_for_feedback", `{}`)
		eventually(w.t, "the wait", func() bool {
			return len(slices.DeleteFunc(store.Agents(), func(p state.Presence) bool { return !p.Listening })) == i+1
		})
	}
	return all
}

// gets requires that the worker's next result has that answer, once, and nobody else's.
func (k *worker) gets(answer string) string {
	k.t.Helper()
	var got string
	if k.wait.a != nil {
		got, k.wait = k.wait.result().text, pending{}
	} else {
		got = k.poll()
	}
	if notices := regexp.MustCompile(`\[User \w+ '([^']*)'`).FindAllStringSubmatch(got, -1); strings.Count(got, "[User") != 1 || notices[0][1] != answer+" "+k.name {
		k.t.Fatalf("%s should get %q, and got:\n%s", k.name, answer, got)
	}
	return got
}

func inOrder(t *testing.T, text string, parts ...string) {
	t.Helper()
	rest := text
	for _, part := range parts {
		var found bool
		if _, rest, found = strings.Cut(rest, part); !found {
			t.Fatalf("%q is missing or out of order in:\n%s", part, text)
		}
	}
}

func TestFiveAgentsAreAnsweredFromOneInboxInTmux(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	tm := w.terminal(100, 50)
	inbox := tm.start(binary, "inbox")
	tm.see(inbox, "Nothing needs you")
	all := w.fiveWorkers(func(at *world, client string) (*agent, string) {
		return (&terminal{at, tm.dir}).agent(client)
	})
	for _, k := range all {
		if beside := tm.panesBeside(k.pane); len(beside) > 0 {
			t.Fatalf("a pane opened beside %s", k.name)
		}
	}
	inOrder(t, tm.see(inbox, "2 agents blocked", "Question of c"),
		"blog  claude · blocked", "Question of e", "shop-api (main)  codex · blocked", "Question of d",
		"shop-api (main)  claude", "Question of a", "shop-api (fix-login)  codex", "Question of b", "shop-api (refunds)  claude", "Question of c")

	tm.keys(inbox, "g", "j", "j", "j", "t")
	eventually(t, "b's terminal", func() bool { return tm.tmux("display", "-p", "#{pane_id}") == all[1].pane })
	tm.keys(inbox, "g", "1", "2", "1", "2", "E", "Not yet.", "Enter", "1")
	inOrder(t, tm.see(inbox, "REVIEW", "5 of 5 staged"), "blog", "Yes e", "shop-api (main)", "shop-api (fix-login)", "No b", "Not yet.", "Yes c")
	tm.keys(inbox, "s")
	tm.see(inbox, "Sent 5 answers, to 4 sessions", "Nothing needs you")
	for i, answer := range []string{"Yes", "No", "Yes", "No", "Yes"} {
		if got := all[i].gets(answer); strings.Contains(got, "Not yet.") != (i == 1) {
			t.Fatalf("the words went astray:\n%s", got)
		}
	}
}

func TestTheFocusReturnsOnlyToTheAgentThatWasAnswered(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	tm := w.terminal(200, 50)
	asker, askerPane := tm.agent("claude-code")
	asker.call("post_threads", object{"threads": []object{finding("One")}})
	view := tm.onlyPaneBeside(askerPane)
	other, otherPane := tm.agent("codex-mcp-client")
	other.call("read_threads", `{}`) // It has called last.
	tm.tmux("join-pane", "-s", otherPane, "-t", askerPane, ";", "select-window", "-t", view, ";", "select-pane", "-t", view)
	tm.see(view, "One")
	tm.keys(view, "1", "s")
	eventually(t, "the focus to leave", func() bool { return tm.tmux("display", "-p", "#{pane_id}") != view })
	if got := tm.tmux("display", "-p", "#{pane_id}"); got != askerPane {
		t.Fatalf("the focus is in %s, and the asker in %s", got, askerPane)
	}
}

func TestTheDocsPopupTakesTheAnswersAndGoesToTheAgent(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	tm := w.terminal(120, 40)
	binding := regexp.MustCompile(`bind-key .*`).FindString(readFile(t, "../../docs/inbox.md"))
	conf := filepath.Join(w.userDir, "popup.conf")
	w.write(conf, strings.Replace(binding, "yourcall", binary, 1))
	tm.tmux("source-file", conf)
	claude, agentPane := tm.agent("claude-code")
	tm.tmux("new-session", "-d", "-s", "elsewhere", "/bin/sh")

	// A second tmux stands for the person's terminal.
	screen := w.terminal(120, 40)
	client := screen.start("-u", "TMUX", "TMUX_TMPDIR="+tm.dir, "tmux", "-u", "-L", "test", "attach", "-t", "elsewhere")
	screen.see(client, "[elsewher")
	screen.keys(client, "C-b", "y")
	screen.see(client, "Nothing needs you")
	claude.call("post_threads", object{"threads": []object{finding("One"), finding("Two")}})
	if beside := tm.panesBeside(agentPane); len(beside) > 0 {
		t.Fatal("a pane opened although the popup was there")
	}
	screen.see(client, "Two")
	screen.keys(client, "j", "k", "2", "t")
	eventually(t, "the agent's terminal", func() bool {
		return tm.tmux("list-clients", "-F", "#{pane_id}") == agentPane && !strings.Contains(screen.screen(client), "Inbox")
	})
	w.untilStaged(`T1 [Later] ""  0; `)

	tm.tmux("switch-client", "-t", "elsewhere")
	w.mirror()
	w.browser().keys("t")
	eventually(t, "the browser's key to go there too", func() bool { return tm.tmux("list-clients", "-F", "#{pane_id}") == agentPane })
}

func startOutsideTmux(at *world, client string) (*agent, string) { return at.agent(client), "" }

func TestFiveAgentsAreAnsweredFromOneInboxInTheBrowser(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	all := w.fiveWorkers(startOutsideTmux)
	w.mirror()
	b := w.browser()
	b.see("#elsewhere", "3")
	b.keys("I")
	b.until(`location.pathname === "/inbox"`)
	b.untilLive()
	inOrder(t, b.eval(`$("#lanes").innerText`),
		"blog", "claude · blocked", "Question of e", "shop-api (main)", "codex · blocked", "Question of d",
		"Question of a", "shop-api (fix-login)", "Question of b", "shop-api (refunds)", "Question of c")
	b.see("#thread", "The body of e.", "blog · claude")
	store := state.NewStore(w.home)
	if len(store.Viewers("/any")) != 1 {
		t.Fatal("the inbox is no view of other projects")
	}

	// Four of the five are a T1, with parts of the same ids.
	b.keys("A1")
	b.see("#toast", "Staged on 5 threads")
	b.keys("u")
	b.see("#toast", "Undone on 5 threads")
	b.keys("\x1bg121")
	b.see("#thread", "The body of b.")
	b.keys("2ENot yet.\r")
	b.see("#lanes", "Not yet.") // Until then, c may be on screen only because 2 went on to it.
	b.see("#thread", "The body of c.")
	b.holds("#reply", "")
	b.visit(b.eval(`location.href`))
	b.untilLive()
	b.see("#thread", "The body of c.")
	b.keys("1")
	b.see("#review", "Send 5")
	inOrder(t, b.eval(`$("#review").innerText`), "blog", "Yes e", "shop-api (main)", "shop-api (fix-login)", "No b", "Not yet.", "Yes c")
	b.keys("s")
	b.see("#toast", "Sent 5 answers")
	b.see("#thread", "Nothing needs you")
	for i, answer := range []string{"Yes", "No", "Yes", "No", "Yes"} {
		if got := all[i].gets(answer); strings.Contains(got, "Not yet.") != (i == 1) {
			t.Fatalf("the words went astray:\n%s", got)
		}
	}

	all[2].call("post_threads", object{"threads": []object{finding("Another")}})
	b.see("#thread", "Another", "shop-api (refunds)")
	b.eval(`(Object.defineProperty(document, "hidden", {value: true}), document.dispatchEvent(new Event("visibilitychange")))`)
	eventually(t, "a hidden inbox to stop counting", func() bool { return len(store.Viewers("/any")) == 0 })
}

func TestASendFromTheInboxThatIsKilledBetweenTwoSessionsLosesAndDoublesNothing(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	all := w.fiveWorkers(startOutsideTmux)
	tm := w.terminal(100, 50)
	inbox := tm.start(binary, "inbox")
	tm.see(inbox, "2 agents blocked")
	tm.keys(inbox, "A", "1")
	store := state.NewStore(w.home)
	staged := func() int { return len(store.LoadInbox(state.Ref{}, nil).Staged()) }
	eventually(t, "five drafts", func() bool { return staged() == 5 })

	// The blog is sent first, and the send then waits for this lock.
	unlock, err := store.Lock(w.ref().ID)
	must(t, err)
	tm.keys(inbox, "s")
	all[4].gets("Yes")
	pid, err := strconv.Atoi(tm.tmux("display", "-p", "-t", inbox, "#{pane_pid}"))
	must(t, err)
	must(t, syscall.Kill(pid, syscall.SIGKILL))
	eventually(t, "the inbox to die", func() bool { return !running(pid) })
	unlock()

	inbox = tm.start(binary, "inbox")
	tm.see(inbox, fmt.Sprintf("%d of %[1]d staged", 4))
	tm.keys(inbox, "s", "s")
	tm.see(inbox, "Sent 4 answers")
	for _, k := range all {
		k.gets("Yes") // The blog's agent gave no receipt, so it gets its one answer again.
	}
}

func TestThePickersTellProjectsApartAndPutTheExactNameFirst(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	for _, dir := range []string{"web", "web-backend", "shop/api", "blog/api"} {
		at := w.at(filepath.Join(filepath.Dir(w.project), dir))
		must(t, os.MkdirAll(at.project, 0o700))
		at.run("ask", "A question in "+dir)
	}
	web := w.at(filepath.Join(filepath.Dir(w.project), "web"))
	_, err := state.NewStore(w.home).Do(web.ref(), state.CLI, state.Write{Text: "An unsent note"})
	must(t, err)
	_, b := w.browse(finding("One"))
	b.keys("p")
	b.see("#sessions", "shop/api", "blog/api", "1 not sent")
	b.keys("web\r")
	b.see("#thread", "A question in web")
	lacks(t, b.eval(`$("#thread").innerText`), "backend")

	tm := w.terminal(100, 30)
	pane := tm.start(binary)
	tm.see(pane, "One")
	tm.keys(pane, "p")
	tm.see(pane, "shop/api", "blog/api", "1 not sent")
	tm.keys(pane, "web", "Enter")
	lacks(t, tm.see(pane, "A question in web"), "backend")
}
