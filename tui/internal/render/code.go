package render

import (
	"strings"

	"github.com/yourcall-mcp/yourcall/state/body"
	"github.com/yourcall-mcp/yourcall/state/syntax"
)

// language returns the one to colour code in, which without colour is none.
func (t Theme) language(nameOrPath string) string {
	if t.NoColor {
		return ""
	}
	return nameOrPath
}

// highlighted returns one line for each line of source.
func (p *page) highlighted(source, language string) []line {
	var lines []line
	for _, tokens := range p.code.Lines(sourceLines(source), p.Theme.language(language)) {
		l := make(line, len(tokens))
		for i, token := range tokens {
			l[i] = span{text: token.Text, style: tokenStyles[token.Kind]}
		}
		lines = append(lines, l)
	}
	return lines
}

// tokenStyles colours code from the pane's own palette, so that it belongs there.
var tokenStyles = map[syntax.Kind]style{
	syntax.Comment:   {fg: Muted, italic: true},
	syntax.Keyword:   {fg: Purple},
	syntax.Type:      {fg: Teal},
	syntax.Function:  {fg: Blue},
	syntax.String:    {fg: Green},
	syntax.Constant:  {fg: Orange},
	syntax.Directive: {fg: Pink},
	syntax.Prompt:    {fg: Muted},
	syntax.Heading:   {bold: true},
}

var codeBar = span{"│ ", style{fg: Faint}}

// listing adds lines of code, which stand on those lines of the source. They are
// wrapped if they are prose or the person asked for it, and otherwise scroll sideways.
func (p *page) listing(lines []line, from body.Span, prose bool) {
	for i, l := range lines {
		p.from = body.Line(min(from.First+i, from.Last))
		rows := []line{l}
		if room := p.room() - width(codeBar.text); (prose || p.WrapCode) && l.width() > room {
			rows = hang(l, room, prose)
		}
		for _, row := range rows {
			p.add(append(line{codeBar}, row...))
		}
	}
}

// hang wraps a line, and sets what runs on under its own indentation. Code is set
// further in, so that the rest of a statement is not taken for the next one.
func hang(l line, room int, prose bool) []line {
	text := l.String()
	indent := len(text) - len(strings.TrimLeft(text, " "))
	if !prose {
		indent += 2
	}
	indent = min(indent, room/2)
	n := fit(text, max(room, 1))
	c := cutter{rest: l}
	rows := []line{c.take(n).trimmed()}
	rest := strings.TrimLeft(text[n:], " ")
	if rest == "" {
		return rows
	}
	c.take(len(text) - n - len(rest))
	for _, row := range wrap(c.take(len(rest)), room-indent) {
		rows = append(rows, append(line{{text: spaces(indent)}}, row...))
	}
	return rows
}

// source adds text that could not be drawn. It is wrapped, so that none is out of sight.
func (p *page) source(text string) {
	for _, s := range sourceLines(text) {
		p.sourceLine(s)
	}
}

// wholeSource is source for the whole body, where each line is a unit.
func (p *page) wholeSource(text string) {
	for i, s := range sourceLines(text) {
		p.from = body.Line(i + 1)
		p.sourceLine(s)
	}
}

func (p *page) sourceLine(clean string) {
	p.nest(codeBar, span{text: "  "}, func() { p.text(line{{text: clean}}) })
}
