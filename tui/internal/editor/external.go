package editor

import (
	"cmp"
	"fmt"
	"os"

	tea "charm.land/bubbletea/v2"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/editing"
	"github.com/yourcall-mcp/yourcall/tui/internal/desktop"
	"github.com/yourcall-mcp/yourcall/tui/internal/field"
	"github.com/yourcall-mcp/yourcall/tui/internal/mode"
	"github.com/yourcall-mcp/yourcall/tui/internal/queue"
)

// handOver gives the text to the person's editor. The file is removed only once its text is in the draft.
func (w *Editor) handOver() mode.Action {
	store, oneLine := w.Store, w.OneLine
	file := editorFile{Session: w.Snap.ID, Slot: w.Slot, From: w.Text}
	return mode.Steps{w.Save(), mode.Hold(true), mode.Later(func() mode.Action {
		held, err := editing.Begin(store.Paths(), file.From, file)
		if err != nil {
			return w.edited(nil, file.From, fmt.Errorf("The editor's file cannot be written: %w. Check the disk's space.", err))
		}
		return tea.ExecProcess(desktop.EditorCommand(held.Path(), 0), func(failed error) tea.Msg {
			data, err := os.ReadFile(held.Path())
			if err != nil || failed != nil && string(data) == file.From {
				return mode.Result{Action: w.edited(held, file.From, desktop.EditorFailed(cmp.Or(failed, err)))}
			}
			after := field.Field{OneLine: oneLine}
			saved, err := savedText(held.Path(), data)
			if err == nil && !after.Insert(saved) {
				err = fmt.Errorf("The text is over the limit of 256 KiB. It is in %s.", held.Path())
			}
			if err != nil {
				_ = held.Release() // The lock ends with the pane in any case.
				return mode.Result{Action: w.edited(nil, file.From, err)}
			}
			return mode.Result{Action: w.edited(held, after.Text, nil)}
		})
	})}
}

// edited takes up the editor's text, and then removes its file, if one is given.
func (w *Editor) edited(held *editing.Text, text string, err error) mode.Action {
	steps := mode.Steps{func() { w.Set(text) }, err, w.Save, mode.Hold(false)}
	if held == nil {
		return steps
	}
	return append(steps, queue.Job{Then: func(state.Outcomes) mode.Action {
		finish := held.Remove
		if w.Unsaved != nil {
			finish = held.Release
		}
		return mode.Later(func() mode.Action {
			_ = finish() // A leftover file harms nothing.
			return nil
		})
	}})
}
