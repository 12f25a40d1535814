package reader

import (
	"fmt"

	"github.com/yourcall-mcp/yourcall/state/diff"
	"github.com/yourcall-mcp/yourcall/state/present"
	words "github.com/yourcall-mcp/yourcall/state/text"
	"github.com/yourcall-mcp/yourcall/tui/internal/look"
	"github.com/yourcall-mcp/yourcall/tui/internal/page"
)

// drawTree returns the tree's heading, and the entries that show.
func (r *Reader) drawTree(width int) []string {
	t := &r.tree
	if t.Tree == nil {
		return nil
	}
	width = min(width, page.Readable)
	rows := []string{" " + r.treeHeading(width-2)}
	for i := t.top; i < min(len(t.Entries), t.top+t.height); i++ {
		row := r.treeRow(t.Entries[i], i == t.at, width-3)
		if i == t.at && !t.focused {
			rows = append(rows, " "+r.Accent("▏")+row)
		} else {
			rows = append(rows, r.CursorRow(row, i == t.at, width))
		}
	}
	if len(t.Entries) == 0 {
		rows = append(rows, "  "+r.Dim("No file matches."))
	}
	return rows
}

func (r *Reader) treeHeading(width int) string {
	t := &r.tree
	if t.view.Filter != "" {
		return look.Spread(r.Accent("/ ")+look.Clean(t.view.Filter), r.Dim(fmt.Sprintf("%d of %d", len(t.Files), len(r.page.Files))), width)
	}
	added, removed := 0, 0
	for _, e := range t.Entries {
		if e.Depth == 0 {
			added, removed = added+e.Added, removed+e.Removed
		}
	}
	return look.Spread(r.Bold(words.Count(len(t.Files), "file")), page.Counts(r.Palette, added, removed), width)
}

func (r *Reader) treeRow(e present.Entry, current bool, width int) string {
	lead, name, style := "  ", look.Clean(e.Name), r.styleOfName(e)
	facts := []string{page.Counts(r.Palette, e.Added, e.Removed)}
	switch {
	case e.File != nil && r.treeAlone():
		facts[0] = r.tree.listings[e.File].Counts
	case e.Path == present.RestPath:
		facts[0] = ""
	case e.File == nil && e.Read > 0 && !e.IsRead():
		facts[0] = r.Good(fmt.Sprintf("✓%d", e.Read)) + r.Dim(fmt.Sprintf("/%d", e.Files))
	}
	switch {
	case e.IsRead():
		lead, style = r.Good("✓ "), r.Dim
	case e.Folded:
		lead = r.Dim("› ")
	}
	if e.Folded {
		name += "…"
	}
	// An open directory leaves the comments to its files.
	if e.Comments > 0 && (e.File != nil || e.Folded) {
		facts = []string{r.Accent(fmt.Sprint("┃", e.Comments)), facts[0]}
	}
	right := look.Cut(look.Join(" ", facts...), width/2)
	lead = look.Spaces(min(2*e.Depth, width/4)) + lead
	room := width - look.Width(lead) - look.Width(right) - 1
	name = style(look.CutStart(name, max(2, room)))
	if current {
		name = r.Bold(name)
	}
	return lead + name + look.Spaces(room+1-look.Width(name)) + right
}

func (r *Reader) styleOfName(e present.Entry) func(string) string {
	switch {
	case e.File == nil:
		return r.Accent
	case e.File.Status == diff.Created:
		return r.Good
	case e.File.Status == diff.Deleted:
		return r.Bad
	}
	return look.Plain
}
