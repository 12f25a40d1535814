package mcp_test

import (
	"encoding/json"
	"testing"

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
)

func TestTheOfficialSDKOnTheOldestAndNewestProtocol(t *testing.T) {
	t.Parallel()
	for _, version := range []string{"2024-11-05", "2026-07-28"} {
		t.Run(version, func(t *testing.T) {
			t.Parallel()
			w := NewWorld(t)
			a := ConnectSDK(t, Stdio(w.Command("mcp")), version)
			if hello := a.InitializeResult(); hello.ProtocolVersion != version || hello.Instructions == "" {
				t.Fatalf("got %+v", hello)
			}
			tools, err := a.ListTools(t.Context(), nil)
			Must(t, err)
			for _, tool := range tools.Tools {
				schema, err := json.Marshal(tool.InputSchema)
				Must(t, err)
				Contains(t, string(schema), `"ack"`)
			}
			Contains(t, a.Call("post_threads", Sample(t, "brainstorm.json")), "Posted T1", "Unanswered: 2.")
			if client := w.Snapshot().Agents[0].Client; client != "claude" {
				t.Fatalf("the client is %q", client)
			}
			w.Run("eliminate", "T1.2")
			w.Run("reply", "T1", "--choose", "outbox table")
			got := a.Call("wait_for_feedback", `{}`)
			StartsWith(t, got, "[User eliminated 'Event sourcing approach' via cli] #1 T1.2\n[User selected 'Outbox table' via cli] #2 T1.1 How should orders reach billing?\n")
			StartsWith(t, a.Call("update_threads", `{"threads":[{"id":"T1","status":"resolved"}],"ack":"`+Receipt(t, got)+`"}`), "Updated T1.")
		})
	}
}
