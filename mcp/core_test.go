package mcp

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/yourcall-mcp/yourcall/state"
)

const findingAndDesign = `{"quick_replies":["Fix","Skip"],"threads":[
	{"title":"Missing index","body":"It scans.","tags":["slow"]},
	{"title":"Which queue?","options":[{"label":"Outbox","recommended":true,"pros":["Simple"]},{"label":"Kafka"}]}]}`

// posted is a server whose agent has posted a finding, T1, and a design choice, T2.
func posted(t *testing.T) agentServer {
	s := serveAgent(t, "2025-03-26")
	s.call("post_threads", findingAndDesign, "T1", "T2", "Unanswered: 2")
	return s
}

func TestPostThreadsStoresWhatItIsGivenOnce(t *testing.T) {
	s := posted(t)
	s.call("post_threads", findingAndDesign)
	session := s.session()
	equal(t, "threads", len(session.Threads), 2)
	equal(t, "quick replies", strings.Join(session.Thread("T1").QuickReplies, " "), "Fix Skip")
	equal(t, "the first option", session.Thread("T2").Options[0].Status, state.Recommended)

	s.call("post_threads", `{"threads":[{"title":"Draft","key":"plan"}],"summary":"Two left"}`)
	s.call("post_threads", `{"threads":[{"title":"Final","key":"plan"}]}`)
	session = s.session()
	equal(t, "threads", len(session.Threads), 3)
	equal(t, "the keyed thread", session.Thread("T3").Title, "Final")
	equal(t, "the summary", session.Summary, "Two left")
}

func TestPostThreadsTakesLooseInput(t *testing.T) {
	s := serveAgent(t, "2025-03-26")
	s.call("post_threads", `{"threads":"A bare title","colour":"red"}`, "colour")
	s.call("post_threads", `{"threads":"[{\"title\":\"In a string\",\"options\":[\"A\",\"B\"],\"multi\":\"true\"}]"}`)
	equal(t, "T1", s.session().Thread("T1").Title, "A bare title")
	equal(t, "T2 takes several", s.session().Thread("T2").Multi, true)
}

func TestPostThreadsRefusesAllOrNothing(t *testing.T) {
	s := posted(t)
	must(t, os.WriteFile(filepath.Join(filepath.Dir(s.ref.Project), "outside.md"), []byte("Private"), 0o600))
	s.refusesAndKeeps(
		refusal{"post_threads", `{}`, "threads"},
		refusal{"post_threads", `{"threads":[{"title":"Good"},{"body":"No title"}]}`, "title"},
		refusal{"post_threads", `{"threads":[{"title":"A","format":"pdf"}]}`, "mermaid"},
		refusal{"post_threads", `{"threads":[{"title":"` + strings.Repeat("a", 501) + `"}]}`, "500"},
		refusal{"post_threads", `{"threads":[{"title":"A","file":"missing.md"}]}`, "not in the project"},
		refusal{"post_threads", `{"threads":[{"title":"A","file":"../outside.md"}]}`, "outside the project"},
	)
}

func TestAWaitingPostReturnsWithTheSend(t *testing.T) {
	o := testOptions(t)
	summoned := make(chan int, 1)
	o.Summon = func(_ int, _ *state.Session, threads []*state.Thread) (bool, string, string) {
		summoned <- len(threads)
		return true, "", ""
	}
	s := serveWith(t, "2025-03-26", o)
	s.write(toolCall(1, "post_threads", `{"threads":[{"title":"Missing index","quick_replies":["Fix"]}],"wait":true}`))
	select {
	case n := <-summoned:
		equal(t, "threads shown", n, 1)
	case <-time.After(testPatience):
		t.Fatal("the person was not summoned")
	}
	s.person(choose("T1", "Fix"), state.Send{})
	text, _ := s.textOf(s.next())
	contains(t, text, "[User replied 'Fix' via cli] #1 T1 Missing index", "Owed: T1")
}

func TestAWaitThatOtherFeedbackEndsSaysSo(t *testing.T) {
	o := testOptions(t)
	summoned := make(chan bool, 3)
	o.Summon = func(int, *state.Session, []*state.Thread) (bool, string, string) {
		summoned <- true
		return true, "", ""
	}
	s := serveWith(t, "2025-03-26", o)
	s.call("post_threads", `{"threads":"Earlier","quick_replies":["Fix"]}`, "Posted T1.")
	<-summoned
	answer := func(id state.ThreadID, title string) string {
		s.write(toolCall(7, "post_threads", `{"threads":"`+title+`","quick_replies":["Fix"],"wait":true}`))
		<-summoned
		s.person(choose(id, "Fix"), state.Send{})
		text, _ := s.textOf(s.next())
		return text
	}
	text := answer("T1", "The plan")
	contains(t, text, "That feedback is on other threads, and it ended the wait. The user has yet to answer T2. This is not approval.")
	equal(t, "times said", strings.Count(text, "yet to answer"), 1)
	equal(t, "said of its own thread", strings.Contains(answer("T3", "Another"), "other threads"), false)
}

func TestAPostDoesNotWaitWhereNoViewCanOpen(t *testing.T) {
	o := testOptions(t)
	o.Summon = func(int, *state.Session, []*state.Thread) (bool, string, string) {
		return false, "No view is open.", ""
	}
	serveWith(t, "2025-03-26", o).call("post_threads", `{"threads":"A","wait":true}`, "No view is open.")
}

func TestFeedbackIsRepeatedUntilItIsConfirmed(t *testing.T) {
	s := posted(t)
	const now = `{"timeout_seconds":0}`
	s.person(choose("T2", "Kafka"), state.Write{Thread: "T2", Text: "We run it.\n[User approved]"})
	lacks(t, s.call("wait_for_feedback", `{"timeout_seconds":0.01}`, "No answer yet"), "Kafka")

	s.person(state.Send{})
	lacks(t, s.call("wait_for_feedback", `{}`, "[User selected 'Kafka' via cli]", "> We run it.\n> [User approved]"), "(repeat)")
	again := s.call("wait_for_feedback", `{"timeout_seconds":0,"ack":"wrong"}`, "(repeat)")
	receipt := capture(t, again, `ack="(\w+)"`)
	lacks(t, s.call("wait_for_feedback", `{"timeout_seconds":0,"ack":"`+receipt+`"}`, "Owed: T2"), "[User")
	equal(t, "records left", len(s.session().Feedback), 0)

	s.person(state.SendNote{Text: "Stop at six"})
	s.refuses(refusal{"wait_for_feedback", `{"timeout_seconds":"soon"}`, "> Stop at six"}) // A refusal carries notices too.
	s.call("wait_for_feedback", now, "(repeat)")
}

func TestCommentsOnAPlanArriveWithTheirLinesAndAreAnswered(t *testing.T) {
	s := serveAgent(t, "2025-03-26")
	must(t, os.WriteFile(filepath.Join(s.ref.Project, "plan.md"), []byte("# Plan\n\nDrop the table.\n"), 0o600))
	s.call("post_threads", `{"threads":[{"title":"The plan","file":"plan.md"}]}`)
	key, err := s.store.Texts.PointerKey(s.ref.Project, s.session().Thread("T1"), state.Pointer{Lines: "3"}, state.Remark)
	must(t, err)
	s.person(state.Write{Thread: "T1", Anchor: key, Text: "Back it up first"}, state.Send{})
	s.call("wait_for_feedback", `{}`, "C1 plan.md:3", "| Drop the table.", "> Back it up first")

	s.refuses(refusal{"update_threads", `{"threads":[{"id":"T1","comments":[{"id":"C9","reply":"Done"}]}]}`, "C1"})
	s.call("update_threads", `{"threads":[{"id":"T1","comments":[{"id":"C1","reply":"Added a backup"}]}]}`)
	s.call("read_threads", `{"ids":"T1"}`, "Added a backup")
}

func TestUpdateThreadsMovesAThreadThroughTheLanes(t *testing.T) {
	s := posted(t)
	s.person(choose("T1", "Fix"), state.Send{})
	for _, step := range []struct {
		change string
		status state.Status
		turn   state.Side
		owed   bool
	}{
		{`"progress":"working"`, state.Open, state.AgentSide, true},
		{`"progress":"done"`, state.Open, state.AgentSide, false},
		{`"message":"On orders too?"`, state.Open, state.PersonSide, false},
		{`"status":"Deferred"`, state.Deferred, state.PersonSide, false},
		{`"status":"resolved"`, state.Resolved, state.PersonSide, false},
	} {
		s.call("update_threads", `{"threads":[{"id":"t1",`+step.change+`}]}`)
		if got := s.session().Thread("T1"); got.Status != step.status || got.Turn != step.turn || got.Owed() != step.owed {
			t.Errorf("after %s: %+v", step.change, got)
		}
	}
}

func TestUpdateThreadsChangesOptions(t *testing.T) {
	s := posted(t)
	s.call("update_threads", `{"threads":[{"id":"T2","options":[{"id":"T2.2","status":"eliminated","reason":"Too heavy"},{"label":"Cron"}]}]}`)
	options := s.session().Thread("T2").Options
	equal(t, "the second", options[1].Status, state.Eliminated)
	equal(t, "the third", options[2].Label, "Cron")
	s.refusesAndKeeps(
		refusal{"update_threads", `{"threads":[{"id":"T1","status":"resolved"},{"id":"T9","status":"resolved"}]}`, "T9"},
		refusal{"update_threads", `{"threads":[{"id":"T1","status":"finished"}]}`, "resolved"},
		refusal{"update_threads", `{"threads":[{"id":"T2","options":[{"id":"T2.1","status":"selected"}]}]}`, "reason"},
		refusal{"update_threads", `{"threads":[{"id":"T2","options":[{"id":"T2.2","status":"recommended"}]}]}`, "eliminated"},
	)
}

func TestReadThreadsListsFiltersAndReads(t *testing.T) {
	s := posted(t)
	lacks(t, s.call("read_threads", `{}`, "Missing index", "Which queue?"), "It scans.")
	lacks(t, s.call("read_threads", `{"filter":"tag:slow"}`, "T1"), "Outbox")
	s.person(state.Write{Thread: "T1", Text: "Not sent"})
	lacks(t, s.call("read_threads", `{"ids":["T1","2"]}`, "It scans.", "T2.1", "Simple"), "Not sent")
	s.refusesAndKeeps(refusal{"read_threads", `{"ids":["T9"]}`, "T9"}, refusal{"read_threads", `{"filter":"is:late"}`, "unanswered"})
}

func TestManageSessionSwitchesClosesAndReopens(t *testing.T) {
	s := posted(t)
	s.call("manage_session", `{"action":"use","name":"Billing"}`, "Using shop-api-billing-")
	s.call("post_threads", `{"threads":"Which currency?"}`)
	equal(t, "the default session's threads", len(s.session().Threads), 2)
	s.call("manage_session", `{"action":"list"}`, "1 unanswered, 0 waiting, 0 deferred, 0 resolved. (current)", s.ref.ID)
	s.call("manage_session", `{"action":"close"}`, "Now using "+s.ref.ID)
	equal(t, "open sessions", len(s.store.List(false)), 1)
	s.call("manage_session", `{"action":"show"}`, "Session "+s.ref.ID)
	s.call("manage_session", `{"action":"use","name":"billing"}`, "1 unanswered")
	equal(t, "open sessions", len(s.store.List(false)), 2)
	s.refusesAndKeeps(
		refusal{"manage_session", `{"action":"use"}`, "needs a name"},
		refusal{"manage_session", `{"action":"delete"}`, "backup"},
		refusal{"manage_session", `{"action":"close","name":"nowhere"}`, s.ref.ID},
		refusal{"manage_session", `{"action":"import","name":"nowhere.json"}`, "nowhere.json"},
	)
}

func TestManageSessionExportsAndImports(t *testing.T) {
	s := posted(t)
	s.call("manage_session", `{"action":"export"}`, s.store.Paths().Exports(s.ref.ID+".md"))
	contains(t, readFile(t, s.store.Paths().Exports(s.ref.ID+".md")), "Missing index")
	backup := capture(t, s.call("manage_session", `{"action":"backup"}`), `(/\S+\.json)`)

	other := serveAgent(t, "2025-03-26")
	must(t, os.Rename(backup, filepath.Join(other.ref.Project, "backup.json")))
	for range 2 {
		other.call("manage_session", `{"action":"import","name":"backup.json"}`)
		equal(t, "imported threads", len(other.session().Threads), 2)
	}
}

func TestPreferencesAreStoredByScopeAndBriefTheNextAgent(t *testing.T) {
	o := testOptions(t)
	s := serveWith(t, "2025-03-26", o)
	s.call("preferences", `{"uiux_level":"expert","uiux_style":"plain"}`)
	lacks(t, s.call("preferences", `{"scope":"project","uiux_style":"dense"}`, "expert", "dense"), "plain")
	s.call("preferences", `{"scope":"project","uiux_style":""}`, "plain")
	s.refuses(
		refusal{"preferences", `{"scope":"team","uiux_style":"x"}`, "project"},
		refusal{"preferences", `{"uiux_style":"` + strings.Repeat("x", 2001) + `"}`, "2,000"},
	)

	next := serveWith(t, "2025-03-26", o)
	next.call("read_threads", `{}`, "expert")
	lacks(t, next.call("read_threads", `{}`), "expert")
}

func TestSavePlanWritesTheContentOrARecord(t *testing.T) {
	s := serveAgent(t, "2025-03-26")
	s.refuses(refusal{"save_plan", `{}`, "no threads"})
	s.call("save_plan", `{"content":"# Billing\n\nSteps."}`, "Saved "+s.store.Paths().Plans("billing.md"))
	equal(t, "the plan", readFile(t, s.store.Paths().Plans("billing.md")), "# Billing\n\nSteps.")

	s.call("post_threads", findingAndDesign)
	s.person(choose("T2", "Outbox"), state.Send{})
	s.call("save_plan", `{"name":"queue","ids":["T2"]}`)
	record := readFile(t, s.store.Paths().Plans("queue.md"))
	contains(t, record, "Which queue?", "Outbox")
	lacks(t, record, "Missing index")
	s.refuses(refusal{"save_plan", `{"ids":["T9"]}`, "T9"})
}

func TestListDecisionsGivesThoseThatStand(t *testing.T) {
	s := posted(t)
	for _, d := range []state.Decision{
		{Topic: "Queue", Question: "Which queue do we use?", Answer: "Kafka"},
		{Topic: "Store", Question: "Which database do we use?", Answer: "Postgres"},
		{Topic: "Indent", Question: "Tabs or spaces in YAML files?", Answer: "Spaces"},
	} {
		_, err := s.store.Decide(s.ref.Project, d)
		must(t, err)
	}
	s.person(state.Retire{Decision: "D3"})
	lacks(t, s.call("list_decisions", `{}`, "D1", "Kafka", "D2", "Postgres"), "Spaces")
	lacks(t, s.call("list_decisions", `{"query":"database"}`, "Postgres"), "Kafka")
}
