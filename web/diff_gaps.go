package web

import (
	"fmt"
	"html/template"
	"strings"

	"github.com/yourcall-mcp/yourcall/state/body"
	"github.com/yourcall-mcp/yourcall/state/diff"
	"github.com/yourcall-mcp/yourcall/state/text"
)

// contextStep is how many hidden lines one request shows.
const contextStep = 20

// withGaps writes those of a file's hunks that [diff.File.Narrow] left, and a row for each run of lines that it hid.
func (w *diffWriter) withGaps(f *diff.File, shown []*diff.Hunk) {
	oldDigits, newDigits := f.Digits()
	for _, whole := range f.Hunks() {
		var hidden body.Span
		for i := 0; i < len(whole.Lines); {
			line := &whole.Lines[i]
			for len(shown) > 0 && len(shown[0].Lines) == 0 {
				shown = shown[1:]
			}
			if len(shown) == 0 || &shown[0].Lines[0] != line {
				if hidden.First == 0 {
					hidden.First = line.New
				}
				hidden.Last = max(hidden.Last, line.New)
				i++
				continue
			}
			h := *shown[0]
			if hidden.First > 0 || max(line.Old, line.New) == 1 {
				w.gap(hidden, i > hidden.Last-hidden.First+1, h.Header)
				h.Header = nil
			}
			w.hunk(f, &h, oldDigits, newDigits)
			i += len(h.Lines)
			shown, hidden = shown[1:], body.Span{}
		}
		w.gap(hidden, true, nil)
	}
}

// gap offers to show hidden lines. A hunk may be above them, and next is the header of the one below, if there is one.
func (w *diffWriter) gap(hidden body.Span, underHunk bool, next *diff.Line) {
	if hidden.First == 0 {
		return
	}
	button := func(lines body.Span, class, label, title string) {
		fmt.Fprintf(&w.out, `<button class="%s" data-do="more" data-first="%d" data-last="%d" title="%s" tabindex="-1">%s</button>`,
			class, lines.First, lines.Last, title, label)
	}
	w.out.WriteString(`<span class="gap">`)
	n := hidden.Last - hidden.First + 1
	if n > contextStep && underHunk {
		first := body.Span{First: hidden.First, Last: hidden.First + contextStep - 1}
		button(first, "down", fmt.Sprint("↓ ", contextStep), "Show the next lines (+)")
	}
	if n > contextStep && next != nil {
		last := body.Span{First: hidden.Last - contextStep + 1, Last: hidden.Last}
		button(last, "up", fmt.Sprint("↑ ", contextStep), "Show the lines before (+)")
	}
	button(hidden, "all", "Show "+text.Some(n, "line"), "Show all the unchanged lines here")
	if next != nil {
		_, function, _ := strings.Cut(next.Text, " @@ ")
		fmt.Fprintf(&w.out, `<span class="function">%s</span>`, template.HTMLEscapeString(function))
	}
	w.out.WriteString("</span>")
}
