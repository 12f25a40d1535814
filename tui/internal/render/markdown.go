package render

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"

	"github.com/yourcall-mcp/yourcall/state/body"
)

// markdown lays a parsed body out on a page.
type markdown struct {
	*page
	source []byte
	lists  int // how many are open
}

func (p *page) markdown(text string) {
	m := markdown{page: p, source: []byte(text)}
	m.blocks(body.Parse(m.source), true)
}

func (m *markdown) blocks(parent ast.Node, spaced bool) {
	for n := parent.FirstChild(); n != nil; n = n.NextSibling() {
		// A heading sits on its text: the pane is short, and the two belong together.
		if prev := n.PreviousSibling(); spaced && prev != nil && prev.Kind() != ast.KindHeading {
			m.space()
		}
		m.block(n)
	}
}

func (m *markdown) block(n ast.Node) {
	switch n := n.(type) {
	case *ast.Heading:
		m.heading(n.Level, attribute(n, "id"), m.inlines(nil, n, headingStyle(n.Level)))
	case *ast.ThematicBreak:
		m.rule()
	case *ast.Blockquote:
		m.quote(func() { m.blocks(n, true) })
	case *ast.List:
		m.list(n)
	case *ast.FencedCodeBlock:
		m.fence(n)
	case *ast.CodeBlock:
		m.listing(unstyled(sourceLines(m.raw(n))))
	case *gfm.Table:
		m.table(m.cells(n))
	case *ast.LinkReferenceDefinition:
		text := "[" + string(n.Label) + "]: " + string(n.Destination) + " " + string(n.Title)
		m.text(styled(text, style{fg: muted}))
	default:
		if n.HasChildren() {
			m.text(m.inlines(nil, n, style{}))
		}
	}
}

func (m *markdown) raw(n ast.Node) string { return string(n.Lines().Value(m.source)) }

func (m *markdown) list(list *ast.List) {
	marker := bullet(m.lists)
	m.lists++
	number, digits := list.Start, len(strconv.Itoa(list.Start+list.ChildCount()-1))
	for item := list.FirstChild(); item != nil; item = item.NextSibling() {
		if !list.IsTight && item != list.FirstChild() {
			m.space()
		}
		if written, err := strconv.Atoi(attribute(item, "value")); err == nil {
			number = written
		}
		if list.IsOrdered() {
			marker = fmt.Sprintf("%*d%c", digits, number, list.Marker)
			number++
		}
		m.item(marker, func() { m.blocks(item, !list.IsTight) })
	}
	m.lists--
}

func attribute(n ast.Node, name string) string {
	value, _ := n.AttributeString(name)
	text, _ := value.([]byte)
	return string(text)
}

func (m *markdown) fence(n *ast.FencedCodeBlock) {
	info := ""
	if n.Info != nil {
		info = string(n.Info.Value(m.source))
	}
	language := strings.ToLower(info)
	if i := strings.IndexAny(language, " \t,:{"); i >= 0 {
		language = language[:i]
	}
	// A bare language's name says nothing that the code does not. Anything else
	// may: a file's name, or words that ended up behind the backticks.
	if len(info) > len(language) || strings.ContainsAny(info, "./") || n.Lines().Len() == 0 || len(info) > 16 {
		m.text(styled(info, style{fg: muted}))
	}
	switch language {
	case "mermaid":
		m.diagram(m.raw(n))
	case "diff", "patch", "udiff":
		m.listing(m.diffLines(m.raw(n)))
	default:
		m.listing(m.code.lines(m.raw(n), language))
	}
}

func (m *markdown) cells(n *gfm.Table) table {
	var t table
	for _, a := range n.Alignments {
		t.align = append(t.align, map[gfm.Alignment]alignment{gfm.AlignCenter: alignCenter, gfm.AlignRight: alignRight}[a])
	}
	for row := n.FirstChild(); row != nil; row = row.NextSibling() {
		header := row.Kind() == gfm.KindTableHeader
		var cells []line
		for cell := row.FirstChild(); cell != nil; cell = cell.NextSibling() {
			cells = append(cells, m.inlines(nil, cell, style{bold: header}))
		}
		if header {
			t.head = cells
		} else {
			t.rows = append(t.rows, cells)
		}
	}
	return t
}
