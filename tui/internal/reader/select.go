package reader

import (
	"cmp"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/body"
	"github.com/yourcall-mcp/yourcall/tui/internal/mode"
	"github.com/yourcall-mcp/yourcall/tui/internal/page"
)

// source returns one of the thread's texts, in the version that is on screen.
func (r *Reader) source(in string) *state.Source {
	if src := r.page.Source(in); src != nil {
		return src
	}
	return r.Pages.Texts.Source(r.Snap.Project, r.Shown(), in) // It is in the thread, so no file is read.
}

func wholeOf(l *page.Listing) state.Selection {
	if l == nil {
		return state.Selection{}
	}
	return state.Selection{File: l.Change(), Earlier: l.Earlier}
}

func widen(s *body.Span, first, last int) {
	if first > 0 {
		s.First, s.Last = min(cmp.Or(s.First, first), first), max(s.Last, last)
	}
}

// pointed returns what is under the cursor or in the range. A comment stands for its own lines.
func (r text) pointed() state.Selection {
	sel := wholeOf(r.fileUnder())
	for _, s := range r.selection() {
		first, last := s.Line, s.LastLine
		if IsComment(s) {
			first, last = s.Comment.Now.From, s.Comment.Now.To
		}
		if s.Old {
			widen(&sel.Old, first, last)
		} else {
			widen(&sel.New, first, last)
			widen(&sel.Old, s.OldLine, s.OldLine)
		}
		if IsComment(s) && s.Old {
			sel.Earlier = nil // Its numbers are those of the diff's own old side.
		}
	}
	return sel
}

// selecting returns the key that makes a comment of that kind on what is pointed at. Then gets it empty, with the key that its words go to.
func (r text) selecting(kind state.CommentKind, then func(c state.Comment, key string) mode.Action) func() mode.Action {
	return func() mode.Action {
		at := r.selection()[0]
		switch {
		case at.Kind == page.OnCommit || at.Kind == page.OnCommits:
			return mode.Say("A commit takes no comments here. {confirm} opens one as a review of its own.")
		case IsComment(at) && at.Comment.Gone():
			return mode.Say("The text of this comment is gone. Move to a line first.")
		}
		c, err := r.source(at.In).Select(kind, r.pointed())
		if err != nil {
			return mode.Notice(err.Error())
		}
		if at.Kind == page.OnEntry {
			r.goToFile(at.File, toTop) // The comment will stand under its title.
		}
		return then(c, c.KeyAmong(r.page.Comments.All))
	}
}
