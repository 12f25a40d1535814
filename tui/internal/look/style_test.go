package look

import (
	"image/color"
	"testing"

	uv "github.com/charmbracelet/ultraviolet"

	"github.com/yourcall-mcp/yourcall/tui/internal/render"
)

// cellsOf returns a line as a terminal would hold it.
func cellsOf(line string) uv.Line {
	screen := uv.NewScreenBuffer(Width(line), 1)
	uv.NewStyledString(line).Draw(screen, screen.Bounds())
	return screen.Line(0)
}

func sameColor(a, b color.Color) bool {
	if a == nil || b == nil {
		return a == b
	}
	return color.RGBAModel.Convert(a) == color.RGBAModel.Convert(b)
}

// nestedRow is the row under the cursor, and a mark after it.
func nestedRow(l Palette) uv.Line {
	row := l.Dim("a"+l.Good(l.Bold("b"))+"c"+l.Struck("d e")) + "f"
	return cellsOf(l.CursorRow(row, true, 12) + "|")
}

func TestNestedStylesKeepTheCursorRowsBackground(t *testing.T) {
	t.Parallel()
	l := New(true, false)
	muted := l.Theme.Color(render.Muted)
	cells := nestedRow(l)
	for x, cell := range cells[:12] {
		if !sameColor(cell.Style.Bg, l.Theme.Color(render.Selection)) {
			t.Errorf("column %d has the background %v", x, cell.Style.Bg)
		}
	}
	for i, want := range []uv.Style{
		{Fg: muted}, {Fg: l.Theme.Color(render.Green), Attrs: uv.AttrBold}, {Fg: muted},
		{Fg: muted, Attrs: uv.AttrStrikethrough}, {Fg: muted, Attrs: uv.AttrStrikethrough},
		{Fg: muted, Attrs: uv.AttrStrikethrough}, {},
	} {
		if cell := cells[2+i]; !sameColor(cell.Style.Fg, want.Fg) || cell.Style.Attrs != want.Attrs {
			t.Errorf("%q has the style %v, want %v", cell.Content, cell.Style, want)
		}
	}
	if after := cells[12]; !after.Style.IsZero() {
		t.Errorf("the style %v goes on after the row", after.Style)
	}
}

func TestWithoutColourTheCursorRowIsBoldThroughout(t *testing.T) {
	t.Parallel()
	cells := nestedRow(New(true, true))
	for _, cell := range cells[:len(cells)-1] {
		if cell.Style.Fg != nil || cell.Style.Bg != nil || cell.Style.Attrs&uv.AttrBold == 0 {
			t.Errorf("%q has the style %v", cell.Content, cell.Style)
		}
	}
}
