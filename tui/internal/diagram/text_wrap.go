package diagram

import (
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"
)

// piece is a word, or a part of one that is too long for a line.
type piece struct {
	text  string
	width int
	glued bool // it goes on from the piece before, without a space
}

// wrap breaks text into lines of even length, of at most width cells unless a
// word is longer. Only words of more than longest cells are cut.
func wrap(text string, width, longest int) []string {
	return wrapAtJoints(text, width, longest, longest)
}

// wrapAtJoints is [wrap] that also breaks words of more than whole cells, but only at their joints.
func wrapAtJoints(text string, width, whole, longest int) []string {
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
		most := width
		for word := range strings.FieldsSeq(line) {
			pieces = append(pieces, cut(word, width, min(whole, longest), longest)...)
		}
		for _, p := range pieces {
			most = max(most, p.width)
		}
		count := len(breaks(pieces, most))
		even := sort.Search(most, func(w int) bool { return len(breaks(pieces, w)) <= count })
		start := 0
		for _, end := range breaks(pieces, even) {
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

// cut splits a word of more than whole cells at the best joints that make its
// parts short enough. If it has more than longest, it is cut between joints too.
func cut(word string, width, whole, longest int) []piece {
	total, count := 0, 0
	for _, w := range graphemes(word) {
		total, count = total+w, count+1
	}
	// Scripts of wide characters have no spaces, so their runs are cut sooner.
	if 2*total > 3*count {
		longest = min(longest, width+width/2)
	}
	if total <= min(whole, longest) {
		return []piece{{text: word, width: total}}
	}
	pieces := split([]piece{{text: word, width: total}}, width, afterSlash)
	for _, at := range []joint{afterPunctuation, beforeCapital} {
		pieces = split(pieces, max(width, min(whole, longest*2/3, 12)), at)
	}
	if total <= longest {
		return pieces
	}
	limit := max(width, longest*2/3)
	return split(pieces, limit, func(part piece, glyph string) bool { return part.width+textWidth(glyph) > limit })
}

// joint reports whether a word may break between the part that has been read and the next character.
type joint func(part piece, glyph string) bool

// afterSlash keeps a leading slash, and the two of https://, with their neighbours.
func afterSlash(part piece, glyph string) bool {
	last, _ := utf8.DecodeLastRuneInString(part.text)
	return (last == '/' || last == '\\') && part.width > 1 && glyph != string(last)
}

// afterPunctuation also breaks after a wide character, and keeps a run such as :: together.
func afterPunctuation(part piece, glyph string) bool {
	const marks = `.-_,:;(=&?@|+<`
	last, _ := utf8.DecodeLastRuneInString(part.text)
	if textWidth(string(last)) > 1 {
		return true
	}
	return strings.ContainsRune(marks, last) && part.width > 1 && !strings.Contains(marks+`/\`, glyph)
}

func beforeCapital(part piece, glyph string) bool {
	last, _ := utf8.DecodeLastRuneInString(part.text)
	next, _ := utf8.DecodeRuneInString(glyph)
	return unicode.IsLower(last) && unicode.IsUpper(next)
}

// split breaks each piece of more than width cells at all of its joints.
func split(pieces []piece, width int, at joint) []piece {
	var parts []piece
	for _, p := range pieces {
		if p.width <= width {
			parts = append(parts, p)
			continue
		}
		part, rest := piece{glued: p.glued}, p.text
		for glyph, w := range graphemes(p.text) {
			if part.text != "" && at(part, glyph) {
				parts = append(parts, part)
				rest = rest[len(part.text):]
				part = piece{glued: true}
			}
			part.text = rest[:len(part.text)+len(glyph)]
			part.width += w
		}
		parts = append(parts, part)
	}
	return parts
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
