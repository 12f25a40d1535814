// Package queue takes what the person does to the disk, in order and off the key path, and reports what is there then.
package queue

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/lists"
	"github.com/yourcall-mcp/yourcall/state/present"
)

// Store is what the queue needs of a [state.Store].
type Store interface {
	Watch(context.Context) <-chan struct{}
	Load(state.Ref) (*state.Snapshot, error)
	LoadInbox(also state.Ref, last *state.Inbox) *state.Inbox
	Widen(*state.Session, state.Filter) (*state.Session, error)
	Whereabouts(project string) state.Whereabouts
	AddViewer(view state.View, project string) (remove func(), err error)
	Precedents(*state.Snapshot) state.Precedents
	Preview(*state.Snapshot, state.View, ...state.Action) (*state.Outcome, error)
	Do(state.Ref, state.View, ...state.Action) (*state.Outcome, error)
}

// Job is one step of work on the files. A job with only a session opens it.
type Job struct {
	Session state.Ref
	// Inbox is set if the session is shown as one of the inbox's.
	Inbox bool
	Text  *TextChange
	Parts []state.Part
	// Filter is the list's, which decides what comes back from the archive.
	Filter string
	// Prepare makes actions that need I/O of their own.
	Prepare func() ([]state.Action, error)
	// Then is for Update, once the actions or some of the parts are on disk. It returns a mode's action.
	Then func(state.Outcomes) any
}

// Report is how things stand on disk after the first Done jobs.
type Report struct {
	Done  int
	Snap  *state.Snapshot
	Inbox *state.Inbox
	Place state.Whereabouts
	// Precedents are those of each session, by its id.
	Precedents map[string]state.Precedents
	LoadErr    error // the session cannot be read
	Unsaved    error // typed text is only in memory
	Finished   []finished
}

type finished struct {
	Job
	Outcomes state.Outcomes
	Err      error
}

// Queue does the pane's jobs in order, off the key path, and reloads the
// session when its files change.
type Queue struct {
	store Store
	wake  chan struct{}
	// Stepped receives after each look at the files.
	Stepped chan struct{}

	mu   sync.Mutex
	jobs []Job

	// The rest belongs to whoever calls Step.
	// reads is the last job, which says what to go on reading.
	reads Job
	// leaveInbox ends the pane's counting as a view of every project.
	leaveInbox func()
	// aged is when the inbox's ages were last drawn.
	aged    time.Time
	last    Report
	widened widened
	// unsaved are texts that the disk refused. They are tried again at every step.
	unsaved []unsavedText
}

type unsavedText struct {
	session state.Ref
	TextChange
	err error
}

// New returns a queue that reads that session, alone or as one of the inbox's.
func New(store Store, session state.Ref, inbox bool) *Queue {
	return &Queue{store: store, reads: Job{Session: session, Inbox: inbox}, wake: make(chan struct{}, 1), Stepped: make(chan struct{}, 1)}
}

// Add never blocks, however far behind the disk is.
func (q *Queue) Add(j Job) {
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

// Run works until ctx ends. Jobs may be left then; see Finish.
func (q *Queue) Run(ctx context.Context, report func(Report)) {
	hints := q.store.Watch(ctx)
	for {
		if s, news := q.Step(); news {
			report(s)
		}
		nudge(q.Stepped)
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

// Step does the jobs that wait and reads the session. It reports whether there is any news.
func (q *Queue) Step() (Report, bool) {
	q.mu.Lock()
	jobs := q.jobs
	q.jobs = nil
	q.mu.Unlock()

	q.saveTexts()
	s := Report{Done: q.last.Done + len(jobs)}
	for _, j := range jobs {
		outcomes, err := q.do(j)
		if err != nil || j.Then != nil {
			s.Finished = append(s.Finished, finished{j, outcomes, err})
		}
	}
	s.Place = q.store.Whereabouts(q.reads.Session.Project)
	q.countAsInbox(q.reads.Inbox)
	if q.reads.Inbox {
		s.Inbox = q.store.LoadInbox(q.reads.Session, q.last.Inbox)
		s.Snap, s.LoadErr = s.Inbox.Of(q.reads.Session.ID), s.Inbox.Err
	} else {
		s.Snap, s.LoadErr = q.load()
	}
	if s.Snap == nil {
		s.Snap = &state.Snapshot{Session: &state.Session{Ref: q.reads.Session}, Drafts: new(state.Drafts)}
		if q.last.Snap != nil && q.last.Snap.ID == q.reads.Session.ID {
			s.Snap = q.last.Snap
		}
	}
	s.Precedents = map[string]state.Precedents{}
	all := cmp.Or(s.Inbox, state.InboxOf(s.Snap))
	for _, snap := range all.Sessions {
		s.Precedents[snap.ID] = q.store.Precedents(snap)
	}
	if len(q.unsaved) > 0 {
		s.Unsaved = q.unsaved[0].err
	}
	old := q.last
	q.last = s
	news := len(jobs) > 0 || !s.Snap.Same(old.Snap) || s.Place != old.Place || q.inboxNews(s.Inbox, old.Inbox) ||
		!maps.Equal(s.Precedents, old.Precedents) || fmt.Sprint(s.LoadErr, s.Unsaved == nil) != fmt.Sprint(old.LoadErr, old.Unsaved == nil)
	all = q.withUnsaved(all.With(s.Snap))
	s.Snap = all.Of(s.Snap.ID)
	if s.Inbox != nil {
		s.Inbox = all
	}
	return s, news
}

func (q *Queue) countAsInbox(on bool) {
	if on && q.leaveInbox == nil {
		q.leaveInbox, _ = q.store.AddViewer(state.Terminal, "") // Without it an agent opens one pane too many.
	} else if !on && q.leaveInbox != nil {
		q.leaveInbox()
		q.leaveInbox = nil
	}
}

// inboxNews reports whether the inbox has changed, or the ages that it shows may have.
func (q *Queue) inboxNews(now, before *state.Inbox) bool {
	if now.Same(before) && (now == nil || time.Since(q.aged) < present.AgesLast) {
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
func (q *Queue) load() (*state.Snapshot, error) {
	snap, err := q.store.Load(q.reads.Session)
	if err != nil {
		return nil, err
	}
	if q.widened.from != snap.Session || q.widened.filter != q.reads.Filter {
		filter, _ := state.ParseFilter(q.reads.Filter) // A half-typed term is left out; the prompt says so.
		wide, err := q.store.Widen(snap.Session, filter)
		if err != nil {
			return nil, err
		}
		q.widened = widened{snap.Session, wide, q.reads.Filter}
	}
	snap.Session = q.widened.to
	return snap, nil
}

// withUnsaved puts into the sessions the texts that the disk refused, so that they stay on screen.
func (q *Queue) withUnsaved(in *state.Inbox) *state.Inbox {
	for _, u := range q.unsaved {
		if snap := in.Of(u.session.ID); snap != nil {
			if outcome, err := q.store.Preview(snap, state.Terminal, u.Actions()...); err == nil {
				in = in.With(outcome.Snapshot)
			}
		}
	}
	return in
}

func (q *Queue) do(j Job) (state.Outcomes, error) {
	q.reads = j
	if j.Text != nil {
		same := func(u unsavedText) bool { return u.session.ID == j.Session.ID && u.Slot == j.Text.Slot }
		if i := slices.IndexFunc(q.unsaved, same); i >= 0 {
			q.unsaved[i].To = j.Text.To
		} else {
			q.unsaved = append(q.unsaved, unsavedText{session: j.Session, TextChange: *j.Text})
		}
		q.saveTexts()
	}
	if j.Prepare != nil {
		actions, err := j.Prepare()
		if err != nil || len(actions) == 0 {
			return nil, err
		}
		j.Parts = []state.Part{{Session: j.Session, Actions: actions}}
	}
	return state.DoParts(j.Parts, func(p state.Part) (*state.Outcome, error) {
		// Nothing may overtake unsaved words: a send would leave without them.
		for _, u := range q.unsaved {
			if u.session.ID == p.Session.ID {
				return nil, u.err
			}
		}
		return q.store.Do(p.Session, state.Terminal, p.Actions...)
	})
}

func (q *Queue) saveTexts() {
	for i := range q.unsaved {
		u := &q.unsaved[i]
		_, u.err = q.store.Do(u.session, state.Terminal, u.Actions()...)
		if errors.Is(u.err, state.ErrNotFound) {
			// The thread has gone, with a session that was removed. The note can still hold the words.
			u.Slot = Slot{}
			_, u.err = q.store.Do(u.session, state.Terminal, u.Actions()...)
		}
	}
	q.unsaved = slices.DeleteFunc(q.unsaved, func(u unsavedText) bool { return u.err == nil })
}

// Finish does the jobs that are left once Run has returned. It returns, also in its error,
// whatever text could not be saved, so that the person still has their words.
func (q *Queue) Finish() (unsaved []string, err error) {
	s, _ := q.Step()
	q.countAsInbox(false)
	errs := lists.Map(s.Finished, func(f finished) error { return f.Err })
	for _, u := range q.unsaved {
		unsaved = append(unsaved, u.To)
		errs = append(errs, fmt.Errorf("%w\nThis is what you had written:\n%s", u.err, u.To))
	}
	return unsaved, errors.Join(errs...)
}

// Slot is where a text is kept: a reply, a comment, the note, the question or a jotting.
type Slot struct {
	Thread  state.ThreadID `json:"thread,omitempty"`
	Anchor  string         `json:"anchor,omitempty"`
	Jotting string         `json:"jotting,omitempty"`
}

// Read returns the text that is there.
func (p Slot) Read(drafts *state.Drafts) string {
	if p.Jotting != "" {
		return drafts.Jottings[p.Jotting]
	}
	text, _ := drafts.Of(p.Thread).TextAt(p.Anchor)
	return text
}

// TextChange is the person's edit of one text. It names the text that it
// started from and no revision, because that text may itself still be in the queue.
type TextChange struct {
	Slot
	From, To string
	Seen     int
	// Beside is the thread that the note was written beside, if any.
	Beside state.ThreadID
	Burst  state.InBurst
}

// Actions returns those that make the change.
func (c TextChange) Actions() []state.Action {
	if c.Jotting != "" {
		return []state.Action{state.Jot{Key: c.Jotting, Text: c.To}}
	}
	return []state.Action{c.Burst, state.Edit{Thread: c.Thread, Anchor: c.Anchor, From: c.From, To: c.To, Seen: c.Seen}, state.Beside{Thread: c.Beside}}
}
