package web

import (
	"fmt"
	"html/template"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/util"

	"github.com/yourcall-mcp/yourcall/state/body"
)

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
