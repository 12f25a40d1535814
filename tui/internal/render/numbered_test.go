package render

import (
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"

	"github.com/yourcall-mcp/yourcall/state/diff"
)

// A view lays a file out by Measure and draws it later, so a row that was not counted would never show.
func TestNumberedLinesTakeTheRowsThatWereCounted(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"word", " ", "\t", "\"text\"", "// ", "日本語", "e\u0301", "\x1b[8m", "\u202e", strings.Repeat("long", 20)})
	rapid.Check(t, func(r *rapid.T) {
		n := Numbered{Path: "a.go", NewDigits: 3, Whole: rapid.Bool().Draw(r, "whole"), Wrap: rapid.IntRange(12, 90).Draw(r, "wrap")}
		lines := []diff.Line{{Kind: diff.Added, Sign: "+", New: 7, Text: strings.Join(rapid.SliceOfN(pieces, 0, 20).Draw(r, "text"), "")}}
		counted, _ := n.Measure(&lines[0])
		for _, rows := range [][]Row{n.Plain(&lines[0]), n.Coloured(lines)[0]} {
			if len(rows) != counted {
				r.Fatalf("counted %d rows, drew %q", counted, rows)
			}
			for _, row := range rows {
				if ansi.StringWidth(row.Gutter+row.Text) > n.Wrap {
					r.Fatalf("too wide: %q", row)
				}
			}
		}
	})
}
