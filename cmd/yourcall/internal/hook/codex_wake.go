package hook

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/lists"
	"github.com/yourcall-mcp/yourcall/tui/host"
)

// canQueue reports whether `codex queue` can reach an agent. Under the daemon it would
// also run a turn that no terminal shows, so the terminal has to be known.
func canQueue(agent state.Presence) bool {
	codex := host.Launcher()
	if agent.Client != "codex" || codex.IsCodexInEditor() || codex.IsDaemon() && agent.Terminal == 0 {
		return false
	}
	_, err := codex.Codex()
	return err == nil
}

// codexWaker starts a turn in an idle Codex when the person has sent it something.
type codexWaker struct {
	store *state.Store
	// sessions changes with a send, and conversations when Codex opens one.
	sessions, conversations dirClock
	looked                  time.Time
}

func newCodexWaker(store *state.Store) *codexWaker {
	return &codexWaker{store: store, sessions: dirClock{path: store.Paths().Sessions()}}
}

// attend looks at the server's agents if anything may have changed for them.
func (k *codexWaker) attend(ctx context.Context, changed bool, agents func() []state.Presence) {
	const atLeastEvery = 10 * time.Second // An agent inherits feedback when another dies, which changes no file.
	if k.conversations.path == "" {
		k.conversations.path = filepath.Join(host.Launcher().CodexHome(), "thread-writer-locks")
	}
	sent, opened := k.sessions.moved(), k.conversations.moved()
	if !changed && !sent && !opened && time.Since(k.looked) < atLeastEvery {
		return
	}
	k.looked = time.Now()
	for _, agent := range agents() {
		record := k.store.Hooks(agent.ID)
		switch {
		case agent.Client != "codex", !record.Wakeable, !record.Idle:
		case opened && k.hasMovedOn(agent, record):
			k.giveUp(agent, record.Conversation)
		default:
			k.wakeIfSent(ctx, agent, record)
		}
	}
}

func (k *codexWaker) wakeIfSent(ctx context.Context, agent state.Presence, record state.Hooks) {
	pending := k.store.Pending(agent)
	// Codex may end its turn with a wait still running, which then takes the answer to nobody.
	lost := lists.Where(pending.Unconfirmed, func(n state.Notice) bool { return n.At.After(record.At) })
	due := append(lost, pending.Fresh...)
	if !record.Untold(onStop, lists.Where(due, func(n state.Notice) bool { return n.Sent })) {
		return
	}
	prompting := slices.ContainsFunc(k.store.Watched(), func(w state.Watched) bool { return w.Server == agent.ID && len(w.Prompts) > 0 })
	if prompting || agent.Terminal != 0 && !host.Runs(agent.Terminal) {
		return
	}
	wakes := false
	err := k.store.UpdateHooks(agent.ID, func(now *state.Hooks) {
		wakes = now.Idle && now.Wakeable && now.Conversation == record.Conversation && now.Tell(onStop, due)
		if wakes {
			setIdle(now, false)
		}
	})
	if err == nil && wakes && queue(ctx, record.Conversation, strings.TrimSpace(WakeLine(agent, due, nil))) != nil {
		k.giveUp(agent, record.Conversation)
	}
}

// giveUp has the views say that the person must wake the agent, until its next prompt.
func (k *codexWaker) giveUp(agent state.Presence, conversation string) {
	_ = k.store.UpdateHooks(agent.ID, func(record *state.Hooks) { // It fails only if nothing can be written, a wake included.
		if record.Conversation == conversation {
			record.Wakeable, record.Idle = false, true
		}
	})
}

// hasMovedOn reports whether the agent's terminal seems to have gone to another conversation, as with /new or /resume.
// No event tells of that before the next prompt, but Codex makes a lock file for each conversation that it opens.
func (k *codexWaker) hasMovedOn(agent state.Presence, record state.Hooks) bool {
	locks, _ := os.ReadDir(k.conversations.path) // Without them there is no evidence.
	for _, lock := range locks {
		conversation := strings.TrimSuffix(lock.Name(), ".lock")
		opened := modified(filepath.Join(k.conversations.path, lock.Name()))
		if conversation == record.Conversation || strings.HasPrefix(conversation, ".") || !opened.After(record.At) {
			continue
		}
		if openedIn(cmp.Or(agent.Terminal, host.Launcher().PID()), opened, host.Launcher().Terminals()) {
			return true
		}
	}
	return false
}

// openedIn reports whether a terminal may be the one that opened a conversation at that time.
func openedIn(terminal int, opened time.Time, terminals []host.Terminal) bool {
	typedIn, startedWith := false, false
	for _, t := range terminals {
		if t.PID == terminal {
			typedIn = opened.Sub(t.Typed) < justNow
		} else if opened.After(t.Started) && opened.Sub(t.Started) < startUp {
			startedWith = true
		}
	}
	return typedIn && !startedWith
}

// queue has Codex take a line as its next prompt. The conversation's id is from a file, so it must not pass for a flag.
func queue(ctx context.Context, conversation, line string) error {
	codex := host.Launcher()
	program, err := codex.Codex()
	if err != nil {
		return err
	}
	if conversation == "" || strings.HasPrefix(conversation, "-") {
		return os.ErrInvalid
	}
	ctx, cancel := context.WithTimeout(ctx, 20*time.Second)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, "queue", "--thread", conversation, "--message", line)
	cmd.Env = append(os.Environ(), "CODEX_HOME="+codex.CodexHome())
	return cmd.Run()
}
