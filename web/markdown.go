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
	"github.com/yourcall-mcp/yourcall/state/syntax"
)

// markdown draws what differs from goldmark's own HTML. In a thread, each
// paragraph, item, row and line of code says which lines of the source it is.
type markdown struct {
	scope  scope
	lines  body.Lines
	parts  func() []body.Part
	syntax syntax.Highlighter
	drawn  drawnBody
	// line is the number of the source's line at the offset counted.
	line, counted int
}

func drawMarkdown(source string, sc scope) drawnBody {
	src := body.Source(source)
	m := &markdown{scope: sc, lines: body.NewLines(src), line: 1}
	m.parts = sync.OnceValue(func() []body.Part { return body.Parts(source, body.Markdown) })
	r := renderer.NewRenderer(renderer.WithNodeRenderers(
		util.Prioritized(m, 1),
		util.Prioritized(extension.NewTableHTMLRenderer(), 500),
		util.Prioritized(extension.NewStrikethroughHTMLRenderer(), 500),
		util.Prioritized(extension.NewTaskCheckBoxHTMLRenderer(), 500),
		util.Prioritized(html.NewRenderer(), 1000),
	))
	var out bytes.Buffer
	if err := r.Render(&out, src, body.Parse(src)); err != nil {
		return drawnBody{HTML: template.HTML(`<pre class="code">` + template.HTMLEscapeString(source) + `</pre>`)}
	}
	m.drawn.HTML = template.HTML(out.String())
	return m.drawn
}

// RegisterFuncs implements goldmark's NodeRenderer.
func (m *markdown) RegisterFuncs(r renderer.NodeRendererFuncRegisterer) {
	r.Register(ast.KindHeading, m.heading)
	r.Register(ast.KindParagraph, m.paragraph)
	r.Register(ast.KindTextBlock, m.textBlock)
	r.Register(gfm.KindTableHeader, m.row)
	r.Register(gfm.KindTableRow, m.row)
	r.Register(ast.KindFencedCodeBlock, m.code)
	r.Register(ast.KindCodeBlock, m.code)
	r.Register(ast.KindBlockquote, quote)
	r.Register(ast.KindText, m.text)
	r.Register(ast.KindCodeSpan, codeSpan)
	r.Register(ast.KindLink, link)
	r.Register(ast.KindImage, link)
	r.Register(ast.KindAutoLink, autoLink)
}

// at returns the attributes that name a block's lines.
func (m *markdown) at(n ast.Node) string {
	if m.scope.Thread == "" {
		return ""
	}
	return linesAttributes(m.lines.Of(n))
}

func (m *markdown) heading(w util.BufWriter, source []byte, n ast.Node, entering bool) (ast.WalkStatus, error) {
	level := min(n.(*ast.Heading).Level+1, 6) // The thread's title is the page's h1.
	button := ""
	switch {
	case entering || m.scope.Thread == "":
	case m.scope.Document:
		// A document's headings take comments as lines, since only those are followed up in later rounds.
		m.drawn.Headings = append(m.drawn.Headings, heading{Level: level - 1, Line: m.lines.Of(n).First, Label: wordsOf(n, source)})
	default:
		button = fmt.Sprintf(` <button class="anchor" data-do="comment-on" data-anchor="%[2]s" title="Comment on this section">%[1]s#%[2]s</button>`,
			m.scope.Thread, template.HTMLEscapeString(m.scope.Prefix+body.Attribute(n, "id")))
	}
	return enclose(w, entering, fmt.Sprintf(`<h%d%s>`, level, m.at(n)), fmt.Sprintf(`%s</h%d>`, button, level))
}

// wordsOf returns a node's text without its markup.
func wordsOf(n ast.Node, source []byte) string {
	switch n := n.(type) {
	case *ast.Text, *ast.String, *ast.CodeSpan:
		return body.TextOf(n, source)
	case *ast.AutoLink:
		return string(n.Label(source))
	}
	var words strings.Builder
	for child := n.FirstChild(); child != nil; child = child.NextSibling() {
		words.WriteString(wordsOf(child, source))
	}
	return words.String()
}

func (m *markdown) paragraph(w util.BufWriter, _ []byte, n ast.Node, entering bool) (ast.WalkStatus, error) {
	return enclose(w, entering, "<p"+m.at(n)+">", "</p>\n")
}

// textBlock draws a callout's title, or the text of an item in a tight list.
func (m *markdown) textBlock(w util.BufWriter, _ []byte, n ast.Node, entering bool) (ast.WalkStatus, error) {
	switch kind := body.CalloutOf(n.Parent()); {
	case kind == body.Details:
		return enclose(w, entering, "<summary>", "</summary>")
	case kind != "":
		return enclose(w, entering, `<p class="callout-title">`, "</p>")
	case !n.HasChildren():
		return ast.WalkContinue, nil
	}
	return m.paragraph(w, nil, n, entering)
}

func (m *markdown) row(w util.BufWriter, _ []byte, n ast.Node, entering bool) (ast.WalkStatus, error) {
	start, end := "<tr"+m.at(n)+">\n", "</tr>\n"
	if n.Kind() == gfm.KindTableHeader {
		start, end = "<thead>"+start, end+"</thead><tbody>"
	}
	if n.NextSibling() == nil {
		end += "</tbody>"
	}
	return enclose(w, entering, start, end)
}

// text draws words, and the end of their line. That names the next line, so that a selection can be narrower than its paragraph.
func (m *markdown) text(w util.BufWriter, source []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
	if !entering {
		return ast.WalkContinue, nil
	}
	n := node.(*ast.Text)
	if n.IsRaw() {
		html.DefaultWriter.RawWrite(w, n.Value(source))
		return ast.WalkContinue, nil
	}
	html.DefaultWriter.Write(w, n.Value(source))
	if !n.SoftLineBreak() && !n.HardLineBreak() {
		return ast.WalkContinue, nil
	}
	before, after := source[:n.Segment.Stop], source[n.Segment.Stop:]
	rest, next, _ := bytes.Cut(after, []byte("\n"))
	number := ""
	if m.scope.Thread != "" && len(bytes.Trim(rest, " \t\\")) == 0 && len(before) >= m.counted { // Otherwise it is a <br> within a line.
		m.line += bytes.Count(before[m.counted:], []byte("\n"))
		m.counted = len(before)
		number = fmt.Sprintf(` data-line="%d"`, m.line+1)
	}
	end := "<br" + number + ">\n"
	if m.scope.Document && !n.HardLineBreak() {
		end = joint(before, next) + "<wbr" + number + ">"
	}
	_, err := w.WriteString(end)
	return ast.WalkContinue, err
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

func (m *markdown) code(w util.BufWriter, source []byte, n ast.Node, entering bool) (ast.WalkStatus, error) {
	if !entering {
		return ast.WalkContinue, nil
	}
	code := body.CodeOf(n, source)
	if code.Caption != "" {
		_, _ = w.WriteString(`<p class="caption">` + template.HTMLEscapeString(code.Caption) + "</p>") // The next write reports any failure.
	}
	lines, first := m.lines.OfCode(n), 0
	if m.scope.Thread != "" && code.Text != "" {
		first = lines.First
	}
	var drawn string
	switch code.Language {
	case "mermaid":
		drawn, m.drawn.Diagrams = diagramHTML(code.Text, lines, m.parts(), m.scope), true
	case "diff":
		drawn = fencedDiffHTML(&m.syntax, code.Text, first)
	default:
		drawn = fencedCodeHTML(&m.syntax, code, first)
	}
	_, err := w.WriteString(drawn)
	return ast.WalkSkipChildren, err
}

func codeSpan(w util.BufWriter, source []byte, n ast.Node, entering bool) (ast.WalkStatus, error) {
	if !entering {
		return ast.WalkContinue, nil
	}
	_, err := w.WriteString("<code>" + template.HTMLEscapeString(body.TextOf(n, source)) + "</code>")
	return ast.WalkSkipChildren, err
}

// quote draws a quote or a callout. A section starts open, so that nothing is answered unseen.
func quote(w util.BufWriter, _ []byte, n ast.Node, entering bool) (ast.WalkStatus, error) {
	switch kind := body.CalloutOf(n); kind {
	case "":
		return enclose(w, entering, "<blockquote>\n", "</blockquote>\n")
	case body.Details:
		return enclose(w, entering, `<details class="section" open>`, "</details>\n")
	default:
		return enclose(w, entering, `<blockquote class="callout `+string(kind)+`">`, "</blockquote>\n")
	}
}

func enclose(w util.BufWriter, entering bool, start, end string) (ast.WalkStatus, error) {
	if !entering {
		start = end
	}
	_, err := w.WriteString(start)
	return ast.WalkContinue, err
}
