package state

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"

	"github.com/yourcall-mcp/yourcall/state/internal/liveness"
)

// A write holds its lock for milliseconds. These are how long one holder is waited for.
const (
	stoppedHolderLimit = 2 * time.Second
	holderLimit        = 12 * time.Second
)

// LockError is a lock that its holder has kept for too long.
type LockError struct {
	path   string
	holder liveness.Process
}

func (e *LockError) Error() string {
	return fmt.Sprintf("That was not saved: %s. To go on, %s.", e.Cause(), e.Fix())
}

// Cause names the holder, as far as the system tells.
func (e *LockError) Cause() string {
	switch h := e.holder; {
	case h.PID == 0:
		return "another process is holding " + e.path
	case h.Stopped:
		return fmt.Sprintf("process %d (%s) is stopped, and holds %s", h.PID, h.Program, e.path)
	default:
		return fmt.Sprintf("process %d (%s) is holding %s", h.PID, h.Program, e.path)
	}
}

// Fix says what frees the lock.
func (e *LockError) Fix() string {
	switch h := e.holder; {
	case h.PID == 0:
		return "find that process with `lsof` on the file, and resume or end it"
	case h.Stopped:
		return fmt.Sprintf("resume it with `fg` or `kill -CONT %d`, or end it", h.PID)
	default:
		return "let it finish, or end it"
	}
}

// lockQueue is where a process's goroutines wait for one lock, so that only one of them holds a thread.
type lockQueue struct {
	turn chan struct{}
	// moved is when a goroutine last got its turn, or the lock.
	moved atomic.Pointer[time.Time]
}

func (q *lockQueue) move() { q.moved.Store(new(time.Now())) }

// Lock waits for the lock of that name, which excludes other goroutines and
// other processes of this home, and returns the function that releases it. It
// gives up with a [LockError] on a holder that is stopped, or that does not let go.
// Lock files are never removed: two processes could then each lock their own.
func (s *Store) Lock(name string) (unlock func(), err error) {
	entry, known := s.turns.Load(name)
	if !known {
		fresh := &lockQueue{turn: make(chan struct{}, 1)}
		fresh.move()
		entry, _ = s.turns.LoadOrStore(name, fresh)
	}
	q := entry.(*lockQueue)
	lock := flock.New(s.home.Locks(name + ".lock"))
	select {
	case q.turn <- struct{}{}:
	default:
		if err := q.await(lock.Path(), q.turn); err != nil {
			return nil, err
		}
	}
	q.move()
	release := func() {
		_ = lock.Unlock() // Closing the file releases it, whatever is reported.
		<-q.turn
	}
	locked, err := lock.TryLock()
	if errors.Is(err, fs.ErrNotExist) {
		if err = os.MkdirAll(s.home.Locks(), 0o700); err == nil {
			locked, err = lock.TryLock()
		}
	}
	if err == nil && !locked {
		// The system's wait cannot be called off. One that is given up keeps the turn until it
		// ends, so that later callers learn at once that the lock is still stuck.
		wanted, givenUp := make(chan struct{}), make(chan struct{})
		var failure error
		go func() {
			failure = lock.Lock()
			q.move()
			select {
			case <-wanted:
			case <-givenUp:
				release()
			}
		}()
		if stuck := q.await(lock.Path(), wanted); stuck != nil {
			close(givenUp)
			return nil, stuck
		}
		err = failure
	}
	if err != nil {
		release()
		return nil, notSaved(err)
	}
	return release, nil
}

// LockProject is [Store.Lock] for a lock that each project has of its own.
func (s *Store) LockProject(name, project string) (unlock func(), err error) {
	return s.Lock(name + "." + sessionID(asStored(project), ""))
}

// await sends to taker, unless the queue stands still for too long first.
func (q *lockQueue) await(path string, taker chan<- struct{}) error {
	look := time.NewTicker(200 * time.Millisecond)
	defer look.Stop()
	for {
		select {
		case taker <- struct{}{}:
			return nil
		case <-look.C:
		}
		if still := time.Since(*q.moved.Load()); still > stoppedHolderLimit {
			if holder := liveness.Holder(path); holder.Stopped || still > holderLimit {
				return &LockError{path, holder}
			}
		}
	}
}

// StuckLocks waits for each lock in turn, and returns those that could not be had.
// Every write that was under way when it was called has otherwise ended.
func (s *Store) StuckLocks() []*LockError {
	var stuck []*LockError
	entries, _ := os.ReadDir(s.home.Locks()) // A missing directory holds nothing.
	for _, e := range entries {
		name, isLock := strings.CutSuffix(e.Name(), ".lock")
		if !isLock || !liveness.Alive(s.home.Locks(e.Name())) {
			continue
		}
		unlock, err := s.Lock(name)
		if err == nil {
			unlock()
		} else if held, ok := errors.AsType[*LockError](err); ok {
			stuck = append(stuck, held)
		}
	}
	return stuck
}
