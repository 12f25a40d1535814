package web

import (
	"fmt"
	"html/template"
	"slices"
	"strconv"
	"strings"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/diff"
	"github.com/yourcall-mcp/yourcall/state/present"
)

const (
	// mostChangesOfFile is how many changed lines a file may have and start unfolded. A file is drawn whole, and more would take seconds.
	mostChangesOfFile = 5000
	// firstRows is how many rows are drawn for a tab that has not yet said which files are near its window.
	firstRows = 120
)

// filesView is a diff, or what changed between two rounds. The page has only an empty
// section of about the right height for each file, until that comes near the window.
type filesView struct {
	// ID names this comparison.
	ID    string
	Block *block
	// Tree is nil for a single file, and for a fix.
	Tree  *block
	Files []*fileView
	// Since is the snapshot of the earlier round, if this is what changed since that.
	Since string
	// src is the diff, and earlier that round.
	src, earlier *state.Source
	// Count is of the files, and Read of those that the person has marked.
	Count, Read    int
	Added, Removed int

	// unmentioned is the first of the files that a walkthrough says nothing of.
	unmentioned *diff.File
}

// files makes blocks of the files of a diff or, given since, of what changed in a review between two rounds.
func (x *texts) files(src *state.Source, since *state.Changes) *filesView {
	v := &filesView{src: src}
	v.Block = x.blocks.add(x.blockID(src.In), "", func() string { return textHTML(src, "listed", aside(src.Note)+part("files", v)) })
	var files []*diff.File
	if since != nil {
		files, v.Since = since.Review, since.EarlierReview.Snapshot
		v.earlier = since.EarlierReview
	} else {
		files = src.Diff.Files
	}
	v.ID = digest(string(x.thread.ID), src.In, src.Snapshot, v.Since, x.thread.WalkMark())
	if i := slices.IndexFunc(files, src.Unmentioned); i >= 0 {
		v.unmentioned = files[i]
	}
	read := x.snap.ReadMarks(x.thread.ID)
	folds := make([]byte, len(files))
	for i, f := range files {
		fv := &fileView{File: f, ID: "lines-" + v.ID + "-" + strconv.Itoa(i), in: src.In, list: v}
		fv.Renumbered = since != nil && (src.Diff == nil || since.EarlierReview.File(f.OldPath) != nil)
		// A file that has left a patch shows as it now is, but the review has none of those lines.
		fv.takesNew = src.Diff == nil || src.File(f.ID()) != nil
		if mark := x.reading.markOf(src, f); mark != "" {
			fv.Markable, fv.Read = true, read(mark)
		}
		var chosen bool
		if fv.Folded, chosen = x.view.Folded[fv.ID]; !chosen {
			fv.Folded = fv.Read || fv.Why() != ""
		}
		if fv.Folded {
			folds[i] = 1
		}
		v.add(fv)
	}
	v.Block.version = digest(v.ID, string(folds))
	placed := x.placedIn(src.In)
	if src.In == state.InReview && v.Count > 1 {
		v.Tree = x.tree(v, src, placed)
	}
	for _, f := range v.near(x.view.Near) {
		f.block = x.file(f, placed)
	}
	return v
}

func (v *filesView) add(f *fileView) {
	v.Files = append(v.Files, f)
	v.Added += f.Added
	v.Removed += f.Removed
	if f.Path() != "" {
		v.Count++
		f.number = v.Count
	}
	if f.Read {
		v.Read++
	}
}

func (x *texts) placedIn(name string) (placed []state.Placed) {
	for _, p := range x.placed {
		if p.Now.In == name {
			placed = append(placed, p)
		}
	}
	return placed
}

// near returns the files that have those keys or, given nil, the first ones.
func (v *filesView) near(keys []string) (files []*fileView) {
	wanted := make(map[string]bool, len(keys))
	for _, key := range keys {
		wanted[key] = true
	}
	rows := 0
	for _, f := range v.Files {
		if f.shows() && (keys == nil && rows < firstRows || wanted[f.key()]) {
			files = append(files, f)
		}
		if rows += 2; !f.Folded {
			rows += f.rows()
		}
	}
	return files
}

// Sections writes a section for each file. A template would take too long over thousands.
func (v *filesView) Sections() template.HTML {
	var out strings.Builder
	for _, f := range v.Files {
		if f.File == v.unmentioned {
			out.WriteString(`<p class="unmentioned" role="heading" aria-level="2">` + present.Unmentioned + `</p>`)
		}
		out.WriteString(string(notesHTML(f.File)))
		if !f.shows() {
			continue
		}
		fmt.Fprintf(&out, `<section class="file" id="file-%s" data-path="%s" style="--rows:%d"%s%s>`,
			f.ID, pathInPage(f.File.ID()), f.rows(), attributeIf(f.Folded, "data-folded"), attributeIf(f.Renumbered, "data-renumbered"))
		if f.block != nil {
			out.WriteString(string(f.block.HTML()))
		} else {
			out.WriteString(blockElement(f.ID, "", ""))
		}
		out.WriteString("</section>")
	}
	return template.HTML(out.String())
}

func attributeIf(set bool, name string) string {
	if set {
		return " " + name
	}
	return ""
}
