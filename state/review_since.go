package state

import (
	"slices"

	"github.com/yourcall-mcp/yourcall/state/diff"
)

// ChangesSince returns the earlier version of what t reviews that has that snapshot, and what has changed since. It is for a
// view that names the comparison which it drew, whatever has been seen meanwhile. Earlier is nil if t never had that version, or it is gone.
func (ts *Texts) ChangesSince(t *Thread, snapshot string) (earlier *Source, files []*diff.File) {
	if !slices.ContainsFunc(t.Review.Rounds, func(r Round) bool { return r.Snapshot == snapshot || r.Before == snapshot }) {
		return nil, nil
	}
	if earlier = ts.roundSource(t, Round{Snapshot: snapshot}); earlier.Snapshot != snapshot {
		return nil, nil
	}
	now := ts.inReadingOrder(t, ts.roundSource(t, t.Round()))
	return earlier, now.sorted(ts.between(earlier, now))
}
