package hook

import (
	"encoding/json"
	"strings"
	"time"

	"github.com/yourcall-mcp/yourcall/state"
)

// geminiCall is the key of every call of Gemini CLI's. It asks about one at a time, and its event does not name the tool.
const geminiCall = "call"

// geminiSilence is what Gemini CLI gives as the reply of a turn that failed before the model had said anything.
const geminiSilence = "[no response text]"

// geminiEntry is a line of Gemini CLI's transcript. A message is written again each time that one of its calls changes.
type geminiEntry struct {
	ID, Type  string
	Timestamp time.Time
	// Content is a text in what the model or the client has just said, and otherwise a list.
	Content   json.RawMessage
	ToolCalls []struct {
		Status    string
		Timestamp time.Time
	}
}

func (s *story) takeGeminis(line []byte) {
	if mentions(line, `"functionResponse"`) && !mentions(line, `"toolCalls"`) {
		return // A tool's result, which is written as the user's.
	}
	var entry geminiEntry
	var words string
	_ = json.Unmarshal(line, &entry) // Most entries have another shape.
	_ = json.Unmarshal(entry.Content, &words)
	switch entry.Type {
	case "user":
		s.begin()
	case "error":
		if strings.HasPrefix(words, "[API Error") { // Other errors, such as a hook's, need not end the turn.
			s.end = &ending{kind: state.TurnFailed, at: entry.Timestamp, reason: apiError(strings.TrimSuffix(words[1:], "]"))}
		}
	case "info":
		if strings.HasPrefix(words, "Request cancelled") {
			s.end = &ending{kind: state.TurnInterrupted, at: entry.Timestamp}
		}
	case "gemini":
		if entry.ID == "" || entry.ID != s.message {
			s.message = entry.ID
			s.say(words)
		}
		s.takeGeminisCalls(entry)
	}
}

func (s *story) takeGeminisCalls(entry geminiEntry) {
	var latest time.Time
	for _, c := range entry.ToolCalls {
		s.calling = true
		if c.Status != "success" && c.Status != "error" && c.Status != "cancelled" {
			return
		}
		if c.Timestamp.After(latest) {
			latest = c.Timestamp
		}
	}
	if !latest.IsZero() {
		s.callOver(geminiCall, latest)
	}
}

// undoubled returns a reply of Gemini CLI's without the second copy of its last part, which its event may have.
// A short or a uniform ending, such as a rule of dashes, may be meant.
func undoubled(reply string) string {
	const shortest = 4
	for n := len(reply) / 2; n >= shortest; n-- {
		rest, last := reply[:len(reply)-n], reply[len(reply)-n:]
		if !strings.HasSuffix(rest, last) {
			continue
		}
		if uniform := strings.Index((last + last)[1:], last) < n-1; uniform || strings.HasSuffix(rest, last+last) {
			return reply
		}
		return rest
	}
	return reply
}
