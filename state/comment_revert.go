package state

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/yourcall-mcp/yourcall/state/body"
	"github.com/yourcall-mcp/yourcall/state/diff"
)

// A [Reversal] asks for some changes to be put back as they were. Its place is whole runs of
// changed lines, or a whole file. What they were is what the person saw as their old side.

// linesOf returns the lines of a file, which may be nil, that are on either side.
func linesOf(f *diff.File) []*diff.Line {
	if f == nil {
		return nil
	}
	return linesIn(f.Hunks()...)
}

func linesIn(hunks ...*diff.Hunk) []*diff.Line {
	var lines []*diff.Line
	for _, h := range hunks {
		for i := range h.Lines {
			if l := &h.Lines[i]; l.Kind == diff.Context || isChange(l) {
				lines = append(lines, l)
			}
		}
	}
	return lines
}

func isChange(l *diff.Line) bool { return l.Kind == diff.Added || l.Kind == diff.Removed }

// selectChanges widens one line to its hunk, and a range to the runs of changes that it touches.
func (src *Source) selectChanges(c Comment, sel Selection) (Comment, error) {
	if sel.File == nil {
		return c, refused("Only a change can be reverted, and this text is no diff.")
	}
	c.Place.Against = sel.against()
	if f := sel.File; sel.New.First+sel.Old.First == 0 || f.Status == diff.Created || f.Status == diff.Deleted {
		c.Place.Whole, c.Place.From, c.Place.To = true, 0, 0
		if c.Place.Path == "" && src.Diff != nil {
			return c, refused("These lines name no file.")
		}
		return c, nil
	}
	lines := linesOf(sel.File)
	first, last := slices.IndexFunc(lines, sel.covers), lastIndex(lines, sel.covers)
	if first >= 0 && first == last && !sel.NoHunks {
		for _, h := range sel.File.Narrow(UsualContext, nil) {
			if hunk := linesIn(h); slices.Contains(hunk, lines[first]) {
				first, last = slices.Index(lines, hunk[0]), slices.Index(lines, hunk[len(hunk)-1])
				break
			}
		}
	}
	for first >= 0 && first <= last && !isChange(lines[first]) {
		first++
	}
	if first < 0 || first > last {
		return c, refused("Those lines have not changed, so there is nothing to revert.")
	}
	for !isChange(lines[last]) {
		last--
	}
	for first > 0 && isChange(lines[first-1]) {
		first--
	}
	for last < len(lines)-1 && isChange(lines[last+1]) {
		last++
	}
	return c, c.Place.cover(lines, first, last)
}

// cover sets a place's numbers to those of some lines of a diff.
func (p *Place) cover(lines []*diff.Line, first, last int) error {
	var old, now body.Span
	for _, l := range lines[first : last+1] {
		old = body.Span{First: cmp.Or(old.First, l.Old), Last: max(old.Last, l.Old)}
		now = body.Span{First: cmp.Or(now.First, l.New), Last: max(now.Last, l.New)}
	}
	switch {
	case now.First > 0:
	case p.Against == "":
		p.Old, now, old = true, old, body.Span{}
	case first > 0: // The version has none of these lines, so the comment stands on their neighbour.
		now = body.Line(lines[first-1].New)
	case last+1 < len(lines):
		now = body.Line(lines[last+1].New)
	default:
		p.Whole, old = true, body.Span{}
	}
	p.From, p.To, p.OldFrom, p.OldTo = now.First, now.Last, old.First, old.Last
	if p.From == 0 && !p.Whole {
		return refused("These lines have no numbers, so say in a comment what to revert.")
	}
	return nil
}

// holds reports whether a line of the file that a place was made in belongs to it.
func (p Place) holds(l *diff.Line) bool {
	sel := Selection{New: body.Span{First: p.From, Last: p.To}, Old: body.Span{First: p.OldFrom, Last: p.OldTo}}
	if p.Old {
		sel = Selection{Old: sel.New}
	}
	return sel.covers(l)
}

// changesAt returns the file that the person saw a place in, or nil.
func (ts *Texts) changesAt(t *Thread, p Place) *diff.File {
	src := ts.version(t, p.In, p.Snapshot)
	if src == nil {
		return nil
	} else if p.Against == "" {
		return src.File(src.entryOf(p))
	}
	earlier := ts.version(t, p.In, p.Against)
	if earlier == nil {
		return nil
	}
	if src.Diff == nil {
		return diff.CompareLines(p.Path, p.Path, splitLines(earlier.Text), splitLines(src.Text))
	}
	return byFileID(ts.between(earlier, src))[p.Path]
}

// patchAt writes out, with their signs, the lines of a place that is on both sides of a diff or is to be reverted.
func (ts *Texts) patchAt(t *Thread, c Comment) string {
	if c.Place.OldFrom == 0 && c.Kind != Reversal {
		return ""
	}
	f := ts.changesAt(t, c.Place)
	if f != nil && c.Place.Whole {
		return strings.TrimSuffix(f.Excerpt(UsualContext, nil), "\n")
	}
	var patch []string
	for _, l := range linesOf(f) {
		if c.Place.holds(l) {
			patch = append(patch, cmp.Or(l.Sign, " ")+l.Text)
		}
	}
	return strings.Join(patch, "\n")
}

// checkReversal finds whether what a comment asked to have put back is now as it was. It must follow [Texts.placeLines].
// A patch has too few of a file's lines to tell.
func (ts *Texts) checkReversal(t *Thread, p *Placed, now *Source) {
	if p.Place.Snapshot == now.Snapshot || now.Diff != nil && now.files == nil {
		return
	}
	key := fmt.Sprint("revert ", now.Snapshot, Comment{Place: p.Place}.Key())
	found := ts.followed.Of(key, len(key), func() followed {
		was := ts.changesAt(t, p.Place)
		if then := ts.version(t, p.Place.In, p.Place.Snapshot); was == nil || then.Diff != nil && then.files == nil || now.leavesOut(p.Place.Path) {
			return followed{}
		}
		if p.Place.Whole {
			return followed{reverted: fileIsBack(was, now)}
		}
		return compareWithOld(p.Place, was, now.side(p.Now.Path, false).rows, p.actedOn())
	})
	p.Reverted = found.reverted
	switch {
	case found.At.First > 0: // The change is there as it was, even if its lines alone are too common to be followed.
		p.Changed, p.Moved, p.After = false, false, ""
		p.Now.From, p.Now.To, p.Under = found.At.First, found.At.Last, found.At.Last
	case !p.Changed && (found.reverted || found.Changed):
		p.Changed, p.Moved, p.After = true, false, p.Place.Quote
	}
}

func fileIsBack(was *diff.File, now *Source) bool {
	if now.Diff == nil {
		return slices.Equal(fileSide(was, true).rows, now.whole().rows)
	}
	at := func(path string) *diff.File { return cmp.Or(now.File(path), new(diff.File)) }
	if was.NewPath != "" && was.NewPath != was.OldPath && at(was.NewPath).NewPath != "" {
		return false
	} else if was.OldPath == "" {
		// A new file may only have moved.
		return cmp.Or(successor(was, &Source{}, now), new(diff.File)).NewPath == ""
	}
	f := at(was.OldPath)
	asBase := f.NewPath != "" && f.OldID == f.NewID && f.OldMode == f.NewMode && f.OldID != was.NewID // Upstream has changed it too.
	return f.NewID == was.OldID && f.NewMode == was.OldMode || asBase
}

// compareWithOld compares the old side that the person saw with the rows that are there now, and looks between the place's neighbours.
func compareWithOld(p Place, was *diff.File, rows []string, actedOn bool) (found followed) {
	from, to, adds := 0, 0, false
	for at, l := range changesByOldLine(was) {
		if p.holds(l) {
			from, to, adds = cmp.Or(from, at), at, adds || l.Kind == diff.Added
		}
	}
	changesIn := func(f *diff.File) (changes []*diff.Line) {
		for at, l := range changesByOldLine(f) {
			if (from-1)|1 <= at && at <= to|1 {
				changes = append(changes, l)
			}
		}
		return changes
	}
	then, now := changesIn(was), changesIn(diff.CompareLines("", "", fileSide(was, true).rows, rows))
	same := slices.EqualFunc(then, now, func(a, b *diff.Line) bool { return a.Kind == b.Kind && a.Exact() == b.Exact() })
	// Where lines repeat, a comparison may put an untouched change a few lines away.
	slid := !actedOn && (adds || p.Old)
	found.reverted, found.Changed = from > 0 && now == nil && !slid, now != nil && !same
	if i := slices.IndexFunc(then, func(l *diff.Line) bool { return l.Kind == diff.Added }); same && i >= 0 {
		shift := now[i].New - then[i].New
		found.At = body.Span{First: p.From + shift, Last: p.To + shift}
	}
	return found
}

// changesByOldLine yields a file's changed lines, each with where it is on the old side: 2n for its line n, and 2n+1 for after that.
func changesByOldLine(f *diff.File) func(yield func(int, *diff.Line) bool) {
	return func(yield func(int, *diff.Line) bool) {
		above := 0
		for _, l := range linesOf(f) {
			at := 2*above + 1
			if l.Kind != diff.Added {
				above++
				at = 2 * above
			}
			if isChange(l) && !yield(at, l) {
				return
			}
		}
	}
}

// Verdict says whether what the person asked to have reverted is, once the agent has had its turn. For any other comment it is "".
func (p Placed) Verdict() string {
	switch {
	case p.Kind != Reversal || !p.Returned:
		return ""
	case p.Reverted:
		return "It is back as it was."
	case p.actedOn():
		return "It has changed, but is not back as it was."
	}
	return "It has not been reverted."
}
