package follow

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/yourcall-mcp/yourcall/state/body"
)

// block is a part of a made-up plan. It keeps its id through every edit but a replacement.
type block struct {
	id    int
	kind  string
	words []string
	// width is how many words a line has.
	width int
	// indented nests a step, quotes a paragraph, or indents code within its fence.
	indented bool
}

// plan is a made-up document, whose steps and headings are numbered from start.
type plan struct {
	blocks []block
	start  int
}

// printed is a plan as lines, with the truth about them.
type printed struct {
	lines []string
	// owners has each line's block, or 0 for an empty line or a fence.
	owners []int
	spans  map[int]body.Span
	// texts has all about a block that must not change unnoticed.
	texts map[int]string
}

func (p *printed) add(owner int, line string) {
	p.lines = append(p.lines, line)
	p.owners = append(p.owners, owner)
}

func (p plan) print() printed {
	out := printed{spans: map[int]body.Span{}, texts: map[int]string{}}
	number, margin := p.start, ""
	for i, b := range p.blocks {
		underAStep := i > 0 && p.blocks[i-1].kind == "step"
		if i > 0 && (b.kind != "step" || !underAStep) {
			out.add(0, "")
		}
		first, rest := "", ""
		switch {
		case b.kind == "heading":
			first, b.width = fmt.Sprintf("## %d. ", number), len(b.words)
		case b.kind == "step" && b.indented && underAStep:
			first, rest = margin+"- ", margin+"  "
		case b.kind == "step":
			number++
			first = fmt.Sprintf("%d. ", number)
			margin = strings.Repeat(" ", len(first))
			rest = margin
		case b.kind == "paragraph" && b.indented:
			first, rest = "> ", "> "
		case b.kind == "code" && b.indented:
			first, rest = "  ", "  "
		}
		out.texts[b.id] = fmt.Sprint(strings.Trim(first, "0123456789. "), b.words)
		if b.kind == "code" {
			out.texts[b.id] += fmt.Sprint(b.indented)
			out.add(0, "```")
		}
		top := len(out.lines) + 1
		for words := range slices.Chunk(b.words, b.width) {
			out.add(b.id, first+strings.Join(words, " "))
			first = rest
		}
		out.spans[b.id] = span(top, len(out.lines))
		if b.kind == "code" {
			out.add(0, "```")
		}
	}
	return out
}

// author makes up blocks and edits them.
type author struct {
	*rapid.T
	ids int
	// moved is set once a block has been moved.
	moved bool
}

func (a *author) number(least, most int) int { return rapid.IntRange(least, most).Draw(a.T, "number") }

// block has words of its own, and every third is one that any block may have.
func (a *author) block(kind string) block {
	a.ids++
	b := block{id: a.ids, kind: kind, width: a.number(4, 9), indented: a.number(0, 3) == 3}
	for i := range a.number(6, 24) {
		word := fmt.Sprintf("b%dw%d", b.id, i)
		if i%3 == 1 {
			word = rapid.SampledFrom([]string{"the", "of", "table", "15.2."}).Draw(a.T, "word")
		}
		b.words = append(b.words, word)
	}
	return b
}

func (a *author) anyBlock() block {
	return a.block(rapid.SampledFrom([]string{"step", "step", "paragraph", "heading", "code"}).Draw(a.T, "kind"))
}

func (a *author) edit(p plan) plan {
	blocks := slices.Clone(p.blocks)
	i := a.number(0, len(blocks)-1)
	b := blocks[i]
	switch rapid.SampledFrom([]string{"delete", "rewrap", "insert", "reindent", "renumber", "move", "replace", "reword"}).Draw(a.T, "edit") {
	case "delete":
		blocks = slices.Delete(blocks, i, i+1)
	case "rewrap":
		if b.kind != "code" {
			blocks[i].width = a.number(4, 30)
		}
	case "insert":
		blocks = slices.Insert(blocks, i, a.anyBlock())
	case "reindent":
		blocks[i].indented = !b.indented
	case "renumber":
		p.start = a.number(0, 12)
	case "move":
		blocks = slices.Insert(slices.Delete(blocks, i, i+1), a.number(0, len(blocks)-1), b)
		a.moved = true
	case "replace":
		blocks[i] = a.block(b.kind)
	case "reword":
		blocks[i].words = slices.Clone(b.words)
		blocks[i].words[len(b.words)/2] = fmt.Sprintf("b%dedited", b.id)
	}
	p.blocks = blocks
	return p
}

func TestACommentIsOnlyShownOnWhatBecameOfItsText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a := &author{T: t}
		var first plan
		for range a.number(6, 14) {
			first.blocks = append(first.blocks, a.anyBlock())
		}
		second := first
		for range a.number(1, 5) {
			second = a.edit(second)
		}
		was, is := first.print(), second.print()
		t.Logf("before:\n%s\nafter:\n%s", strings.Join(was.lines, "\n"), strings.Join(is.lines, "\n"))
		m := New(was.lines, is.lines, true)
		for i, b := range first.blocks {
			whole := was.spans[b.id]
			for n := whole.First; n <= whole.Last; n++ {
				a.checkPlace(was, is, span(n, n), m.Follow(span(n, n)))
			}
			r := m.Follow(whole)
			a.checkPlace(was, is, whole, r)
			if changed := was.texts[b.id] != is.texts[b.id]; r.Changed != changed {
				t.Fatalf("lines %v are %s, but whether they changed is %t", whole, outcome(r), changed)
			}
			if r.Moved && !a.moved {
				t.Fatalf("lines %v have moved, though nothing has", whole)
			}
			for _, next := range first.blocks[max(0, i-1):min(i+2, len(first.blocks))] {
				swapped := (was.spans[next.id].First < whole.First) != (is.spans[next.id].First < r.At.First)
				if swapped && was.texts[next.id] == is.texts[next.id] && !r.Changed && !r.Moved {
					t.Fatalf("lines %v passed their neighbour, and are untouched", whole)
				}
			}
		}
	})
}

// checkPlace fails if a result points at another block's lines. It may point
// at a new block in the same place, since that cannot be told from a rewrite.
func (a *author) checkPlace(was, is printed, lines body.Span, r Result) {
	own, shown := was.owners[lines.First-1], cmp.Or(r.At, r.Instead)
	for n := shown.First; n > 0 && n <= shown.Last; n++ {
		owner := is.owners[n-1]
		if owner == own || owner == 0 {
			continue
		}
		if was.texts[owner] != "" {
			a.Fatalf("lines %v are %s, which is another text that was there before", lines, outcome(r))
		}
		for id, old := range was.spans {
			now, kept := is.spans[id]
			if kept && id != own && !a.moved && (old.First < lines.First) != (now.First < n) {
				a.Fatalf("lines %v are %s, which is a new text in another place", lines, outcome(r))
			}
		}
	}
}

func TestABlockThatIsReplacedAloneShowsItsReplacement(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a := &author{T: t}
		var first plan
		for range a.number(1, 8) {
			first.blocks = append(first.blocks, a.anyBlock())
		}
		second := plan{blocks: slices.Clone(first.blocks)}
		i := a.number(0, len(first.blocks)-1)
		old := first.blocks[i]
		fresh := a.block(old.kind)
		fresh.indented = old.indented
		second.blocks[i] = fresh
		was, is := first.print(), second.print()
		if r := New(was.lines, is.lines, true).Follow(was.spans[old.id]); r.Instead != is.spans[fresh.id] {
			t.Fatalf("lines %v of %q are %s in %q", was.spans[old.id], was.lines, outcome(r), is.lines)
		}
	})
}

func TestAnyLinesAreFollowedWithinTheLaterText(t *testing.T) {
	pieces := []string{"", " ", "\t", "\r", "    ", "> ", "- ", "1. ", "# ", "```", "---", "===", "|", "|-|", "[a]: b", "[!NOTE]",
		"<details>", "<summary>", "</summary>", "</details>", "a: b", "word", "some more words ", "注文", "\u00a0", "\xe9"}
	line := rapid.Map(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 4), func(parts []string) string { return strings.Join(parts, "") })
	rapid.Check(t, func(t *rapid.T) {
		before, prose := rapid.SliceOfN(line, 1, 10).Draw(t, "before"), rapid.Bool().Draw(t, "prose")
		cut := rapid.IntRange(0, len(before)).Draw(t, "cut")
		after := slices.Concat(before[cut:], rapid.SliceOfN(line, 0, 4).Draw(t, "new"), before[:cut/2])
		first := rapid.IntRange(1, len(before)).Draw(t, "first")
		lines := span(first, rapid.IntRange(first, len(before)).Draw(t, "last"))
		if r := New(before, before, prose).Follow(lines); r.Changed || r.Moved {
			t.Fatalf("with no edit, the lines are %s", outcome(r))
		}
		r := New(before, after, prose).Follow(lines)
		if max(r.At.Last, r.Instead.Last, r.Near) > len(after) || r.Near < 0 {
			t.Fatalf("%+v is outside of %q", r, after)
		}
		own := strings.Join(before[lines.First-1:lines.Last], "\n")
		if !prose && !r.Changed && !strings.Contains(strings.Join(after, "\n"), own) {
			t.Fatalf("%q is said to be in %q", own, after)
		}
	})
}
