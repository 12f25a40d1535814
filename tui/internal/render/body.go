// Package render turns text that someone else wrote into lines for a terminal.
// Start at [Body]. glamour styles Markdown's prose, a block at a time; layout,
// tables, code, diffs and diagrams are this package's.
//
// It keeps two promises. Drawing never removes information: what cannot be
// drawn is shown as its source. And text never acts on the terminal: the only
// control sequences in a line are styles and links to the web or to mail, which end
// before the line does. Every function may be called from any goroutine.
package render

import (
	"strings"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/body"
	"github.com/yourcall-mcp/yourcall/tui/internal/diagram"
)

// Options say how to draw a body.
type Options struct {
	Width int
	Theme Theme
	Prose ProseStyle
	// Reflow joins the lines of each paragraph, as suits a document. Without it most line breaks stay.
	Reflow bool
	// WrapCode wraps the lines of code and diffs that would scroll sideways.
	WrapCode bool
	// Rows, if not 0, ends a Markdown body after the block that reaches that many lines. They are the start of the whole drawing.
	Rows int
	// Marks are the options that are tied to a diagram's nodes, by node id.
	Marks map[string]Mark
	// Pictures are those that the body names. Each is given by its name and its size.
	Pictures []state.Picture
}

// Mark is the option that a diagram's node stands for.
type Mark = diagram.Mark

// Doc is a drawn body.
type Doc struct {
	// Lines are styled and safe to print. No style outlasts its line.
	Lines []string
	// Sources has, for each of Lines, the source lines of the unit that it shows: a heading, a paragraph,
	// an item's own text, a table's row, a line of code or of a diff, or a whole diagram. Spacing has none.
	Sources []body.Span
	// Anchors say where the body's [body.Parts] are drawn.
	Anchors []Anchor
	// Width is that of the widest line. Only code and diagrams exceed
	// Options.Width; the pane scrolls them sideways.
	Width int
}

// Anchor is a heading or a diagram's node, and its index in Doc.Lines.
type Anchor struct {
	ID, Label string
	Line      int
}

// Body draws Markdown, Mermaid or HTML.
func Body(text string, format state.Format, o Options) (doc Doc) {
	o.Width = max(o.Width, 1)
	// A body is stored, so one that crashed the pane would do so at every start.
	defer func() {
		if recover() != nil {
			p := &page{Options: o}
			p.wholeSource(text)
			doc = p.doc()
		}
	}()
	return drawBody(text, format, o)
}

func drawBody(text string, format state.Format, o Options) Doc {
	p := &page{Options: o}
	switch body.FormatOf(text, body.Format(format)) {
	case body.HTML:
		p.html(text)
	case body.Mermaid:
		p.from = body.Span{First: 1, Last: 1 + strings.Count(strings.TrimRight(text, "\r\n"), "\n")}
		p.diagram(text)
	default:
		p.markdown(text)
	}
	return p.doc()
}
