// Package liveness lets a process show that it is alive, and say a little about
// itself, in a JSON file that it keeps locked. The kernel drops the lock however
// the process ends, and the file stays readable.
package liveness

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// File is held by its owner. It must stay referenced: the garbage collector
// releases a lock that nothing points to.
type File struct {
	lock *flock.Flock
	file *os.File
	size int
}

// Hold creates and locks the file at path.
func Hold(path string) (*File, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	lock := flock.New(path)
	if err := lock.Lock(); err != nil { // Blocking: a probe may hold it for a moment.
		return nil, errors.Join(err, file.Close())
	}
	return &File{lock: lock, file: file}, nil
}

// Write replaces the file's content. It writes in place, since a rename would
// part the file from its lock, and pads so that nothing needs truncating.
func (f *File) Write(v any) error {
	data, err := json.Marshal(v)
	if err != nil {
		return err
	}
	f.size = max(f.size, len(data))
	_, err = f.file.WriteAt(append(data, bytes.Repeat([]byte{' '}, f.size-len(data))...), 0)
	return err
}

// Close releases the lock, and with remove deletes the file too.
func (f *File) Close(remove bool) error {
	var err error
	if remove {
		err = os.Remove(f.file.Name())
	}
	return errors.Join(err, f.lock.Unlock(), f.file.Close())
}

// Alive reports whether the owner of path still runs. It probes with a shared
// lock, because two exclusive probes would each take the other for the owner.
func Alive(path string) bool {
	probe := flock.New(path, flock.SetFlag(os.O_RDONLY))
	free, err := probe.TryRLock()
	_ = probe.Close()
	return err == nil && !free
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
