package render

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"github.com/yourcall-mcp/yourcall/state/body"
)

// document lays a parsed HTML page out as text.
type document struct {
	*page
	parsed *body.Page
	// pending is the inline text since the last block.
	pending line
	// pendingFrom is its source lines.
	pendingFrom body.Span
	// start is where in pending the innermost label began, such as a button's.
	start int
	lists int
	// flat is set inside a heading or a cell, where blocks only start a new line.
	flat bool
}

func (p *page) html(source string) {
	if parsed, err := body.ParseHTML(source); err == nil {
		p.remark("HTML, shown as text. ", " opens it in the browser.")
		p.space()
		before := len(p.lines)
		d := document{page: p, parsed: parsed}
		d.children(parsed.Root, style{})
		if d.flush(); len(p.lines) > before {
			return
		}
		*p = page{Options: p.Options}
	}
	p.remark("HTML, shown as its source. ", " opens it in the browser.")
	p.space()
	p.wholeSource(source)
}

func (d *document) children(parent *html.Node, s style) {
	row := flexRow(parent)
	for n := range parent.ChildNodes() {
		if row && n.Type == html.ElementNode {
			d.separate()
		}
		if row && isBlock(n) && (n.Data == "div" || n.Data == "p") && !holdsBlock(n) {
			d.children(n, s)
		} else {
			d.node(n, s)
		}
	}
}

// include counts n's source lines among those of the pending text.
func (d *document) include(n *html.Node) {
	lines, pending := d.parsed.Lines(n), &d.pendingFrom
	pending.First = min(cmp.Or(pending.First, lines.First), lines.First)
	pending.Last = max(pending.Last, lines.Last)
}

func (d *document) node(n *html.Node, s style) {
	switch {
	case n.Type == html.TextNode:
		if strings.TrimSpace(n.Data) != "" {
			d.include(n)
		}
		d.words(n.Data, s)
	case n.Type != html.ElementNode, slices.Contains([]string{"script", "style", "template", "datalist"}, n.Data):
	case !isBlock(n):
		if n.FirstChild == nil && n.Data != "head" || n.Data == "textarea" { // These show with no text node.
			d.include(n)
		}
		d.inline(n, s)
	case d.flat:
		if id := d.parsed.Anchor(n); id != "" { // A heading in a cell takes comments too.
			d.anchors = append(d.anchors, Anchor{ID: id, Line: max(len(d.lines)-1, 0)})
		}
		d.newLine()
		d.children(n, s)
		d.newLine()
	default:
		d.flush()
		d.block(n, s)
		d.flush()
	}
}

func (d *document) block(n *html.Node, s style) {
	content := func() { d.children(n, s); d.flush() }
	apart := func(draw func()) { d.space(); draw(); d.space() }
	d.from = d.parsed.Lines(n)
	if body.IsDiagram(n) {
		apart(func() { d.diagram(strings.Trim(body.InnerText(n), "\n")) })
		return
	}
	switch n.Data {
	case "h1", "h2", "h3", "h4", "h5", "h6":
		level := int(n.Data[1] - '0')
		look := headingStyle(level)
		d.heading(d.parsed.Anchor(n), span{hashes(level), look}, d.flatten(n, look))
	case "ul", "ol", "menu":
		d.list(n, s)
	case "li":
		d.item(bullet(0), content)
	case "dd":
		d.item(" ", content)
	case "dt", "summary", "legend", "caption", "title":
		s.bold = true
		content()
	case "blockquote":
		apart(func() { d.quote(content) })
	case "hr":
		apart(d.rule)
	case "pre":
		apart(func() { d.listing(d.highlighted(body.InnerText(n), languageOf(n)), d.parsed.TextLines(n), false) })
	case "table":
		apart(func() { d.table(d.cells(n, s)) })
	case "div":
		content()
	case "p":
		if d.lists == 0 && !afterHeading(n) {
			d.space()
		}
		content()
	default:
		apart(content)
	}
}

func (d *document) list(list *html.Node, s style) {
	number, err := strconv.Atoi(body.AttributeOf(list, "start"))
	if err != nil {
		number = 1
	}
	marker := bullet(d.lists)
	d.lists++
	for n := range list.ChildNodes() {
		if n.Type != html.ElementNode || n.Data != "li" {
			d.node(n, s)
			continue
		}
		if list.Data == "ol" {
			marker = fmt.Sprint(number, ".")
			number++
		}
		d.flush()
		d.from = d.parsed.Lines(n)
		d.item(marker, func() { d.children(n, s); d.flush() })
	}
	if d.lists--; d.lists == 0 {
		d.flush()
		d.space()
	}
}

// cells reads a table, and draws its caption.
func (d *document) cells(n *html.Node, s style) table {
	const widestSpan = 8
	var t table
	for section := range n.ChildNodes() {
		if section.Data == "caption" && section.Type == html.ElementNode {
			d.node(section, s)
			continue
		}
		for tr := range section.ChildNodes() {
			var row []line
			header := true
			for cell := range tr.ChildNodes() {
				if cell.Type != html.ElementNode || cell.Data != "td" && cell.Data != "th" {
					continue
				}
				header = header && (cell.Data == "th" || section.Data == "thead")
				columns, _ := strconv.Atoi(body.AttributeOf(cell, "colspan"))
				row = append(row, d.flatten(cell, style{bold: cell.Data == "th"}))
				row = append(row, make([]line, min(max(columns, 1), widestSpan)-1)...)
			}
			switch {
			case row == nil:
			case header && t.head.cells == nil && t.rows == nil:
				t.head = tableRow{row, d.parsed.Lines(tr)}
			default:
				t.rows = append(t.rows, tableRow{row, d.parsed.Lines(tr)})
			}
		}
	}
	return t
}

// flatten returns all that is inside n as inline text.
func (d *document) flatten(n *html.Node, s style) line {
	inner := document{page: d.page, parsed: d.parsed}
	inner.inside(n, s)
	return inner.pending
}

// inside adds n's content to the pending text, with no space around it.
func (d *document) inside(n *html.Node, s style) {
	flat, start := d.flat, d.start
	d.flat, d.start = true, len(d.pending)
	d.children(n, s)
	d.dropSpace()
	d.flat, d.start = flat, start
}

func (d *document) dropSpace() {
	for len(d.pending) > d.start && strings.Trim(d.pending[len(d.pending)-1].text, " \n") == "" {
		d.pending = d.pending[:len(d.pending)-1]
	}
}

func (d *document) flush() {
	if d.dropSpace(); len(d.pending) > 0 {
		d.from = cmp.Or(d.pendingFrom, d.from)
		d.text(d.pending)
	}
	d.pending = nil
	d.pendingFrom = body.Span{}
}

func isBlock(n *html.Node) bool {
	if n.Type != html.ElementNode {
		return false
	}
	switch n.Data {
	case "address", "article", "aside", "blockquote", "caption", "dd", "details", "dialog", "div", "dl", "dt",
		"fieldset", "figcaption", "figure", "footer", "form", "h1", "h2", "h3", "h4", "h5", "h6", "header", "hr",
		"legend", "li", "main", "menu", "nav", "ol", "p", "pre", "section", "summary", "table", "tr", "ul":
		return true
	}
	return n.Data == "title" && n.Namespace == ""
}

func holdsBlock(n *html.Node) bool {
	return slices.ContainsFunc(slices.Collect(n.ChildNodes()), isBlock)
}

func afterHeading(n *html.Node) bool {
	for n = n.PrevSibling; n != nil && n.Type != html.ElementNode; {
		n = n.PrevSibling
	}
	return n != nil && len(n.Data) == 2 && n.Data[0] == 'h' && n.Data != "hr"
}

// flexRow reports whether a mock-up lays n's children out side by side.
func flexRow(n *html.Node) bool {
	css := strings.ReplaceAll(body.AttributeOf(n, "style"), " ", "")
	return n.Data == "nav" || body.HasClass(n, "flex") && !body.HasClass(n, "flex-col") ||
		strings.Contains(css, "display:flex") && !strings.Contains(css, "direction:column")
}

func languageOf(pre *html.Node) string {
	if pre.FirstChild != nil {
		for class := range strings.FieldsSeq(body.AttributeOf(pre.FirstChild, "class")) {
			if language, ok := strings.CutPrefix(class, "language-"); ok {
				return language
			}
		}
	}
	return ""
}
