package render

import (
	"strings"

	glamour "charm.land/glamour/v2/ansi"
	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/body"
	"github.com/yourcall-mcp/yourcall/state/present"
)

// prose returns the text of one block, styled by glamour and not yet wrapped.
func (m *markdown) prose(block ast.Node) line {
	return m.inlines(nil, block, m.penFor(m.kindOf(block)))
}

// kindOf says what kind of block n is, as far as a style can tell.
func (m *markdown) kindOf(n ast.Node) blockKind {
	kind := blockKind{quoted: m.quotes > 0, listed: m.lists > 0}
	if heading, ok := n.(*ast.Heading); ok {
		kind.level = heading.Level
	}
	return kind
}

// inlines appends the text of parent's children to l.
func (m *markdown) inlines(l line, parent ast.Node, pen pen) line {
	// The parser gives text in pieces, and some styles put marks around each one that they get.
	var text strings.Builder
	for n := parent.FirstChild(); n != nil; n = n.NextSibling() {
		if n.Kind() == ast.KindText || n.Kind() == ast.KindString {
			text.WriteString(body.TextOf(n, m.source))
			text.WriteString(m.lineEnd(n))
			continue
		}
		l = pen.write(l, text.String(), m.styles.Text)
		text.Reset()
		l = m.inline(l, n, pen)
	}
	return pen.write(l, text.String(), m.styles.Text)
}

func (m *markdown) inline(l line, n ast.Node, pen pen) line {
	switch n := n.(type) {
	case *ast.CodeSpan:
		return pen.write(l, body.TextOf(n, m.source), m.styles.Code.StylePrimitive)
	case *ast.Emphasis:
		pen.strong = pen.strong || n.Level > 1
		pen.emphasised = pen.emphasised || n.Level == 1
	case *gfm.Strikethrough:
		// The tildes stay: many terminals cannot strike, and the words would then say the opposite.
		tilde := span{"~", style{fg: Muted}}
		pen.struck = true
		return append(m.inlines(append(l, tilde), n, pen), tilde)
	case *gfm.TaskCheckBox:
		return append(l, m.checkbox(n.IsChecked))
	case *ast.AutoLink:
		return m.autoLink(l, n, pen)
	case *ast.Link:
		address, start := body.Unescape(n.Destination), len(l)
		l = m.inlines(l, n, pen.linked(address))
		words := l[start:].String()
		return pen.address(l, address, whereTo(words, address, body.Unescape(n.Title)), m.styles.Link)
	case *ast.Image:
		address := m.pictureAt(body.ImageAddress(n))
		l = append(l, span{"[" + ImageWord + ": ", style{fg: Muted}})
		l = append(m.inlines(l, n, pen), span{"]", style{fg: Muted}})
		l = pen.address(l, address, whereTo("", address, body.Unescape(n.Title)), m.styles.Image)
		if _, stored := state.PictureAt(m.Pictures, address); stored > 0 && body.Followable(address) {
			l = append(l, span{" (" + present.NotFetched + ")", style{fg: Muted}})
		}
		return l
	}
	return m.inlines(l, n, pen)
}

func (m *markdown) autoLink(l line, n *ast.AutoLink, pen pen) line {
	address, words := string(n.URL(m.source)), string(n.Label(m.source))
	if n.AutoLinkType == ast.AutoLinkEmail {
		address = "mailto:" + address
	}
	if !body.Followable(address) {
		words = "<" + words + ">" // Markdown takes the <std::string> of a vector for a link.
	}
	return pen.linked(address).write(l, words, glamour.StylePrimitive{})
}

func (m *markdown) checkbox(checked bool) span {
	box, own := checkbox(checked), m.styles.Task.Unticked
	if checked {
		own = m.styles.Task.Ticked
	}
	box.text = mark(own, box.text)
	return box
}

func checkbox(checked bool) span {
	if checked {
		return span{"[✓] ", style{fg: Green}}
	}
	return span{"[ ] ", style{fg: Muted}}
}
