package web

import (
	"cmp"
	"slices"
	"sync/atomic"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/diff"
)

// reading is what a tab remembers of its open thread from one drawing to the next.
type reading struct {
	// thread is the version on screen, and take the view's Take when it came there.
	thread *state.Thread
	take   int

	changes changesSince
	files   map[*diff.File]fileFacts
	marks   map[*diff.File]string
	fix     *fix
	// drift is nil for a page's first drawing.
	drift *state.DriftWatch
	// again has the tab drawn again. It is nil for a page's first drawing, which waits for nothing.
	again func()
}

// changesSince is [state.Texts.Changes], and what it was worked out for.
type changesSince struct {
	state.Changes
	of changesKey
}

type changesKey struct {
	rev, since int
	rewritten  bool
	answered   int64
	// held and lost are of the draft, which the reason for holding it speaks of.
	held bool
	lost int
}

// show returns the version of t to show. A review stays as it was opened until the person
// takes the new one, or answers that in another view; every other thread is shown as it is now.
func (r *reading) show(t *state.Thread, v view) *state.Thread {
	if r.thread == nil && v.Thread == t.ID && v.Seen > 0 {
		r.thread, r.take = t.AtRevision(v.Seen), v.Take // The page is from before this connection.
	}
	held := r.thread
	if held == nil || held.ID != t.ID {
		*r = reading{again: r.again, drift: r.drift}
	} else if t.Reviews() && held.Rev != t.Rev && r.take == v.Take && held.Answered().Equal(t.Answered()) {
		shown := *held
		shown.Status, shown.Turn, shown.Progress = t.Status, t.Turn, t.Progress
		return &shown
	}
	r.thread, r.take = t, v.Take
	return t
}

// changesIn returns what has changed in the version shown. While a newer one waits, that stays as it was.
func (r *reading) changesIn(store *state.Store, snap *state.Snapshot, shown *state.Thread, behind bool) changesSince {
	d := snap.Drafts.Of(shown.ID)
	key := changesKey{shown.Rev, snap.Since(shown), shown.AnsweredBody != nil, shown.Answered().UnixNano(), d.Flagged(shown), len(d.Lost(shown))}
	if r.changes.of != key && (!behind || r.changes.of.rev != key.rev) {
		r.changes = changesSince{store.Texts.Changes(snap, shown), key}
		r.files, r.marks = nil, nil
	}
	return r.changes
}

// fileFacts are what takes a pass over a file's lines to know.
type fileFacts struct {
	generated bool
	// rows is how many it has with the usual context.
	rows int
}

func (r *reading) factsOf(f *diff.File) fileFacts {
	facts, known := r.files[f]
	if known {
		return facts
	}
	facts = fileFacts{generated: f.Generated}
	for _, h := range f.Narrow(usualContext, nil) {
		facts.rows += len(h.Lines) + 1
	}
	if r.files == nil {
		r.files = map[*diff.File]fileFacts{}
	}
	r.files[f] = facts
	return facts
}

// markOf is [state.FileMark], which for a patch reads all of a file's lines.
func (r *reading) markOf(f *diff.File) string {
	if r.marks == nil {
		r.marks = map[*diff.File]string{}
	}
	if r.marks[f] == "" {
		r.marks[f] = state.FileMark(f)
	}
	return r.marks[f]
}

// fix is a commit's diff, which is read apart from drawing since git may be slow.
type fix struct {
	dir, commit string
	source      atomic.Pointer[state.Source]
}

// fixOf returns a thread's fix, or nil while it is being read.
func (s *server) fixOf(r *reading, project string, t *state.Thread) *state.Source {
	if r.again == nil {
		return nil
	}
	dir := cmp.Or(t.Repository, project)
	if r.fix == nil || r.fix.dir != dir || r.fix.commit != t.Commit {
		f, again := &fix{dir: dir, commit: t.Commit}, r.again
		r.fix = f
		go func() {
			patch, err := s.options.CommitDiff(f.dir, f.commit)
			src := s.store.Texts.FixOf(patch)
			if err != nil {
				src.Note = err.Error()
			}
			f.source.Store(src)
			again()
		}()
	}
	return r.fix.source.Load()
}

// withAcceptances marks the comments of a version that stays on screen as the person has accepted them since.
func withAcceptances(placed []state.Placed, now *state.Thread) {
	for _, m := range now.Messages {
		for _, c := range m.Comments {
			if i := slices.IndexFunc(placed, func(p state.Placed) bool { return c.ID != "" && p.ID == c.ID }); i >= 0 {
				placed[i].Accepted = c.Accepted && placed[i].Returned
			}
		}
	}
}
