package reader

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/yourcall-mcp/yourcall/state/present"
	"github.com/yourcall-mcp/yourcall/tui/internal/field"
	"github.com/yourcall-mcp/yourcall/tui/internal/look"
	"github.com/yourcall-mcp/yourcall/tui/internal/mode"
	"github.com/yourcall-mcp/yourcall/tui/internal/page"
)

// browse is the mode of the tree. The diff beside it shows each file that it comes to.
type browse struct{ *Reader }

func (r text) enterTree() {
	t := &r.tree
	r.endRange()
	t.focused, t.on = true, r.pathHere()
	t.from, t.fromRow = r.cursor.at, r.under().First-r.top
	r.makeTree()
	t.find()
}

// InTree reports whether the tree has the keys.
func (r *Reader) InTree() bool { return r.tree.focused }

func (b browse) Keys() []mode.Binding {
	const noFile, noMatch = "That key is for a file, and this is a directory.", "No file matches."
	e, onEntry := b.tree.under()
	filtered := b.tree.view.Filter != ""
	ofEntry := func(name string, action mode.Action) mode.Binding {
		return mode.Bind(name, action).Unless(!onEntry, noMatch)
	}
	ofFile := func(name string, action func() mode.Action) mode.Binding {
		return ofEntry(name, func() mode.Action { return b.onFile(action) }).Unless(e.File == nil, noFile)
	}
	return []mode.Binding{
		mode.Rows(b.move).Doc("next, previous file or directory"),
		mode.Ends(func(by int) { b.move(by * look.Far) }),
		ofEntry("confirm", b.open).Doc("go to the file, or fold or unfold the directory; {left} and {right} fold and unfold too").
			FooterIf(e.File != nil, "open", 9).FooterIf(e.Folded, "unfold", 9).FooterIf(!filtered, "fold", 9),
		mode.Pair("less", "more", func(by int) { b.fold(by > 0) }),
		mode.Bind("search", b.narrow).Doc("narrow the tree to the paths that have the words you type").Footer("narrow", 8),
		ofEntry("mark_read", b.markRead).Doc("mark the file as read, or all that the directory shows; again to take that back").
			FooterIf(e.IsRead(), "unread", 8).Footer("read", 8),
		ofFile("comment", text(b).comment).Doc("comment on the file").Footer("comment", 7),
		ofFile("revert", text(b).revert).Doc("ask for the file to be put back as it was").Footer("revert", 5),
		mode.Bind("back", func() { b.tree.view.Filter = "" }).Unless(!filtered, "The tree is not narrowed.").Footer("clear", 8),
		mode.Bind("back outline", b.goBack).Doc("show all files again, or go back to where you were").FooterIf(!filtered, "back", 8),
	}
}

func (b browse) move(by int) {
	t := &b.tree
	if t.Tree == nil || len(t.Entries) == 0 {
		return
	}
	t.at, t.scrolled = look.Clamp(t.at+by, 0, len(t.Entries)-1), false
	t.on = t.Entries[t.at].Path
	b.show()
}

// show has the diff beside the tree go to the entry's first file.
func (b browse) show() {
	if e, onEntry := b.tree.under(); onEntry && !b.treeAlone() {
		b.goToFile(b.tree.listings[b.tree.Files[e.First]], toTop)
	}
}

func (b browse) open() {
	e, _ := b.tree.under()
	if e.File == nil {
		b.fold(!e.Folded)
		return
	}
	b.tree.leave()
	b.openFile(b.tree.listings[e.File])
}

// fold folds or unfolds a directory. Where there is nothing to fold, it goes to the directory above.
func (b browse) fold(folded bool) {
	t := &b.tree
	e, onEntry := t.under()
	switch {
	case !onEntry:
	case e.File == nil && e.Folded != folded && t.view.Filter == "":
		t.toggle(e)
	case folded && e.Depth > 0:
		above := t.at
		for t.Entries[above].Depth >= e.Depth {
			above--
		}
		b.move(above - t.at)
	}
}

// onFile leaves the tree for the title of its file, and there does what a key of the text does.
func (b browse) onFile(action func() mode.Action) mode.Action {
	e, _ := b.tree.under()
	if e.File == nil {
		return nil
	}
	b.pointAt(b.page.Find(titleOf(b.tree.listings[e.File])), toTop)
	return action
}

// markRead marks an entry and goes on to the one after it, or takes the mark off.
func (b browse) markRead() mode.Action {
	t := &b.tree
	e, _ := t.under()
	return mode.Steps{mode.Act(t.ToggleRead(b.thread, e)), func() {
		for _, f := range t.Files[e.First : e.First+e.Files] {
			b.setFolded(t.listings[f], nil)
		}
		if e.IsRead() {
			return
		}
		if e.File == nil && !e.Folded && t.view.Filter == "" {
			t.toggle(e) // It folds as a file does.
		}
		if next := slices.IndexFunc(t.Entries[t.at:], func(other present.Entry) bool { return other.First >= e.First+e.Files }); next > 0 {
			b.move(next)
		}
	}}
}

func (b browse) narrow() mode.Action {
	t := &b.tree
	find := func(words string) {
		if !t.focused { // The diff has gone from under the field.
			return
		}
		if words != "" {
			t.on = ""
		}
		t.view.Filter = words
		b.makeTree()
		t.find()
		b.move(0)
	}
	n := &mode.Narrow{Find: find, Move: b.move, Draw: func(f *field.Field, width int) ([]string, *tea.Cursor) {
		line, cursor := f.Prompt(b.Palette, "/", "words of a path", width-4)
		return []string{" " + line}, cursor
	}}
	return n.Open(t.view.Filter)
}

func (b browse) goBack() {
	t := &b.tree
	t.leave()
	b.cursor.at, b.cursor.seek = t.from, ifAway
	if i := b.page.Find(t.from); i >= 0 {
		b.goTo(i, 0)
		b.top, b.anchor = b.page.Stops[i].First-t.fromRow, page.Address{}
	}
}
