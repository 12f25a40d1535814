package tui

import (
	"fmt"
	"slices"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/body"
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
func (m *model) target(t *state.Thread) (target, bool) {
	r := &m.reading
	stops := r.selection()
	at := stops[0]
	g := target{source: r.page.Source(at.In), path: at.Path}
	if g.source == nil {
		g.source = m.Store.Texts.Source(m.snap.Project, t, at.In) // It is in the thread, so no file is read.
	}
	switch {
	case at.Kind == page.OnFile || at.Kind == page.OnEntry:
		m.say("Move to one of the file's lines first.")
		return g, false
	case at.Comment != nil && at.Comment.Gone():
		m.say("The text of this comment is gone. Move to a line first.")
		return g, false
	case at.Comment != nil:
		g.old, g.lines = at.Old, body.Span{First: at.Comment.Now.From, Last: at.Comment.Now.To}
		g.removed = g.old
		return g, true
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
	if g.removed = g.old; g.old && at.File.Earlier != nil {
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
		m.say("These lines are no longer part of the review. Press e to say it in a reply.")
		return g, false
	}
	return g, true
}

// keyFor returns the key of the unsent comment of that kind on those very lines, or else of a new one.
func (r *reading) keyFor(kind state.CommentKind, g target) string {
	for _, p := range r.page.Comments.In(g.source.In) {
		if p.State == state.CommentUnsent && p.Kind == kind && p.Anchor == "" && p.Now == g.place() {
			return p.Key()
		}
	}
	return g.source.Key(kind, g.path, g.old, g.lines)
}

// commentUnder returns the wanted comment that the cursor is on, or that is on the cursor's text, or nil.
func (r *reading) commentUnder(wanted func(*state.Placed) bool) *state.Placed {
	if !r.pointing() || r.cursor.ranging() {
		return nil
	}
	at := r.under()
	for _, p := range r.page.Comments.In(at.In) {
		if wanted(p) && (at.Comment == p || at.IsUnder(p)) {
			return p
		}
	}
	return nil
}

func isUnsent(p *state.Placed) bool { return p.State == state.CommentUnsent }
func isSent(p *state.Placed) bool   { return p.State != state.CommentUnsent }

// onCommentThat is a condition on the comment under the cursor.
func onCommentThat(wanted func(*state.Placed) bool) func(*model) bool {
	return func(m *model) bool { return m.reading.commentUnder(wanted) != nil }
}

// comment opens the editor on what is under the cursor. On a file it goes to the file's lines instead.
func (m *model) comment(t *state.Thread) {
	r := &m.reading
	at := r.selection()[0]
	switch p := r.commentUnder(isUnsent); {
	case p != nil:
		m.editComment(t, p.Key(), p.Kind, p.Where())
	case at.Kind == page.OnEntry:
		r.goToFile(at.File, toTop)
	case at.Kind == page.OnFile && at.File.Title.Folded:
		m.showMore()
	case at.Kind == page.OnFile:
		if !r.seekStop(1, byLeast, func(s page.Stop) bool { return sameText(s, at) && s.StartsHunk }) {
			m.say("This file has no lines to comment on. Press e to reply.")
			return
		}
		m.comment(t)
	case at.Anchor != "" && len(r.selection()) == 1:
		key, err := m.Store.Texts.AnchorKey(m.snap.Project, t, m.snap.Drafts.Of(t.ID), at.Anchor)
		if err != nil {
			m.complain(err)
			return
		}
		m.editComment(t, key, state.Remark, fmt.Sprintf("%s#%s", t.ID, at.Anchor))
	default:
		if g, ok := m.target(t); ok {
			m.editComment(t, r.keyFor(state.Remark, g), state.Remark, g.place().String())
		}
	}
}

// editComment returns nil, and says why, if the comment would be refused: nobody should type it first.
func (m *model) editComment(t *state.Thread, key string, kind state.CommentKind, where string) *writing {
	if _, err := m.Store.Preview(m.snap, state.Terminal, state.Edit{Thread: t.ID, Anchor: key, To: "?", Seen: t.Rev}); err != nil {
		m.complain(err)
		return nil
	}
	title, placeholder := "Comment on "+where, ""
	switch kind {
	case state.Strikeout:
		title, placeholder = "Strike out "+where, "Why? (optional)"
	case state.Suggestion:
		title = "Replace " + where + " with"
	}
	w := m.write(queue.Slot{Thread: t.ID, Anchor: key}, t.Rev, title, placeholder)
	// An editor in the middle of a diagram would cut it in two.
	w.inline = m.reading.under().Kind != page.OnNode
	return w
}

func (m *model) strike(t *state.Thread) {
	g, ok := m.target(t)
	switch {
	case !ok:
	case g.removed:
		m.say("These lines are removed already. Press c to comment on that.")
	case m.do(state.Strike{Thread: t.ID, Key: m.reading.keyFor(state.Strikeout, g), Toggle: true, Seen: t.Rev}) != nil:
		m.reading.cursor.from, m.answered = page.Address{}, m.item(t)
		m.reading.cursor.seek = byLeast
	}
}

// suggest opens the editor with the lines as they are.
func (m *model) suggest(t *state.Thread) {
	g, ok := m.target(t)
	if ok && g.removed {
		m.say("These lines are removed already. Press c to comment on that.")
	}
	if !ok || g.removed {
		return
	}
	w := m.editComment(t, m.reading.keyFor(state.Suggestion, g), state.Suggestion, g.place().String())
	if w != nil && w.Text == "" {
		w.prefill = g.source.Lines(g.path, g.old, g.lines)
		if len(w.prefill) > state.MaxText {
			m.mode = w.from
			m.say("That is too much to replace at once. Take fewer lines, or press c to comment.")
			return
		}
		w.Set(w.prefill)
	}
}

func (m *model) drop(t *state.Thread) {
	if p := m.reading.commentUnder(isUnsent); p == nil {
		m.say("There is no unsent comment here. Tab goes to the next comment.")
	} else if m.do(state.Drop{Thread: t.ID, Key: p.Key()}) != nil {
		m.say("Dropped. Press u to bring it back.")
	}
}

// sentComment returns the sent comment that a key means, or nil. One that is still to be checked comes first.
func (m *model) sentComment() *state.Placed {
	r := &m.reading
	if m.outdated() {
		m.say("The agent has a newer version. Press U to see what it made of your comments.")
		return nil
	}
	if p := r.commentUnder((*state.Placed).Pending); p != nil {
		return p
	}
	p := r.commentUnder(isSent)
	if p == nil {
		m.say("There is no sent comment here. Tab goes to the next comment.")
	}
	return p
}

// accept says that a comment is dealt with or, pressed again, that it is not.
func (m *model) accept(t *state.Thread) {
	p := m.sentComment()
	switch {
	case p == nil:
	case !p.Returned:
		m.say("The agent has yet to answer %s.", p.ID)
	case m.do(state.Accept{Thread: t.ID, Comment: p.ID, Off: p.Accepted}) == nil:
	case p.Accepted:
		m.say("%s is open again.", p.ID)
	default:
		m.goToNextToCheck(p, "is dealt with")
	}
}

func (m *model) sendAgain(t *state.Thread) {
	if p := m.sentComment(); p != nil && m.do(state.Repeat{Thread: t.ID, Comment: p.ID, Seen: t.Rev}) != nil {
		m.answered = m.item(t)
		m.goToNextToCheck(p, "goes with your next send")
	}
}

func (m *model) goToNextToCheck(done *state.Placed, outcome string) {
	if m.reading.seekAround(1, func(s page.Stop) bool { return isPending(s) && s.Comment.ID != done.ID }) {
		m.say("%s %s.", done.ID, outcome)
	} else {
		m.say("%s %s. That was the last one to check.", done.ID, outcome)
	}
}
