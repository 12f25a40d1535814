package mcp_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
	"github.com/yourcall-mcp/yourcall/state"
)

func TestInputIsTakenLoosely(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	a := w.Agent("any")
	got := a.Call("post_threads", Object{
		"threads": `[{"title":404,"tags":"high","multi":"true","options":["A",{"label":"B","recommended":"True"}],"body":null,"colour":1}]`,
		"wait":    "false", "summary": nil, "urgent": true,
	})
	Contains(t, got, "Posted T1 (options T1.1 to T1.2).", "Ignored unknown arguments: colour, urgent.")
	a.Call("update_threads", `{"threads":{"id":1,"status":"DEFERRED","options":[{"id":"a","status":"Eliminated"},{"id":2,"description":"d"},"C"]}}`)
	thread := w.Snapshot().Thread("T1")
	if thread.Title != "404" || !thread.Multi || thread.Tags[0] != "high" || thread.Status != state.Deferred ||
		thread.Options[0].Status != state.Eliminated || thread.Options[1].Status != state.Recommended ||
		thread.Options[1].Description != "d" || thread.Options[2].Label != "C" {
		t.Fatalf("got %+v", thread)
	}
	for _, ids := range []string{`"t1"`, `1`, `["T1"]`, `"[1]"`, `"T1.2"`} {
		Contains(t, a.Call("read_threads", `{"ids":`+ids+`}`), "T1.2 'B': recommended by the agent")
	}
}

func TestABadCallNamesTheValidValuesAndWritesNothing(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	a := w.Agent("any")
	a.PostFile("brainstorm.json")
	before := ReadFile(t, w.SessionFile())
	for _, c := range []struct{ tool, args, want string }{
		{"update_threads", `{"summary":"s","threads":[{"id":"T1","message":"m"},{"id":"T9","message":"m"}]}`, "Valid ids: T1, T2."},
		{"update_threads", `{"threads":[{"id":"first","message":"m"}]}`, "Valid ids: T1, T2."},
		{"update_threads", `{"threads":[{"id":"T1","message":"m"},{"id":"nowhere-123456/T1","message":"m"}]}`, "no session"},
		{"update_threads", `{"threads":[{"id":"T1","status":"closed"}]}`, "open, resolved, deferred"},
		{"update_threads", `{"threads":[{"id":"T1","options":[{"id":"T1.7","status":"explored"}]}]}`, "T1.3 'Direct HTTP call'"},
		{"update_threads", `{"threads":[{"id":"T1","options":[{"id":"T1.1","status":"selected"}]}]}`, "reason"},
		{"update_threads", `{"threads":[{"id":"T1","commit":"--output=x"}]}`, "not a commit"},
		{"update_threads", `{"threads":[{"id":"T1","reply":"m"}]}`, "nothing to do"},
		{"update_threads", `{}`, "nothing to do"},
		{"update_threads", `{"threads":[{"id":"T1","message":" ","title":"","commit":"","options":[]}]}`, "nothing to do"},
		{"update_threads", `{"threads":[{"id":"T1","options":[{"id":2,"reason":"No status."}]}]}`, "nothing to do"},
		{"update_threads", `{"threads":[{"id":"T1","options":[{"id":2,"label":"outbox TABLE"}]}]}`, "a label of its own"},
		{"read_threads", `{"ids":"nowhere-123456/T1"}`, w.Ref().ID},
		{"post_threads", `{}`, "threads is required"},
		{"post_threads", `{"threads":[]}`, "at least one"},
		{"post_threads", `{"threads":[{"title":"Good"},{"body":"no title"}]}`, "threads[1].title is required"},
		{"post_threads", `{"threads":[{"title":"Good"},{"title":" "}]}`, "Thread 2 of the call"},
		{"post_threads", `{"threads":"[{\"title\": \"cut"}`, "not valid JSON"},
		{"post_threads", `{"threads":[{"title":"A","format":"pdf"}]}`, "markdown, mermaid, html"},
		{"post_threads", `{"threads":[{"title":"A"}],"wait":"maybe"}`, "true or false"},
		{"wait_for_feedback", `{"timeout_seconds":"soon"}`, "must be a number"},
		{"read_threads", `{"filter":"is:new"}`, "is:open"},
		{"read_threads", `{"page":3}`, "The last is 1"},
		{"manage_session", `{}`, "show, list, use, close"},
		{"manage_session", `{"action":"close","name":"nowhere"}`, w.Ref().ID},
	} {
		Contains(t, a.Refused(c.tool, c.args), c.want)
		if ReadFile(t, w.SessionFile()) != before {
			t.Fatalf("%s %s changed the file", c.tool, c.args)
		}
	}
	Contains(t, w.Agent("any", "--tools", "threads").Refused("add_message", `{"thread_id":1,"text":" "}`), "nothing to do")
}

func TestCallsAreSafeToRetry(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	a := w.Agent("any")
	const update = `{"threads":[{"id":"T1","message":"And a queue?","options":[{"label":"A queue"}]}]}`
	a.PostFile("brainstorm.json")
	a.Call("update_threads", update)
	w.Run("eliminate", "T1.1")
	Contains(t, a.PostFile("brainstorm.json"), "Already as given: T1, T2.")
	a.Call("update_threads", update)
	s := w.Snapshot()
	if first := s.Threads[0]; len(s.Threads) != 2 || len(first.Options) != 4 || len(first.Messages) != 1 || first.Options[0].Status != state.Eliminated {
		t.Fatalf("got %d threads, the first %+v", len(s.Threads), first)
	}
}

func TestARetriedMessageDoesNotAskWhatWasAnsweredMeanwhile(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	a := w.Agent("any")
	const update = `{"threads":[{"id":"T1","message":"Is it right now?"}]}`
	a.Call("post_threads", OneFinding)
	a.Call("update_threads", update)
	w.Run("reply", "T1", "--text", "Not yet.")
	Contains(t, a.Call("update_threads", update), "> Not yet.", "Already as given: T1", "Owed: T1.")
	// The agent has had the answer, so the same words are now a new question.
	Contains(t, a.Call("update_threads", update), "Updated T1.", "Unanswered: 1.")
	if got := w.Snapshot().Thread("T1").Messages; len(got) != 3 {
		t.Fatalf("got %+v", got)
	}
}

func TestOptionsCanSwapTheirLabels(t *testing.T) {
	t.Parallel()
	a := NewWorld(t).Agent("any")
	a.Call("post_threads", `{"threads":{"title":"Which?","options":["A","B"]}}`)
	a.Call("update_threads", `{"threads":{"id":1,"options":[{"id":1,"label":"B"},{"id":2,"label":"A"}]}}`)
	Contains(t, a.Call("read_threads", `{"ids":1}`), "T1.1 'B'", "T1.2 'A'")
}

func TestABlankLineIsNoMessage(t *testing.T) {
	t.Parallel()
	cmd := NewWorld(t).Command("mcp")
	cmd.Stdin = strings.NewReader("\n \r\n" + `{"jsonrpc":"2.0","id":1,"method":"ping"}` + "\n\n")
	out, err := cmd.Output()
	Must(t, err)
	if want := `{"jsonrpc":"2.0","id":1,"result":{}}` + "\n"; string(out) != want {
		t.Fatalf("got %s", out)
	}
}

func TestALongThreadIsReadInPages(t *testing.T) {
	t.Parallel()
	a := NewWorld(t).Agent("any")
	a.Call("post_threads", Object{"threads": Object{"title": "Long", "body": strings.Repeat("ü", 20_000) + strings.Repeat("\nü", 5000)}})
	found := 0
	for page, more := 1, true; more; page++ {
		got := a.Call("read_threads", Object{"ids": "T1", "page": page})
		if len(got) > 24<<10 {
			t.Fatalf("page %d has %d bytes", page, len(got))
		}
		found, more = found+strings.Count(got, "ü"), strings.Contains(got, fmt.Sprintf("page=%d", page+1))
	}
	if found != 25_000 {
		t.Fatalf("the pages have %d of 25000 characters", found)
	}
}

func TestAnOversizedMessageIsRefusedAndTheServerGoesOn(t *testing.T) {
	t.Parallel()
	a := NewWorld(t).Agent("any")
	m := a.Start("post_threads", Object{"threads": Object{"id": 99, "title": "A", "body": strings.Repeat("x", 17<<20)}}).Message()
	if m.Error == nil || !strings.Contains(m.Error.Message, "16 MiB") {
		t.Fatalf("got %+v", m)
	}
	Contains(t, a.Call("read_threads", `{}`), "no threads")
}

func TestAnAgentThatNeverPostsLeavesNoSession(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	a := w.Agent("any")
	a.Call("read_threads", `{}`)
	a.Call("wait_for_feedback", `{"timeout_seconds":0.01}`)
	a.Call("manage_session", `{"action":"use","name":"other"}`)
	a.Call("manage_session", `{"action":"show"}`)
	a.Refused("post_threads", `{"threads":[{"title":""}]}`)
	if files, _ := filepath.Glob(filepath.Join(w.Home, "sessions", "*")); len(files) > 0 {
		t.Fatalf("found %v", files)
	}
	if left, _ := os.ReadDir(w.Project); len(left) > 0 {
		t.Fatalf("the project has %v", left)
	}
}

func TestToolsAndInstructionsAreSmallAndPortable(t *testing.T) {
	t.Parallel()
	a := NewWorld(t).Agent("any")
	var hello struct{ Instructions string }
	Must(t, json.Unmarshal(a.Request("initialize", Object{"protocolVersion": "2025-06-18", "capabilities": Object{}, "clientInfo": Object{"name": "x"}}), &hello))
	tools := string(a.Request("tools/list", Object{}))
	t.Logf("tools %d bytes, instructions %d", len(tools), len(hello.Instructions))
	if n := len(hello.Instructions); n == 0 || n >= 2000 || n+len(tools) > 9000 {
		t.Fatalf("tools take %d bytes and instructions %d", len(tools), n)
	}
	Lacks(t, tools, `"type":[`, "anyOf", "oneOf", "allOf", "outputSchema", `"destructiveHint":true`)
	if strings.Count(tools, `"type":"array"`) != strings.Count(tools, `"items"`) {
		t.Fatal("an array has no items")
	}
}
