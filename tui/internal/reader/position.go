package reader

import (
	"fmt"
	"slices"
	"strings"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/present"
	"github.com/yourcall-mcp/yourcall/tui/internal/look"
	"github.com/yourcall-mcp/yourcall/tui/internal/page"
)

// here returns the index of the stop that the person is at: the cursor's, the one where it last was, or the first on screen. It may be -1.
func (r *Reader) here() int {
	if r.onStop() {
		return r.cursor.index
	}
	if i := r.resumedStop(); i >= 0 {
		return i
	}
	return r.firstInView()
}

// hereInDiff returns the line or the title of the reviewed diff that the person is at, and whether they are at one.
func (r *Reader) hereInDiff() (page.Stop, bool) {
	i := r.here()
	if i < 0 {
		return page.Stop{}, false
	}
	at := r.inFile(i)
	return at, at.In == state.InReview && at.File != nil && at.File.Number > 0 && at.Kind != page.OnEntry && len(r.page.Files) > 0
}

// position returns the file or the heading that the person is under, and how far they are through a diff.
func (r *Reader) position() (where, far string) {
	files := len(r.page.Files)
	if at, inDiff := r.hereInDiff(); inDiff {
		far = present.Position(at.File.Number, files, at.Hunk, at.File.Hunks)
		if r.page.FilesRead > 0 {
			far += fmt.Sprintf(" · %d read", r.page.FilesRead)
		}
		return at.Path, far
	}
	if files > 1 {
		far = fmt.Sprintf("%d of %d files read", r.page.FilesRead, files)
	}
	for _, s := range slices.Backward(r.page.Stops[:r.here()+1]) {
		if (StartsFile(s) || s.IsHeading()) && (r.onStop() || s.First <= r.top) {
			return s.Label, far
		}
	}
	return "", far
}

// PlaceRule heads a thread that has the whole pane. It says where in it the person is, and what else waits.
func (r *Reader) PlaceRule() string {
	t := r.Shown()
	if t == nil {
		return r.Rule(r.Width, "", "")
	}
	where, facts := r.position()
	if where == "" && r.top > 0 {
		where = t.Title
	}
	facts = r.Dim(facts)
	others := r.Status().Left()
	if r.Snap.Needs(r.live()) {
		others--
	}
	const leastRoom = 20
	more := look.Join(r.Faint(" · "), facts, r.Accent(fmt.Sprintf("%d more to answer", others)))
	if others > 0 && (facts == "" || r.Width-look.Width(more)-12 >= leastRoom) {
		facts = more
	}
	room := r.Width - look.Width(facts) - len(t.ID) - 12
	if strings.Contains(where, "/") && !strings.Contains(where, " ") {
		where = look.CutStart(where, max(room, 8))
	}
	return r.Rule(r.Width, look.Join(" ", r.Dim(string(t.ID)), look.Clean(where)), facts)
}
