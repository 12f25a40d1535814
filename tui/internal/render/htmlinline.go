package render

import (
	"cmp"
	"strings"

	"golang.org/x/net/html"

	"github.com/yourcall-mcp/yourcall/state/body"
)

// words adds text with its white space collapsed, as a browser would.
func (d *document) words(text string, s style) {
	const white = " \t\r\n\f"
	if strings.TrimLeft(text, white) != text {
		d.blank(" ")
	}
	fields := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(white, r) })
	if len(fields) == 0 {
		return
	}
	d.pending = append(d.pending, styled(strings.Join(fields, " "), s)...)
	if strings.TrimRight(text, white) != text {
		d.blank(" ")
	}
}

// blank adds white space in place of any that is shorter, and none at the start of a line.
func (d *document) blank(white string) {
	if len(d.pending) <= d.start {
		return
	}
	switch last := &d.pending[len(d.pending)-1]; last.text {
	case "\n":
	case " ", "  ":
		if white != " " {
			last.text = white
		}
	default:
		d.pending = append(d.pending, span{text: white})
	}
}

func (d *document) separate() { d.blank("  ") }
func (d *document) newLine()  { d.blank("\n") }

func (d *document) inline(n *html.Node, s style) {
	switch n.Data {
	case "br":
		d.newLine()
	case "b", "strong":
		s.bold = true
	case "i", "em", "cite":
		s.italic = true
	case "u", "ins":
		s.underline = true
	case "small":
		s.fg = Muted
	case "mark":
		s.fg = Yellow
	case "code", "kbd", "samp":
		s.fg = Orange
	case "s", "del", "strike":
		d.enclose("~", n, style{strike: true}, "~")
		return
	case "a":
		d.link(n, s)
		return
	case "button":
		d.button(n)
		return
	case "input":
		d.input(n)
	case "textarea":
		d.entry(body.InnerText(n), body.AttributeOf(n, "placeholder"))
		return
	case "select":
		d.enclose("[", n, s, " ▾]")
		return
	case "option":
		if previous := n.PrevSibling; previous != nil && (previous.Type == html.ElementNode || previous.PrevSibling != nil) {
			d.words(" | ", style{fg: Muted})
		}
		s.bold = body.HasAttribute(n, "selected")
	case "img", "video", "audio", "iframe", "embed", "object":
		d.media(n)
	case "progress", "meter":
		d.words(" ["+body.AttributeOf(n, "value")+" of "+cmp.Or(body.AttributeOf(n, "max"), "1")+"] ", style{fg: Muted})
	case "td", "th", "text", "title":
		d.separate()
	}
	d.children(n, s)
}

// enclose puts marks of our own around n's content.
func (d *document) enclose(before string, n *html.Node, s style, after string) {
	d.pending = append(d.pending, span{before, style{fg: Muted}})
	d.inside(n, s)
	d.pending = append(d.pending, span{after, style{fg: Muted}})
}

func (d *document) link(n *html.Node, s style) {
	address := body.AttributeOf(n, "href")
	if address == "#" { // A mock-up's placeholder.
		address = ""
	}
	if holdsBlock(n) {
		d.children(n, s)
		d.words(address, style{fg: Muted, link: hyperlink(address)})
		return
	}
	start := len(d.pending)
	s.link = hyperlink(address)
	if s.link != "" { // Only what can be followed looks like a link.
		s.fg = Blue
		s.underline = true
	}
	d.children(n, s)
	d.address(d.pending[min(start, len(d.pending)):].String(), address)
}

// address follows a link's words with where they lead, unless they say so themselves.
func (d *document) address(words, address string) {
	if shown := whereTo(words, address, ""); shown != "" {
		quiet := style{fg: Muted}
		link := span{Clean(shown), style{fg: Muted, link: hyperlink(address)}}
		d.pending = append(d.pending, span{" (", quiet}, link, span{")", quiet})
	}
}

func (d *document) button(n *html.Node) {
	look := style{fg: Accent, bold: true}
	if body.HasAttribute(n, "disabled") {
		look = style{fg: Muted}
	}
	d.blank(" ")
	d.pending = append(d.pending, span{"[\u00a0", look})
	start := len(d.pending)
	if d.inside(n, look); len(d.pending) == start {
		d.words(cmp.Or(body.AttributeOf(n, "value", "aria-label", "title", "type"), "button"), look)
	}
	d.pending = append(d.pending, span{"\u00a0]", look})
	d.blank(" ")
}

func (d *document) input(n *html.Node) {
	checked := body.HasAttribute(n, "checked")
	switch strings.ToLower(body.AttributeOf(n, "type")) {
	case "hidden":
	case "submit", "button", "reset":
		d.button(n)
	case "checkbox":
		box := checkbox(checked)
		d.words(" "+box.text, box.style)
	case "radio":
		d.words(map[bool]string{true: " (•) ", false: " ( ) "}[checked], checkbox(checked).style)
	default:
		d.entry(body.AttributeOf(n, "value"), body.AttributeOf(n, "placeholder", "aria-label"))
	}
}

// entry draws a text field with its value, or else its hint.
func (d *document) entry(value, hint string) {
	const least = 12
	text := styled(value, style{})
	if strings.TrimSpace(value) == "" {
		text = styled(hint, style{fg: Muted, italic: true})
	}
	d.blank(" ")
	d.pending = append(d.pending, span{"[", style{fg: Muted}}, text[0],
		span{strings.Repeat("_", max(least-text.width(), 2)) + "]", style{fg: Muted}})
	d.blank(" ")
}

func (d *document) media(n *html.Node) {
	kind := strings.Replace(n.Data, "img", ImageWord, 1)
	if name := body.AttributeOf(n, "alt", "title"); name != "" {
		kind += ": " + name
	}
	d.words(" ["+kind+"]", style{fg: Muted})
	d.address("", d.pictureAt(strings.TrimSpace(body.AttributeOf(n, "src", "data"))))
	d.blank(" ")
}
