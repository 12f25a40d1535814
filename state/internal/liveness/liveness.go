// Package liveness lets a process show that it is alive, and say a little about
// itself, in a JSON file that it keeps locked. The kernel drops the lock however
// the process ends, and the file stays readable.
package liveness

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"
	"golang.org/x/sys/unix"
)

// RestoreEvery is how often a file made by [Keep] is looked for.
const RestoreEvery = 500 * time.Millisecond

// File is held by its owner. It must stay referenced: the garbage collector
// releases a lock that nothing points to.
type File struct {
	path string

	mu      sync.Mutex
	lock    *flock.Flock
	file    *os.File
	content []byte
	closed  bool
}

// Hold creates and locks the file at path.
func Hold(path string) (*File, error) {
	f := &File{path: path}
	if err := f.open(); err != nil {
		return nil, err
	}
	return f, nil
}

// Keep is [Hold] for a file that comes back if it is deleted, alone or with its
// directories, for as long as the directory above is there to hold them.
func Keep(path, above string) (*File, error) {
	f, err := Hold(path)
	if err != nil {
		return nil, err
	}
	go func() {
		for f.restore(above) {
			time.Sleep(RestoreEvery)
		}
	}()
	return f, nil
}

func (f *File) open() error {
	if err := os.MkdirAll(filepath.Dir(f.path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(f.path, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	lock := flock.New(f.path)
	if err := lock.Lock(); err != nil { // Blocking: a probe may hold it for a moment.
		return errors.Join(err, file.Close())
	}
	f.lock, f.file = lock, file
	return nil
}

// restore makes the file again if the one that is locked is no longer at its path. It reports whether f is still held.
func (f *File) restore(above string) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.closed {
		return false
	}
	there, err := os.Stat(f.path)
	if err == nil {
		if held, err := f.file.Stat(); err != nil || os.SameFile(held, there) {
			return true
		}
	} else if !errors.Is(err, fs.ErrNotExist) {
		return true
	}
	if _, err := os.Stat(above); err != nil {
		return true
	}
	// A copy, as from a backup, may be longer than what is about to be written.
	_ = os.Remove(f.path)
	lock, file := f.lock, f.file
	if f.open() == nil {
		_, _ = f.file.WriteAt(f.content, 0) // Failing that, the lock still says that the owner lives.
		_ = errors.Join(lock.Unlock(), file.Close())
	}
	return true
}

// Write replaces the file's content. It writes in place, since a rename would
// part the file from its lock, and pads so that nothing needs truncating.
func (f *File) Write(v any) error {
	data, err := json.Marshal(v)
	if err != nil {
		return err
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.content = append(data, bytes.Repeat([]byte{' '}, max(0, len(f.content)-len(data)))...)
	_, err = f.file.WriteAt(f.content, 0)
	return err
}

// Close releases the lock, and with remove deletes the file too.
func (f *File) Close(remove bool) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.closed = true
	var err error
	if remove {
		err = os.Remove(f.path)
	}
	return errors.Join(err, f.lock.Unlock(), f.file.Close())
}

// Alive reports whether the owner of path still runs. It probes with a shared
// lock, because two exclusive probes would each take the other for the owner.
func Alive(path string) bool {
	free, err := probe(path)
	return err == nil && !free
}

// Ended reports whether path is there and certainly has no owner. Of a file that cannot be probed, neither this nor [Alive] holds.
func Ended(path string) bool {
	free, err := probe(path)
	return err == nil && free
}

func probe(path string) (free bool, err error) {
	lock := flock.New(path, flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	return lock.TryRLock()
}

// Read decodes the file at path into v, and reports whether it held anything.
func Read(path string, v any) bool {
	for range 3 { // A read can overlap Write.
		data, err := os.ReadFile(path)
		if err != nil || len(data) == 0 {
			return false
		}
		if json.Unmarshal(data, v) == nil {
			return true
		}
	}
	return false
}

// Process is one that holds a lock.
type Process struct {
	PID     int
	Program string
	// Stopped is set while a signal or a debugger keeps it from running.
	Stopped bool
}

// Boot names this run of the machine, or is "" if that cannot be known.
var Boot = sync.OnceValue(bootID)

// Uptime is the nanoseconds of a clock that all processes of one [Boot] share, and that nobody can set.
func Uptime() int64 {
	var now unix.Timespec
	_ = unix.ClockGettime(uptimeClock, &now) // It fails only for a clock that does not exist.
	return now.Nano()
}
