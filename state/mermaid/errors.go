package mermaid

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/yourcall-mcp/yourcall/state/text"
)

// The errors that are about a source as a whole.
var (
	ErrNotMermaid = errors.New("This does not start like a Mermaid diagram.")
	ErrEmpty      = errors.New("This diagram is empty.")
	ErrTooLarge   = errors.New("This diagram is too large to draw here.")
)

// LineError is the error for a line that could not be read.
type LineError struct {
	// Line counts from 1 in the whole source.
	Line int
	// Text is the start of the line, and Reason is what is wrong with it.
	Text, Reason string
}

func (e *LineError) Error() string {
	return fmt.Sprintf("Line %d was not understood: %s (%s).", e.Line, e.Text, e.Reason)
}

// The reasons that [Undrawable] tells apart.
const (
	neverClosed    = "what it opens is never closed"
	openBracket    = "a bracket or a quote is never closed"
	belongsIn      = " belongs in "
	notAnAttribute = "an attribute is a type and a name, then any keys and a quoted comment"
)

func (s *source) errorAt(line int, reason string) error {
	return &LineError{Line: line, Text: visible(text.Clip(s.written[line-1])), Reason: reason}
}

// browserKinds has the first words of the other kinds that the bundled Mermaid draws, without -beta.
const browserKinds = `agentflow architecture block c4 c4component c4container c4context c4deployment c4dynamic cynefin
	eventmodeling gantt gitgraph info ishikawa journey json kanban mindmap packet pie quadrantchart radar railroad
	railroad-abnf railroad-ebnf railroad-peg requirement requirementdiagram sankey swimlane timeline treemap treeview
	usecase venn wardley xychart yaml zenuml`

func otherKind(name string) error {
	if slices.Contains(strings.Fields(browserKinds), strings.TrimSuffix(strings.ToLower(name), "-beta")) {
		return fmt.Errorf("Only the browser draws this kind of diagram (%s).", name)
	}
	return ErrNotMermaid
}
