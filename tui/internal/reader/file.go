package reader

import (
	"cmp"
	"errors"
	"slices"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/repo"
	"github.com/yourcall-mcp/yourcall/tui/internal/desktop"
	"github.com/yourcall-mcp/yourcall/tui/internal/mode"
	"github.com/yourcall-mcp/yourcall/tui/internal/page"
)

// fileUnder returns the listing that the cursor is in, or nil.
func (r *Reader) fileUnder() *page.Listing {
	if !r.onStop() {
		return nil
	}
	return r.inFile(r.cursor.index).File
}

// inFile returns a stop or, for a comment, the line or the title that it stands under.
func (r *Reader) inFile(index int) page.Stop {
	at := r.page.Stops[index]
	for _, s := range slices.Backward(r.page.Stops[:index+1]) {
		if s.In != at.In || s.Path != at.Path {
			break
		}
		if !IsComment(s) {
			return s
		}
	}
	return at
}

func titleOf(l *page.Listing) page.Address {
	return page.Address{Kind: page.OnFile, In: l.In, Path: l.Path}
}

func (r *Reader) goToFile(l *page.Listing, how seeking) {
	r.cursor.at, r.cursor.seek = titleOf(l), how
}

// setFolded gives the person's word on a file, or with nil lets its mark decide again.
func (r *Reader) setFolded(l *page.Listing, folded *bool) {
	o := r.Openings[l.ID()]
	if o.Folded != folded {
		o.Folded = folded
		r.Openings[l.ID()] = o
	}
}

// openFile goes to a file and unfolds it.
func (r *Reader) openFile(l *page.Listing) {
	if l.Title.Folded {
		r.setFolded(l, new(false))
	}
	r.endRange()
	r.goToFile(l, toTop)
}

// showCommits shows all the commits with their messages, or folds them.
func (r text) showCommits(all bool) { r.AllCommits = &all }

// showMore unfolds the file under the cursor, or shows more of it: ten lines, and then more at each press.
func (r text) showMore() {
	l := r.fileUnder()
	o := r.Openings[l.ID()]
	if l.Title.Folded {
		o.Folded = new(false)
	} else {
		o.More = min(max(10, 3*o.More), 1<<24)
	}
	r.Openings[l.ID()] = o
}

// showLess takes the extra context away, or else folds the file.
func (r text) showLess() {
	l := r.fileUnder()
	o := r.Openings[l.ID()]
	if o.More > 0 {
		o.More = 0
	} else {
		o.Folded = new(true)
		r.goToFile(l, ifAway)
	}
	r.Openings[l.ID()] = o
}

// markRead marks the file under the cursor and goes to the next unread one, or takes the mark off.
func (r text) markRead() mode.Action {
	l := r.fileUnder()
	wasRead := r.page.IsRead(l)
	unread := func(s page.Stop) bool { return StartsFile(s) && s.File != l && s.File.Mark != "" && !s.File.Title.Read }
	return mode.Steps{mode.Act(state.MarkRead{Thread: r.thread, Marks: []string{l.Mark}, Off: wasRead}), func() mode.Action {
		r.setFolded(l, nil)
		r.endRange()
		switch {
		case wasRead:
		case r.under().Kind == page.OnEntry:
			r.step(1)
		case r.seekAround(1, unread):
			r.cursor.seek = toTop
		default:
			r.goToFile(l, ifAway)
			return mode.Say("You have read every file.")
		}
		return nil
	}}
}

// editFile opens the person's editor at the line under the cursor.
func (r text) editFile() mode.Action {
	t, at, project := r.Shown(), r.under(), r.Snap.Project
	root, isDiff := t.Review.Root, r.page.Source(at.In).Diff != nil
	if at.In == state.InFix {
		root = t.Repository
	}
	return desktop.OpenFile(project, func() (string, int, error) {
		if !isDiff {
			return at.Path, at.Line, nil
		}
		// A patch may have come from anywhere, so its paths must lead into the work tree.
		path, err := repo.Roots{Project: cmp.Or(root, project)}.Find(at.Path)
		return path, at.Line, err
	}, r.Pages.Expire)
}

// OpenLocation opens the person's editor at a thread's code.
func (r *Reader) OpenLocation(t *state.Thread) mode.Action {
	texts, project := r.Pages.Texts, r.Snap.Project
	return desktop.OpenFile(project, func() (string, int, error) {
		src := texts.Source(project, t, state.InLocation)
		if src.Path == "" {
			return "", 0, errors.New(src.Note)
		}
		if len(src.Named) == 0 {
			return src.Path, 1, nil
		}
		return src.Path, src.Named[0].First, nil
	}, r.Pages.Expire)
}
