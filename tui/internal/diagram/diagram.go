// Package diagram draws Mermaid source in box-drawing characters. Start at [Draw].
//
// Package mermaid reads the source. The layout files put its graph in layers (rank,
// layers, order, place, route), trying tighter settings until it fits (fit), and
// leave a scene of boxes and paths that the draw files paint. Sequence diagrams
// have a layout and a painter of their own.
package diagram

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/mermaid"
)

// Options says how to draw.
type Options struct {
	// Width is the number of columns to fit.
	Width int
	// Marks ties nodes, by id, to options.
	Marks map[string]Mark
}

// Mark is the option that a node stands for.
type Mark struct {
	Number int
	Status state.OptionStatus
}

// Drawing is a drawn diagram. Its text holds no control characters.
type Drawing struct {
	Lines [][]Span
	// Width is that of the widest line. It exceeds Options.Width only when no layout fits.
	Width int
	// Nodes lists the nodes, subgraphs and participants from top to bottom.
	Nodes []Node
}

// Span is a run of text to show in one style.
type Span struct {
	Text string
	Role Role
}

// Node is something in a drawing that a comment can be attached to.
type Node struct {
	ID, Label string
	// Line is the index in Drawing.Lines where the label starts.
	Line int
}

// Role says what a span is a part of, so that the caller can colour it.
type Role uint8

// A node that is tied to an option has the role of its status, border and label alike.
const (
	RoleLabel     Role = iota // a node's text, and blank space
	RoleLine                  // an edge and its ends
	RoleBorder                // a node's outline
	RoleFrame                 // a subgraph's, a block's or a note's outline, and lifelines
	RoleEdgeLabel             // the text on an edge or in a note
	RoleTitle                 // the title of the diagram, a subgraph or a block
	RoleLive
	RoleExplored
	RoleRecommended
	RoleEliminated
	RoleSelected
)

// The limits keep the slowest drawing to a fraction of a second.
const (
	maxItems = 4000
	maxCells = 1 << 20
)

// Draw draws a flowchart or a sequence, state, ER or class diagram. Its error is
// a short sentence for the person, which names the line or the kind at fault.
func Draw(source string, o Options) (*Drawing, error) {
	d, err := mermaid.Parse(source)
	if err != nil {
		return nil, err
	}
	g := newGraph(d)
	for _, n := range g.nodes {
		if m, ok := o.Marks[n.ID]; ok && !n.Unnamed {
			n.badge = strings.TrimSpace(fmt.Sprintf("%s [%d]", statuses[m.Status].Text, m.Number))
			n.status = cmp.Or(statuses[m.Status].Role, RoleLive)
		}
	}
	c, err := paint(g, d.Sequence, o.Width)
	if err != nil {
		return nil, err
	}
	return c.drawing(inCells(d.Title), o.Width), nil
}

func paint(g *graph, isSequence bool, width int) (*canvas, error) {
	if isSequence {
		chart := layOutSequence(g, width)
		if chart.size.x*chart.size.y > maxCells {
			return nil, mermaid.ErrTooLarge
		}
		c := newCanvas(chart.size)
		c.sequence(chart)
		return c, nil
	}
	s, err := layOut(g, width)
	if err != nil {
		return nil, err
	}
	c := newCanvas(s.size)
	c.scene(s, point{})
	return c, nil
}

// statuses has the glyph and the role of each status of an option but the live one.
var statuses = map[state.OptionStatus]Span{
	state.Recommended: {"★", RoleRecommended}, state.Eliminated: {"✗", RoleEliminated}, state.Selected: {"✓", RoleSelected}, state.Explored: {"", RoleExplored},
}
