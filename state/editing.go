package state

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"

	"github.com/yourcall-mcp/yourcall/state/internal/liveness"
)

// The files of one directory under run/editing.
const (
	editingText = "reply.md"
	// editingRecord says which draft the text belongs to. Its pane keeps it locked.
	editingRecord = "draft.json"
	// editingRecordWithPID is the record in an older home, which has a process id and no lock.
	editingRecordWithPID = "loan.json"
)

// Editing is a text that the person's editor has. It lies in a directory of its
// own in the home, so that the next pane finds it if this one is killed.
type Editing struct {
	dir    string
	record string
	lock   *liveness.File
}

// BeginEditing writes the file for an editor, and a record that says where its text
// belongs. They are the caller's until it ends or calls [Editing.Release]. The lock
// that shows this closes on exec, so an editor that outlives its pane does not hold it.
func (s *Store) BeginEditing(content string, record any) (*Editing, error) {
	if err := os.MkdirAll(s.home.Editing(), 0o700); err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp(s.home.Editing(), "")
	if err != nil {
		return nil, err
	}
	e := &Editing{dir: dir, record: filepath.Join(dir, editingRecord)}
	err = os.WriteFile(e.Path(), []byte(content), 0o600)
	if err == nil {
		e.lock, err = liveness.Hold(e.record)
	}
	if err == nil {
		err = e.lock.Write(record)
	}
	if err != nil {
		return nil, errors.Join(err, e.Remove())
	}
	return e, nil
}

// AbandonedEditing returns the texts that no living pane has.
func (s *Store) AbandonedEditing() []*Editing {
	entries, _ := os.ReadDir(s.home.Editing()) // Mostly there is no such directory.
	var abandoned []*Editing
	for _, entry := range entries {
		dir := s.home.Editing(entry.Name())
		if record := abandonedRecord(dir); record != "" {
			abandoned = append(abandoned, &Editing{dir: dir, record: record})
		}
	}
	return abandoned
}

// abandonedRecord returns the path of the directory's record, if its pane has let go of it.
func abandonedRecord(dir string) string {
	// A record is written only once it is locked, so it has to be read before the lock is tried.
	path := filepath.Join(dir, editingRecord)
	if liveness.Read(path, new(any)) && !liveness.Alive(path) {
		return path
	}
	var pane struct {
		PID int `json:"pid"`
	}
	path = filepath.Join(dir, editingRecordWithPID)
	if liveness.Read(path, &pane) && pane.PID > 0 && syscall.Kill(pane.PID, 0) != nil {
		return path
	}
	return ""
}

// Path is the file that the editor opens.
func (e *Editing) Path() string { return filepath.Join(e.dir, editingText) }

// Record decodes what [Store.BeginEditing] was given into v, and reports whether it could.
func (e *Editing) Record(v any) bool { return liveness.Read(e.record, v) }

// Release leaves the files for the next pane to find.
func (e *Editing) Release() error {
	if e.lock == nil {
		return nil
	}
	lock := e.lock
	e.lock = nil
	return lock.Close(false)
}

// Remove deletes the files. It is for when the text is safe in its draft.
func (e *Editing) Remove() error {
	// The lock goes last, or another pane could take the text back meanwhile.
	err := os.RemoveAll(e.dir)
	return errors.Join(err, e.Release())
}
