package reader

import (
	"fmt"
	"slices"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/body"
	"github.com/yourcall-mcp/yourcall/tui/internal/mode"
	"github.com/yourcall-mcp/yourcall/tui/internal/page"
	"github.com/yourcall-mcp/yourcall/tui/internal/queue"
)

// target is the lines that a key means, in the version that is on screen.
type target struct {
	source *state.Source
	path   string
	old    bool
	lines  body.Span
	// removed is set for lines that are no longer in the text.
	removed bool
}

func (g target) place() state.Place {
	return state.Place{In: g.source.In, Snapshot: g.source.Snapshot, Path: g.path, Old: g.old, From: g.lines.First, To: g.lines.Last}
}

// target returns the lines under the cursor or in the range, or says why there are none.
func (r text) target() (g target, refusal mode.Action) {
	stops := r.selection()
	at := stops[0]
	g = target{source: r.page.Source(at.In), path: at.Path}
	if g.source == nil {
		g.source = r.Pages.Texts.Source(r.Snap.Project, r.Shown(), at.In) // It is in the thread, so no file is read.
	}
	switch {
	case at.Kind == page.OnFile || at.Kind == page.OnEntry:
		return g, mode.Say("Move to one of the file's lines first.")
	case at.Comment != nil && at.Comment.Gone():
		return g, mode.Say("The text of this comment is gone. Move to a line first.")
	case at.Comment != nil:
		g.old, g.lines = at.Old, body.Span{First: at.Comment.Now.From, Last: at.Comment.Now.To}
		g.removed = g.old
		return g, nil
	}
	// A range in a diff is on the new side, unless all that it changes is to remove.
	g.old = slices.ContainsFunc(stops, func(s page.Stop) bool { return s.Old }) && !slices.ContainsFunc(stops, func(s page.Stop) bool { return s.Added })
	for _, s := range stops {
		first, last := s.Line, s.LastLine
		if s.Old != g.old {
			first, last = s.OldLine, s.OldLine
		}
		if first > 0 && (g.lines.First == 0 || first < g.lines.First) {
			g.lines.First = first
		}
		g.lines.Last = max(g.lines.Last, last)
	}
	g.removed = g.old
	if g.old && at.File.Earlier != nil {
		g.source, g.old = at.File.Earlier, false
		if g.source.Diff != nil {
			g.path = at.File.File.OldPath
		}
		// A file that the earlier round's diff lacks was then as this round's diff found it.
		if now := r.page.Source(at.In); now != nil && now.Diff != nil && !g.source.Has(g.path, false, g.lines) {
			g.source, g.path, g.old = now, at.Path, true
		}
	}
	if !g.source.Has(g.path, g.old, g.lines) {
		return g, mode.Say("These lines are no longer part of the review. Press {reply} to say it in a reply.")
	}
	return g, nil
}

// keyFor returns the key of the unsent comment of that kind on those very lines, or else of a new one.
func (r text) keyFor(kind state.CommentKind, g target) string {
	for _, p := range r.page.Comments.In[g.source.In] {
		if p.State == state.CommentUnsent && p.Kind == kind && p.Anchor == "" && p.Now == g.place() {
			return p.Key()
		}
	}
	return g.source.Key(kind, g.path, g.old, g.lines)
}

// commentUnder returns the wanted comment that the cursor is on, or that is on the cursor's text, or nil.
func (r text) commentUnder(wanted func(*state.Placed) bool) *state.Placed {
	if !r.onStop() || r.cursor.ranging() {
		return nil
	}
	at := r.under()
	for _, p := range r.page.Comments.In[at.In] {
		if wanted(p) && (at.Comment == p || at.IsUnder(p)) {
			return p
		}
	}
	return nil
}

func isUnsent(p *state.Placed) bool { return p.State == state.CommentUnsent }

func isSent(p *state.Placed) bool { return p.State != state.CommentUnsent }

// comment opens the editor on what is under the cursor. On a file it goes to the file's lines instead.
func (r text) comment() mode.Action {
	at, t := r.selection()[0], r.Shown()
	switch p := r.commentUnder(isUnsent); {
	case p != nil:
		return r.editComment(p.Key(), p.Kind, p.Where(), "")
	case at.Kind == page.OnEntry:
		r.goToFile(at.File, toTop)
		return nil
	case at.Kind == page.OnFile && at.File.Title.Folded:
		return r.showMore
	case at.Kind == page.OnFile:
		if !r.seekStop(1, byLeast, func(s page.Stop) bool { return sameText(s, at) && s.StartsHunk }) {
			return mode.Say("This file has no lines to comment on. Press {reply} to reply.")
		}
		return r.comment()
	case at.Anchor != "" && len(r.selection()) == 1:
		key, err := r.Pages.Texts.AnchorKey(r.Snap.Project, t, r.Snap.Drafts.Of(t.ID), at.Anchor)
		if err != nil {
			return err
		}
		return r.editComment(key, state.Remark, fmt.Sprintf("%s#%s", t.ID, at.Anchor), "")
	}
	g, refusal := r.target()
	if refusal != nil {
		return refusal
	}
	return r.editComment(r.keyFor(state.Remark, g), state.Remark, g.place().String(), "")
}

// Comment is the key for a comment, which a paste in the text also stands for.
func (r *Reader) Comment() mode.Action { return text{r}.comment() }

// editComment opens a comment's editor, unless the comment would be refused. If it has no words yet, it starts with those.
func (r text) editComment(key string, kind state.CommentKind, where, start string) mode.Action {
	title, placeholder := "Comment on "+where, ""
	switch kind {
	case state.Strikeout:
		title, placeholder = "Strike out "+where, "Why? (optional)"
	case state.Suggestion:
		title = "Replace " + where + " with"
	}
	w := r.editors.Draft(queue.Slot{Thread: r.thread, Anchor: key}, r.Seen(r.Shown()), title, placeholder)
	w.Inline = r.under().Kind != page.OnNode // An editor in the middle of a diagram would cut it in two.
	w.Left = r.endRange
	if w.Text == "" {
		w.Prefill(start)
	}
	if len(w.Text) > state.MaxText {
		return mode.Say("That is too much to replace at once. Take fewer lines, or press {comment} to comment.")
	}
	return mode.Steps{mode.Try{Action: state.Edit{Thread: w.Thread, Anchor: w.Anchor, To: "?", Seen: w.Seen}}, mode.Push{Mode: w}}
}

// changing is for a key that asks for the lines under the cursor to be changed.
func (r text) changing(change func(target) mode.Action) func() mode.Action {
	return func() mode.Action {
		g, refusal := r.target()
		if refusal != nil {
			return refusal
		}
		if g.removed {
			return mode.Say("These lines are removed already. Press {comment} to comment on that.")
		}
		return change(g)
	}
}

func (r text) answered() mode.Action { return mode.Answered{Session: r.Snap.ID, Thread: r.thread} }

func (r text) strike(g target) mode.Action {
	strike := state.Strike{Thread: r.thread, Key: r.keyFor(state.Strikeout, g), Toggle: true, Seen: r.Seen(r.Shown())}
	return mode.Steps{mode.Act(strike), r.answered(), r.endRange, func() { r.cursor.seek = byLeast }}
}

// suggest opens the editor with the lines as they are.
func (r text) suggest(g target) mode.Action {
	return r.editComment(r.keyFor(state.Suggestion, g), state.Suggestion, g.place().String(), g.source.Lines(g.path, g.old, g.lines))
}

func (r text) drop(p *state.Placed) mode.Action {
	return mode.Steps{mode.Act(state.Drop{Thread: r.thread, Key: p.Key()}), mode.Say("Discarded the comment. Press {undo} to bring it back.")}
}

// accept says that a comment is dealt with or, pressed again, that it is not.
func (r text) accept(p *state.Placed) mode.Action {
	accept := mode.Act(state.Accept{Thread: r.thread, Comment: p.ID, Off: p.Accepted})
	switch {
	case !p.Returned:
		return mode.Say("The agent has yet to answer %s.", p.ID)
	case p.Accepted:
		return mode.Steps{accept, mode.Say("%s is open again.", p.ID)}
	}
	return mode.Steps{accept, r.nextToCheck(p, "is dealt with")}
}

func (r text) sendAgain(p *state.Placed) mode.Action {
	again := state.Repeat{Thread: r.thread, Comment: p.ID, Seen: r.Seen(r.Shown())}
	return mode.Steps{mode.Act(again), r.answered(), r.nextToCheck(p, "goes with your next send")}
}

func (r text) nextToCheck(done *state.Placed, outcome string) func() mode.Action {
	return func() mode.Action {
		if r.seekAround(1, func(s page.Stop) bool { return isPending(s) && s.Comment.ID != done.ID }) {
			return mode.Say("%s %s.", done.ID, outcome)
		}
		return mode.Say("%s %s. That was the last one to check.", done.ID, outcome)
	}
}
