// Package watch tells subscribers when to look at the files again.
//
// It watches directories, since files are replaced by rename. An event is only
// a hint: a slow poll backs it up where events never come (WSL, network homes,
// inotify limits), and notices what makes no event, such as a process dying.
package watch

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"
)

// Poll is the longest that a subscriber goes without a hint.
const Poll = time.Second

// Hub shares one file watcher among subscribers. The zero value is ready.
type Hub struct {
	// PollOnly does without file events.
	PollOnly bool

	mu      sync.Mutex
	watcher *fsnotify.Watcher
	subs    map[chan struct{}][]string
	events  map[string]int
}

// Subscribe returns a channel that receives when one of dirs may have changed,
// until ctx ends. Hints that arrive while the subscriber is busy become one.
func (h *Hub) Subscribe(ctx context.Context, dirs ...string) <-chan struct{} {
	hints := make(chan struct{}, 1)
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.subs == nil {
		h.subs = map[chan struct{}][]string{}
	}
	h.subs[hints] = dirs
	h.add(dirs)
	go h.poll(ctx, hints)
	return hints
}

// Close stops the file watcher. Subscribers go on by polling.
func (h *Hub) Close() error {
	h.mu.Lock()
	w := h.watcher
	h.watcher = nil
	h.mu.Unlock()
	if w == nil {
		return nil
	}
	return w.Close()
}

// add watches dirs. Every failure is left to the poll.
func (h *Hub) add(dirs []string) {
	if h.PollOnly {
		return
	}
	if h.watcher == nil {
		w, err := fsnotify.NewWatcher()
		if err != nil {
			return
		}
		h.watcher, h.events = w, map[string]int{}
		go h.forward(w)
	}
	watched := h.watcher.WatchList()
	for _, dir := range dirs {
		if !slices.Contains(watched, dir) && os.MkdirAll(dir, 0o700) == nil {
			_ = h.watcher.Add(dir)
		}
	}
}

func (h *Hub) forward(w *fsnotify.Watcher) {
	for {
		select {
		case event, ok := <-w.Events:
			if !ok {
				return
			}
			if event.Op != fsnotify.Chmod && !strings.HasSuffix(event.Name, ".tmp") {
				h.Changed(filepath.Dir(event.Name))
			}
		case _, ok := <-w.Errors:
			if !ok {
				return
			}
		}
	}
}

// Changed hints to those who subscribed to dir.
func (h *Hub) Changed(dir string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.events != nil {
		h.events[dir]++
	}
	for hints, dirs := range h.subs {
		if slices.Contains(dirs, dir) {
			hint(hints)
		}
	}
}

// Events counts the changes in dir that the hub has heard of, and reports whether it is listening for them.
func (h *Hub) Events(dir string) (count int, watched bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.events[dir], h.watcher != nil && slices.Contains(h.watcher.WatchList(), dir)
}

func (h *Hub) poll(ctx context.Context, hints chan struct{}) {
	ticker := time.NewTicker(Poll)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
			h.rewatch(hints)
			hint(hints)
		case <-ctx.Done():
			h.mu.Lock()
			defer h.mu.Unlock()
			delete(h.subs, hints)
			return
		}
	}
}

// rewatch takes up a subscriber's directories that were deleted and have been made again.
func (h *Hub) rewatch(hints chan struct{}) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.watcher == nil {
		return
	}
	watched := h.watcher.WatchList()
	for _, dir := range h.subs[hints] {
		if !slices.Contains(watched, dir) && h.watcher.Add(dir) == nil {
			h.events[dir]++
		}
	}
}

func hint(hints chan struct{}) {
	select {
	case hints <- struct{}{}:
	default:
	}
}
