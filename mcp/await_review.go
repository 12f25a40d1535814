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
	"github.com/yourcall-mcp/yourcall/state/lists"
)

// AwaitReview posts a review, or the next round of one, waits until the person has
// answered it, and writes to out the notices that a tool's result would have had.
// If it is ended first, the answer is kept for the next call with the same subject.
// Say takes the lines that are no feedback. Of the options it uses Store, Session, Dir and Summon.
func AwaitReview(ctx context.Context, o Options, post state.Post, out io.Writer, say func(line string)) error {
	agent := o.Store.NewSingleAgent(o.Session)
	defer agent.Close()
	agent.Begin("shell")
	agent.WorkIn(o.Dir)
	applied, err := agent.Apply(o.Session, post)
	if err != nil {
		return err
	}
	result := applied.Results[0]
	if len(result.Untouched) > 0 {
		say("Untouched: " + strings.Join(lists.Strings(result.Untouched), ", ") + ".")
	}
	if len(result.Unreverted) > 0 {
		say("Not reverted: " + strings.Join(lists.Strings(result.Unreverted), ", ") + ".")
	}
	t := applied.Thread(result.Thread)
	for _, line := range result.Warnings {
		say(line)
	}
	if outlived := t.OutlivedApproval(); outlived != "" {
		say(fmt.Sprintf("%s has only an earlier approval (%s).", t.ID, outlived))
	}
	if t.Unanswered() {
		_, how, address := o.Summon(0, applied.Session, []*state.Thread{t})
		how = strings.TrimSpace(how + " " + address)
		say(strings.TrimSpace(fmt.Sprintf("Waiting for the answer to %s. %s", t.ID, how)))
	}

	room := state.Room{Bytes: math.MaxInt, Size: func(state.Notice) int { return 0 }}
	handover, end := agent.Wait(ctx, math.MaxInt64, room)
	if end != state.Answered {
		return cmp.Or(handover.Newer(), fmt.Errorf("There is no answer to %s yet. It is kept: run the same command again to get it.", result.Thread))
	}
	if _, err := fmt.Fprintln(out, Notices(o.Store, handover.Print)); err != nil {
		return err
	}
	approved := slices.ContainsFunc(handover.Print, func(n state.Notice) bool {
		return n.Thread == t.ID && t.Approves([]string{n.Label}) && n.ForRound+n.Differs == ""
	})
	agent.Ack(handover.Receipt)
	if approved { // Nobody is left to report on it.
		_, err = agent.Apply(o.Session, state.Update{Thread: result.Thread, Status: state.Resolved})
	}
	return err
}
