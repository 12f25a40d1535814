// Package beacon lets a process show that it is alive, and say a little about
// itself. A beacon is a JSON file that its owner keeps locked: the kernel drops
// the lock however the owner ends, and the last words stay readable.
package beacon

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// Beacon is held by its owner. It must stay referenced: the garbage collector
// releases a lock that nothing points to.
type Beacon struct {
	lock *flock.Flock
	file *os.File
	size int
}

// Light creates and locks the file at path.
func Light(path string) (*Beacon, error) {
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
	return &Beacon{lock: lock, file: file}, nil
}

// Say replaces the file's content. It writes in place, since a rename would
// part the file from its lock, and pads so that nothing needs truncating.
func (b *Beacon) Say(v any) error {
	data, err := json.Marshal(v)
	if err != nil {
		return err
	}
	b.size = max(b.size, len(data))
	_, err = b.file.WriteAt(append(data, bytes.Repeat([]byte{' '}, b.size-len(data))...), 0)
	return err
}

// Close puts the beacon out, and with remove takes its last words away too.
func (b *Beacon) Close(remove bool) error {
	var err error
	if remove {
		err = os.Remove(b.file.Name())
	}
	return errors.Join(err, b.lock.Unlock(), b.file.Close())
}

// Alive reports whether the owner of path still runs. It probes with a shared
// lock, because two exclusive probes would each take the other for the owner.
func Alive(path string) bool {
	probe := flock.New(path, flock.SetFlag(os.O_RDONLY))
	free, err := probe.TryRLock()
	_ = probe.Close()
	return err == nil && !free
}

// Read decodes the last words at path into v, and reports whether there were any.
func Read(path string, v any) bool {
	for range 3 { // A read can overlap Say.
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
