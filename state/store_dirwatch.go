package state

import (
	"runtime"
	"sync/atomic"

	"github.com/fsnotify/fsnotify"
)

// DirWatch notices changes in directories outside the home. A nil one notices nothing.
type DirWatch struct {
	watcher *fsnotify.Watcher
	changed atomic.Bool
}

// NewDirWatch returns nil where file events cannot be had, or would cost a
// descriptor for each file, as on macOS.
func (s *Store) NewDirWatch() *DirWatch {
	if s.hub.PollOnly || runtime.GOOS != "linux" {
		return nil
	}
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return nil
	}
	w := &DirWatch{watcher: watcher}
	go func() {
		for open := true; open; w.changed.Store(true) {
			select {
			case _, open = <-watcher.Events:
			case _, open = <-watcher.Errors: // Events were lost.
			}
		}
	}()
	return w
}

// Add watches the entries of dir, and reports whether it can.
func (w *DirWatch) Add(dir string) bool { return w != nil && w.watcher.Add(dir) == nil }

// Changed reports whether anything has changed since it was last called.
func (w *DirWatch) Changed() bool { return w != nil && w.changed.Swap(false) }

// Close ends the watching.
func (w *DirWatch) Close() {
	if w != nil {
		_ = w.watcher.Close() // There is nothing to flush.
	}
}
