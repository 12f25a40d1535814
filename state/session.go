package state

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"
)

// Ref names a session, which need not exist yet: the first write makes it.
// Get one from [Store.Find], or from a [Session] or a [Listing].
type Ref struct {
	ID      string `json:"id"`
	Project string `json:"project"`
	// Name is empty for the project's default session.
	Name string `json:"name,omitempty"`
	// Label, if set, is shown in place of the project's directory name.
	Label string `json:"label,omitempty"`
}

// Title is what views call the session: "shop-api" or "shop-api/billing".
func (r Ref) Title() string {
	title := cmp.Or(r.Label, filepath.Base(r.Project))
	if r.Name != "" {
		title += "/" + r.Name
	}
	return title
}

// Session is one inbox of threads, and the content of one file.
type Session struct {
	Format int `json:"format"`
	Ref
	// Created is zero for a session that nobody has written yet.
	Created time.Time `json:"created,omitzero"`
	Updated time.Time `json:"updated,omitzero"`
	Closed  time.Time `json:"closed,omitzero"`
	// Posted is when an agent last posted a new thread here.
	Posted  time.Time `json:"posted,omitzero"`
	Summary string    `json:"summary,omitempty"`
	// Threads is in the order of the ids; [Session.Lanes] gives the order to show.
	Threads []*Thread `json:"threads"`
	// Archived counts the old resolved threads that only [Store.Archived] has.
	Archived int     `json:"archived,omitempty"`
	Notes    []Note  `json:"notes,omitempty"`
	Askers   []Asker `json:"askers,omitempty"`
	// Feedback holds what is not yet confirmed, in order.
	Feedback []Feedback `json:"feedback,omitempty"`

	LastThread   int `json:"last_thread,omitempty"`
	LastFeedback int `json:"last_feedback,omitempty"`
	// SentDrafts are drafts that were sent and may linger in the drafts file,
	// and DraftRev is that file's revision at the time.
	SentDrafts []string `json:"sent_drafts,omitempty"`
	DraftRev   int      `json:"draft_rev,omitempty"`

	unknown
}

// Note is something that the person sent outside any thread.
type Note struct {
	Text     string    `json:"text,omitempty"`
	Images   []Image   `json:"images,omitempty"`
	Via      View      `json:"via,omitempty"`
	At       time.Time `json:"at"`
	Feedback []int     `json:"feedback,omitempty"`

	unknown
}

// Asker is an agent that has written in a session.
type Asker struct {
	ID     string `json:"id"`
	Client string `json:"client"`
	// LastCall stands in for the agent's presence file once that is swept away.
	LastCall time.Time `json:"last_call"`
	// LastTurn is when its own thread last heard of it.
	LastTurn time.Time `json:"last_turn,omitzero"`
	Activity string    `json:"activity,omitempty"`
	// Finished is set if Activity tells of work that is over.
	Finished bool `json:"finished,omitempty"`

	unknown
}

// Exists reports whether the session has a file.
func (s *Session) Exists() bool { return !s.Created.IsZero() }

// Thread returns the thread with that id, or nil. It does not look in the archive.
func (s *Session) Thread(id ThreadID) *Thread {
	if i, ok := s.threadIndex(id); ok && s.Threads[i].ID == id {
		return s.Threads[i]
	}
	return nil
}

func (s *Session) threadIndex(id ThreadID) (int, bool) {
	return slices.BinarySearchFunc(s.Threads, id.Number(), func(t *Thread, n int) int { return t.ID.Number() - n })
}

func (s *Session) unknownThread(id ThreadID) error {
	if len(s.Threads) == 0 {
		return notFound("There is no thread %s: the session %s has no threads yet.", clip(string(id)), s.ID)
	}
	return notFound("There is no thread %s. Valid ids: %s.", clip(string(id)), idList(s.Threads))
}

func (s *Session) asker(id string) *Asker {
	return firstWhere(s.Askers, func(a Asker) bool { return a.ID == id })
}

// clone copies all but the threads themselves, which are copied as they are edited.
func (s *Session) clone() *Session {
	c := *s
	c.Threads = append([]*Thread{}, s.Threads...)
	c.Notes = slices.Clip(s.Notes)
	c.Askers = slices.Clone(s.Askers)
	c.Feedback = slices.Clone(s.Feedback)
	return &c
}

// check rejects valid JSON that the rules could not safely work on.
func (s *Session) check() error {
	if s.ID == "" || s.Project == "" || !s.Exists() {
		return errors.New("it lacks an id, a project or a creation time")
	}
	for name, n := range map[string]int{"last_thread": s.LastThread, "last_feedback": s.LastFeedback, "archived": s.Archived} {
		if n < 0 || n > maxNumber {
			return fmt.Errorf("its %s of %d is impossible", name, n)
		}
	}
	if err := checkThreads(s.Threads, s.LastThread); err != nil {
		return err
	}
	last := 0
	for _, f := range s.Feedback {
		if f.N <= last || f.N > s.LastFeedback {
			return fmt.Errorf("feedback #%d is out of order", f.N)
		}
		last = f.N
	}
	return nil
}

func checkThreads(threads []*Thread, highest int) error {
	last := 0
	for i, t := range threads {
		if t == nil || t.ID != threadID(t.ID.Number()) || t.ID.Number() <= last || t.ID.Number() > highest {
			return fmt.Errorf("thread %d of the list has a missing or misplaced id", i+1)
		}
		last = t.ID.Number()
		if err := t.check(); err != nil {
			return err
		}
	}
	return nil
}
