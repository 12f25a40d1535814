package render

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/yourcall-mcp/yourcall/state/diff"
	"github.com/yourcall-mcp/yourcall/state/syntax"
)

// DiffDrawer lays out a diff, or any file or hunk of it. All that one drawer
// draws shares one allowance of time for syntax colours.
type DiffDrawer struct {
	Theme Theme
	// Wrap is the width at which lines break. At 0 they do not.
	Wrap int

	code *syntax.Highlighter
}

// DiffRow is one row of the screen, for [DiffDrawer.Paint].
type DiffRow struct {
	// Line is what the row shows, or a part of if it was wrapped. For a file's
	// title it is the first line of the header, and for a gap it is nil.
	Line *diff.Line

	spans line
}

// Diff returns the rows of all the files, with a gap between them.
func (d *DiffDrawer) Diff(whole *diff.Diff) []DiffRow {
	var rows []DiffRow
	for i, f := range whole.Files {
		if i > 0 {
			rows = append(rows, DiffRow{})
		}
		rows = append(rows, d.File(f)...)
	}
	return rows
}

// File returns the rows of a file's notes, of a title that stands for its header, and of its hunks.
func (d *DiffDrawer) File(f *diff.File) []DiffRow {
	rows := d.asWritten(f.Notes)
	if len(f.Header) > 0 {
		rows = append(rows, d.rows(&f.Header[0], nil, fileTitle(f))...)
	}
	return append(rows, d.Hunks(f, f.Hunks()...)...)
}

// Hunks returns the rows of some of a file's hunks. They line up with those of its others.
func (d *DiffDrawer) Hunks(f *diff.File, hunks ...*diff.Hunk) []DiffRow {
	if d.code == nil {
		d.code = new(syntax.Highlighter)
	}
	oldDigits, newDigits := f.Digits()
	var rows []DiffRow
	for _, h := range hunks {
		if h.Header != nil {
			rows = append(rows, d.rows(h.Header, nil, styled(h.Header.Text, style{fg: teal}))...)
		}
		for i, tokens := range d.code.Hunk(h, d.Theme.language(f.Path())) {
			l := &h.Lines[i]
			numbers := numberColumn(l.Old, oldDigits) + numberColumn(l.New, newDigits)
			rows = append(rows, d.rows(l, gutter(l, numbers), d.Theme.codeSpans(l.Kind, tokens))...)
		}
	}
	return rows
}

// Paint returns rows as lines that are styled and safe to print.
func (d *DiffDrawer) Paint(rows []DiffRow) []string {
	p, lines := newPainter(d.Theme), make([]string, len(rows))
	for i, row := range rows {
		lines[i] = p.paint(row.spans)
	}
	return lines
}

// diffRows draws the diff in a body's fence. Its headers are the author's words, so they show as written.
func (p *page) diffRows(source string, wrap int) []DiffRow {
	d := DiffDrawer{Theme: p.Theme, Wrap: wrap, code: &p.code}
	var rows []DiffRow
	for _, f := range diff.Parse(source).Files {
		rows = append(rows, slices.Concat(d.asWritten(f.Notes), d.asWritten(f.Header), d.Hunks(f, f.Hunks()...))...)
	}
	return rows
}

func (d *DiffDrawer) asWritten(lines []diff.Line) []DiffRow {
	var rows []DiffRow
	for i := range lines {
		l := &lines[i]
		rows = append(rows, d.rows(l, nil, styled(l.Text, style{bold: l.Kind == diff.FileHeader}))...)
	}
	return rows
}

// rows sets a line's text beside its gutter. What is wrapped continues under the text.
func (d *DiffDrawer) rows(l *diff.Line, gutter, text line) []DiffRow {
	pieces := []line{text}
	if d.Wrap > 0 {
		pieces = wrap(text, d.Wrap-gutter.width())
	}
	rows := make([]DiffRow, len(pieces))
	for i, piece := range pieces {
		rows[i] = DiffRow{Line: l, spans: slices.Concat(gutter, piece)}
		gutter = line{{text: spaces(gutter.width())}}
	}
	return rows
}

func fileTitle(f *diff.File) line {
	title := styled(f.Title(), style{fg: accent, bold: true})
	add := func(text string, colour ink) {
		title = append(title, span{text: " " + Clean(text), style: style{fg: colour}})
	}
	if f.Added > 0 {
		add("+"+strconv.Itoa(f.Added), green)
	}
	if f.Removed > 0 {
		add("−"+strconv.Itoa(f.Removed), red)
	}
	if remark := f.Remark(); remark != "" {
		add("("+remark+")", muted)
	}
	return title
}

func numberColumn(number, digits int) string {
	switch {
	case digits == 0:
		return ""
	case number == 0:
		return spaces(digits + 1)
	}
	return fmt.Sprintf("%*d ", digits, number)
}

// changeStyles has the colour of a kind of line, and the background of what stands out in it.
var changeStyles = map[diff.Kind]style{
	diff.Added:     {fg: green, bg: addedWords},
	diff.Removed:   {fg: red, bg: removedWords},
	diff.NoNewline: {fg: muted},
}

// gutter is a line's numbers and its sign. It has no background, so that only changed words have one.
func gutter(l *diff.Line, numbers string) line {
	colour := cmp.Or(changeStyles[l.Kind].fg, muted)
	return line{{text: numbers + cmp.Or(l.Sign, " "), style: style{fg: colour}}}
}

// codeSpans colours a line's text. A removed line stays red throughout, so that it is not read as live code.
func (t Theme) codeSpans(kind diff.Kind, tokens []syntax.Token) line {
	change := changeStyles[kind]
	spans := make(line, len(tokens))
	for i, token := range tokens {
		look := tokenStyles[token.Kind]
		switch {
		case token.Changed:
			look = change
			look.underline = t.NoColor
		case token.Kind == syntax.Plain, kind == diff.Removed:
			look = style{fg: change.fg}
		}
		spans[i] = span{text: token.Text, style: look}
	}
	return cleanSpans(spans)
}

// cleanSpans is [Clean] for a line that is already in spans, whose tab stops run on from one to the next.
func cleanSpans(l line) line {
	l = l.wholeClusters()
	column := 0
	for i := range l {
		pastStop := column % tabStop
		l[i].text = Clean(spaces(pastStop) + l[i].text)[pastStop:]
		column += width(l[i].text)
	}
	return l
}
