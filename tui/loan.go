package tui

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/yourcall-mcp/yourcall/state"
)

// loan is a text that the person's editor has. It lies in a directory of its
// own in the home, so that the next pane finds it if this one is killed.
type loan struct {
	PID     int            `json:"pid"`
	Session string         `json:"session"`
	Thread  state.ThreadID `json:"thread,omitempty"`
	Anchor  string         `json:"anchor,omitempty"`
	Jotting string         `json:"jotting,omitempty"`
	// From is the text as it was lent.
	From string `json:"from"`
}

const loanText, loanRecord = "reply.md", "loan.json"

func loansDir(store *state.Store) string { return filepath.Join(store.Home(), "run", "editing") }

// lend returns the path of the file to edit.
func lend(store *state.Store, session string, at place, text string) (string, error) {
	record, err := json.Marshal(loan{os.Getpid(), session, at.thread, at.anchor, at.jotting, text})
	if err == nil {
		err = os.MkdirAll(loansDir(store), 0o700)
	}
	if err != nil {
		return "", err
	}
	dir, err := os.MkdirTemp(loansDir(store), "")
	if err != nil {
		return "", err
	}
	path := filepath.Join(dir, loanText)
	return path, errors.Join(os.WriteFile(path, []byte(text), 0o600), os.WriteFile(filepath.Join(dir, loanRecord), record, 0o600))
}

func editedText(data []byte) string { return strings.TrimRight(state.DecodeText(data), "\r\n") }

// reclaimLoans puts into the drafts what editors saved for panes that are gone.
// A text that cannot be put there stays where it is.
func reclaimLoans(store *state.Store) {
	entries, _ := os.ReadDir(loansDir(store)) // Mostly there is no such directory.
	for _, entry := range entries {
		dir := filepath.Join(loansDir(store), entry.Name())
		var l loan
		record, err := os.ReadFile(filepath.Join(dir, loanRecord))
		if err != nil || json.Unmarshal(record, &l) != nil || l.PID <= 0 || syscall.Kill(l.PID, 0) == nil {
			continue
		}
		if data, err := os.ReadFile(filepath.Join(dir, loanText)); err == nil && l.giveBack(store, editedText(data)) == nil {
			_ = os.RemoveAll(dir) // Giving it back twice adds nothing.
		}
	}
}

func (l loan) giveBack(store *state.Store, text string) error {
	if text == strings.TrimRight(l.From, "\n") {
		return nil
	}
	ref, err := store.FindID(l.Session)
	if err != nil {
		return err
	}
	_, err = store.Do(ref, state.Terminal, textChange{place: place{l.Thread, l.Anchor, l.Jotting}, from: l.From, to: text}.action())
	return err
}
