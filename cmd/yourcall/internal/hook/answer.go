package hook

import (
	"cmp"
	"encoding/json"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/yourcall-mcp/yourcall/state"
)

// Handler acts on the events of one client.
type Handler struct {
	Store *state.Store
	// Client is claude, codex or gemini; "" is claude.
	Client string
	// Dir is the project's directory, if a setting names it.
	Dir string
	// SessionIn returns the session that a server would start in a directory.
	SessionIn func(dir string) (state.Ref, error)
}

// Answer writes the hook's output for an event, which is nothing unless the agent has something to hear.
func (h Handler) Answer(e Event, out io.Writer) error {
	agent, found := h.agent(e)
	if !found {
		return nil
	}
	pending := h.Store.Pending(agent)
	before := h.Store.Hooks(agent.ID)
	due := e.due(agent, pending, before)
	if e.changesNothing(before, due) {
		return nil
	}
	speaks := len(due) > 0 // This holds if the record cannot be updated.
	err := h.Store.UpdateHooks(agent.ID, func(record *state.Hooks) { speaks = e.note(record, due) })
	if err != nil && e.occasion() == onStop {
		return nil // What cannot be noted as said could be said for ever.
	}

	var lines []string
	if speaks {
		lines = append(lines, dueLine(agent, due))
	}
	if e.occasion() == onStart {
		lines = append(lines, owedLines(agent, pending)...)
	}
	if pending.Newer != nil && (e.occasion() == onStart || e.occasion() == onPrompt) {
		lines = append(lines, newerLine)
	}
	if len(lines) == 0 {
		return nil
	}
	return json.NewEncoder(out).Encode(e.output(signature + strings.Join(lines, " ")))
}

// due returns the feedback that the agent has not read, as far as this event shows.
func (e Event) due(agent state.Presence, pending state.Pending, before state.Hooks) []state.Notice {
	// Some clients abandon a wait without saying so. One that ended after the turn did was read by nobody.
	abandoned := before.Idle && agent.LastCall.Before(before.At) && agent.LastResult.After(before.At)
	forgotten := e.Source == "clear" || e.Source == "compact"
	switch occasion := e.occasion(); {
	case occasion == onPrompt && abandoned, occasion == onStart && forgotten:
		return slices.Concat(pending.Unconfirmed, pending.Fresh)
	case occasion == onStop && e.Continued:
		return nil
	}
	return pending.Fresh
}

// changesNothing holds for most tool calls, which bring no news and so need not write the record.
func (e Event) changesNothing(before state.Hooks, due []state.Notice) bool {
	const refresh = 20 * time.Second
	current := !before.Idle && before.Conversation == e.Conversation && time.Since(before.At) < refresh
	return e.occasion() == onTool && current && !before.Untold(onTool, due)
}

// note puts the event in the agent's record, and reports whether to speak of what is due.
func (e Event) note(record *state.Hooks, due []state.Notice) (speaks bool) {
	record.Conversation = cmp.Or(e.Conversation, record.Conversation)
	// A start and a prompt come from the person, so speaking each time cannot loop.
	speaks = len(due) > 0
	switch occasion := e.occasion(); occasion {
	case onStart:
		if e.Source != "compact" { // That may come in the middle of a turn.
			setIdle(record, true)
		}
	case onPrompt:
		delete(record.Told, onStop)
		record.Tell(onTool, due)
		setIdle(record, false)
	default:
		speaks = record.Tell(occasion, due)
		setIdle(record, occasion == onStop && !speaks)
	}
	return speaks
}

func setIdle(record *state.Hooks, idle bool) {
	record.Idle = idle
	record.At = time.Now()
}

// output is text in the form in which the client passes it to the model.
func (e Event) output(text string) any {
	if e.occasion() == onStop {
		return map[string]string{"decision": "block", "reason": text}
	}
	return map[string]any{"hookSpecificOutput": map[string]string{"hookEventName": e.Name, "additionalContext": text}}
}
