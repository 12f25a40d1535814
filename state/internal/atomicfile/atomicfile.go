// Package atomicfile is the one durable write: a temporary file, fsync, rename,
// fsync of the directory. A reader sees the old bytes or the new ones, and
// success is reported only once the new ones would survive a power cut.
// [WriteOrdered] and [WriteUnsynced] promise less, and cost less.
package atomicfile

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"golang.org/x/sync/errgroup"
)

// Write replaces path with data. Several processes may call it at once.
func Write(path string, data []byte, perm fs.FileMode) error {
	return writer{perm: perm, sync: fsync}.write(path, data)
}

// WriteLocked is Write for a caller that holds path's lock. Its temporary name
// is fixed, so writers that get killed leave one stray file and no more.
// If backup is not empty, the version being replaced is hard-linked there.
func WriteLocked(path string, data []byte, backup string) error {
	return writer{locked: true, backup: backup, sync: fsync}.write(path, data)
}

// WriteOrdered is WriteLocked for a file that changes as the person types. On macOS a power
// cut may take the last such writes, but never a part of one, and never one without all that followed it.
func WriteOrdered(path string, data []byte) error {
	return writer{locked: true, sync: barrier}.write(path, data)
}

// WriteUnsynced is Write without the wait for the disk, for a file that a power cut may take.
func WriteUnsynced(path string, data []byte) error {
	return writer{sync: func(*os.File) error { return nil }}.replace(path, data)
}

// WriteAll writes files that are named by their content into dir, and waits once for the drive.
// With no files it makes durable the names of those that another process has just written.
func WriteAll(dir string, files map[string][]byte) error {
	if err := makeDir(dir); err != nil {
		return err
	}
	// Writes that wait at the same time share the file system's journal.
	var writers errgroup.Group
	writers.SetLimit(16)
	for name, data := range files {
		writers.Go(func() error { return writer{sync: barrier}.replace(filepath.Join(dir, name), data) })
	}
	return cmp.Or(writers.Wait(), syncDir(dir, fsync))
}

// Sync makes a file durable that was written by [WriteUnsynced].
func Sync(path string) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(f.Sync(), f.Close(), syncDir(filepath.Dir(path), fsync))
}

// Move renames from to to, durably, unless they are the same.
func Move(from, to string) error {
	if from == to {
		return nil
	}
	if err := makeDir(filepath.Dir(to)); err != nil {
		return err
	}
	if err := os.Rename(from, to); err != nil {
		return err
	}
	return errors.Join(syncDir(filepath.Dir(to), fsync), syncDir(filepath.Dir(from), fsync))
}

// Remove removes path durably. A file that is not there is no error.
func Remove(path string) error {
	err := os.Remove(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	return syncDir(filepath.Dir(path), fsync)
}

var fsync = (*os.File).Sync

// writer is one way of replacing a file.
type writer struct {
	// perm, if set, replaces 0600.
	perm   fs.FileMode
	locked bool
	backup string
	sync   func(*os.File) error
}

func (w writer) write(path string, data []byte) error {
	if err := w.replace(path, data); err != nil {
		return err
	}
	return syncDir(filepath.Dir(path), w.sync)
}

// replace leaves it to the caller to sync the directory.
func (w writer) replace(path string, data []byte) error {
	f, err := w.createBeside(path)
	if errors.Is(err, fs.ErrNotExist) {
		if err = makeDir(filepath.Dir(path)); err == nil {
			f, err = w.createBeside(path)
		}
	}
	if err != nil {
		return err
	}
	_, err = f.Write(data)
	if w.perm != 0 {
		err = cmp.Or(err, f.Chmod(w.perm))
	}
	if err = cmp.Or(err, w.sync(f), f.Close()); err == nil {
		if w.backup != "" {
			keep(path, w.backup)
		}
		err = os.Rename(f.Name(), path)
	}
	if err != nil {
		_ = os.Remove(f.Name()) // The write's own error is the one to report.
	}
	return err
}

func (w writer) createBeside(path string) (*os.File, error) {
	if w.locked {
		return os.OpenFile(path+".tmp", os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	}
	return os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".*.tmp")
}

// keep links path to backup. It is best effort: some file systems have no hard
// links, and a missing backup must not stop a write.
func keep(path, backup string) {
	link := backup + ".tmp"
	err := os.Link(path, link)
	if err != nil {
		_ = os.Remove(link)
		_ = os.MkdirAll(filepath.Dir(backup), 0o700)
		err = os.Link(path, link)
	}
	if err == nil {
		_ = os.Rename(link, backup)
	}
}

func makeDir(dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	return syncDir(filepath.Dir(dir), fsync)
}

func syncDir(dir string, sync func(*os.File) error) error {
	d, err := os.Open(dir)
	if err != nil {
		return err
	}
	err = sync(d)
	if errors.Is(err, errors.ErrUnsupported) || errors.Is(err, syscall.EINVAL) {
		err = nil // Network and WSL mounts cannot sync a directory.
	}
	return errors.Join(err, d.Close())
}
