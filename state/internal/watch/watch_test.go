package watch

import (
	"context"
	"os"
	"path/filepath"
	"testing"
	"time"
)

const patience = 20 * time.Second

// eventsOnly subscribes to dir with no poll, so that any hint comes from a file event.
func eventsOnly(t *testing.T, h *Hub, dir string) chan struct{} {
	t.Cleanup(func() { h.Close() })
	hints := make(chan struct{}, 1)
	h.mu.Lock()
	defer h.mu.Unlock()
	h.subs = map[chan struct{}][]string{hints: {dir}}
	h.add([]string{dir})
	return hints
}

func receive(t *testing.T, hints <-chan struct{}) {
	t.Helper()
	select {
	case <-hints:
	case <-time.After(patience):
		t.Fatal("no hint came")
	}
}

func replace(t *testing.T, path string) {
	t.Helper()
	if err := os.WriteFile(path+".tmp", nil, 0o600); err != nil {
		t.Fatal(err)
	}
	if err := os.Rename(path+".tmp", path); err != nil {
		t.Fatal(err)
	}
}

func TestEachReplacementIsAnEvent(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "not", "yet")
	hints := eventsOnly(t, new(Hub), dir)
	for range 3 {
		replace(t, filepath.Join(dir, "a.json"))
		receive(t, hints)
	}
}

func TestThePollBacksEventsUp(t *testing.T) {
	t.Parallel()
	h := &Hub{PollOnly: true}
	receive(t, h.Subscribe(t.Context(), t.TempDir()))
	if h.watcher != nil {
		t.Error("it watches files")
	}
}

func TestHintsGoToTheirSubscribersAndBecomeOne(t *testing.T) {
	h := &Hub{PollOnly: true}
	hints := eventsOnly(t, h, "drafts")
	if h.Changed("sessions"); len(hints) != 0 {
		t.Error("a hint about another directory")
	}
	h.Changed("drafts")
	if h.Changed("drafts"); len(hints) != 1 {
		t.Errorf("%d hints", len(hints))
	}
}

func TestASubscriptionEndsWithItsContext(t *testing.T) {
	h := &Hub{PollOnly: true}
	ctx, cancel := context.WithCancel(t.Context())
	h.Subscribe(ctx, "sessions")
	cancel()
	for deadline, left := time.Now().Add(patience), 1; left > 0; time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("it is still subscribed")
		}
		h.mu.Lock()
		left = len(h.subs)
		h.mu.Unlock()
	}
}
