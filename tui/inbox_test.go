package tui

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/tui/internal/look"
)

// another has an agent of its own post in another project.
func (d *fixture) another(project string, changes ...state.Change) *state.Agent {
	d.t.Helper()
	dir := filepath.Join(d.Session.Project, "..", project)
	check(d.t, os.MkdirAll(dir, 0o700))
	ref, err := d.Store.Find(dir, "")
	check(d.t, err)
	agent := d.Store.NewAgent(ref)
	d.t.Cleanup(func() { agent.Close() })
	agent.Begin("codex")
	time.Sleep(2 * time.Millisecond) // Times are stored to the millisecond.
	_, err = agent.Apply(ref, changes...)
	check(d.t, err)
	return agent
}

// heard requires that an agent has been sent exactly that.
func (d *fixture) heard(agent *state.Agent, want string) {
	d.t.Helper()
	var got []string
	for _, n := range agent.Collect(state.Room{Bytes: look.Far, Size: func(state.Notice) int { return 1 }}).Print {
		got = append(got, look.Join(" ", string(n.Thread), string(n.Verb), n.Label, n.Text))
	}
	equal(d.t, strings.Join(got, "; "), want)
}

func TestTheInboxTakesTheSameKeysAcrossSessions(t *testing.T) {
	for name, c := range map[string]struct{ keys, shop, blog string }{
		"digits and a send":       {"123s", "T1 replied Fix", "T1 replied Later; T2 replied Skip"},
		"words on the last":       {"1Ewith a test<enter>23s", "T1 replied Fix with a test", "T1 replied Later; T2 replied Skip"},
		"a reply in each":         {"eone<enter>etwo<enter>ss", "T1 replied one", "T1 replied two"},
		"all":                     {"A2s", "T1 replied Later", "T1 replied Later; T2 replied Later"},
		"all, undone":             {"1A2u1ss", "T1 replied Fix", "T1 replied Fix"},
		"undo in the one before":  {"1u2ss", "T1 replied Later", ""},
		"a filter":                {"/second<enter>3ss", "", "T2 replied Skip"},
		"a change in the review":  {"111jk2j3s", "T1 replied Later", "T1 replied Skip; T2 replied Fix"},
		"a discard in the review": {"111Xs", "", "T1 replied Fix; T2 replied Fix"},
		"a note":                  {"]nthanks<enter>ss", "", "added a note thanks"},
		"unconfirmed words":       {"]aMine<esc>s+s", "", "T1 replied An option of my own: Mine"},
		"one kept back":           {"123-s", "", "T1 replied Later; T2 replied Skip"},
		"only one":                {"123G>", "", "T2 replied Skip"},
		"nothing":                 {"ss", "", ""},
	} {
		for pace, press := range map[string]func(*fixture, string){
			"at once": func(d *fixture, keys string) { d.keys(keys) },
			"slowly": func(d *fixture, keys string) {
				for _, key := range keysOf(keys) {
					d.feed(key)
					d.rest()
				}
			},
		} {
			t.Run(name+" "+pace, func(t *testing.T) {
				d := newFixture(t, finding("Here"))
				blog := d.another("blog", finding("First"), finding("Second"))
				d.rest().sees("2 in other sessions", "I inbox").keys("I").sees("Inbox", "shop-api (main)  claude · <1m ago", "blog  codex")
				press(d, c.keys)
				d.heard(d.agent, c.shop)
				d.heard(blog, c.blog)
			})
		}
	}
}

func TestTheInboxCountsAsAViewOfEveryProjectWhileItIsOpen(t *testing.T) {
	d := newFixture(t, finding("Here"))
	equal(t, len(d.keys("I").Store.Viewers("/any")), 1)
	equal(t, len(d.keys("I").seesNo("Inbox").Store.Viewers("/any")), 0)
}

func TestNothingInTheInboxGoesFromUnderThePerson(t *testing.T) {
	d := newFixture(t, finding("Here"))
	blog := d.another("blog", finding("There"))
	d.rest().keys("I").keys("je")
	_, err := blog.Apply(blog.Current(), state.Update{Thread: "T1", Status: state.Resolved})
	check(t, err)
	d.another("docs", finding("Newer"))
	d.rest().sees("▸· T1 There").keys("But wait<enter>").sees("not sent").keys("K").keys("ss")
	d.heard(blog, "T1 replied But wait")
	d.seesNo("There").sees("Here", "Newer").told("")
}

func TestAKeyThatCrossesAnArrivalInTheEmptyInboxAnswersNothing(t *testing.T) {
	d := newFixture(t).keys("I").sees("Nothing needs you").keys("n").sees("no thread is open")
	blog := d.another("blog", finding("There"))
	d.catchUp().keys("1").sees("▸● T1 There", "only just arrived").keys("2s").sees("Nothing needs you")
	d.heard(blog, "T1 replied Later")
}

func TestOnlyTheAnsweredAgentGetsTheFocusAndTheKeyGoesToTheThreads(t *testing.T) {
	d := newFixture(t)
	blog := d.another("blog", finding("There"))
	var called []string
	d.OnAnswered = func(agents []string) { called = append(called, fmt.Sprint("focus ", agents)) }
	d.ShowAgent = func(a state.AgentStatus) error { called = append(called, "show "+a.ID); return nil }
	d.rest().keys("I").keys("t").keys("the other one").keys("1s")
	equal(t, strings.Join(called, "; "), fmt.Sprintf("show %s; focus [%[1]s]", blog.ID()))
}
