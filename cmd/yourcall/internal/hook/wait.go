package hook

import (
	"cmp"
	"context"
	"os"
	"slices"
	"time"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/lists"
)

// WaitToWake runs in the background until the person sends to an agent whose turn is over, and
// returns the line to wake it with. It returns "" once the agent goes, or a later waiter takes
// its place. One starts with each conversation, prompt and end of a turn, since no event tells of an interruption.
func (h Handler) WaitToWake(ctx context.Context, e Event) (string, error) {
	if h.Client != "claude" || e.occasion() == "" || e.occasion() == onTool || unattended() {
		return "", nil
	}
	began := time.Now()
	agent, found := h.runningAgent(e)
	if !found && e.occasion() == onPrompt && h.watches(e, agent) {
		(&Lookout{Store: h.Store}).followServerless(ctx, e)
	}
	if !found && (e.Source != "resume" || inEditor()) {
		return "", nil
	}
	changed := h.Store.Watch(ctx)
	if !found {
		agent, found = h.awaitAgent(ctx, e, changed)
	}
	if !found || !h.wakes(e, agent) {
		return "", nil
	}
	// It waits even in a conversation that has never called, since the person may start a review of its work.
	pending := h.Store.Pending(agent)
	if pending.Newer != nil {
		return "", nil // No send could be seen, and to say so at the end of every turn would loop.
	}
	err := h.Store.UpdateHooks(agent.ID, func(record *state.Hooks) {
		record.Waiter, record.Wakeable = os.Getpid(), true
		record.Conversation = cmp.Or(e.Conversation, record.Conversation)
		switch occasion := e.occasion(); {
		case occasion == onStop:
			setIdle(record, true)
		case occasion == onPrompt:
			// If another hook has seen this turn, it may be over already, as after an error.
			if e.PromptID == "" || e.PromptID != record.Turn {
				setIdle(record, false)
			}
		case e.Source != "compact":
			// What was sent before the start is for the person's first prompt, and starts no turn by itself.
			record.Tell(onStop, slices.DeleteFunc(pending.Fresh, func(n state.Notice) bool { return n.At.After(began) }))
			if record.At.Before(began) {
				setIdle(record, true)
			}
		}
	})
	if err != nil {
		return "", err
	}
	parent := os.Getppid()
	for {
		agents := h.Store.Agents()
		record := h.Store.Hooks(agent.ID)
		i := slices.IndexFunc(agents, func(p state.Presence) bool { return p.ID == agent.ID })
		if i < 0 || record.Waiter != os.Getpid() || os.Getppid() != parent {
			return "", nil
		}
		if line, err := h.wakeIfSent(agents[i], record); line != "" || err != nil {
			return line, err
		}
		time.Sleep(20 * time.Millisecond) // A burst of writes becomes one look.
		select {
		case <-ctx.Done():
			return "", nil
		case <-changed:
		}
	}
}

// awaitAgent finds the hook's agent. When a conversation is resumed, its server may take a while to come up.
func (h Handler) awaitAgent(ctx context.Context, e Event, changed <-chan struct{}) (state.Presence, bool) {
	patience := time.After(30 * time.Second)
	for parent := os.Getppid(); ; {
		agent, found := h.runningAgent(e)
		if found || os.Getppid() != parent {
			return agent, found
		}
		select {
		case <-changed:
		case <-patience:
			return agent, false
		case <-ctx.Done():
			return agent, false
		}
	}
}

// wakes reports whether a send can start the agent's next turn. VS Code runs Claude Code's hooks too, but in the foreground.
func (h Handler) wakes(e Event, agent state.Presence) bool {
	if h.Client == "codex" {
		return !h.headless(e) && canQueue(agent)
	}
	return h.Client == "claude" && agent.Client == "claude" && !unattended()
}

// wakeIfSent returns the line for an idle agent that has not been told of a send, and notes it as told.
func (h Handler) wakeIfSent(agent state.Presence, record state.Hooks) (string, error) {
	// In a turn the other hooks speak. But no hook runs when the person interrupts one, and the [Lookout] may find no sign of it.
	const interrupted = 90 * time.Second
	inTurn := !record.Idle && !agent.TurnOver(record) && time.Since(record.At) <= interrupted
	if agent.Listening || inTurn {
		return "", nil
	}
	pending := h.Store.Pending(agent)
	if pending.Newer != nil {
		return signature + newerLine, nil
	}
	due := pending.Fresh
	// An elimination alone wakes nobody: the person may still be thinking.
	sent := lists.Where(due, func(n state.Notice) bool { return n.Sent })
	if !record.Untold(onStop, sent) {
		return "", nil
	}
	wakes := false
	err := h.Store.UpdateHooks(agent.ID, func(record *state.Hooks) {
		wakes = record.Tell(onStop, due)
		if wakes {
			setIdle(record, false)
		}
	})
	if err != nil || !wakes {
		return "", err
	}
	return signature + dueLine(agent, due), nil
}
