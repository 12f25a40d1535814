package state

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/yourcall-mcp/yourcall/state/diff"
)

const steps = "# Plan\n\nAdd the column first.\n\nBackfill in one transaction.\n\nDrop the old column.\n"

var reviewPlan = Post{Title: "Plan", File: "plan.md"}

// reviewing returns a fixture whose T1 reviews a document.
func reviewing(t reporter, content string) *fixture {
	f := quickFixture(t)
	f.must(os.MkdirAll(f.ref.Project, 0o700))
	f.writePlan(content)
	f.play(reviewPlan)
	return f
}

func (f *fixture) writePlan(content string) {
	f.must(os.WriteFile(filepath.Join(f.ref.Project, "plan.md"), []byte(content), 0o600))
}

func (f *fixture) key(lines string, kind CommentKind) string {
	f.t.Helper()
	key, err := f.store.Texts.PointerKey(f.ref.Project, f.thread("T1"), Pointer{Lines: lines}, kind)
	f.must(err)
	return key
}

func (f *fixture) remark(lines, words string) Annotate {
	return Annotate{Thread: "T1", Key: f.key(lines, Remark), Text: words}
}

func (f *fixture) placed() []Placed {
	return f.process().store.Texts.Comments(f.ref.Project, f.thread("T1"), f.draft("T1"))
}

// comments sums them up, as in "C1 changed gone → After; C2 untouched 5".
func (f *fixture) comments() string {
	var list []string
	for _, p := range f.placed() {
		words := fmt.Sprint(p.ID, " ", p.State, " ", p.Now.Lines())
		if p.Changed {
			words += " → " + p.After
		}
		if p.Accepted {
			words += " accepted"
		}
		list = append(list, strings.TrimSpace(words))
	}
	return strings.Join(list, "; ")
}

func TestWordsLandOnTheVersionThatWasShown(t *testing.T) {
	f := reviewing(t, steps)
	backfill, drop := f.key("5", Remark), f.key("7", Remark)
	f.writePlan("Intro.\n\n" + strings.Replace(steps, "Drop the old column.", "Keep both.", 1))
	f.play(reviewPlan)
	other := f.process()
	other.play(Edit{Thread: "T1", Anchor: drop, To: "Too soon.", Seen: 1}, Edit{Thread: "T1", Anchor: backfill, To: "Locks.", Seen: 1})
	f.equal("the comments", f.comments(), "unsent 7; unsent 0 → Keep both.")
	f.equal("held", f.do(Send{}).Held, "[T1]")
	f.play(sent(Look{Thread: "T1"}))
	heard := f.agent.Collect(ample).Print
	f.equal("found", []any{heard[0].Place.String(), heard[0].Gone}, "[plan.md:7 false]")
	f.equal("gone", []any{heard[1].Place.Quote, heard[1].Gone}, "[Drop the old column. true]")
}

func TestACommentOnABodyCrossesItsRewrite(t *testing.T) {
	f := newFixture(t)
	f.play(Post{Title: "Plan", Body: steps})
	key := f.key("5", Remark)
	f.play(Update{Thread: "T1", Body: new("Intro.\n\n" + steps), QuickReplies: []string{"Go"}})
	f.process().play(Write{Thread: "T1", Anchor: key, Text: "Locks.", Seen: 1})
	f.equal("where", f.placed()[0].Where(), "line 7")
	changes := f.store.Texts.Changes(f.load(), f.thread("T1"))
	f.equal("lines added to the body and to the offer", []int{changes.Body.Added, changes.Offer.Added}, "[2 1]")
}

func TestAcceptingAndSendingAgain(t *testing.T) {
	f := reviewing(t, steps)
	f.play(sent(f.remark("3", "Nullable?"), f.remark("5", "Locks.")))
	f.writePlan(strings.Replace(steps, "Add the column", "Intro.\n\nAdd a nullable column", 1))
	f.equal("before the agent has had them", f.apply(Update{Thread: "T1", Message: "Also"}).Results[0].Untouched, "[]")
	f.agent.Ack(f.agent.Collect(ample).Receipt)
	f.equal("after", f.apply(reviewPlan).Results[0].Untouched, "[C2]")

	f.play(Accept{Thread: "T1", Comment: "C1"}, Repeat{Thread: "T1", Comment: "C2"})
	f.equal("staged", f.comments(), "C1 changed 0 → Intro.\n\nAdd a nullable column first. accepted; C2 unsent 7")
	f.play(Undo{})
	f.equal("undone", f.draft("T1").Staged(), "false")
	f.play(sent(Repeat{Thread: "T1", Comment: "C2"}))
	again := f.agent.Collect(ample).Print[0]
	f.equal("the notice", []any{again.Comment, again.Again, again.Place.From, again.Text}, "[C2 true 7 Locks.]")
}

func TestStrikingAndDroppingCanBeUndone(t *testing.T) {
	f := reviewing(t, steps)
	strike := Strike{Thread: "T1", Key: f.key("7", Strikeout), Toggle: true}
	f.play(f.remark("3", "Nullable?"), strike, Drop{Thread: "T1", Key: f.key("3", Remark)})
	f.equal("dropped", f.comments(), "unsent 7")
	f.play(Undo{})
	f.equal("back", f.placed()[0].Text, "Nullable?")
	f.play(Undo{})
	f.equal("unstruck", f.comments(), "unsent 3")
	f.play(strike, strike)
	f.equal("toggled", f.comments(), "unsent 3")
}

func TestNoBulkAnswerChoosesOnAReview(t *testing.T) {
	f := reviewing(t, steps)
	f.play(finding("A"))
	f.equal("taken", f.do(AnswerAll{Threads: map[ThreadID]int{"T1": 0, "T2": 0}, Number: 1}).Touched, "[T2]")
}

func TestAReviewShowsWhatChangedSinceThePersonLastLooked(t *testing.T) {
	f := reviewing(t, steps)
	added := func() (lines []string) {
		for _, file := range f.store.Texts.Changes(f.load(), f.thread("T1")).Review {
			for _, line := range file.Side(false) {
				if line.Kind == diff.Added {
					lines = append(lines, fmt.Sprint(line.New, line.Text))
				}
			}
		}
		return lines
	}
	round := func(more string) { f.writePlan(steps + more); f.play(reviewPlan) }
	round("a\n")
	f.equal("never opened", added(), "[]")
	f.play(Viewed{Thread: "T1"})
	round("a\nb\n")
	round("a\nb\nc\n")
	f.equal("two rounds on", added(), "[9b 10c]")
	f.play(Viewed{Thread: "T1"})
	f.equal("while it is read", added(), "[9b 10c]")
	f.play(reply("T1", "More"))
	f.equal("once it is answered", added(), "[]")
	round("a\nb\nc\nd\n")
	f.equal("the next round", added(), "[11d]")
}

func TestAfterRandomEditsACommentIsOnItsOwnTextOrGone(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		made := 0
		line := func() string {
			if made++; rapid.IntRange(0, 3).Draw(t, "kind") == 0 {
				return rapid.SampledFrom([]string{"", "- [ ] To do", "## Risks"}).Draw(t, "twin")
			}
			return fmt.Sprintf("Sentence number %d says something.", made)
		}
		lines := []string{"# Plan"}
		for range rapid.IntRange(3, 30).Draw(t, "lines") {
			lines = append(lines, line())
		}
		f := reviewing(t, strings.Join(lines, "\n")+"\n")
		for round := range 3 {
			n := rapid.IntRange(1, len(lines)).Draw(t, "commented")
			f.play(f.remark(fmt.Sprint(n), lines[n-1]+"."))
			if rapid.Bool().Draw(t, "sent") {
				f.play(sent(Look{Thread: "T1"}))
			}
			for range rapid.IntRange(1, 4).Draw(t, "edits") {
				from := rapid.IntRange(1, len(lines)).Draw(t, "from")
				to := rapid.IntRange(from, min(len(lines), from+3)).Draw(t, "to")
				block := slices.Clone(lines[from:to])
				lines = slices.Delete(lines, from, to)
				if rapid.Bool().Draw(t, "replaced") {
					block = []string{line()}
				}
				lines = slices.Insert(lines, rapid.IntRange(1, len(lines)).Draw(t, "at"), block...)
			}
			f.writePlan(strings.Join(lines, "\n") + "\n")
			f.play(reviewPlan)
			for _, p := range f.placed() {
				quote := p.Place.Quote
				switch stays := strings.HasPrefix(quote, "Sentence") && slices.Contains(lines, quote); {
				case !strings.HasPrefix(p.Text, quote+"."):
					t.Fatalf("round %d: the comment %q quotes %q", round, p.Text, quote)
				case p.Gone() && (stays || !p.Changed), !p.Gone() && lines[p.Now.From-1] != quote:
					t.Fatalf("round %d: the comment on %q is at %d of %q", round, quote, p.Now.From, lines)
				}
			}
		}
	})
}

func TestASectionThatMovesIsNotUntouched(t *testing.T) {
	const add, backfill = "## Add\n\nAdd the column first.\n\n", "## Backfill\n\nBackfill in one transaction.\n\n"
	f := reviewing(t, "# Plan\n\n"+add+backfill+"## End\n\nDrop the old column.\n")
	f.sendAndHear(f.remark("9", "Move this earlier."), f.remark("13", "Too soon."))
	f.writePlan("# Plan\n\nIntro.\n\n" + backfill + add + "## End\n\nDrop the old column.\n")
	f.equal("untouched", f.apply(reviewPlan).Results[0].Untouched, "[C2]")
	f.equal("the comments", f.comments(), "C1 moved 7; C2 untouched 15")
}

func TestLinesMayEndInACarriageReturn(t *testing.T) {
	given, err := GivenSubject([]byte("# Plan\r\rAdd it.\r"))
	if err != nil || given.title != "Plan" || given.content != "# Plan\n\nAdd it.\n" {
		t.Errorf("got %+v, %v", given, err)
	}
}
