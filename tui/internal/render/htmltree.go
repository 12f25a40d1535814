package render

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
)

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
