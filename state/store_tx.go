package state

import (
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/yourcall-mcp/yourcall/state/internal/atomicfile"
	"github.com/yourcall-mcp/yourcall/state/internal/refusal"
	"github.com/yourcall-mcp/yourcall/state/tree"
)

// tx is one change in the making. It copies what it edits, so the session that
// it started from stays whole for its readers, and for a refusal.
type tx struct {
	store *Store
	now   time.Time
	// Session must be changed only after edit, and a thread only through editThread.
	*Session
	before *Session
	owned  map[*Thread]bool
	// grows marks new content from an agent, which a full session refuses.
	grows bool
	// files are the snapshots to write before the session.
	files map[string]pendingFile
	// lists are the files of the rounds that it takes, which are written before the session too.
	lists []*tree.State
	// then runs under the lock once the session is saved.
	then func() error
}

func (s *Store) begin(session *Session) *tx {
	return &tx{store: s, now: stamp(), Session: session, before: session, files: map[string]pendingFile{}}
}

// update is the one way that a session changes: lock, read, apply the rules, write.
func (s *Store) update(ref Ref, rules func(*tx) error) (*Session, error) {
	if !safeID(ref.ID) {
		return nil, invalid("%q is not a session's id.", clip(ref.ID))
	}
	unlock, err := s.Locks.Take(ref.ID)
	if err != nil {
		return nil, err
	}
	defer unlock()
	session, dir, err := s.read(ref)
	if err != nil {
		return nil, err
	}
	x := s.begin(session)
	if err := rules(x); err != nil {
		return nil, err
	}
	if err := x.saveFiles(); err != nil {
		return nil, err
	}
	if x.edited() {
		s.noteWorktree(x.Project)
		if err := x.save(dir); err != nil {
			return nil, err
		}
	}
	if x.then != nil {
		if err := x.then(); err != nil {
			return nil, err
		}
	}
	return x.Session, nil
}

// amend is update for rules that never refuse.
func (s *Store) amend(ref Ref, rules func(*tx)) (*Session, error) {
	return s.update(ref, func(x *tx) error {
		rules(x)
		return nil
	})
}

func (x *tx) edited() bool { return x.Session != x.before }

// edit makes the session's own fields safe to change.
func (x *tx) edit() {
	if !x.edited() {
		x.Session, x.owned = x.before.clone(), map[*Thread]bool{}
	}
}

// touch is edit for a change that one side made, as opposed to the bookkeeping
// of delivery. It makes a new session, and reopens a closed one.
func (x *tx) touch() {
	x.edit()
	if !x.Exists() {
		x.Created = x.now
	}
	x.Updated, x.Closed = x.now, time.Time{}
}

// thread returns a thread to read, from the archive if need be.
func (x *tx) thread(id ThreadID) (*Thread, error) { return x.store.Thread(x.Session, id) }

// editThread returns a copy of t that has taken its place in the session.
func (x *tx) editThread(t *Thread) *Thread {
	x.edit()
	i, here := x.threadIndex(t.ID)
	if !here {
		x.Threads = slices.Insert(x.Threads, i, t)
		x.Archived--
	}
	if !x.owned[x.Threads[i]] {
		x.Threads[i] = t.clone()
		x.owned[x.Threads[i]] = true
	}
	return x.Threads[i]
}

// touchThread is editThread for a change that one side made.
func (x *tx) touchThread(t *Thread) *Thread {
	x.touch()
	t = x.editThread(t)
	t.Updated = x.now
	return t
}

// newThread adds an empty thread that needs the person.
func (x *tx) newThread() *Thread {
	x.touch()
	// An empty send that no agent has taken is no answer to what is posted later.
	x.dropFeedback(func(f Feedback) bool { return f.Verb == VerbNothing && f.To == "" })
	x.LastThread++
	t := &Thread{ID: threadID(x.LastThread), Post: x.before.LastThread + 1, Rev: 1, Created: x.now, Updated: x.now}
	t.ask()
	x.Threads = append(x.Threads, t)
	x.owned[t] = true
	return t
}

// save writes the session, which lies in dir, and moves it to where it belongs.
// There is one copy at every moment, and an open one is never in the archive.
func (x *tx) save(dir string) error {
	s := x.store
	if err := x.archiveOld(); err != nil {
		return err
	}
	home := s.home.Sessions()
	if !x.Closed.IsZero() {
		home = s.home.Archive()
	}
	// Heirs do not search the archive, so a closed session with feedback due leaves them a mark.
	mark := s.home.Due(x.ID)
	due := home == s.home.Archive() && slices.ContainsFunc(x.Feedback, Feedback.due)
	if due && dir != s.home.Archive() {
		if err := atomicfile.Write(mark, nil, 0o600); err != nil {
			return refusal.NotSaved(err)
		}
	}
	err := s.splicer.encode(x.Session, func(data []byte) error {
		if x.grows && len(data) > maxSessionFile {
			return tooLarge("The session would be over its limit of 32 MiB. Resolve some threads, or use another session.")
		}
		name := x.ID + ".json"
		path := filepath.Join(dir, name)
		if dir != home {
			path = s.home.Sessions(name) // It is reopened before it is written, and closed after.
		}
		err := atomicfile.Move(filepath.Join(dir, name), path)
		if err == nil {
			err = atomicfile.WriteLocked(path, data, s.home.Backups(name))
		}
		if err == nil {
			err = atomicfile.Move(path, filepath.Join(home, name))
		}
		if err != nil {
			return refusal.NotSaved(err)
		}
		s.sessions.Wrote(filepath.Join(home, name), data, x.Session)
		return nil
	})
	if err != nil {
		return err
	}
	if !due && dir == s.home.Archive() {
		_ = os.Remove(mark) // A stale mark only costs a read.
	}
	if dir != home {
		s.sweep()
	}
	s.hub.Changed(s.home.Sessions())
	return nil
}
