package render

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/yourcall-mcp/yourcall/state/body"
	"github.com/yourcall-mcp/yourcall/state/diff"
	"github.com/yourcall-mcp/yourcall/state/syntax"
)

// Diff draws files under titles that stand for their headers, with a gap between them.
// Lines break at the width wrap, unless that is 0. They are styled and safe to print.
func Diff(whole *diff.Diff, theme Theme, wrap int) (lines []string) {
	p := newPainter(theme)
	d := diffDrawer{theme, wrap, new(syntax.Highlighter), func(_ *diff.Line, row line) { lines = append(lines, p.paint(row)) }}
	for i, f := range whole.Files {
		if i > 0 {
			lines = append(lines, "")
		}
		d.asWritten(f.Notes)
		if len(f.Header) > 0 {
			d.rows(&f.Header[0], nil, fileTitle(f))
		}
		d.hunks(f)
	}
	return lines
}

// diffListing draws the diff in a body's fence, which starts at that line. Its headers are the author's words, so they show as written.
func (p *page) diffListing(source string, first int) {
	d := diffDrawer{theme: p.Theme, code: &p.code, add: func(l *diff.Line, row line) {
		p.from = body.Line(first + l.Position - 1)
		p.add(append(line{codeBar}, row...))
	}}
	if p.WrapCode {
		d.wrap = max(p.room()-width(codeBar.text), 1)
	}
	for _, f := range diff.Parse(source).Files {
		d.asWritten(f.Notes)
		d.asWritten(f.Header)
		d.hunks(f)
	}
}

// diffDrawer lays out a diff's lines, and gives each row to add with the line that it shows.
type diffDrawer struct {
	theme Theme
	wrap  int
	code  *syntax.Highlighter
	add   func(l *diff.Line, row line)
}

func (d diffDrawer) hunks(f *diff.File) {
	oldDigits, newDigits := f.Digits()
	for _, h := range f.Hunks() {
		if h.Header != nil {
			d.rows(h.Header, nil, styled(h.Header.Text, style{fg: Teal}))
		}
		for i, tokens := range d.code.Hunk(h, d.theme.language(f.Path())) {
			l := &h.Lines[i]
			numbers := numberColumn(l.Old, oldDigits) + numberColumn(l.New, newDigits)
			d.rows(l, gutter(l, numbers), d.theme.codeSpans(l.Kind, tokens))
		}
	}
}

func (d diffDrawer) asWritten(lines []diff.Line) {
	for _, l := range lines {
		d.rows(&l, nil, styled(l.Text, style{bold: l.Kind == diff.FileHeader}))
	}
}

// rows sets a line's text beside its gutter. What is wrapped continues under the text.
func (d diffDrawer) rows(l *diff.Line, gutter, text line) {
	pieces := []line{text}
	if d.wrap > 0 {
		pieces = wrap(text, d.wrap-gutter.width())
	}
	for _, piece := range pieces {
		d.add(l, slices.Concat(gutter, piece))
		gutter = line{{text: spaces(gutter.width())}}
	}
}

func fileTitle(f *diff.File) line {
	title := styled(f.Title(), style{fg: Accent, bold: true})
	add := func(text string, colour ink) {
		title = append(title, span{text: " " + Clean(text), style: style{fg: colour}})
	}
	if f.Added > 0 {
		add("+"+strconv.Itoa(f.Added), Green)
	}
	if f.Removed > 0 {
		add("−"+strconv.Itoa(f.Removed), Red)
	}
	if remark := f.Remark(); remark != "" {
		add("("+remark+")", Muted)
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
	diff.Added:     {fg: Green, bg: addedWords},
	diff.Removed:   {fg: Red, bg: removedWords},
	diff.NoNewline: {fg: Muted},
}

// gutter is a line's numbers and its sign. It has no background, so that only changed words have one.
func gutter(l *diff.Line, numbers string) line {
	colour := cmp.Or(changeStyles[l.Kind].fg, Muted)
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
