package tui

import (
	"fmt"
	"sync"

	"github.com/yourcall-mcp/yourcall/tui/internal/mode"
)

// window is that of the multiplexer, which the pane takes for as long as a thread is zoomed.
type window struct {
	// wanted is what was last asked for, and busy is set until that is done. Taken says that the pane has the window.
	wanted, busy, taken bool
	// before is the pane's size without the window, and grown is set once it has had another.
	before [2]int
	grown  bool

	// mu keeps the multiplexer's commands in order. It guards undo, which is set while the window is taken.
	mu   sync.Mutex
	undo func()
}

// giveBack does nothing unless the window is taken. It runs a command, and so is not for the key path.
func (w *window) giveBack() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.undo != nil {
		w.undo()
		w.undo = nil
	}
}

// forget is for a window that the person has taken back themselves.
func (w *window) forget() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.undo = nil
}

func (w *window) take(take func() (func(), error)) (taken bool, err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.undo, err = take()
	return w.undo != nil, err
}

// zoom is the key. A review that is being read keeps the whole pane when it gives the window back.
func (a *answers) zoom() mode.Action {
	r := a.reader
	if r.Filled && !r.Zoomed && a.options.TakeWindow == nil {
		return a.nothingToTake()
	}
	r.Zoomed = !r.Zoomed
	r.Filled = r.Filled && (r.Zoomed || a.window.taken || a.window.busy || r.InText())
	return nil
}

// nothingToTake answers the key where the thread has the whole pane, and that all of its window.
func (a *answers) nothingToTake() mode.Action {
	a.reader.Zoomed = false
	if a.reader.InText() {
		return mode.Say("This has all the room that there is. {back} brings the list back.")
	}
	a.reader.Filled = false
	return nil
}

// fitWindow takes the window or gives it back, if the zoom has changed.
func (a *answers) fitWindow() mode.Action {
	w, r, size := a.window, a.reader, [2]int{a.Width, a.Height}
	w.grown = w.grown || w.wanted && size != w.before
	switch {
	case w.busy || a.options.TakeWindow == nil:
		return nil
	case w.taken && w.grown && size == w.before: // The multiplexer's own key has ended it.
		r.Zoomed = false
		return w.release(w.forget)
	case w.wanted == r.Zoomed:
		return nil
	case !r.Zoomed:
		return w.release(w.giveBack)
	}
	w.wanted, w.busy = true, true
	w.before, w.grown = size, false
	return mode.Later(func() mode.Action {
		taken, err := w.take(a.options.TakeWindow)
		return func() mode.Action {
			w.busy, w.taken = false, taken
			if err != nil {
				return fmt.Errorf("The pane cannot take the whole window: %w.", err)
			}
			if !taken && r.Filled && r.Zoomed {
				return a.nothingToTake()
			}
			return nil
		}
	})
}

func (w *window) release(how func()) mode.Action {
	w.wanted, w.taken, w.busy = false, false, true
	return mode.Later(func() mode.Action {
		how()
		return func() { w.busy = false }
	})
}

// leaveWindow is for when the person goes to an agent's terminal. What it returns must be called first, off the key path.
func (a *answers) leaveWindow() (giveBack func()) {
	if a.window.taken || a.window.busy {
		a.reader.Zoomed = false
	}
	return a.window.giveBack
}
