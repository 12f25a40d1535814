package state

import "github.com/yourcall-mcp/yourcall/state/body"

// Anchors gives ids to the headings of one body, in order. The zero value is ready.
//
// Deprecated: Use [body.Anchors].
type Anchors struct{ anchors body.Anchors }

// Heading returns the anchor of the body's next heading.
//
// Deprecated: Use [body.Anchors.Heading].
func (a *Anchors) Heading(title string) string { return a.anchors.Heading(title) }

// NodeAnchor returns the anchor of a diagram's node.
//
// Deprecated: Use [body.NodeAnchor].
func NodeAnchor(id string) string { return body.NodeAnchor(id) }
