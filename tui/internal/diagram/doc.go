// Package diagram draws Mermaid source in box-drawing characters. Start at [Draw].
//
// Package mermaid reads the source. The layout files put its graph in layers (rank,
// layers, order, place, route), trying tighter settings until it fits (fit), and
// leave a scene of boxes and paths that the draw files paint. Sequence diagrams
// have a layout and a painter of their own.
package diagram
