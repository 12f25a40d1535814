package tui

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/tui/host"
	"github.com/yourcall-mcp/yourcall/tui/internal/field"
	"github.com/yourcall-mcp/yourcall/tui/internal/look"
	"github.com/yourcall-mcp/yourcall/tui/internal/page"
	"github.com/yourcall-mcp/yourcall/tui/internal/queue"
)

// model is the whole pane. Only Update changes it.
type model struct {
	Options
	look.Palette
	width, height int
	now           func() time.Time
	// saveAfter is the longest that a typed character waits for its write.
	saveAfter time.Duration
	// keyWait is how long a key that cannot be undone waits for more letters.
	keyWait time.Duration

	queue *queue.Queue
	// queued counts the jobs given to the queue. Until it has done them all, snap is a preview.
	queued int
	snap   *state.Snapshot
	// inbox is nil unless it is on screen; see inbox.go. beforeInbox is the session that it was opened from.
	inbox       *state.Inbox
	beforeInbox state.Ref

	place   state.Whereabouts
	loadErr error
	unsaved error
	// While waiting, for a session or a menu's items to be read, input is held so that it keeps its order.
	waiting, opening bool
	held             []tea.Msg
	// pressed is the key that is being dispatched.
	pressed tea.Msg

	sessions sessions
	threads  threadList
	reading  reading
	pages    page.Maker
	keyGuard keyGuard
	typing   typing
	// clicked is the last click, and clickedAt its time.
	clicked   tea.Mouse
	clickedAt time.Time

	// drift says which files of the review on screen have changed since its round, as driftWatch has found.
	drift      string
	driftWatch *state.DriftWatch

	// drewThread is set once a thread has been drawn whole.
	drewThread bool

	// reviewsScroll is set if the person wants wide code in reviews not to wrap.
	reviewsScroll bool

	mode mode
	// answered is the thread that a key last answered, and written the editor last closed.
	answered state.Item
	written  *writing
	// started is the review that the person last started.
	started state.ThreadID
	notice  notice
	// leaving is set once the person has been told that quitting leaves text unsaved.
	leaving bool

	cmds []tea.Cmd
}

// mode is what the keys mean for now: the list, the review, a prompt. Its scope
// picks its rows of the key table. It may also be a [cover], a [panel], an [asker] or a [typist].
type mode interface{ scope() scope }

// cover is a mode that takes the place of the list and the thread.
type cover interface {
	draw(m *model, width, height int) []string
}

// panel is a mode with lines of its own above the footer. The cursor, if any, is relative to them.
type panel interface {
	panel(m *model, width, most int) (lines []string, cursor *tea.Cursor)
}

// asker is a mode that waits for one key, under a question.
type asker interface{ question() string }

// typist is a mode whose field gets pastes, and the keys that no row claims.
type typist interface {
	input() *field.Field
	typed(m *model)
}

// notice is a line for the person. It stays until their next key.
type notice struct {
	text string
	bad  bool
}

// result is a command's outcome, as a change to make in Update.
type result func(*model)

func newModel(o Options) *model {
	m := &model{Options: o, Palette: look.ForTheme(o.Theme), now: time.Now, saveAfter: 100 * time.Millisecond, keyWait: letterGap,
		queue: queue.New(o.Store, o.Session, o.Inbox), mode: browsing{}}
	m.pages.Texts, m.pages.Store = o.Store.Texts, o.Store
	first, _ := m.queue.Step()
	m.adopt(first)
	m.loadMarkdownStyle()
	if m.snap.Thread(o.Focus) != nil {
		m.moveTo(o.Focus)
		m.reading.filled = onReview(m)
	}
	return m
}

func (m *model) Init() tea.Cmd {
	if m.AsksTerminal(m.Options.Theme) {
		return tea.RequestBackgroundColor
	}
	return nil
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
	cmds := m.cmds
	m.cmds = nil
	return m, tea.Batch(cmds...)
}

// scope is that of the mode, where the list and the text are told apart.
func (m *model) scope() scope {
	if in := m.mode.scope(); in != inList || !m.reading.cursor.on {
		return in
	}
	return inText
}

// holdsInput reports whether keys must wait. Those of the text wait for its page, so they work at any speed.
func (m *model) holdsInput() bool {
	return m.waiting || m.scope()&(inText|inJump|inSearch) != 0 && !m.reading.ready
}

func (m *model) handle(msg tea.Msg) {
	key, pressed := msg.(tea.KeyPressMsg)
	if _, pasted := msg.(tea.PasteMsg); m.holdsInput() && (pasted || pressed && key.String() != "ctrl+c") {
		m.held = append(m.held, msg)
		return
	}
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		m.width, m.height = msg.Width, msg.Height
	case tea.BackgroundColorMsg:
		if m.AsksTerminal(m.Options.Theme) {
			m.Palette = look.New(msg.IsDark(), m.Palette.Theme.NoColor)
		}
	case tea.KeyPressMsg:
		m.press(msg)
	case tea.PasteMsg:
		m.runWaitingKey()
		m.paste(msg.Content)
	case tea.MouseMsg:
		m.mouse(msg)
	case queue.Report:
		m.sync(msg)
	case listed:
		m.list(msg)
	case result:
		msg(m)
	}
}

// later runs work off the key path, and then its result in Update.
func (m *model) later(work func() result) {
	m.cmds = append(m.cmds, func() tea.Msg {
		if r := work(); r != nil {
			return r
		}
		return nil
	})
}

// report runs work off the key path, and shows its line or its error.
func (m *model) report(work func() (line string, err error)) {
	m.later(func() result {
		line, err := work()
		if err != nil {
			return failure(err)
		}
		return func(m *model) { m.say("%s", line) }
	})
}

func failure(err error) result { return func(m *model) { m.complain(err) } }

func (m *model) say(format string, a ...any) { m.notice = notice{text: fmt.Sprintf(format, a...)} }

func (m *model) complain(err error) { m.notice = notice{err.Error(), true} }

func (m *model) enqueue(j queue.Job) {
	if j.Session.ID == "" {
		j.Session, j.Inbox = m.snap.Ref, m.inbox != nil
	}
	if j.Session.ID == m.snap.ID {
		j.Filter = m.threads.filter
	}
	m.queued++
	m.queue.Add(j)
}

// do shows the actions' effect at once and queues them. If a rule refuses
// them, it says why and returns nil.
func (m *model) do(actions ...state.Action) *state.Outcome { return m.doThen(nil, actions...) }

func (m *model) doThen(then func(*model, *state.Outcome), actions ...state.Action) *state.Outcome {
	outcome := m.preview(actions...)
	if outcome != nil {
		j := queue.Job{Actions: actions}
		if then != nil {
			j.Then = func(o *state.Outcome) { then(m, o) }
		}
		m.enqueue(j)
	}
	return outcome
}

func (m *model) preview(actions ...state.Action) *state.Outcome {
	if outcomes := m.previewParts([]state.Part{{Session: m.snap.Ref, Actions: actions}}, nil); outcomes != nil {
		return outcomes[0]
	}
	return nil
}

// doParts is [model.doThen] for what may concern several sessions. It takes the results of the rule that made the parts.
func (m *model) doParts(then func(state.Outcomes), parts []state.Part, refusal error) state.Outcomes {
	outcomes := m.previewParts(parts, refusal)
	if outcomes != nil {
		m.enqueue(queue.Job{Parts: parts, ThenAll: then})
	}
	return outcomes
}

func (m *model) previewParts(parts []state.Part, refusal error) state.Outcomes {
	before := m.all()
	outcomes, err := state.DoParts(parts, func(p state.Part) (*state.Outcome, error) {
		return m.Store.Preview(before.Of(p.Session.ID), state.Terminal, p.Actions...)
	})
	if err = cmp.Or(refusal, err); err != nil {
		m.complain(err)
	}
	for _, o := range outcomes {
		m.show(o.Snapshot)
	}
	if len(outcomes) > 0 && outcomes[0].Step != "" && !slices.Contains(before.Steps(), outcomes[0].Step) {
		m.typing.noteStep(len(m.all().Steps()))
	}
	return outcomes
}

func (m *model) sync(s queue.Report) {
	opened := m.opening && s.Done == m.queued
	if s.Done == m.queued {
		m.adopt(s)
	}
	var failed error
	for _, f := range s.Finished {
		if failed = cmp.Or(failed, f.Err); f.ThenAll != nil && len(f.Outcomes) > 0 {
			f.ThenAll(f.Outcomes)
		} else if f.Err == nil {
			f.Then(f.Outcome())
		}
	}
	if failed != nil {
		m.complain(failed)
	}
	if d := m.decisionsShown(); d != nil {
		d.load(m, func(*model) {})
	}
	if opened {
		m.release()
	}
}

// release ends a wait. Update then takes the input that was held meanwhile.
func (m *model) release() { m.waiting, m.opening = false, false }

// adopt takes up what the files say.
func (m *model) adopt(s queue.Report) {
	failing := m.unsaved != nil
	var (
		old *state.Inbox
		was *state.Thread
		at  state.Item
	)
	if m.snap != nil {
		old, was, at = m.all(), m.current(), m.here()
	}
	another := at.Session != s.Snap.ID || (m.inbox == nil) != (s.Inbox == nil)
	m.place, m.loadErr, m.unsaved, m.inbox = s.Place, s.LoadErr, s.Unsaved, s.Inbox
	if another {
		m.threads, m.reading, m.answered, m.written, m.notice = threadList{}, reading{}, state.Item{}, nil, notice{}
		m.snap = s.Snap
		m.relist()
		m.moveToFirstNeed()
		m.refold()
		m.fillIfAlone()
		if m.keyGuard.following {
			m.keyGuard.following = false
			m.guardKeys(nil, was == nil || m.keyGuard.resting)
		}
		return
	}
	m.show(s.Snap)
	// An empty review gives way if it was emptied from elsewhere, or if there is something new to answer.
	if m.scope() == inReview && !hasDrafts(m) && (len(old.Staged()) > 0 || m.all().Unanswered() > old.Unanswered()) {
		m.browse()
	}
	m.noteArrivals(old, was, at)
	if w, ok := m.mode.(*writing); ok {
		w.takeUp(m)
	} else if m.unsaved != nil && !failing && m.written != nil {
		m.mode = m.written // The words go back on screen, with the error.
	}
}

// show puts a session that is on screen there as it is now.
func (m *model) show(snap *state.Snapshot) {
	relist := snap.Session != m.snap.Session || m.inbox != nil
	if m.inbox != nil {
		m.inbox = m.inbox.With(snap)
	}
	if snap.ID == m.snap.ID {
		m.snap = snap
	}
	if relist {
		m.relist()
	}
}

func (m *model) quit() {
	if m.unsaved != nil && !m.leaving {
		m.leaving = true
		m.say("Your text is not saved. Quit again to leave anyway; it is then shown and copied.")
		return
	}
	m.cmds = append(m.cmds, tea.Quit)
}

// suspend waits for the queue: a process stopped in a write would keep the agent out of the session.
func (m *model) suspend() {
	if !host.CanSuspend() {
		return // Nothing could resume it.
	}
	m.saveText()
	m.enqueue(queue.Job{Then: func(_ *state.Outcome) { m.cmds = append(m.cmds, tea.Suspend) }})
}

// open moves to another session. Keys wait until it has been read.
func (m *model) open(ref state.Ref) {
	if m.mode = (browsing{}); ref.ID != m.snap.ID || m.inbox != nil {
		m.waiting, m.opening = true, true
		m.enqueue(queue.Job{Session: ref})
	}
}
