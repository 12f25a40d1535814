package tui

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/yourcall-mcp/yourcall/state"
)

// job is one step of work on the files. A job with only a session opens it.
type job struct {
	session state.Ref
	// inbox is set if the session is shown as one of the inbox's.
	inbox   bool
	text    *textChange
	actions []state.Action
	// parts take the place of actions where several sessions may be concerned.
	parts []state.Part
	// filter is the list's, which decides what comes back from the archive.
	filter string
	// prepare makes actions that need I/O of their own.
	prepare func() ([]state.Action, error)
	// then runs in Update once the actions are on disk.
	then func(*model, *state.Outcome)
	// thenAll runs for the parts that are on disk, even if others failed.
	thenAll func(*model, state.Outcomes)
}

// synced is the queue's report: how things stand on disk after the first done jobs.
type synced struct {
	done     int
	snap     *state.Snapshot
	inbox    *state.Inbox
	place    state.Whereabouts
	loadErr  error // the session cannot be read
	unsaved  error // typed text is only in memory
	finished []finished
}

type finished struct {
	job
	outcomes state.Outcomes
	err      error
}

func (f finished) outcome() *state.Outcome {
	if len(f.outcomes) == 0 {
		return nil
	}
	return f.outcomes[0]
}

// queue does the model's jobs in order, off the key path, and reloads the
// session when its files change.
type queue struct {
	store *state.Store
	wake  chan struct{}
	// stepped receives after each look at the files.
	stepped chan struct{}

	mu   sync.Mutex
	jobs []job

	// The rest belongs to whoever calls step.
	session state.Ref
	filter  string
	inbox   bool
	// leaveInbox ends the pane's counting as a view of every project.
	leaveInbox func()
	// aged is when the inbox's ages were last drawn.
	aged    time.Time
	last    synced
	widened widened
	// unsaved are texts that the disk refused. They are tried again at every step.
	unsaved []unsavedText
}

type unsavedText struct {
	session state.Ref
	textChange
	err error
}

func newQueue(store *state.Store, session state.Ref) *queue {
	return &queue{store: store, session: session, wake: make(chan struct{}, 1), stepped: make(chan struct{}, 1)}
}

// add never blocks, however far behind the disk is.
func (q *queue) add(j job) {
	q.mu.Lock()
	q.jobs = append(q.jobs, j)
	q.mu.Unlock()
	nudge(q.wake)
}

func nudge(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

// run works until ctx ends. Jobs may be left then; see finish.
func (q *queue) run(ctx context.Context, report func(synced)) {
	hints := q.store.Watch(ctx)
	for {
		if s, news := q.step(); news {
			report(s)
		}
		nudge(q.stepped)
		// A failed write is itself a hint, so while one is being retried hints would spin.
		hint, retry := hints, (<-chan time.Time)(nil)
		if len(q.unsaved) > 0 {
			hint, retry = nil, time.After(500*time.Millisecond)
		}
		select {
		case <-ctx.Done():
			return
		case <-retry:
		case <-hint:
		case <-q.wake:
		}
	}
}

// step does the jobs that wait and reads the session. It reports whether there is any news.
func (q *queue) step() (synced, bool) {
	q.mu.Lock()
	jobs := q.jobs
	q.jobs = nil
	q.mu.Unlock()

	q.saveTexts()
	s := synced{done: q.last.done + len(jobs)}
	for _, j := range jobs {
		outcomes, err := q.do(j)
		if err != nil || j.then != nil || j.thenAll != nil {
			s.finished = append(s.finished, finished{j, outcomes, err})
		}
	}
	s.place = q.store.Whereabouts(q.session.Project)
	if q.countAsInbox(q.inbox); q.inbox {
		s.inbox = q.store.LoadInbox(q.session, q.last.inbox)
		s.snap, s.loadErr = s.inbox.Of(q.session.ID), s.inbox.Err
	} else {
		s.snap, s.loadErr = q.load()
	}
	if s.snap == nil {
		s.snap = &state.Snapshot{Session: &state.Session{Ref: q.session}, Drafts: new(state.Drafts)}
		if q.last.snap != nil && q.last.snap.ID == q.session.ID {
			s.snap = q.last.snap
		}
	}
	if len(q.unsaved) > 0 {
		s.unsaved = q.unsaved[0].err
	}
	old := q.last
	q.last = s
	news := len(jobs) > 0 || !s.snap.Same(old.snap) || s.place != old.place || q.inboxNews(s.inbox, old.inbox) ||
		fmt.Sprint(s.loadErr, s.unsaved == nil) != fmt.Sprint(old.loadErr, old.unsaved == nil)
	s.snap = q.withUnsaved(s.snap)
	if s.inbox != nil {
		for _, snap := range s.inbox.Sessions {
			if kept := q.withUnsaved(snap); kept != snap {
				s.inbox = s.inbox.With(kept)
			}
		}
		s.inbox = s.inbox.With(s.snap)
	}
	return s, news
}

func (q *queue) countAsInbox(on bool) {
	if on && q.leaveInbox == nil {
		q.leaveInbox, _ = q.store.AddViewer(state.Terminal, "") // Without it an agent opens one pane too many.
	} else if !on && q.leaveInbox != nil {
		q.leaveInbox()
		q.leaveInbox = nil
	}
}

// inboxNews reports whether the inbox has changed, or the ages that it shows may have.
func (q *queue) inboxNews(now, before *state.Inbox) bool {
	if now.Same(before) && (now == nil || time.Since(q.aged) < state.AgesLast) {
		return false
	}
	q.aged = time.Now()
	return true
}

// widened is the last session that had archived threads put back for a filter.
type widened struct {
	from, to *state.Session
	filter   string
}

// load reads the session, with the archived threads that the filter finds.
func (q *queue) load() (*state.Snapshot, error) {
	snap, err := q.store.Load(q.session)
	if err != nil {
		return nil, err
	}
	if q.widened.from != snap.Session || q.widened.filter != q.filter {
		filter, _ := state.ParseFilter(q.filter) // A half-typed term is left out; the prompt says so.
		wide, err := q.store.Widen(snap.Session, filter)
		if err != nil {
			return nil, err
		}
		q.widened = widened{snap.Session, wide, q.filter}
	}
	snap.Session = q.widened.to
	return snap, nil
}

// withUnsaved puts into snap the texts that the disk refused, so that they stay on screen.
func (q *queue) withUnsaved(snap *state.Snapshot) *state.Snapshot {
	for _, u := range q.unsaved {
		if u.session.ID == snap.ID {
			if outcome, err := q.store.Preview(snap, state.Terminal, u.action()); err == nil {
				snap = outcome.Snapshot
			}
		}
	}
	return snap
}

func (q *queue) do(j job) (state.Outcomes, error) {
	q.session, q.filter, q.inbox = j.session, j.filter, j.inbox
	if j.text != nil {
		same := func(u unsavedText) bool { return u.session.ID == j.session.ID && u.place == j.text.place }
		if i := slices.IndexFunc(q.unsaved, same); i >= 0 {
			q.unsaved[i].to = j.text.to
		} else {
			q.unsaved = append(q.unsaved, unsavedText{session: j.session, textChange: *j.text})
		}
		q.saveTexts()
	}
	if j.prepare != nil {
		var err error
		if j.actions, err = j.prepare(); err != nil {
			return nil, err
		}
	}
	if len(j.actions) > 0 {
		j.parts = []state.Part{{Session: j.session, Actions: j.actions}}
	}
	return state.DoParts(j.parts, func(p state.Part) (*state.Outcome, error) {
		// Nothing may overtake unsaved words: a send would leave without them.
		for _, u := range q.unsaved {
			if u.session.ID == p.Session.ID {
				return nil, u.err
			}
		}
		return q.store.Do(p.Session, state.Terminal, p.Actions...)
	})
}

func (q *queue) saveTexts() {
	for i := range q.unsaved {
		u := &q.unsaved[i]
		_, u.err = q.store.Do(u.session, state.Terminal, u.action())
		if errors.Is(u.err, state.ErrNotFound) {
			// The thread has gone, with a session that was removed. The note can still hold the words.
			u.place = place{}
			_, u.err = q.store.Do(u.session, state.Terminal, u.action())
		}
	}
	q.unsaved = slices.DeleteFunc(q.unsaved, func(u unsavedText) bool { return u.err == nil })
}

// finish does the jobs that are left once run has returned. Its error holds
// whatever text could not be saved, so that the person still has their words.
func (q *queue) finish() error {
	s, _ := q.step()
	q.countAsInbox(false)
	var errs []error
	for _, f := range s.finished {
		errs = append(errs, f.err)
	}
	for _, u := range q.unsaved {
		errs = append(errs, fmt.Errorf("%w\nThis is what you had written:\n%s", u.err, u.to))
	}
	return errors.Join(errs...)
}

// place is where a text is kept: a reply, a comment, the note, or a jotting.
type place struct {
	thread  state.ThreadID
	anchor  string
	jotting string
}

func (p place) read(drafts *state.Drafts) string {
	if p.jotting != "" {
		return drafts.Jottings[p.jotting]
	}
	text, _ := drafts.Of(p.thread).TextAt(p.anchor)
	return text
}

// textChange is the person's edit of one text. It names the text that it
// started from and no revision, because that text may itself still be in the queue.
type textChange struct {
	place
	from, to string
	seen     int
}

func (c textChange) action() state.Action {
	if c.jotting != "" {
		return state.Jot{Key: c.jotting, Text: c.to}
	}
	return state.Edit{Thread: c.thread, Anchor: c.anchor, From: c.from, To: c.to, Seen: c.seen}
}
