package page

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/tui/internal/look"
)

// weave adds a text's rows, with each comment under the lines that it is on.
func (s *Page) weave(prefix string, b *block, comments []*state.Placed) {
	type insert struct {
		row   int
		shown bool
		*state.Placed
	}
	inserts := make([]insert, len(comments))
	for i, p := range comments {
		row, shown := b.rowAfter(p.Now.Old, p.Under)
		if !shown && len(b.Stops) > 0 && b.Stops[0].File == nil {
			shown = true // Drawn text leaves out nothing but marks, such as a fence or an empty line.
		}
		if p.Pin > 0 || slices.ContainsFunc(b.sharing, func(u *Part) bool { return u.IsUnder(p) }) {
			shown = false // Its row does not tell which element, node or point is meant.
		}
		if p.Now.OldFrom > 0 && p.Now.Against == "" { // Side by side, its old lines may reach further down.
			last, _ := b.rowAfter(true, p.Now.OldTo)
			row = max(row, last)
		}
		inserts[i] = insert{row, shown || p.Now.Whole, p}
	}
	slices.SortStableFunc(inserts, func(a, b insert) int { return cmp.Compare(a.row, b.row) })
	done := 0
	for _, at := range inserts {
		if at.row > done {
			s.copyRows(prefix, b, done, at.row)
			done = at.row
		}
		s.comment(prefix+look.Spaces(b.indentOf(at.Now.Old || at.Under == 0)), at.Placed, at.shown)
	}
	s.copyRows(prefix, b, done, len(b.Lines))
}

// comment adds a comment beside its text, or with its quote if that text is not shown.
func (s *Page) comment(prefix string, p *state.Placed, besideText bool) {
	u := s.Comments.unitOf(p)
	u.Indent, u.drawnOn = look.Width(prefix), s
	first := len(s.Lines)
	edited := s.Editing != nil && p.State == state.CommentUnsent && s.Editing.Anchor == p.Key()
	if !edited || p.Earlier != "" {
		s.addComment(prefix, commentDrawing{Placed: *p, beside: besideText, amongChanges: s.ShowsChanges, edited: edited})
	}
	s.mark(u, first)
	s.HasComments = true
}

// addComment draws a comment only once, since hundreds of them would slow every key.
func (s *Page) addComment(prefix string, d commentDrawing) {
	const mostDrawings = 5000
	all := &s.maker.placements
	if all.rows == nil || len(all.rows) > mostDrawings {
		all.rows = map[commentDrawing][]string{}
	}
	d.Palette, d.width = s.Palette, min(s.room(prefix), Readable)
	rows, drawn := all.rows[d]
	if !drawn {
		rows = d.draw()
		all.rows[d] = rows
	}
	s.Add(prefix, rows...)
}

// showsBeside reports whether this page has a comment at its lines. The fix is drawn after the messages, and always has its own.
func (s *Page) showsBeside(c state.Comment) bool {
	p := s.Comments.byComment[c]
	if p == nil && !c.Past {
		p = s.Comments.byID[c.ID] // An earlier turn of a conversation stands with the latest.
	}
	return p != nil && (s.Comments.unitOf(p).drawnOn == s || p.Now.In == state.InFix && len(s.Stops) > 0)
}

// listComment adds a comment of a message or a draft: its place, its state, its quote and its words.
func (s *Page) listComment(bar string, c state.Comment) {
	s.addComment(bar, commentDrawing{Placed: *cmp.Or(s.Comments.byComment[c], &state.Placed{Comment: c}), listed: true})
}

// tally counts the comments that the person has yet to check, by what the agent made of them.
func (s *Page) tally() []string {
	var facts []string
	for _, kind := range s.Comments.Tally.Kinds {
		facts = append(facts, styleOf(s.Palette, kind.State)(fmt.Sprintf("%d %s", kind.N, kind.State.Word())))
	}
	if len(facts) == 0 {
		return nil
	}
	return []string{s.Dim("your comments: ") + strings.Join(facts, s.Dim(", "))}
}
