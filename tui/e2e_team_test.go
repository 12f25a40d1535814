package tui_test

import (
	"testing"

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
)

func TestATeammatesQuestionOpensAPaneBesideTheServer(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	tm := w.Terminal(200, 40)
	server := tm.Start("YOURCALL_PANE=auto", Binary(), "lead", "--workspace", ".", "--host", "127.0.0.1", "--mcp-port", "0")
	team := w.LeadAt(tm.See(server, "Waiting for questions")).Teammate("")
	asked := team.Gets("ask_lead", Object{"question": WhichDatabase, "from_agent": "ana", "options": []string{"Postgres", "MySQL"}}, "pending", "")
	tm.See(server, "T1 from ana: "+WhichDatabase)
	Eventually(t, "a pane to open", func() bool { return len(tm.PanesBeside(server)) == 1 })
	pane := tm.PanesBeside(server)[0]
	tm.See(pane, "from ana", "team server listening")
	tm.Keys(pane, "2", "S", "db", "Enter", "s")
	team.Gets("check_answer", Object{"question_id": asked.QuestionID, "wait_seconds": 30}, "answered", "MySQL")
	tm.See(pane, "Saved as decision D1", "all done")
}

func TestAConflictIsSettledInThePane(t *testing.T) {
	t.Parallel()
	w := ConflictingWorld(t)
	tm := w.Terminal(100, 30)
	pane := tm.Start(w.Program)
	tm.See(pane, "shop-api")
	tm.Keys(pane, "D")
	tm.See(pane, "conflicts with D1", "D1 answers otherwise", "Postgres", "MySQL", "p pick this one")
	tm.Keys(pane, "p")
	tm.See(pane, "Pick D2 over D1?")
	tm.Keys(pane, "s")
	tm.See(pane, "superseded by D2")
	Lacks(t, w.Run("decisions"), "Postgres", "conflicts")
}
