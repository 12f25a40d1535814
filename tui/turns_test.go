package tui

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/yourcall-mcp/yourcall/state"
)

// hooked is an agent that calls no tool, in a repository of its own.
type hooked struct {
	*fixture
	server *state.Agent
	client string
	turn   int
}

func (d *fixture) hooked(project, client string) *hooked {
	d.t.Helper()
	dir := filepath.Join(d.Session.Project, "..", project)
	if out, err := exec.Command("git", "init", "--initial-branch=main", dir).CombinedOutput(); err != nil {
		d.t.Fatalf("%v: %s", err, out)
	}
	ref, err := d.Store.Find(dir, "")
	check(d.t, err)
	d.Store.ReadFor = time.Minute
	h := &hooked{fixture: d, server: d.Store.NewAgent(ref), client: client}
	d.t.Cleanup(func() { h.server.Close() })
	h.server.Arrive(client, "", 0)
	return h
}

func (h *hooked) event(e state.TurnEvent) *hooked {
	h.t.Helper()
	time.Sleep(2 * time.Millisecond) // Times are stored to the millisecond.
	e.Client, e.Conversation, e.Turn = h.client, h.server.ID(), fmt.Sprint(h.turn)
	e.Session, e.Server, e.Process = h.server.Current(), state.Presence{ID: h.server.ID()}, os.Getpid()
	check(h.t, h.Store.Observe(e))
	return h
}

func (h *hooked) prompt(text string) *hooked {
	h.turn++
	return h.event(state.TurnEvent{Kind: state.Prompted, Typed: true, Text: text})
}

// says ends the turn, after writing files. Each name is followed by its content.
func (h *hooked) says(reply string, files ...string) *hooked {
	for ; len(files) > 0; files = files[2:] {
		check(h.t, os.WriteFile(filepath.Join(h.server.Current().Project, files[0]), []byte(files[1]), 0o600))
	}
	return h.event(state.TurnEvent{Kind: state.TurnEnded, Reply: func(int64) string { return reply }})
}

// inInbox returns a pane on the inbox, whose own project has no agent.
func inInbox(t *testing.T) *fixture {
	d := newFixture(t)
	check(t, d.agent.Close())
	return d.keys("I")
}

func TestTheInboxHasEveryAgentInItsTrueState(t *testing.T) {
	d := inInbox(t).resize(80, 40)
	d.hooked("docs", "gemini").prompt("Rewrite the guide")
	d.hooked("new", "codex")
	d.hooked("site", "claude").prompt("Try it").event(state.TurnEvent{Kind: state.TurnInterrupted})
	d.rest().sees("Nothing needs you", "docs (main)  gemini · working <1m · Rewrite the guide", "new (main)  codex · idle <1m", "claude · interrupted <1m ago · Try it")

	d.hooked("blog", "codex").prompt("Mend the feed").says("I mended it.\n\nTwo tests still fail.", "feed.go", "package feed\n")
	d.hooked("api", "claude").prompt("Add paging").event(state.TurnEvent{Kind: state.TurnFailed, Text: "API Error: 429"})
	asking := d.hooked("shop", "claude").prompt("Clean up").event(state.TurnEvent{Kind: state.AskedPermission, Calls: []string{"rm"}, Text: "Bash: rm -rf build"})
	d.rest().sees("Inbox · your turn", "1 asking permission", `
 shop (main)  claude · asks permission <1m · Clean up
 ▸▲ T1 Bash: rm -rf build
 blog (main)  codex · finished <1m ago · Mend the feed
  ● T1 Two tests still fail.`, `
 api (main)  claude · stopped by an error <1m ago · Add paging
  ● T1 API Error: 429
  docs (main)  gemini · working`)
	equal(t, d.View().WindowTitle, "(3) your turn · inbox · yourcall")

	var shown string
	d.ShowAgent = func(a state.AgentStatus) error { shown = a.ID; return nil }
	d.rest().sees("only its own terminal can give", "t its terminal").seesNo("ccept").keys("t")
	equal(t, shown, asking.server.ID())
	d.keys("j").sees("I mended it.", "package feed", "1 file", "1 Accept")
}

func TestQuestionsInChatAreAnsweredByComments(t *testing.T) {
	d := inInbox(t)
	blog := d.hooked("blog", "gemini").prompt("Plan the feed").says("1. Atom or RSS?\n2. How many posts?")
	d.hooked("shop", "claude").prompt("Work").says("Done.", "a.txt", "a\n")
	var woken string
	d.Wake = func(ref state.Ref) (string, error) { woken = ref.Title(); return "", nil }
	d.rest().keys("f").keys("a").keys("Atom<enter>").keys("j").keys("cTwenty<enter>").keys("ss")
	d.sees("Sent 1 answer. gemini is idle, and needs waking.", "gemini · needs waking", "▸● T1 Done.", "w wake").keys("w")
	equal(t, woken, "blog")
	d.keys("/feed<enter>").sees("1 of 2").seesNo("shop (main)")
	d.heard(blog.server, "T1 commented Atom; T1 commented Twenty")
}

func TestAcceptingTellsNothingAndTheLastTurnShowsAlone(t *testing.T) {
	d := inInbox(t)
	blog := d.hooked("blog", "claude").prompt("First").says("One.", "one.txt", "first\n").prompt("Second").says("Two.", "two.txt", "second\n")
	d.rest().sees("Two.", "+first", "+second", "L last turn", "1 accept")
	d.keys("L").sees("What the last turn changed", "+second", "not shown here: one.txt.").seesNo("+first")
	d.keys("L").sees("+first", "+second")
	d.keys("1").sees("This accepts all its changes, in 2 files. The agent is told nothing.").keys("s").sees("Accepted T1 in blog (main).", "Nothing needs you", "claude · finished <1m ago · Second")
	d.heard(blog.server, "")
	blog.prompt("Third").says("Three.", "two.txt", "third\n")
	d.rest().sees("Three.", "-second", "+third").seesNo("first")
}

func TestTheSendScreenSaysWhoGetsWordsForAnAgentThatHasGone(t *testing.T) {
	d := inInbox(t).resize(140, 30)
	blog := d.hooked("blog", "codex").prompt("Work").says("Done.")
	check(t, blog.server.Close())
	d.rest().sees("codex, gone").keys("eAdd a test<enter>").sees("SEND", "This codex has gone. What you write goes to the next codex that you resume or start in blog.")
}

func TestAnApprovedPlanIsOneKeyFromTheDiff(t *testing.T) {
	d := inInbox(t)
	blog := d.hooked("blog", "claude").prompt("Plan it")
	ref := blog.server.Current()
	post, err := state.PlanPost("# The feed\n\nUse Atom.\n", "", state.Approve)
	check(t, err)
	_, err = d.Store.PostDialog(ref, state.DialogRequest{Kind: state.PlanDialog, Client: "claude", Conversation: blog.server.ID(), Posts: []state.Post{post}, Names: []string{""}})
	check(t, err)
	d.rest().keys("c").keys("j").keys("cWith a test<enter>").keys("1").keys("ss")
	blog.says("Built.", "feed.go", "package feed\n")
	d.rest().sees("v plan").keys("v").sees("THE PLAN", "Use Atom.", "With a test").keys("v").sees("package feed")
}

func TestOnlyAnAgentThatIsOutOfSightRings(t *testing.T) {
	d := inInbox(t)
	var rung []string
	d.Bell, d.OnTurn = true, func(l state.Listing) { rung = append(rung, l.Title()) }
	d.InSight = func(pid int) bool { return pid == 1 }
	for pid, project := range []string{"hidden", "beside"} {
		d.feed(calling{Session: state.Ref{Project: project}, Process: pid})
	}
	d.rest()
	equal(t, fmt.Sprint(rung, d.out), "[hidden] [{\a}]")
}

func TestAProjectsPaneCountsAPromptInAnother(t *testing.T) {
	d := newFixture(t)
	d.hooked("blog", "claude").prompt("Clean up").event(state.TurnEvent{Kind: state.AskedPermission, Calls: []string{"rm"}, Text: "Bash: rm"})
	d.rest().sees("1 in other sessions").keys("]").sees("blog (main) · your turn", "▸▲ T1 Bash: rm")
}

func TestAReplyThatIsBeingAnsweredStaysUntilTheNextIsTaken(t *testing.T) {
	d := inInbox(t)
	blog := d.hooked("blog", "claude").prompt("First").says("Which port?")
	d.rest().keys("e80")
	blog.prompt("Second").says("Which host?")
	d.rest().sees("T1  a turn of claude\n").keys("80<enter>").sees("not sent")
}
