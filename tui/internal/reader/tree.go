package reader

import (
	"slices"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/diff"
	"github.com/yourcall-mcp/yourcall/state/lists"
	"github.com/yourcall-mcp/yourcall/state/present"
	"github.com/yourcall-mcp/yourcall/tui/internal/look"
	"github.com/yourcall-mcp/yourcall/tui/internal/page"
)

// fileTree is the tree of a reviewed diff's files. It stands beside a wide page, and takes the place of a narrow one while it has the keys.
type fileTree struct {
	*present.Tree
	view present.TreeView
	// made is what the tree was made from, and listings has the page's listing of each file.
	made     treeInputs
	listings map[*diff.File]*page.Listing

	// focused is set while it has the keys. From and fromRow are then where the cursor in the text was.
	focused bool
	from    page.Address
	fromRow int
	// on is the path of the file that the person is at or, while it has the keys, of the entry that they are on. At is its index, or -1.
	on string
	at int
	// top is the first entry that shows, and height how many do. While scrolled is set, the wheel has decided on them.
	top, height int
	scrolled    bool
}

// treeInputs tell whether a tree must be made again, which is too slow for every key.
type treeInputs struct {
	firstFile *page.Listing
	reading   *state.Reading
	comments  *state.Placed
	filter    string
}

func (t *fileTree) leave() { t.focused, t.view.Filter = false, "" }

// toggle folds a directory, or unfolds it.
func (t *fileTree) toggle(e present.Entry) {
	if t.view.Folded == nil {
		t.view.Folded = map[string]bool{}
	}
	t.view.Folded[e.Path] = !e.Folded
	t.made = treeInputs{}
}

// under returns the entry that the person is on, and whether there is one.
func (t *fileTree) under() (present.Entry, bool) {
	if t.Tree == nil || t.at < 0 || t.at >= len(t.Entries) {
		return present.Entry{}, false
	}
	return t.Entries[t.at], true
}

// find sets at from on. A filter that hides the entry leads to the first file that it leaves.
func (t *fileTree) find() {
	t.scrolled = false
	t.at = slices.IndexFunc(t.Entries, func(e present.Entry) bool { return e.Path == t.on })
	if t.at < 0 && t.on != "" {
		t.at = t.At(t.on)
	}
	if t.at < 0 && t.focused {
		t.at = slices.IndexFunc(t.Entries, func(e present.Entry) bool { return e.File != nil || e.Folded })
	}
}

// HasTree reports whether the thread is a diff of several files.
func (r *Reader) HasTree() bool {
	return len(r.page.Files) > 1 || len(r.page.Files) == 1 && r.page.TreeWidth > 0
}

func (r *Reader) treeAlone() bool { return r.tree.focused && r.page.TreeWidth == 0 }

// TreeHolds reports whether the tree has a column of the thread's area.
func (r *Reader) TreeHolds(x int) bool { return x < r.page.TreeWidth || r.treeAlone() }

// TreeWidth is the cells that the tree has beside the text, with its rule.
func (r *Reader) TreeWidth() int { return r.page.TreeWidth }

// arrangeTree brings the tree up to date, and has it follow the person through the diff.
func (r *Reader) arrangeTree(height int) {
	t := &r.tree
	if !r.HasTree() {
		t.Tree, t.made = nil, treeInputs{}
		t.leave()
		return
	}
	if !t.focused && r.page.TreeWidth == 0 {
		return
	}
	was, changed := t.on, r.makeTree()
	if !t.focused {
		t.on = r.pathHere()
	}
	if changed || t.on != was {
		scrolled := t.scrolled && t.on == was
		t.find()
		t.scrolled = scrolled
	}
	t.height = max(1, height-1)
	if margin := min(3, t.height/4); t.at >= 0 && !t.scrolled {
		t.top = min(max(t.top, t.at+margin+1-t.height), t.at-margin)
	}
	t.top = look.Clamp(t.top, 0, len(t.Entries)-t.height)
}

func (r *Reader) pathHere() string {
	if at, inDiff := r.hereInDiff(); inDiff {
		return at.Path
	}
	return ""
}

// makeTree makes the tree if it is out of date, and reports whether it was.
func (r *Reader) makeTree() bool {
	t, s := &r.tree, r.page
	inputs := treeInputs{firstFile: s.Files[0], reading: s.Snap.Drafts.Readings[r.thread], filter: t.view.Filter}
	if len(s.Comments.All) > 0 {
		inputs.comments = &s.Comments.All[0]
	}
	if inputs == t.made {
		return false
	}
	if inputs.firstFile != t.made.firstFile {
		t.listings = make(map[*diff.File]*page.Listing, len(s.Files))
		for _, l := range s.Files {
			t.listings[l.File] = l
		}
	}
	files := lists.Map(s.Files, func(l *page.Listing) *diff.File { return l.File })
	comments := lists.Map(s.Comments.In[state.InReview], func(p *state.Placed) state.Placed { return *p })
	t.view.Of = s.Source(state.InReview)
	t.Tree = present.FileTree(files, func(f *diff.File) string { return t.listings[f].Mark }, s.HasRead, comments, t.view)
	t.made = inputs
	return true
}

// ScrollTree moves the tree by rows, until the person goes to another file.
func (r *Reader) ScrollTree(by int) { r.tree.top, r.tree.scrolled = r.tree.top+by, true }

// clickTree folds the directory in a row of the tree, or opens the file.
func (r *Reader) clickTree(y int) {
	t := &r.tree
	i := t.top + y - 1
	if t.Tree == nil || y < 1 || i >= len(t.Entries) {
		return
	}
	t.scrolled = true // What is under the mouse stays there.
	e := t.Entries[i]
	if e.File == nil {
		t.toggle(e)
	} else if title := r.page.Find(titleOf(t.listings[e.File])); title >= 0 {
		r.pointAt(title, toTop)
		r.openFile(t.listings[e.File])
	}
}
