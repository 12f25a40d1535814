package body

import (
	"cmp"
	"strconv"
	"strings"
	"unicode"
)

// Anchors gives ids to the headings of one body, in order: data-model, and
// data-model-2 for a second of that name. The zero value is ready.
type Anchors struct{ next map[string]int }

// Heading returns the anchor of the body's next heading.
func (a *Anchors) Heading(title string) string {
	words := strings.FieldsFunc(strings.ToLower(title), func(r rune) bool { return !anchorRune(r) })
	name := []rune(cmp.Or(strings.Join(words, "-"), "section"))
	base := strings.TrimSuffix(string(name[:min(len(name), 80)]), "-")
	if a.next == nil {
		a.next = map[string]int{}
	}
	id := base
	for a.next[id] > 0 {
		a.next[base]++
		id = base + "-" + strconv.Itoa(a.next[base])
	}
	a.next[id] = 1
	return id
}

// NodeAnchor returns the anchor of a diagram's node: its id as the agent wrote
// it, with a hyphen for whatever an anchor cannot hold.
func NodeAnchor(id string) string {
	return strings.Join(strings.FieldsFunc(id, func(r rune) bool { return !anchorRune(r) && r != '_' && r != '.' }), "-")
}

func anchorRune(r rune) bool { return unicode.In(r, unicode.L, unicode.N, unicode.M) }

// GitHubAnchor returns the id that GitHub gives a heading, for links within an exported document.
func GitHubAnchor(title string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == ' ':
			return '-'
		case anchorRune(r) || r == '-' || r == '_':
			return unicode.ToLower(r)
		}
		return -1
	}, title)
}
