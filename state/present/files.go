package present

import (
	"fmt"
	"path"
	"strings"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/diff"
)

// Entry is a file or a directory in the tree beside a diff.
type Entry struct {
	// Path is a file's [diff.File.ID], or a directory's path with a final slash.
	Path string
	// Name is what it adds to the directory above it, and Depth counts those. Directories that hold only one other are one entry.
	Name  string
	Depth int
	// File is nil for a directory.
	File *diff.File
	// First and Files say which of [Tree.Files] it stands for. The counts that follow are of those.
	First, Files   int
	Read, Comments int
	Added, Removed int
	Folded         bool
}

// IsRead reports whether all the entry's files are marked as read.
func (e Entry) IsRead() bool { return e.Read == e.Files }

// Holds reports whether the file with that id is the entry, or lies in it.
func (e Entry) Holds(id string) bool {
	return e.Path == id || e.File == nil && (e.Path == RestPath || strings.HasPrefix(id, e.Path))
}

// TreeView is how the person has arranged a tree.
type TreeView struct {
	// Folded has the paths of the directories whose entries are hidden.
	Folded map[string]bool
	// Filter leaves only the files whose paths have each of its words, in any case. Nothing is folded meanwhile.
	Filter string
	// Of is the review, if its walkthrough is to count: the files that it mentions then come first, as a plain list.
	Of *state.Source
}

// Unmentioned heads the files of which a walkthrough says nothing. In a tree it is the directory [RestPath].
const (
	Unmentioned = "Not in the walkthrough"
	RestPath    = "/"
)

// Tree is the files of a diff by their directories, in the diff's own order.
type Tree struct {
	// Files are those that pass the filter, and Entries the rows that show.
	Files   []*diff.File
	Entries []Entry
	marks   []string
}

// FileTree arranges files. Mark gives a file's [state.FileMark], or "" if it takes none, and read is from [state.Snapshot.ReadMarks].
// Comments are those in the diff's text.
func FileTree(files []*diff.File, mark func(*diff.File) string, read func(mark string) bool, comments []state.Placed, view TreeView) *Tree {
	words := strings.Fields(strings.ToLower(view.Filter))
	t := new(Tree)
	for _, f := range files {
		if f.Path() != "" && hasAll(f, words) {
			t.Files, t.marks = append(t.Files, f), append(t.marks, mark(f))
		}
	}
	open := map[string]int{}
	for _, p := range comments {
		if !p.Accepted && !p.IsSignpost() {
			open[p.Now.Path]++
		}
	}
	if len(words) > 0 {
		view.Folded = nil
	}
	t.Entries = make([]Entry, 0, len(t.Files))
	leaf := func(i int) Entry {
		f := t.Files[i]
		e := Entry{Path: f.ID(), Name: path.Base(f.ID()), File: f, First: i, Files: 1, Comments: open[f.ID()], Added: f.Added, Removed: f.Removed}
		if t.marks[i] != "" && read(t.marks[i]) {
			e.Read = 1
		}
		return e
	}
	if view.Of == nil || !view.Of.Walked() {
		t.grow(0, len(t.Files), "", 0, view.Folded, leaf)
	} else {
		t.growWalked(view, leaf)
	}
	return t
}

func (t *Tree) growWalked(view TreeView, leaf func(int) Entry) {
	first := 0
	for ; first < len(t.Files) && !view.Of.Unmentioned(t.Files[first]); first++ {
		e := leaf(first)
		e.Name = e.Path
		t.Entries = append(t.Entries, e)
	}
	if first == len(t.Files) {
		return
	}
	t.Entries = append(t.Entries, Entry{})
	rest := t.grow(first, len(t.Files), "", 1, view.Folded, leaf)
	rest.Path, rest.Name, rest.First, rest.Folded = RestPath, Unmentioned, first, view.Folded[RestPath]
	t.Entries[first] = rest
	if rest.Folded {
		t.Entries = t.Entries[:first+1]
	}
}

func hasAll(f *diff.File, words []string) bool {
	for _, word := range words {
		if !strings.Contains(strings.ToLower(f.NewPath), word) && !strings.Contains(strings.ToLower(f.OldPath), word) {
			return false
		}
	}
	return true
}

// grow adds the entries for some of the files, which all lie in dir, and returns their sum.
func (t *Tree) grow(from, to int, dir string, depth int, folded map[string]bool, leaf func(int) Entry) (sum Entry) {
	for i := from; i < to; {
		e := leaf(i)
		at := len(t.Entries)
		t.Entries = append(t.Entries, e)
		if sub, end := t.directoryAt(i, to, dir); sub != dir {
			e = t.grow(i, end, sub, depth+1, folded, leaf)
			e.Path, e.Name, e.First, e.Folded = sub, sub[len(dir):], i, folded[sub]
		}
		if e.Folded {
			t.Entries = t.Entries[:at+1]
		}
		e.Depth = depth
		t.Entries[at] = e
		i += e.Files
		sum.Files, sum.Read, sum.Comments = sum.Files+e.Files, sum.Read+e.Read, sum.Comments+e.Comments
		sum.Added, sum.Removed = sum.Added+e.Added, sum.Removed+e.Removed
	}
	return sum
}

// directoryAt returns the directory within dir that starts at the file i, and where its files end. For a file of dir itself that is dir.
func (t *Tree) directoryAt(i, to int, dir string) (sub string, end int) {
	id := t.Files[i].ID()
	slash := strings.IndexByte(id[len(dir):], '/')
	if slash < 0 {
		return dir, i + 1
	}
	top := id[:len(dir)+slash+1]
	sub, _ = path.Split(id)
	for end = i + 1; end < to && strings.HasPrefix(t.Files[end].ID(), top); end++ {
		for !strings.HasPrefix(t.Files[end].ID(), sub) {
			sub, _ = path.Split(sub[:len(sub)-1])
		}
	}
	return sub, end
}

// At returns the index of the entry that shows where a file is: its own, or that of a folded directory. It is -1 if the filter leaves it out.
func (t *Tree) At(id string) int {
	for i, e := range t.Entries {
		if (e.File != nil || e.Folded) && e.Holds(id) {
			return i
		}
	}
	return -1
}

// ToggleRead returns the action that marks all of an entry's files as read or, if they are, as unread.
func (t *Tree) ToggleRead(thread state.ThreadID, e Entry) state.MarkRead {
	action := state.MarkRead{Thread: thread, Off: e.IsRead()}
	for _, mark := range t.marks[e.First : e.First+e.Files] {
		if mark != "" {
			action.Marks = append(action.Marks, mark)
		}
	}
	return action
}

// Position says where the person is in a diff: "file 3 of 54, hunk 2 of 5". All count from 1, and a hunk of 0 is left out.
func Position(file, files, hunk, hunks int) string {
	if hunk == 0 {
		return fmt.Sprintf("file %d of %d", file, files)
	}
	return fmt.Sprintf("file %d of %d, hunk %d of %d", file, files, hunk, hunks)
}
