package state

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/yourcall-mcp/yourcall/state/internal/liveness"
	"github.com/yourcall-mcp/yourcall/state/internal/match"
	"github.com/yourcall-mcp/yourcall/state/internal/refusal"
	"github.com/yourcall-mcp/yourcall/state/lists"
)

const (
	// teamServerID stands for the team server among a session's agents.
	teamServerID = "team"
	// waitForAskers is how long an answer that nobody has fetched stays in the waiting lane.
	waitForAskers = 24 * time.Hour
)

// Desk is a lead's team inbox: it takes one project's questions, and hands out the answers.
// It is safe for concurrent use. However many askers wait, a change is read
// once, and writes that arrive together are made as one.
type Desk struct {
	store *Store
	ref   Ref
	stop  func()

	mu sync.Mutex
	// latest is the session as last seen, or nil while its file is a newer version's.
	// changed is closed when that is replaced.
	latest  *Session
	changed chan struct{}
	queue   []*batchedWrite

	// writing lets one batch run at a time, and guards automatic.
	writing   sync.Mutex
	automatic allowance
}

// batchedWrite is one caller's share of a write. Its rules must change nothing if they refuse.
type batchedWrite struct {
	rules func(*tx) error
	done  bool
	err   error
}

// OpenDesk starts serving a project's [TeamSession]. The caller must close it.
func (s *Store) OpenDesk(project string) (*Desk, error) {
	if err := s.claimPaths(project); err != nil {
		return nil, err
	}
	d := &Desk{store: s, ref: TeamSession(project), changed: make(chan struct{})}
	// The session is made now, so that the lead can open it before anyone has asked.
	var err error
	d.latest, err = s.amend(d.ref, func(x *tx) {
		if !x.Exists() || !x.Closed.IsZero() {
			x.touch()
		}
	})
	if err != nil {
		return nil, err
	}
	if _, err := s.sharedDecisions(project); err != nil {
		return nil, err
	}
	alive, err := s.showAlive(s.home.TeamServers(d.ref.ID+"-"+randomID(6)), time.Minute)
	if err != nil {
		return nil, refusal.NotSaved(err)
	}
	ctx, cancel := context.WithCancel(context.Background())
	hints := s.hub.Subscribe(ctx, s.home.Sessions(), s.home.Decisions())
	var watching sync.WaitGroup
	watching.Go(func() { d.watch(ctx, hints) })
	d.stop = func() {
		cancel()
		watching.Wait()
		_ = alive.Close(true) // The lock is released whatever is reported.
	}
	return d, nil
}

// Close stops taking questions. Its questions stay.
func (d *Desk) Close() { d.stop() }

func (s *Store) teamServerRuns(session *Session) bool {
	return session.isTeam() &&
		slices.ContainsFunc(names(s.home.TeamServers(), session.ID+"-", ""), func(name string) bool { return liveness.Alive(s.home.TeamServers(name)) })
}

func (d *Desk) watch(ctx context.Context, hints <-chan struct{}) {
	var known *decisionFile
	for {
		if session, err := d.store.Read(d.ref); err == nil {
			d.publish(session)
			decisions, err := d.store.sharedDecisions(d.ref.Project)
			if err == nil && decisions != known && d.write(func(x *tx) error { x.resuggest(decisions); return nil }) == nil {
				known = decisions
			}
			if slices.ContainsFunc(session.Threads, (*Thread).unfetched) {
				_ = d.write(func(x *tx) error { x.giveUpOnAskers(); return nil }) // The next hint tries again.
			}
		} else if isNewer(err) {
			d.publish(nil)
		}
		select {
		case <-hints:
		case <-ctx.Done():
			return
		}
	}
}

func (d *Desk) publish(session *Session) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if session != d.latest {
		close(d.changed)
		d.latest, d.changed = session, make(chan struct{})
	}
}

func (d *Desk) last() (*Session, <-chan struct{}) {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.latest, d.changed
}

// write applies rules durably, together with those of every caller that is waiting to.
func (d *Desk) write(rules func(*tx) error) error {
	mine := &batchedWrite{rules: rules}
	d.mu.Lock()
	d.queue = append(d.queue, mine)
	d.mu.Unlock()

	d.writing.Lock()
	defer d.writing.Unlock()
	if mine.done {
		return mine.err
	}
	d.mu.Lock()
	batch := d.queue
	d.queue = nil
	d.mu.Unlock()
	_, err := d.store.update(d.ref, func(x *tx) error {
		for _, e := range batch {
			e.err = e.rules(x)
		}
		return nil
	})
	for _, e := range batch {
		if e.done = true; e.err == nil {
			e.err = err
		}
	}
	return mine.err
}

// resuggest brings the suggestions on pending questions up to date.
func (x *tx) resuggest(decisions *decisionFile) {
	for _, t := range x.Threads {
		if len(t.Questions) > 0 && t.pending() {
			x.suggestAnew(t, decisions)
		}
	}
}

func (x *tx) suggestAnew(t *Thread, decisions *decisionFile) *Thread {
	if c := decisions.suggest(match.Parse(t.wording())); c != t.Team.Suggested {
		t = x.editThread(t)
		if t.Team.Suggested.Decision != "" && t.Team.Suggested.Decision != c.Decision {
			t.Rev++ // A staged answer may be the one that is no longer on offer.
		}
		t.suggest(c)
	}
	return t
}

func (t *Thread) unfetched() bool {
	return len(t.Questions) > 0 && t.Lane() == WaitingLane && !t.AskedBack() && age(t.Answered()) > waitForAskers
}

// giveUpOnAskers resolves answers that nobody came for. Their ids still find them.
func (x *tx) giveUpOnAskers() {
	for _, t := range lists.Where(x.Threads, (*Thread).unfetched) {
		x.editThread(t).Status = Resolved
	}
}

// Asked is what came of a call to [Desk.Ask].
type Asked struct {
	// ID is the asker's secret.
	ID string
	// Thread is set if the question is new to the person, and Session holds it.
	Thread  *Thread
	Session *Session
}

// Ask files a question. One that a standing decision is sure to answer is
// answered; one that is pending already gains an asker. A call is safe to retry.
func (d *Desk) Ask(ask Ask) (Asked, error) {
	q, err := ask.prepare(d.decisions())
	if err != nil {
		return Asked{}, err
	}
	var asked Asked
	err = d.write(func(x *tx) error {
		q.consult(d.decisions()) // A send may have corrected one while this waited for the lock.
		before := x.LastThread
		t, id, err := q.file(x, &d.automatic)
		if asked.ID = id; err == nil && x.LastThread > before && t.Unanswered() {
			asked.Session, asked.Thread = x.Session, t
		}
		return err
	})
	return asked, err
}

func (d *Desk) decisions() *decisionFile {
	decisions, err := d.store.readDecisions(d.ref.Project)
	if err != nil {
		return noDecisions // The person can still answer.
	}
	return decisions
}

// Await returns where a question stands, once there is news of it or after
// timeout. Closing giveUp ends the wait early. Unless ctx has ended, which
// means that nobody will read the result, the asker is marked as told.
func (d *Desk) Await(ctx context.Context, id string, timeout time.Duration, giveUp <-chan struct{}) (Response, error) {
	_, changed := d.last()
	session, err := d.store.Read(d.ref)
	if err != nil {
		return Response{}, err
	}
	t, i, err := d.store.question(session, id)
	if err != nil {
		return Response{}, err
	}
	waiting, stop := context.WithTimeout(ctx, timeout)
	defer stop()
	for waiting.Err() == nil && !t.hasNews(t.Questions[i]) {
		select {
		case <-changed:
			// The watcher's own read may be older than the one above, and lack the question.
			var latest *Session
			latest, changed = d.last()
			if latest == nil {
				if _, err := d.store.Read(d.ref); err != nil {
					return Response{}, err
				}
			} else if !latest.Updated.Before(session.Updated) {
				if now, at, err := d.store.question(latest, id); err == nil {
					session, t, i = latest, now, at
				}
			}
		case <-giveUp:
			stop()
		case <-waiting.Done():
		}
	}
	if ctx.Err() == nil {
		d.tell(session, t, i)
	}
	return t.response(t.Questions[i]), nil
}

// hasNews counts a deferral or a question back once, so that the asker can turn to other work, and can also wait on.
func (t *Thread) hasNews(q Question) bool {
	return !t.pending() || (t.Status == Deferred || t.leadAsks(q) != "") && q.Told < t.spoken()
}

// tell writes that asker i has been handed t as it is in seen. When the last
// asker has the answer, the thread is resolved. The answer matters more than
// the tick, so a failure is not the call's.
func (d *Desk) tell(seen *Session, t *Thread, i int) {
	asker := t.Questions[i].ID
	due := func(f Feedback) bool { return f.To == asker && !f.Handed && f.N <= seen.LastFeedback }
	if t.Questions[i].Told >= t.spoken() && !slices.ContainsFunc(seen.Feedback, due) {
		return
	}
	_ = d.write(func(x *tx) error {
		now, err := x.thread(t.ID)
		if err != nil {
			return err
		}
		now = x.editThread(now)
		now.Questions[i].Told = max(now.Questions[i].Told, len(t.Messages))
		x.editFeedback(due, func(f *Feedback) { f.Handed, f.Undoable = true, false })
		if now.Lane() == WaitingLane && !now.AskedBack() && now.Told() == len(now.Questions) {
			now.Status = Resolved
		}
		return nil
	})
}

// Corrections returns at most a few of the caller's questions whose answer has
// changed or been asked back about since it was told, and marks them as told.
func (d *Desk) Corrections(c Caller) []Response {
	const most = 3
	session, err := d.store.Read(d.ref)
	if err != nil {
		return nil
	}
	var list []Response
	isMine := c.asked()
	for _, t := range session.Threads {
		i := slices.IndexFunc(t.Questions, isMine)
		if i < 0 || len(list) == most || t.Questions[i].Told >= t.spoken() {
			continue
		}
		// An asker that was never told anything has nothing to correct, and fetches its answer itself.
		if r := t.response(t.Questions[i]); r.Correction && (t.Questions[i].Told > 0 || t.Overruled()) || r.LeadAsks != "" && r.Status == QuestionAnswered {
			list = append(list, r)
			d.tell(session, t, i)
		}
	}
	return list
}
