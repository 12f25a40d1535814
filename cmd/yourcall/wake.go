package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/yourcall-mcp/yourcall/cmd/yourcall/internal/hook"
	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/tui/host"
)

// wake types one line into the pane of each agent of a session that has
// something to hear, and says what it did.
func (a *app) wake(ref state.Ref) (string, error) {
	var typed string
	// An agent that needs waking and cannot be woken matters more than one that does not need it.
	var refused, needless error
	for _, agent := range a.agentsByLastCall() {
		if agent.Single || agent.Project != ref.Project && !slices.Contains(agent.Sessions, ref.ID) {
			continue
		}
		pending := a.store.Pending(agent)
		due := slices.DeleteFunc(slices.Concat(pending.Unconfirmed, pending.Fresh), func(n state.Notice) bool { return n.Session != ref.ID })
		owed := slices.DeleteFunc(pending.Owed, func(m state.Item) bool { return m.Session != ref.ID })
		// What is for whoever calls next needs only one of them.
		if typed != "" && len(owed) == 0 {
			continue
		}
		if agent.Listening {
			needless = cmp.Or(needless, fmt.Errorf("%s is listening already.", agent.Client))
			continue
		}
		line := hook.WakeLine(agent, due, owed)
		if line == "" {
			needless = cmp.Or(needless, fmt.Errorf("Nothing is waiting for %s. Send an answer or a note first.", agent.Client))
			continue
		}
		if err := host.Type(placeOf(agent), line); err != nil {
			refused = fmt.Errorf("Nothing was typed for %s: %w. Tell it to check yourcall.", agent.Client, err)
		} else {
			typed = fmt.Sprintf("Typed a line for %s. Press Enter there.", agent.Client)
		}
	}
	if typed == "" {
		return "", cmp.Or(refused, needless, errors.New("No agent is running here. What you send is kept for the next one."))
	}
	return typed, nil
}

// placeOf returns the process that leads to an agent's pane.
func placeOf(agent state.Presence) int { return cmp.Or(agent.Terminal, agent.PID) }

func (a *app) agentsByLastCall() []state.Presence {
	agents := a.store.Agents()
	slices.SortFunc(agents, func(p, q state.Presence) int { return q.LastCall.Compare(p.LastCall) })
	return agents
}

// injectNotices types what the person does into the panes of this process's
// agents, until ctx ends. A line that cannot be typed at once is dropped: the
// feedback itself still comes with the next result.
func (a *app) injectNotices(ctx context.Context) {
	typed := map[string]*state.Hooks{}
	started := time.Now().Truncate(time.Millisecond)
	for changed := a.store.Watch(ctx); ; {
		select {
		case <-ctx.Done():
			return
		case <-changed:
		}
		for _, agent := range a.store.Agents() {
			if agent.PID == os.Getpid() && !agent.LastCall.IsZero() {
				typed[agent.ID] = cmp.Or(typed[agent.ID], new(state.Hooks))
				a.injectNews(agent, typed[agent.ID], started)
			}
		}
	}
}

// injectNews types what has happened since a time, and is not yet noted in typed.
func (a *app) injectNews(agent state.Presence, typed *state.Hooks, since time.Time) {
	const occasion = "typed"
	fresh := a.store.Pending(agent).Fresh
	sent := slices.ContainsFunc(fresh, func(n state.Notice) bool { return n.Sent })
	news := slices.DeleteFunc(fresh, func(n state.Notice) bool {
		return n.At.Before(since) || !typed.Untold(occasion, []state.Notice{n})
	})
	// A wait is about to return all of it, or a hook is about to tell of it. A line would be left in the prompt.
	if sent && (agent.Listening || a.store.Hooks(agent.ID).Wakeable) {
		return
	}
	if typed.Tell(occasion, news) {
		_ = host.Type(placeOf(agent), hook.NewsLine(agent, news))
	}
}

// focusAnswered gives the keyboard back to the one of those agents that is beside this pane.
func (a *app) focusAnswered(ids []string) {
	var servers []int
	for _, agent := range a.agentsByLastCall() {
		if slices.Contains(ids, agent.ID) {
			servers = append(servers, placeOf(agent))
		}
	}
	host.Focus(servers)
}

// showAgent takes the person to an agent's terminal.
func (a *app) showAgent(status state.AgentStatus) error {
	agents := a.store.Agents()
	i := slices.IndexFunc(agents, func(p state.Presence) bool { return p.ID == status.ID })
	records := a.store.Watched()
	alone := slices.IndexFunc(records, func(w state.Watched) bool { return w.ID == status.ID })
	var process int
	var project string
	switch {
	case i >= 0:
		process, project = placeOf(agents[i]), agents[i].Project
	case alone >= 0: // It has hooks, but no server.
		process, project = records[alone].Process, records[alone].Session.Project
	case status.State == state.AgentGone:
		return errors.New("The agent that asked this has ended. What you send is kept for the next one.")
	default:
		return errors.New("No running agent is known to have asked this, so there is no terminal to go to.")
	}
	if err := host.Show(process); err != nil {
		return fmt.Errorf("The terminal of %s cannot be shown: %w. It works in %s.", status.Client, err, project)
	}
	return nil
}
