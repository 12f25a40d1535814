package state

import (
	"maps"
	"slices"
	"strings"

	"github.com/yourcall-mcp/yourcall/state/lists"
)

// Filter picks threads. The zero Filter matches all.
type Filter struct {
	terms []func(*Thread) bool
	words []string
}

// Empty reports whether the filter has no term.
func (f Filter) Empty() bool { return len(f.terms)+len(f.words) == 0 }

var isTerms = map[string]func(*Thread) bool{
	"open":       func(t *Thread) bool { return t.Status == Open },
	"unanswered": (*Thread).Unanswered,
	"waiting":    func(t *Thread) bool { return t.Lane() == WaitingLane },
	"owed":       (*Thread).Owed,
	"done":       func(t *Thread) bool { return t.Progress == Done },
	"automatic":  func(t *Thread) bool { return t.Team.Automatic.Decision != "" },
	"deferred":   func(t *Thread) bool { return t.Status == Deferred },
	"resolved":   func(t *Thread) bool { return t.Status == Resolved },
}

// ParseFilter reads words, tag:x and is:x, all of which must match, in any
// letter case. With an error it still returns a filter, so that a view can filter
// while is:resolved is half typed: such a term matches what it could still become.
func ParseFilter(text string) (Filter, error) {
	var f Filter
	var err error
	for _, word := range strings.Fields(strings.ToLower(text)) {
		kind, value, qualified := strings.Cut(word, ":")
		switch {
		case qualified && kind == "is":
			// No name starts another, so a whole one means only itself.
			meant := lists.Where(slices.Collect(maps.Keys(isTerms)), func(name string) bool { return strings.HasPrefix(name, value) })
			f.terms = append(f.terms, func(t *Thread) bool {
				return slices.ContainsFunc(meant, func(name string) bool { return isTerms[name](t) })
			})
			if isTerms[value] == nil {
				err = invalid("%q is not a filter. Use is:open, is:unanswered, is:waiting, is:owed, is:done, is:deferred, is:resolved or is:automatic.", clip(word))
			}
		case qualified && kind == "tag":
			f.terms = append(f.terms, func(t *Thread) bool { return value == "" || t.tagged(value) })
		default:
			f.words = append(f.words, word)
		}
	}
	return f, err
}

// In returns the filter as it is meant in a session: a word that is one of its tags means that tag.
func (f Filter) In(s *Session) Filter {
	in := Filter{terms: slices.Clip(f.terms)}
	for _, word := range f.words {
		if tagged := func(t *Thread) bool { return t.tagged(word) }; slices.ContainsFunc(s.Threads, tagged) {
			in.terms = append(in.terms, tagged)
		} else {
			in.words = append(in.words, word)
		}
	}
	return in
}

// Match reports whether t matches every term.
func (f Filter) Match(t *Thread) bool {
	for _, term := range f.terms {
		if !term(t) {
			return false
		}
	}
	return !slices.ContainsFunc(f.words, func(word string) bool { return !t.mentions(word) })
}

// tagged takes a hyphen for a space, since a filter's terms hold none.
func (t *Thread) tagged(tag string) bool {
	return slices.ContainsFunc(t.Tags, func(have string) bool {
		return strings.EqualFold(strings.ReplaceAll(have, " ", "-"), tag)
	})
}

// mentions reports whether a word of the thread starts with word. Matching
// inside words would let "low" pick "slow" and "allow" for a bulk answer.
func (t *Thread) mentions(word string) bool {
	has := func(text string) bool { return startsWord(text, word) }
	return strings.EqualFold(string(t.ID), word) || has(t.Title) || slices.ContainsFunc(t.Tags, has) ||
		has(t.Location) || has(t.Body) || slices.ContainsFunc(t.Askers(), has) ||
		slices.ContainsFunc(t.Options, func(o Option) bool { return has(o.Label) || has(o.Description) || has(o.Reason) }) ||
		slices.ContainsFunc(t.Conversation(), func(m Message) bool {
			return has(m.Text) || slices.ContainsFunc(m.Comments, func(c Comment) bool { return has(c.Text) })
		})
}

// startsWord knows word edges in ASCII only, so that scripts written without
// spaces match anywhere. The Handler of RefundHandler is a word.
func startsWord(text, word string) bool {
	lower := strings.ToLower(text)
	hump := func(i int) bool { return len(lower) == len(text) && text[i] != lower[i] && text[i-1] == lower[i-1] }
	for from := 0; ; {
		i := strings.Index(lower[from:], word)
		if i < 0 {
			return false
		}
		if i += from; i == 0 || !idRune(rune(word[0])) || !idRune(rune(lower[i-1])) || hump(i) {
			return true
		}
		from = i + 1
	}
}
