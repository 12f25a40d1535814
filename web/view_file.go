package web

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/body"
	"github.com/yourcall-mcp/yourcall/state/diff"
	"github.com/yourcall-mcp/yourcall/state/lists"
	"github.com/yourcall-mcp/yourcall/state/present"
	"github.com/yourcall-mcp/yourcall/state/syntax"
)

// fileView is one file of a diff.
type fileView struct {
	// File has no path if it is just notes or loose lines.
	*diff.File
	// ID is that of its block, by which a view names what the person has done to it.
	ID string
	// Renumbered is set if its old lines are new lines of an earlier round, and so not those of the diff's old side.
	Renumbered             bool
	Folded, Markable, Read bool

	in   string
	list *filesView
	// number counts the files that have a path, from 1.
	number   int
	takesNew bool
	// block is nil while the file is far from the window.
	block *block
}

// key names the file in [view.Near]. It is the same in every round, so a file stays drawn when the view changes.
func (f *fileView) key() string { return f.in + " " + pathInPage(f.File.ID()) }

// shows reports whether there is more to it than its notes.
func (f *fileView) shows() bool { return f.Path() != "" || len(f.Hunks()) > 0 }

// IsPicture reports whether the file may have more to show than lines.
func (f *fileView) IsPicture() bool { return state.MayBePicture(f.File) }

// rows guesses how many the file takes, since counting them would compare every file of the diff.
func (f *fileView) rows() int {
	const ofPicture = 16
	changed := f.Added + f.Removed
	if f.IsPicture() {
		return changed + ofPicture
	}
	if changed == 0 || f.Status == diff.Created || f.Status == diff.Deleted {
		return changed
	}
	return changed + min(2*changed, 40) + 2*state.UsualContext
}

// Why says why the file starts folded though it is unread, or is "".
func (f *fileView) Why() string {
	switch {
	case f.Generated:
		return "generated"
	case f.Added+f.Removed > mostChangesOfFile:
		return "large"
	}
	return ""
}

// Position is what the bar says at the file's header.
func (f *fileView) Position() string { return f.position(0, 0) }

func (f *fileView) position(hunk, hunks int) string {
	if f.number == 0 {
		return ""
	}
	return present.Position(f.number, f.list.Count, hunk, hunks)
}

// file returns the block of a file's header and its changes, with the lines that the person asked for and those that have comments.
func (x *texts) file(f *fileView, comments []state.Placed) *block {
	wanted := x.view.More[f.ID]
	if !f.Folded {
		own := lists.Where(comments, func(p state.Placed) bool { return p.Now.Path == f.File.ID() && (!f.Renumbered || !p.Now.Old) })
		wanted = slices.Concat(wanted, hiddenComments(f.File, wanted, own))
	}
	// A file that is all new or all gone has nothing for a second column.
	split := x.view.Split && f.Status != diff.Created && f.Status != diff.Deleted
	return x.blocks.add(f.ID, digest(fmt.Sprint(f.Folded, f.Read, split, wanted)), func() string {
		head := part("file-head", f)
		if f.Folded {
			return head
		}
		head += x.filePicturesHTML(f.list.src, f.list.earlier, f.File)
		if len(f.Hunks()) == 0 {
			return head
		}
		hunks := narrowed(f.File, wanted)
		w := &diffWriter{code: new(syntax.Highlighter), split: split}
		w.place = func(l diff.Line) string { return rowAttributes(l, f.takesNew) }
		w.position = func(hunk int) string { return f.position(hunk, len(hunks)) }
		w.listing(func() { w.withGaps(f.File, hunks) })
		return head + w.out.String()
	})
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

// narrowed returns a file's hunks with the usual context, and with exactly those further lines of its new side.
func narrowed(f *diff.File, wanted []body.Span) []*diff.Hunk {
	cores := make([]body.Span, len(wanted))
	for i, s := range wanted {
		// Narrow adds context around what it keeps.
		margin := min(state.UsualContext, (s.Last-s.First)/2)
		cores[i] = body.Span{First: s.First + margin, Last: s.Last - margin}
	}
	return f.Narrow(state.UsualContext, func(l *diff.Line) bool { return covers(cores, l.New) })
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
