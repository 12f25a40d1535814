package tui

import (
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/tui/internal/editor"
	"github.com/yourcall-mcp/yourcall/tui/internal/look"
	"github.com/yourcall-mcp/yourcall/tui/internal/mode"
	"github.com/yourcall-mcp/yourcall/tui/internal/queue"
	"github.com/yourcall-mcp/yourcall/tui/internal/render"
)

// model is the pane's shell. Only Update changes it.
type model struct {
	*mode.Context
	options *Options
	// resting is the screen under the modes.
	resting *resting
	modes   mode.Stack
	notice  notice
	typing  typing
	// staged is set once the burst of keys has made something to undo.
	staged bool
	// tick is [tea.Tick], which tests replace.
	tick func(time.Duration, func(time.Time) tea.Msg) tea.Cmd
	cmds []tea.Cmd

	queue *queue.Queue
	// queued counts the jobs given to the queue, and reads is the last of them, which says what it goes on reading.
	queued  int
	reads   queue.Job
	place   state.Whereabouts
	loadErr error
	// written is the editor last closed, and leaving is set once the person has been told that quitting leaves text unsaved.
	written *editor.Editor
	leaving bool

	// While waiting, for a session or a menu's items to be read, input is held so that it keeps its order.
	waiting, opening bool
	held             []tea.Msg
	// pressed is the key that is being dispatched.
	pressed press
	// clicked is the last click, and clickedAt its time.
	clicked   tea.Mouse
	clickedAt time.Time
}

// notice is a line for the person. It stays until their next key.
type notice struct {
	text string
	bad  bool
}

// The actions that only the resting screen asks for.
type (
	// openSession goes to the job's session. Keys wait until it has been read.
	openSession queue.Job
	quit        struct{}
)

func newModel(o Options) *model {
	m := &model{
		options: &o, Context: &mode.Context{Palette: look.ForTheme(o.Theme), Now: time.Now},
		tick: tea.Tick, queue: queue.New(o.Store, o.Session, o.Inbox),
	}
	m.Pages.Texts, m.Pages.ImagePath = o.Store.Texts, o.Store.ImagePath
	m.Pages.Keys = o.Keys
	m.resting = newResting(m.Context, m.options, &m.modes)
	first, _ := m.queue.Step()
	m.adopt(first)
	var badStyle error // It is only complained of: the questions matter more than their colours.
	m.Pages.Prose, badStyle = render.LoadProseStyle(o.MarkdownStyle)
	m.perform(badStyle)
	if len(o.Problems) > 0 {
		m.notice = notice{o.Problems[0], true}
	}
	m.resting.focus(o.Focus)
	return m
}

// Init reads and draws the first screen, if its size is known, so that it comes in one piece.
// The renderer has started by now, and so this takes no longer than its wait for the first frame.
func (m *model) Init() tea.Cmd {
	m.resting.reader.FirstFrame = m.Width > 0
	m.arrange()
	if m.AsksTerminal(m.options.Theme) {
		m.cmds = append(m.cmds, tea.RequestBackgroundColor)
	}
	return m.takeCmds()
}

func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	m.handle(msg)
	m.arrange()
	for len(m.held) > 0 && !m.holdsInput() {
		next := m.held[0]
		m.held = m.held[1:]
		m.handle(next)
		m.arrange()
	}
	return m, m.takeCmds()
}

func (m *model) takeCmds() tea.Cmd {
	all := tea.Batch(m.cmds...)
	m.cmds = nil
	return all
}

func (m *model) handle(msg tea.Msg) {
	if key, pressed := msg.(tea.KeyPressMsg); pressed {
		msg = press{inLatin(key), m.Now()}
	}
	key, pressed := msg.(press)
	interrupts := pressed && slices.Contains(m.Pages.Keys.Of("interrupt"), key.String())
	if _, pasted := msg.(tea.PasteMsg); m.holdsInput() && (pasted || pressed && !interrupts) {
		m.held = append(m.held, msg)
		return
	}
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		m.Width, m.Height = msg.Width, msg.Height
	case tea.BackgroundColorMsg:
		if m.AsksTerminal(m.options.Theme) {
			m.Palette = look.New(msg.IsDark(), m.Theme.NoColor)
		}
	case press:
		m.press(msg)
	case tea.PasteMsg:
		m.paste(msg.Content)
	case tea.MouseMsg:
		m.mouse(msg)
	case queue.Report:
		m.sync(msg)
	case listed:
		m.perform(m.resting.others.take(msg))
	case calling:
		m.perform(m.resting.others.hear(msg))
	case mode.Result:
		m.perform(msg.Action)
	}
}

// perform does an action, and reports false if a rule refused it.
func (m *model) perform(action mode.Action) bool {
	switch a := action.(type) {
	case nil:
	case mode.Steps:
		return !slices.ContainsFunc(a, func(step mode.Action) bool { return !m.perform(step) })
	case func():
		a()
	case func() mode.Action:
		return m.perform(a())
	case mode.IfOpen:
		return !slices.Contains(m.modes, a.Mode) || m.perform(a.Action)
	case tea.Cmd:
		m.cmds = append(m.cmds, a)
	case mode.After:
		m.cmds = append(m.cmds, m.tick(a.Delay, func(time.Time) tea.Msg { return mode.Result{Action: a.Action} }))
	case error:
		m.notice = notice{a.Error(), true}
	case mode.Sentence:
		m.notice = notice{text: m.Pages.Keys.Sprintf(a.Format, a.Args...)}
	case mode.Push:
		m.modes = append(m.modes, a.Mode)
	case mode.Close:
		m.modes = m.modes.Without(a.Mode)
		if w, ok := a.Mode.(*editor.Editor); ok {
			m.written = w
		}
	case mode.Home:
		m.modes = nil
	case mode.Hold:
		m.waiting = bool(a)
	case mode.Again:
		m.held = slices.Insert(m.held, 0, tea.Msg(m.pressed))
	case mode.DropInput:
		m.held = nil
	case mode.Try:
		_, err := m.options.Store.Preview(m.Snap, state.Terminal, a.Action)
		m.perform(err)
		return err == nil
	case mode.Do:
		return m.do(a)
	case queue.Job:
		m.enqueue(a)
	case openSession:
		m.modes = nil
		m.waiting, m.opening = true, true
		m.enqueue(queue.Job(a))
	case help:
		shared, own := m.bindings(m.resting.onScreen)
		return m.perform(m.resting.openHelp(slices.Concat(own, shared)))
	case quit:
		if m.Unsaved == nil || m.leaving {
			return m.perform(tea.Cmd(tea.Quit))
		}
		m.leaving = true
		m.notice = notice{text: "Your text is not saved. Quit again to leave anyway; it is then shown and copied."}
	default:
		return m.perform(m.resting.answer(a))
	}
	return true
}
