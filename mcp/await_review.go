package mcp

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/yourcall-mcp/yourcall/state"
)

// Awaited is a review for which a command waits, in the place of an agent's server.
type Awaited struct {
	Store   *state.Store
	Session state.Ref
	// Post has the review, and Dir is where its diff is looked for.
	Post state.Post
	Dir  string
	// Summon is as in [Options].
	Summon func(session *state.Session, threads []*state.Thread) (open bool, line string)
	// Say takes the lines that are no feedback.
	Say func(line string)
}

// AwaitReview posts a review, or the next round of one, waits until the person has
// answered it, and writes to out the notices that a tool's result would have had.
// If it is ended first, the answer is kept for the next call with the same subject.
func AwaitReview(ctx context.Context, a Awaited, out io.Writer) error {
	agent := a.Store.NewSingleAgent(a.Session)
	defer agent.Close()
	agent.Begin("shell")
	agent.WorkIn(a.Dir)
	applied, err := agent.Apply(a.Session, a.Post)
	if err != nil {
		return err
	}
	result := applied.Results[0]
	if len(result.Untouched) > 0 {
		a.Say("Untouched: " + strings.Join(stringsOf(result.Untouched), ", ") + ".")
	}
	t := applied.Thread(result.Thread)
	for _, line := range result.Warnings {
		a.Say(line)
	}
	if outlived := t.OutlivedApproval(); outlived != "" {
		a.Say(fmt.Sprintf("%s has only an earlier approval (%s).", t.ID, outlived))
	}
	if t.Unanswered() {
		_, how := a.Summon(applied.Session, []*state.Thread{t})
		a.Say(strings.TrimSpace(fmt.Sprintf("Waiting for the answer to %s. %s", t.ID, how)))
	}

	room := state.Room{Bytes: math.MaxInt, Size: func(state.Notice) int { return 0 }}
	handover, end := agent.Wait(ctx, math.MaxInt64, room)
	if end != state.Answered {
		return cmp.Or(handover.Newer(), fmt.Errorf("There is no answer to %s yet. It is kept: run the same command again to get it.", result.Thread))
	}
	if _, err := fmt.Fprintln(out, Notices(a.Store, handover.Print)); err != nil {
		return err
	}
	approved := slices.ContainsFunc(handover.Print, func(n state.Notice) bool {
		return n.Thread == t.ID && t.Approves([]string{n.Label}) && n.ForRound+n.Differs == ""
	})
	agent.Ack(handover.Receipt)
	if approved { // Nobody is left to report on it.
		_, err = agent.Apply(a.Session, state.Update{Thread: result.Thread, Status: state.Resolved})
	}
	return err
}
