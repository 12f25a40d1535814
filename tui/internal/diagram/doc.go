// Package diagram draws Mermaid source in box-drawing characters. Start at [Draw].
//
// It never draws a wrong graph: a statement that it does not understand is an
// error, and the caller shows the source instead.
//
// The parse files turn flowcharts and state, ER and class diagrams into one
// kind of graph. The layout files put that graph in layers (rank, layers, order,
// place, route), trying tighter settings until it fits (fit), and leave a scene
// of boxes and paths that the draw files paint. Sequence diagrams have a parser,
// a layout and a painter of their own.
package diagram
