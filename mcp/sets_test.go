package mcp

import (
	"strings"
	"testing"

	"github.com/yourcall-mcp/yourcall/state"
)

func TestSetThreadStatusReportsProgress(t *testing.T) {
	s := serveAgent(t, "2025-03-26", "threads")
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
	s := serveAgent(t, "2025-03-26", "threads")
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
	s := serveAgent(t, "2025-03-26", "brainstorm")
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

func TestTheThreadsSetWorksThroughAFinding(t *testing.T) {
	s := serveAgent(t, "2025-03-26", "threads")
	s.call("create_thread", `{"title":"Missing index","body":"It scans."}`, "T1")
	equal(t, "the default actions", strings.Join(s.session().Thread("T1").QuickReplies, " "), "Fix Approve")
	s.person(choose("T1", "Fix"), state.Send{})
	s.call("wait_for_feedback", `{}`, "[User replied 'Fix' via cli]")
	for _, step := range []struct {
		tool, args string
		status     state.Status
		progress   state.Progress
	}{
		{"work_on_thread", ``, state.Open, state.Working},
		{"mark_thread_done", ``, state.Open, state.Done},
		{"add_message", `,"text":"On orders too?"`, state.Open, ""},
		{"defer_thread", `,"reason":"After the release"`, state.Deferred, ""},
		{"resume_thread", `,"message":"It is out"`, state.Open, ""},
		{"resolve_thread", ``, state.Resolved, ""},
		{"reopen_thread", ``, state.Open, ""},
	} {
		s.call(step.tool, `{"thread_id":"T1"`+step.args+`}`)
		if got := s.session().Thread("T1"); got.Status != step.status || got.Progress != step.progress {
			t.Errorf("after %s: %+v", step.tool, got)
		}
		s.refuses(refusal{step.tool, `{"thread_id":"T9"` + step.args + `}`, "T9"})
	}
	s.call("list_threads", `{"ids":["T1"]}`, "It scans.", "On orders too?", "After the release", "It is out")
	s.call("resolve_thread", `{"thread_id":"T1"}`)
	lacks(t, s.call("list_threads", `{}`), "Missing index")
	s.call("list_threads", `{"include_resolved":true}`, "Missing index")
	s.refusesAndKeeps(refusal{"create_thread", `{}`, "title"}, refusal{"add_message", `{"thread_id":"T1"}`, "text"})
}

func TestTheThreadsSetKeepsBoards(t *testing.T) {
	s := serveAgent(t, "2025-03-26", "threads")
	s.call("create_thread", `{"title":"Missing index"}`)
	s.call("set_summary", `{"text":"One left"}`)
	equal(t, "the summary", s.session().Summary, "One left")
	s.call("get_board_url", `{}`, "http://127.0.0.1:7/s/"+s.ref.ID)
	s.person(state.SendNote{Text: "Stop at six"})
	receipt := capture(t, s.call("wait_for_feedback", `{}`), `ack="(\w+)"`)
	s.call("get_notes", `{"ack":"`+receipt+`"}`, "> Stop at six")
	for _, tool := range []string{"export_board", "backup_board"} {
		contains(t, readFile(t, capture(t, s.call(tool, `{}`), `(/\S+\.json)`)), "Missing index")
	}

	s.call("use_board", `{"name":"billing"}`, "shop-api-billing-")
	lacks(t, s.call("list_threads", `{}`), "T1 ")
	s.call("import_threads", `{"from_board_id":"`+s.ref.ID+`"}`)
	s.call("list_threads", `{}`, "Missing index")
	s.call("list_boards", `{}`, "shop-api-billing-", s.ref.ID)
	s.call("use_board", `{}`, "Using "+s.ref.ID)
	s.refuses(refusal{"import_threads", `{"from_board_id":"nowhere"}`, "nowhere"}, refusal{"use_board", `{"board_id":"nowhere"}`, "nowhere"})
}

func TestTheBrainstormSetAsksOneQuestionInEachSession(t *testing.T) {
	s := serveAgent(t, "2025-03-26", "brainstorm")
	start := func(prompt string) (args string, ref state.Ref) {
		const options = `[{"id":"outbox","label":"Outbox"},{"id":"kafka","label":"Kafka"}]`
		id := capture(t, s.call("start_brainstorm_session", `{"prompt":"`+prompt+`","options":`+options+`}`, `"port":7`), `"session_id":"([^"]+)"`)
		return `{"session_id":"` + id + `"}`, state.Ref{ID: id}
	}
	answered, ref := start("Which queue?")
	ignored, _ := start("And for mail?")
	s.call("get_session_response", answered, `"status":"pending"`)
	_, err := s.store.Do(ref, state.CLI, choose("T1", "Kafka"), state.Send{})
	must(t, err)
	s.call("get_session_response", answered, `"status":"submitted"`, `"option_id":"kafka"`)
	s.call("list_sessions", `{}`, "Which queue?", "And for mail?")
	contains(t, readFile(t, capture(t, s.call("save_plan", answered), `"path":"([^"]+)"`)), "Kafka")

	s.call("close_session", ignored)
	s.call("get_session_response", ignored, `"status":"expired"`)
	s.refuses(
		refusal{"start_brainstorm_session", `{}`, `"error":`},
		refusal{"get_session_response", `{"session_id":"nowhere"}`, "nowhere"},
		refusal{"close_session", `{"session_id":"nowhere"}`, "nowhere"},
	)
}
