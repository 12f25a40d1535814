package diagram

import "strings"

// piece is a word, or a part of one that is too long for a line.
type piece struct {
	text  string
	width int
	glued bool // it goes on from the piece before, without a space
}

// wrap breaks text into lines of even length, of at most width cells unless a
// word is longer. Only words of more than longest cells are cut.
func wrap(text string, width, longest int) []string {
	if text == "" {
		return nil
	}
	var lines []string
	for line := range strings.SplitSeq(text, "\n") {
		if textWidth(line) <= width {
			lines = append(lines, line)
			continue
		}
		var pieces []piece
		least, most := 1, width
		for word := range strings.FieldsSeq(line) {
			pieces = append(pieces, cut(word, width, longest)...)
		}
		for _, p := range pieces {
			most = max(most, p.width)
		}
		for count := len(breaks(pieces, most)); least < most; {
			if middle := (least + most) / 2; len(breaks(pieces, middle)) > count {
				least = middle + 1
			} else {
				most = middle
			}
		}
		start := 0
		for _, end := range breaks(pieces, most) {
			var b strings.Builder
			for i, p := range pieces[start:end] {
				if i > 0 && !p.glued {
					b.WriteByte(' ')
				}
				b.WriteString(p.text)
			}
			lines, start = append(lines, b.String()), end
		}
	}
	return lines
}

// breaks returns the index after each line's last piece.
func breaks(pieces []piece, width int) []int {
	var ends []int
	used := 0
	for i, p := range pieces {
		if i > 0 && !p.glued {
			used++
		}
		if used += p.width; i > 0 && used > width {
			ends, used = append(ends, i), p.width
		}
	}
	return append(ends, len(pieces))
}

// cut splits a word that is too long, after punctuation where it has some.
// Scripts of wide characters have no spaces, so their runs are cut sooner.
func cut(word string, width, longest int) []piece {
	total, count := 0, 0
	for _, w := range graphemes(word) {
		total, count = total+w, count+1
	}
	if 2*total > 3*count {
		longest = min(longest, width+width/2)
	}
	if total <= longest {
		return []piece{{text: word, width: total}}
	}
	limit := max(width, longest*2/3)
	var pieces []piece
	start, end, used := 0, 0, 0
	flush := func() {
		pieces = append(pieces, piece{word[start:end], used, start > 0})
		start, used = end, 0
	}
	for glyph, w := range graphemes(word) {
		if used > 0 && used+w > limit {
			flush()
		}
		end, used = end+len(glyph), used+w
		if end < len(word) && (w > 1 || strings.Contains("/.-_,:(=&?", glyph)) {
			flush()
		}
	}
	flush()
	return pieces
}

// hang wraps a row of a compartment, and indents its later lines.
func hang(row string, width, longest int) []string {
	if textWidth(row) <= width {
		return []string{row}
	}
	lines := wrap(strings.Join(strings.Fields(row), " "), width-2, longest-2)
	for i := 1; i < len(lines); i++ {
		lines[i] = "  " + lines[i]
	}
	return lines
}
