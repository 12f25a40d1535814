package hook

import (
	"encoding/json"
	"strings"
	"time"

	"github.com/yourcall-mcp/yourcall/state"
)

// claudeEntry is a line of Claude Code's transcript. The file is written about a tenth of a second behind the events.
type claudeEntry struct {
	Type, Subtype string
	Timestamp     time.Time
	// IsSidechain marks a subagent's entry. IsMeta and IsCompactSummary mark words that are not the person's.
	IsSidechain, IsMeta, IsCompactSummary, IsAPIErrorMessage bool
	Message                                                  struct{ Content claudeContent }
	// ToolUseID is that of a call that has been allowed.
	ToolUseID string
}

type claudeBlock struct {
	Type, Text, ID, Name string
	Input                json.RawMessage
	Call                 string `json:"tool_use_id"`
}

// claudeContent is a list of blocks, or one text.
type claudeContent []claudeBlock

func (c *claudeContent) UnmarshalJSON(data []byte) error {
	if data[0] != '"' {
		return json.Unmarshal(data, (*[]claudeBlock)(c))
	}
	*c = claudeContent{{Type: "text"}}
	return json.Unmarshal(data, &(*c)[0].Text)
}

func (s *story) takeClaudes(line []byte) {
	// Most of the file is copies of requests, and tools' results.
	if mentions(line[:min(len(line), 30)], `"api-request`) || s.over == nil && mentions(line, `"type":"tool_result"`) {
		return
	}
	var entry claudeEntry
	_ = json.Unmarshal(line, &entry) // Most entries have another shape.
	if entry.IsSidechain {
		return
	}
	switch entry.Type {
	case "assistant":
		s.takeClaudesMessage(entry)
	case "user":
		s.takeClaudesInput(entry)
	case "call-started":
		s.callOver(s.keys[entry.ToolUseID], entry.Timestamp)
	case "system":
		s.stale = s.stale || entry.Subtype == "stop_hook_summary"
		if entry.Subtype == "turn_duration" && s.end == nil {
			s.end, s.stale = &ending{kind: state.TurnEnded, at: entry.Timestamp}, true
		}
	}
}

func (s *story) takeClaudesMessage(entry claudeEntry) {
	for _, block := range entry.Message.Content {
		switch {
		case entry.IsAPIErrorMessage:
			s.end = &ending{kind: state.TurnFailed, at: entry.Timestamp, reason: block.Text}
		case block.Type == "text":
			s.say(block.Text)
		case block.Type == "tool_use":
			s.goOn()
			s.calling = true
			if s.keys != nil {
				s.keys[block.ID] = call{block.Name, block.Input}.key()
			}
		}
	}
}

func (s *story) takeClaudesInput(entry claudeEntry) {
	content := entry.Message.Content
	switch {
	case len(content) == 0, entry.IsMeta, entry.IsCompactSummary:
	case content[0].Type == "tool_result":
		for _, block := range content {
			s.callOver(s.keys[block.Call], entry.Timestamp)
		}
	case strings.HasPrefix(content[0].Text, "[Request interrupted by user"):
		s.end = &ending{kind: state.TurnInterrupted, at: entry.Timestamp}
	case strings.HasPrefix(content[0].Text, "<command-name>"), strings.HasPrefix(content[0].Text, "<local-command-"):
		// A command such as /config starts no turn, and may be given in the middle of one.
	default:
		s.begin()
	}
}
