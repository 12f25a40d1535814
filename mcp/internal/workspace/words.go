package workspace

import (
	"iter"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
)

// longestWord keeps hashes and encoded data out of the dictionary.
const longestWord = 64

// words yields the words of text as they are written. For camelCase and re-sign
// it yields the parts and the whole, and for a script without spaces each
// character and each pair.
func words(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		stopped := false
		emit := func(word string) { stopped = stopped || word != "" && len(word) <= longestWord && !yield(word) }
		for run := range strings.FieldsFuncSeq(text, func(r rune) bool { return !inWord(r) && !strings.ContainsRune("-_+#", r) }) {
			if run = strings.TrimRight(strings.TrimLeft(run, "-_+#"), "-_"); parts(run, emit) > 1 && !strings.ContainsFunc(run, unspaced) {
				emit(strings.Map(func(r rune) rune {
					if inWord(r) {
						return r
					}
					return -1
				}, run))
			}
			if stopped {
				return
			}
		}
	}
}

// parts emits the parts of a run of letters and joining signs, and counts them.
func parts(run string, emit func(string)) (n int) {
	from, last := 0, rune(0)
	cut := func(to, next int) {
		if from < to {
			emit(run[from:to])
			n++
		}
		from = next
	}
	for i, r := range run {
		switch end := i + utf8.RuneLen(r); {
		case unspaced(r):
			cut(i, i)
			if cut(end, end); unspaced(last) {
				emit(run[i-utf8.RuneLen(last) : end])
			}
		case (r == '+' || r == '#') && from < i && strings.Trim(run[i:], "+#") == "": // C++ and C#
		case !inWord(r):
			cut(i, end)
		case unicode.IsUpper(r) && unicode.IsLower(last):
			cut(i, i)
		}
		last = r
	}
	cut(len(run), 0)
	return n
}

func inWord(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || r >= 0x300 && unicode.IsMark(r)
}

func unspaced(r rune) bool {
	return r >= 0xE00 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer)
}

// stem is Snowball's, after taking off accents and spelling -ise as -ize.
func stem(word string) string {
	word = strings.ToLower(word)
	if strings.ContainsFunc(word, func(r rune) bool { return r > unicode.MaxASCII }) {
		word = unaccented(word)
	}
	for _, ending := range []string{"ise", "ises", "ised", "ising", "isation", "isations"} {
		if head, ok := strings.CutSuffix(word, ending); ok && len(head) > 3 {
			word = head + "iz" + ending[2:]
		}
	}
	env := snowballstem.NewEnv(word)
	english.Stem(env)
	return env.Current()
}

func unaccented(word string) string {
	accented, plain := []rune("àáâãäåçèéêëìíîïñòóôõöùúûüýÿ"), "aaaaaaceeeeiiiinooooouuuuyy"
	return strings.Map(func(r rune) rune {
		if i := slices.Index(accented, r); i >= 0 {
			return rune(plain[i])
		} else if 0x300 <= r && r <= 0x36F {
			return -1
		}
		return r
	}, word)
}

// dictionary numbers the stems. It only grows, so a document's terms stay valid.
type dictionary struct {
	byWord, byStem map[string]int32
	inOrder, fresh []entry
}

type entry struct {
	stem string
	id   int32
}

func (d *dictionary) id(word string) int32 {
	if id, ok := d.byWord[word]; ok {
		return id
	}
	word = strings.Clone(word) // Or it would hold on to its whole document.
	s := stem(word)
	id, ok := d.byStem[s]
	if !ok {
		id = int32(len(d.byStem))
		d.byStem[s], d.fresh = id, append(d.fresh, entry{s, id})
	}
	d.byWord[word] = id
	return id
}

// sorted returns the stems in order, in a list that will not change.
func (d *dictionary) sorted() []entry {
	if len(d.fresh) > 0 {
		d.inOrder, d.fresh = slices.Concat(d.inOrder, d.fresh), nil
		slices.SortFunc(d.inOrder, func(a, b entry) int { return strings.Compare(a.stem, b.stem) })
	}
	return d.inOrder
}

// term is how often a document has a stem, weighted by where.
type term struct {
	id    int32
	count float32
}

// count returns a document's terms, and its length in words.
func (d *dictionary) count(name, text string) (terms []term, length int) {
	counts := map[int32]float32{}
	add := func(text string, weight float32) {
		for word := range words(text) {
			counts[d.id(word)] += weight
			length++
		}
	}
	add(path.Dir(name), 1)
	add(strings.TrimSuffix(path.Base(name), path.Ext(name)), 3)
	for line := range strings.Lines(text) {
		if strings.HasPrefix(line, "#") {
			add(line, 2)
		} else {
			add(line, 1)
		}
	}
	terms = make([]term, 0, len(counts))
	for id, count := range counts {
		terms = append(terms, term{id, count})
	}
	return terms, length
}
