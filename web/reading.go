package web

import (
	"cmp"
	"slices"
	"sync/atomic"
	"time"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/diff"
	"github.com/yourcall-mcp/yourcall/state/present"
)

// reading is what a tab remembers of its open thread from one drawing to the next.
type reading struct {
	// sight began when the view's Take was take. The tab is due to be drawn again at settles.
	sight   present.Sight
	take    int
	settles time.Time

	// accepted is the revision of an agent's own thread that the person accepted while it was on screen.
	accepted int

	changes changesSince
	// lastTurn is [state.Texts.LastTurn] of the round with the number lastTurnOf.
	lastTurn   state.Changes
	lastTurnOf int

	marks map[*diff.File]string
	fix   *fix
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

// show returns the version of t to draw. One that stays on screen still says where the thread stands now.
func (r *reading) show(t *state.Thread, d *state.Draft, v view) *state.Thread {
	switch shown := r.sight.Shown(); {
	case shown == nil && v.Thread == t.ID && v.Seen > 0: // The page is from before this connection.
		r.sight = present.Resumed(t.AtRevision(v.Seen), cmp.Or(v.Known, v.Seen))
	case shown == nil || shown.ID != t.ID:
		*r = reading{again: r.again, drift: r.drift}
	case r.take != v.Take:
		r.sight.Take(t, d, time.Now())
	}
	r.take = v.Take
	version := r.sight.Version(t, r.attention(t, v))
	r.sight.Show(version, d, time.Now())
	if version == t {
		return t
	}
	kept := *version
	kept.Status, kept.Turn, kept.Progress = t.Status, t.Turn, t.Progress
	if t.OfTurns() {
		kept.QuickReplies = t.QuickReplies // There are none beside a permission prompt.
	}
	return &kept
}

// attention says how far the person is into t. Accepting leaves no message, but ends the reading as a send does.
func (r *reading) attention(t *state.Thread, v view) present.Attention {
	shown := r.sight.Shown()
	if shown != nil && shown.Rev == t.Rev && t.Accepted() && !shown.Accepted() {
		r.accepted = t.Rev
	}
	switch {
	case v.Pointing:
		return present.Pointing
	case shown != nil && shown.Rev == r.accepted:
		return present.Resting
	}
	return present.Reading
}

// lastTurnIn returns what the last turn changed in the version shown.
func (r *reading) lastTurnIn(store *state.Texts, shown *state.Thread) *state.Changes {
	if r.lastTurnOf != shown.LastRound() {
		r.lastTurn, r.lastTurnOf = store.LastTurn(shown), shown.LastRound()
	}
	return &r.lastTurn
}

// changesIn returns what has changed in the version shown. While a newer one waits, that stays as it was.
func (r *reading) changesIn(store *state.Texts, snap *state.Snapshot, shown *state.Thread, behind bool) changesSince {
	d := snap.Drafts.Of(shown.ID)
	key := changesKey{shown.Rev, snap.Since(shown), shown.AnsweredBody != nil, shown.Answered().UnixNano(), d.Flagged(shown), len(d.Lost(shown))}
	if r.marks == nil || r.changes.of != key && (!behind || r.changes.of.rev != key.rev) {
		r.changes = changesSince{store.Changes(snap, shown), key}
		r.marks = map[*diff.File]string{}
	}
	return r.changes
}

// markOf is [markOf], which takes a pass over a patch's lines, and makes that pass once.
func (r *reading) markOf(src *state.Source, f *diff.File) string {
	if _, known := r.marks[f]; !known {
		r.marks[f] = markOf(src, f)
	}
	return r.marks[f]
}

// fix is a thread's fix, which is read apart from drawing since git may be slow.
type fix struct {
	dir, name string
	source    atomic.Pointer[state.Source]
}

// fixOf returns a thread's fix, or nil while it is being read.
func (r *reading) fixOf(store *state.Texts, project string, t *state.Thread) *state.Source {
	if r.again == nil {
		return nil
	}
	dir := cmp.Or(t.Repository, project)
	if r.fix == nil || r.fix.dir != dir || r.fix.name != t.FixName() {
		f, again := &fix{dir: dir, name: t.FixName()}, r.again
		r.fix = f
		go func() {
			f.source.Store(store.Source(project, t, state.InFix))
			again()
		}()
	}
	return r.fix.source.Load()
}

// withAcceptances marks the comments of a version that stays on screen as the person has accepted them since.
func withAcceptances(placed []state.Placed, now *state.Thread) {
	for _, m := range now.Conversation() {
		for _, c := range m.Comments {
			if i := slices.IndexFunc(placed, func(p state.Placed) bool { return c.ID != "" && p.ID == c.ID }); i >= 0 {
				placed[i].Accepted = c.Accepted && placed[i].Returned
			}
		}
	}
}
