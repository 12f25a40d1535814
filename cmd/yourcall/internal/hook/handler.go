package hook

import (
	"context"
	"errors"
	"io"
	"time"

	"github.com/yourcall-mcp/yourcall/state"
)

// Handler acts on the events of one client.
type Handler struct {
	Store *state.Store
	// Client is claude, codex or gemini.
	Client string
	// Dir is the project's directory, if a setting names it.
	Dir string
	// SessionIn returns the session that a server would start in a directory.
	SessionIn func(dir string) (state.Ref, error)
	Builtin   Builtin
	// Background is set if the client does not wait for the hook, and so takes no answer from it.
	Background bool
	// Summon brings the person to threads, as a post does, and reports whether a view is open.
	// Terminal is the process that shows the agent, or 0 for the one that runs the hook.
	Summon func(terminal int, session *state.Session, threads []*state.Thread) (open bool, line, address string)
	// Viewed reports whether the project has a view that the person can see.
	Viewed func(terminal int, project string) bool
}

// Handle acts on an event, and writes the hook's output if there is any. For a dialog it waits for the person.
func (h Handler) Handle(ctx context.Context, e Event, out io.Writer) error {
	h.SessionIn = remembering(h.SessionIn)
	switch {
	case e.Name == permissionRequest:
		return h.permit(ctx, e, out)
	case e.beforePluginTool():
		return allowPluginTool(e, out)
	case e.isWitnessed():
		return h.witness(e)
	}
	result := unposted
	d, err := h.comingDialog(e)
	if err == nil && len(d.posts) > 0 {
		result, err = h.ask(ctx, e, d, out)
	}
	switch {
	case result == cancelled:
		return err
	case e.beforeTool():
		// A dialog that no open thread has would leave the agent waiting unseen. Only a plan stays open beside its dialog.
		asks := e.Tool == codexQuestions || e.Tool == geminiQuestions
		if asks && result != answered || d.kind == state.PlanDialog && result == unposted {
			agent, _ := h.runningAgent(e)
			if d.hides {
				e.At = time.Now() // The dialog shows only now.
			}
			h.observe(e, agent, outcome{})
		}
		return err
	case result == answered:
		agent, _ := h.runningAgent(e)
		h.observe(e, agent, outcome{goesOn: true})
		return err
	}
	return errors.Join(err, h.speak(e, d, out))
}

// speak serves a start, a prompt, or the end of a tool or a turn. D is the dialog that the client is about to show, if any.
func (h Handler) speak(e Event, d dialog, out io.Writer) (err error) {
	if kind, answers := h.inChat(e); len(answers) > 0 {
		err = h.answeredInChat(e, kind, answers)
	}
	agent, running := h.runningAgent(e)
	err = errors.Join(err, h.endDialogs(e, agent))

	o := outcome{dialog: len(d.posts) > 0}
	if h.Builtin == BuiltinOff && h.Client == "codex" && e.occasion() == onStop {
		o.dialog = codexPlan(e) != ""
	}
	addressed, found := agent, running
	if !running {
		addressed, found = h.comingAgent(e)
	}
	if found {
		// The person expects a dialog that was hidden, so feedback must not have the turn go on.
		said := e
		said.Continued = e.Continued || d.hides
		spoke, failure := h.mention(said, addressed, o.dialog, out)
		o.goesOn, err = spoke && e.occasion() == onStop, errors.Join(err, failure)
	} else {
		_, failure := e.say(out, h.rules(e, agent))
		err = errors.Join(err, failure)
	}
	o.dialog = o.dialog && !o.goesOn
	h.observe(e, agent, o)
	return err
}

// endDialogs withdraws the threads of dialogs that cannot be showing any more. Agent is zero if there is no server.
func (h Handler) endDialogs(e Event, agent state.Presence) error {
	if e.occasion() != onStop && e.occasion() != onPrompt {
		return nil
	}
	ref := state.Ref{ID: agent.Session}
	if agent.ID == "" {
		ref, _ = h.SessionIn(h.dirOf(e)) // Without a session there is no dialog to end.
	}
	err := h.Store.EndDialogs(ref, e.Conversation)
	if h.Client == "codex" && e.occasion() == onPrompt && e.typed() != "" {
		err = errors.Join(err, h.Store.EndQuestions(ref, e.Conversation, e.Turn))
	}
	return err
}

// remembering has a hook look each directory up once.
func remembering(sessionIn func(dir string) (state.Ref, error)) func(dir string) (state.Ref, error) {
	type found struct {
		ref state.Ref
		err error
	}
	known := map[string]found{}
	return func(dir string) (state.Ref, error) {
		f, seen := known[dir]
		if !seen {
			f.ref, f.err = sessionIn(dir)
			known[dir] = f
		}
		return f.ref, f.err
	}
}
