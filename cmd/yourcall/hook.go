package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/yourcall-mcp/yourcall/state"
)

// hookEvent is what Claude Code, Codex and Gemini CLI all give a hook on standard input.
type hookEvent struct {
	Name         string `json:"hook_event_name"`
	Conversation string `json:"session_id"`
	Dir          string `json:"cwd"`
	Source       string `json:"source"`
	Tool         string `json:"tool_name"`
	// Continued means that the turn has gone on once already because of a hook.
	Continued bool `json:"stop_hook_active"`
	// Subagent is set within a helper, which must leave the feedback to its agent.
	Subagent string `json:"agent_id"`
}

// The occasions that a hook speaks on.
const (
	onStart  = "start"
	onPrompt = "prompt"
	onTool   = "tool"
	onStop   = "stop"
)

func (e hookEvent) occasion() string {
	switch e.Name {
	case "SessionStart":
		return onStart
	case "UserPromptSubmit", "BeforeAgent":
		return onPrompt
	case "PostToolUse", "AfterTool":
		return onTool
	case "Stop", "AfterAgent":
		return onStop
	}
	return ""
}

// wakeUp ends the waiting hook with status 2, which has Claude Code start a turn with its text.
type wakeUp string

func (w wakeUp) Error() string { return string(w) }

// hookStatus is the exit status for a hook's error. No failure of its own may hold up the agent.
func hookStatus(err error) int {
	if errors.As(err, new(wakeUp)) {
		fmt.Fprintln(os.Stderr, err)
		return 2
	}
	return 0
}

func (a *app) hookCommand() *cobra.Command {
	var client string
	var wait bool
	cmd := &cobra.Command{
		Use:   "hook",
		Short: "Tell an agent that feedback is waiting (run by its client)",
		Long: "Reads one hook event of Claude Code, Codex or Gemini CLI from standard input. If feedback is\n" +
			"due for that agent it says so, and otherwise nothing. `yourcall setup` installs it.",
		Annotations:        map[string]string{quiet: "yes"},
		FParseErrWhitelist: cobra.FParseErrWhitelist{UnknownFlags: true},
		RunE: func(cmd *cobra.Command, _ []string) error {
			// A crash would exit with 2, which clients take for an order to block.
			defer func() { _ = recover() }()
			e, ok := readHookEvent(cmd.Context())
			if !ok || e.occasion() == "" || e.Subagent != "" {
				return nil
			}
			if wait {
				return a.waitToWake(cmd.Context(), e, client)
			}
			return a.answerHook(e, client)
		},
	}
	cmd.Flags().StringVar(&client, "client", "", "who runs the hook: `claude`, codex or gemini")
	cmd.Flags().BoolVar(&wait, "wait", false, "wait for a send, then exit with 2 to wake the agent")
	return cmd
}

// readHookEvent gives up on a client that sends nothing, and on a person who runs the command by hand.
func readHookEvent(ctx context.Context) (hookEvent, bool) {
	read := make(chan hookEvent, 1)
	go func() {
		var e hookEvent
		_ = json.NewDecoder(os.Stdin).Decode(&e) // A field of an unexpected type leaves the others read.
		read <- e
		_, _ = io.Copy(io.Discard, os.Stdin)
	}()
	select {
	case e := <-read:
		return e, true
	case <-time.After(3 * time.Second):
	case <-ctx.Done():
	}
	return hookEvent{}, false
}

func (a *app) answerHook(e hookEvent, client string) error {
	agent, found := a.hookAgent(e, client)
	if !found {
		return nil
	}
	occasion, pending, before := e.occasion(), a.store.Pending(agent), a.store.Hooks(agent.ID)
	due := pending.Fresh
	// Some clients abandon a wait without saying so. One that ended after the turn did was read by nobody.
	if occasion == onPrompt && before.Idle && agent.LastCall.Before(before.At) && agent.LastResult.After(before.At) {
		due = slices.Concat(pending.Unconfirmed, due)
	}
	if occasion == onStart && (e.Source == "clear" || e.Source == "compact") {
		due = slices.Concat(pending.Unconfirmed, due)
	}
	if occasion == onStop && e.Continued {
		due = nil
	}

	// A start and a prompt come from the person, so speaking each time cannot loop.
	speaks := len(due) > 0
	note := func(h *state.Hooks) {
		h.Conversation = cmp.Or(e.Conversation, h.Conversation)
		switch occasion {
		case onStart:
			if e.Source != "compact" { // That may come in the middle of a turn.
				h.Idle, h.At = true, time.Now()
			}
			return
		case onPrompt:
			delete(h.Told, onStop)
			h.Tell(onTool, due)
		default:
			speaks = h.Tell(occasion, due)
		}
		h.Idle, h.At = occasion == onStop && !speaks, time.Now()
	}
	// Most tool calls bring no news, and write nothing.
	const refresh = 20 * time.Second
	if occasion == onTool && !before.Untold(onTool, due) && !before.Idle && before.Conversation == e.Conversation && time.Since(before.At) < refresh {
		return nil
	}
	if err := a.store.UpdateHooks(agent.ID, note); err != nil && occasion == onStop {
		return nil // What cannot be noted as said could be said for ever.
	}

	var lines []string
	if speaks {
		lines = append(lines, dueLine(agent, due))
	}
	if occasion == onStart {
		lines = append(lines, owedLines(agent, pending)...)
	}
	if len(lines) == 0 {
		return nil
	}
	text := "yourcall: " + strings.Join(lines, " ")
	var answer any = map[string]any{"hookSpecificOutput": map[string]string{"hookEventName": e.Name, "additionalContext": text}}
	if occasion == onStop {
		answer = map[string]string{"decision": "block", "reason": text}
	}
	return json.NewEncoder(os.Stdout).Encode(answer)
}

// waitToWake runs in the background from the end of a turn until the person
// sends, the agent goes, or the next turn's waiter takes its place.
func (a *app) waitToWake(ctx context.Context, e hookEvent, client string) error {
	// `claude -p` runs this hook in the foreground, and would not exit until it ended.
	if e.occasion() != onStop || os.Getenv("CLAUDE_CODE_ENTRYPOINT") == "sdk-cli" {
		return nil
	}
	agent, found := a.hookAgent(e, client)
	if !found {
		return nil
	}
	if p := a.store.Pending(agent); agent.LastCall.IsZero() && p.Unanswered+len(p.Owed) == 0 {
		return nil // This conversation has nothing to do with yourcall.
	}
	if err := a.store.UpdateHooks(agent.ID, func(h *state.Hooks) { h.Waiter, h.Idle, h.At = os.Getpid(), true, time.Now() }); err != nil {
		return err
	}
	for changed, parent := a.store.Watch(ctx), os.Getppid(); ; {
		agents, hooks := a.store.Agents(), a.store.Hooks(agent.ID)
		i := slices.IndexFunc(agents, func(p state.Presence) bool { return p.ID == agent.ID })
		if i < 0 || hooks.Waiter != os.Getpid() || os.Getppid() != parent {
			return nil
		}
		// In a turn the other hooks speak. But no hook runs when the person interrupts one, so the waiter stays.
		const interrupted = 90 * time.Second
		if agent = agents[i]; !agent.Listening && (hooks.Idle || time.Since(hooks.At) > interrupted) {
			due := a.store.Pending(agent).Fresh
			// An elimination alone wakes nobody: the person may still be thinking.
			sent := slices.DeleteFunc(slices.Clone(due), func(n state.Notice) bool { return !n.Sent })
			if hooks.Untold(onStop, sent) {
				wakes := false
				err := a.store.UpdateHooks(agent.ID, func(h *state.Hooks) {
					if wakes = h.Tell(onStop, due); wakes {
						h.Idle, h.At = false, time.Now()
					}
				})
				if err != nil {
					return err
				} else if wakes {
					return wakeUp("yourcall: " + dueLine(agent, due))
				}
			}
		}
		time.Sleep(20 * time.Millisecond) // A burst of writes becomes one look.
		select {
		case <-ctx.Done():
			return nil
		case <-changed:
		}
	}
}
