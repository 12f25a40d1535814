package tui

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/yourcall-mcp/yourcall/state"
)

// postIn has the agent post in another session, of this project for "".
func (d *fixture) postIn(project, name string, changes ...state.Change) state.Ref {
	d.t.Helper()
	ref, err := d.Store.Find(filepath.Join(d.Session.Project, project), name)
	check(d.t, err)
	_, err = d.agent.Apply(ref, changes...)
	check(d.t, err)
	return ref
}

func TestThePaneFollowsItsAgentOnlyWhenNothingHereNeedsThePerson(t *testing.T) {
	d := newFixture(t, finding("Here"))
	d.postIn("", "billing", finding("There"))
	d.rest().sees("Here", "] next session").keys("1").sees("Here").keys("s").sees("shop-api/billing", "There")
	d.keys("2s").postIn("../blog", "", finding("Another project"))
	d.rest().sees("shop-api/billing").keys("]").sees("Another project")
}

func TestKeysWaitForTheSessionThatTheyFollow(t *testing.T) {
	d := newFixture(t, finding("Here"))
	other := d.postIn("../blog", "", finding("There"))
	d.rest().keys("pblg<enter>3s").staged("").told("")
	session, err := d.Store.Read(other)
	check(t, err)
	equal(t, session.Threads[0].Messages[0].Choices[0], "Skip")
}

func TestThePickerShowsCountsBranchesClosedAndDamagedSessions(t *testing.T) {
	d := newFixture(t, findings(3)...)
	check(t, d.Store.CloseSession(d.postIn("", "old", finding("From last year"))))
	check(t, os.WriteFile(filepath.Join(d.Store.Home(), "sessions", "broken.json"), []byte("{"), 0o600))
	d.keys("p").sees("shop-api (main)", "● 3 for you", "shop-api/old", "closed", "! cannot be read")
	d.keys("brok<enter>").sees("broken.json", "Finding 1")
	d.keys("pold<enter>").sees("From last year", "closed")
}

func TestADamagedSessionIsNamedUntilItIsMended(t *testing.T) {
	d := newFixture(t, findings(1)...).resize(200, 30)
	path := filepath.Join(d.Store.Home(), "sessions", d.Session.ID+".json")
	whole, err := os.ReadFile(path)
	check(t, err)
	check(t, os.WriteFile(path, whole[:40], 0o600))
	d.rest().sees(d.Session.ID+".json", "damaged").keys("1").seesNo("staged")
	check(t, os.WriteFile(path, whole, 0o600))
	d.keys("<esc>").seesNo("damaged").sees("Finding 1")
}

func TestTheTurnRingsOnce(t *testing.T) {
	d := newFixture(t)
	var turns []int
	d.Bell, d.OnTurn = true, func(l state.Listing) { turns = append(turns, l.Unanswered) }
	d.agentDoes(findings(2)...).rest().agentDoes(finding("Third")).rest()
	equal(t, d.View().WindowTitle, "(3) your turn · shop-api · yourcall")
	d.postIn("../blog", "", finding("Another pane's"))
	d.keys("111s")
	equal(t, d.View().WindowTitle, "shop-api · yourcall")
	d.agentDoes(state.Update{Thread: "T1", Message: "Which way?"}).rest().sees("▸● T1", "Which way?")
	equal(t, fmt.Sprint(turns, d.out), "[2 1] [{\a} {\a}]")
}

func TestTheFilterFindsArchivedThreads(t *testing.T) {
	changes := append([]state.Change{finding("Kafka retention")}, findings(250)...)
	for n := 1; n <= 250; n++ {
		changes = append(changes, state.Update{Thread: state.ThreadID(fmt.Sprint("T", n)), Status: state.Resolved})
	}
	d := newFixture(t, changes...).rest()
	equal(t, d.disk().Thread("T1"), nil)
	d.keys("/kafka<enter>").sees("T1   Kafka retention")
	d.keys("<esc>").seesNo("Kafka")
	d.keys("/kafka<enter>").keys("eOnce more<enter>ss").told("T1 replied Once more")
}
