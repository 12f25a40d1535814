package mode

import (
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/tui/internal/page"
)

// Action is what a mode asks of the shell. It is one of the types below, or:
//
//   - nil, which does nothing, or an error, which is shown
//   - a func() or a func() Action, which is called when its turn comes
//   - a [tea.Cmd], which runs off the key path
//   - a [queue.Job], whose Then returns an Action
//   - a type of the mode's own package, which the screen that opened the mode answers
type Action = any

// Steps are done in order. A [Do] or a [Try] that is refused ends them.
type Steps []Action

// Sentence is a line for the person, which may name bindings; see [keys.Map.Sprintf]. It stays until their next key.
type Sentence struct {
	Format string
	Args   []any
}

// Say returns a sentence.
func Say(format string, a ...any) Action { return Sentence{format, a} }

// Notice returns a sentence in which nothing is interpreted.
func Notice(line string) Action { return Say("%s", line) }

// Push gives the keys to a mode.
type Push struct{ Mode }

// Close takes a mode off the stack, with all that are above it.
type Close struct{ Mode }

// IfOpen is an action that is dropped if the mode has closed meanwhile.
type IfOpen struct {
	Mode
	Action Action
}

// Home closes every mode, which leaves the list and the thread.
type Home struct{}

// Do shows the effect of the person's actions at once, and queues them. If a rule refuses them, the shell says why.
type Do struct {
	// Actions are for the session under the cursor. Parts take their place where others may be concerned.
	Actions []state.Action
	Parts   []state.Part
	// Then is given the preview, and Saved the outcome once it is on disk. Either may be nil.
	Then, Saved func(state.Outcomes) Action
}

// Act returns a [Do] of one action.
func Act(action state.Action) Do { return Do{Actions: []state.Action{action}} }

// Try is refused if the action would be, and does nothing else. Nobody should type words for a move that cannot be made.
type Try struct{ state.Action }

// Answered notes the thread that a key has last answered.
type Answered state.Item

// After is an action for later.
type After struct {
	Delay  time.Duration
	Action Action
}

// Hold makes input wait, so that it keeps its order, or with false lets it in again.
type Hold bool

// Again has the key that is being dispatched taken once more, by the mode that has the keys then.
type Again struct{}

// DropInput forgets the input that waits.
type DropInput struct{}

// Result is the message with which a command hands an action back.
type Result struct{ Action Action }

// Later runs work off the key path, and then does what it returns. Work must not touch a mode or the [Context].
func Later(work func() Action) tea.Cmd {
	return func() tea.Msg { return Result{work()} }
}

// Await is [Later] for work that input must wait for.
func Await(work func() Action) Action {
	return Steps{Hold(true), Later(func() Action { return Steps{Hold(false), work()} })}
}

// Report runs work off the key path, and shows its line or its error.
func Report(work func() (line string, err error)) Action {
	return Later(func() Action {
		line, err := work()
		if err != nil {
			return err
		}
		return Notice(line)
	})
}

// Draw has the pages' work done off the key path.
func Draw(all []page.Work) (steps Steps) {
	for _, work := range all {
		steps = append(steps, Later(func() Action { return work() }))
	}
	return steps
}
