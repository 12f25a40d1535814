package mcp_test

import (
	"syscall"
	"testing"

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
)

func TestTheLeadAsksBackAndCorrectsAcrossARestart(t *testing.T) {
	t.Parallel()
	for _, over := range transports {
		t.Run(over, func(t *testing.T) {
			t.Parallel()
			w := NewWorld(t)
			l := w.Lead()
			ana := l.Teammate(over)
			const question = "How many items go in a batch?"
			reply := func(args ...string) string {
				return w.Run(append([]string{"reply", "--session", "lead", "T1"}, args...)...)
			}
			id := ana.Gets("ask_lead", Object{"question": question, "from_agent": "ana"}, "pending", "").QuestionID
			reply("--defer")
			ana.Gets("check_answer", Object{"question_id": id}, "pending", "")
			waited := make(chan TeamResult)
			go func() { waited <- ana.Try("check_answer", Object{"question_id": id, "wait_seconds": 3600}) }()
			Contains(t, reply("--ask", "Say which queue."), "Asked ana back.")
			Contains(t, (<-waited).Text, `"status":"pending"`, `"lead_asks":"Say which queue."`, "reply_to_lead")

			l.Stop(syscall.SIGKILL)
			ana = w.Lead().Teammate(over)
			Contains(t, ana.Try("check_answer", Object{"question_id": id}).Text, `"lead_asks":"Say which queue."`)
			go func() {
				waited <- ana.Try("reply_to_lead", Object{"question_id": id, "text": "The ledger's.", "wait_seconds": 3600})
			}()
			Eventually(t, "the question needs the lead again", func() bool { return w.Questions().Thread("T1").Unanswered() })
			Contains(t, w.Run("show", "--session", "lead", "T1"), "ana", "The ledger's.")
			reply("--text", "1000, why not?", "--decision", "batches")
			Contains(t, (<-waited).Text, `"status":"answered"`, `"answer":"1000, why not?"`)

			bo := ana.Gets("ask_lead", Object{"question": question, "from_agent": "bo"}, "answered", "1000, why not?").QuestionID
			Lacks(t, reply("--text", "Thanks.", "--keep-decision"), "D2")
			Contains(t, reply("--text", "Correction: 100."), "D1 is suspended.", "decisions edit D1", "--decision TOPIC")
			early := ana.Gets("ask_lead", Object{"question": question, "from_agent": "early"}, "pending", "").QuestionID
			Contains(t, ana.Try("list_decisions", Object{}).Text, "Not settled")
			w.Fails("Give its new text with --answer", "decisions", "edit", "D1", "--topic", "size")
			Contains(t, reply("--text", "100", "--decision", "batches"), "It supersedes D1.", "D2 answers: 100\n", "Given the old answer: bo.")
			w.Run("comment", "--session", "lead", "T1", "message-3:1", "--text", "Which ledger? Name it.")
			Contains(t, w.Run("send", "--session", "lead"), "Asked ana back.")
			ana.Gets("check_answer", Object{"question_id": early}, "pending", "")
			ana.Gets("ask_lead", Object{"question": question, "from_agent": "cy"}, "answered", "100")
			Contains(t, w.Run("decisions", "tell", "D2"), "Sent the correction to bo.")
			Contains(t, ana.Gets("check_answer", Object{"question_id": bo}, "answered", "100").Text, `"correction":true`)

			Contains(t, reply("--defer"), "Retired D2.", "Given the old answer: cy, bo.")
			ana.Gets("ask_lead", Object{"question": question, "from_agent": "di"}, "pending", "")
			Contains(t, w.Run("decisions", "retire", "D2", "--undo"), "D2 is in use again.")
			ana.Gets("ask_lead", Object{"question": question, "from_agent": "ed"}, "answered", "100")
		})
	}
}
