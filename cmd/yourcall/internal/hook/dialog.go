package hook

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"sync"
	"time"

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
	// turn is set if the agent does not wait for the answers; see [state.Dialog].
	turn string
	// hides is set where the client shows no dialog for as long as the hook runs.
	hides bool
	// answer returns the hook's output, or nil to leave the matter to the client's dialog, and for
	// each answer the text that the client will report. It takes out of the answers
	// any notices that the output leaves out. A dialog without it is only posted.
	answer func(answers []state.DialogAnswer) (output any, gave []string)
	// over, if set, reports whether the dialog has ended without an event, and how it was answered.
	over func() (bool, []state.ChatAnswer)
}

// comingDialog returns the dialog that Codex or Gemini CLI will show once the hook has ended. It has no posts if there is none.
func (h Handler) comingDialog(e Event) (dialog, error) {
	switch {
	case h.Builtin == BuiltinOff:
	case h.Client == "codex":
		return h.codexDialog(e)
	case h.Client == "gemini" && e.Name == "BeforeTool":
		return h.geminiDialog(e)
	}
	return dialog{}, nil
}

// inChat returns what an event says of how the client's own dialog was answered.
func (h Handler) inChat(e Event) (state.DialogKind, []state.ChatAnswer) {
	switch occasion := e.occasion(); {
	case occasion == onTool && e.Tool == claudePlan:
		return state.PlanDialog, e.planInChat()
	case occasion == onTool && e.Tool == claudeQuestions:
		return state.QuestionDialog, e.questionsInChat()
	case occasion == onTool && e.Tool == geminiPlan:
		return state.PlanDialog, e.geminiPlanInChat()
	case occasion == onPrompt && e.answersAside():
		return state.QuestionDialog, e.codexAsidesInChat()
	case occasion == onPrompt && h.Client == "codex":
		return state.PlanDialog, e.codexPlanInChat()
	}
	return "", nil
}

// asking is how far a dialog has come in yourcall.
type asking int

const (
	unposted asking = iota
	// posted leaves the answer to the client's dialog.
	posted
	// answered means that the hook has written its output.
	answered
	// cancelled means that the person has ended the turn instead, as with Esc.
	cancelled
)

// ask puts a dialog before the person and, if they answer here first, writes the hook's output.
func (h Handler) ask(ctx context.Context, e Event, d dialog, out io.Writer) (result asking, err error) {
	agent, ref, err := h.place(e)
	if err != nil {
		return unposted, err
	}
	posting, err := h.Store.PostDialog(ref, state.DialogRequest{
		Kind: d.kind, Client: h.Client, Conversation: e.Conversation, Agent: agent,
		Posts: d.posts, Names: d.names, Waits: d.answer != nil, Turn: d.turn,
	})
	if err != nil {
		return unposted, err
	}
	defer func() {
		if d.hides && result == posted {
			err = errors.Join(err, posting.HandBack())
		}
		err = errors.Join(err, posting.Close())
	}()
	if d.kind == state.PlanDialog || h.Builtin == BuiltinAll {
		if open, _, _ := h.Summon(h.terminal(e), posting.Session, posting.Threads); !open && d.hides {
			return posted, nil // The person would see the question nowhere.
		}
	}
	if d.answer == nil {
		return posted, nil
	}

	began := time.Now()
	answers, interrupted := h.await(ctx, e, d, posting)
	if interrupted && agent.ID != "" {
		// The turn is over, and no event will say so.
		err = h.Store.UpdateHooks(agent.ID, func(record *state.Hooks) {
			if record.At.Before(began) {
				endTurn(record, h.Client, false)
			}
		})
	}
	if interrupted {
		return cancelled, err
	}
	if answers == nil {
		return posted, nil
	}
	output, gave := d.answer(answers)
	if output == nil {
		return posted, nil
	}
	result = posted
	err = posting.Deliver(answers, gave, func() error {
		result = answered
		return json.NewEncoder(out).Encode(output)
	})
	return result, err
}

// await returns the person's answers, or none once the dialog is over or has to show.
// Interrupted means that they have ended the turn instead, as with Esc.
func (h Handler) await(ctx context.Context, e Event, d dialog, posting *state.Posting) (answers []state.DialogAnswer, interrupted bool) {
	ref := posting.Session.Ref
	parent := os.Getppid()
	unseen := h.watchViews(e, ref.Project)
	answers = posting.Await(ctx, func() bool {
		var over bool
		var inChat []state.ChatAnswer
		if d.over != nil {
			over, inChat = d.over()
		}
		if len(inChat) > 0 {
			_ = h.Store.AnsweredInChat(ref, e.Conversation, d.kind, inChat) // Failing that, the threads are withdrawn.
		}
		interrupted = over && len(inChat) == 0
		return over || os.Getppid() != parent || d.hides && unseen()
	})
	return answers, interrupted || ctx.Err() != nil
}

// watchViews returns a function that reports whether the project has been left without a view.
func (h Handler) watchViews(e Event, project string) (unseen func() bool) {
	// A look may have to ask tmux, so it is not taken at every change of a file.
	const browserStart, reload, lookEvery = 30 * time.Second, 3 * time.Second, 900 * time.Millisecond
	terminal := sync.OnceValue(func() int { return h.terminal(e) })
	deadline := time.Now().Add(browserStart)
	var looked time.Time
	return func() bool {
		if time.Since(looked) < lookEvery {
			return false
		}
		looked = time.Now()
		if h.Viewed(terminal(), project) {
			deadline = time.Now().Add(reload)
		}
		return time.Now().After(deadline)
	}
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
