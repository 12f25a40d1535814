package follow

import (
	"slices"
	"strings"
	"unicode"

	"github.com/yourcall-mcp/yourcall/state/body"
)

// same reports whether a text that was found by its keys is also set and spaced as it was.
func (m *Map) same(own run, f find) bool {
	was, is := m.before.blocks(m.before.span(own)), m.after.blocks(m.after.span(f.run))
	joinedAbove := f.lead != "" && !m.before.wrapped(own.from)
	joinedBelow := f.trail != "" && !m.before.wrapped(own.to)
	if joinedAbove || joinedBelow {
		return false
	}
	if f.lead != "" {
		is[0].text = withoutStart(is[0].text, f.lead)
	}
	return slices.EqualFunc(was, is, func(a, b line) bool {
		return a.equal(b) || a.flows && a.setting == b.setting && startsWithRewrapped(b.text, a.text)
	})
}

// blocks returns those lines with each paragraph joined into one, and without the empty lines between blocks.
func (v *version) blocks(s body.Span) []line {
	var blocks []line
	for lines := v.lines[s.First-1 : s.Last]; len(lines) > 0; {
		texts := []string{lines[0].text}
		for len(texts) < len(lines) && lines[len(texts)].wrapped {
			texts = append(texts, lines[len(texts)].text)
		}
		block := lines[0]
		block.text = strings.Join(texts, "\n")
		if !v.separates(block) {
			blocks = append(blocks, block)
		}
		lines = lines[len(texts):]
	}
	return blocks
}

// withoutStart cuts from a text what start has of it, which may be spaced otherwise.
func withoutStart(text, start string) string {
	for word := range strings.FieldsSeq(start) {
		for _, c := range word {
			text = strings.TrimPrefix(strings.TrimLeftFunc(text, unicode.IsSpace), string(c))
		}
	}
	return strings.TrimLeftFunc(text, unicode.IsSpace)
}

// startsWithRewrapped is [strings.HasPrefix], but a line break in either stands for any space in the other, or for none.
func startsWithRewrapped(text, start string) bool {
	for start != "" {
		switch {
		case text == "":
			return false
		case text[0] == '\n' || start[0] == '\n':
			text = strings.TrimLeftFunc(text, unicode.IsSpace)
			start = strings.TrimLeftFunc(start, unicode.IsSpace)
		case text[0] == start[0]:
			text, start = text[1:], start[1:]
		default:
			return false
		}
	}
	return true
}

// sameEdges reports whether the empty lines that start and end the commented lines are still around their text.
// Only those of code count.
func (m *Map) sameEdges(lines, was, is body.Span) bool {
	kept := func(n, shift int) bool {
		l := m.before.lines[n-1]
		return m.before.separates(l) || m.after.has(n+shift) && l.equal(m.after.lines[n+shift-1])
	}
	for n := lines.First; n < was.First; n++ {
		if !kept(n, is.First-was.First) {
			return false
		}
	}
	for n := was.Last + 1; n <= lines.Last; n++ {
		if !kept(n, is.Last-was.Last) {
			return false
		}
	}
	return true
}

// lostARepeat reports whether the lines were the same as those next to them, and now are
// so less often. Nobody can tell which were removed, so none of them is untouched.
func (m *Map) lostARepeat(was, is body.Span) bool { return m.after.repeats(is) < m.before.repeats(was) }

// repeats counts how often some lines stand in a row.
func (v *version) repeats(s body.Span) int {
	own, count := v.written[s.First-1:s.Last], 1
	for _, step := range []int{-len(own), len(own)} {
		for n := s.First + step; v.has(n) && v.has(n+len(own)-1) && slices.Equal(v.written[n-1:n-1+len(own)], own); n += step {
			count++
		}
	}
	return count
}
