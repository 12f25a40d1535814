package state

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/yourcall-mcp/yourcall/state/internal/atomicfile"
	"github.com/yourcall-mcp/yourcall/state/internal/refusal"
)

// Damage is a file of the home that cannot be used.
type Damage struct {
	FileError
	// Backup is when the version that [Store.Restore] brings back was written.
	// It is zero if there is no sound one.
	Backup time.Time
}

// Check reads every file that holds what somebody wrote, and returns those that cannot be used.
func (s *Store) Check() []Damage {
	var found []Damage
	note := func(path string, err error) {
		if err == nil || errors.Is(err, fs.ErrNotExist) {
			return
		}
		d := Damage{FileError: FileError{Path: path, Cause: err}}
		if e := new(FileError); errors.As(err, &e) {
			d.FileError = *e
		}
		if _, backup, err := s.backupOf(d.FileError); err == nil {
			d.Backup = backup.Updated
		}
		found = append(found, d)
	}
	for _, path := range slices.Concat(jsonFiles(s.home.Sessions()), jsonFiles(s.home.Archive())) {
		_, _, err := loadSession(path)
		note(path, err)
		numbers, _ := s.volumeNumbers(fileID(path))
		for _, n := range numbers {
			path := s.home.Volume(fileID(path), n)
			note(path, load(path, new(volume)))
		}
	}
	for _, path := range jsonFiles(s.home.Drafts()) {
		note(path, load(path, new(Drafts)))
	}
	for _, path := range jsonFiles(s.home.Decisions()) {
		note(path, load(path, new(decisionFile)))
	}
	for _, path := range slices.Insert(jsonFiles(s.home.ProjectPreferences()), 0, s.home.GlobalPreferences()) {
		note(path, load(path, new(preferencesFile)))
	}
	return found
}

// backupOf returns the previous version of a damaged session's file. A newer
// program's file is sound, and an older version must never take its place.
func (s *Store) backupOf(e FileError) ([]byte, *Session, error) {
	if dir := filepath.Dir(e.Path); e.Newer || dir != s.home.Sessions() && dir != s.home.Archive() {
		return nil, nil, refused("%s has no backup to go back to.", e.Path)
	}
	return loadSession(s.home.Backups(filepath.Base(e.Path)))
}

func loadSession(path string) ([]byte, *Session, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, nil, err
	}
	session, err := decodeSession(path, data)
	return data, session, err
}

// Restore replaces a damaged session with its previous version. The damaged
// file may hold words that the backup lacks, so it is kept, at the path returned.
func (s *Store) Restore(d Damage) (kept string, err error) {
	data, backup, err := s.backupOf(d.FileError)
	if err != nil {
		return "", err
	}
	unlock, err := s.Locks.Take(backup.ID)
	if err != nil {
		return "", err
	}
	defer unlock()
	damaged, _, err := loadSession(d.Path)
	e, undecodable := errors.AsType[*FileError](err)
	if err != nil && !undecodable {
		return "", err
	}
	if err == nil || e.Newer {
		return "", refused("%s is not damaged any more, and is left as it is.", d.Path)
	}
	kept = s.home.Backups(strings.TrimSuffix(filepath.Base(d.Path), ".json") + time.Now().UTC().Format(".20060102-150405.000") + ".damaged")
	if err := atomicfile.Write(kept, damaged, 0o600); err != nil {
		return "", refusal.NotSaved(err)
	}
	// The backup is from before the session was closed or reopened, if that was its last change.
	home := s.home.Sessions(backup.ID + ".json")
	if !backup.Closed.IsZero() {
		home = s.home.Archive(backup.ID + ".json")
	}
	if err = atomicfile.WriteLocked(d.Path, data, ""); err == nil && !exists(home) {
		err = atomicfile.Move(d.Path, home)
	}
	return kept, refusal.NotSaved(err)
}
