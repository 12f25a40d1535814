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

// Parse reads a diagram. Its error is a sentence for the person, which is safe to
// show: a [*LineError], a [*KindError], [ErrNotMermaid], [ErrEmpty] or [ErrTooLarge].
func Parse(text string) (*Diagram, error) {
	src, err := readSource(text)
	if err != nil {
		return nil, err
	}
	var parse func(*graph) error
	switch src.kind {
	case "flowchart", "graph", "flowchart-elk", "flowchart-v2":
		parse = parseFlowchart
	case "sequencediagram":
		parse = parseSequence
	case "statediagram", "statediagram-v2":
		parse = parseState
	case "erdiagram":
		parse = parseER
	case "classdiagram", "classdiagram-v2":
		parse = parseClass
	default:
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
