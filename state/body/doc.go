// Package body reads what an agent wrote, the one way that every view and export
// reads it.
//
// [Parse] reads Markdown and [ParseHTML] reads HTML. [Parts] lists what takes a
// comment, under the names that [Anchors] and [NodeAnchor] spell. [Lines] says
// where in the source a node is, and [Embed] fits a body into a Markdown export.
package body
