package state

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/yourcall-mcp/yourcall/cmd/harness/seed"
	"github.com/yourcall-mcp/yourcall/state/body"
	"github.com/yourcall-mcp/yourcall/state/internal/gittest"
)

func (f *fixture) revert(lines string) Annotate {
	return Annotate{Thread: "T1", Key: f.key(lines, Reversal)}
}

func (f *fixture) states() string {
	placed := f.placed()
	slices.SortFunc(placed, func(a, b Placed) int { return a.ID.number() - b.ID.number() })
	return strings.Join(mapped(placed, func(p Placed) string { return p.State.Word() }), ", ")
}

// counting is the lines "line 1" to "line n", with some of them replaced.
func counting(n int, replace ...string) string {
	var all strings.Builder
	for i := range n {
		fmt.Fprintf(&all, "line %d\n", i+1)
	}
	return strings.NewReplacer(replace...).Replace(all.String())
}

func TestARevertIsOfAHunkOrOfTheRunsInARange(t *testing.T) {
	gittest.Isolate(t)
	f, p := inRepository(t, "a.go", counting(40))
	p.Write("a.go", counting(40, "line 5\n", "five\nFIVE\n", "line 8\n", "eight\n", "line 20\n", "", "line 30\n", "line 30\nextra\n"))
	f.play(reviewChanges)
	for lines, want := range map[string]string{
		"a.go:3":     "a.go:5-9 and 5-8 (old)\n-line 5\n+five\n+FIVE\n line 6\n line 7\n-line 8\n+eight",
		"a.go:6-7":   "a.go:5-6 and 5 (old)\n-line 5\n+five\n+FIVE",
		"a.go:21":    "a.go:20 (old)\n-line 20",
		"a.go:29-33": "a.go:31\n+extra",
	} {
		c := f.do(Discard{"T1"}, f.revert(lines)).Drafts.Of("T1").Comments[0]
		f.equal(lines, c.Where()+"\n"+c.Place.Patch, want)
	}
	_, err := f.store.Texts.PointerKey(f.ref.Project, f.thread("T1"), Pointer{Lines: "a.go:15"}, Reversal)
	f.equal("no change", err, "Those lines have not changed, so there is nothing to revert.")
}

func TestTheNextRoundSaysWhetherEachHunkWasReverted(t *testing.T) {
	gittest.Isolate(t)
	cases, _ := strconv.Atoi(cmp.Or(os.Getenv("REVIEW_CASES"), "20"))
	for n := range cases {
		random := seed.Rand(n)
		const hunks = 3
		// Braces and empty lines repeat, as in code, so that a comparison has more than one way to align them.
		block := func(i int, middle string) string {
			return fmt.Sprintf("func f%d() {\n\ta%[1]d()\n%s\tb%[1]d()\n\tc%[1]d()\n\td%[1]d()\n\te%[1]d()\n\tg%[1]d()\n}\n\n}\n\n", i, middle)
		}
		middles := []string{"", "\tone()\n", "\ttwo()\n\t}\n", "\tthree()\n\n"}
		var base, first, second string
		var want []string
		var at []int
		for i := range hunks {
			// The base, round 1 and another. Round 2 has any of those.
			was, outcome := mapped(random.Perm(len(middles)), func(i int) string { return middles[i] }), random.IntN(3)
			at = append(at, strings.Count(first, "\n")+2)
			base, first, second = base+block(i, was[0]), first+block(i, was[1]), second+block(i, was[outcome])
			want = append(want, []string{"reverted", "untouched", "not reverted"}[outcome])
		}
		f, p := inRepository(t, "a.go", base)
		p.Write("a.go", first)
		f.play(reviewChanges)
		f.sendAndHear(mapped(at, func(line int) Action { return f.revert(fmt.Sprint("a.go:", line)) })...)
		p.Write("a.go", strings.Repeat("// A new line.\n", random.IntN(2))+second)
		f.play(Update{Thread: "T1", Message: "Done."})
		f.equal(fmt.Sprint("the states in case ", n), f.states(), strings.Join(want, ", "))
	}
}

func TestTheNextRoundSaysWhetherEachFileWasReverted(t *testing.T) {
	gittest.Isolate(t)
	f, p := inRepository(t, "edited", "1\n", "gone", "2\n", "image", "\x00a", "old name", counting(9), "other", "3\n")
	p.Git("mv", "old name", "new name")
	p.Must(os.Remove(p.Path("gone")))
	p.Write("edited", "one\n", "image", "\x00b", "made", counting(3, "line", "made"), "other", "three\n")
	f.play(reviewChanges)
	f.play(sent(f.revert("edited"), f.revert("gone"), f.revert("image"), f.revert("made:2"), f.revert("new name"), f.revert("other")))
	heard := f.agent.Collect(ample).Print
	f.equal("the old text", strings.HasSuffix(heard[0].Place.Patch, "-1\n+one"), "true")
	f.equal("a line of a new file", heard[3].Place.Part(), "the whole file")

	p.Must(os.Rename(p.Path("made"), p.Path("moved")))
	p.Must(os.Remove(p.Path("new name")))
	p.Write("other", "THREE\n")
	result := f.apply(Update{Thread: "T1", Message: "Done."}).Results[0]
	f.equal("nothing is back", f.states(), "untouched, untouched, untouched, not reverted, not reverted, not reverted")
	f.equal("the agent is told", fmt.Sprint(result.Untouched, result.Unreverted), "[C1 C2 C3] [C4 C5 C6]")

	p.Must(os.Remove(p.Path("moved")))
	p.Git("reset", "-q", "--hard")
	f.play(Update{Thread: "T1", Message: "Now it is done."})
	f.equal("all is back", f.states(), "reverted, reverted, reverted, reverted, reverted, reverted")
}

func TestInWhatChangedARevertIsToTheEarlierRound(t *testing.T) {
	gittest.Isolate(t)
	f, p := inRepository(t, "a.go", counting(30))
	round1 := counting(30, "line 5\n", "first\n", "line 20\n", "line 20\nadded\n")
	p.Write("a.go", round1)
	f.play(reviewChanges, Viewed{Thread: "T1"})
	p.Write("a.go", counting(30, "line 5\n", "second\n"))
	f.play(reviewChanges)
	changes := f.store.Texts.Changes(f.load(), f.thread("T1"))
	for _, sel := range []Selection{{New: body.Line(5)}, {Old: body.Line(21)}} {
		sel.File, sel.Earlier = changes.Review[0], changes.EarlierReview
		c, err := f.store.Texts.Source(f.ref.Project, f.thread("T1"), InReview).Select(Reversal, sel)
		f.must(err)
		f.process().play(Strike{Thread: "T1", Key: c.Key()})
	}
	f.play(Send{})
	f.equal("the old text", mapped(f.agent.Collect(ample).Print, func(n Notice) string { return n.Place.Patch }), "[-first\n+second  line 20\n-added]")
	p.Write("a.go", counting(30, "line 30\n", "end\n"))
	f.play(reviewChanges)
	f.equal("back to the base", f.states(), "not reverted, untouched")
	p.Write("a.go", round1)
	f.play(reviewChanges)
	f.equal("back to round 1", f.states(), "reverted, reverted")
}

func TestARevertThatIsSentWithAnAcceptanceIsStillFollowed(t *testing.T) {
	a := newTurner(t, "a.go", counting(20))
	a.works(func() { a.edits("a.go", counting(20, "line 5\n", "five\n")) })
	a.play(sent(a.revert("a.go:5"), choose("T1", AcceptTurns)))
	a.heard()
	a.wake()
	a.edits("a.go", counting(20))
	a.says("Put back.")
	a.equal("the comment", a.states(), "reverted")
}

func TestACommentCanBeOnAFileOrOnBothSides(t *testing.T) {
	gittest.Isolate(t)
	f, p := inRepository(t, "a.go", counting(9), "b.go", counting(9, "line", "b"), "logo.png", "\x00a")
	p.Write("a.go", counting(9, "line 4\nline 5\n", "four\n"), "b.go", counting(9, "line", "b")+"more\n", "logo.png", "\x00b")
	f.play(reviewChanges)
	f.play(sent(f.remark("a.go:4 and 4-5 (old)", "Was clearer."), f.remark("a.go", "Split it."), f.remark("b.go", "Rename it."), f.remark("logo.png", "Too dark.")))
	f.equal("the notices", mapped(f.agent.Collect(ample).Print, func(n Notice) string { return n.Place.String() + " " + n.Place.Excerpt() }),
		"[a.go  a.go:4 and 4-5 (old) -line 4\n-line 5\n+four b.go  logo.png ]")

	p.Git("mv", "b.go", "c.go")
	p.Write("a.go", counting(9, "line 4\n", "four\n"))
	f.play(reviewChanges)
	f.equal("the next round", f.inFiles(), "C1 changed a.go; C2 changed a.go:4; C3 changed c.go; C4 untouched logo.png")
	f.equal("why", f.placed()[1].Unseen(), "Its new lines are the same, but what it removes is not.")
	_, err := f.store.Texts.PointerKey(f.ref.Project, f.thread("T1"), Pointer{Lines: "a.go"}, Strikeout)
	f.equal("striking a file", err, "That needs some lines of the file. To have all of it put back, revert it.")
}

func TestAnExportHasNoOldTextOrPhraseOfASecret(t *testing.T) {
	gittest.Isolate(t)
	f, p := inRepository(t, ".env", "TOKEN=oldsecret\n")
	p.Write(".env", "TOKEN=newsecret\n")
	f.play(reviewChanges)
	f.play(sent(f.revert(".env"), f.revert(".env:1"), f.onWords(Remark, ".env:1", "newsecret", "Rotate it.")))
	export, err := f.store.Export(f.ref)
	f.must(err)
	data, err := export.JSON()
	f.must(err)
	entry, _ := f.thread("T1").LogEntry()
	if all := string(data) + fmt.Sprint(entry.Comments); strings.Contains(all, "oldsecret") || strings.Contains(all, "newsecret") || !strings.Contains(all, "Rotate it.") {
		t.Fatalf("the export and the log have:\n%s", all)
	}
}
