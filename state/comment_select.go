package state

import (
	"cmp"
	"slices"

	"github.com/yourcall-mcp/yourcall/state/body"
	"github.com/yourcall-mcp/yourcall/state/diff"
)

// UsualContext is how many lines show around a change until the person asks for more. It decides what one hunk is.
const UsualContext = 3

// Selection is what the person points at in one version of a text.
type Selection struct {
	// File is the one that they see, if that is a diff's or is what changed since the version Earlier.
	File    *diff.File
	Earlier *Source
	// New and Old are the lines on each side. With neither, it is the whole file. A text that is no diff has only New.
	New, Old body.Span
	// Words narrow the lines of one side to a phrase. They may lack the marks of Markdown, as a browser's selection does.
	Words string
	// Before, if it is known, is what stands before the words in those lines. It tells which are meant where they occur twice.
	Before *string
	// NoHunks is set by a view that shows none. To revert one line is then to revert its own change, and not its neighbours'.
	NoHunks bool
}

// Select returns the empty comment of that kind on a selection, or says why there can be none. It reads nothing.
func (src *Source) Select(kind CommentKind, sel Selection) (Comment, error) {
	path := ""
	if sel.File != nil {
		path = sel.File.ID()
	}
	c := Comment{Kind: kind, Place: src.place(path, false, sel.New)}
	changes := kind == Strikeout || kind == Suggestion
	removes, adds := sel.has(diff.Removed), sel.has(diff.Added)
	switch {
	case kind == Reversal:
		return src.selectChanges(c, sel)
	case sel.New.First+sel.Old.First == 0 && changes:
		return c, refused("That needs some lines of the file. To have all of it put back, revert it.")
	case sel.New.First+sel.Old.First == 0 && c.Place.Path == "":
		return c, refused("This text is in no file, so comment on some of its lines, or reply.")
	case sel.New.First+sel.Old.First == 0:
		c.Place.Whole = true
		return c, nil
	case removes && !adds && changes:
		return c, refused("These lines are removed already. Comment on that, or have them put back.")
	case removes && !adds, sel.New.First == 0:
		src, c.Place = src.oldLines(sel)
	case removes && !changes:
		c.Place.OldFrom, c.Place.OldTo, c.Place.Against = sel.Old.First, sel.Old.Last, sel.against()
	}
	rows := src.side(c.Place.Path, c.Place.Old)
	if _, has := rows.rowsOf(c.Place); !has {
		return c, notFound("These lines are no longer part of the review. Say it in a reply.")
	}
	if blank(sel.Words) || c.Place.OldFrom > 0 {
		return c, nil
	}
	return c, c.Place.narrowTo(rows, sel.Words, sel.Before, src.Format == Markdown)
}

func (sel Selection) against() string {
	if sel.Earlier == nil {
		return ""
	}
	return sel.Earlier.Snapshot
}

func (sel Selection) covers(l *diff.Line) bool {
	within := func(n int, s body.Span) bool { return n > 0 && s.First <= n && n <= max(s.First, s.Last) }
	return within(l.New, sel.New) || within(l.Old, sel.Old)
}

func (sel Selection) has(kind diff.Kind) bool {
	return slices.ContainsFunc(linesOf(sel.File), func(l *diff.Line) bool { return l.Kind == kind && sel.covers(l) })
}

// oldLines returns the place of a selection's old lines. Where it is of what changed since a version, they are new lines of that.
func (src *Source) oldLines(sel Selection) (*Source, Place) {
	if sel.File == nil {
		return src, Place{}
	}
	// A file that the earlier round's diff lacks was then as this round's diff found it.
	if was := sel.Earlier; was != nil && (src.Diff == nil || was.Has(sel.File.OldPath, false, sel.Old)) {
		return was, was.place(sel.File.OldPath, false, sel.Old)
	}
	return src, src.place(sel.File.ID(), true, sel.Old)
}

// KeyAmong returns the key of the staged comment that is already where c would be, though it be made in an earlier version, or else c's own.
func (c Comment) KeyAmong(placed []Placed) string {
	key := c.Key()
	for _, p := range placed {
		if p.State == CommentUnsent && p.Anchor == "" && !p.Follows && p.Kind == c.Kind && (Comment{Kind: p.Kind, Place: p.Now, Step: p.Step}).Key() == key {
			return p.Key()
		}
	}
	return key
}

// TextAt returns what a suggestion on one of this version's places starts as.
func (src *Source) TextAt(p Place) string {
	lines := src.Lines(p.Path, p.Old, body.Span{First: p.From, Last: p.To})
	return cmp.Or(p.phraseIn(lines), lines)
}
