package mcp

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/yourcall-mcp/yourcall/state"
)

// call returns the text of a tool's result, which must be no error.
func (s agentServer) call(tool, args string) string {
	s.t.Helper()
	var response struct {
		Result struct {
			Content []struct{ Text string }
			IsError bool
		}
	}
	line := s.exchange(toolCall(1, tool, args), "1")
	if err := json.Unmarshal([]byte(line), &response); err != nil || response.Result.IsError {
		s.t.Fatalf("%s: %s", tool, line)
	}
	return response.Result.Content[0].Text
}

func (s agentServer) session() *state.Session {
	s.t.Helper()
	session, err := s.store.Read(s.ref)
	if err != nil {
		s.t.Fatal(err)
	}
	return session
}

func TestSetThreadStatusReportsProgress(t *testing.T) {
	s := serveAgent(t, lastWithBatches, "threads")
	s.call("create_thread", `{"title":"Missing index"}`)
	if _, err := s.store.Do(s.ref, state.CLI, state.Write{Thread: "T1", Text: "Fix it"}, state.Send{}); err != nil {
		t.Fatal(err)
	}
	for _, step := range []struct {
		status string
		want   state.Progress
		owed   bool
	}{{"seen", state.Working, true}, {"done", state.Done, false}, {"clear", "", true}, {"Working", state.Working, true}} {
		s.call("set_thread_status", `{"thread_id":"T1","status":"`+step.status+`"}`)
		if got := s.session().Thread("T1"); got.Progress != step.want || got.Owed() != step.owed || len(got.Messages) != 1 {
			t.Errorf("after %s: %+v", step.status, got)
		}
	}
}

func TestFinishWorkingKeepsItsLastLine(t *testing.T) {
	s := serveAgent(t, lastWithBatches, "threads")
	for _, step := range []struct {
		tool, activity string
		finished       bool
	}{{"start_working", "Fixing", false}, {"finish_working", "All 3 fixed", true}, {"start_working", "All 3 fixed", false}, {"finish_working", "", false}} {
		s.call(step.tool, `{"activity":"`+step.activity+`"}`)
		if got := s.session().Askers[0]; got.Activity != step.activity || got.Finished != step.finished {
			t.Errorf("after %s: %+v", step.tool, got)
		}
	}
}

func TestBrainstormPreferencesWithoutAPathAreTheGlobalOnes(t *testing.T) {
	s := serveAgent(t, lastWithBatches, "brainstorm")
	s.call("set_brainstorm_preferences", `{"uiux_style":"plain"}`)
	s.call("set_brainstorm_preferences", `{"scope":"project","uiux_style":"dense"}`)
	for args, wants := range map[string][]string{
		`{}`: {`"uiux_style":"plain"`, `"uiux_style":"global"`, `"project_path":null`, s.ref.Project},
		`{"project_path":"` + s.ref.Project + `"}`: {`"uiux_style":"dense"`, `"uiux_style":"project"`},
	} {
		got := s.call("get_brainstorm_preferences", args)
		for _, want := range wants {
			if !strings.Contains(got, want) {
				t.Errorf("%s: no %s in %s", args, want, got)
			}
		}
	}
}
