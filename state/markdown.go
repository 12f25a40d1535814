package state

import (
	"github.com/yuin/goldmark/ast"

	"github.com/yourcall-mcp/yourcall/state/body"
)

// ParseMarkdown parses a body the one way that every view reads it.
//
// Deprecated: Use [body.Parse].
func ParseMarkdown(source []byte) ast.Node { return body.Parse(source) }
