package follow

import (
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/yourcall-mcp/yourcall/state/body"
)

// version is one of the two texts. Its lines that are not blank are its items,
// and keys, numbers, paragraphOf and match have an entry for each.
type version struct {
	prose   bool
	written []string
	lines   []line
	keys    []string
	numbers []int
	// paragraphOf is the first item of an item's paragraph. Outside of one, it is the item itself.
	paragraphOf []int
	// match is the same item's index in the other version, or -1.
	match []int
	// stream is all the keys run together, in which wrapping does not show.
	stream func() stream
}

// run is the items from one index up to another.
type run struct{ from, to int }

func (r run) empty() bool      { return r.from >= r.to }
func (r run) size() int        { return r.to - r.from }
func (r run) holds(i int) bool { return r.from <= i && i < r.to }

type stream struct {
	text string
	// starts and ends are where each item lies in text.
	starts, ends []int
}

func newVersion(written []string, prose bool) *version {
	v := &version{prose: prose, written: written}
	if prose {
		v.lines = readMarkdown(written)
	} else {
		v.lines = readCode(written)
	}
	for n, l := range v.lines {
		key := keyOf(l.text, prose)
		if key == "" || v.separates(l) {
			continue
		}
		paragraph := len(v.keys)
		if l.wrapped && paragraph > 0 {
			paragraph = v.paragraphOf[paragraph-1]
		}
		v.keys = append(v.keys, key)
		v.numbers = append(v.numbers, n+1)
		v.paragraphOf = append(v.paragraphOf, paragraph)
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

func (v *version) item(i int) line { return v.lines[v.numbers[i]-1] }

// has reports whether there is a line of that number.
func (v *version) has(n int) bool { return 1 <= n && n <= len(v.lines) }

// wrapped reports whether there is such an item, and it goes on from the one before it in a paragraph.
func (v *version) wrapped(i int) bool { return 0 < i && i < len(v.keys) && v.paragraphOf[i] != i }

// separates reports whether a line only stands between two blocks of prose.
func (v *version) separates(l line) bool {
	return v.prose && l.setting == "" && strings.Trim(l.text, "> \t\r") == ""
}

// keyOf returns what a line is known by, however it is spaced. Whether it has changed is for [Map.same] to say.
func keyOf(text string, prose bool) string {
	words := strings.Fields(text)
	if !prose {
		if len(words) > 1 && words[0] == "//" {
			words = words[1:] // Each line of a rewrapped comment starts with it.
		}
		return strings.Join(words, "")
	}
	var b strings.Builder
	b.Grow(len(text))
	for i, word := range words {
		if i > 0 && spaced(words[i-1], word) {
			b.WriteByte(' ')
		}
		b.WriteString(word)
	}
	return b.String()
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
