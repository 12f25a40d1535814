package tui

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"sync"
	"syscall"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/term"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/keys"
	"github.com/yourcall-mcp/yourcall/tui/internal/desktop"
	"github.com/yourcall-mcp/yourcall/tui/internal/editor"
	"github.com/yourcall-mcp/yourcall/tui/internal/mode"
	"github.com/yourcall-mcp/yourcall/tui/internal/queue"
	"github.com/yourcall-mcp/yourcall/tui/internal/render"
)

// Options are what [Run] needs. Only Store and Session are required. The
// functions are called off the key path, and must not write to the terminal.
type Options struct {
	Store   *state.Store
	Session state.Ref
	// Focus is the thread that the cursor starts on.
	Focus state.ThreadID
	// Inbox starts on what needs the person in every project, and not on Session.
	Inbox bool
	// Theme is auto, dark or light.
	Theme string
	// MarkdownStyle is one of glamour's styles or the path of a JSON file. Empty, it is the pane's own palette.
	MarkdownStyle string
	Mouse, Bell   bool
	SavedReplies  []string
	Keys          keys.Map
	// Problems are the mistakes in the settings. The pane covers what was printed before it, so it shows the first itself.
	Problems []string
	// OpenBrowser shows a thread in the mirror. Its line is shown to the person.
	OpenBrowser func(state.Ref, state.ThreadID) (line string, err error)
	// OnTurn is called when it becomes the person's turn in a session, or an agent there that is out of sight comes to need them.
	OnTurn func(state.Listing)
	// OnAnswered is called when a send has left nothing to answer, with the ids of the agents that the send answered.
	OnAnswered func(agents []string)
	// ShowAgent takes the person to an agent's terminal.
	ShowAgent func(state.AgentStatus) error
	// TakeWindow has the pane fill its window in the multiplexer, and returns what undoes that. That is nil if there was no more room to take.
	TakeWindow func() (giveBack func(), err error)
	// InSight reports whether the person can see the terminal of a process.
	InSight func(pid int) bool
	// Wake nudges the agents of a session. Its line is shown to the person.
	Wake func(state.Ref) (line string, err error)
}

// Run shows the pane until the person quits, ctx ends, or the process is told
// to end. Whichever it is, what the person had typed is saved first.
func Run(ctx context.Context, o Options) error {
	if !term.IsTerminal(os.Stdout.Fd()) {
		return errors.New("The pane needs a terminal. `yourcall show` prints the same threads.")
	}
	// A read-only home takes no viewer, but its threads can still be read.
	if remove, err := o.Store.AddViewer(state.Terminal, o.Session.Project); err == nil {
		defer remove()
	}
	ctx, stop := signal.NotifyContext(ctx, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()

	notText := editor.Recover(o.Store)
	m := newModel(o)
	if notText != nil {
		m.perform(onceSaved(notText)) // Through the queue, since opening the session clears any earlier notice.
	}
	// At 120 frames a second a key or a post waits 8 ms at most. The renderer sleeps when nothing changes.
	settings := []tea.ProgramOption{tea.WithFPS(120)}
	if term.IsTerminal(os.Stdin.Fd()) {
		settings = append(settings, tea.WithInput(newKeyboard(os.Stdin)))
	}
	program := tea.NewProgram(m, settings...)
	drift := o.Store.Texts.WatchDrift(func() { program.Send(mode.Result{}) })
	defer drift.Close()
	m.resting.reader.Drift = drift
	m.Width, m.Height, _ = term.GetSize(os.Stdout.Fd()) // Without a size, the first screen waits for the terminal's word.
	working, rest := context.WithCancel(ctx)
	var workers sync.WaitGroup
	workers.Go(func() { m.queue.Run(working, func(s queue.Report) { program.Send(s) }) })
	workers.Go(func() { watchSessions(working, o.Store, m.queue.Stepped, program.Send) })
	defer context.AfterFunc(ctx, func() { program.Send(tea.QuitMsg{}) })()

	_, err := program.Run()
	rest()
	workers.Wait()
	m.saveText()
	texts, unsaved := m.queue.Finish()
	m.resting.reader.KeepPlaces()
	m.resting.window.giveBack()
	if len(texts) > 0 {
		desktop.Rescue(ctx, texts)
	}
	if unsaved != nil {
		return unsaved
	}
	if err != nil && ctx.Err() == nil && !errors.Is(err, tea.ErrInterrupted) {
		return fmt.Errorf("The terminal failed: %w. What you staged is saved; run `yourcall` again.", err)
	}
	return nil
}

// CheckMarkdownStyle says what is wrong with a value for [Options.MarkdownStyle], if anything is.
func CheckMarkdownStyle(style string) error {
	_, err := render.LoadProseStyle(style)
	return err
}

// listed is the active sessions of every project.
type listed []state.Listing

// calling is an agent that has come to need the person, at a permission prompt or at the end of a turn.
type calling state.Watched

// watchSessions lists the sessions and the agents after each hint. It has a goroutine of its own
// because a list reads every session, and the one on screen must not wait for that.
func watchSessions(ctx context.Context, store *state.Store, hints <-chan struct{}, report func(tea.Msg)) {
	var last []state.Listing
	began, asked := time.Now(), map[string]time.Time{}
	for {
		select {
		case <-ctx.Done():
			return
		case <-hints:
		}
		if list := store.Active(); last == nil || !slices.Equal(list, last) {
			last = list
			report(listed(list))
		}
		for _, w := range store.Watched() {
			if w.Asked.After(cmp.Or(asked[w.ID], began)) {
				asked[w.ID] = w.Asked
				report(calling(w))
			}
		}
		time.Sleep(20 * time.Millisecond) // A burst of writes becomes one hint.
	}
}

// Clean returns text that is safe to print: control characters and direction
// overrides become visible marks, and line breaks stay.
func Clean(text string) string { return render.Clean(text) }
