// Package lock has the locks of a home, which exclude other goroutines and other processes. Start at [Set.Take].
package lock

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"

	"github.com/yourcall-mcp/yourcall/state/home"
	"github.com/yourcall-mcp/yourcall/state/internal/liveness"
	"github.com/yourcall-mcp/yourcall/state/internal/refusal"
)

// A write holds its lock for milliseconds. These are how long one holder is waited for.
const (
	stoppedHolderLimit = 2 * time.Second
	holderLimit        = 12 * time.Second
)

// Error is a lock that its holder has kept for too long.
type Error struct {
	// Cause names the holder, as far as the system tells, and Fix says what frees the lock.
	Cause, Fix string
}

func (e *Error) Error() string {
	return fmt.Sprintf("That was not saved: %s. To go on, %s.", e.Cause, e.Fix)
}

func heldBy(h liveness.Process, path string) *Error {
	name := fmt.Sprintf("process %d (%s)", h.PID, h.Program)
	switch {
	case h.PID == 0:
		return &Error{"another process is holding " + path, "find that process with `lsof` on the file, and resume or end it"}
	case h.Stopped:
		return &Error{name + " is stopped, and holds " + path, fmt.Sprintf("resume it with `fg` or `kill -CONT %d`, or end it", h.PID)}
	}
	return &Error{name + " is holding " + path, "let it finish, or end it"}
}

// queue is where a process's goroutines wait for one lock, so that only one of them holds a thread.
type queue struct {
	turn    chan struct{}
	members int
	// moved is when a goroutine last got its turn, or the lock.
	moved atomic.Pointer[time.Time]
}

func (q *queue) move() { q.moved.Store(new(time.Now())) }

// Set is the locks of a home. It is safe for concurrent use.
type Set struct {
	Home home.Dir

	mu     sync.Mutex
	queues map[string]*queue
}

// join returns the queue for a lock, which is kept until all who joined it have left.
func (s *Set) join(name string) (q *queue, leave func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.queues == nil {
		s.queues = map[string]*queue{}
	}
	if q = s.queues[name]; q == nil {
		q = &queue{turn: make(chan struct{}, 1)}
		q.move()
		s.queues[name] = q
	}
	q.members++
	return q, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		if q.members--; q.members == 0 {
			delete(s.queues, name)
		}
	}
}

// Take waits for the lock of that name, and returns the function that releases it. It
// gives up with an [Error] on a holder that is stopped, or that does not let go.
// Lock files are never removed: two processes could then each lock their own.
func (s *Set) Take(name string) (unlock func(), err error) {
	q, leave := s.join(name)
	lock := flock.New(s.Home.Locks(name + ".lock"))
	if err := q.await(lock.Path(), q.turn); err != nil {
		leave()
		return nil, err
	}
	q.move()
	release := func() {
		_ = lock.Unlock() // Closing the file releases it, whatever is reported.
		<-q.turn
		leave()
	}
	locked, err := lock.TryLock()
	if errors.Is(err, fs.ErrNotExist) {
		if err = os.MkdirAll(s.Home.Locks(), 0o700); err == nil {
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
		return nil, refusal.NotSaved(err)
	}
	return release, nil
}

// await sends to taker, unless the queue stands still for too long first.
func (q *queue) await(path string, taker chan<- struct{}) error {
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
				return heldBy(holder, path)
			}
		}
	}
}

// Stuck waits for each lock in turn, and returns those that could not be had.
// Every write that was under way when it was called has otherwise ended.
func (s *Set) Stuck() []*Error {
	var stuck []*Error
	entries, _ := os.ReadDir(s.Home.Locks()) // A missing directory holds nothing.
	for _, e := range entries {
		name, isLock := strings.CutSuffix(e.Name(), ".lock")
		if !isLock || !liveness.Alive(s.Home.Locks(e.Name())) {
			continue
		}
		unlock, err := s.Take(name)
		if err == nil {
			unlock()
		} else if held, ok := errors.AsType[*Error](err); ok {
			stuck = append(stuck, held)
		}
	}
	return stuck
}
