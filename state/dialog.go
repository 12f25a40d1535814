package state

import (
	"fmt"
	"slices"
	"strings"

	"github.com/yourcall-mcp/yourcall/state/internal/liveness"
)

// ApproveAndAcceptEdits is the choice on a client's plan that also changes its permission mode.
const ApproveAndAcceptEdits = "Approve and accept edits"

// UseDialog is the choice that ends a hook's wait, so that the client shows its own dialog.
const UseDialog = "Use the agent's own dialog"

// DialogKind is what a client's own dialog asks for.
type DialogKind string

// The kinds of dialog.
const (
	PlanDialog     DialogKind = "plan"
	QuestionDialog DialogKind = "question"
)

// Dialog ties a thread to a plan or a question that the agent put in its client's own
// dialog. The person may answer in either place, and the first answer wins.
type Dialog struct {
	Kind DialogKind `json:"kind,omitempty"`
	// Client is the agent's, and Conversation that client's id for the conversation.
	Client       string `json:"client,omitempty"`
	Conversation string `json:"conversation,omitempty"`
	// Name tells the questions of one dialog apart.
	Name string `json:"name,omitempty"`
	// Hook is the id of the hook that waits to answer the dialog. For as long as that
	// process lives, the thread's feedback is kept for it, and goes to no agent.
	Hook string `json:"hook,omitempty"`
	// Turn is set on a question that the agent does not wait for, and is the client's id for the turn that asked it.
	Turn string `json:"turn,omitempty"`
	// After counts the messages that the thread had when the dialog opened.
	After int `json:"after,omitempty"`
	// Gave is a hash of what the hook answered, until the client has told which answer it took.
	Gave string `json:"gave,omitempty"`

	unknown
}

// awaited reports whether a living hook waits for t's answer.
func (s *Store) awaited(t *Thread) bool {
	return t != nil && s.hookWaits(t.Dialog.Hook)
}

func (s *Store) hookWaits(hook string) bool {
	return safeID(hook) && liveness.Alive(s.home.Dialogs(hook))
}

// sinceDialog returns what the person has sent on t since its dialog opened.
func (t *Thread) sinceDialog() []Message {
	return slices.DeleteFunc(slices.Clone(t.Messages[min(max(t.Dialog.After, 0), len(t.Messages)):]), func(m Message) bool { return m.By != PersonSide })
}

// answersDialog reports whether t has a sent answer for its dialog.
func (t *Thread) answersDialog() bool {
	return !t.pending() && slices.ContainsFunc(t.sinceDialog(), Message.says)
}

// handsBack reports whether the person has asked for the client's own dialog.
func (t *Thread) handsBack() bool {
	return slices.ContainsFunc(t.sinceDialog(), func(m Message) bool { return slices.Contains(m.Choices, UseDialog) })
}

// ofHook returns the threads that a hook waits for. One that was asked again has passed that on.
func (s *Session) ofHook(hook string) []*Thread {
	return slices.DeleteFunc(slices.Clone(s.Threads), func(t *Thread) bool { return t.Dialog.Hook != hook || t.AskedAgain != "" })
}

// DialogNote tells the person what the agent's own dialog still waits for, or is "" if t is in none.
func (s *Session) DialogNote(t *Thread) string {
	if t.Dialog.Hook == "" || t.AskedAgain != "" {
		return ""
	}
	var missing []string
	for _, other := range s.ofHook(t.Dialog.Hook) {
		if other.ID != t.ID && !other.answersDialog() {
			missing = append(missing, string(other.ID))
		}
	}
	switch others := strings.Join(missing, ", "); {
	case len(missing) > 0 && t.answersDialog():
		return fmt.Sprintf("%s gets this once you have also answered %s.", t.Dialog.Client, others)
	case len(missing) > 0:
		return fmt.Sprintf("%s is waiting for this and for %s.", t.Dialog.Client, others)
	}
	return t.Dialog.Client + " is waiting for this."
}

// ByHand says that the browser's call that it is in comes from a
// signed-in page and not from a script. Only such a send, or the pane's, can change
// a client's permission mode.
type ByHand struct{}

var _ Action = ByHand{}

func (ByHand) do(a *acting) error {
	a.byHand = true
	return nil
}
