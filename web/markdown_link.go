package web

import (
	"fmt"
	"html/template"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/util"

	"github.com/yourcall-mcp/yourcall/state/body"
)

// linkTags are those of a link, or of an image as a link, since loading one would tell its host
// that the page was read. Any address that is not the web's or mail is only text.
func linkTags(n ast.Node, destination []byte, label string) (start, end string) {
	address := string(util.URLEscape(destination, true))
	switch live := body.Followable(address) && n.Parent().Kind() != ast.KindLink; {
	case live && !n.HasChildren():
		return linkStart(address) + label, template.HTMLEscapeString(address) + "</a>"
	case live:
		return linkStart(address) + label, "</a>"
	case address != "":
		return label, ` <span class="address">(` + template.HTMLEscapeString(body.WithoutData(string(destination))) + `)</span>`
	}
	return label, ""
}

func autoLinkHTML(n *ast.AutoLink, source []byte) string {
	address, label := string(util.URLEscape(n.URL(source), false)), template.HTMLEscapeString(string(n.Label(source)))
	if n.AutoLinkType == ast.AutoLinkEmail {
		address = "mailto:" + address
	}
	if !body.Followable(address) {
		return "&lt;" + label + "&gt;" // Markdown takes the <std::string> of a vector for a link.
	}
	return linkStart(address) + label + "</a>"
}

func linkStart(address string) string {
	return fmt.Sprintf(`<a href="%[1]s" title="%[1]s" target="_blank" rel="noopener noreferrer">`, template.HTMLEscapeString(address))
}
