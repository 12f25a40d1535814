package main

import "testing"

func TestALeadAnswersAndKeepsDecisionsInTheBrowser(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	l := w.lead("--ui-port", "0")
	team := l.teammate("")
	ask := func(name, question, status, answer string) object {
		t.Helper()
		args := object{"question": question, "from_agent": name, "context": "Invoices are written **once**, and read often."}
		if question == whichDatabase {
			args["options"] = []string{"Postgres", "MySQL"}
		}
		return object{"question_id": team.gets("ask_lead", args, status, answer).QuestionID, "wait_seconds": 30}
	}
	ana := ask("ana", whichDatabase, "pending", "")
	ask("bo <b>", whichDatabase, "pending", "")
	cy := ask("cy", "Which DB should billing use?", "pending", "")
	b := w.browser("--session", "lead")
	b.see("#askers", "From ana, bo <b>")
	b.keys("1Sdatabase\r")
	b.until(`$("#stand-on")?.checked`)
	b.click("#stand-on")
	b.click("#stand-off")
	b.until(`document.activeElement.id === "topic"`)
	b.keys("database\rs")
	b.see("#review", "New decision: database")
	b.keys("s")
	team.gets("check_answer", ana, "answered", "Postgres")

	b.see("#suggestion", "D1 may answer this", "Postgres")
	b.keys("1")
	b.see("#review", "Follow D1")
	b.keys("s")
	team.gets("check_answer", cy, "answered", "Postgres")
	b.keys("D")
	b.see("#D1", "database")
	b.untilLive()
	b.click("#D1 summary")
	b.see("#D1", "Also asked as", "Which DB should billing use?")
	di := ask("di", "which db should billing use", "answered", "Postgres")
	b.see("#D1 .given", "di which db should billing use")

	b.keys("aShould we squash commits?\rYes\rgit\r")
	b.see("#D2", "Should we squash commits?")
	b.holds("#question-", "")
	b.click("#D2 summary")
	b.click("#edit-D2 summary")
	b.click("#answer-D2")
	b.keys(", always\r")
	b.see("#D3", "Yes, always")
	b.click("#D3 summary")
	b.click("#D3 [data-do=retire]")
	b.see("#ended summary", "2")

	b.click("#D1 .given a")
	b.see("#automatic", "Answered automatically by D1")
	b.untilLive()
	b.keys("eThe ledger\r")
	b.see("#review", "The ledger", "D1 will now answer")
	b.keys("S")
	b.see("#review", "D1 stays as it is")
	b.keys("s")
	b.see("#chat", "The ledger")
	team.gets("check_answer", di, "answered", "The ledger")
	b.keys("Sledger\r")
	b.see("#chat", "D4", "Delivered")
	contains(t, w.run("decisions", "--json"), `"answer": "The ledger"`)
	lacks(t, w.run("decisions", "--json"), `"wordings"`, "squash")
}

func TestALeadAsksBackAndCorrectsEveryoneInTheBrowser(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	team := w.lead("--ui-port", "0").teammate("")
	const question = "How many items go in a batch?"
	w.run("decisions", "add", "--topic", "git", "--question", "Should we squash commits?", "--answer", "Yes")
	b := w.browser("--session", "lead")
	b.see("#thread", "teammates’ agents")
	b.untilLive()
	id := team.gets("ask_lead", object{"question": question, "from_agent": "ana"}, "pending", "").QuestionID
	b.see("#askers", "From ana")
	b.keys("eWhich queue?\r")
	b.see("#review", "Asks ana back.")
	b.keys("Q")
	b.see("#review", "Answers ana.")
	b.keys("Q")
	b.see("#review", "Asks ana back.")
	b.keys("s")
	contains(t, team.gets("check_answer", object{"question_id": id, "wait_seconds": 30}, "pending", "").text, `"lead_asks":"Which queue?"`)
	team.gets("reply_to_lead", object{"question_id": id, "text": "The ledger's."}, "pending", "")
	b.see("#chat", "You asked back", "The ledger's.", "ana ·")

	w.run("reply", "--session", "lead", "T1", "--text", "1000", "--decision", "batches")
	bo := team.gets("ask_lead", object{"question": question, "from_agent": "bo"}, "answered", "1000").QuestionID
	b.see("#chat", "1000")
	b.keys("e100\r")
	b.see("#review", "D2 will now answer")
	b.keys("s")
	b.see("#toast", "Saved as decision D3.", "1 teammate")
	b.keys("D")
	b.see("#D3", "Given the old answer: bo.")
	b.untilLive()
	b.click("#D3 [data-do=correct]")
	b.see("#toast", "Sent the correction.")
	team.gets("check_answer", object{"question_id": bo}, "answered", "100")

	b.keys("/squa")
	b.until(`!$("#D3") && $("#D1") !== null && $("#find").value === "squa"`)
	b.click(`[data-term="topic:batches"]`)
	b.until(`$("#D3") !== null && !$("#D1")`)
	b.keys("ashould we squash commits\rNo\rgit\r")
	b.see("#toast", "D1 answers this already")
	b.click("#new-decision [data-do=cancel-decision]")
	b.holds("#question-", "")

	w.run("close", "--session", "lead")
	b.click("#back")
	b.see("#status", "Closed", "1 waiting")
	b.untilLive()
	b.click("[data-do=reopen-session]")
	eventually(t, "the session to be open", func() bool { return w.questions().Closed.IsZero() })
}

func TestATeammatesQuestionOpensAPaneBesideTheServer(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	tm := w.terminal(200, 40)
	server := tm.start("YOURCALL_PANE=auto", binary, "lead", "--workspace", ".", "--host", "127.0.0.1", "--mcp-port", "0")
	team := w.leadAt(tm.see(server, "Waiting for questions")).teammate("")
	asked := team.gets("ask_lead", object{"question": whichDatabase, "from_agent": "ana", "options": []string{"Postgres", "MySQL"}}, "pending", "")
	tm.see(server, "T1 from ana: "+whichDatabase)
	eventually(t, "a pane to open", func() bool { return len(tm.panesBeside(server)) == 1 })
	pane := tm.panesBeside(server)[0]
	tm.see(pane, "from ana", "team server listening")
	tm.keys(pane, "2", "S", "db", "Enter", "s")
	team.gets("check_answer", object{"question_id": asked.QuestionID, "wait_seconds": 30}, "answered", "MySQL")
	tm.see(pane, "Saved as decision D1", "all done")
}
