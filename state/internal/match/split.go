package match

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	opening = `"'“‘«„¿¡「『`
	closing = `"'”’».,;:」』`
	ending  = "?!？！。؟।"
)

// split returns the words of text as they are written. Punctuation around a
// word goes; inside one (1.5, a/b), before one (.NET, -1) or alone (<) it stays.
func split(text string) []string {
	text = strings.TrimSpace(text)
	end := len(strings.TrimRight(text, ending+" "))
	if strings.HasPrefix(strings.TrimSpace(text[end:]), "!?") {
		end += strings.Index(text[end:], "!") + 1 // It belongs to a name, as in save!.
	}
	text = text[:end]
	fields := strings.FieldsFunc(strings.ReplaceAll(text, "’", "'"), func(r rune) bool {
		return unicode.IsSpace(r) || strings.ContainsRune("—，、：；", r)
	})
	has := func(word string) bool {
		return slices.ContainsFunc(fields, func(f string) bool { return strings.EqualFold(f, word) })
	}
	// Brackets decide what "a or b and c" means.
	grouping := has("and") && has("or") || strings.ContainsAny(text, "&|+*")
	var words []string
	for _, field := range fields {
		if !strings.ContainsFunc(field, alphanumeric) {
			words = append(words, field)
			continue
		}
		for _, part := range unhyphenate(bare(field, grouping)) {
			words = append(words, unspaced(part)...)
		}
	}
	return words
}

func alphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }

// bare takes quotes, stops and a remark's brackets off a word. A call keeps its own: f(x).
func bare(word string, grouping bool) string {
	for {
		before := word
		word = strings.Trim(strings.TrimRight(strings.TrimLeft(word, opening), closing), "`")
		if !grouping {
			if word = strings.TrimPrefix(word, "("); !strings.Contains(word, "(") {
				word = strings.TrimSuffix(word, ")")
			}
		}
		if word == before {
			return word
		}
	}
}

// unhyphenate parts read-only, and leaves 1-5, eu-west-1 and --dry-run whole.
func unhyphenate(word string) []string {
	parts := strings.Split(word, "-")
	if slices.ContainsFunc(parts, func(part string) bool { return len(part) < 2 || !letters(part) }) {
		return []string{word}
	}
	return parts
}

func letters(word string) bool {
	return !strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsMark(r) })
}

// unspaced makes a word of each character of a script that is written without spaces.
func unspaced(word string) []string {
	var words []string
	from := 0
	for i, r := range word {
		if ideograph(r) {
			if from < i {
				words = append(words, word[from:i])
			}
			from = i + utf8.RuneLen(r)
			words = append(words, word[i:from])
		}
	}
	if from < len(word) {
		words = append(words, word[from:])
	}
	return words
}

func ideograph(r rune) bool {
	return r >= 0xE00 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar)
}

// contracted has the verb that each ending after an apostrophe stands for.
var contracted = map[string]string{"re": "be", "m": "be", "ll": "will", "ve": "have", "d": "'d"}

// expand writes a contraction out. A possessive stays as it is.
func expand(word string) []string {
	lower := strings.ToLower(word)
	switch lower {
	case "can't", "cannot":
		return []string{"can", "not"}
	case "won't":
		return []string{"will", "not"}
	case "shan't":
		return []string{"shall", "not"}
	}
	if verb, ok := strings.CutSuffix(lower, "n't"); ok && verb != "" {
		return []string{verb, "not"}
	}
	head, tail, _ := strings.Cut(lower, "'")
	if tail == "s" && among(head, "what where when who why how which it that there here he she") {
		return []string{head, "is"}
	}
	if verb := contracted[tail]; verb != "" && head != "" {
		return []string{head, verb}
	}
	return []string{word}
}

// among reports whether word is one of the words of list.
func among(word, list string) bool {
	return strings.Contains(" "+list+" ", " "+word+" ")
}
