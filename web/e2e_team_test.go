package web_test

import (
	"testing"

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
)

func TestALeadAnswersAndKeepsDecisionsInTheBrowser(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	l := w.Lead("--ui-port", "0")
	team := l.Teammate("")
	ask := func(name, question, status, answer string) Object {
		t.Helper()
		args := Object{"question": question, "from_agent": name, "context": "Invoices are written **once**, and read often."}
		if question == WhichDatabase {
			args["options"] = []string{"Postgres", "MySQL"}
		}
		return Object{"question_id": team.Gets("ask_lead", args, status, answer).QuestionID, "wait_seconds": 30}
	}
	ana := ask("ana", WhichDatabase, "pending", "")
	ask("bo <b>", WhichDatabase, "pending", "")
	cy := ask("cy", "Which DB should billing use?", "pending", "")
	b := w.Browser("--session", "lead")
	b.See("#askers", "From ana, bo <b>")
	b.Keys("1Sdatabase\r")
	b.Until(`$("#stand-on")?.checked`)
	b.Click("#stand-on")
	b.Click("#stand-off")
	b.Until(`document.activeElement.id === "topic"`)
	b.Keys("database\rs")
	b.See("#sending", "New decision: database")
	b.Keys("s")
	team.Gets("check_answer", ana, "answered", "Postgres")

	b.See("#suggestion", "D1 may answer this", "Postgres")
	b.Keys("1")
	b.See("#sending", "Follow D1")
	b.Keys("s")
	team.Gets("check_answer", cy, "answered", "Postgres")
	b.Keys("D")
	b.See("#D1", "database")
	b.UntilLive()
	b.Click("#D1 summary")
	b.See("#D1", "Also asked as", "Which DB should billing use?")
	di := ask("di", "which db should billing use", "answered", "Postgres")
	b.See("#D1 .given", "di which db should billing use")

	b.Keys("aShould we squash commits?\rYes\rgit\r")
	b.See("#change-dialog", "Add this decision?", "Answer: Yes")
	Lacks(t, w.Run("decisions"), "squash")
	b.Keys("s")
	b.See("#D2", "Should we squash commits?")
	b.Holds("#question-", "")
	b.Until(AtRest + ` && document.activeElement.id === "D2"`)
	b.Keys("es ist so\r")
	b.See("#change-dialog", "Answer: Yess ist so")
	b.Keys("u")
	b.Holds("#answer-D2", "Yes")
	b.Until(`!$("#edit-D2[open]")`)
	b.Click("#edit-D2 summary")
	b.Click("#answer-D2")
	b.Keys(", always\rs")
	b.See("#D3", "Yes, always")
	b.Click("#D3 summary")
	b.Click("#D3 [data-do=retire]")
	b.Keys("s")
	b.See("#ended summary", "2")

	b.Click("#D1 .given a")
	b.See("#automatic", "Answered automatically by D1")
	b.UntilLive()
	b.Keys("eThe ledger\r")
	b.See("#sending", "The ledger", "D1 will now answer")
	b.Keys("S")
	b.See("#sending", "D1 stays as it is")
	b.Keys("s")
	b.See("#chat", "The ledger")
	team.Gets("check_answer", di, "answered", "The ledger")
	b.Keys("Sledger\rss")
	b.See("#chat", "D4", "Delivered")
	Contains(t, w.Run("decisions", "--json"), `"answer": "The ledger"`)
	Lacks(t, w.Run("decisions", "--json"), `"wordings"`, "squash")
}

func TestALeadAsksBackAndCorrectsEveryoneInTheBrowser(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	team := w.Lead("--ui-port", "0").Teammate("")
	const question = "How many items go in a batch?"
	w.Run("decisions", "add", "--topic", "git", "--question", "Should we squash commits?", "--answer", "Yes")
	b := w.Browser("--session", "lead")
	b.See("#thread", "teammates’ agents")
	b.UntilLive()
	id := team.Gets("ask_lead", Object{"question": question, "from_agent": "ana"}, "pending", "").QuestionID
	b.See("#askers", "From ana")
	b.Keys("eWhich queue?\r")
	b.See("#sending", "Asks ana back.")
	b.Keys("Q")
	b.See("#sending", "Answers ana.")
	b.Keys("Q")
	b.See("#sending", "Asks ana back.")
	b.Keys("s")
	Contains(t, team.Gets("check_answer", Object{"question_id": id, "wait_seconds": 30}, "pending", "").Text, `"lead_asks":"Which queue?"`)
	team.Gets("reply_to_lead", Object{"question_id": id, "text": "The ledger's."}, "pending", "")
	b.See("#chat", "You asked back", "The ledger's.", "ana ·")

	w.Run("reply", "--session", "lead", "T1", "--text", "1000", "--decision", "batches")
	bo := team.Gets("ask_lead", Object{"question": question, "from_agent": "bo"}, "answered", "1000").QuestionID
	b.See("#chat", "1000")
	b.Keys("e100\r")
	b.See("#sending", "D2 will now answer")
	b.Keys("s")
	b.See("#toast", "Saved as decision D3.", "The old answer went to bo")
	b.Keys("D")
	b.See("#D3", "Given the old answer: bo.")
	b.UntilLive()
	b.Click("#D3 [data-do=correct]")
	b.Keys("s")
	b.See("#toast", "Sent the correction to bo.")
	team.Gets("check_answer", Object{"question_id": bo}, "answered", "100")

	b.Keys("/squa")
	b.Until(`!$("#D3") && $("#D1") !== null && $("#find").value === "squa"`)
	b.Click(`[data-term="topic:batches"]`)
	b.Until(`$("#D3") !== null && !$("#D1")`)
	b.Keys("ashould we squash commits\rNo\rgit\r")
	b.See("#change-dialog", "It replaces D1, which answers this already")
	b.Keys("\x1b")
	b.Click("#new-decision [data-do=cancel-decision]")
	b.Holds("#question-", "")

	w.Run("close", "--session", "lead")
	b.Click("#back")
	b.See("#status", "Closed", "1 waiting")
	b.UntilLive()
	b.Click("[data-do=reopen-session]")
	Eventually(t, "the session to be open", func() bool { return w.Questions().Closed.IsZero() })
}

func TestAConflictIsSettledInTheBrowser(t *testing.T) {
	t.Parallel()
	w := ConflictingWorld(t)
	w.MirrorOnDemand()
	w.Agent("any").Call("post_threads", OneFinding)
	b := w.Browser()
	b.Keys("D")
	b.See("#D1", "It conflicts with D2", "Postgres")
	b.UntilLive()
	b.Click("#D1 [data-do=uphold]")
	b.Keys("s")
	b.See("#ended summary", "1")
	Lacks(t, w.Run("decisions"), "MySQL", "conflicts")
}
