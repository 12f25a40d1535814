package mcp_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
)

const oldBoard = "../state/testdata/board.json"

// setAgent is the independent client on some tool sets. It fails a test that leaves one of their tools uncalled.
type setAgent struct {
	SDKAgent
	uncalled map[string]bool
}

func agentWithSets(w *World, sets string) setAgent {
	a := setAgent{ConnectSDK(w.T, Stdio(w.Command("mcp", "--tools", sets)), ""), map[string]bool{}}
	for _, name := range toolNames(a.SDKAgent) {
		a.uncalled[name] = true
	}
	return a
}

func toolNames(a SDKAgent) []string {
	listed, err := a.ListTools(a.T.Context(), nil)
	Must(a.T, err)
	var names []string
	for _, tool := range listed.Tools {
		names = append(names, tool.Name)
	}
	return names
}

func (a setAgent) call(tool, args string) string {
	a.T.Helper()
	delete(a.uncalled, tool)
	return a.Call(tool, args)
}

func (a setAgent) calledEveryTool() {
	a.T.Helper()
	if len(a.uncalled) > 0 {
		a.T.Fatalf("never called: %v", a.uncalled)
	}
}

func parsedObject(t *testing.T, text string) Object {
	t.Helper()
	var parsed Object
	if err := json.Unmarshal([]byte(text), &parsed); err != nil {
		t.Fatalf("%v in:\n%.2000s", err, text)
	}
	return parsed
}

func TestEveryToolOfTheThreadsSet(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	w.Write(filepath.Join(w.UserDir, ".session-threads", "boards", "b09d7d24.json"), ReadFile(t, oldBoard))
	m := w.Mirror()
	a := agentWithSets(w, "threads")
	stands := func(want string) {
		t.Helper()
		s := w.Snapshot()
		first := s.Threads[0]
		Contains(t, fmt.Sprintf("%v/%s/%s/%s", first.Lane(), first.Progress, s.Agents[0].Activity, s.Summary), want)
	}
	StartsWith(t, a.call("create_thread", `{"title":"Missing index","body":"Slow","tags":["high"]}`), "Posted T1.")
	Contains(t, a.call("create_thread", `{"title":"Which store?","actions":["Redis","Postgres"],"priority":3}`), "Posted T2.", "Ignored unknown arguments: priority.")
	StartsWith(t, a.call("get_board_url", `{}`), m.Origin+"/s/"+w.Ref().ID+"\n")
	w.Run("reply", "T1", "--choose", "Approve")
	w.Run("note", "Ship on Thursday")
	got := a.call("wait_for_feedback", `{}`)
	StartsWith(t, got, "[User replied 'Approve' via cli] #1 T1 Missing index\n[User added a note via cli] #2\n")
	StartsWith(t, a.call("start_working", `{"activity":"Fixing","ack":"`+Receipt(t, got)+`"}`), "Updated.")
	a.call("set_summary", `{"text":"Two left"}`)
	a.call("set_thread_status", `{"thread_id":"T1","status":"seen"}`)
	a.call("work_on_thread", `{"thread_id":"T1"}`)
	a.call("add_message", `{"thread_id":1,"text":"On it","intent":"status"}`)
	stands("Waiting on agent/working/Fixing/Two left")
	a.call("mark_thread_done", `{"thread_id":"T1"}`)
	a.call("finish_working", `{}`)
	stands("Waiting on agent/done//Two left")
	a.call("defer_thread", `{"thread_id":"T1","reason":"Blocked","pickup_hint":"after the release"}`)
	stands("Deferred/")
	a.call("resume_thread", `{"thread_id":"T1","message":"Released"}`)
	stands("Needs your attention/")
	a.call("resolve_thread", `{"thread_id":"T1"}`)
	Lacks(t, a.call("list_threads", `{}`), "Missing index")
	Contains(t, a.call("list_threads", `{"include_resolved":true}`), "T1 Missing index {high}", "T2 Which store?")
	a.call("reopen_thread", `{"thread_id":"T1"}`)
	stands("Needs your attention/")
	a.call("add_message", `{"thread_id":"T1","text":"Like this?","actions":["Yes"],"tags":["low"]}`)
	Contains(t, a.call("list_threads", `{"ids":["T1"]}`), "{low}", "Quick replies: Yes.", "> Blocked\n> When to pick it up: after the release", "> Like this?")
	Contains(t, a.call("get_notes", `{}`), "> Ship on Thursday")
	Contains(t, a.call("export_board", `{}`), filepath.Join(w.Home, "exports"), `"title": "Which store?"`)
	Contains(t, a.call("backup_board", `{}`), filepath.Join(w.Home, "backups", w.Ref().ID+".20"))

	Contains(t, a.call("use_board", `{"name":"storefront"}`), "shop-api/storefront")
	Contains(t, a.call("list_boards", `{}`), w.Ref().ID, "b09d7d24 'shop-api'")
	got = a.call("import_threads", `{"from_board_id":"b09d7d24"}`)
	Contains(t, got, "> Release is on Thursday.", "Imported 8 threads", "Owed: T1.")
	Contains(t, a.call("import_threads", `{"from_board_id":"`+w.Ref().ID+`"}`), "Imported 2 threads (T9, T10) and 1 note.")
	Contains(t, a.call("use_board", `{"name":"main"}`), "list_threads with ids has them", "Using "+w.Ref().ID)
	Contains(t, a.call("use_board", `{"board_id":"storefront"}`), "shop-api/storefront")
	a.calledEveryTool()

	other := w.Agent("any", "--tools", "threads")
	Contains(t, other.Refused("use_board", `{"board_id":"b09d7d24"}`), "import_threads")
	Contains(t, other.Refused("import_threads", `{"from_board_id":"nope"}`), w.Ref().ID)
	Contains(t, other.Refused("resolve_thread", `{"thread_id":"5f229330"}`), "Valid ids: T1, T2.")
}

func TestEveryToolOfTheBrainstormSet(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	w.MirrorOnDemand()
	a := agentWithSets(w, "brainstorm")
	call := func(tool, args string) Object { t.Helper(); return parsedObject(t, a.call(tool, args)) }
	call("set_brainstorm_preferences", `{"scope":"global","uiux_level":"expert","uiux_style":"plain"}`)
	call("set_brainstorm_preferences", `{"scope":"project","project_path":"`+w.Project+`","uiux_style":"dense"}`)
	Contains(t, a.call("get_brainstorm_preferences", `{"project_path":"/not/here"}`),
		`"sources":{"questioning_style":null,"uiux_level":"global","uiux_style":"global"},"values":{"questioning_style":null,"uiux_level":"expert","uiux_style":"plain"}`)

	const ask = `{"prompt":"Which cache?\nReads outnumber writes.","content_type":"mermaid","content":"flowchart LR\n a --> mem","options":["Redis",{"id":"mem","label":"In memory"}]}`
	started := call("start_brainstorm_session", ask)
	id, about := started["session_id"].(string), fmt.Sprintf(`{"session_id":%q}`, started["session_id"])
	Contains(t, fmt.Sprint(started["preferences"]), "uiux_style:dense", "uiux_style:project")
	StartsWith(t, started["url"].(string), fmt.Sprintf("http://127.0.0.1:%v/s/%s", started["port"], id))
	resp, err := http.Get(started["url"].(string))
	Must(t, err)
	resp.Body.Close()
	if retried := call("start_brainstorm_session", ask)["session_id"]; retried != id || resp.StatusCode != http.StatusUnauthorized {
		t.Fatalf("the retry made %v, and the mirror answered %d", retried, resp.StatusCode)
	}
	Contains(t, w.Run("show", "--session", id), "Reads outnumber writes.")

	w.Run("eliminate", id+"/T1.1")
	Contains(t, a.call("get_session_response", about), `{"notices":"[User eliminated 'Redis' via cli] #1 `, `"response":null`, `"status":"pending"`)
	w.Run("reply", id+"/T1", "--choose", "2", "--text", "Cap it", "--image", "https://example.com/a.png")
	got := call("get_session_response", about)
	Contains(t, fmt.Sprint(got["status"], got["response"]), "submitted", "selections:[map[label:In memory option_id:mem]]", "text:Cap it", "url:https://example.com/a.png")
	Contains(t, got["notices"].(string), "[User selected 'In memory' via cli]", Receipt(t, got["notices"].(string)))
	saved := call("save_plan", fmt.Sprintf(`{"session_id":%q,"filename":"cache.md","ack":%q}`, id, got["ack"]))
	Lacks(t, saved["notices"].(string), "[User")
	Contains(t, ReadFile(t, saved["path"].(string)), "# Which cache?", "```mermaid\nflowchart LR", "**Decision**: In memory", "Reads outnumber writes.")

	again := call("start_brainstorm_session", ask)["session_id"].(string)
	Contains(t, a.call("list_sessions", `{}`), `"session_id":"`+id, `"session_id":"`+again, `"created_at":"20`, `"url":"http://`)
	for session, status := range map[string]string{id: "submitted", again: "expired"} {
		call("close_session", `{"session_id":"`+session+`"}`)
		Contains(t, a.call("get_session_response", `{"session_id":"`+session+`"}`), `"status":"`+status+`"`)
		Lacks(t, a.call("get_session_response", `{"session_id":"`+session+`"}`), "No answer yet")
		// Plans without a name or a heading must not share a file.
		Contains(t, a.call("save_plan", `{"session_id":"`+session+`","content":"Steps."}`), "/"+session+".md")
	}
	Contains(t, a.call("list_sessions", `{}`), `"sessions":[]`)
	a.calledEveryTool()
}

func TestAJSONResultIsAlwaysWholeJSONWithinTheLimit(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	a := w.Agent("any", "--tools", "brainstorm")
	id := parsedObject(t, a.Call("start_brainstorm_session", `{"prompt":"Thoughts?"}`))["session_id"].(string)
	for _, text := range []string{strings.Repeat(`"\`, 7000), strings.Repeat("\x1b\u009b\n", 2000), strings.Repeat("word ", 20000) + "the end"} {
		w.Run("reply", id+"/T1", "--text", text)
	}
	var notices, last string
	for _, tool := range []string{"get_session_response", "nothing", "get_session_response"} {
		if tool == "nothing" {
			last = a.Refused("close_session", `{"session_id":"nope"}`)
			Contains(t, parsedObject(t, last)["error"].(string), id)
		} else {
			last = a.Call(tool, Object{"session_id": id})
		}
		if notices += parsedObject(t, last)["notices"].(string); len(last) > 24<<10 {
			t.Fatalf("a result has %d bytes", len(last))
		}
		Lacks(t, last, "\x1b", "\u009b")
	}
	Contains(t, notices, "] #1 ", "] #2 ", "] #3 ")
	_, path, _ := strings.Cut(parsedObject(t, last)["message"].(string), "All of it is in ")
	Contains(t, ReadFile(t, path), "word the end")
}

func TestSetsCombineAndNameOnlyTheirOwnTools(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	all := toolNames(agentWithSets(w, "Core, threads,brainstorm").SDKAgent)
	if len(slices.Compact(slices.Sorted(slices.Values(all)))) != len(all) {
		t.Fatalf("a name is there twice: %v", all)
	}
	w.Agent("any").Call("preferences", `{"questioning_style":"one at a time"}`)
	for _, sets := range []string{"core", "threads", "brainstorm", "brainstorm,threads,core"} {
		a := agentWithSets(w, sets)
		said := a.InitializeResult().Instructions
		if len(said) > 2000 {
			t.Fatalf("the instructions of %s have %d bytes", sets, len(said))
		}
		for name, argument := range map[string]string{"brainstorm": "topic", "review": "target", "decide": "question"} {
			prompt, err := a.GetPrompt(t.Context(), &sdk.GetPromptParams{Name: name, Arguments: map[string]string{argument: "the cache"}})
			Must(t, err)
			text := prompt.Messages[0].Content.(*sdk.TextContent).Text
			Contains(t, text, ": the cache\n", "questioning_style: one at a time (global)")
			said += text
		}
		for _, name := range all {
			if strings.Contains(name, "_") && !a.uncalled[name] {
				Lacks(t, said, name)
			}
		}
	}
	if out, code := w.Try("mcp", "--tools", "core,boards"); code != 2 || !strings.Contains(out, "core, threads, brainstorm") {
		t.Fatalf("exit %d: %s", code, out)
	}
}

func TestTheOldServersSettingsStandIn(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	boards, elsewhere := filepath.Join(w.UserDir, "old"), filepath.Join(w.UserDir, "blog")
	w.Write(filepath.Join(boards, "b1.json"), ReadFile(t, oldBoard))
	w.Write(filepath.Join(w.Home, "config.toml"), "\uFEFFlabel = 'From the file'\r\ntools\u00a0= ['threads']\r\n")
	Must(t, os.Mkdir(elsewhere, 0o700))
	w.Env = append(w.Env, "YOURCALL_PORT=", "SESSION_THREADS_BOARD_KEY=sprint", "SESSION_THREADS_LABEL=Shop", "SESSION_THREADS_DATA_DIR="+boards,
		"SESSION_THREADS_PORT=4517", "SESSION_THREADS_HOST=localhost")
	a := w.Agent("any")
	StartsWith(t, a.Call("get_board_url", `{}`), "http://localhost:4517/s/shop-api-sprint-")
	a.Call("import_threads", `{"from_board_id":"b1"}`)
	Contains(t, w.Run("list"), "Shop/sprint")

	w.Env = append(w.Env, "SESSION_THREADS_BOARD_KEY="+elsewhere, "YOURCALL_LABEL=Ours")
	w.Agent("any").Call("create_thread", `{"title":"x"}`)
	Contains(t, w.Run("list"), "blog-", "Ours ")
}
