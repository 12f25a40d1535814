package hook

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"

	"github.com/yourcall-mcp/yourcall/state"
)

// Builtin says how much of a client's own dialogs comes to yourcall.
type Builtin string

// The values of the setting builtin.
const (
	// BuiltinAuto never hides a dialog, and opens a view only for a plan.
	BuiltinAuto Builtin = "auto"
	BuiltinAll  Builtin = "all"
	BuiltinOff  Builtin = "off"
)

// dialog is a plan or some questions of one client, and how that client takes an answer.
type dialog struct {
	kind  state.DialogKind
	posts []state.Post
	names []string
	// hides is set where the client shows no dialog for as long as the hook runs.
	hides bool
	// answer returns the hook's output, or nil to leave the matter to the client's dialog, and for
	// each answer the text that the client will report. A dialog without it is only posted.
	answer func(answers []state.DialogAnswer) (output any, gave []string)
	// over, if set, reports whether the dialog has ended without an event, and how it was answered.
	over func() (bool, []state.ChatAnswer)
}

// ask puts a dialog before the person and, if they answer here first, writes the hook's output.
func (h Handler) ask(ctx context.Context, e Event, d dialog, out io.Writer) (err error) {
	agent, ref, err := h.place(e)
	if err != nil {
		return err
	}
	posting, err := h.Store.PostDialog(ref, state.DialogRequest{
		Kind: d.kind, Client: cmp.Or(h.Client, "claude"), Conversation: e.Conversation, Agent: agent,
		Posts: d.posts, Names: d.names, Waits: d.answer != nil,
	})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, posting.Close()) }()
	if d.kind == state.PlanDialog || h.Builtin == BuiltinAll {
		if open, _ := h.Summon(posting.Session, posting.Threads); !open && d.hides {
			return nil // The person would see the question nowhere.
		}
	}
	if d.answer == nil {
		return nil
	}

	parent := os.Getppid()
	answers := posting.Await(ctx, func() bool {
		var over bool
		var inChat []state.ChatAnswer
		if d.over != nil {
			over, inChat = d.over()
		}
		if len(inChat) > 0 {
			_ = h.Store.AnsweredInChat(ref, e.Conversation, d.kind, inChat) // Failing that, the threads are withdrawn.
		}
		return over || os.Getppid() != parent
	})
	if answers == nil {
		return nil
	}
	output, gave := d.answer(answers)
	if output == nil {
		return nil
	}
	return posting.Deliver(answers, gave, func() error { return json.NewEncoder(out).Encode(output) })
}

// place returns the conversation's server, which is zero if it has none, and the session that it uses.
func (h Handler) place(e Event) (state.Presence, state.Ref, error) {
	agent, found := h.runningAgent(e)
	if !found {
		ref, err := h.SessionIn(h.dirOf(e))
		return agent, ref, err
	}
	if ref, err := h.Store.FindID(agent.Session); err == nil {
		return agent, ref, nil
	}
	ref, err := h.SessionIn(agent.Project)
	return agent, ref, err
}

// answeredInChat passes on what the client says of how its dialog was answered.
func (h Handler) answeredInChat(e Event, kind state.DialogKind, answers []state.ChatAnswer) error {
	_, ref, err := h.place(e)
	if err != nil {
		return err
	}
	return h.Store.AnsweredInChat(ref, e.Conversation, kind, answers)
}
