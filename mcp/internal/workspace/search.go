package workspace

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/yourcall-mcp/yourcall/state/lists"
)

const (
	maxResults = 10
	maxTerms   = 32
	snippetLen = 240 // bytes
	// A word that only starts with the query's, as PostgreSQL does with postgres, counts for less.
	longerWeight = 0.5
	maxLonger    = 8

	// The usual constants of BM25.
	saturation = 1.2
	lengthNorm = 0.75

	grammar = " a an the and or but if of to in on at by for from with as into is are was were be been do does did have has had " +
		"we i you it its our they their this that there what which who why how when where should would could can will not no so than s t "
)

// Result is a document that a search found, and its best line.
type Result struct {
	Path    string `json:"path"`
	Line    int    `json:"line"`
	Snippet string `json:"snippet"`
}

// sought is one word of a query.
type sought struct {
	stem string
	// forms are the stems that stand for it, each with its weight.
	forms  []term
	rarity float64
}

// Search returns the documents that best answer query, the best first.
func (w *Workspace) Search(query string) []Result {
	x := w.current()
	terms := x.parse(query)
	scores := make([]float64, len(x.docs))
	counts := make([]float64, len(x.docs))
	for i := range terms {
		having := 0.0
		clear(counts)
		for _, form := range terms[i].forms {
			for _, p := range x.postings[x.starts[form.id]:x.starts[form.id+1]] {
				if counts[p.doc] == 0 {
					having++
				}
				counts[p.doc] += float64(form.count * p.count)
			}
		}
		terms[i].rarity = math.Log(1 + (float64(len(x.docs))-having+0.5)/(having+0.5))
		for n, count := range counts {
			if count > 0 {
				norm := 1 - lengthNorm + lengthNorm*float64(x.docs[n].length)/x.meanLength
				scores[n] += terms[i].rarity * count * (saturation + 1) / (count + saturation*norm)
			}
		}
	}
	results := []Result{}
	for len(results) < maxResults && len(scores) > 0 {
		top := slices.Index(scores, slices.Max(scores))
		if scores[top] == 0 {
			break
		}
		scores[top] = 0
		if text, err := x.docs[top].read(); err == nil {
			line, snippet := bestLine(text, terms)
			results = append(results, Result{x.docs[top].path, line, snippet})
		}
	}
	return results
}

// parse leaves out the words of grammar, unless there are no others.
func (x *index) parse(query string) []sought {
	all := slices.Collect(words(query))
	telling := lists.Where(all, func(word string) bool { return !strings.Contains(grammar, " "+strings.ToLower(word)+" ") })
	if len(telling) == 0 {
		telling = all
	}
	var terms []sought
	for _, word := range telling {
		s := sought{stem: stem(word)}
		if s.stem == "" || slices.ContainsFunc(terms, func(have sought) bool { return have.stem == s.stem }) {
			continue
		}
		i, _ := slices.BinarySearchFunc(x.vocabulary, s.stem, func(e entry, stem string) int { return strings.Compare(e.stem, stem) })
		for ; i < len(x.vocabulary) && len(s.forms) <= maxLonger; i++ {
			weight := s.weigh(x.vocabulary[i].stem)
			if weight == 0 {
				break
			}
			s.forms = append(s.forms, term{x.vocabulary[i].id, weight})
		}
		if len(s.forms) > 0 && len(terms) < maxTerms {
			terms = append(terms, s)
		}
	}
	return terms
}

func (s sought) weigh(stem string) float32 {
	switch {
	case stem == s.stem:
		return 1
	case len(s.stem) >= 4 && strings.HasPrefix(stem, s.stem) && !strings.ContainsAny(s.stem, "0123456789"):
		return longerWeight
	}
	return 0
}

// bestLine returns the line that has the most of the query, counted from 1. For
// a document that was found by its name alone, that is the first with any text.
func bestLine(text string, terms []sought) (number int, snippet string) {
	stems := map[string]string{}
	best, n := -1.0, 0
	for line := range strings.Lines(text) {
		if n++; strings.TrimSpace(line) == "" || best >= 0 && !mayHave(line, terms) {
			continue
		}
		var found [maxTerms]float64
		at, rarest := 0, 0.0
		for word := range words(line) {
			if first := word[0]; first < utf8.RuneSelf && !slices.ContainsFunc(terms, func(t sought) bool { return t.stem[0]|0x20 == first|0x20 }) {
				continue // Stemming is most of the work, and keeps the first letter.
			}
			s, known := stems[word]
			if !known {
				s = stem(word)
				stems[word] = s
			}
			for i, t := range terms {
				weight := t.rarity * float64(t.weigh(s))
				if found[i] = max(found[i], weight); weight > rarest {
					at, rarest = max(0, strings.Index(line, word)), weight
				}
			}
		}
		score := 0.0
		for _, weight := range found {
			score += weight
		}
		if score > best {
			best, number, snippet = score, n, around(line, at)
		}
	}
	return max(number, 1), snippet
}

// mayHave is far cheaper than reading a line's words, and rules most lines out.
func mayHave(line string, terms []sought) bool {
	lower := strings.ToLower(line)
	return strings.ContainsFunc(line, func(r rune) bool { return r >= utf8.RuneSelf || r == '-' || r == '_' }) ||
		slices.ContainsFunc(terms, func(t sought) bool { return strings.Contains(lower, t.stem[:max(1, len(t.stem)-2)]) })
}

// around returns as much of line as a snippet holds, with the byte at in it.
func around(line string, at int) string {
	line = strings.TrimRight(line, " \t\n")
	from := max(0, min(at-snippetLen/3, len(line)-snippetLen))
	to := min(len(line), from+snippetLen)
	for from > 0 && !utf8.RuneStart(line[from]) {
		from--
	}
	for to < len(line) && !utf8.RuneStart(line[to]) {
		to++
	}
	snippet := strings.TrimSpace(line[from:to])
	if from > 0 {
		snippet = "…" + snippet
	}
	if to < len(line) {
		snippet += "…"
	}
	return snippet
}
