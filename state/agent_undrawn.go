package state

import (
	"fmt"

	"github.com/yourcall-mcp/yourcall/state/body"
)

// undrawn says what the browser will not draw of the texts that a change wrote, so that
// the agent can mend them before the person looks. Before is nil for a new thread.
func (ts *Texts) undrawn(project string, before, t *Thread, newRound bool) []string {
	var warnings []string
	for _, name := range t.writtenSources() {
		content, format := t.written(name)
		if before != nil {
			if was, wasFormat := before.written(name); was == content && wasFormat == format {
				continue
			}
		}
		switch part, n := splitSourceName(name); {
		case part == inOptionText: // It is shown as plain text.
		case n > 0:
			warnings = append(warnings, body.Undrawable(content, body.Format(format), fmt.Sprint(part, " ", n))...)
		default:
			warnings = append(warnings, body.Undrawable(content, body.Format(format), "the body")...)
		}
	}
	if newRound && t.Review.IsMarkdown() {
		warnings = append(warnings, body.Undrawable(ts.Source(project, t, InReview).Text, body.Markdown, t.Review.Name())...)
	}
	return warnings
}
