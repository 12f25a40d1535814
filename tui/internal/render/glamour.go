package render

import (
	"bytes"
	"cmp"
	"io"
	"strings"

	glamour "charm.land/glamour/v2/ansi"
)

// styler has glamour style the prose of one body. It calls glamour's elements and
// not its renderer, which would read entities and escapes a second time, and
// pad and wrap text that is wrapped here anyway.
type styler struct {
	styles   *glamour.StyleConfig
	contexts map[blockKind]*glamour.RenderContext
	out      bytes.Buffer
}

// blockKind is a paragraph, or a heading of that level.
type blockKind struct {
	level          int
	quoted, listed bool
}

// penFor returns a pen for a block.
func (s *styler) penFor(kind blockKind) pen {
	if s.contexts[kind] == nil {
		around := s.styles.Document.StylePrimitive
		if kind.quoted {
			around = inherit(around, s.styles.BlockQuote.StylePrimitive)
		}
		if kind.listed {
			around = inherit(around, s.styles.List.StylePrimitive)
		}
		var block glamour.ElementRenderer = &glamour.ParagraphElement{}
		if kind.level > 0 {
			block = &glamour.HeadingElement{Level: kind.level}
		}
		// The blocks are entered and never left, so that text can be styled in them again and again.
		ctx := glamour.NewRenderContext(glamour.Options{Styles: *s.styles})
		outer := glamour.BlockElement{Block: new(bytes.Buffer), Style: glamour.StyleBlock{StylePrimitive: around}}
		_ = outer.Render(io.Discard, ctx) // Entering a block cannot fail.
		_ = block.Render(io.Discard, ctx)
		s.contexts[kind] = &ctx
	}
	return pen{styler: s, block: s.contexts[kind]}
}

// inherit returns base with the colours and attributes that over sets.
func inherit(base, over glamour.StylePrimitive) glamour.StylePrimitive {
	base.Color = cmp.Or(over.Color, base.Color)
	base.BackgroundColor = cmp.Or(over.BackgroundColor, base.BackgroundColor)
	base.Bold = cmp.Or(over.Bold, base.Bold)
	base.Italic = cmp.Or(over.Italic, base.Italic)
	base.Underline = cmp.Or(over.Underline, base.Underline)
	base.CrossedOut = cmp.Or(over.CrossedOut, base.CrossedOut)
	base.Inverse = cmp.Or(over.Inverse, base.Inverse)
	return base
}

// pen writes text in a block, inside whatever emphasis and link are open.
type pen struct {
	*styler
	block                      *glamour.RenderContext
	strong, emphasised, struck bool
	// link is a [hyperlink], or "".
	link string
}

// linked returns a pen for a link's words. Only what can be followed looks like a link.
func (p pen) linked(address string) pen {
	p.link = hyperlink(address)
	return p
}

// write appends text from outside to l, in one of the style's looks.
func (p pen) write(l line, text string, look glamour.StylePrimitive) line {
	if text == "" {
		return l
	}
	if p.struck {
		look = inherit(look, p.styles.Strikethrough)
	}
	text = Clean(text)
	// glamour takes one backslash off, and ours are text already.
	var e element = &glamour.BaseElement{Token: strings.ReplaceAll(text, `\`, `\\`), Style: look}
	if p.emphasised {
		e = &glamour.EmphasisElement{Level: 1, Children: []glamour.ElementRenderer{e}}
	}
	if p.strong {
		e = &glamour.EmphasisElement{Level: 2, Children: []glamour.ElementRenderer{e}}
	}
	p.out.Reset()
	var err error
	if p.link == "" {
		err = e.Render(&p.out, *p.block)
	} else { // Only the look is glamour's. The painter writes the link itself, anew on each row.
		err = e.StyleOverrideRender(&p.out, *p.block, p.styles.LinkText)
	}
	if err != nil {
		return append(l, span{text, style{link: p.link}})
	}
	return appendStyled(l, p.out.String(), p.link)
}

// element is a piece of text that glamour can draw in its own look, or under another.
type element interface {
	glamour.ElementRenderer
	glamour.StyleOverriderElementRenderer
}

// address appends where a link leads, in brackets. It is a link itself.
func (p pen) address(l line, address, shown string, look glamour.StylePrimitive) line {
	if shown == "" {
		return l
	}
	l = append(l, span{" (", style{fg: Muted}})
	start := len(l)
	l = pen{styler: p.styler, block: p.block}.write(l, shown, look)
	link := hyperlink(address)
	for i := start; i < len(l); i++ {
		l[i].link = link
	}
	return append(l, span{")", style{fg: Muted}})
}

// affix returns what a style sets before or after a block, in the block's own look.
func (p pen) affix(text string) span {
	if l := p.write(nil, mark(text, ""), glamour.StylePrimitive{}); len(l) > 0 {
		return span{l.String(), l[0].style}
	}
	return span{}
}

// mark returns a style's own mark, such as a bullet, made safe; or ours if it has none.
func mark(own, ours string) string { return cmp.Or(strings.ReplaceAll(Clean(own), "\n", ""), ours) }

// appendStyled reads glamour's output into spans. It takes styles from it and nothing
// else, since a style's file can put any text there: another sequence becomes visible.
func appendStyled(l line, out, link string) line {
	look := style{link: link}
	for out != "" {
		text, rest, found := strings.Cut(out, "\x1b[")
		after := strings.TrimLeft(rest, "0123456789;")
		isStyle := strings.HasPrefix(after, "m")
		if found && !isStyle {
			text += "\x1b["
		}
		if text != "" {
			l = append(l, span{Clean(text), look})
		}
		out = rest
		if isStyle {
			look.sgr = rest[:len(rest)-len(after)]
			out = after[1:]
		}
	}
	return l
}
