package web

import (
	"bytes"
	"fmt"
	"html/template"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/util"

	"github.com/yourcall-mcp/yourcall/state/body"
	"github.com/yourcall-mcp/yourcall/state/present"
	"github.com/yourcall-mcp/yourcall/state/syntax"
)

// markdown draws what differs from goldmark's own HTML. In a thread, each
// paragraph, item, row and line of code says which lines of the source it is.
type markdown struct {
	scope  scope
	source []byte
	lines  body.Lines
	parts  func() []body.Part
	syntax syntax.Highlighter
	drawn  drawnBody
}

func drawMarkdown(source string, sc scope) drawnBody {
	src := body.Source(source)
	m := &markdown{scope: sc, source: src, lines: body.NewLines(src)}
	m.parts = sync.OnceValue(func() []body.Part { return body.Parts(source, body.Markdown) })
	r := renderer.NewRenderer(renderer.WithNodeRenderers(
		util.Prioritized(m, 1),
		util.Prioritized(extension.NewTableHTMLRenderer(), 500),
		util.Prioritized(extension.NewStrikethroughHTMLRenderer(), 500),
		util.Prioritized(extension.NewTaskCheckBoxHTMLRenderer(), 500),
		util.Prioritized(html.NewRenderer(), 1000),
	))
	var out strings.Builder
	_ = r.Render(&out, src, body.Parse(src)) // Writing to memory cannot fail.
	m.drawn.HTML = template.HTML(out.String())
	return m.drawn
}

// RegisterFuncs implements goldmark's NodeRenderer.
func (m *markdown) RegisterFuncs(r renderer.NodeRendererFuncRegisterer) {
	for _, kind := range []ast.NodeKind{
		ast.KindHeading, ast.KindParagraph, ast.KindTextBlock, gfm.KindTableHeader, gfm.KindTableRow, ast.KindBlockquote, ast.KindLink, ast.KindImage,
	} {
		r.Register(kind, m.container)
	}
	for _, kind := range []ast.NodeKind{ast.KindText, ast.KindCodeSpan, ast.KindAutoLink, ast.KindFencedCodeBlock, ast.KindCodeBlock} {
		r.Register(kind, m.leaf)
	}
}

// container draws what stands before a node's children, or after them.
func (m *markdown) container(w util.BufWriter, _ []byte, n ast.Node, entering bool) (ast.WalkStatus, error) {
	if h, ok := n.(*ast.Heading); ok && entering && m.scope.Document {
		m.drawn.Headings = append(m.drawn.Headings, heading{Level: min(h.Level, 5), Line: m.lines.Of(n).First, Label: body.Words(n, m.source)})
	}
	if drawn, instead := m.picture(n); instead {
		if entering {
			_, _ = w.WriteString(drawn) // Writing to memory cannot fail.
		}
		return ast.WalkSkipChildren, nil
	}
	tag, end := m.tags(n)
	if !entering {
		tag = end
	}
	_, err := w.WriteString(tag)
	return ast.WalkContinue, err
}

// picture draws an image that the text was stored with.
func (m *markdown) picture(node ast.Node) (drawn string, is bool) {
	n, isImage := node.(*ast.Image)
	if !isImage || m.scope.Pictures == nil {
		return "", false
	}
	address := body.ImageAddress(n)
	v, stored := m.scope.Pictures(address)
	if !stored {
		return "", false
	}
	if body.Followable(address) { // The person may still choose to open it.
		start, end := linkTags(n, n.Destination, "Image: ")
		return start + template.HTMLEscapeString(body.Words(n, m.source)) + end + ` <span class="address">(` + present.NotFetched + `)</span>`, true
	}
	v.Alt, v.InLink = body.Words(n, m.source), n.Parent().Kind() == ast.KindLink
	return part("picture", v), true
}

func (m *markdown) tags(node ast.Node) (start, end string) {
	switch n := node.(type) {
	case *ast.Heading:
		level := min(n.Level+1, 6) // The thread's title is the page's h1.
		return fmt.Sprintf(`<h%d%s>`, level, m.at(n)), fmt.Sprintf(`%s</h%d>`, m.anchorButton(n), level)
	case *ast.Blockquote:
		return quoteTags(body.CalloutOf(n))
	case *ast.Link:
		return linkTags(n, n.Destination, "")
	case *ast.Image:
		return linkTags(n, n.Destination, "Image: ")
	case *gfm.TableHeader, *gfm.TableRow:
		return m.rowTags(n)
	case *ast.TextBlock: // A callout's title, or the text of an item in a tight list.
		switch kind := body.CalloutOf(n.Parent()); {
		case kind == body.Details:
			return "<summary>", "</summary>"
		case kind != "":
			return `<p class="callout-title">`, "</p>"
		case !n.HasChildren():
			return "", ""
		}
	}
	return "<p" + m.at(node) + ">", "</p>\n"
}

// at returns the attributes that name a block's lines.
func (m *markdown) at(n ast.Node) string {
	if m.scope.Thread == "" {
		return ""
	}
	return linesAttributes(m.lines.Of(n))
}

func (m *markdown) anchorButton(n *ast.Heading) string {
	// A document's headings take comments as lines, since only those are followed up in later rounds.
	if m.scope.Thread == "" || m.scope.Document {
		return ""
	}
	return fmt.Sprintf(` <button class="anchor" data-do="comment-on" data-anchor="%[2]s" title="Comment on this section">%[1]s#%[2]s</button>`,
		m.scope.Thread, template.HTMLEscapeString(m.scope.Prefix+body.Attribute(n, "id")))
}

func (m *markdown) rowTags(n ast.Node) (start, end string) {
	start, end = "<tr"+m.at(n)+">\n", "</tr>\n"
	if n.Kind() == gfm.KindTableHeader {
		start, end = "<thead>"+start, end+"</thead><tbody>"
	}
	if n.NextSibling() == nil {
		end += "</tbody>"
	}
	return start, end
}

// quoteTags are those of a quote or a callout. A section starts open, so that nothing is answered unseen.
func quoteTags(kind body.Callout) (start, end string) {
	switch kind {
	case "":
		return "<blockquote>\n", "</blockquote>\n"
	case body.Details:
		return `<details class="section" open>`, "</details>\n"
	}
	return `<blockquote class="callout ` + string(kind) + `">`, "</blockquote>\n"
}

// leaf draws a node with all that is in it.
func (m *markdown) leaf(w util.BufWriter, source []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
	if !entering {
		return ast.WalkContinue, nil
	}
	var drawn string
	switch n := node.(type) {
	case *ast.Text:
		if n.IsRaw() {
			html.DefaultWriter.RawWrite(w, n.Value(source))
		} else {
			html.DefaultWriter.Write(w, n.Value(source))
			drawn = m.lineEnd(n)
		}
	case *ast.CodeSpan:
		drawn = "<code>" + template.HTMLEscapeString(body.TextOf(n, source)) + "</code>"
	case *ast.AutoLink:
		drawn = autoLinkHTML(n, source)
	default:
		drawn = m.code(n)
	}
	_, err := w.WriteString(drawn)
	return ast.WalkSkipChildren, err
}

// lineEnd draws the break after some words, if they have one. It names the next line, so that a selection can be narrower than its paragraph.
func (m *markdown) lineEnd(n *ast.Text) string {
	if !n.SoftLineBreak() && !n.HardLineBreak() {
		return ""
	}
	rest, next, _ := bytes.Cut(m.source[n.Segment.Stop:], []byte("\n"))
	number := ""
	if m.scope.Thread != "" && len(bytes.Trim(rest, " \t\\")) == 0 { // Otherwise it is a <br> within a line.
		number = fmt.Sprintf(` data-line="%d"`, m.lines.At(n.Segment.Stop)+1)
	}
	if m.scope.Document && !n.HardLineBreak() {
		return joint(m.source[:n.Segment.Stop], next) + "<wbr" + number + ">"
	}
	return "<br" + number + ">\n"
}

// joint is what joins two lines of a paragraph: a space, but none within Chinese or Japanese.
func joint(before, after []byte) string {
	last, _ := utf8.DecodeLastRune(bytes.TrimRight(before, " \t*_~"))
	first, _ := utf8.DecodeRune(bytes.TrimLeft(after, " \t>*_~"))
	if body.Unspaced(last) && body.Unspaced(first) {
		return ""
	}
	return " "
}

func (m *markdown) code(n ast.Node) string {
	code, caption := body.CodeOf(n, m.source), ""
	if code.Caption != "" {
		caption = `<p class="caption">` + template.HTMLEscapeString(code.Caption) + "</p>"
	}
	lines, first := m.lines.OfCode(n), 0
	if m.scope.Thread != "" && code.Text != "" {
		first = lines.First
	}
	switch code.Language {
	case "mermaid":
		m.drawn.Diagrams = true
		return caption + diagramHTML(code.Text, lines, m.parts(), m.scope)
	case "diff":
		return caption + fencedDiffHTML(&m.syntax, code.Text, first)
	}
	return caption + fencedCodeHTML(&m.syntax, code, first)
}
