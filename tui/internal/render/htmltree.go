package render

import (
	"context"
	"io"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/html"
)

// parseHTML gives up on tag soup for which the standard's repairs take too long.
// The parser itself refuses deep nesting.
func parseHTML(source string) (*html.Node, error) {
	parseTime := 250 * time.Millisecond
	if len(source) < 4<<10 {
		parseTime = time.Minute // So little is never slow; only the machine could be.
	}
	ctx, cancel := context.WithTimeout(context.Background(), parseTime)
	defer cancel()
	return html.ParseWithOptions(trickle{ctx, strings.NewReader(source)}, html.ParseOptionEnableScripting(false))
}

// trickle reads a little at a time, until its context ends.
type trickle struct {
	ctx context.Context
	io.Reader
}

func (t trickle) Read(p []byte) (int, error) {
	if err := t.ctx.Err(); err != nil {
		return 0, err
	}
	return t.Reader.Read(p[:min(len(p), 256)])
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
	css := strings.ReplaceAll(attr(n, "style"), " ", "")
	return n.Data == "nav" || hasClass(n, "flex") && !hasClass(n, "flex-col") ||
		strings.Contains(css, "display:flex") && !strings.Contains(css, "direction:column")
}

func attr(n *html.Node, name string) string {
	value, _ := lookUp(n, name)
	return value
}

func lookUp(n *html.Node, name string) (string, bool) {
	for _, a := range n.Attr {
		if a.Key == name {
			return a.Val, true
		}
	}
	return "", false
}

func hasClass(n *html.Node, class string) bool {
	return slices.Contains(strings.Fields(attr(n, "class")), class)
}

func languageOf(pre *html.Node) string {
	if pre.FirstChild != nil {
		for class := range strings.FieldsSeq(attr(pre.FirstChild, "class")) {
			if language, ok := strings.CutPrefix(class, "language-"); ok {
				return language
			}
		}
	}
	return ""
}

func textOf(parent *html.Node) string {
	var b strings.Builder
	var walk func(*html.Node)
	walk = func(n *html.Node) {
		if n.Type == html.TextNode {
			b.WriteString(n.Data)
		} else if n.Data == "br" {
			b.WriteByte('\n')
		}
		for c := n.FirstChild; c != nil; c = c.NextSibling {
			walk(c)
		}
	}
	walk(parent)
	return b.String()
}
