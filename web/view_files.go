package web

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/body"
	"github.com/yourcall-mcp/yourcall/state/diff"
	"github.com/yourcall-mcp/yourcall/state/syntax"
)

// Past these a file starts folded, since a browser would take seconds over its rows.
const (
	mostRowsOfFile = 5000
	mostRowsOfDiff = 30000
)

// filesView is a diff, or what changed between two rounds.
type filesView struct {
	Block *block
	Files []fileView
	// Count is of the files, and Read of those that the person has marked.
	Count, Read    int
	Added, Removed int
}

// fileView is one file's header. Its Lines are a block of their own, and nil while it is folded.
type fileView struct {
	// File has no path if it is just notes or loose lines.
	*diff.File
	// ID is that of its lines' block, by which a view names it.
	ID, Mark string
	// Earlier is the snapshot of an earlier round, if the file's old lines are new lines of that.
	Earlier string
	// Why says why it is folded, unless the person did that.
	Why          string
	Folded, Read bool
	Lines        *block
}

// Dir is the file's path up to its Base.
func (f fileView) Dir() string { return strings.TrimSuffix(f.Path(), f.Base()) }

// Base is the last part of the file's path.
func (f fileView) Base() string { return path.Base(f.Path()) }

// files makes blocks of the files of a diff or, given since, of what changed in a review between two rounds.
func (x *texts) files(src *state.Source, since *state.Changes) *filesView {
	v := new(filesView)
	v.Block = x.blocks.add(x.blockID(src.In), "", func() string { return textHTML(src, "listed", aside(src.Note)+part("files", v)) })
	var files []*diff.File
	basis := src.Snapshot
	if since != nil {
		files = since.Review
		basis += since.EarlierReview.Snapshot
	} else {
		files = src.Diff.Files
	}
	comments := map[string][]state.Placed{}
	for _, p := range x.placed {
		if p.Now.In == src.In {
			comments[p.Now.Path] = append(comments[p.Now.Path], p)
		}
	}
	var version strings.Builder
	rows := 0
	for i, f := range files {
		own := src.File(f.ID())
		size, placed := ofFile(x.reading.rows, f, usualRows), comments[f.ID()]
		fv := fileView{File: f, ID: "lines-" + digest(string(x.thread.ID), src.In, basis, strconv.Itoa(i))}
		if since != nil && (src.Diff == nil || since.EarlierReview.File(f.OldPath) != nil) {
			fv.Earlier = since.EarlierReview.Snapshot
		}
		// A read mark is that of the file's whole diff, whichever way it is shown.
		if own != nil && src.In == state.InReview {
			fv.Mark = ofFile(x.reading.marks, own, state.FileMark)
			fv.Read = x.snap.HasRead(x.thread.ID, fv.Mark)
		}
		switch {
		case f.Generated:
			fv.Why = "generated"
		case size > mostRowsOfFile || rows+size > mostRowsOfDiff:
			fv.Why = "large"
		default:
			rows += size
		}
		var chosen bool
		if fv.Folded, chosen = x.view.Folded[fv.ID]; !chosen {
			fv.Folded = fv.Read || fv.Why != ""
		}
		if !fv.Folded && len(f.Hunks()) > 0 {
			// A file that has left a patch shows as it now is, but the review has none of those lines.
			fv.Lines = x.lines(fv, src.Diff == nil || own != nil, placed)
			fv.Lines.rows = max(1, size)
		}
		v.add(fv)
		fmt.Fprint(&version, fv.Folded, fv.Read, ";")
	}
	v.Block.version = digest(basis, version.String())
	return v
}

// usualRows counts a file's rows with the usual context.
func usualRows(f *diff.File) (rows int) {
	for _, h := range f.Narrow(usualContext, nil) {
		rows += len(h.Lines) + 1
	}
	return rows
}

func (v *filesView) add(f fileView) {
	v.Files = append(v.Files, f)
	v.Added += f.Added
	v.Removed += f.Removed
	if f.Path() != "" {
		v.Count++
	}
	if f.Read {
		v.Read++
	}
}

// rowAttributes names a row's line on each side: data-was on the old one and, if that takes comments, data-from on the new.
func rowAttributes(l diff.Line, takesNew bool) string {
	attributes := ""
	if takesNew && l.New > 0 {
		attributes = linesAttributes(body.Line(l.New))
	}
	if l.Old > 0 {
		attributes += ` data-was="` + strconv.Itoa(l.Old) + `"`
	}
	return attributes
}

// lines returns the block of a file's changes, with the lines that the person asked for and those that have comments.
func (x *texts) lines(v fileView, takesNew bool, placed []state.Placed) *block {
	id, f := v.ID, v.File
	if v.Earlier != "" {
		placed = slices.DeleteFunc(slices.Clone(placed), func(p state.Placed) bool { return p.Now.Old })
	}
	wanted := slices.Concat(x.view.More[id], hiddenComments(f, x.view.More[id], placed))
	// A file that is all new or all gone has nothing for a second column.
	split := x.view.Split && f.Status != diff.Created && f.Status != diff.Deleted
	return x.blocks.add(id, digest(fmt.Sprint(split, wanted)), func() string {
		w := &diffWriter{code: new(syntax.Highlighter), split: split}
		w.place = func(l diff.Line) string { return rowAttributes(l, takesNew) }
		w.listing(func() { w.withGaps(f, narrowed(f, wanted)) })
		return w.out.String()
	})
}

// narrowed returns a file's hunks with the usual context, and with exactly those further lines of its new side.
func narrowed(f *diff.File, wanted []body.Span) []*diff.Hunk {
	cores := make([]body.Span, len(wanted))
	for i, s := range wanted {
		// Narrow adds context around what it keeps.
		margin := min(usualContext, (s.Last-s.First)/2)
		cores[i] = body.Span{First: s.First + margin, Last: s.Last - margin}
	}
	return f.Narrow(usualContext, func(l *diff.Line) bool { return covers(cores, l.New) })
}

// hiddenComments returns the lines, on the new side, that have comments and would not show. Those that
// show anyway ask for no more context, or each new comment would move the text around it.
func hiddenComments(f *diff.File, wanted []body.Span, placed []state.Placed) []body.Span {
	if len(placed) == 0 {
		return nil
	}
	shown := map[int]bool{}
	for _, h := range narrowed(f, wanted) {
		for _, l := range h.Lines {
			shown[l.New] = true
		}
	}
	var hidden []body.Span
	for _, p := range placed {
		for _, l := range f.Side(p.Now.Old) {
			number := l.New
			if p.Now.Old {
				number = l.Old
			}
			if (number == p.Now.From || number == p.Under) && l.New > 0 && !shown[l.New] {
				hidden = append(hidden, body.Line(l.New))
			}
		}
	}
	return hidden
}
