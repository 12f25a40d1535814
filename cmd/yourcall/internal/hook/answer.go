package hook

import (
	"cmp"
	"encoding/json"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/lists"
)

// mention tells the agent of feedback that is waiting, and reports whether there was any. Dialog is as in [outcome].
func (h Handler) mention(e Event, agent state.Presence, dialog bool, out io.Writer) (spoke bool, err error) {
	pending := h.Store.Pending(agent)
	before := h.Store.Hooks(agent.ID)
	due := e.due(pending, before)
	if e.changesNothing(before, due) {
		return false, nil
	}
	speaks := len(due) > 0 // This holds if the record cannot be updated.
	wakes := h.wakes(e, agent)
	err = h.Store.UpdateHooks(agent.ID, func(record *state.Hooks) {
		if e.outlastsTurn(*record) {
			speaks = record.Tell(onTool, due)
			return
		}
		speaks = e.note(record, due)
		record.Wakeable = wakes && (speaks || !dialog)
	})
	if err != nil && e.occasion() == onStop {
		return false, nil // What cannot be noted as said could be said for ever.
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
	return e.say(out, strings.Join(lines, " "), h.rules(e, agent))
}

// say writes the hook's output, and reports whether there was anything to say.
func (e Event) say(out io.Writer, paragraphs ...string) (bool, error) {
	text := strings.TrimSpace(strings.Join(paragraphs, "\n"))
	if text == "" {
		return false, nil
	}
	return true, json.NewEncoder(out).Encode(e.output(signature + text))
}

// outlastsTurn holds for a call that Codex left running when its turn ended, whose end starts no work.
func (e Event) outlastsTurn(record state.Hooks) bool {
	return e.occasion() == onTool && record.Idle && e.Turn != "" && e.Turn == record.Turn
}

// due returns the feedback that the agent has not read, as far as this event shows.
func (e Event) due(pending state.Pending, before state.Hooks) []state.Notice {
	switch occasion := e.occasion(); {
	case occasion == onStart && (e.Source == "clear" || e.Source == "compact"):
		return slices.Concat(pending.Unconfirmed, pending.Fresh)
	case occasion == onPrompt && e.woken(), occasion == onStop && e.Continued:
		return nil
	case occasion == onPrompt:
		// A wait that outlasted its turn took its answer to nobody. Then the answer is neither confirmed nor acted on.
		forgotten := slices.DeleteFunc(slices.Clone(pending.Unconfirmed), func(n state.Notice) bool {
			done := n.Thread != "" && !slices.Contains(pending.Owed, state.Item{Session: n.Session, Thread: n.Thread})
			return done || !n.Sent || !before.Untold(onReminder, []state.Notice{n})
		})
		return append(forgotten, pending.Fresh...)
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
	if e.occasion() == onPrompt || e.Transcript != record.Transcript {
		record.Transcript, record.Offset = e.Transcript, fileSize(e.Transcript)
	}
	record.Turn = cmp.Or(e.turn(), record.Turn)
	// A start and a prompt come from the person, so speaking each time cannot loop.
	speaks = len(due) > 0
	switch occasion := e.occasion(); occasion {
	case onStart:
		if e.Source != "compact" { // That may come in the middle of a turn.
			setIdle(record, true)
		}
	case onPrompt:
		// After a wake it must stay told, or a model that ignores the wake would be woken for ever.
		if !e.woken() {
			delete(record.Told, onStop)
		}
		record.Tell(onTool, due)
		record.Tell(onReminder, lists.Where(due, func(n state.Notice) bool { return n.Repeat }))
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
	switch {
	case e.Name == "AfterAgent":
		// Gemini CLI calls this blocked and failed whatever the hook does, but it shows these words.
		const news = "Your feedback from yourcall has come, so the turn goes on. Nothing has failed."
		return map[string]string{"decision": "block", "reason": text, "systemMessage": news}
	case e.Name == "Stop" && e.PromptID == "":
		// Claude Code would show this as a problem, and it goes on for added context as well.
		return map[string]string{"decision": "block", "reason": text}
	}
	return map[string]any{"hookSpecificOutput": map[string]string{"hookEventName": e.Name, "additionalContext": text}}
}
