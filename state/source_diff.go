package state

import (
	"maps"
	"slices"
	"strings"

	"github.com/yourcall-mcp/yourcall/state/body"
	"github.com/yourcall-mcp/yourcall/state/diff"
	"github.com/yourcall-mcp/yourcall/state/tree"
)

// diffVersion returns the diff of that name, which is a list of files or else a patch's text, or nil if it is not to be had.
func (ts *Texts) diffVersion(name string) *Source {
	if src, ok := ts.diffs.Get(name); ok {
		return new(*src)
	}
	if files := ts.storedFiles(name); files != nil {
		return ts.rememberFiles(name, files)
	}
	if patch, ok := ts.snapshot(name); ok {
		return ts.patchSource(name, patch)
	}
	return nil
}

// rememberFiles holds a list in memory, where it can be found before it is stored.
func (ts *Texts) rememberFiles(name string, files *tree.State) *Source {
	src := filesSource(name, files)
	ts.diffs.Put(name, src, src.Size())
	return new(*src)
}

func filesSource(name string, files *tree.State) *Source {
	changed, unchanged := files.Diff()
	src := &Source{Snapshot: name, Diff: &diff.Diff{Files: changed}, files: files, byID: byFileID(slices.Concat(changed, unchanged))}
	if len(changed) == 0 && (len(unchanged) > 0 || len(files.LeftOut) == 0) {
		src.Note = "No file differs from the base any more."
	}
	return src
}

func (ts *Texts) patchSource(name, patch string) *Source {
	return new(*ts.diffs.Of(name, 4*len(patch), func() *Source {
		words, pictures := cutPictures(patch)
		d := diff.ParsePatch(words)
		return &Source{Snapshot: name, Text: words, Pictures: pictures, Diff: d, byID: byFileID(d.Files)}
	}))
}

func byFileID(files []*diff.File) map[string]*diff.File {
	byID := make(map[string]*diff.File, len(files))
	for _, f := range files {
		// Notes that no file follows have no id either, and must not displace lines that came without a name.
		if byID[f.ID()] == nil {
			byID[f.ID()] = f
		}
	}
	return byID
}

// File returns the file of a diff that has that [diff.File.ID], or nil. It also knows
// the files that an earlier round changed and this one does not, whose lines still take comments.
func (src *Source) File(id string) *diff.File { return src.byID[id] }

// allPaths returns the paths, old and new, of a diff's files.
func (src *Source) allPaths() []string {
	var paths []string
	for _, f := range src.byID {
		paths = append(paths, f.OldPath, f.NewPath)
	}
	return slices.DeleteFunc(paths, func(path string) bool { return path == "" })
}

// entryOf returns the id of the file that has a place's lines. A patch names a path twice where a file becomes a link.
func (src *Source) entryOf(p Place) string {
	if src.Diff == nil || src.files != nil || src.File(p.Path+" (2)") == nil {
		return p.Path
	}
	for _, f := range src.Diff.Files {
		if f.Path() != p.Path {
			continue
		}
		if _, has := fileSide(f, p.Old).rowsOf(p); has {
			return f.ID()
		}
	}
	return p.Path
}

// successor returns what a file of an earlier diff is in a later one, under whichever name, or nil.
func successor(was *diff.File, earlier, later *Source) *diff.File {
	atItsPath := later.File(was.ID())
	if atItsPath != nil && atItsPath.NewPath != "" {
		return atItsPath
	}
	var made []*diff.File
	for _, id := range slices.Sorted(maps.Keys(later.byID)) {
		f := later.File(id)
		other := earlier.File(id)
		switch {
		case f.NewPath == "", other != nil && other.NewPath != "" && other.NewPath != was.OldPath:
		case f.OldPath != "" && f.OldPath == was.OldPath:
			return f
		case f.OldPath == "" || f.OldPath == was.NewPath:
			made = append(made, f)
		}
	}
	// Nothing records a rename between two new files. They are one if most of their lines are.
	for i := range diff.Renames([]string{newText(was)}, mapped(made, newText)) {
		return made[i]
	}
	return atItsPath
}

func newText(f *diff.File) string { return strings.Join(fileSide(f, false).rows, "\n") }

// between is [betweenRounds] for rounds that are stored, and works that out once.
func (ts *Texts) between(before, now *Source) []*diff.File {
	return ts.changes.Of(before.Snapshot+now.Snapshot+now.Path, now.Size(), func() []*diff.File { return betweenRounds(before, now) })
}

// betweenRounds returns what turns one round into a later one.
func betweenRounds(before, now *Source) []*diff.File {
	var files []*diff.File
	add := func(f *diff.File) {
		if f != nil && !now.leavesOut(f.Path()) {
			files = append(files, f)
		}
	}
	switch {
	case before.Snapshot == now.Snapshot || before.Missing() || now.Missing():
	case before.files != nil && now.files != nil:
		for _, f := range tree.Compare(before.files, now.files) {
			add(f)
		}
	case before.Diff == nil && now.Diff == nil:
		add(diff.CompareLines(now.Path, now.Path, splitLines(body.WithoutData(before.Text)), splitLines(body.WithoutData(now.Text))))
	case before.Diff != nil && now.Diff != nil:
		followed := map[*diff.File]bool{}
		for _, was := range before.Diff.Files {
			f := successor(was, before, now)
			if followed[f] {
				f = nil
			}
			followed[f] = true
			add(diff.Between(was, f))
		}
		for _, f := range now.Diff.Files {
			if !followed[f] {
				add(diff.Between(nil, f))
			}
		}
		slices.SortStableFunc(files, func(a, b *diff.File) int { return strings.Compare(a.Path(), b.Path()) })
	}
	return files
}

// leavesOut reports whether a file is missing from a diff only because it is not shown, and so must not pass for deleted.
func (src *Source) leavesOut(path string) bool {
	return src.files != nil && slices.ContainsFunc(src.files.LeftOut, func(l tree.LeftOut) bool {
		return l.Path == path && !l.InIndex && src.File(path) == nil
	})
}
