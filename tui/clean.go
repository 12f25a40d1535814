package tui

import "github.com/yourcall-mcp/yourcall/tui/internal/render"

// Clean returns text that is safe to print: control characters and direction
// overrides become visible marks, and line breaks stay.
func Clean(text string) string { return render.Clean(text) }
