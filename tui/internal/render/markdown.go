package render

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	glamour "charm.land/glamour/v2/ansi"
	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"

	"github.com/yourcall-mcp/yourcall/state/body"
)

// markdown lays a parsed body out on a page, a block at a time.
type markdown struct {
	*page
	styler
	source        []byte
	index         body.Lines
	lists, quotes int // how many are open
}

func (p *page) markdown(text string) {
	m := markdown{page: p, source: body.Source(text)}
	m.styler = styler{styles: p.Prose.config(p.Theme), contexts: map[blockKind]*glamour.RenderContext{}}
	m.index = body.NewLines(m.source)
	m.blocks(body.Parse(m.source).FirstChild(), true)
}

// blocks draws first and the siblings after it.
func (m *markdown) blocks(first ast.Node, spaced bool) {
	for n := first; n != nil && !m.stop(); n = n.NextSibling() {
		// A heading sits on its text: the pane is short, and the two belong together.
		if spaced && n != first && n.PreviousSibling().Kind() != ast.KindHeading {
			m.space()
		}
		m.block(n)
	}
}

func (m *markdown) block(n ast.Node) {
	m.from = m.index.Of(n)
	switch n := n.(type) {
	case *ast.Heading:
		prefix, title := m.affixed(n, m.styles.Heading, *headings(m.styles)[n.Level-1])
		m.heading(body.Attribute(n, "id"), prefix, title)
	case *ast.ThematicBreak:
		m.rule()
	case *ast.Blockquote:
		m.blockquote(n)
	case *ast.List:
		m.list(n)
	case *ast.FencedCodeBlock, *ast.CodeBlock:
		m.codeBlock(n)
	case *gfm.Table:
		m.table(m.cells(n))
	case *ast.LinkReferenceDefinition:
		text := "[" + string(n.Label) + "]: " + string(n.Destination) + " " + string(n.Title)
		m.text(styled(text, style{fg: Muted}))
	default:
		if n.HasChildren() {
			prefix, text := m.affixed(n, glamour.StyleBlock{}, m.styles.Paragraph)
			m.text(append(line{prefix}, text...))
		}
	}
}

// affixed returns the prefix that a block's style gives it, and its text with the suffix.
func (m *markdown) affixed(n ast.Node, general, own glamour.StyleBlock) (span, line) {
	pen := m.penFor(m.kindOf(n))
	// Spaces at the end of a row are dropped, and these may have a colour.
	suffix := strings.ReplaceAll(cmp.Or(own.Suffix, general.Suffix), " ", "\u00a0")
	return pen.affix(cmp.Or(own.Prefix, general.Prefix)), append(m.prose(n), pen.affix(suffix))
}

func (m *markdown) blockquote(n *ast.Blockquote) {
	bar := quoteBar
	if own := m.styles.BlockQuote.IndentToken; own != nil {
		bar.text = mark(*own, bar.text)
	}
	kind := body.CalloutOf(n)
	if kind == "" {
		m.quotes++
		m.nest(bar, bar, func() { m.blocks(n.FirstChild(), true) })
		m.quotes--
		return
	}
	title := n.FirstChild()
	words := m.prose(title).bolded()
	if kind == body.Details {
		words = append(line{{"▾ ", style{fg: Muted}}}, words...)
	} else {
		bar.fg = alertInks[kind]
		words = line{{words.String(), style{fg: bar.fg, bold: true}}}
	}
	m.nest(bar, bar, func() {
		m.from = m.index.Of(title)
		m.text(words)
		m.blocks(title.NextSibling(), true)
	})
}

var alertInks = map[body.Callout]ink{body.Note: Blue, body.Tip: Green, body.Important: Purple, body.Warning: Yellow, body.Caution: Red}

func (m *markdown) list(list *ast.List) {
	marker := mark(strings.TrimSpace(m.styles.Item.BlockPrefix), bullet(m.lists))
	m.lists++
	number, digits := list.Start, len(strconv.Itoa(list.Start+list.ChildCount()-1))
	for item := list.FirstChild(); item != nil && !m.stop(); item = item.NextSibling() {
		if !list.IsTight && item != list.FirstChild() {
			m.space()
		}
		if written, err := strconv.Atoi(body.Attribute(item, "value")); err == nil {
			number = written
		}
		if list.IsOrdered() {
			marker = fmt.Sprintf("%*d%c", digits, number, list.Marker)
			number++
		}
		m.from = m.index.Of(item)
		m.item(marker, func() { m.blocks(item.FirstChild(), !list.IsTight) })
	}
	m.lists--
}

func (m *markdown) codeBlock(n ast.Node) {
	code, whole := body.CodeOf(n, m.source), m.from
	if code.Caption != "" {
		m.from = body.Line(whole.First)
		m.text(styled(code.Caption, style{fg: Muted}))
	}
	switch code.Language {
	case "mermaid":
		m.from = whole
		m.diagram(code.Text)
	case "diff":
		m.diffListing(code.Text, m.index.OfCode(n).First)
	default:
		m.listing(m.highlighted(code.Text, code.Language), m.index.OfCode(n), code.Prose)
	}
}

func (m *markdown) cells(n *gfm.Table) table {
	t := table{align: n.Alignments}
	for row := n.FirstChild(); row != nil; row = row.NextSibling() {
		drawn := tableRow{from: m.index.Of(row)}
		for cell := row.FirstChild(); cell != nil; cell = cell.NextSibling() {
			drawn.cells = append(drawn.cells, m.prose(cell))
		}
		t.rows = append(t.rows, drawn)
	}
	t.head, t.rows = t.rows[0], t.rows[1:]
	for i, cell := range t.head.cells {
		t.head.cells[i] = cell.bolded()
	}
	return t
}
