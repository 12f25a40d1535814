package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/lists"
	"github.com/yourcall-mcp/yourcall/state/present"
)

func (a *app) sendCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "send",
		Short:   "Send all that is staged",
		Example: "  yourcall send",
		Long:    "Send all that is staged, in any view, but what is kept back there. With nothing staged, it ends the agent's wait with \"nothing to add\".",
		Args:    cobra.NoArgs,
		RunE: inSession(a.session, func(ref state.Ref, _ []string) error {
			if snap, err := a.store.Load(ref); err == nil { // Otherwise the send names the cause.
				for _, t := range snap.Staged() {
					a.sayUnchecked(snap, t)
				}
			}
			outcome, err := a.store.Do(ref, state.CLI, state.Send{})
			if err != nil {
				return err
			}
			if len(outcome.Sent) > 0 {
				say("Sent %s.", joinIDs(outcome.Sent))
			}
			a.sayConsequences(outcome)
			saySettled(outcome)
			if outcome.SentNote {
				say("Sent the note.")
			}
			if len(outcome.Asked) > 0 {
				say("Sent your question on %s.", joinIDs(outcome.Asked))
			}
			if outcome.Started != "" {
				say("Sent the question, as %s.", outcome.Started)
			}
			for _, id := range outcome.Kept {
				say("Not sent: %s, which you have kept back in a view.", id.Name())
			}
			if len(outcome.Held) > 0 {
				say("%s", heldAdvice(outcome.Snapshot, outcome.Held))
			} else if len(outcome.Sent)+len(outcome.Asked)+len(outcome.Settled)+len(outcome.Kept)+len(outcome.Decided) == 0 && !outcome.SentNote && outcome.Started == "" {
				say("Nothing was staged. The agent is told that you have nothing to add.")
			}
			return nil
		}),
	}
}

// sayUnchecked tells what an approval that is staged on t leaves untouched or unread.
func (a *app) sayUnchecked(snap *state.Snapshot, t *state.Thread) {
	if d, texts := snap.Drafts.Of(t.ID), a.store.Texts; present.Approving(t, d) {
		if left := present.Unchecked(snap, t, texts.Comments(snap.Project, t, d), texts.Source(snap.Project, t, state.InReview)); left != "" {
			warn(string(t.ID) + ": " + left)
		}
	}
}

// saySettled reports what a send has done on the agents' own threads, besides passing on words.
func saySettled(outcome *state.Outcome) {
	if said := present.Settled(state.InboxOf(outcome.Snapshot), state.Outcomes{outcome}); said != "" {
		say("%s", said)
	}
	for _, id := range outcome.Sent {
		if who := present.WhoGets(present.Row{Snapshot: outcome.Snapshot, Thread: outcome.Thread(id)}); who != "" {
			say("%s", who)
		}
	}
}

func heldAdvice(s *state.Snapshot, ids []state.ThreadID) string {
	if lost := s.Thread(ids[0]).LostDecision(s.Drafts.Of(ids[0])); lost != "" {
		return fmt.Sprintf("Not sent: %s. %s Answer again with `yourcall reply %s/%s --replace`.", joinIDs(ids), lost, s.ID, ids[0])
	}
	return fmt.Sprintf("Not sent: %s, which the agent changed after you answered. Read `yourcall show %s`, then run `yourcall reply %[2]s` with --seen to send it all the same, or with --replace and a new answer.",
		joinIDs(ids), ids[0])
}

func joinIDs[ID ~string](ids []ID) string { return strings.Join(lists.Strings(ids), ", ") }
