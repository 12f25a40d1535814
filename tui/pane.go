package tui

import (
	"errors"

	"github.com/yourcall-mcp/yourcall/tui/internal/mux"
)

// Pane says how to open the view beside an agent.
type Pane struct {
	// Command is the program and its arguments, at least one. No shell reads them.
	Command []string
	// Side is right, left, below or above. Anything else picks by the room.
	Side string
	// Size is cells, a share such as 40%, or "" to pick by the room.
	Size string
	// Focus moves the keyboard to the new pane.
	Focus bool
}

// OpenPane splits the pane that this process descends from. Outside a terminal
// multiplexer it opens nothing, and that is no error.
func OpenPane(p Pane) (opened bool, err error) {
	_, err = mux.Open(mux.Split(p))
	if errors.Is(err, mux.ErrNone) {
		return false, nil
	}
	return err == nil, err
}
