package render

import (
	"strconv"
	"strings"

	gfm "github.com/yuin/goldmark/extension/ast"

	"github.com/yourcall-mcp/yourcall/state/body"
)

// table is rows of cells. Rows may be of different lengths, and head may be missing.
type table struct {
	head  tableRow
	rows  []tableRow
	align []gfm.Alignment
}

type tableRow struct {
	cells []line
	from  body.Span
}

const (
	columnGap = 2
	// comfortable is the width that a column of prose is not squeezed below.
	comfortable = 16
)

// table draws a grid, wrapping its widest columns if it must. One that would
// still be too wide becomes a list of records.
func (p *page) table(t table) {
	p.space()
	p.from = t.head.from
	widths, wrapped := t.fit(p.room())
	if widths == nil {
		p.records(t)
		return
	}
	if t.head.cells != nil {
		p.row(t.head.cells, widths, t.align)
		rules := make([]line, len(widths))
		for i, w := range widths {
			rules[i] = line{{strings.Repeat("─", w), style{fg: Faint}}}
		}
		p.row(rules, widths, nil)
	}
	for i, row := range t.rows {
		if wrapped && i > 0 {
			p.space()
		}
		p.from = row.from
		p.row(row.cells, widths, t.align)
	}
}

// fit returns the columns' widths, or nil if they cannot be read in that room,
// and whether some cell takes several lines.
func (t table) fit(room int) (widths []int, wrapped bool) {
	var least []int
	for _, row := range append([]tableRow{t.head}, t.rows...) {
		for i, cell := range row.cells {
			if i == len(widths) {
				widths, least = append(widths, 1), append(least, 1)
			}
			text := cell.String()
			wrapped = wrapped || strings.Contains(text, "\n")
			for s := range strings.SplitSeq(text, "\n") {
				widths[i] = max(widths[i], span{text: s}.cells())
			}
			for word := range strings.FieldsSeq(text) {
				least[i] = max(least[i], min(width(word), 2*comfortable))
			}
			least[i] = max(least[i], min(widths[i], comfortable))
		}
	}
	room -= columnGap * (len(widths) - 1)
	if sum(widths) <= room {
		return widths, wrapped
	}
	spare := room - sum(least)
	if spare < 0 {
		return nil, false
	}
	// The narrowest column that wants more gets it, so that few columns wrap.
	for ; spare > 0; spare-- {
		next := -1
		for i := range least {
			if least[i] < widths[i] && (next < 0 || least[i] < least[next]) {
				next = i
			}
		}
		least[next]++
	}
	return least, true
}

// cells is the room in which s is not wrapped.
func (s span) cells() int {
	n := 0
	for text := s.text; text != ""; {
		g, w := grapheme(text)
		text, n = text[len(g):], n+w
	}
	return n
}

func sum(numbers []int) int {
	total := 0
	for _, n := range numbers {
		total += n
	}
	return total
}

func (p *page) row(cells []line, widths []int, align []gfm.Alignment) {
	columns, height := make([][]line, len(cells)), 0
	for i, cell := range cells {
		columns[i] = wrap(cell, widths[i])
		height = max(height, len(columns[i]))
	}
	for y := range height {
		var out line
		pad := 0
		for i, column := range columns {
			if y >= len(column) || len(column[y]) == 0 {
				pad += widths[i] + columnGap
				continue
			}
			free, before := widths[i]-column[y].width(), 0
			if i < len(align) && align[i] == gfm.AlignCenter {
				before = free / 2
			} else if i < len(align) && align[i] == gfm.AlignRight {
				before = free
			}
			out = append(append(out, span{text: spaces(pad + before)}), column[y]...)
			pad = free - before + columnGap
		}
		p.add(out)
	}
}

// records draws each row as a block, with a line for each cell that has text.
func (p *page) records(t table) {
	names := p.columnNames(t)
	column := 0
	for _, name := range names {
		column = max(column, width(name))
	}
	for _, row := range t.rows {
		p.space()
		p.from = row.from
		p.quote(func() {
			for i, cell := range row.cells {
				if cell.String() == "" {
					continue
				}
				if i == 0 {
					cell = cell.bolded()
				}
				name := ""
				if i < len(names) {
					name = names[i]
				}
				p.field(name, column, cell)
			}
		})
	}
}

// field lines the values up in a column, if the names leave room for one.
func (p *page) field(name string, column int, value line) {
	switch {
	case 0 < column && column <= p.room()*2/5:
		label := span{name + spaces(column+columnGap-width(name)), style{fg: Muted}}
		p.nest(label, span{text: spaces(column + columnGap)}, func() { p.text(value) })
	case name == "":
		p.text(value)
	default:
		p.text(append(line{{name + ": ", style{fg: Muted}}}, value...))
	}
}

// columnNames returns what each record calls its fields. A name that no record
// will show, or that is too long to repeat, is listed first.
func (p *page) columnNames(t table) []string {
	const longest = 60
	used := make([]bool, len(t.head.cells))
	for _, row := range t.rows {
		for i, cell := range row.cells[:min(len(row.cells), len(used))] {
			used[i] = used[i] || cell.String() != ""
		}
	}
	names := make([]string, len(t.head.cells))
	for i, cell := range t.head.cells {
		names[i] = strings.Join(strings.Fields(cell.String()), " ")
		if len(names[i]) > 4*longest || width(names[i]) > longest || !used[i] && names[i] != "" {
			names[i] = "(" + strconv.Itoa(i+1) + ")"
			p.item(names[i], func() { p.text(cell) })
		}
	}
	return names
}
