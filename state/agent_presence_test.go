package state

import (
	"context"
	"fmt"
	"os"
	"testing"
	"time"

	"github.com/yourcall-mcp/yourcall/state/internal/dircache"
)

func (f *fixture) presence() []string {
	var list []string
	for _, a := range f.load().Agents {
		list = append(list, fmt.Sprintf("%s %s %q %q %d/%d", a.Client, a.State, a.Activity, a.On, a.Done, a.Total))
	}
	return list
}

func (f *fixture) fallSilent(since time.Duration) {
	f.agent.say(func(p *Presence) { p.LastCall, p.LastResult = clock().Add(-since), clock().Add(-since) })
}

func TestViewsShowWhatAnAgentIsDoing(t *testing.T) {
	f := newFixture(t)
	f.apply(findings(1, 4)...)
	ctx, cancel := context.WithCancel(t.Context())
	wait := f.listen(ctx)
	f.equal("in a wait", f.presence(), `[claude listening "" "" 0/0]`)
	cancel()
	<-wait
	f.equal("interrupted", f.presence(), `[claude idle "" "" 0/0]`)
	f.agent.say(func(p *Presence) { p.Interrupted = time.Time{} })
	f.equal("just called", f.presence(), `[claude working "" "" 0/0]`)
	f.fallSilent(2 * quietFor)
	f.equal("silent", f.presence(), `[claude idle "" "" 0/0]`)

	f.do(choose("T1", "Fix"), choose("T2", "Fix"), choose("T3", "Fix"), Send{})
	f.apply(Update{Thread: "T1", Status: Resolved}, Update{Thread: "T2", Progress: Working}, SetActivity{Text: "Testing"})
	f.equal("at work", f.presence(), `[claude working "Testing" "T2" 1/3]`)
	f.fallSilent(2 * workingFor)
	f.equal("silent for too long", f.presence(), `[claude idle "Testing" "T2" 1/3]`)

	f.must(f.agent.Close())
	f.equal("ended", f.presence(), `[claude gone "" "" 0/0]`)
	f.start("claude").Collect(ample)
	f.equal("succeeded", f.presence(), `[claude working "" "T2" 1/3]`)
}

func TestAnAgentIsShownOnlyWhereItAttends(t *testing.T) {
	f := newFixture(t)
	other := f.named("other")
	f.equal("elsewhere", other.presence(), "[]")
	f.agent.Use(other.ref)
	f.equal("once it uses that session", len(other.presence()), "1")
	f.play(finding("A"), Update{Thread: "T1", Status: Resolved})
	f.must(f.agent.Close())
	f.equal("gone, with nothing left to do", f.presence(), "[]")
}

func TestOldPresenceIsSweptAndHeirsStillInherit(t *testing.T) {
	f := newFixture(t)
	living := f.start("codex")
	f.play(finding("A"), reply("T1", "yes"))
	f.must(f.agent.Close())
	for _, a := range []*Agent{f.agent, living} {
		f.must(os.Chtimes(f.store.home.Agents(a.ID()), time.Time{}, time.Now().Add(-2*keepPresence)))
	}
	f.as(f.start("claude")).hears("replied T1 yes")
	f.equal("what is left", []any{content(f.store.home.Agents(f.agent.ID())), len(f.store.Agents())}, "[ 2]")
}

func TestViewers(t *testing.T) {
	f := newFixture(t)
	remove, err := f.process().store.AddViewer(Terminal, "/shop")
	f.must(err)
	f.equal("here and elsewhere", fmt.Sprint(len(f.store.Viewers("/shop")), len(f.store.Viewers("/other"))), "1 0")
	remove()
	f.equal("closed", f.store.Viewers("/shop"), "[]")
}

func TestEndedAgentsAreProbedOnceForAllProcesses(t *testing.T) {
	t.Parallel()
	const ended = 100
	f := newFixture(t)
	for i := range ended {
		f.must(os.WriteFile(f.store.home.Agents(fmt.Sprint("aold", i)), []byte("{}"), 0o600))
	}
	f.eventually("a new process knows of them without a look", func() bool {
		f.equal("the living", len(NewStore(f.store.Home()).Agents()), "1")
		return len(dircache.Load[[]string](f.store.home.Cache("ended-"+summaryVersion))) > ended/2
	})
	f.start("codex")
	f.equal("with a newcomer", len(f.process().store.Agents()), "2")
}

func TestAnAgentThatRanBesideAnotherInheritsNothingWhenTheClockIsSetBack(t *testing.T) {
	f := newFixture(t)
	beside := f.start("claude")
	beside.say(func(p *Presence) { p.Started = p.Started.Add(time.Hour) })
	f.agent.Begin("claude")
	f.play(finding("A"), reply("T1", "yes"))
	f.must(f.agent.Close())
	f.as(beside).hears("")
}

func TestAnInboxIsAViewOfEveryProject(t *testing.T) {
	f := newFixture(t)
	for _, project := range []string{"", "/caf\xe9"} {
		remove, err := f.store.AddViewer(Terminal, project)
		f.must(err)
		defer remove()
	}
	for project, want := range map[string]string{"/shop": "1", "/caf\xe9": "2", "/caf\xe8": "1"} {
		f.equal(project, len(f.store.Viewers(project)), want)
	}
}
