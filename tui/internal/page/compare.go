package page

import (
	"fmt"
	"strings"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/diff"
	"github.com/yourcall-mcp/yourcall/tui/internal/look"
	"github.com/yourcall-mcp/yourcall/tui/internal/render"
)

// Compare sets the options in columns, like part beside like part. Those that
// do not fit are reached sideways.
func (s *Page) Compare(t *state.Thread) {
	const gap, narrowest = 3, 17
	across := look.Clamp((s.Width+gap)/(narrowest+gap), 1, len(t.Options))
	column := min((s.Width+gap)/across-gap, 60)
	s.Stride = column + gap
	undrafted := &state.Snapshot{Session: s.Snap.Session, Drafts: new(state.Drafts)}
	base := Page{Palette: s.Palette, bodyStyle: s.bodyStyle, maker: s.maker, Snap: undrafted, Width: column}
	key := cacheKey{kind: "compare", text: fmt.Sprintf("%p", t)}
	s.cached("", key, "", func(int) []string {
		columns := make([]Page, len(t.Options))
		for i := range columns {
			columns[i] = base
		}
		for _, part := range []func(*Page, int){
			func(c *Page, i int) { c.cardHeading(t, i) },
			func(c *Page, i int) { c.Words("", t.Options[i].Description, look.Plain) },
			func(c *Page, i int) { c.Add("", bullets(c.Good("+ "), t.Options[i].Pros, column)...) },
			func(c *Page, i int) { c.Add("", bullets(c.Bad("− "), t.Options[i].Cons, column)...) },
			func(c *Page, i int) { c.Body("", t.Options[i].Body, t.Options[i].Format) },
		} {
			before, height := len(columns[0].Lines), 0
			for i := range columns {
				part(&columns[i], i)
				height = max(height, len(columns[i].Lines))
			}
			for i := 0; i < len(columns) && height > before; i++ {
				columns[i].Add("", make([]string, height+1-len(columns[i].Lines))...)
			}
		}
		lines := make([]string, max(0, len(columns[0].Lines)-1))
		for y := range lines {
			cells := make([]string, len(columns))
			for i, c := range columns {
				cells[i] = look.Pad(c.Lines[y].prefix+c.Lines[y].text, max(column, c.Wide)) // A wide diagram widens its column.
			}
			lines[y] = strings.Join(cells, base.Faint(" │ "))
		}
		return lines
	})
}

// Rewrite shows how a body was rewritten. It is wrapped, since its lines are paragraphs.
func (s *Page) Rewrite(before, now string) {
	theme := s.Theme
	s.cached("", cacheKey{kind: "rewrite", text: now, detail: before}, "…", func(width int) []string {
		drawer := render.DiffDrawer{Theme: theme, Wrap: width}
		return drawer.Paint(drawer.Diff(diff.Compare("as you answered", "now", before, now)))
	})
}
