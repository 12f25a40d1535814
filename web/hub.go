package web

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/yourcall-mcp/yourcall/state"
)

// hub is the open tabs. One loop looks at the files for all of them, so that
// twenty idle tabs cost little more than one.
type hub struct {
	mu   sync.Mutex
	tabs map[*tab]bool
	// list is the open sessions, or nil while no tab shows them.
	list []state.Listing
	// busy is when a tab last drew, or nil if memory has been given back since.
	busy atomic.Pointer[time.Time]
}

func (h *hub) add(t *tab) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.tabs[t] = true
}

func (h *hub) remove(t *tab) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if delete(h.tabs, t); len(h.tabs) == 0 {
		h.list = nil
	}
}

func (h *hub) open() []*tab {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Collect(maps.Keys(h.tabs))
}

// sessions returns the open sessions as last seen.
func (s *server) sessions() []state.Listing {
	s.tabs.mu.Lock()
	list := s.tabs.list
	s.tabs.mu.Unlock()
	if list == nil {
		return s.store.WithPrompts(s.store.List(false))
	}
	return list
}

// watch wakes the tabs whose sessions change, and ends a mirror that nobody needs.
func (s *server) watch(ctx context.Context) {
	hints := s.store.Watch(ctx)
	needed := time.Now()
	var listed state.Listed
	for {
		select {
		case <-ctx.Done():
			return
		case <-hints:
		}
		tabs := s.tabs.open()
		if len(tabs) > 0 {
			s.wakeChanged(tabs)
			// The list comes second: it parses a changed file again, and a post must not wait for that.
			listed = s.store.ListAgain(listed)
			s.tabs.show(s.store.WithPrompts(listed.Sessions))
		}
		s.tabs.giveMemoryBack()
		if s.options.Idle == 0 {
			continue
		}
		if len(tabs) > 0 || time.Since(needed) > s.options.Idle/60 && len(s.store.Agents()) > 0 {
			needed = time.Now()
		}
		// Without its record nobody can find or stop it: the home has been removed.
		if _, err := os.Stat(s.store.Paths().Mirror()); errors.Is(err, fs.ErrNotExist) || time.Since(needed) > s.options.Idle {
			s.stop()
		}
	}
}

func (s *server) wakeChanged(tabs []*tab) {
	now := map[string]*state.Snapshot{}
	for _, t := range tabs {
		if inbox := t.drawnInbox.Load(); inbox != nil && s.inboxChanged(inbox) {
			t.wake()
		}
		drawn := t.drawn.Load()
		if drawn == nil {
			if t.session != "" {
				t.wake() // Its session could not be read, and may be back.
			}
			continue
		}
		snap, loaded := now[t.session]
		if !loaded {
			snap, _ = s.store.Load(drawn.Ref) // The tab meets the error itself, and shows it.
			now[t.session] = snap
		}
		if snap == nil || !snap.Same(drawn) {
			t.wake()
		}
	}
}

// show wakes every tab if the open sessions are not those last seen.
func (h *hub) show(list []state.Listing) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if len(h.tabs) == 0 || h.list != nil && slices.Equal(list, h.list) {
		return
	}
	h.list = list
	for t := range h.tabs {
		t.wake()
	}
}

func (h *hub) markBusy() { h.busy.Store(new(time.Now())) }

// giveMemoryBack returns what a burst of work left behind. The runtime would
// take minutes over it, in a process that mostly sits idle.
func (h *hub) giveMemoryBack() {
	if since := h.busy.Load(); since != nil && time.Since(*since) > 2*time.Second && h.busy.CompareAndSwap(since, nil) {
		debug.FreeOSMemory()
	}
}
