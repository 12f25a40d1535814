package tui

import (
	"context"
	"errors"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/yourcall-mcp/yourcall/state"
)

func TestAnswerAllTakesOnlyTheThreadsThatItCounted(t *testing.T) {
	d := newFixture(t, findings(2)...).keys("A").sees("Answer 2 unanswered threads")
	d.agentDoes(finding("Late")).rest().sees("Late", "Answer 2 unanswered threads").keys("1").staged("T1=Fix T2=Fix")
}

func TestAKeywordWinsOverAFileOfThatName(t *testing.T) {
	d := changedProject(t).file("staged", "A file.\n").git("add", "new.go")
	d.keys("Rstaged<enter>").sees("+package a").seesNo("A file.").keys("R./staged<enter>").sees("A file.")
}

func TestFixesThatWaitAreCountedAndOutlastTheirAgent(t *testing.T) {
	d := newFixture(t)
	blog := d.another("blog", findings(2)...)
	d.rest().keys("I").keys("11s")
	_, err := blog.Apply(blog.Current(), state.Update{Thread: "T1", Progress: state.Done}, state.Update{Thread: "T2", Progress: state.Done})
	check(t, errors.Join(err, blog.Close()))
	d.rest().sees("Inbox · ready to check", "◆ T1", "◆ T2").keys("I").sees("2 in other sessions").keys("p").sees("◆ 2 to check")
}

func TestANoteInTheInboxGoesToTheAgentThatItIsWrittenBeside(t *testing.T) {
	d := newFixture(t, finding("Claude's"))
	codex := d.another("shop-api", finding("Codex's"))
	d.rest().keys("I").keys("1").sees("▸● T2").keys("n").sees("Note to codex (T2) in shop-api")
	d.keys("Slow down<enter>s").sees("✎ Note to codex (T2)").keys("s")
	d.heard(d.agent, "T1 replied Fix")
	d.heard(codex, "added a note Slow down")
}

func TestAReplyOutlastsTheClosingOfItsSession(t *testing.T) {
	d := newFixture(t, finding("Here"))
	blog := d.another("blog", finding("There"))
	ref := blog.Current()
	d.rest().keys("I").keys("jeHalf a")
	check(t, d.Store.CloseSession(ref))
	d.rest().keys(" thought<enter>").keys("j").sees("session closed", "Your answer stays staged").keys("ss").sees("Sent 1 answer.")
	session, err := d.Store.Read(ref)
	check(t, err)
	equal(t, session.Threads[0].Messages[0].Text, "Half a thought")
}

func TestNamesakesKeepNamesOfTheirOwn(t *testing.T) {
	d := newFixture(t).resize(140, 30)
	agents := []*state.Agent{d.another("w/api", finding("One")), d.another("x/api", finding("Two"))}
	d.rest().keys("I").keys("11")
	for _, agent := range agents {
		_, err := agent.Apply(agent.Current(), state.Update{Thread: "T1", Message: "Wait."})
		check(t, err)
	}
	d.rest().keys("s").sees("T1 in w/api", "T1 in x/api")
}

func TestACorrectedChoiceShowsAsWithdrawn(t *testing.T) {
	d := newFixture(t, design()).keys("1s").keys("3s").keys("G")
	d.sees("asked again as T2", "withdrawn, now T2").seesNo("● chosen").seesNo("1/2")
}

func TestAWaitingAgentIsBlockedInTheHeaderAndInTheInbox(t *testing.T) {
	d := newFixture(t, finding("Here"))
	ctx, cancel := context.WithCancel(t.Context())
	var waiting sync.WaitGroup
	waiting.Go(func() {
		d.agent.Wait(ctx, time.Minute, state.Room{Bytes: 1, Size: func(state.Notice) int { return 1 }})
	})
	defer waiting.Wait()
	defer cancel()
	for deadline := time.Now().Add(10 * time.Second); strings.Contains(d.catchUp().screen(), "claude working") && time.Now().Before(deadline); {
		runtime.Gosched()
	}
	d.sees("claude blocked").keys("I").sees("1 agent blocked", "claude · blocked").seesNo("listening")
}
