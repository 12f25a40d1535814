package state_test

import (
	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/report"
)

// The tests inside state cannot import report, which imports state.
func init() {
	state.MarkdownOf = func(e *state.Export) string { return report.Markdown(e, "") + report.Record(e, "") }
}
