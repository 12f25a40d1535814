package mcp

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/yourcall-mcp/yourcall/state"
)

const queueQuestion = `{"question":"Which queue should billing use?","from_agent":"ana","options":["Outbox","Kafka"]}`

// lead does something in the session of the teammates' questions.
func (s teamServer) lead(actions ...state.Action) {
	s.t.Helper()
	_, err := s.team.o.Store.Do(s.team.Session(), state.Terminal, actions...)
	must(s.t, err)
}

// questionIn returns the id in a result, as the member of a call's arguments.
func questionIn(t *testing.T, result string) string {
	t.Helper()
	return `"question_id":"` + capture(t, result, `"question_id":"([^"]+)"`) + `"`
}

func TestATeammateIsAskedBackAndThenAnswered(t *testing.T) {
	s := serveTeam(t)
	ana := s.sse()
	id := questionIn(t, ana.call("ask_lead", queueQuestion, `"status":"pending"`))
	ana.call("check_answer", `{`+id+`}`, `"status":"pending"`)

	s.lead(state.Write{Thread: "T1", Text: "How many messages a day?"}, state.Send{})
	ana.call("check_answer", `{`+id+`,"wait_seconds":20}`, `"status":"pending"`, `"lead_asks"`, "How many messages a day?")
	lacks(t, ana.call("reply_to_lead", `{`+id+`,"text":"A thousand"}`, `"status":"pending"`), "lead_asks")

	s.lead(choose("T1", "Outbox"), state.Send{})
	ana.call("check_answer", `{`+id+`,"wait_seconds":20}`, `"status":"answered"`, "Outbox")
	ana.refuses(
		refusal{"ask_lead", `{}`, "question"},
		refusal{"check_answer", `{"question_id":"made-up"}`, "question_id"},
		refusal{"reply_to_lead", `{` + id + `}`, "text"},
	)
}

func TestAStandingDecisionAnswersUnlessTheTeammateEscalates(t *testing.T) {
	s := serveTeam(t)
	_, err := s.team.o.Store.Decide(s.team.project, state.Decision{Topic: "Queue", Question: "Which queue should billing use?", Answer: "Outbox"})
	must(t, err)
	ana := s.sse()
	ana.call("list_decisions", `{"query":"queue"}`, "D1", "Outbox")
	ana.call("ask_lead", queueQuestion, `"status":"answered"`, `"matched"`, "Outbox")
	ana.call("ask_lead", `{"question":"Which queue should billing use?","escalate":true}`, `"status":"pending"`)
}

func TestTeammatesReadOnlyTheSharedDocuments(t *testing.T) {
	s := serveTeam(t)
	for name, text := range map[string]string{"billing.md": "# Billing\n\nInvoices go through the outbox.\n", ".env": "outbox=secret"} {
		must(t, os.WriteFile(filepath.Join(s.team.project, name), []byte(text), 0o600))
	}
	ana := s.sse()
	lacks(t, ana.call("list_workspace_docs", `{}`, "billing.md"), ".env")
	lacks(t, ana.call("search_workspace", `{"query":"outbox"}`, "Invoices go through the outbox."), "secret")
	ana.call("read_workspace_doc", `{"path":"billing.md"}`, "# Billing")
	ana.refuses(
		refusal{"read_workspace_doc", `{"path":".env"}`, "list_workspace_docs"},
		refusal{"read_workspace_doc", `{"path":"../billing.md"}`, "list_workspace_docs"},
		refusal{"search_workspace", `{}`, "query"},
	)
}
