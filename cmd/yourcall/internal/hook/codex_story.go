package hook

import (
	"cmp"
	"encoding/json"
	"strings"
	"time"

	"github.com/yourcall-mcp/yourcall/state"
)

// codexEntry is a line of Codex's transcript, which it calls a rollout.
type codexEntry struct {
	Timestamp time.Time
	Payload   struct {
		Type, Role, ID string
		Turn           string `json:"turn_id"`
		Content        []struct{ Text string }
		Error          *struct{ Message string }
		Item           codexItem
	}
}

// codexItem is something that Codex's screen shows.
type codexItem struct {
	Type, ID, Server, Tool string
	Content                []struct{ Text string }
	Command                []string
	Arguments              json.RawMessage
}

func (s *story) takeCodexs(line []byte) {
	said := mentions(line, `"AgentMessage"`, `"assistant"`, `"Plan"`, `"task_started"`, `"task_complete"`, `"turn_aborted"`)
	if !said && (s.over == nil || !mentions(line, `"item_completed"`)) {
		return
	}
	var entry codexEntry
	_ = json.Unmarshal(line, &entry) // Most entries have another shape.
	p := entry.Payload
	if p.Type == "task_started" && cmp.Or(s.turn, p.Turn) == p.Turn {
		s.begin()
	}
	if s.turn != "" && p.Turn != "" && p.Turn != s.turn {
		return
	}
	switch {
	case p.Type == "task_complete" && p.Error != nil:
		s.end = &ending{kind: state.TurnFailed, at: entry.Timestamp, reason: apiError(p.Error.Message)}
	case p.Type == "task_complete":
		s.end = &ending{kind: state.TurnEnded, at: entry.Timestamp}
	case p.Type == "turn_aborted":
		s.end = &ending{kind: state.TurnInterrupted, at: entry.Timestamp}
	case p.Type == "message" && p.Role == "assistant":
		s.takeCodexsMessage(p.ID, p.Content)
	case p.Type != "item_completed":
	case p.Item.Type == "AgentMessage":
		s.takeCodexsMessage(p.Item.ID, p.Item.Content)
	case p.Item.Type == "Plan":
		s.plan = true
	case p.Item.Type == "CommandExecution" && len(p.Item.Command) > 0:
		input, _ := json.Marshal(subject{Command: p.Item.Command[len(p.Item.Command)-1]}) // It holds only strings.
		s.callOver(call{"Bash", input}.key(), entry.Timestamp)
	case p.Item.Type == "McpToolCall":
		s.callOver(call{"mcp__" + p.Item.Server + "__" + p.Item.Tool, p.Item.Arguments}.key(), entry.Timestamp)
	}
}

// takeCodexsMessage takes a message once, though it is written both as it is shown and as the model gave it.
func (s *story) takeCodexsMessage(id string, content []struct{ Text string }) {
	var whole strings.Builder
	for _, part := range content {
		whole.WriteString(part.Text)
	}
	block := whole.String()
	if before, plan, proposes := strings.Cut(block, "<proposed_plan>"); proposes { // The plan has a thread of its own.
		_, after, _ := strings.Cut(plan, "</proposed_plan>")
		block = before + after
	}
	again := id != "" && id == s.message || id == "" && strings.Trim(block, "\r\n") == s.lastBlock()
	if !again && s.end == nil {
		s.message = id
		s.say(block)
	}
}

// apiError returns an error's words, without the JSON that the API wrapped them in.
func apiError(message string) string {
	start, end := strings.Index(message, "{"), strings.LastIndex(message, "}")
	var body struct{ Error struct{ Message string } }
	if start < 0 || end < start || json.Unmarshal([]byte(message[start:end+1]), &body) != nil || body.Error.Message == "" {
		return message
	}
	return message[:start] + body.Error.Message + message[end+1:]
}
