//go:build live

package live

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
)

// model is a model server whose every reply the test writes. It speaks the APIs of all three clients.
type model struct {
	t     *testing.T
	url   string
	turns chan *turn
	// ids numbers messages and tool calls.
	ids atomic.Int64
}

// turn is one request to the model. The client waits until the test replies.
type turn struct {
	// all is every string of the request, one to a line, and news those after the model's own last message.
	all, news string
	// tools are the names of the tools that the model can call without searching for them.
	tools []string
	reply chan move
}

// move is what the model does: it says the text, if any, and then calls a tool, or with none ends its turn.
type move struct {
	text string
	tool string
	// status, if set, is the HTTP error that the API gives instead.
	status int
	// args is an object, or the script for a tool that takes one.
	args any
}

func (tn *turn) say(text string) { tn.reply <- move{text: text} }

func (tn *turn) call(tool string, args any) { tn.reply <- move{tool: tool, args: args} }

func (tn *turn) sayAndCall(text, tool string, args any) {
	tn.reply <- move{text: text, tool: tool, args: args}
}

func (tn *turn) fail(status int) { tn.reply <- move{status: status} }

func newModel(t *testing.T) *model {
	m := &model{t: t, turns: make(chan *turn, 100)}
	routes := http.NewServeMux()
	routes.Handle("POST /v1/messages", m.serve("messages", anthropicEvents))
	routes.Handle("POST /v1/responses", m.serve("input", openAIEvents))
	routes.Handle("POST /v1beta/models/", m.serve("contents", geminiEvents))
	server := httptest.NewServer(routes)
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	m.url = server.URL
	return m
}

// serve hands each request to the test. History is the member of a request that holds the conversation.
func (m *model) serve(history string, events func(id string, mv move) []Object) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		data, _ := io.ReadAll(r.Body) // To its end, or the server would not notice that the client has gone.
		var request Object
		if err := json.Unmarshal(data, &request); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		tn := newTurn(request, history)
		mv := move{text: "A title"}
		if !tn.isHousekeeping() {
			m.turns <- tn
			select {
			case mv = <-tn.reply:
			case <-r.Context().Done():
				return
			}
		}
		if mv.status != 0 {
			w.Header().Set("Content-Type", "application/json")
			w.Header().Set("X-Should-Retry", "false")
			w.WriteHeader(mv.status)
			fmt.Fprintf(w, `{"type":"error","error":{"type":"scripted_error","code":%d,"message":"The scripted model refuses"}}`, mv.status)
			return
		}
		w.Header().Set("Content-Type", "text/event-stream")
		for _, event := range events(fmt.Sprint(m.ids.Add(1)), mv) {
			if kind, named := event["type"]; named {
				fmt.Fprintf(w, "event: %s\n", kind)
			}
			line, _ := json.Marshal(event)
			fmt.Fprintf(w, "data: %s\n\n", line)
		}
	}
}

func newTurn(request Object, history string) *turn {
	messages, _ := request[history].([]any)
	start := len(messages)
	for start > 0 && !isModels(messages[start-1]) {
		start--
	}
	return &turn{
		all:   strings.Join(stringsIn(request), "\n"),
		news:  strings.Join(stringsIn(messages[start:]), "\n"),
		tools: toolNames(request),
		reply: make(chan move, 1),
	}
}

// isHousekeeping reports whether the client asks for something of its own, such as a title for the conversation.
func (tn *turn) isHousekeeping() bool {
	return len(tn.tools) == 0 || strings.Contains(tn.news, "single-line task title")
}

func isModels(message any) bool {
	m, _ := message.(Object)
	return m["role"] == "assistant" || m["role"] == "model" || m["type"] == "function_call" || m["type"] == "custom_tool_call"
}

func stringsIn(value any) []string {
	var found []string
	switch v := value.(type) {
	case string:
		found = []string{v}
	case []any:
		for _, item := range v {
			found = append(found, stringsIn(item)...)
		}
	case Object:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			found = append(found, stringsIn(v[key])...)
		}
	}
	return found
}

// toolNames finds the tools that a request declares: at its top, in groups, or among its messages.
func toolNames(holder Object) []string {
	var names []string
	for _, key := range []string{"tools", "functionDeclarations", "input"} {
		list, _ := holder[key].([]any)
		for _, item := range list {
			tool, _ := item.(Object)
			if name, named := tool["name"].(string); named && key != "input" && tool["defer_loading"] != true {
				names = append(names, name)
			}
			names = append(names, toolNames(tool)...)
		}
	}
	return names
}

// next waits for the next request, whose news must hold every text.
func (m *model) next(texts ...string) *turn {
	m.t.Helper()
	return m.nextWithin(2*Patience, texts...)
}

func (m *model) nextWithin(limit time.Duration, texts ...string) *turn {
	m.t.Helper()
	select {
	case tn := <-m.turns:
		Contains(m.t, tn.news, texts...)
		return tn
	case <-time.After(limit):
		m.t.Fatalf("the model was sent nothing; want %q", texts)
		return nil
	}
}

func anthropicEvents(id string, mv move) []Object {
	usage := Object{"input_tokens": 1, "output_tokens": 1}
	message := Object{
		"id": "msg_" + id, "type": "message", "role": "assistant", "model": "scripted", "content": []any{}, "usage": usage,
	}
	events := []Object{{"type": "message_start", "message": message}}
	index := 0
	add := func(block, delta Object) {
		events = append(events,
			Object{"type": "content_block_start", "index": index, "content_block": block},
			Object{"type": "content_block_delta", "index": index, "delta": delta},
			Object{"type": "content_block_stop", "index": index})
		index++
	}
	if mv.text != "" {
		add(Object{"type": "text", "text": ""}, Object{"type": "text_delta", "text": mv.text})
	}
	reason := "end_turn"
	if mv.tool != "" {
		args, _ := json.Marshal(mv.args)
		add(Object{"type": "tool_use", "id": "toolu_" + id, "name": mv.tool, "input": Object{}},
			Object{"type": "input_json_delta", "partial_json": string(args)})
		reason = "tool_use"
	}
	return append(events, Object{"type": "message_delta", "delta": Object{"stop_reason": reason}, "usage": usage}, Object{"type": "message_stop"})
}

func openAIEvents(id string, mv move) []Object {
	response := Object{"id": "resp_" + id}
	events := []Object{{"type": "response.created", "response": response}}
	add := func(item Object) { events = append(events, Object{"type": "response.output_item.done", "item": item}) }
	if mv.text != "" {
		content := []Object{{"type": "output_text", "text": mv.text}}
		add(Object{"type": "message", "id": "msg_" + id, "role": "assistant", "content": content})
	}
	if script, isScript := mv.args.(string); isScript {
		add(Object{"type": "custom_tool_call", "call_id": "call_" + id, "name": mv.tool, "input": script})
	} else if mv.tool != "" {
		args, _ := json.Marshal(mv.args)
		item := Object{"type": "function_call", "call_id": "call_" + id, "name": mv.tool, "arguments": string(args)}
		if namespace, name, grouped := strings.Cut(mv.tool, "."); grouped {
			item["namespace"], item["name"] = namespace, name
		}
		add(item)
	}
	return append(events, Object{"type": "response.completed", "response": response})
}

func geminiEvents(_ string, mv move) []Object {
	var parts []Object
	if mv.text != "" {
		parts = append(parts, Object{"text": mv.text})
	}
	if mv.tool != "" {
		parts = append(parts, Object{"functionCall": Object{"name": mv.tool, "args": mv.args}})
	}
	content := Object{"role": "model", "parts": parts}
	return []Object{{"candidates": []Object{{"content": content, "finishReason": "STOP"}}}}
}
