package phrase

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func TestWordsAreFoundInTheirSource(t *testing.T) {
	for _, c := range []struct{ text, words, want string }{
		{"Keep it thirty\ndays at most.", "thirty days", "thirty\ndays"},
		{"Keep it thirty **days** at most.", "thirty days", "thirty **days**"},
		{"Keep it **thirty** days.", "thirty days", "**thirty** days"},
		{"See the [new docs](a.md) first.", "the new docs", "the [new docs](a.md)"},
		{"See the [new docs](a.md) first.", "new docs first", "[new docs](a.md) first"},
		{"> Use `Vec<T>` for\n> all lists.", "Vec<T> for all", "`Vec<T>` for\n> all"},
		{"Tom &amp; Jerry\\_two ran", "Tom & Jerry_two", "Tom &amp; Jerry\\_two"},
		{"a\u00a0b c", "a b", "a\u00a0b"},
		{"Call snake_case now", "snake_case", "snake_case"},
		{"Call _private now", "_private", "_private"},
		{"The cafe\u0301 and \u1112\u1161\u11ab is shut", "café and 한", "cafe\u0301 and \u1112\u1161\u11ab"},
		{"Use a * b here", "*", "*"},
		{"订单保留三十\n天，然后删除", "三十天", "三十\n天"},
	} {
		found, _ := Find(c.text, c.words, nil, true)
		if len(found) != 1 || found[0].In(c.text) != c.want {
			t.Errorf("%q in %q is at %v, want %q", c.words, c.text, found, c.want)
		}
	}
}

func TestAPhraseChangesOnlyWithItsOwnWords(t *testing.T) {
	const before = "Keep rows for thirty days, then drop them."
	at := Span{14, 25}
	for after, want := range map[string]string{
		"We keep all rows for thirty days.":          "same thirty days",
		"Keep rows for a week, then drop them.":      "changed a week",
		"Keep rows for thirty full days, then drop.": "changed thirty full days",
		"Keep rows for, then drop them.":             "changed ",
		"It took thirty days to write":               "changed It took thirty days to write",
	} {
		now, same := Follow(before, at, after)
		if got := map[bool]string{true: "same ", false: "changed "}[same] + now.In(after); got != want {
			t.Errorf("in %q it is %q, want %q", after, got, want)
		}
	}
}

func FuzzAPhraseStaysWithinItsText(f *testing.F) {
	f.Add("a **b** é [c](d)", "b é c", "a b\xffé")
	f.Add(strings.Repeat("語", 200), "語語", "")
	f.Fuzz(func(t *testing.T, text, words, later string) {
		found, _ := Find(text, words, nil, true)
		for _, s := range found[:min(3, len(found))] {
			quote, in := Excerpt(text, s)
			if in.In(quote) != s.In(text) || utf8.ValidString(text+" "+words) && !utf8.ValidString(quote) {
				t.Fatalf("the excerpt %q lacks %q at %v", quote, s.In(text), in)
			}
			if now, _ := Follow(text, s, later); now.Start > now.End || now.End > len(later) {
				t.Fatalf("it went to %v in %q", now, later)
			}
		}
	})
}
