package phrase

import (
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/yourcall-mcp/yourcall/state/diff"
	"github.com/yourcall-mcp/yourcall/state/lists"
)

// tokens returns the words of a text, and each other character that is no space.
func tokens(text string) []Span {
	var all []Span
	for at := 0; at < len(text); {
		r, size := utf8.DecodeRuneInString(text[at:])
		switch {
		case insideWord(text, at):
			all[len(all)-1].End += size
		case !unicode.IsSpace(r):
			all = append(all, Span{at, at + size})
		}
		at += size
	}
	return all
}

// Follow finds a phrase of one text in a later version of that. Same is set if its words stand there as they did, beside
// at least one of their neighbours. Otherwise the span is what has come in their place, which may be empty.
func Follow(before string, s Span, after string) (now Span, same bool) {
	was, is := tokens(before), tokens(after)
	first := slices.IndexFunc(was, func(t Span) bool { return t.End > s.Start })
	last := first
	for last >= 0 && last+1 < len(was) && was[last+1].Start < s.End {
		last++
	}
	if first < 0 {
		return Span{}, false
	}
	match := align(lists.Map(was, func(t Span) string { return t.In(before) }), lists.Map(is, func(t Span) string { return t.In(after) }))
	inStep := func(i int) bool { return i >= 0 && i < len(match) && match[i] >= 0 && match[i] == match[first]+i-first }
	same = inStep(first-1) || inStep(last+1) || last-first+1 == len(was)
	for i := first; i <= last; i++ {
		same = same && inStep(i)
	}
	if same {
		return Span{
			is[match[first]].Start + max(0, s.Start-was[first].Start),
			is[match[last]].End - max(0, was[last].End-s.End),
		}, true
	}
	from, to := 0, len(is)
	for i, at := range match {
		if at >= 0 && i < first {
			from = at + 1
		} else if at >= 0 && i > last {
			to = min(to, at)
		}
	}
	switch {
	case from < to:
		return Span{is[from].Start, is[to-1].End}, false
	case from > 0:
		return Span{is[from-1].End, is[from-1].End}, false
	}
	return Span{}, false
}

// align returns, for each of the earlier tokens, the index of the later one that it is, or -1.
func align(before, after []string) []int {
	match := make([]int, len(before))
	for i := range match {
		match[i] = i
	}
	if f := diff.CompareLines("", "", before, after); f != nil {
		for i, l := range f.Side(true) {
			match[i] = l.New - 1
		}
	}
	return match
}
