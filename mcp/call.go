package mcp

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/text"
)

// call is one call of a tool.
type call struct {
	*host
	ctx  context.Context
	args args
	// longestWait is how long this client lets a call last.
	longestWait time.Duration
	// wakeable is set if a send can start the agent's next turn.
	wakeable bool
	// json is whether the result is a JSON object.
	json bool
	// unbounded is set where the notices are printed by a command, and so may have any length.
	unbounded bool
	// telling is what its result says for the first time; see [call.once].
	telling map[string]string
}

// reply is a tool's own answer.
type reply struct {
	text string
	// data holds the members of a JSON result, in which text is the member "message".
	data members
	// briefs marks an answer that gives the preferences itself, and listsRules one that gives the rules.
	briefs, listsRules bool
	// waits has the result wait for feedback, up to wait, and say so if none
	// comes. Advice is added in that case.
	waits bool
	wait  time.Duration
	// changed marks a call that is no retry, whose wait a repeated notice must not end.
	changed bool
	advice  string
	// asked are the threads that the call put before the person.
	asked []state.Item
}

// locate reads a thread's id, which outside the current session is <session id>/T1.
// An option's or a heading's id stands for its thread.
func (c *call) locate(id string) (state.Address, error) {
	at, err := c.Store.Locate(c.agent.Current(), id)
	switch {
	case errors.Is(err, state.ErrInvalid):
		return at, nil // No thread has it, and that error names the valid ids.
	case errors.Is(err, state.ErrNotFound):
		return at, fmt.Errorf("There is no session for %q. Valid ones: %s.", excerpt(id), c.sessionIDs())
	}
	return at, err
}

// Qualify writes an id of a session so that an agent, which is in the current one, can pass it back.
func Qualify(current, session, id string) string {
	if session == current {
		return id
	}
	return session + "/" + id
}

func (h *host) qualify(session, id string) string { return Qualify(h.agent.Current().ID, session, id) }

// addressOnce returns a line that ends in the address of a session's page, unless the agent has had that address.
func (c *call) addressOnce(session *state.Session, line string) string {
	if line == "" {
		return ""
	}
	return c.once("address of "+session.ID, line[strings.LastIndexByte(line, ' ')+1:], line)
}

// summon brings the person to the threads that results left unanswered. With
// wait it has the reply go on to wait, if anybody can be expected to answer.
func (c *call) summon(r reply, wait bool, applied ...*state.Applied) reply {
	open, asked := false, false
	bring := func(session *state.Session, threads []*state.Thread) {
		isOpen, how, address := c.Summon(c.terminal, session, threads)
		open, asked, r.text = open || isOpen, true, text.JoinLines(r.text, line(how+" "+c.addressOnce(session, address)))
		for _, t := range threads {
			r.asked = append(r.asked, state.Item{Session: session.ID, Thread: t.ID})
		}
	}
	for _, a := range applied {
		var threads []*state.Thread
		for _, result := range a.Results {
			if t := a.Thread(result.Thread); t != nil && t.Unanswered() && result.Asks {
				threads = append(threads, t)
			}
		}
		if len(threads) > 0 {
			bring(a.Session, threads)
		}
	}
	if !wait {
		return r
	}
	// A wait would keep the agent from hearing of them until the person had looked.
	if slices.ContainsFunc(applied, leavesUntouched) {
		r.text = text.JoinLines(r.text, "Not waiting, so that you can deal with those first. wait_for_feedback waits.")
		return r
	}
	if !asked {
		bring(applied[0].Session, nil)
	}
	if open {
		r.waits, r.wait, r.changed = true, c.longestWait, slices.ContainsFunc(applied, changesThreads)
	} else {
		r.text = text.JoinLines(r.text, "Not waiting, since no view is open. Once you have told the user, wait_for_feedback waits for them.")
	}
	return r
}
