package tui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/text"
)

// weave adds a text's rows, with each comment under the lines that it is on.
func (s *page) weave(prefix string, b *block, comments []*state.Placed) {
	type insert struct {
		row   int
		shown bool
		*state.Placed
	}
	inserts := make([]insert, len(comments))
	for i, p := range comments {
		row, shown := b.rowAfter(p.Now.Old, p.Under)
		if !shown && len(b.stops) > 0 && b.stops[0].file == nil {
			shown = true // Drawn text leaves out nothing but marks, such as a fence or an empty line.
		}
		if p.Pin > 0 || slices.ContainsFunc(b.sharing, func(u *unit) bool { return u.isUnder(p) }) {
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
		s.comment(prefix+spaces(b.indent), at.Placed, at.shown)
	}
	s.copyRows(prefix, b, done, len(b.lines))
}

// comment adds a comment beside its text, or with its quote if that text is not shown.
func (s *page) comment(prefix string, p *state.Placed, besideText bool) {
	u := s.comments.unitOf(p)
	u.indent = cellWidth(prefix)
	first := len(s.lines)
	if s.editing == nil || p.State != state.CommentUnsent || s.editing.anchor != p.Key() {
		manner := commentManner{beside: besideText, amongChanges: s.showsChanges}
		s.add(prefix, s.commentRows(*p, manner, s.room(prefix))...)
	}
	s.mark(u, first)
}

// commentManner is where a comment is drawn.
type commentManner struct {
	// listed is set in a message or a draft, and beside where the comment's lines are right above it.
	listed, beside bool
	// amongChanges is set where what replaced its lines can be seen.
	amongChanges bool
}

type commentDrawing struct {
	state.Placed
	commentManner
	look
	width int
}

// commentRows draws a comment once, since hundreds of them would slow every key.
func (s *page) commentRows(p state.Placed, manner commentManner, width int) []string {
	d := commentDrawing{p, manner, s.look, min(width, readable)}
	rows, ok := s.placements.rows[d]
	if !ok {
		rows = d.draw()
		s.placements.remember(d, rows)
	}
	return rows
}

func (d commentDrawing) draw() []string {
	bar := d.tint(&d.Placed)("┃") + " "
	if d.listed {
		bar = "  "
	}
	width := max(1, d.width-2)
	head := d.head()
	if d.Accepted && !d.listed {
		return []string{bar + cut(head+"  "+d.dim(clean(text.OneLine(start(d.Text)))), width)}
	}
	var rows []string
	// A plain comment under its lines needs no heading of its own.
	bare := d.beside && d.State == state.CommentUnsent && d.Kind == state.Remark && d.ID == "" && !d.Gone()
	if !bare && !d.listed {
		rows = append(rows, cut(head, width))
	}
	rows = append(rows, d.quote(width)...)
	switch {
	case bare:
		rows = append(rows, hang(d.good("✎ "), d.Text, width, plain)...)
	case d.Kind == state.Suggestion:
		for line := range strings.SplitSeq(d.Text, "\n") {
			rows = append(rows, hang(d.good("+ "), line, width, d.good)...)
		}
	default:
		rows = append(rows, wrap(d.Text, width, plain)...)
	}
	if d.Reply != "" {
		rows = append(rows, hang(d.bold("agent: "), d.Reply, width, plain)...)
	}
	if rows = indent(bar, rows); d.listed {
		return append([]string{cut(head, d.width)}, rows...)
	}
	return rows
}

// tint is the colour of a comment's bar, and of the mark beside its lines.
func (l look) tint(p *state.Placed) func(string) string {
	switch {
	case p.Accepted:
		return l.faint
	case p.State == state.CommentUnsent:
		return l.good
	case p.State == state.CommentUntouched:
		return l.warn
	}
	return l.accent
}

func (d commentDrawing) head() string {
	var words []string
	if d.State == state.CommentUnsent && !d.listed {
		words = append(words, d.good("✎"))
	}
	words = append(words, d.bold(string(d.ID)))
	if d.Pin > 0 && d.ID == "" {
		words = append(words, d.bold(fmt.Sprint("pin ", d.Pin)))
	}
	if label := cmp.Or(d.Now.Label, d.Place.Label); label != "" && !d.listed {
		words = append(words, d.dim(cut(clean(label), max(20, d.width-24))))
	} else if !d.beside {
		words = append(words, d.dim(cutStart(clean(d.Where()), max(20, d.width-30))))
	}
	switch d.Kind {
	case state.Strikeout:
		words = append(words, d.bad("strike out"))
	case state.Suggestion:
		words = append(words, d.dim("replace with"))
	}
	head := join(" ", words...)
	switch {
	case d.Accepted:
		return join("  ", head, d.dim("✓ dealt with"))
	case d.State == state.CommentUnsent && d.ID != "":
		head = join("  ", head, d.good("to send again"))
	case d.State == state.CommentChanged, d.State == state.CommentMoved:
		return join("  ", head, d.good(string(d.State)))
	case d.State == state.CommentAnswered:
		head = join("  ", head, d.accent("answered"))
	case d.State == state.CommentUntouched:
		head = join("  ", head, d.warn(d.bold("untouched")))
	case d.State == state.CommentSent && !d.listed:
		head = join("  ", head, d.dim("sent"))
	}
	if d.State != "" && d.Gone() {
		head = join("  ", head, d.warn("its text is gone"))
	}
	return head
}

// quote shows the lines that the comment was made on, unless they stand above it as they were.
func (d commentDrawing) quote(width int) []string {
	some := func(lead, quote string, most int) []string {
		var rows []string
		for line := range strings.Lines(start(quote)) {
			if line = strings.TrimSpace(line); line != "" {
				rows = append(rows, hang(d.dim(lead), line, width, d.dim)...)
				lead = spaces(len(lead))
			}
		}
		if len(rows) > most {
			rows = append(rows[:most-1], cut(rows[most-1]+d.dim(" …"), width))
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
		return wrap(d.Unseen(), width, d.dim)
	case d.amongChanges && d.beside:
		return some("was: ", d.Place.Quote, 2)
	}
	return append(some("was: ", d.Place.Quote, 4), some("now: ", cmp.Or(d.After, "(removed)"), 4)...)
}

// hang wraps words with lead before their first line.
func hang(lead, words string, width int, style func(string) string) []string {
	rows := wrap(words, width-cellWidth(lead), style)
	if len(rows) == 0 {
		return []string{lead}
	}
	return append([]string{lead + rows[0]}, indent(spaces(cellWidth(lead)), rows[1:])...)
}

// listComment adds a comment of a message or a draft: its place, its state, its quote and its words.
func (s *page) listComment(bar string, c state.Comment) {
	p := state.Placed{Comment: c}
	if placed := s.comments.lookUp(c); placed != nil {
		p = *placed
	}
	s.add(bar, s.commentRows(p, commentManner{listed: true}, s.room(bar))...)
}

// tally counts the comments that the person has yet to check, by what the agent made of them.
func (s *page) tally() []string {
	counts := map[state.CommentState]int{}
	for _, p := range s.comments.list() {
		if p.Pending() {
			counts[p.State]++
		}
	}
	var facts []string
	for _, kind := range []struct {
		state.CommentState
		style func(string) string
	}{{state.CommentChanged, s.good}, {state.CommentMoved, s.good}, {state.CommentAnswered, s.accent}, {state.CommentUntouched, s.warn}} {
		if n := counts[kind.CommentState]; n > 0 {
			facts = append(facts, kind.style(fmt.Sprintf("%d %s", n, kind.CommentState)))
		}
	}
	if len(facts) == 0 {
		return nil
	}
	return []string{s.dim("your comments: ") + strings.Join(facts, s.dim(", "))}
}
