package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/yourcall-mcp/yourcall/state"
)

func TestInputIsTakenLoosely(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	a := w.agent("any")
	got := a.call("post_threads", object{
		"threads": `[{"title":404,"tags":"high","multi":"true","options":["A",{"label":"B","recommended":"True"}],"body":null,"colour":1}]`,
		"wait":    "false", "summary": nil, "urgent": true,
	})
	contains(t, got, "Posted T1 (options T1.1 to T1.2).", "Ignored unknown arguments: colour, urgent.")
	a.call("update_threads", `{"threads":{"id":1,"status":"DEFERRED","options":[{"id":"a","status":"Eliminated"},{"id":2,"description":"d"},"C"]}}`)
	thread := w.snapshot().Thread("T1")
	if thread.Title != "404" || !thread.Multi || thread.Tags[0] != "high" || thread.Status != state.Deferred ||
		thread.Options[0].Status != state.Eliminated || thread.Options[1].Status != state.Recommended ||
		thread.Options[1].Description != "d" || thread.Options[2].Label != "C" {
		t.Fatalf("got %+v", thread)
	}
	for _, ids := range []string{`"t1"`, `1`, `["T1"]`, `"[1]"`, `"T1.2"`} {
		contains(t, a.call("read_threads", `{"ids":`+ids+`}`), "T1.2 'B': recommended by the agent")
	}
}

func TestABadCallNamesTheValidValuesAndWritesNothing(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	a := w.agent("any")
	a.postFile("brainstorm.json")
	before := readFile(t, w.sessionFile())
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
		{"read_threads", `{"ids":"nowhere-123456/T1"}`, w.ref().ID},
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
		{"manage_session", `{"action":"close","name":"nowhere"}`, w.ref().ID},
	} {
		contains(t, a.refused(c.tool, c.args), c.want)
		if readFile(t, w.sessionFile()) != before {
			t.Fatalf("%s %s changed the file", c.tool, c.args)
		}
	}
	contains(t, w.agent("any", "--tools", "threads").refused("add_message", `{"thread_id":1,"text":" "}`), "nothing to do")
}

func TestCallsAreSafeToRetry(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	a := w.agent("any")
	const update = `{"threads":[{"id":"T1","message":"And a queue?","options":[{"label":"A queue"}]}]}`
	a.postFile("brainstorm.json")
	a.call("update_threads", update)
	w.run("eliminate", "T1.1")
	contains(t, a.postFile("brainstorm.json"), "Already as given: T1, T2.")
	a.call("update_threads", update)
	s := w.snapshot()
	if first := s.Threads[0]; len(s.Threads) != 2 || len(first.Options) != 4 || len(first.Messages) != 1 || first.Options[0].Status != state.Eliminated {
		t.Fatalf("got %d threads, the first %+v", len(s.Threads), first)
	}
}

func TestARetriedMessageDoesNotAskWhatWasAnsweredMeanwhile(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	a := w.agent("any")
	const update = `{"threads":[{"id":"T1","message":"Is it right now?"}]}`
	a.call("post_threads", oneThread)
	a.call("update_threads", update)
	w.run("reply", "T1", "--text", "Not yet.")
	contains(t, a.call("update_threads", update), "> Not yet.", "Already as given: T1", "Owed: T1.")
	// The agent has had the answer, so the same words are now a new question.
	contains(t, a.call("update_threads", update), "Updated T1.", "Unanswered: 1.")
	if got := w.snapshot().Thread("T1").Messages; len(got) != 3 {
		t.Fatalf("got %+v", got)
	}
}

func TestOptionsCanSwapTheirLabels(t *testing.T) {
	t.Parallel()
	a := newWorld(t).agent("any")
	a.call("post_threads", `{"threads":{"title":"Which?","options":["A","B"]}}`)
	a.call("update_threads", `{"threads":{"id":1,"options":[{"id":1,"label":"B"},{"id":2,"label":"A"}]}}`)
	contains(t, a.call("read_threads", `{"ids":1}`), "T1.1 'B'", "T1.2 'A'")
}

func TestABlankLineIsNoMessage(t *testing.T) {
	t.Parallel()
	cmd := newWorld(t).command("mcp")
	cmd.Stdin = strings.NewReader("\n \r\n" + `{"jsonrpc":"2.0","id":1,"method":"ping"}` + "\n\n")
	out, err := cmd.Output()
	must(t, err)
	if want := `{"jsonrpc":"2.0","id":1,"result":{}}` + "\n"; string(out) != want {
		t.Fatalf("got %s", out)
	}
}

func TestALongThreadIsReadInPages(t *testing.T) {
	t.Parallel()
	a := newWorld(t).agent("any")
	a.call("post_threads", object{"threads": object{"title": "Long", "body": strings.Repeat("ü", 20_000) + strings.Repeat("\nü", 5000)}})
	found := 0
	for page, more := 1, true; more; page++ {
		got := a.call("read_threads", object{"ids": "T1", "page": page})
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
	a := newWorld(t).agent("any")
	m := a.start("post_threads", object{"threads": object{"id": 99, "title": "A", "body": strings.Repeat("x", 17<<20)}}).message()
	if m.Error == nil || !strings.Contains(m.Error.Message, "16 MiB") {
		t.Fatalf("got %+v", m)
	}
	contains(t, a.call("read_threads", `{}`), "no threads")
}

func TestAnAgentThatNeverPostsLeavesNoSession(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	a := w.agent("any")
	a.call("read_threads", `{}`)
	a.call("wait_for_feedback", `{"timeout_seconds":0.01}`)
	a.call("manage_session", `{"action":"use","name":"other"}`)
	a.call("manage_session", `{"action":"show"}`)
	a.refused("post_threads", `{"threads":[{"title":""}]}`)
	if files, _ := filepath.Glob(filepath.Join(w.home, "sessions", "*")); len(files) > 0 {
		t.Fatalf("found %v", files)
	}
	if left, _ := os.ReadDir(w.project); len(left) > 0 {
		t.Fatalf("the project has %v", left)
	}
}

func TestToolsAndInstructionsAreSmallAndPortable(t *testing.T) {
	t.Parallel()
	a := newWorld(t).agent("any")
	var hello struct{ Instructions string }
	must(t, json.Unmarshal(a.request("initialize", object{"protocolVersion": "2025-06-18", "capabilities": object{}, "clientInfo": object{"name": "x"}}), &hello))
	tools := string(a.request("tools/list", object{}))
	t.Logf("tools %d bytes, instructions %d", len(tools), len(hello.Instructions))
	if n := len(hello.Instructions); n == 0 || n >= 2000 || n+len(tools) > 8500 {
		t.Fatalf("tools take %d bytes and instructions %d", len(tools), n)
	}
	lacks(t, tools, `"type":[`, "anyOf", "oneOf", "allOf", "outputSchema", `"destructiveHint":true`)
	if strings.Count(tools, `"type":"array"`) != strings.Count(tools, `"items"`) {
		t.Fatal("an array has no items")
	}
}
