package web

import (
	"bytes"
	"fmt"
	"html/template"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/util"

	"github.com/yourcall-mcp/yourcall/state/body"
	"github.com/yourcall-mcp/yourcall/state/syntax"
)

// part is a stretch of a drawn body. Comments can stand after it: the one on
// the heading that ends it, or those on the nodes of the diagram that does.
type part struct {
	HTML    template.HTML
	Heading string
	Diagram string
}

// markdown draws what differs from goldmark's own HTML.
type markdown struct {
	scope  scope
	syntax syntax.Highlighter
	out    bytes.Buffer
	parts  []part
}

func markdownParts(source string, sc scope) []part {
	m := &markdown{scope: sc}
	r := renderer.NewRenderer(renderer.WithNodeRenderers(
		util.Prioritized(m, 1),
		util.Prioritized(extension.NewTableHTMLRenderer(), 500),
		util.Prioritized(extension.NewStrikethroughHTMLRenderer(), 500),
		util.Prioritized(extension.NewTaskCheckBoxHTMLRenderer(), 500),
		util.Prioritized(html.NewRenderer(html.WithHardWraps()), 1000),
	))
	src := body.Source(source)
	if err := r.Render(&m.out, src, body.Parse(src)); err != nil {
		return []part{{HTML: template.HTML(`<pre class="code">` + template.HTMLEscapeString(source) + `</pre>`)}}
	}
	return append(m.parts, part{HTML: template.HTML(m.out.String())})
}

// RegisterFuncs implements goldmark's NodeRenderer.
func (m *markdown) RegisterFuncs(r renderer.NodeRendererFuncRegisterer) {
	r.Register(ast.KindHeading, m.heading)
	r.Register(ast.KindFencedCodeBlock, m.code)
	r.Register(ast.KindCodeBlock, m.code)
	r.Register(ast.KindBlockquote, quote)
	r.Register(ast.KindTextBlock, textBlock)
	r.Register(ast.KindCodeSpan, codeSpan)
	r.Register(ast.KindLink, link)
	r.Register(ast.KindImage, link)
	r.Register(ast.KindAutoLink, autoLink)
}

// cut ends a part with what has been written so far.
func (m *markdown) cut(w util.BufWriter, p part) error {
	err := w.Flush()
	p.HTML = template.HTML(m.out.String())
	m.out.Reset()
	m.parts = append(m.parts, p)
	return err
}

func (m *markdown) heading(w util.BufWriter, _ []byte, n ast.Node, entering bool) (ast.WalkStatus, error) {
	level := min(n.(*ast.Heading).Level+1, 6) // The thread's title is the page's h1.
	anchor := m.scope.Prefix + body.Attribute(n, "id")
	if entering {
		_, err := fmt.Fprintf(w, `<h%d>`, level)
		return ast.WalkContinue, err
	}
	if m.scope.Thread != "" {
		_, _ = fmt.Fprintf(w, ` <button class="anchor" data-do="comment" data-anchor="%[2]s" title="Comment on this section">%[1]s#%[2]s</button>`,
			m.scope.Thread, template.HTMLEscapeString(anchor))
	}
	_, _ = fmt.Fprintf(w, `</h%d>`, level) // The flush reports any failure.
	return ast.WalkContinue, m.cut(w, part{Heading: anchor})
}

func (m *markdown) code(w util.BufWriter, source []byte, n ast.Node, entering bool) (ast.WalkStatus, error) {
	if !entering {
		return ast.WalkContinue, nil
	}
	code := body.CodeOf(n, source)
	if code.Caption != "" {
		_, _ = w.WriteString(`<p class="caption">` + template.HTMLEscapeString(code.Caption) + "</p>")
	}
	var err error
	switch code.Language {
	case "mermaid":
		_, _ = w.WriteString(string(diagramHTML(code.Text, m.scope)))
		err = m.cut(w, part{Diagram: code.Text})
	case "diff":
		_, err = w.WriteString(fencedDiffHTML(&m.syntax, code.Text))
	default:
		class := "code"
		if code.Prose {
			class += " wrapped"
		}
		lines := strings.Join(highlight(&m.syntax, code.Text, code.Language), "\n")
		_, err = fmt.Fprintf(w, `<pre class="%s" tabindex="0"><code>%s</code></pre>`, class, lines)
	}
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

// textBlock draws a callout's title, or the text of an item in a tight list.
func textBlock(w util.BufWriter, _ []byte, n ast.Node, entering bool) (ast.WalkStatus, error) {
	switch body.CalloutOf(n.Parent()) {
	case "":
		return enclose(w, entering, "", "")
	case body.Details:
		return enclose(w, entering, "<summary>", "</summary>")
	default:
		return enclose(w, entering, `<p class="callout-title">`, "</p>")
	}
}

func enclose(w util.BufWriter, entering bool, start, end string) (ast.WalkStatus, error) {
	if !entering {
		start = end
	}
	_, err := w.WriteString(start)
	return ast.WalkContinue, err
}

// link draws links, and images as links, since loading one would tell its host
// that the page was read. Any address that is not the web's or mail is only text.
func link(w util.BufWriter, _ []byte, n ast.Node, entering bool) (ast.WalkStatus, error) {
	var destination []byte
	label := ""
	switch n := n.(type) {
	case *ast.Link:
		destination = n.Destination
	case *ast.Image:
		destination, label = n.Destination, "Image: "
	}
	address := string(util.URLEscape(destination, true))
	_, nested := n.Parent().(*ast.Link)
	live := body.Followable(address) && !nested
	var err error
	switch {
	case entering && live:
		_, err = w.WriteString(linkStart(address) + label)
	case entering:
		_, err = w.WriteString(label)
	case live && !n.HasChildren():
		_, err = w.WriteString(template.HTMLEscapeString(address) + "</a>")
	case live:
		_, err = w.WriteString("</a>")
	case address != "":
		_, err = w.WriteString(` <span class="address">(` + template.HTMLEscapeString(string(destination)) + `)</span>`)
	}
	return ast.WalkContinue, err
}

func autoLink(w util.BufWriter, source []byte, n ast.Node, entering bool) (ast.WalkStatus, error) {
	if !entering {
		return ast.WalkContinue, nil
	}
	auto := n.(*ast.AutoLink)
	address, label := string(util.URLEscape(auto.URL(source), false)), template.HTMLEscapeString(string(auto.Label(source)))
	if auto.AutoLinkType == ast.AutoLinkEmail {
		address = "mailto:" + address
	}
	text := "&lt;" + label + "&gt;" // Markdown takes the <std::string> of a vector for a link.
	if body.Followable(address) {
		text = linkStart(address) + label + "</a>"
	}
	_, err := w.WriteString(text)
	return ast.WalkContinue, err
}

func linkStart(address string) string {
	return fmt.Sprintf(`<a href="%[1]s" title="%[1]s" target="_blank" rel="noopener noreferrer">`, template.HTMLEscapeString(address))
}
