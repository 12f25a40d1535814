package state

import (
	"context"
	"errors"
	"sync"
	"time"
)

// DriftWatch looks, apart from drawing, whether the files of the review on screen have changed since its round was taken.
// It is safe for concurrent use, and a nil one never finds anything.
type DriftWatch struct {
	texts   *Texts
	changed func()

	mu       sync.Mutex
	watched  string
	sentence string
	stop     context.CancelFunc
}

// WatchDrift returns a watch that calls changed whenever [DriftWatch.Of] would say something else. It must be closed.
func (ts *Texts) WatchDrift(changed func()) *DriftWatch {
	return &DriftWatch{texts: ts, changed: changed, stop: func() {}}
}

// Of names the thread on screen, which may be nil, and returns a sentence about its files, or "" while they
// are as they are shown. It never waits. Only a review that the person has yet to answer is watched.
func (w *DriftWatch) Of(session Ref, t *Thread) string {
	if w == nil {
		return ""
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	watched := ""
	if t != nil && t.Reviews() && !t.Review.Given && t.Unanswered() {
		watched = fingerprint(session.ID, string(t.ID), t.Round().Snapshot, t.Review.Base)
	}
	if watched == w.watched {
		return w.sentence
	}
	w.stop()
	w.watched, w.sentence = watched, ""
	if watched != "" {
		var ctx context.Context
		ctx, w.stop = context.WithCancel(context.Background())
		go w.run(ctx, session.Project, t)
	}
	return ""
}

// Close ends the looking.
func (w *DriftWatch) Close() { w.Of(Ref{}, nil) }

func (w *DriftWatch) run(ctx context.Context, project string, t *Thread) {
	// The first look leaves the first screen alone. Later ones take a small share of the time, however large the repository.
	const first, soonest, share = 500 * time.Millisecond, 2 * time.Second, 30
	for pause := first; ; {
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause):
		}
		began := time.Now()
		sentence := driftSentence(w.texts.Differences(project, t))
		pause = max(soonest, share*time.Since(began))

		w.mu.Lock()
		news := ctx.Err() == nil && sentence != w.sentence
		if news {
			w.sentence = sentence
		}
		w.mu.Unlock()
		if news {
			w.changed()
		}
	}
}

// driftSentence is silent about most errors, since git fails for a moment in the middle of a rebase.
func driftSentence(paths []string, err error) string {
	switch {
	case errors.Is(err, ErrTooLarge):
		return "The files have changed since this round."
	case len(paths) == 1:
		return paths[0] + " has changed since this round."
	case len(paths) > 1:
		return fewFiles(paths, 2) + " have changed since this round."
	}
	return ""
}
