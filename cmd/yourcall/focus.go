package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/tui/host"
)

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
	if i < 0 && status.State == state.AgentGone {
		return errors.New("The agent that asked this has ended. What you send is kept for the next one.")
	} else if i < 0 {
		return errors.New("No running agent is known to have asked this, so there is no terminal to go to.")
	}
	if err := host.Show(placeOf(agents[i])); err != nil {
		return fmt.Errorf("The terminal of %s cannot be shown: %w. It works in %s.", status.Client, err, agents[i].Project)
	}
	return nil
}
