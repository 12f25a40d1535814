package render

import (
	"strings"

	"github.com/yourcall-mcp/yourcall/state"
)

// Options say how to draw a body.
type Options struct {
	Width int
	Theme Theme
	// Marks are the options that are tied to a diagram's nodes, by node id.
	Marks map[string]Mark
}

// Mark is the option that a diagram's node stands for.
type Mark struct {
	Number int
	Status state.OptionStatus
}

// Doc is a drawn body.
type Doc struct {
	// Lines are styled and safe to print. No style outlasts its line.
	Lines []string
	// Anchors are what the person can comment on, from the top.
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
			p.source(text)
			doc = p.doc()
		}
	}()
	return drawBody(text, format, o)
}

func drawBody(text string, format state.Format, o Options) Doc {
	p := &page{Options: o, code: highlighter{off: o.Theme.NoColor}}
	switch {
	case format == state.HTML:
		p.html(text)
	case format == state.Mermaid && !strings.Contains(text, "```mermaid"): // Agents fence it out of habit.
		p.diagram(text)
	default:
		p.markdown(text)
	}
	return p.doc()
}
