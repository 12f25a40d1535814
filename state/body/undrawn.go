package body

import (
	"errors"
	"fmt"
	"strings"

	"github.com/yourcall-mcp/yourcall/state/mermaid"
)

// Undrawable returns a sentence for each diagram of a body that the browser is sure to refuse.
// Where names the body in them, as in "option 2". Lines count from the top of the body.
func Undrawable(source string, format Format, where string) []string {
	var sentences []string
	check := func(diagram string, first int) {
		err := mermaid.Undrawable(diagram)
		if err == nil {
			return
		}
		place := where
		if line := new(mermaid.LineError); errors.As(err, &line) {
			line.Line += first - 1
		} else if first > 1 {
			place = fmt.Sprintf("line %d of %s", first, where)
		}
		sentences = append(sentences, fmt.Sprintf("A diagram in %s cannot be drawn, so the user sees its source. %v Correct it.", place, err))
	}
	switch format = FormatOf(source, format); {
	case format == Mermaid && strings.TrimSpace(source) != "":
		check(source, 1)
	case format == Markdown && strings.Contains(strings.ToLower(source), "mermaid"):
		for diagram, first := range fencedDiagrams(Source(source)) {
			check(diagram, first)
		}
	}
	return sentences
}
