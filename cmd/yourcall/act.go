package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/text"
)

// existingSession is session for a command that has nothing to do in a new
// one, where a mistyped --session or --dir would otherwise go unnoticed.
func (a *app) existingSession() (state.Ref, error) {
	ref, err := a.session()
	if err != nil {
		return ref, err
	}
	session, err := a.store.Read(ref)
	if err == nil && !session.Exists() {
		err = fmt.Errorf("Nothing has been posted to %s in %s. `yourcall list` shows the sessions.", ref.Title(), ref.Project)
	}
	return ref, err
}

// locate reads an id, which may name its session, as in shop-api-3f9a2c/T1.
func (a *app) locate(id string) (state.Address, error) {
	current, _ := a.session() // Its error counts only if the id is in it.
	at, err := a.store.Locate(current, id)
	if !at.Elsewhere && !errors.Is(err, state.ErrNotFound) {
		_, missing := a.existingSession()
		return at, cmp.Or(missing, err)
	}
	return at, err
}

// textOrStdin returns arg, or for "-" the standard input.
func textOrStdin(arg string) (string, error) {
	if arg != "-" {
		return arg, nil
	}
	return readStdin(4 * state.MaxText)
}

// readStdin returns the standard input as text, up to that many bytes.
func readStdin(most int) (string, error) {
	data, err := io.ReadAll(io.LimitReader(os.Stdin, int64(most)))
	if err != nil {
		return "", err
	}
	words, err := text.Decode(data)
	// Input that reached the limit may end in half a character. The store refuses it as too long.
	if errors.Is(err, text.ErrBinary) || err != nil && len(data) < most {
		return "", fmt.Errorf("Standard input %w. Convert it to UTF-8, for example with iconv.", err)
	}
	return words, nil
}

func joinIDs(ids []state.ThreadID) string {
	names := make([]string, len(ids))
	for i, id := range ids {
		names[i] = string(id)
	}
	return strings.Join(names, ", ")
}

func heldAdvice(s *state.Snapshot, ids []state.ThreadID) string {
	if lost := s.Thread(ids[0]).LostDecision(s.Drafts.Of(ids[0])); lost != "" {
		return fmt.Sprintf("Not sent: %s. %s Answer again with `yourcall reply %s/%s --replace`.", joinIDs(ids), lost, s.ID, ids[0])
	}
	return fmt.Sprintf("Not sent: %s, which the agent changed after you answered. Read `yourcall show %s`, then run `yourcall reply %[2]s` with --seen to send it all the same, or with --replace and a new answer.",
		joinIDs(ids), ids[0])
}
