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

// move is what the model does: it calls a tool, or with none it says the text and ends its turn.
type move struct {
	text string
	tool string
	// args is an object, or the script for a tool that takes one.
	args any
}

func (tn *turn) say(text string) { tn.reply <- move{text: text} }

func (tn *turn) call(tool string, args any) { tn.reply <- move{tool: tool, args: args} }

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
	block := Object{"type": "text", "text": ""}
	delta := Object{"type": "text_delta", "text": mv.text}
	reason := "end_turn"
	if mv.tool != "" {
		args, _ := json.Marshal(mv.args)
		block = Object{"type": "tool_use", "id": "toolu_" + id, "name": mv.tool, "input": Object{}}
		delta = Object{"type": "input_json_delta", "partial_json": string(args)}
		reason = "tool_use"
	}
	usage := Object{"input_tokens": 1, "output_tokens": 1}
	message := Object{
		"id": "msg_" + id, "type": "message", "role": "assistant", "model": "scripted", "content": []any{}, "usage": usage,
	}
	return []Object{
		{"type": "message_start", "message": message},
		{"type": "content_block_start", "index": 0, "content_block": block},
		{"type": "content_block_delta", "index": 0, "delta": delta},
		{"type": "content_block_stop", "index": 0},
		{"type": "message_delta", "delta": Object{"stop_reason": reason}, "usage": usage},
		{"type": "message_stop"},
	}
}

func openAIEvents(id string, mv move) []Object {
	content := []Object{{"type": "output_text", "text": mv.text}}
	item := Object{"type": "message", "id": "msg_" + id, "role": "assistant", "content": content}
	if script, isScript := mv.args.(string); isScript {
		item = Object{"type": "custom_tool_call", "call_id": "call_" + id, "name": mv.tool, "input": script}
	} else if mv.tool != "" {
		args, _ := json.Marshal(mv.args)
		item = Object{"type": "function_call", "call_id": "call_" + id, "name": mv.tool, "arguments": string(args)}
	}
	response := Object{"id": "resp_" + id}
	return []Object{
		{"type": "response.created", "response": response},
		{"type": "response.output_item.done", "item": item},
		{"type": "response.completed", "response": response},
	}
}

func geminiEvents(_ string, mv move) []Object {
	part := Object{"text": mv.text}
	if mv.tool != "" {
		part = Object{"functionCall": Object{"name": mv.tool, "args": mv.args}}
	}
	content := Object{"role": "model", "parts": []Object{part}}
	return []Object{{"candidates": []Object{{"content": content, "finishReason": "STOP"}}}}
}
