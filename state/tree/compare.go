package tree

import (
	"maps"
	"strings"

	"github.com/yourcall-mcp/yourcall/state/diff"
	"github.com/yourcall-mcp/yourcall/state/repo"
)

// Compare returns what turns the files of one state into those of a later one. Where the base has
// moved between them, the earlier files are first given its changes, so that those do not show.
// Old lines are numbered as in the earlier state.
func Compare(earlier, later *State) []*diff.File {
	c := comparison{earlier: earlier, later: later, merged: map[string]string{}}
	was, is := earlier.sides(), later.sides()
	files := map[string]File{}
	for path, f := range was {
		now, listed := is[path]
		if !listed {
			now = File{Path: path, Old: f.Old, New: f.Old, Declared: f.Declared}
		}
		files[path] = now.from(c.onBase(f, now))
	}
	for path, now := range is {
		if _, listed := was[path]; !listed {
			files[path] = now.from(now.Old)
		}
	}
	maps.DeleteFunc(files, func(_ string, f File) bool { return f.Old == f.New })
	var changes []*diff.File
	for _, f := range withRenames(files, c.content) {
		d := f.compared(c.content)
		if seen := was[f.oldPath()].New; seen.exists() && seen.Hash != f.Old.Hash {
			c.renumber(d, seen, f.Old)
		}
		changes = append(changes, d)
	}
	return changes
}

type comparison struct {
	earlier, later *State
	// merged has the contents that neither state has.
	merged map[string]string
}

func (c comparison) content(v Version) (string, bool) {
	if content, ok := c.merged[v.Hash]; ok {
		return content, true
	}
	if content, ok := c.earlier.unsaved.get(v.Hash); ok {
		return content, true
	}
	return c.later.content(v)
}

// onBase returns the earlier version of a file as it would be on the later one's base.
func (c comparison) onBase(earlier, later File) Version {
	switch {
	case earlier.Old == later.Old:
		return earlier.New
	case earlier.Old == earlier.New, !later.Old.exists() && !later.New.exists():
		return later.Old
	}
	v, content := merge(earlier.Old, earlier.New, later.Old, c.content)
	if v.Hash != earlier.New.Hash {
		c.merged[v.Hash] = content
	}
	return v
}

// merge returns ours with the changes that turn base into theirs, and its content if that is not ours.
// What has no lines to merge stays ours.
func merge(base, ours, theirs Version, read reader) (Version, string) {
	if ours.exists() && theirs.exists() && ours.Mode == base.Mode {
		ours.Mode = theirs.Mode
	}
	var texts []string
	for _, v := range []Version{base, ours, theirs} {
		if content, ok := read(v); ok && v.exists() && v.hasLines() && v.Mode != repo.Submodule {
			texts = append(texts, content)
		}
	}
	switch {
	case ours.Hash == base.Hash && ours.exists() && theirs.exists():
		theirs.Mode = ours.Mode
		content, _ := read(theirs)
		return theirs, content
	case len(texts) < 3:
		return ours, ""
	}
	content := diff.Merge(texts[0], texts[1], texts[2])
	return Version{Mode: ours.Mode, Hash: hashOf(content, ours.Hash), Size: int64(len(content))}, content
}

func hashOf(content, like string) string {
	hash, _ := repo.HashOf(strings.NewReader(content), int64(len(content)), like) // A string can always be read.
	return hash
}

// renumber gives a file's old lines the numbers that they had in the version that was seen. The base's own have none.
func (c comparison) renumber(f *diff.File, seen, onBase Version) {
	numbers := map[int]int{}
	for _, l := range (File{Path: f.Path(), Old: seen, New: onBase}).compared(c.content).Side(false) {
		numbers[l.New] = l.Old
	}
	for _, l := range f.Side(true) {
		l.Old = numbers[l.Old]
	}
}
