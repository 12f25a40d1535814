// Package editing keeps the texts that the person's editor has. Start at [Begin].
package editing

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"

	"github.com/yourcall-mcp/yourcall/state/home"
	"github.com/yourcall-mcp/yourcall/state/internal/liveness"
)

// The files of one directory under run/editing.
const (
	textFile = "reply.md"
	// recordFile says which draft the text belongs to. Its pane keeps it locked.
	recordFile = "draft.json"
	// recordFileWithPID is the record in an older home, which has a process id and no lock.
	recordFileWithPID = "loan.json"
)

// Text is a text that the person's editor has. It lies in a directory of its
// own in the home, so that the next pane finds it if this one is killed.
type Text struct {
	dir    string
	record string
	lock   *liveness.File
}

// Begin writes the file for an editor, and a record that says where its text
// belongs. They are the caller's until it ends or calls [Text.Release]. The lock
// that shows this closes on exec, so an editor that outlives its pane does not hold it.
func Begin(h home.Dir, content string, record any) (*Text, error) {
	if err := os.MkdirAll(h.Editing(), 0o700); err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp(h.Editing(), "")
	if err != nil {
		return nil, err
	}
	e := &Text{dir: dir, record: filepath.Join(dir, recordFile)}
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

// Abandoned returns the texts that no living pane has.
func Abandoned(h home.Dir) []*Text {
	entries, _ := os.ReadDir(h.Editing()) // Mostly there is no such directory.
	var abandoned []*Text
	for _, entry := range entries {
		dir := h.Editing(entry.Name())
		if record := abandonedRecord(dir); record != "" {
			abandoned = append(abandoned, &Text{dir: dir, record: record})
		}
	}
	return abandoned
}

// abandonedRecord returns the path of the directory's record, if its pane has let go of it.
func abandonedRecord(dir string) string {
	// A record is written only once it is locked, so it has to be read before the lock is tried.
	path := filepath.Join(dir, recordFile)
	if liveness.Read(path, new(any)) && !liveness.Alive(path) {
		return path
	}
	var pane struct {
		PID int `json:"pid"`
	}
	path = filepath.Join(dir, recordFileWithPID)
	if liveness.Read(path, &pane) && pane.PID > 0 && syscall.Kill(pane.PID, 0) != nil {
		return path
	}
	return ""
}

// Path is the file that the editor opens.
func (e *Text) Path() string { return filepath.Join(e.dir, textFile) }

// Record decodes what [Begin] was given into v, and reports whether it could.
func (e *Text) Record(v any) bool { return liveness.Read(e.record, v) }

// Release leaves the files for the next pane to find.
func (e *Text) Release() error {
	if e.lock == nil {
		return nil
	}
	lock := e.lock
	e.lock = nil
	return lock.Close(false)
}

// Remove deletes the files. It is for when the text is safe in its draft.
func (e *Text) Remove() error {
	// The lock goes last, or another pane could take the text back meanwhile.
	err := os.RemoveAll(e.dir)
	return errors.Join(err, e.Release())
}
