package diff

import (
	"strings"
	"testing"
)

// checkRanges fails unless each line's ranges are in order, apart and within its text.
func checkRanges(t *testing.T, h *Hunk) {
	t.Helper()
	for i, ranges := range h.ChangedWords() {
		end := -1
		for _, r := range ranges {
			if r.Start <= end || r.End <= r.Start || r.End > len(h.Lines[i].Text) {
				t.Fatalf("%q has the ranges %v", h.Lines[i].Text, ranges)
			}
			end = r.End
		}
	}
}

// bracketed returns a hunk with its changed words in «».
func bracketed(h *Hunk) string {
	var b strings.Builder
	for i, ranges := range h.ChangedWords() {
		l, at := h.Lines[i], 0
		b.WriteString(l.Sign)
		for _, r := range ranges {
			b.WriteString(l.Text[at:r.Start] + "«" + l.Text[r.Start:r.End] + "»")
			at = r.End
		}
		b.WriteString(l.Text[at:] + l.Ending)
	}
	return b.String()
}

func TestChangedWords(t *testing.T) {
	for _, want := range []string{
		"-limit := «retries» + 1\n+limit := «attempts» + 1",
		"-x := h.«Get»(ctx, id)\n+x := h.«GetOwned»(ctx, id«, user»)",
		"-It is «very slow» today.\n+It is «quite fast» today.",
		"-合計は«一»円です\n+合計は«二»円です",
		"-the «cafe» is open\n+the «cafe\u0301» is open",
		"-done «👍🏻»\n+done «👍🏿»",
		"-«\t»return\n+«    »return",
		"-nothing alike\n+wholly different",
		"-c.items[«sku»] = p\n+c.mu.Lock()\n+c.items[«key»] = p\n+c.mu.Unlock()",
		"-log(err)\n-return «1», nil\n+return «2», nil\n+// done",
		"-last «a»\n\\ No newline at end of file\n+last «b»\n",
		"-apart a\n between\n+apart b",
		strings.Repeat("-call(«a»)\n", 60) + strings.Repeat("+call(«b»)\n", 60),
	} {
		h := Parse(strings.NewReplacer("«", "", "»", "").Replace(want)).Files[0].hunks[0]
		if got := bracketed(h); got != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
	}
}
