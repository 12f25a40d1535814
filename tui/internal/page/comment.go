package page

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/text"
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
		inserts[i] = insert{row, shown, p}
	}
	slices.SortStableFunc(inserts, func(a, b insert) int { return cmp.Compare(a.row, b.row) })
	done := 0
	for _, at := range inserts {
		if at.row > done {
			s.copyRows(prefix, b, done, at.row)
			done = at.row
		}
		s.comment(prefix+look.Spaces(b.indent), at.Placed, at.shown)
	}
	s.copyRows(prefix, b, done, len(b.Lines))
}

// comment adds a comment beside its text, or with its quote if that text is not shown.
func (s *Page) comment(prefix string, p *state.Placed, besideText bool) {
	u := s.Comments.unitOf(p)
	u.Indent, u.drawnOn = look.Width(prefix), s
	first := len(s.Lines)
	if s.Editing == nil || p.State != state.CommentUnsent || s.Editing.Anchor != p.Key() {
		s.addComment(prefix, commentDrawing{Placed: *p, beside: besideText, amongChanges: s.ShowsChanges})
	}
	s.mark(u, first)
}

// commentDrawing is all that a comment's rows depend on.
type commentDrawing struct {
	state.Placed
	look.Palette
	width int
	// listed is set in a message or a draft, and beside where the comment's lines are right above it.
	listed, beside bool
	// amongChanges is set where what replaced its lines can be seen.
	amongChanges bool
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

func (d commentDrawing) draw() []string {
	bar := Tint(d.Palette, &d.Placed)("┃") + " "
	if d.listed {
		bar = "  "
	}
	width := max(1, d.width-2)
	head := d.head()
	if d.Accepted && !d.listed {
		return []string{bar + look.Cut(head+"  "+d.Dim(look.Clean(text.OneLine(look.Beginning(d.Text)))), width)}
	}
	var rows []string
	// A plain comment under its lines needs no heading of its own.
	bare := d.beside && d.State == state.CommentUnsent && d.Kind == state.Remark && d.ID == "" && !d.Gone()
	if !bare && !d.listed {
		rows = append(rows, look.Cut(head, width))
	}
	rows = append(rows, d.quote(width)...)
	switch {
	case bare:
		rows = append(rows, look.Hang(d.Good("✎ "), d.Text, width, look.Plain)...)
	case d.Kind == state.Suggestion:
		for line := range strings.SplitSeq(d.Text, "\n") {
			rows = append(rows, look.Hang(d.Good("+ "), line, width, d.Good)...)
		}
	default:
		rows = append(rows, look.Wrap(d.Text, width, look.Plain)...)
	}
	if d.Reply != "" {
		rows = append(rows, look.Hang(d.Bold("agent: "), d.Reply, width, look.Plain)...)
	}
	if rows = look.Indent(bar, rows); d.listed {
		return append([]string{look.Cut(head, d.width)}, rows...)
	}
	return rows
}

// Tint is the colour of a comment's bar, and of the mark beside its lines.
func Tint(l look.Palette, p *state.Placed) func(string) string {
	switch {
	case p.Accepted:
		return l.Faint
	case p.State == state.CommentUnsent:
		return l.Good
	case p.State == state.CommentUntouched:
		return l.Warn
	}
	return l.Accent
}

func (d commentDrawing) head() string {
	var words []string
	if d.State == state.CommentUnsent && !d.listed {
		words = append(words, d.Good("✎"))
	}
	words = append(words, d.Bold(string(d.ID)))
	if d.Pin > 0 && d.ID == "" {
		words = append(words, d.Bold(fmt.Sprint("pin ", d.Pin)))
	}
	if label := cmp.Or(d.Now.Label, d.Place.Label); label != "" && !d.listed {
		words = append(words, d.Dim(look.Cut(look.Clean(label), max(20, d.width-24))))
	} else if !d.beside {
		words = append(words, d.Dim(look.CutStart(look.Clean(d.Where()), max(20, d.width-30))))
	}
	switch d.Kind {
	case state.Strikeout:
		words = append(words, d.Bad("strike out"))
	case state.Suggestion:
		words = append(words, d.Dim("replace with"))
	}
	head := look.Join(" ", words...)
	switch {
	case d.Accepted:
		return look.Join("  ", head, d.Dim("✓ accepted"))
	case d.State == state.CommentUnsent && d.ID != "":
		head = look.Join("  ", head, d.Good("to send again"))
	case d.State == state.CommentChanged, d.State == state.CommentMoved:
		return look.Join("  ", head, d.Good(string(d.State)))
	case d.State == state.CommentAnswered:
		head = look.Join("  ", head, d.Accent("answered"))
	case d.State == state.CommentUntouched:
		head = look.Join("  ", head, d.Warn(d.Bold("untouched")))
	case d.State == state.CommentSent && !d.listed:
		head = look.Join("  ", head, d.Dim("sent"))
	}
	if d.State != "" && d.Gone() {
		head = look.Join("  ", head, d.Warn("its text is gone"))
	}
	return head
}

// quote shows the lines that the comment was made on, unless they stand above it as they were.
func (d commentDrawing) quote(width int) []string {
	some := func(lead, quote string, most int) []string {
		var rows []string
		for line := range strings.Lines(look.Beginning(quote)) {
			if line = strings.TrimSpace(line); line != "" {
				rows = append(rows, look.Hang(d.Dim(lead), line, width, d.Dim)...)
				lead = look.Spaces(len(lead))
			}
		}
		if len(rows) > most {
			rows = append(rows[:most-1], look.Cut(rows[most-1]+d.Dim(" …"), width))
		}
		return rows
	}
	switch {
	case strings.TrimSpace(d.Place.Quote) == "" || d.Anchor != "" && !d.Gone():
		return nil
	case d.Place.Element > 0 && (d.listed || !d.Changed): // Its heading names the element.
		return nil
	case d.Moved && d.Pin > 0:
		return some("moved: ", d.Place.Quote, 2)
	case d.listed || !d.Changed && (d.Gone() || !d.beside):
		return some("on: ", d.Place.Quote, 2)
	case !d.Changed:
		return nil
	case d.Unseen() != "":
		return look.Wrap(d.Unseen(), width, d.Dim)
	case d.amongChanges && d.beside:
		return some("was: ", d.Place.Quote, 2)
	}
	return append(some("was: ", d.Place.Quote, 4), some("now: ", cmp.Or(d.After, "(removed)"), 4)...)
}

// showsBeside reports whether this page has a comment at its lines. The fix is drawn after the messages, and always has its own.
func (s *Page) showsBeside(c state.Comment) bool {
	p := s.Comments.byComment[c]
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
		style := map[state.CommentState]func(string) string{
			state.CommentChanged: s.Good, state.CommentMoved: s.Good, state.CommentAnswered: s.Accent, state.CommentUntouched: s.Warn,
		}[kind.State]
		facts = append(facts, style(fmt.Sprintf("%d %s", kind.N, kind.State)))
	}
	if len(facts) == 0 {
		return nil
	}
	return []string{s.Dim("your comments: ") + strings.Join(facts, s.Dim(", "))}
}
