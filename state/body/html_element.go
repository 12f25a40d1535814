package body

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// Elements returns the page's elements from the top. An element's number is its place in this list, counted from 1.
func (h *Page) Elements() []*html.Node { return h.elements }

// Element returns the element with that number, or nil.
func (h *Page) Element(number int) *html.Node {
	if number < 1 || number > len(h.elements) {
		return nil
	}
	return h.elements[number-1]
}

// AttributeOf returns the first value that an element has for one of those attributes, or "".
func AttributeOf(n *html.Node, keys ...string) string {
	for _, key := range keys {
		if i := slices.IndexFunc(n.Attr, func(a html.Attribute) bool { return a.Key == key }); i >= 0 && n.Attr[i].Val != "" {
			return n.Attr[i].Val
		}
	}
	return ""
}

// HasAttribute reports whether an element has an attribute, even an empty one.
func HasAttribute(n *html.Node, key string) bool {
	return slices.ContainsFunc(n.Attr, func(a html.Attribute) bool { return a.Key == key })
}

// HasClass reports whether an element has that class.
func HasClass(n *html.Node, class string) bool { return slices.Contains(classesOf(n), class) }

func classesOf(n *html.Node) []string { return strings.Fields(AttributeOf(n, "class")) }

// Describe names an element by its kind and its visible text: button “Pay”.
// Where that fits several, it says which is meant: button “Add” (2 of 3).
func (h *Page) Describe(n *html.Node) string {
	kind, words := nounFor(n), visibleText(n)
	place, alike := 0, 0
	for _, other := range h.elements {
		if nounFor(other) == kind && visibleText(other) == words {
			alike++
		}
		if other == n {
			place = alike
		}
	}
	name := kind
	if words != "" {
		name += " “" + words + "”"
	}
	if alike > 1 {
		name += fmt.Sprintf(" (%d of %d)", place, alike)
	}
	return name
}

// Markup returns an element's HTML, with a new line between one tag and the next.
func Markup(n *html.Node) string {
	var out strings.Builder
	_ = html.Render(&out, n) // What was parsed can be written to memory.
	var lines []string
	for line := range strings.Lines(strings.ReplaceAll(out.String(), "><", ">\n<")) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "\n")
}

// kinds has the everyday word for a tag.
var kinds = map[string]string{
	"html": "page", "body": "page", "p": "paragraph", "a": "link", "img": "image",
	"h1": "heading", "h2": "heading", "h3": "heading", "h4": "heading", "h5": "heading", "h6": "heading",
	"ul": "list", "ol": "list", "dl": "list", "li": "list item",
	"tr": "table row", "td": "table cell", "th": "table cell",
}

// kindOf is the everyday word for an element, or else its tag.
func kindOf(n *html.Node) string {
	if n.DataAtom == atom.Input {
		switch kind := strings.ToLower(AttributeOf(n, "type")); kind {
		case "submit", "reset", "button":
			return "button"
		case "checkbox", "radio", "range", "file", "date":
			return kind + " input"
		}
	}
	return cmp.Or(kinds[n.Data], n.Data)
}

// components are the classes that say what a div or a span is, in daisyUI and by custom.
var components = []string{"alert", "avatar", "badge", "card", "divider", "drawer", "hero", "menu", "modal", "navbar", "stat", "tab", "tabs", "toast"}

// nounFor is an element's kind or, for a div or a span, what its classes or its content make of it.
func nounFor(n *html.Node) string {
	if n.DataAtom != atom.Div && n.DataAtom != atom.Span {
		return kindOf(n)
	}
	classes := classesOf(n)
	if i := slices.IndexFunc(classes, func(class string) bool { return slices.Contains(components, class) }); i >= 0 {
		return classes[i]
	}
	if slices.Contains(classes, "btn") || AttributeOf(n, "role") == "button" {
		return "button"
	}
	if only := n.FirstChild; only != nil && only == n.LastChild && only.Type == html.TextNode && strings.Trim(only.Data, white) != "" {
		return "text"
	}
	return n.Data
}

// mostWords is the most characters of an element's text that name it.
const mostWords = 80

// visibleText is the start of what an element shows or, if that is no text, of what stands for it.
func visibleText(n *html.Node) string {
	var shown strings.Builder
	writeVisible(&shown, n)
	words := label(cmp.Or(strings.TrimSpace(shown.String()), AttributeOf(n, "aria-label", "title")))
	if utf8.RuneCountInString(words) > mostWords {
		return strings.TrimSpace(string([]rune(words)[:mostWords])) + "…"
	}
	return words
}

func writeVisible(out *strings.Builder, n *html.Node) {
	const enough = 2 * utf8.UTFMax * mostWords
	switch kind := AttributeOf(n, "type"); {
	case n.DataAtom == atom.Img:
		out.WriteString(AttributeOf(n, "alt"))
	case n.DataAtom == atom.Input && kind != "checkbox" && kind != "radio" && kind != "hidden":
		out.WriteString(AttributeOf(n, "value", "placeholder"))
	case n.DataAtom == atom.Textarea && n.FirstChild == nil:
		out.WriteString(AttributeOf(n, "placeholder"))
	}
	for child := range n.ChildNodes() {
		switch {
		case out.Len() > enough:
			return
		case child.Type == html.TextNode && strings.Trim(child.Data, white) == "":
			space(out)
		case child.Type == html.TextNode:
			out.WriteString(child.Data)
		case child.Type != html.ElementNode || neverShown(child):
		case withinWords(child):
			writeVisible(out, child)
		default:
			space(out)
			writeVisible(out, child)
			space(out)
		}
	}
}

func space(out *strings.Builder) {
	if !strings.HasSuffix(out.String(), " ") {
		out.WriteByte(' ')
	}
}

func withinWords(n *html.Node) bool {
	return slices.Contains([]atom.Atom{atom.B, atom.I, atom.U, atom.Em, atom.Strong, atom.Mark, atom.Sub, atom.Sup, atom.Code}, n.DataAtom)
}

// neverShown reports whether an element is out of sight on a screen of any width.
func neverShown(n *html.Node) bool {
	switch n.DataAtom {
	case atom.Head, atom.Script, atom.Style, atom.Template, atom.Noscript, atom.Title:
		return true
	}
	classes := classesOf(n)
	conditional := slices.ContainsFunc(classes, func(class string) bool { return strings.Contains(class, ":") })
	return HasAttribute(n, "hidden") || !conditional && (slices.Contains(classes, "hidden") || slices.Contains(classes, "sr-only"))
}
