package editor

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/editing"
	"github.com/yourcall-mcp/yourcall/state/text"
	"github.com/yourcall-mcp/yourcall/tui/internal/queue"
)

// editorFile is the record kept beside a file that the person's editor has: the draft that its text belongs to.
type editorFile struct {
	Session string `json:"session"`
	queue.Slot
	// From is the text as the editor got it.
	From string `json:"from"`
}

// savedText returns what an editor saved at path as text. Its error is for the person.
func savedText(path string, data []byte) (string, error) {
	saved, err := text.Decode(data)
	if err != nil {
		return "", fmt.Errorf("The editor's file %w. It is kept in %s. Save it as UTF-8, and the next pane takes it in.", err, path)
	}
	return strings.TrimRight(saved, "\r\n"), nil
}

// Recover puts into the drafts what editors saved for panes that are gone. A file
// that cannot be put there stays where it is, and the error names those that are not UTF-8.
func Recover(store Store) error {
	var notText []error
	for _, left := range editing.Abandoned(store.Paths()) {
		var file editorFile
		data, err := os.ReadFile(left.Path())
		if err != nil || !left.Record(&file) {
			continue
		}
		saved, err := savedText(left.Path(), data)
		if err != nil {
			notText = append(notText, err)
		} else if file.putInDraft(store, saved) == nil {
			_ = left.Remove() // Recovering it twice adds nothing.
		}
	}
	return errors.Join(notText...)
}

func (f editorFile) putInDraft(store Store, saved string) error {
	if saved == strings.TrimRight(f.From, "\n") {
		return nil
	}
	ref, err := store.FindID(f.Session)
	if err != nil {
		return err
	}
	change := queue.TextChange{Slot: f.Slot, From: f.From, To: saved}
	_, err = store.Do(ref, state.Terminal, change.Actions()...)
	return err
}
