package mermaid

// Diagram is what a source says. Its texts are safe to show, and have \n between their lines.
type Diagram struct {
	Title string
	// Sequence is set for a sequence diagram, which has Events. The other kinds have Edges.
	Sequence  bool
	Direction Direction
	// Nodes has the boxes and the groups in the order in which they are first named.
	// In a sequence diagram it has the participants, from left to right.
	Nodes  []*Node
	Edges  []*Edge
	Events []*Event
}

// Node is a box, a participant, a class, an entity or a state. It is a group, such
// as a subgraph, when other nodes have it as their Parent.
type Node struct {
	// ID is as the source has it, so it is not safe to show.
	ID    string
	Label string
	// Line is the first line that declares the node or gives it a text or a shape,
	// or else the first that names it. Lines count from 1 in the whole source.
	Line int
	// Unnamed is set when the source cannot refer to the node, as with a note or [*].
	Unnamed bool
	Shape   Shape
	// Sections are the compartments under the label: a class's members, or a state's descriptions.
	Sections   [][]string
	Attributes []Attribute
	// Parent is the group that holds the node. A participant's is its box, which is not among the Nodes.
	Parent *Node
	// Direction is a group's own.
	Direction Direction

	declared bool
}

// Attribute is a row of an entity: a type, a name, its keys and a comment.
type Attribute [4]string

// Edge is a link, a transition, a relation or a message.
type Edge struct {
	From, To   *Node
	Tail, Head End
	Label      string
	Line       int
	Stroke     Stroke
	// Extra is how many ranks longer than usual the edge was asked to be.
	Extra int
}

// End is how an edge meets a node. Its text is a cardinality.
type End struct {
	Tip  Tip
	Text string
}

// Event is a step of a sequence diagram. From and To are nil for the parts of a block.
type Event struct {
	Kind EventKind
	Edge
	// Creates is set for a message that brings its receiver into being.
	Creates bool
	// Depth is the number of blocks around the event.
	Depth int
}

// EventKind says what an [Event] is.
type EventKind uint8

// The kinds up to NoteRight have a text between or beside participants.
const (
	Message EventKind = iota
	NoteOver
	NoteLeft
	NoteRight
	Activate
	Deactivate
	Destroy
	BlockStart
	BlockPart // else, and, option
	BlockEnd
)

// Direction is the way that edges run.
type Direction uint8

// A group that names no direction has Inherited.
const (
	Inherited Direction = iota
	Down
	Up
	Right
	Left
)

// Shape is the nearest of a few outlines to the one that the source asks for.
type Shape uint8

// The shapes of nodes.
const (
	Rectangle Shape = iota
	Rounded
	Stadium
	Diamond
	Hexagon
	Cylinder
	Subroutine
	Slanted
	Banner
	Note
	Dot    // a start, an end or a choice: the label is one glyph
	Bar    // a fork or a join
	Frame  // a subgraph, a composite state, a namespace or a box of participants
	Region // one of a state's concurrent parts
)

// Stroke is the kind of line of an edge or a message.
type Stroke uint8

// The strokes.
const (
	Solid Stroke = iota
	Dotted
	Thick
	Invisible
)

// Tip is the mark at the end of a line.
type Tip uint8

// The tips.
const (
	NoTip Tip = iota
	ArrowTip
	CircleTip
	CrossTip
	TriangleTip
	FullDiamondTip
	OpenDiamondTip
)
