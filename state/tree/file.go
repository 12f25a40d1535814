package tree

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/yourcall-mcp/yourcall/state/diff"
	"github.com/yourcall-mcp/yourcall/state/lists"
	"github.com/yourcall-mcp/yourcall/state/repo"
)

// reader returns a version's bytes, and whether they are to be had.
type reader func(Version) (string, bool)

// sniffed is how much of a file's start git looks through for a zero byte.
const sniffed = 8000

// isBinary goes by git's rule, and by no attribute: a setting must not hide a file's lines.
func isBinary(content string) bool {
	return strings.Contains(content[:min(len(content), sniffed)], "\x00")
}

func (f File) hasLines() bool { return f.Old.hasLines() && f.New.hasLines() }

// paths returns the file's two paths, with "" for a side on which it does not exist.
func (f File) paths() (oldPath, newPath string) {
	if f.Old.exists() {
		oldPath = f.oldPath()
	}
	if f.New.exists() {
		newPath = f.Path
	}
	return oldPath, newPath
}

// header returns all that is known of the file without its contents.
func (f File) header() *diff.File {
	d := diff.Named(f.paths())
	d.OldMode, d.NewMode = f.Old.Mode, f.New.Mode
	d.OldID, d.NewID = f.Old.Hash, f.New.Hash
	d.Added, d.Removed, d.Doubt = f.Added, f.Removed, f.Doubt
	if f.Away {
		d.Branch = cmp.Or(f.Branch, "a detached HEAD")
	}
	d.Generated = f.Declared == "generated" || f.Generated && f.Declared == ""
	d.NotUTF8, d.Endings = f.NotUTF8, f.Endings
	if !f.hasLines() {
		d.Binary = f.Old.Binary || f.New.Binary
		d.TooLarge = !d.Binary
		d.OldSize, d.NewSize = f.Old.Size, f.New.Size
	}
	return d
}

// compared returns the file with its lines.
func (f File) compared(read reader) *diff.File {
	if !f.hasLines() {
		return f.header()
	}
	before, hasOld := read(f.Old)
	after, hasNew := read(f.New)
	if !hasOld || !hasNew {
		gone := diff.Line{Kind: diff.HunkHeader, Text: "Its stored content is gone or damaged, so its lines cannot be shown.", Ending: "\n"}
		return f.header().WithHunks(func() []*diff.Hunk { return []*diff.Hunk{{Header: &gone}} })
	}
	oldPath, newPath := f.paths()
	lines := diff.CompareContents(oldPath, newPath, before, after)
	return f.counted(lines).header().WithHunks(lines.Hunks)
}

// counted returns the file with what follows from its lines.
func (f File) counted(lines *diff.File) File {
	f.Added, f.Removed = lines.Added, lines.Removed
	f.Generated, f.NotUTF8, f.Endings = lines.Generated, lines.NotUTF8, lines.Endings
	return f
}

// withRenames returns the files in the order of their paths, each one that is gone joined to the new one that it became.
func withRenames(byPath map[string]File, read reader) []File {
	files := slices.SortedFunc(maps.Values(byPath), func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	var gone, made []int
	for i, f := range files {
		if !f.New.exists() {
			gone = append(gone, i)
		} else if !f.Old.exists() {
			made = append(made, i)
		}
	}
	if len(gone) == 0 || len(made) == 0 {
		return files
	}
	content := func(i int) string {
		v := cmp.Or(files[i].New, files[i].Old)
		if !v.hasLines() || v.Mode == repo.Symlink {
			return "\x00" + v.Hash // What has no lines is the same file only if it is equal.
		}
		content, _ := read(v)
		return content
	}
	renamed := map[string]bool{}
	for to, from := range diff.Renames(lists.Map(gone, content), lists.Map(made, content)) {
		was := files[gone[from]]
		files[made[to]].From, files[made[to]].Old = was.Path, was.Old
		renamed[was.Path] = true
	}
	return slices.DeleteFunc(files, func(f File) bool { return renamed[f.Path] })
}
