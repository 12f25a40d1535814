package follow

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/yourcall-mcp/yourcall/state/body"
)

func span(first, last int) body.Span { return body.Span{First: first, Last: last} }

func TestFollow(t *testing.T) {
	found := func(first, last int) Result { return Result{At: span(first, last), Near: last} }
	rewritten := func(first, last int) Result { return Result{Changed: true, Instead: span(first, last), Near: last} }
	touched := func(n int) Result { return Result{At: span(n, n), Changed: true, Instead: span(n, n), Near: n} }
	const code, prose = false, true
	for name, c := range map[string]struct {
		before, after string
		prose         bool
		line          int
		want          Result
	}{
		"an insertion above": {"a|b|c", "new|new|a|b|c", code, 2, found(4, 4)},
		"a move":             {"Backfill in one go.|a|b|c", "a|b|c|Backfill in one go.", prose, 1, Result{At: span(4, 4), Moved: true, Near: 4}},
		"a twin is left":     {"func a() {|return err|}||func b() {|return err|}", "func a() {|}||func b() {|return err|}", code, 2, Result{Changed: true, Near: 1}},
		"a twin comes first": {"# Plan||## Risks||Old.", "# Plan||## Risks||New.||## Risks||Old.", prose, 3, found(7, 7)},
		"a twin comes after": {"f() {|one()|}||g() {", "f() {|one()|}||h() {|two()|}||g() {", code, 3, found(3, 3)},
		"short, elsewhere":   {"x++|a|b|c", "a|b|c|x++", code, 1, Result{Changed: true}},
		"renumbered":         {"1. Lock it|2. Copy it", "1. Warn|2. Lock it|3. Copy it", prose, 2, found(3, 3)},
		"rewrapped":          {"We copy all the rows in|one go and then swap the|tables.", "We copy all the|rows in one go and|then swap the tables.", prose, 2, found(2, 3)},
		"a short last line":  {"We copy the rows and swap the|tables.||End", "We copy the rows and|swap the tables.||End", prose, 2, found(2, 2)},
		"rewrapped Japanese": {"注文は一度だけ請求に|届くようにする。", "注文は一度だけ|請求に届くようにする。", prose, 2, found(2, 2)},
		"added to":           {"a||Backfill in one transaction.||b", "a||Backfill in one transaction. Not on Fridays.||b", prose, 3, touched(3)},
		"indented":           {"if x:|y()|z()", "if x:|  y()|z()", code, 2, touched(2)},
		"only a prefix":      {"a|const timeoutSeconds = 1|b", "a|const timeoutSeconds = 10|b", code, 2, rewritten(2, 2)},
		"replaced":           {"a|Use Redis.|b", "a|Keep it in memory,|for now.|b", prose, 2, rewritten(2, 3)},
		"one of several":     {"a|red apples cost two|green pears cost three|b", "a|intro|red apples cost five|green pears cost six|b", prose, 3, rewritten(4, 4)},
		"an empty line":      {"a||b", "new|a||b", code, 2, found(3, 3)},
		"everything":         {"a", "", code, 1, Result{Changed: true}},
	} {
		m := New(strings.Split(c.before, "|"), strings.Split(c.after, "|"), c.prose)
		if got := m.Follow(span(c.line, c.line)); got != c.want {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}

// paragraph is a part of a made-up document. Its words name it, apart from the
// first and the last line, which every paragraph has.
type paragraph struct {
	id, words, width int
	edited           bool
}

const twinAbove, twinBelow = "## What could go wrong here", "This is still to be confirmed."

// render returns the lines, and for each the id of its paragraph.
func render(document []paragraph) (lines []string, owners []int) {
	for _, p := range document {
		words := make([]string, p.words)
		for i := range words {
			words[i] = fmt.Sprintf("p%dw%d", p.id, i)
		}
		if p.edited {
			words[p.words/2] = "edited"
		}
		lines = append(lines, twinAbove)
		for line := range slices.Chunk(words, p.width) {
			lines = append(lines, strings.Join(line, " "))
		}
		lines = append(lines, twinBelow, "")
		owners = append(owners, slices.Repeat([]int{p.id}, len(lines)-len(owners))...)
	}
	return lines, owners
}

func TestAfterRandomEditsLinesAreOnTheirOwnTextOrGone(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		ids := 0
		fresh := func() paragraph {
			ids++
			return paragraph{id: ids, words: rapid.IntRange(4, 30).Draw(t, "words"), width: rapid.IntRange(4, 9).Draw(t, "width")}
		}
		var document []paragraph
		for range rapid.IntRange(1, 12).Draw(t, "paragraphs") {
			document = append(document, fresh())
		}
		before, was := render(document)
		disturbed := map[int]bool{}
		for range rapid.IntRange(0, 6).Draw(t, "edits") {
			if len(document) == 0 {
				break
			}
			i := rapid.IntRange(0, len(document)-1).Draw(t, "place")
			p := document[i]
			switch edit := rapid.SampledFrom([]string{"insert", "delete", "move", "rewrap", "edit"}).Draw(t, "edit"); edit {
			case "insert":
				document = slices.Insert(document, i, fresh())
			case "delete":
				document, disturbed[p.id] = slices.Delete(document, i, i+1), true
			case "move":
				document = slices.Delete(document, i, i+1)
				document = slices.Insert(document, rapid.IntRange(0, len(document)).Draw(t, "to"), p)
			case "rewrap":
				document[i].width = rapid.IntRange(4, 9).Draw(t, "width")
			case "edit":
				document[i].edited, disturbed[p.id] = true, true
			}
		}
		after, is := render(document)
		m := New(before, after, true)
		for n, line := range before {
			r, twin := m.Follow(span(n+1, n+1)), line == twinAbove || line == twinBelow
			switch {
			case line == "":
			case r.At == body.Span{}:
				if !r.Changed || !twin && !disturbed[was[n]] {
					t.Fatalf("%q was lost: %+v", line, r)
				}
			case !strings.Contains(strings.Join(after[r.At.First-1:r.At.Last], " "), line):
				t.Fatalf("%q is shown on %q", line, after[r.At.First-1:r.At.Last])
			// A new paragraph between the twins of one that is gone cannot be told from a rewrite of it.
			case is[r.At.First-1] != was[n] && (!twin || !disturbed[was[n]]):
				t.Fatalf("%q of paragraph %d is shown in paragraph %d", line, was[n], is[r.At.First-1])
			case r.Changed && !disturbed[was[n]]:
				t.Fatalf("%q is said to have changed", line)
			}
		}
	})
}
