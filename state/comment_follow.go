package state

import (
	"cmp"
	"fmt"

	"github.com/yourcall-mcp/yourcall/state/body"
	"github.com/yourcall-mcp/yourcall/state/diff"
	"github.com/yourcall-mcp/yourcall/state/internal/follow"
	"github.com/yourcall-mcp/yourcall/state/internal/phrase"
)

func (ts *Texts) placeLines(p *Placed, shown *Source) {
	found := ts.follow(p.Place, shown)
	p.Now, p.Under = shown.place(found.path, p.Place.Old, found.At), found.Near
	if f := shown.File(found.path); f != nil {
		p.path = f.Path()
	}
	if !p.Gone() {
		p.Now.Start, p.Now.End = found.words.Start, found.words.End
	}
	removesOthers := ts.placeOldLines(p, shown)
	if shown.live != nil {
		found = ts.follow(p.Place, shown.live)
	}
	p.Changed, p.After = found.Changed, CutQuote(found.after, mostNamed, maxQuote)
	if removesOthers && !p.Changed {
		p.Changed, p.After = true, p.Place.Quote
	}
	p.Moved = found.Moved && !p.Changed
}

// placeOldLines follows the old side of a comment that is on both, and reports whether that has changed.
func (ts *Texts) placeOldLines(p *Placed, shown *Source) bool {
	was := p.Place
	switch {
	case was.OldFrom == 0:
		return false
	case was.Against != "": // An earlier version never changes.
		p.Now.OldFrom, p.Now.OldTo, p.Now.Against = was.OldFrom, was.OldTo, was.Against
		return false
	}
	found := ts.follow(Place{In: was.In, Snapshot: was.Snapshot, Path: was.Path, Old: true, From: was.OldFrom, To: was.OldTo}, shown)
	if !found.Changed && !p.Gone() {
		p.Now.OldFrom, p.Now.OldTo = found.At.First, found.At.Last
	}
	return found.Changed
}

// placeFile follows a comment on a whole file. Any change to that is one to the comment's text.
func (ts *Texts) placeFile(t *Thread, p *Placed, shown *Source) {
	p.Now, p.Changed = shown.place(p.Place.Path, false, body.Span{}), p.Place.Snapshot != cmp.Or(shown.live, shown).Snapshot
	p.Now.Whole, p.Now.Against = true, p.Place.Against
	if shown.Diff == nil || !p.Changed {
		return
	}
	var was *diff.File
	f := shown.File(p.Place.Path)
	if then := ts.version(t, p.Place.In, p.Place.Snapshot); then != nil && then.File(p.Place.Path) != nil {
		was = then.File(p.Place.Path)
		f = successor(was, then, shown)
	}
	if p.Now.Whole = f != nil; f != nil {
		p.Now.Path, p.path = f.ID(), f.Path()
		sameContent := was != nil && f.NewID != "" && was.NewID == f.NewID && was.NewMode == f.NewMode && was.NewPath == f.NewPath
		p.Changed = !sameContent && (was == nil || FileMark(was) != FileMark(f))
	}
}

// followed is where some lines are in another version of their text.
type followed struct {
	follow.Result
	// path is the id of their file there, and after the text of Instead.
	path, after string
	// words is where a phrase is in the text of At or, if that is gone, of Instead.
	words phrase.Span
	// reverted is kept by [Texts.checkReversal], with Changed.
	reverted bool
}

// follow finds a place in another version of its text.
func (ts *Texts) follow(p Place, now *Source) followed {
	current := now.File(p.Path)
	if sameContent := current != nil && p.Content != "" && p.Content == current.NewID; sameContent || p.Snapshot == now.Snapshot {
		return followed{Result: follow.Result{At: body.Span{First: p.From, Last: p.To}, Near: p.To}, path: now.entryOf(p), words: phrase.Span{Start: p.Start, End: p.End}}
	}
	if lines := p; p.End > 0 {
		lines.Start, lines.End = 0, 0
		key := fmt.Sprint(now.Snapshot, now.prose(), Comment{Place: p}.Key())
		return ts.followed.Of(key, len(p.Quote), func() followed { return ts.followPhrase(p, now, ts.follow(lines, now)) })
	}
	// A view places every comment again whenever a draft changes, so the search is made only once.
	key := fmt.Sprintf("%s %s %t %t %t %d %d %s", p.Snapshot, now.Snapshot, now.prose(), now.Diff != nil, p.Old, p.From, p.To, p.Path)
	if f, ok := ts.followed.Get(key); ok {
		return f
	}
	from, file, stored := ts.earlierRows(p, now)
	if !stored {
		return search(p, from, now, file, follow.New)
	}
	// Comments that were made in one version of one file share the work.
	f := search(p, from, now, file, func(before, after []string, prose bool) *follow.Map {
		const bytesOfARow = 200
		versions := fmt.Sprintf("%s %s %t %t %s", p.Snapshot, now.Snapshot, prose, p.Old, p.Path)
		return ts.maps.Of(versions, bytesOfARow*(len(before)+len(after)), func() *follow.Map { return follow.New(before, after, prose) })
	})
	ts.followed.Put(key, f, len(f.after))
	return f
}

// earlierRows returns the rows that a place was made in, and the id of their file in a later version of a diff.
// If their version is not stored, the place's quote stands in for it.
func (ts *Texts) earlierRows(p Place, now *Source) (from *side, file string, stored bool) {
	if f := now.File(p.Path); f != nil && f.NewPath != "" && now.files != nil {
		if content, ok := now.files.Content(p.Content); ok {
			return contentSide(content), p.Path, true
		}
	}
	if now.Diff == nil {
		if content, ok := ts.snapshot(p.Snapshot); ok {
			return ts.newSource(Source{Snapshot: p.Snapshot, Text: content}).whole(), p.Path, true
		}
	} else if before := ts.diffVersion(p.Snapshot); before != nil {
		was, file := before.File(before.entryOf(p)), p.Path
		if was != nil {
			file = cmp.Or(successor(was, before, now), was).ID()
		}
		return fileSide(was, p.Old), file, true
	}
	return &side{rows: splitLines(quotesInPlace(p))}, p.Path, false
}

// search looks for a place's rows in one file only. Lines that have gone to another are gone.
func search(p Place, from *side, now *Source, file string, relate func(before, after []string, prose bool) *follow.Map) followed {
	to := now.side(file, p.Old)
	rows, ok := from.rowsOf(p)
	if !ok || len(to.rows) == 0 {
		return followed{Result: follow.Result{Changed: true}, path: file}
	}
	r, found := follow.InSharedEnd(from.rows, to.rows, rows)
	if !found || now.prose() {
		r = relate(from.rows, to.rows, now.prose()).Follow(rows)
	}
	r.Moved = r.Moved && !p.Old
	// Lines whose removal was commented on have changed if any of them is now kept.
	kept := p.Old && !r.Changed && from.removed(rows) > to.removed(r.At)
	if kept || !r.Changed && from.endsOpen(rows) != to.endsOpen(r.At) {
		r.Changed, r.Instead = true, r.At
	}
	after := to.text(r.Instead)
	// Rows become the file's lines.
	r.Near = to.linesOf(cmp.Or(r.At, r.Instead, body.Line(r.Near))).Last
	r.At, r.Instead = to.linesOf(r.At), to.linesOf(r.Instead)
	return followed{Result: r, path: file, after: after}
}
