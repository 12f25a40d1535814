package match

import (
	"slices"
	"strings"
	"unicode"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
)

// mostStems bounds the work of comparing two questions of any length.
const mostStems = 256

type stem struct {
	text string
	// weak words count towards nearness, but are not enough for it.
	weak bool
}

func stems(words []word) []stem {
	var list []stem
	for _, w := range words {
		parts := strings.FieldsFunc(strings.TrimSuffix(w.lower, "'s"), func(r rune) bool {
			return !alphanumeric(r) && !unicode.IsMark(r) && r != '+' && r != '#'
		})
		for _, part := range parts {
			env := snowballstem.NewEnv(part)
			english.Stem(env)
			s := stem{env.Current(), among(part, grammar) || among(part, "use using ok okay")}
			if part != "we" && !slices.Contains(list, s) {
				list = append(list, s)
			}
			if len(list) == mostStems {
				return list
			}
		}
	}
	return list
}

// has takes a word's start for the word: config, repo, prod.
func (q Question) has(s stem) bool {
	return slices.ContainsFunc(q.stems, func(have stem) bool {
		return have.text == s.text || min(len(have.text), len(s.text)) >= 4 && !have.weak && !s.weak &&
			(strings.HasPrefix(have.text, s.text) || strings.HasPrefix(s.text, have.text))
	})
}

// shares counts q's words and those of them that other has, first all and then the strong ones.
func (q Question) shares(other Question) (all, shared, strong, sharedStrong int) {
	for _, s := range q.stems {
		found := 0
		if other.has(s) {
			found = 1
		}
		all, shared = all+1, shared+found
		if !s.weak {
			strong, sharedStrong = strong+1, sharedStrong+found
		}
	}
	return all, shared, strong, sharedStrong
}

// Near is 0 unless the two share at least half of the shorter one's words, and
// otherwise grows to 1 with how much of both they share.
func (q Question) Near(other Question) float64 {
	if len(q.stems) > len(other.stems) {
		q, other = other, q
	}
	all, shared, strong, sharedStrong := q.shares(other)
	if sharedStrong == 0 || 2*shared < all && 2*sharedStrong < strong {
		return 0
	}
	return float64(shared+sharedStrong) / float64(len(other.stems)+strong)
}

// Found is the share of a query's words that text has, from 0 to 1.
func (q Question) Found(text Question) float64 {
	all, shared, strong, sharedStrong := q.shares(text)
	if strong > 0 {
		all, shared = strong, sharedStrong
	}
	return float64(shared) / float64(max(all, 1))
}

// Within reports whether q's words occur in text, together and in order.
func (q Question) Within(text Question) bool {
	for i := 0; len(q.words) > 0 && i+len(q.words) <= len(text.words); i++ {
		if slices.EqualFunc(q.words, text.words[i:i+len(q.words)], sameWord) {
			return true
		}
	}
	return false
}
