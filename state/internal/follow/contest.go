package follow

import (
	"maps"
	"slices"
)

// contest decides whose rewrite a later line is: that of the text which is
// looked for, or that of a neighbour which has no match either.
type contest struct {
	*Map
	own   run
	words map[string]bool
	// rivals are the neighbours. Each is a line, or the lines of a paragraph that lie on one side of own.
	rivals []rival
	// sources keeps what [contest.source] has found.
	sources map[int]int
}

type rival struct {
	first int
	words map[string]bool
}

// newContest takes the rivals from the items around own.
func (m *Map) newContest(own, around run) *contest {
	c := &contest{Map: m, own: own, words: m.before.wordSet(own), sources: map[int]int{}}
	for _, side := range []run{{around.from, own.from}, {own.to, around.to}} {
		for !side.empty() {
			end := side.from + 1
			for end < side.to && m.before.wrapped(end) {
				end++
			}
			c.rivals = append(c.rivals, rival{side.from, m.before.wordSet(run{side.from, end})})
			side.from = end
		}
	}
	return c
}

func (c *contest) isOwn(j int) bool      { return c.own.holds(c.source(j)) }
func (c *contest) isAnothers(j int) bool { return c.source(j) >= 0 && !c.isOwn(j) }

// inOwnParagraphs reports whether an earlier item shares a paragraph with a line of own.
func (c *contest) inOwnParagraphs(i int) bool {
	of := c.before.paragraphOf
	return of[c.own.from] <= of[i] && of[i] <= of[c.own.to-1]
}

// source returns an item of the earlier text that a later line comes from, or -1 if the line is new.
func (c *contest) source(j int) int {
	if _, known := c.sources[j]; !known {
		c.sources[j] = c.decide(j)
	}
	return c.sources[j]
}

func (c *contest) decide(j int) int {
	// An origin is sure of the paragraph only, so within own's paragraphs the words decide.
	if i := c.origin[j]; i >= 0 && (c.after.match[j] >= 0 || !c.inOwnParagraphs(i)) {
		return i
	}
	if i := c.otherOrigin(j, c.own.from); c.origin[j] < 0 && i >= 0 && !c.inOwnParagraphs(i) {
		return i
	}
	words := c.after.wordSet(run{j, j + 1})
	ours := common(words, c.words)
	best, theirs := c.bestRival(words)
	onlyOurs := len(ours) - len(common(ours, best.words))
	// Wrapping anew may have put own on one line with more of the rest of its paragraph.
	joined := theirs > 0 && c.inOwnParagraphs(best.first) && onlyOurs > 1 && 2*onlyOurs >= len(c.words)
	switch {
	case joined, len(ours) > theirs && resembles(len(ours), len(words), len(c.words)):
		return c.own.from
	case resembles(theirs, len(words), len(best.words)):
		return best.first
	}
	return -1
}

// bestRival returns the rival that has the most of those words, and how many it has.
func (c *contest) bestRival(words map[string]bool) (best rival, most int) {
	list := slices.Collect(maps.Keys(words))
	for _, r := range c.rivals {
		shared := 0
		for _, word := range list {
			if r.words[word] {
				shared++
			}
		}
		if shared > most {
			best, most = r, shared
		}
	}
	return best, most
}

// resembles reports whether a line shares enough words with an earlier text to be a rewrite of it, or of a part of it.
func resembles(shared, inLine, inText int) bool {
	const enough = 0.4
	return shared > 0 && 2*float64(shared) >= enough*float64(inLine+min(inLine, inText))
}

// shared returns the words that a later line has in common with own.
func (c *contest) shared(j int) map[string]bool {
	return common(c.after.wordSet(run{j, j + 1}), c.words)
}

func common(few, many map[string]bool) map[string]bool {
	both := map[string]bool{}
	for word := range few {
		if many[word] {
			both[word] = true
		}
	}
	return both
}

func (v *version) wordSet(r run) map[string]bool {
	set := map[string]bool{}
	for _, key := range v.keys[r.from:r.to] {
		for _, word := range wordsOf(key) {
			set[word] = true
		}
	}
	return set
}
