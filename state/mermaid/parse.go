// Package mermaid reads the source of a flowchart or of a sequence, state, ER or
// class diagram. Start at [Parse].
//
// It never returns a wrong graph: a statement that it does not understand is an
// error, and nothing is skipped.
//
// source.go takes out what all kinds share, and label.go turns Mermaid's notation
// for a text into the text. Each kind has a file of its own, which fills in the
// [Diagram] by way of graph.go.
package mermaid

// The limits keep the slowest drawing to a fraction of a second.
const (
	// MaxNodes is the most nodes that a [Diagram] has.
	MaxNodes = 150
	// MaxDepth is the most groups or blocks that lie around anything in a [Diagram].
	MaxDepth = 12

	maxSource  = 64 << 10
	maxLines   = 2000
	maxLine    = 8 << 10
	maxEdges   = 300
	maxEvents  = 600
	maxParties = 60
)

// parsers has the parser for each first word, in lower case.
var parsers = map[string]func(*graph) error{
	"flowchart": parseFlowchart, "graph": parseFlowchart, "flowchart-elk": parseFlowchart, "flowchart-v2": parseFlowchart,
	"sequencediagram": parseSequence,
	"statediagram":    parseState, "statediagram-v2": parseState,
	"erdiagram":    parseER,
	"classdiagram": parseClass, "classdiagram-v2": parseClass,
}

// Parse reads a diagram. Its error is a sentence for the person, which is safe to
// show: a [*LineError], [ErrNotMermaid], [ErrEmpty], [ErrTooLarge], or that only the browser draws its kind.
func Parse(text string) (*Diagram, error) {
	src, err := readSource(text)
	if err != nil {
		return nil, err
	}
	parse := parsers[src.kind]
	if parse == nil {
		return nil, otherKind(src.name)
	}
	g := &graph{Diagram: Diagram{Title: src.title, Direction: Down}, src: src, byID: map[string]*Node{}}
	if err := parse(g); err != nil {
		return nil, err
	}
	if err := g.finish(); err != nil {
		return nil, err
	}
	return &g.Diagram, nil
}
