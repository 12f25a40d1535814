package diff

import (
	"cmp"
	"strconv"
	"strings"
)

// Excerpt returns the file as a patch that has its changes with that much context, the lines for which
// keep is true, and no other line. So its hunks name no function, which would be a line from far away.
func (f *File) Excerpt(context int, keep func(*Line) bool) string {
	short := &File{Notes: f.Notes, Header: f.Header}
	if f.Header == nil && f.Path() != "" {
		short.Header = f.gitHeader()
	}
	for _, h := range f.narrow(margins{change: context}, keep) {
		short.hunks = append(short.hunks, &Hunk{Header: withoutFunction(h.Header), Lines: h.Lines})
	}
	return (&Diff{Files: []*File{short}}).String()
}

func withoutFunction(header *Line) *Line {
	if header == nil || !strings.Contains(header.Text, "@ -") {
		return header
	}
	short := *header
	marks, _, _ := strings.Cut(header.Text, " ")
	if ranges, _, found := strings.Cut(header.Text, " "+marks); found {
		short.Text = ranges + " " + marks
	}
	return &short
}

// gitHeader describes the file as git does.
func (f *File) gitHeader() []Line {
	var header []Line
	add := func(holds bool, text string) {
		if holds {
			header = append(header, Line{Kind: FileHeader, Text: text, Ending: "\n"})
		}
	}
	oldName, newName := quoted("a/"+cmp.Or(f.OldPath, f.NewPath)), quoted("b/"+f.Path())
	add(true, gitPrefix+oldName+" "+newName)
	switch {
	case f.Status == Created:
		add(true, "new file mode "+f.NewMode)
		oldName = "/dev/null"
	case f.Status == Deleted:
		add(true, "deleted file mode "+f.OldMode)
		newName = "/dev/null"
	case f.OldMode != f.NewMode:
		add(true, "old mode "+f.OldMode)
		add(true, "new mode "+f.NewMode)
	}
	add(f.Status == Renamed, "rename from "+quoted(f.OldPath))
	add(f.Status == Renamed, "rename to "+quoted(f.NewPath))
	const absent = "0000000"
	index := "index " + cmp.Or(f.OldID, absent)[:len(absent)] + ".." + cmp.Or(f.NewID, absent)[:len(absent)]
	if f.OldMode == f.NewMode {
		index += " " + f.NewMode
	}
	add(f.OldID != f.NewID, index)
	add(f.Binary && f.OldID != f.NewID, "Binary files "+oldName+" and "+newName+" differ")
	add(f.Added+f.Removed > 0, "--- "+oldName)
	add(f.Added+f.Removed > 0, "+++ "+newName)
	return header
}

// quoted is the reverse of [unquote].
func quoted(name string) string {
	if legible(name) != name || strings.ContainsAny(name, `"\`) {
		return strconv.Quote(name)
	}
	return name
}
