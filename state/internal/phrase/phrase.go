// Package phrase finds some words in the lines that they were picked from, and follows them into a later version of those.
package phrase

import (
	"html"
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Span is the bytes of a text from Start up to End.
type Span struct{ Start, End int }

// In returns the span's part of a text.
func (s Span) In(text string) string { return text[s.Start:s.End] }

var (
	spaces = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\s\p{Z}]+`) })
	// marks are what Markdown may have between the letters that are drawn. An entity is among them, though it is drawn.
	marks = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\]\([^)]*\)|\]\[[^\]]*\]|!\[|</?[a-zA-Z][^<>]*>|&#?\w+;|[\s\p{Z}*_~` + "`" + `\[\]\\>|#]`)
	})
	emphasis = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("[*_~`]+") })
	linkEnd  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\]\([^)]*\)`) })
)

// letters is a text without what may differ between its source and its drawing. Each byte knows where it came from.
type letters struct {
	text string
	from []Span
}

func lettersOf(text string, skip *regexp.Regexp) letters {
	var kept strings.Builder
	var from []Span
	keep := func(drawn string, source Span) {
		drawn = norm.NFC.String(drawn) // An accent may be typed in one way, and saved in the other.
		kept.WriteString(drawn)
		for range len(drawn) {
			from = append(from, source)
		}
	}
	next := 0
	for _, m := range append(skip.FindAllStringIndex(text, -1), []int{len(text), len(text)}) {
		for next < m[0] {
			character := Span{next, next + norm.NFC.NextBoundaryInString(text[next:m[0]], true)}
			keep(character.In(text), character)
			next = character.End
		}
		if mark := text[m[0]:m[1]]; strings.HasPrefix(mark, "&") {
			keep(strings.Trim(html.UnescapeString(mark), "\u00a0>"), Span{m[0], m[1]})
		}
		next = m[1]
	}
	return letters{kept.String(), from}
}

func (l letters) find(words string) (found []Span) {
	for at := 0; words != "" && at < len(l.text); at++ {
		i := strings.Index(l.text[at:], words)
		if i < 0 {
			break
		}
		at += i
		found = append(found, Span{l.from[at].Start, l.from[at+len(words)-1].End})
	}
	return found
}

// Find returns where a text has the words, whatever its spacing and, in Markdown, its marks.
// Before, unless it is nil, is what is drawn before the words that are meant, and leaves only those.
// All reports whether the words are all that the text has.
func Find(text, words string, before *string, markdown bool) (found []Span, all bool) {
	skips := []*regexp.Regexp{spaces()}
	if markdown {
		skips = []*regexp.Regexp{marks(), spaces()}
	}
	for _, skip := range skips {
		source, wanted := lettersOf(text, skip), lettersOf(words, skip).text
		if found = source.find(wanted); len(found) == 0 {
			continue
		}
		if before == nil {
			found = wholeWords(text, found)
		} else if nth := len(lettersOf(*before+words, skip).find(wanted)); 0 < nth && nth <= len(found) {
			found = found[nth-1 : nth]
		}
		for i := range found {
			if markdown {
				found[i] = balanced(text, withEdges(text, found[i], words))
			}
		}
		return found, source.text == wanted
	}
	return nil, false
}

// wholeWords leaves out what is only a part of a longer word, unless nothing else was found.
func wholeWords(text string, found []Span) []Span {
	var whole []Span
	for _, s := range found {
		if !insideWord(text, s.Start) && !insideWord(text, s.End) {
			whole = append(whole, s)
		}
	}
	if whole == nil {
		return found
	}
	return whole
}

func insideWord(text string, at int) bool {
	left, _ := utf8.DecodeLastRuneInString(text[:at])
	right, _ := utf8.DecodeRuneInString(text[at:])
	return joins(left) && joins(right)
}

// joins reports whether a character makes one word with its like. In scripts that have no spaces, each is a word.
func joins(r rune) bool {
	return unicode.In(r, unicode.L, unicode.N, unicode.M) && !unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}

// withEdges takes in the marks that the words themselves start and end with.
func withEdges(text string, s Span, words string) Span {
	words = strings.TrimSpace(words)
	if lead := strings.Index(words, s.In(text)); lead >= 0 && lead <= s.Start && strings.HasPrefix(text[s.Start-lead:], words) {
		return Span{s.Start - lead, s.Start - lead + len(words)}
	}
	return s
}

// balanced takes in the mark at a phrase's edge whose partner is within it, so that a replacement leaves none alone.
func balanced(text string, s Span) Span {
	const emphases = "*_~`"
	if len(emphasis().FindAllString(s.In(text), -1))%2 == 1 {
		if end := len(text) - len(strings.TrimLeft(text[s.End:], emphases)); end > s.End {
			s.End = end
		} else {
			s.Start = len(strings.TrimRight(text[:s.Start], emphases))
		}
	}
	switch opened := strings.Count(s.In(text), "[") - strings.Count(s.In(text), "]"); {
	case opened > 0:
		s.End += len(linkEnd().FindString(text[s.End:]))
	case opened < 0 && strings.HasSuffix(text[:s.Start], "["):
		s.Start--
	}
	return s
}

// Excerpt returns a span with some whole words on each side, and where it is in that.
func Excerpt(text string, s Span) (string, Span) {
	const margin = 120
	from, to := max(0, s.Start-margin), min(len(text), s.End+margin)
	for from > 0 && from < s.Start && (!utf8.RuneStart(text[from]) || insideWord(text, from) || text[from] == ' ') {
		from++
	}
	for to < len(text) && to > s.End && (!utf8.RuneStart(text[to]) || insideWord(text, to) || text[to-1] == ' ') {
		to--
	}
	lead, tail := "", ""
	if from > 0 {
		lead = "… "
	}
	if to < len(text) {
		tail = " …"
	}
	shift := len(lead) - from
	return lead + text[from:to] + tail, Span{s.Start + shift, s.End + shift}
}
