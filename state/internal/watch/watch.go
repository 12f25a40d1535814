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
	for _, dir := range dirs {
		_ = os.MkdirAll(dir, 0o700)
	}
	h.watch(dirs)
}

// watch takes up those of dirs that are there and not watched, as one is that was deleted and has been made again.
func (h *Hub) watch(dirs []string) {
	for _, dir := range dirs {
		if h.watcher != nil && !h.watches(dir) && h.watcher.Add(dir) == nil {
			h.events[dir]++
		}
	}
}

func (h *Hub) watches(dir string) bool {
	return h.watcher != nil && slices.Contains(h.watcher.WatchList(), dir)
}

func (h *Hub) forward(w *fsnotify.Watcher) {
	go func() {
		for range w.Errors { // The watcher stalls unless they are taken.
		}
	}()
	for event := range w.Events {
		if event.Op != fsnotify.Chmod && !strings.HasSuffix(event.Name, ".tmp") {
			h.Changed(filepath.Dir(event.Name))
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
	return h.events[dir], h.watches(dir)
}

func (h *Hub) poll(ctx context.Context, hints chan struct{}) {
	ticker := time.NewTicker(Poll)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
			h.mu.Lock()
			h.watch(h.subs[hints])
			h.mu.Unlock()
			hint(hints)
		case <-ctx.Done():
			h.mu.Lock()
			defer h.mu.Unlock()
			delete(h.subs, hints)
			return
		}
	}
}

func hint(hints chan struct{}) {
	select {
	case hints <- struct{}{}:
	default:
	}
}
