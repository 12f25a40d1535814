package state

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/yourcall-mcp/yourcall/state/repo"
	"github.com/yourcall-mcp/yourcall/state/text"
	"github.com/yourcall-mcp/yourcall/state/tree"
)

// startAndSave is the part of [Store.ReadFor] that a hook needs for all but reading.
const startAndSave = 150 * time.Millisecond

// span is the stretch of an agent's work whose changes its thread has yet to get.
type span struct {
	// Start names the moment of the work tree that it began at, and Began is its time.
	Start string    `json:"start,omitempty"`
	Began time.Time `json:"began,omitzero"`
	// Open is set while the agent may be changing files, and Closed is when it last ceased to.
	Open   bool      `json:"open,omitempty"`
	Closed time.Time `json:"closed,omitzero"`
	// Loose is set if it takes in time between turns, and Unread says why the work tree was not read when it should have been.
	Loose  bool   `json:"loose,omitempty"`
	Unread string `json:"unread,omitempty"`
	// Named are the paths that its edit tools gave.
	Named []string `json:"named,omitempty"`

	unknown
}

// folder returns the store of an agent's own contents.
func (ts *Texts) folder(agent string) *tree.Store { return &tree.Store{Dir: ts.home.Turns(agent)} }

// readWork ends the span, if the agent may have changed files in it, and begins the next.
func (o *observing) readWork() {
	w, root := o.w, o.w.Session.Project
	was, now := w.Work, time.Now().UTC() // It is compared with the times of files and commits.
	goesOn := o.Kind == Prompted || o.Kind == TurnInterrupted || o.Busy || o.GoesOn
	next := span{Began: now, Open: goesOn, Closed: now, Loose: o.Kind == TurnInterrupted || o.Busy}
	if !repo.HasChanges(root) {
		w.Work = next
		return
	}
	folder, until := o.store.Texts.folder(w.ID), time.Now().Add(o.store.ReadFor-startAndSave)
	turn := tree.Turn{Start: folder.Load(was.Start), Began: cmp.Or(was.Began, w.Entered)}
	var elsewhere []string
	if was.Open || o.change.ends {
		turn.Earlier = o.store.lastChanges(w)
		turn.Named, elsewhere = o.named()
		turn.Doubt = o.doubts(turn)
	}
	work, err := folder.Follow(root, until, turn)
	if err == nil {
		err = work.Save(until)
	}
	if err != nil {
		o.failedToRead(err, turn.Doubt != nil)
		return
	}
	if turn.Doubt != nil {
		for _, path := range elsewhere {
			work.LeaveOut(text.EscapePath(path), "in another work tree")
		}
		o.change.work, o.change.span = work, was
		if was.Unread != "" {
			o.change.unsure = "What this turn changed is uncertain, since " + was.Unread + " Files that are marked may not be its work."
		}
	}
	next.Start = work.Now.Name()
	w.Work = next
}

// failedToRead leaves the span open from its last known moment, so that its changes show later.
func (o *observing) failedToRead(err error, counts bool) {
	work := &o.w.Work
	work.Unread = "the files could not be read: " + strings.TrimSuffix(text.OneLine(err.Error()), ".") + "."
	if errors.Is(err, repo.ErrLate) {
		work.Unread = "reading the files took longer than the setting read_seconds allows."
	}
	if !counts {
		work.Named = nil
	}
	work.Open, work.Loose = true, true
	if o.change.ends {
		o.change.unsure = "What this turn changed is uncertain, since " + work.Unread + " Its changes are not shown here, and come with the next turn."
	}
}

// doubts returns the rule for which changes of the span may not be the agent's own.
func (o *observing) doubts(turn tree.Turn) func(path string) string {
	w, why := o.w, ""
	switch {
	case w.Work.Unread != "":
		why = "the files were not read in time"
	case turn.Start == nil:
		why = "the turn's start was not seen"
	case o.hadCompany():
		why = "another agent worked here too"
	case w.Work.Loose:
		why = "it may be from between turns"
	}
	named := mapped(turn.Named, text.EscapePath)
	return func(path string) string {
		if why == "" || slices.Contains(named, path) {
			return ""
		}
		return why
	}
}

// named returns the paths that the agent's edit tools gave: those in the project, from its root, and those in other work trees.
// What lies in none is the client's own, such as a plan.
func (o *observing) named() (within, elsewhere []string) {
	project := repo.Spelling(o.w.Session.Project)
	for _, path := range o.w.Work.Named {
		dir, err := repo.RealPath(filepath.Dir(path)) // A client may spell it through a link.
		if err != nil {
			dir = filepath.Dir(path)
		}
		if name, err := filepath.Rel(project, filepath.Join(dir, filepath.Base(path))); err == nil && filepath.IsLocal(name) {
			within = append(within, name)
		} else if root, err := repo.Project(dir); err == nil && repo.HasChanges(root) {
			elsewhere = append(elsewhere, path)
		}
	}
	return within, elsewhere
}

// hadCompany reports whether another agent was at work in the same tree during the span.
func (o *observing) hadCompany() bool {
	w, all := o.w, o.store.allWatched()
	return slices.ContainsFunc(all, func(other *Watched) bool {
		if other.ID == w.ID || other.Session.Project != w.Session.Project || other.Work.Began.IsZero() && !other.Work.Open {
			return false
		}
		atWork := other.Work.Open && other.Phase != PhaseInterrupted
		return other.Work.Closed.After(w.Work.Began) || atWork && (other.At.After(w.Work.Began) || other.lives(o.store.alive))
	}) || slices.ContainsFunc(o.store.Agents(), func(p Presence) bool {
		watched := slices.ContainsFunc(all, func(other *Watched) bool { return other.Server == p.ID })
		return !watched && !p.Single && p.ID != w.Server && p.Project == w.Session.Project && p.LastCall.After(w.Work.Began)
	})
}

// lastChanges returns the files of the latest round of an agent's own thread, or nil.
func (s *Store) lastChanges(w *Watched) *tree.State {
	session, err := s.Read(w.Session)
	if t := cmp.Or(session, new(Session)).ownThread(w.ID); err == nil && t != nil && t.Reviews() {
		return s.Texts.folder(w.ID).Load(t.Round().Snapshot)
	}
	return nil
}

// readTurn reads the diff that is named [repo.LastTurn]: the last turn of the project's latest agent.
func (s *Store) readTurn(project string, paths []string) (*Subject, error) {
	session, err := s.Read(s.sessionIn(project, ""))
	if err != nil {
		return nil, err
	}
	var latest *Thread
	for _, t := range session.Threads {
		if t.OfTurns() && !t.Turns.Ended.IsZero() && (latest == nil || t.Turns.Ended.After(latest.Turns.Ended)) {
			latest = t
		}
	}
	if latest == nil {
		return nil, notFound("No agent's turn is known in %s. `yourcall doctor` says whether its client's hooks are set up.", filepath.Base(project))
	}
	subject := &Subject{title: shortTitle("The last turn: " + latest.Title), files: new(tree.State)}
	if before, now := s.Texts.lastTurn(latest); before != nil && now.files != nil {
		subject.files = now.files.Since(before.files, &s.Texts.contents)
	}
	if len(subject.files.Files) == 0 {
		return nil, notFound("There is nothing to review: the last turn of %s changed no file that can be shown.", latest.Turns.Client)
	}
	subject.review = Review{Diff: repo.LastTurn, Turn: subject.files.Name()}
	subject.whole = subject.files
	if err := subject.limitTo(project, paths); err != nil {
		return nil, err
	} else if len(subject.files.Files) == 0 {
		return nil, subject.nothingToReview()
	}
	// Later rounds add what has changed since this moment.
	work, err := s.Texts.contents.Follow(project, time.Time{}, tree.Turn{})
	if err != nil {
		return nil, err
	}
	subject.review.Base, subject.title = work.Now.Name(), subject.titleWithPaths()
	subject.base, subject.agent = work.Now, Presence{ID: latest.Asker, Client: latest.Turns.Client, Started: latest.Turns.Ended}
	return subject, nil
}

// readTurnAgain reads the next round of a review of [repo.LastTurn].
func (ts *Texts) readTurnAgain(project string, t *Thread) (*Subject, error) {
	turn := tree.Turn{Start: ts.contents.Load(t.Review.Base), Earlier: ts.contents.Load(t.Review.Turn), Began: t.Created}
	if turn.Start == nil || turn.Earlier == nil {
		return nil, notFound("The turn that %s reviews is not stored here.", t.ID)
	}
	turn.Doubt = func(string) string { return "" }
	work, err := ts.contents.Follow(project, time.Time{}, turn)
	if err != nil {
		return nil, err
	}
	files, _ := work.AddTo(turn.Earlier)
	subject := &Subject{review: Review{Diff: repo.LastTurn, Base: t.Review.Base, Turn: t.Review.Turn}, title: t.Title, files: files}
	return subject, subject.limitTo(project, t.Review.Paths)
}
