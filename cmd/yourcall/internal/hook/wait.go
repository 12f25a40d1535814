package hook

import (
	"context"
	"os"
	"slices"
	"time"

	"github.com/yourcall-mcp/yourcall/state"
)

// WaitToWake runs in the background from the end of a turn until the person
// sends, and returns the line to wake the agent with. It returns "" once the
// agent goes, or the next turn's waiter takes its place.
func (h Handler) WaitToWake(ctx context.Context, e Event) (string, error) {
	// `claude -p` runs this hook in the foreground, and would not exit until it ended.
	if e.occasion() != onStop || os.Getenv("CLAUDE_CODE_ENTRYPOINT") == "sdk-cli" {
		return "", nil
	}
	agent, found := h.agent(e)
	// VS Code runs Claude Code's hooks too, but in the foreground.
	if !found || agent.Client != "claude" {
		return "", nil
	}
	// It waits even in a conversation that has never called, since the person may start a review of its work.
	if h.Store.Pending(agent).Newer != nil {
		return "", nil // No send could be seen, and to say so at the end of every turn would loop.
	}
	err := h.Store.UpdateHooks(agent.ID, func(record *state.Hooks) {
		record.Waiter = os.Getpid()
		setIdle(record, true)
	})
	if err != nil {
		return "", err
	}
	changed := h.Store.Watch(ctx)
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

// wakeIfSent returns the line for an idle agent that has not been told of a send, and notes it as told.
func (h Handler) wakeIfSent(agent state.Presence, record state.Hooks) (string, error) {
	// In a turn the other hooks speak. But no hook runs when the person interrupts one, so the waiter stays.
	const interrupted = 90 * time.Second
	inTurn := !record.Idle && time.Since(record.At) <= interrupted
	if agent.Listening || inTurn {
		return "", nil
	}
	pending := h.Store.Pending(agent)
	if pending.Newer != nil {
		return signature + newerLine, nil
	}
	due := pending.Fresh
	// An elimination alone wakes nobody: the person may still be thinking.
	sent := slices.DeleteFunc(slices.Clone(due), func(n state.Notice) bool { return !n.Sent })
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
