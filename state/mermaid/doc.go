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
