package follow

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/yourcall-mcp/yourcall/state/body"
)

// version is one of the two texts. Its lines that are not blank are its items,
// and keys, numbers and match have an entry for each.
type version struct {
	lines   []string
	keys    []string
	numbers []int
	// match is the same item's index in the other version, or -1.
	match []int
	// stream is all the keys run together, in which wrapping does not show.
	stream func() stream
}

// run is the items from one index up to another.
type run struct{ from, to int }

func (r run) empty() bool      { return r.from >= r.to }
func (r run) holds(i int) bool { return r.from <= i && i < r.to }

type stream struct {
	text string
	// starts and ends are where each item lies in text.
	starts, ends []int
}

func newVersion(lines []string, prose bool) *version {
	v := &version{lines: lines}
	for i, line := range lines {
		if key := keyOf(line, prose); key != "" {
			v.keys, v.numbers = append(v.keys, key), append(v.numbers, i+1)
		}
	}
	v.match = slices.Repeat([]int{-1}, len(v.keys))
	v.stream = sync.OnceValue(func() stream {
		var s stream
		var b strings.Builder
		for i, key := range v.keys {
			if prose && i > 0 && spaced(v.keys[i-1], key) {
				b.WriteByte(' ')
			}
			s.starts = append(s.starts, b.Len())
			b.WriteString(key)
			s.ends = append(s.ends, b.Len())
		}
		s.text = b.String()
		return s
	})
	return v
}

func (v *version) span(r run) body.Span {
	return body.Span{First: v.numbers[r.from], Last: v.numbers[r.to-1]}
}

func (v *version) text(s body.Span) []string { return v.lines[s.First-1 : s.Last] }

// keyOf returns what stays the same about a line when it is indented, wrapped or renumbered.
func keyOf(line string, prose bool) string {
	words := strings.Fields(line)
	if !prose {
		if len(words) > 1 && words[0] == "//" {
			words = words[1:] // Each line of a rewrapped comment starts with it.
		}
		return strings.Join(words, "")
	}
	var b strings.Builder
	last := ""
	for i, word := range words {
		opening := strings.Trim(last, "#") == ""
		if opening && (word == ">" || i < len(words)-1 && isNumbering(word)) {
			continue
		}
		if last != "" && spaced(last, word) {
			b.WriteByte(' ')
		}
		b.WriteString(word)
		last = word
	}
	return b.String()
}

// isNumbering reports whether word is the number of an item or a heading, such as "3." or "2.1)".
func isNumbering(word string) bool {
	number := strings.TrimRight(word, ".)")
	return len(number) == len(word)-1 && number != "" &&
		!strings.ContainsFunc(number, func(r rune) bool { return r != '.' && !unicode.IsDigit(r) })
}

// spaced reports whether a break between two texts stands for a space. In Chinese and Japanese it does not.
func spaced(left, right string) bool {
	last, _ := utf8.DecodeLastRuneInString(left)
	first, _ := utf8.DecodeRuneInString(right)
	return (last < utf8.RuneSelf || !body.Unspaced(last)) && (first < utf8.RuneSelf || !body.Unspaced(first))
}

func (v *version) key(i int) string { return v.keys[i] }

func (v *version) longKey(i int) string {
	if len(v.keys[i]) < distinctive {
		return ""
	}
	return v.keys[i]
}

// withWordsAfter is an item's key with the start of what follows it. A line that
// ends a paragraph belongs to that, and so has none, unless it is the whole of one.
func (v *version) withWordsAfter(i int) string {
	if i == len(v.keys)-1 || !v.adjoins(i+1) && v.adjoins(i) {
		return ""
	}
	s := v.stream()
	return v.keys[i] + "\n" + s.text[s.ends[i]:min(len(s.text), s.ends[i]+distinctive)]
}

// withWordsBefore is an item's key with the end of what comes before it in its paragraph.
func (v *version) withWordsBefore(i int) string {
	if !v.adjoins(i) {
		return ""
	}
	s := v.stream()
	return s.text[max(0, s.starts[i]-distinctive):s.starts[i]] + "\n" + v.keys[i]
}

// adjoins reports whether an item stands right under the one before it.
func (v *version) adjoins(i int) bool { return i > 0 && v.numbers[i] == v.numbers[i-1]+1 }
