package web

import (
	"cmp"
	"fmt"
	"html/template"
	"net/url"
	"strings"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/diff"
	"github.com/yourcall-mcp/yourcall/state/lists"
	"github.com/yourcall-mcp/yourcall/state/present"
	"github.com/yourcall-mcp/yourcall/state/text"
)

// markOf returns the read mark of a file, or "" if it takes none. It is that of the file's whole diff, whichever way it is shown.
func markOf(src *state.Source, f *diff.File) string {
	if own := src.File(f.ID()); own != nil && src.In == state.InReview {
		return state.FileMark(own)
	}
	return ""
}

// tree returns the block of the rows of the tree beside a diff.
func (x *texts) tree(v *filesView, src *state.Source, comments []state.Placed) *block {
	arranged := present.TreeView{Folded: map[string]bool{}, Filter: x.view.FileFilter, Of: src}
	for _, spelt := range x.view.Closed {
		if dir, err := url.QueryUnescape(spelt); err == nil {
			arranged.Folded[dir] = true
		}
	}
	files := lists.Map(v.Files, func(f *fileView) *diff.File { return f.File })
	mark := func(f *diff.File) string { return x.reading.markOf(src, f) }
	tree := present.FileTree(files, mark, x.snap.ReadMarks(x.thread.ID), comments, arranged)
	var marked strings.Builder
	for i, e := range tree.Entries {
		if e.Read+e.Comments > 0 {
			fmt.Fprintln(&marked, i, e.Read, e.Comments)
		}
	}
	version := digest(v.ID, fmt.Sprint(arranged.Folded, arranged.Filter), marked.String())
	return x.blocks.add(x.blockID("tree"), version, func() string {
		if len(tree.Entries) == 0 {
			return aside("No file matches.")
		}
		var out strings.Builder
		for _, e := range tree.Entries {
			writeEntry(&out, e)
		}
		return out.String()
	})
}

// writeEntry writes one row, in few elements, since there may be thousands. The stylesheet draws its counts.
func writeEntry(out *strings.Builder, e present.Entry) {
	kind := `data-do="go-file"`
	if e.File == nil {
		kind = fmt.Sprintf(`data-do="fold-directory" aria-expanded="%t"`, !e.Folded)
	} else if e.File.Status == diff.Deleted {
		kind += ` data-deleted`
	}
	read := fmt.Sprint(e.IsRead())
	if e.Read > 0 && !e.IsRead() {
		read = "mixed"
	}
	fmt.Fprintf(out, `<div class="branch-row" data-entry="%s" style="--depth:%d"><button class="name" %s title="%s" tabindex="-1">%s</button>`,
		pathInPage(e.Path), e.Depth, kind, template.HTMLEscapeString(cmp.Or(strings.Trim(e.Path, "/"), e.Name)), template.HTMLEscapeString(e.Name))
	if e.Comments > 0 {
		fmt.Fprintf(out, `<span class="noted" title="%s">%d</span>`, text.Count(e.Comments, "comment"), e.Comments)
	}
	fmt.Fprintf(out, `<button class="tick" data-do="read-entry" aria-pressed="%s" title="Mark as read" tabindex="-1"></button>`, read)
	fmt.Fprintf(out, `<span class="sums" data-added="%d" data-removed="%d"></span></div>`, e.Added, e.Removed)
}
