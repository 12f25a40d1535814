package main

import (
	"path/filepath"
	"syscall"
	"testing"
)

func TestTheLeadAsksBackAndCorrectsAcrossARestart(t *testing.T) {
	for _, over := range transports {
		t.Run(over, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t)
			l := w.lead()
			ana := l.teammate(over)
			const question = "How many items go in a batch?"
			reply := func(args ...string) string {
				return w.run(append([]string{"reply", "--session", "lead", "T1"}, args...)...)
			}
			id := ana.gets("ask_lead", object{"question": question, "from_agent": "ana"}, "pending", "").QuestionID
			reply("--defer")
			ana.gets("check_answer", object{"question_id": id}, "pending", "")
			waited := make(chan teamResult)
			go func() { waited <- ana.try("check_answer", object{"question_id": id, "wait_seconds": 3600}) }()
			contains(t, reply("--ask", "Say which queue."), "Asked ana back.")
			contains(t, (<-waited).text, `"status":"pending"`, `"lead_asks":"Say which queue."`, "reply_to_lead")

			l.stop(syscall.SIGKILL)
			ana = w.lead().teammate(over)
			contains(t, ana.try("check_answer", object{"question_id": id}).text, `"lead_asks":"Say which queue."`)
			go func() {
				waited <- ana.try("reply_to_lead", object{"question_id": id, "text": "The ledger's.", "wait_seconds": 3600})
			}()
			eventually(t, "the question needs the lead again", func() bool { return w.questions().Thread("T1").Unanswered() })
			contains(t, w.run("show", "--session", "lead", "T1"), "ana", "The ledger's.")
			reply("--text", "1000, why not?", "--decision", "batches")
			contains(t, (<-waited).text, `"status":"answered"`, `"answer":"1000, why not?"`)

			bo := ana.gets("ask_lead", object{"question": question, "from_agent": "bo"}, "answered", "1000, why not?").QuestionID
			lacks(t, reply("--text", "Thanks.", "--keep-decision"), "D2")
			contains(t, reply("--text", "100"), "It supersedes D1.", "D2 answers: 100", "Given the old answer: bo.")
			ana.gets("ask_lead", object{"question": question, "from_agent": "cy"}, "answered", "100")
			contains(t, w.run("decisions", "tell", "D2"), "Sent the correction to bo.")
			contains(t, ana.gets("check_answer", object{"question_id": bo}, "answered", "100").text, `"correction":true`)

			contains(t, reply("--defer"), "Retired D2.", "Given the old answer: cy, bo.")
			ana.gets("ask_lead", object{"question": question, "from_agent": "di"}, "pending", "")
			contains(t, w.run("decisions", "retire", "D2", "--undo"), "D2 is in use again.")
			ana.gets("ask_lead", object{"question": question, "from_agent": "ed"}, "answered", "100")
		})
	}
}

func TestSessionLeadIsTheQueueOfAWorkspaceOutsideARepository(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	dir := t.TempDir()
	w.write(filepath.Join(dir, "docs", "a.md"), "text")
	ana := w.lead("--workspace", filepath.Join(dir, "docs")).teammate("")
	id := ana.gets("ask_lead", object{"question": whichDatabase}, "pending", "").QuestionID
	w.run("reply", "--dir", dir, "--session", "lead", "T1", "--text", "Postgres")
	ana.gets("check_answer", object{"question_id": id}, "answered", "Postgres")
}
