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
	"sync"
	"syscall"
)

// Write replaces path with data. Several processes may call it at once.
func Write(path string, data []byte, perm fs.FileMode) error {
	f, err := createBeside(path)
	if err != nil {
		return err
	}
	if err := f.Chmod(perm); err != nil {
		return errors.Join(err, f.Close(), os.Remove(f.Name()))
	}
	return finish(f, path, data, "", (*os.File).Sync)
}

// WriteLocked is Write for a caller that holds path's lock. Its temporary name
// is fixed, so writers that get killed leave one stray file and no more.
// If backup is not empty, the version being replaced is hard-linked there.
func WriteLocked(path string, data []byte, backup string) error {
	return writeLocked(path, data, backup, (*os.File).Sync)
}

// WriteOrdered is WriteLocked for a file that changes as the person types. On macOS a power
// cut may take the last such writes, but never a part of one, and never one without all that followed it.
func WriteOrdered(path string, data []byte) error { return writeLocked(path, data, "", barrier) }

func writeLocked(path string, data []byte, backup string, sync func(*os.File) error) error {
	f, err := inDir(path, func() (*os.File, error) {
		return os.OpenFile(path+".tmp", os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	})
	if err != nil {
		return err
	}
	return finish(f, path, data, backup, sync)
}

// WriteUnsynced is Write without the wait for the disk, for a file that a power cut may take.
func WriteUnsynced(path string, data []byte) error {
	return writeBeside(path, data, func(*os.File) error { return nil })
}

// writeBeside leaves it to the caller to sync the directory.
func writeBeside(path string, data []byte, sync func(*os.File) error) error {
	f, err := createBeside(path)
	if err != nil {
		return err
	}
	return replace(f, path, data, "", sync)
}

// WriteAll writes files that are named by their content into dir, and waits once for the drive.
// With no files it makes durable the names of those that another process has just written.
func WriteAll(dir string, files map[string][]byte) error {
	if err := makeDir(dir); err != nil {
		return err
	}
	// Writes that wait at the same time share the file system's journal.
	const atOnce = 16
	names := make(chan string)
	errs := make([]error, atOnce)
	var writers sync.WaitGroup
	for i := range errs {
		writers.Go(func() {
			for name := range names {
				if errs[i] == nil {
					errs[i] = writeBeside(filepath.Join(dir, name), files[name], barrier)
				}
			}
		})
	}
	for name := range files {
		names <- name
	}
	close(names)
	writers.Wait()
	return cmp.Or(cmp.Or(errs...), syncDir(dir))
}

// Sync makes a file durable that was written by [WriteUnsynced].
func Sync(path string) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(f.Sync(), f.Close(), syncDir(filepath.Dir(path)))
}

// Move renames from to to, durably.
func Move(from, to string) error {
	if err := makeDir(filepath.Dir(to)); err != nil {
		return err
	}
	if err := os.Rename(from, to); err != nil {
		return err
	}
	return errors.Join(syncDir(filepath.Dir(to)), syncDir(filepath.Dir(from)))
}

// Remove removes path durably. A file that is not there is no error.
func Remove(path string) error {
	err := os.Remove(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	return syncDir(filepath.Dir(path))
}

func finish(f *os.File, path string, data []byte, backup string, sync func(*os.File) error) error {
	if err := replace(f, path, data, backup, sync); err != nil {
		return err
	}
	return syncDirWith(filepath.Dir(path), sync)
}

func replace(f *os.File, path string, data []byte, backup string, sync func(*os.File) error) error {
	_, err := f.Write(data)
	if err == nil {
		err = sync(f)
	}
	err = cmp.Or(err, f.Close())
	if err == nil {
		if backup != "" {
			keep(path, backup)
		}
		err = os.Rename(f.Name(), path)
	}
	if err != nil {
		_ = os.Remove(f.Name()) // The write's own error is the one to report.
	}
	return err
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

// inDir calls open, making path's directory first if it turns out to be missing.
func inDir(path string, open func() (*os.File, error)) (*os.File, error) {
	f, err := open()
	if !errors.Is(err, fs.ErrNotExist) {
		return f, err
	}
	if err := makeDir(filepath.Dir(path)); err != nil {
		return nil, err
	}
	return open()
}

func makeDir(dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	return syncDir(filepath.Dir(dir))
}

func syncDir(dir string) error { return syncDirWith(dir, (*os.File).Sync) }

func syncDirWith(dir string, sync func(*os.File) error) error {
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

func createBeside(path string) (*os.File, error) {
	return inDir(path, func() (*os.File, error) { return os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".*.tmp") })
}
