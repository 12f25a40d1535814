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

// commentDrawing is all that a comment's rows depend on.
type commentDrawing struct {
	state.Placed
	look.Palette
	width int
	// listed is set in a message or a draft, and beside where the comment's lines are right above it.
	listed, beside bool
	// amongChanges is set where what replaced its lines can be seen.
	amongChanges bool
	// edited is set while its words are in the editor below it.
	edited bool
}

func (d commentDrawing) draw() []string {
	bar := Tint(d.Palette, &d.Placed)("┃") + " "
	if d.listed {
		bar = "  "
	}
	width := max(1, d.width-2)
	if d.IsSignpost() {
		return look.Indent(bar, d.signpost(width))
	}
	head := d.head()
	if d.Accepted && !d.listed {
		return []string{bar + look.Cut(head+"  "+d.Dim(look.Clean(text.OneLine(look.Beginning(d.Text)))), width)}
	}
	var rows []string
	// A plain comment under its lines needs no heading of its own.
	bare := d.beside && d.State == state.CommentUnsent && d.Kind == state.Remark && d.ID == "" && !d.Gone() && d.Place.Part() == "" && d.Step == ""
	if !bare && !d.listed {
		rows = append(rows, look.Cut(head, width))
	}
	rows = append(rows, d.quote(width)...)
	if bare {
		rows = append(rows, look.Hang(d.Good("✎ "), d.Text, width, look.Plain)...)
	} else {
		rows = append(rows, d.conversation(width)...)
	}
	if rows = look.Indent(bar, rows); d.listed {
		return append([]string{look.Cut(head, d.width)}, rows...)
	}
	return rows
}

// signpost draws a step of the walkthrough, or the mark of another thread.
func (d commentDrawing) signpost(width int) []string {
	head := d.Accent(d.Bold(d.Signpost.Heading()))
	if d.Signpost.Thread != "" {
		return look.Hang(head+" ", d.Text, width, look.Plain)
	}
	if !d.beside && !d.Gone() && d.Under > 0 {
		head = look.Join("  ", head, d.Dim(look.CutStart(look.Clean(d.Where()), max(20, width-20))))
	}
	rows := append([]string{look.Cut(head, width)}, look.Hang(d.Bold("agent: "), d.Text, width, look.Plain)...)
	return append(rows, look.Wrap(d.Outdated(), width, d.Warn)...)
}

// conversation draws what each side has said. A list has the earlier turns in their own messages.
func (d commentDrawing) conversation(width int) (rows []string) {
	var turns []state.Said
	if !d.listed {
		turns = d.Earlier.Turns()
	}
	if !d.edited {
		turns = append(turns, state.Said{By: state.PersonSide, Kind: d.ownKind(), Text: d.Text})
	}
	if d.Reply != "" {
		turns = append(turns, state.Said{By: state.AgentSide, Text: d.Reply})
	}
	for i, said := range turns {
		switch {
		case said.By == state.AgentSide:
			rows = append(rows, look.Hang(d.Bold("agent: "), said.Text, width, look.Plain)...)
		case said.Kind == state.Suggestion:
			for line := range strings.SplitSeq(said.Text, "\n") {
				rows = append(rows, look.Hang(d.Good("+ "), line, width, d.Good)...)
			}
		case i > 0 && said.Text != "":
			rows = append(rows, look.Hang(d.Accent(d.Bold("you: ")), said.Text, width, look.Plain)...)
		default:
			rows = append(rows, look.Wrap(said.Text, width, look.Plain)...)
		}
	}
	return rows
}

// ownKind is what the latest words ask for. A reply keeps the kind of what it follows, and is still only words.
func (d commentDrawing) ownKind() state.CommentKind {
	if d.Follows && d.Kind != state.Query {
		return state.Remark
	}
	return d.Kind
}

// styleOf is the colour of what the agent made of a comment.
func styleOf(l look.Palette, s state.CommentState) func(string) string {
	switch s {
	case state.CommentAnswered:
		return l.Accent
	case state.CommentUntouched, state.CommentUnreverted:
		return l.Warn
	}
	return l.Good
}

// Tint is the colour of a comment's bar, and of the mark beside its lines.
func Tint(l look.Palette, p *state.Placed) func(string) string {
	switch {
	case p.Accepted:
		return l.Faint
	case p.State == state.CommentUnsent:
		return l.Good
	case p.State == state.CommentUntouched, p.State == state.CommentUnreverted:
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
	switch label := cmp.Or(d.Now.Label, d.Place.Label); {
	case d.Place.Figure > 0 && !d.listed: // The pixel has a row of its own.
	case label != "" && !d.listed:
		words = append(words, d.Dim(look.Cut(look.Clean(label), max(20, d.width-24))))
	case !d.beside:
		words = append(words, d.Dim(look.CutStart(look.Clean(d.Where()), max(20, d.width-30))))
	}
	switch d.Kind {
	case state.Strikeout:
		words = append(words, d.Bad("strike out"))
	case state.Reversal:
		words = append(words, d.Bad("revert"))
	case state.Query:
		words = append(words, d.Accent("question"))
	}
	if part := d.Place.Part(); part != "" && d.Place.Figure == 0 {
		words = append(words, d.Dim(look.Cut(look.Clean(part), max(20, d.width-look.Width(look.Join(" ", slices.Clone(words)...))-18))))
	}
	if d.Kind == state.Suggestion {
		words = append(words, d.Dim("replace with"))
	}
	head := look.Join(" ", words...)
	switch {
	case d.Accepted:
		return look.Join("  ", head, d.Dim("✓ accepted"))
	case d.State == state.CommentUnsent && (d.Follows || d.Step != "" && d.ID == ""):
		head = look.Join("  ", head, d.Good("reply"))
	case d.State == state.CommentUnsent && d.ID != "":
		head = look.Join("  ", head, d.Good("to send again"))
	case d.State == state.CommentChanged, d.State == state.CommentMoved, d.State == state.CommentReverted, d.State == state.CommentUnreverted:
		return look.Join("  ", head, styleOf(d.Palette, d.State)(d.State.Word()))
	case d.State == state.CommentAnswered:
		head = look.Join("  ", head, d.Accent("answered"))
	case d.State == state.CommentUntouched:
		head = look.Join("  ", head, d.Warn(d.Bold("untouched")))
	case d.State == state.CommentSent && !d.listed:
		head = look.Join("  ", head, d.Dim("sent"))
	}
	if d.State != "" && d.Gone() && d.Place.Figure == 0 {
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
	case d.Place.Figure > 0:
		return append(look.Wrap(d.Place.Part(), width, d.Dim), look.Wrap(d.Unseen(), width, d.Dim)...)
	case d.Verdict() != "" && !d.listed:
		return look.Wrap(d.Verdict(), width, d.Dim)
	case d.Place.Patch != "" && (d.listed || !d.beside && !d.Changed):
		return some("", d.Place.Patch, 4)
	case d.Place.Whole && !d.listed:
		return look.Wrap(d.Unseen(), width, d.Dim)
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
		return some("was: ", cmp.Or(d.Place.Words, d.Place.Quote), 2)
	}
	return append(some("was: ", d.Place.Quote, 4), some("now: ", cmp.Or(d.After, "(removed)"), 4)...)
}
