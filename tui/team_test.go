package tui

import (
	"context"
	"fmt"
	"testing"

	"github.com/yourcall-mcp/yourcall/state"
)

const whichDatabase = "Which database should billing use?"

// leading is a pane on the team's session, with the server's fixture open.
type leading struct {
	*fixture
	server *state.Desk
}

func newLeading(t *testing.T) leading {
	d := newFixture(t)
	server, err := d.Store.OpenDesk(d.Session.Project)
	check(t, err)
	t.Cleanup(server.Close)
	d.perform(d.resting.others.open(state.TeamSession(d.Session.Project)))
	return leading{d.rest(), server}
}

func (l leading) ask(name, question string, options ...string) string {
	asked, err := l.server.Ask(state.Ask{Caller: state.Caller{Name: name}, Question: question, Options: options})
	check(l.t, err)
	l.rest()
	return asked.ID
}

func (l leading) gets(id, want string) {
	l.t.Helper()
	r, err := l.server.Await(context.Background(), id, 0, nil)
	check(l.t, err)
	equal(l.t, fmt.Sprint(r.Status, " ", r.Answer), want)
}

func TestALeadAnswersMakesItStandAndOverrules(t *testing.T) {
	l := newLeading(t)
	ana := l.ask("ana", whichDatabase, "Postgres", "MySQL")
	l.ask("bo", whichDatabase, "Postgres", "MySQL")
	l.ask("cy", "Should we log tokens?")
	l.sees("ana +1", "from ana, bo", "team server listening")
	l.keys("S").sees("Answer first.")
	l.keys("1Sdatabase<enter>").sees("→ Postgres …").keys("s").sees("a new decision: database")
	l.keys("O").seesNo("new decision").keys("Sdatabase<enter>s").sees("Sent 1 answer. Saved as decision D1.")
	l.gets(ana, "answered Postgres")
	l.rest().keys("G").sees("1 of 2 told", "· sent", "made a standing decision, D1")

	near := l.ask("di", "Which DB should billing use?")
	l.keys("gj").sees("1 D1 may answer this", "Follow D1").keys("1ss")
	l.gets(near, "answered Postgres")

	auto := l.ask("ed", "which db should billing use")
	l.sees("by D1").keys("D").sees("Also asked as", "↳ ed which db")
	l.keys("j").sees("Answered automatically by D1", "e overrule").keys("eThe ledger<enter>ss")
	l.gets(auto, "answered The ledger")
	l.keys("D").sees("overruled")
}

func TestDecisionsAreAddedEditedAndRetiredInThePane(t *testing.T) {
	d := newFixture(t).keys("D").sees("None yet.")
	d.keys("aShould we squash<esc>a commits?<enter>Yes<enter>").sees("STANDING DECISIONS", "its topic")
	d.keys("<enter>").sees("Add this decision?", "Answer: Yes", "s confirm").seesNo("Topic")
	d.keys("s").sees("Saved as decision D1.", "D1 Should we squash commits?", "→ Yes")
	d.keys("e, always<enter>").sees("Change D1 to this?").keys("<esc>").seesNo("D2").keys("e<enter>").keys("s").sees("▸ D2", "→ Yes, always", "superseded by D2")
	d.keys("WDo we squash on merge?<enter>").keys("s").sees("▸ D3", "Also asked as")
	d.keys("r").sees("Retire D3?").keys("r").seesNo("retired").keys("s").sees("D3 is retired")
	d.keys("e<enter>").keys("s").sees("▸ D4", "→ Yes, always")
	equal(t, len(d.disk().Drafts.Jottings), 0)
	for _, size := range [][2]int{{1, 1}, {20, 4}, {40, 9}, {140, 40}} {
		d.resize(size[0], size[1]).keys("G<space>g").screen()
	}
	d.keys("<esc>").seesNo("STANDING")
}

func TestThePaneSaysWhetherWordsAnswerOrAskBack(t *testing.T) {
	l := newLeading(t)
	l.sees("teammates' agents").keys("n").sees("Teammates get only")
	ana := l.ask("ana", whichDatabase)
	l.sees("asked ").keys("eWhich ledger?<enter>").sees("→ ask back", "○ Answer  ● Ask back")
	l.keys("Q").sees("● Answer  ○ Ask back").keys("Qs").sees("asked back")
	l.gets(ana, "pending ")
	_, _, err := l.server.Reply(ana, "The new one")
	check(t, err)
	l.rest().sees("your turn", "The new one").seesNo("agent 1")
}

func TestACorrectionInThePaneIsADecisionOnceItsTextIsConfirmed(t *testing.T) {
	l := newLeading(t)
	l.ask("ana", "How many items go in a batch?")
	l.keys("e1000<enter>s").keys("S").sees("Question: How many items", "Answer: 1000").keys("size<enter>").sees("with your next send").keys("ss").sees("Saved as decision D1.")
	bo := l.ask("bo", "How many items go in a batch?")
	l.keys("geNo, 100<enter>").sees("D1 stops answering until", "O leaves it alone").keys("O").sees("D1 stays as it is")
	l.keys("Os").sees("D1 answers nobody until you confirm its text.")
	l.gets(l.ask("cy", "How many items go in a batch?"), "pending ")
	l.keys("D").sees("suspended", "No, 100").keys("e").sees("┃ 1000", "No, 100").keys("<ctrl+u><backspace><backspace><enter>s").sees("Saved as decision D2.")
	l.sees("2 to correct", "Given the old answer: bo, ana.").keys("c").sees("Send the correction to bo, ana?").keys("s").sees("Sent the correction to").seesNo("to correct")
	l.gets(bo, "answered 100")
}

func TestThePaneAsksForABetterQuestionAndMakesARuleOfAComment(t *testing.T) {
	l := newLeading(t)
	l.ask("ana", "Should we cache this?", "Yes", "No")
	l.keys("1S").sees("Question · a new decision", "Give it a better one.").keys("<ctrl+u>Should we cache rates?<tab>").sees("Question: Should we cache rates?").seesNo("better one")
	l.keys(", for an hour<enter>").sees("Yes, for an hour").keys("s")
	l.gets(l.ask("bo", "Should we cache rates?"), "answered Yes, for an hour")

	d := reviewOf(t, "plan.md", smallPlan).keys("ccAlways batch<enter>S").sees("Rule: Always batch").keys("db<tab> backfills<enter>2")
	d.sees("a rule for every later agent: db", "Always batch backfills").keys("s").sees("Saved as decision D1.")
	d.keys("D").sees("D1 Always batch backfills", "it answers nobody")
}

func TestDecisionsAreFoundRestoredAndNotReplacedUnawares(t *testing.T) {
	d := newFixture(t).keys("DaShould we squash commits?<enter>Yes<enter>git<enter>s").keys("a" + whichDatabase + "<enter>Postgres<enter>data<enter>s")
	d.keys("/squ").sees("squash").seesNo("billing").keys("x").sees("No decision matches.").keys("<esc>").sees("billing")
	d.keys("<tab>").sees("topic:data", "billing").seesNo("squash").keys("<esc>").sees("squash")
	d.keys("rs").sees("D2 is retired").keys("us").sees("D2 is in use again.")
	d.keys("es ist so<enter>").sees("Postgress ist so").keys("u").sees("discarded").keys("e").seesNo("ist so").keys("<esc>X")
	d.keys("ashould we squash commits<enter>No<enter>git<enter>").sees("It replaces D1, which answers this already").keys("<esc>X").sees("discarded")
	equal(t, len(d.disk().Drafts.Jottings), 0)
}
