// Package match tells whether two questions are the same, near, or unrelated.
//
// A wrong automatic answer is worse than none. So [Question.Same] sets aside
// only what cannot change an answer, and whatever it is unsure of counts as a
// difference. [Question.Near] only makes suggestions, and is loose.
package match

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Question is a question's words, ready to compare.
type Question struct {
	words []word
	// leans is set if the question points at something that it does not name.
	leans bool
	// literal is set if it quotes or names something, so that user is not users.
	literal bool
	// stems are for Near.
	stems []stem
}

type word struct {
	written, lower string
	// base is the word without its inflection, or lower if it may be a name.
	base string
	// cased is set where case carries meaning: -v and -V, 10 MB and 10 Mb.
	cased bool
}

const (
	articles    = "a an the"
	auxiliaries = "should shall do does be is are am"
	// grammar are the words that say nothing of what a question is about.
	grammar = "what who whom whose where when why how we i you our us it its this that these those they them their there here my your " +
		"to of in on at by for from with into as or and if than then so not no can could will would may might must did was were been have has had"
	pointers = "this that these those it its itself here they them their theirs he she him his her my mine me your yours " +
		"former latter following aforementioned attached current now today tonight tomorrow yesterday " +
		"esto eso este esta aquí isso isto aqui ceci cela ça ce cette ici dies diese dieser dieses hier questo questa " +
		"это этот эта эту эти этого его здесь тут 这 這 那 它 此 이것 이거 그것 여기 هذا هذه هنا यह इसे यहाँ"
)

// Parse reads a question.
func Parse(text string) Question {
	var written, lower []string
	for _, w := range split(text) {
		for _, part := range expand(w) {
			written, lower = append(written, part), append(lower, strings.ToLower(part))
		}
	}
	at := func(i int) string {
		if i < 0 || i >= len(lower) {
			return ""
		}
		return lower[i]
	}
	// In capitals or in Title Case, a capital marks no name.
	shouted := len(written) > 3 && !slices.ContainsFunc(strings.Fields(text), func(w string) bool { return 'a' <= w[0] && w[0] <= 'z' }) &&
		among(at(0), auxiliaries+" "+grammar+" which")
	q := Question{leans: slices.ContainsFunc([]string{"これ", "それ", "あれ", "この", "その", "ここ"}, func(p string) bool { return strings.Contains(text, p) })}
	for i, w := range lower {
		// BE, IT and plan A are names, though they are spelled like filler.
		name := !shouted && written[i] == strings.ToUpper(w) && written[i] != w && (len(w) > 1 || i > 0 && w != "i")
		if !name && points(i, at) {
			q.leans = true
		}
		if !name && filler(i, at, len(q.words) == 0) {
			continue
		}
		if w == "which" {
			w = "what"
		} else if w == "i" && among(at(i-1), auxiliaries) {
			w = "we"
		}
		progressive := at(i-1) == "be" || at(i-1) == "we" && at(i-2) == "are"
		q.words = append(q.words, word{written[i], w, base(written[i], w, progressive), cased(written[i], at(i-1))})
	}
	q.stems = stems(q.words)
	q.literal = strings.ContainsAny(text, "`\"“‘") || strings.Contains(text, " '") || slices.ContainsFunc(lower, func(w string) bool {
		return among(w, "named called rename renamed spell spelled singular plural") || among(w, "name call") && at(0) != "how"
	})
	return q
}

// filler reports whether word i can go. First says that all before it went.
func filler(i int, at func(int) string, first bool) bool {
	switch w, next := at(i), at(i+1); {
	case among(w, articles):
		// In "plan a or b" it is a name, and "a few" is not "few".
		return next != "" && !among(next, grammar) && !among(next, auxiliaries) && !among(next, "few little") && strings.ContainsFunc(next, alphanumeric)
	case w == "we", w == "i" && among(at(i-1), auxiliaries):
		// Further on it tells "Who should we notify?" from "Who should notify?".
		return first
	case w == "am":
		return next == "i"
	default:
		return among(w, auxiliaries)
	}
}

// points reports whether word i stands for something outside the question.
func points(i int, at func(int) string) bool {
	switch w := at(i); w {
	case "it": // It stands for nothing in "Is it OK to vendor dependencies?".
		return at(i-1) != "is" || at(i+2) != "to" || at(i+4) == "" || !among(at(i+1), "ok okay fine safe acceptable better best")
	case "there":
		return !among(at(i-1), auxiliaries) || at(i+1) == ""
	case "above", "below":
		return !strings.ContainsFunc(at(i+1), unicode.IsNumber)
	case "one", "ones", "option", "options", "approach", "alternative":
		return among(at(i-1), "which what the first second third last other either") || len(at(i+1)) == 1
	default:
		return among(w, pointers)
	}
}

// base takes off a plural's or a verb's -s, and the -ing of "should we be
// using". A stemmer would go further, and make one word of billing and bill, of
// called and call, and of Rails and rail.
func base(written, lower string, progressive bool) string {
	if acronym, ok := strings.CutSuffix(written, "s"); ok && len(acronym) > 1 && letters(acronym) && acronym == strings.ToUpper(acronym) {
		return strings.ToLower(acronym)
	}
	plain := written == lower && !strings.ContainsFunc(lower, func(r rune) bool { return r < 'a' || r > 'z' })
	if plain && progressive && strings.HasSuffix(lower, "ing") && len(lower) > 4 {
		return lower[:len(lower)-3] + "-"
	}
	return lower
}

// inflects reports whether long is short with an ending.
func inflects(long, short word) bool {
	if verb, ok := strings.CutSuffix(long.base, "-"); ok && long.base != long.lower {
		n := len(verb)
		return short.written == short.lower && (short.lower == verb || short.lower == verb+"e" || verb[n-1] == verb[n-2] && short.lower == verb[:n-1])
	}
	l, s := long.lower, short.lower
	switch {
	case long.base != l:
		return long.base == s
	case long.written != l || short.written != s || !letters(l) || len(s) < 3 || !strings.ContainsAny(s, "aeiouy"):
		return false // Teams is not team, and https is not http.
	case strings.ContainsFunc(l, func(r rune) bool { return r > unicode.MaxASCII }), among(l, "news windows rails pandas means goods canvas"):
		return false
	case l == s+"s":
		return !strings.ContainsAny(s[len(s)-1:], "siu")
	case l == s+"es":
		return strings.ContainsAny(s[len(s)-1:], "sxz") || strings.HasSuffix(s, "ch") || strings.HasSuffix(s, "sh")
	}
	return strings.HasSuffix(s, "y") && l == s[:len(s)-1]+"ies"
}

func cased(written, previous string) bool {
	first, _ := utf8.DecodeRuneInString(written)
	unit := strings.ContainsFunc(previous, unicode.IsNumber) && letters(written) &&
		(len(written) == 1 || len(written) <= 4 && strings.ContainsAny(written, "bB"))
	return unit || !unicode.IsLetter(first) && first != '.' || strings.ContainsAny(written, "_/")
}

// camel reports whether a word has capitals inside it, as userId and userID do.
func camel(written string) bool {
	_, size := utf8.DecodeRuneInString(written)
	return strings.ContainsFunc(written[size:], unicode.IsUpper) && strings.ContainsFunc(written, unicode.IsLower)
}

func sameWord(a, b word) bool {
	if a.lower != b.lower {
		return inflects(a, b) || inflects(b, a)
	}
	return a.written == b.written || !a.cased && !b.cased && (!camel(a.written) || !camel(b.written))
}

// SameWords reports whether the two have the same words in the same order once
// case, punctuation, word forms and filler are set aside.
func (q Question) SameWords(other Question) bool {
	return len(q.words) > 0 && slices.EqualFunc(q.words, other.words, func(a, b word) bool {
		return sameWord(a, b) && (a.lower == b.lower || !q.literal && !other.literal)
	})
}

// Whole reports whether the question can be understood by itself. "Is this
// OK?" and "Should we proceed?" cannot.
func (q Question) Whole() bool { return !q.leans && len(q.words) > 1 }

// Same reports whether one answer is sure to serve both.
func (q Question) Same(other Question) bool { return q.Whole() && other.Whole() && q.SameWords(other) }

// Outline is equal for questions with the same words, and for few others. It
// can be kept in place of a Question to find those that are worth comparing.
func (q Question) Outline() string {
	var b strings.Builder
	for _, w := range q.words[:min(len(q.words), 24)] {
		if strings.ContainsFunc(w.lower, unicode.IsNumber) && len(w.lower) <= 8 {
			b.WriteString(w.lower)
		} else {
			first, _ := utf8.DecodeRuneInString(w.lower)
			b.WriteRune(first)
		}
	}
	return b.String()
}
