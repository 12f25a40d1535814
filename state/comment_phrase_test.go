package state

import (
	"fmt"
	"strings"
	"testing"

	"github.com/yourcall-mcp/yourcall/state/body"
)

const retention = "Old rows are kept for **thirty days**, after which a [nightly job](jobs.md) drops them, unless legal says otherwise."

func (f *fixture) onWords(kind CommentKind, lines, words, text string) Annotate {
	f.t.Helper()
	key, err := f.store.Texts.PointerKey(f.ref.Project, f.thread("T1"), Pointer{Lines: lines, Words: words}, kind)
	f.must(err)
	return Annotate{Thread: "T1", Key: key, Text: text}
}

// phrases gives each comment's state, and the words that it is on now.
func (f *fixture) phrases() string {
	src := f.store.Texts.Source(f.ref.Project, f.thread("T1"), InReview)
	return strings.Join(mapped(f.placed(), func(p Placed) string {
		if p.Gone() {
			return fmt.Sprint(p.ID, " ", p.State, " gone")
		}
		return fmt.Sprint(p.ID, " ", p.State, " ", p.Now.Lines(), " ", src.TextAt(p.Now))
	}), "; ")
}

func TestEachPhraseOfAParagraphIsACommentOfItsOwn(t *testing.T) {
	f := reviewing(t, "# Plan\n\n"+retention+"\n")
	f.sendAndHear(
		f.onWords(Strikeout, "3", "unless legal says otherwise", "They never do."),
		f.onWords(Remark, "", "thirty days", "Too long."),
		f.onWords(Strikeout, "plan.md", "a nightly job drops", ""),
	)
	f.equal("as sent", f.phrases(), "C1 sent 3 thirty days; C2 sent 3 a [nightly job](jobs.md) drops; C3 sent 3 unless legal says otherwise")
	f.equal("the reason", f.placed()[2].Text, "They never do.")

	f.writePlan("# Plan\n\nIntro.\n\n" + strings.Replace(retention, "thirty", "seven", 1) + "\n")
	f.equal("untouched", f.apply(reviewPlan).Results[0].Untouched, "[C2 C3]")
	f.equal("one phrase changed", f.phrases(), "C1 changed gone; C2 untouched 5 a [nightly job](jobs.md) drops; C3 untouched 5 unless legal says otherwise")
	f.equal("what stands there", strings.Contains(f.placed()[0].After, "**seven days**"), "true")

	f.play(Repeat{Thread: "T1", Comment: "C1"})
	f.equal("sent again, on the new words", f.draft("T1").Comments[0].Place.Words, "seven days")
	f.play(Discard{"T1"})

	f.writePlan("# Plan\n\nOld rows are kept for **thirty\ndays**, after which a [nightly job](jobs.md)\ndrops them.\n")
	f.play(reviewPlan)
	f.equal("wrapped anew", f.phrases(), "C1 untouched 3-4 thirty\ndays; C2 untouched 4-5 a [nightly job](jobs.md)\ndrops; C3 changed gone")
}

func TestAPhraseIsNeverShownOnTheSameWordsElsewhere(t *testing.T) {
	f := reviewing(t, "Reads wait thirty days for the cache, and writes wait thirty days for the queue.\n")
	src := f.store.Texts.Source(f.ref.Project, f.thread("T1"), InReview)
	second, err := src.Select(Remark, Selection{New: body.Line(1), Words: "thirty days", Before: new("Reads wait thirty days for the cache, and writes wait ")})
	f.must(err)
	f.sendAndHear(Annotate{Thread: "T1", Key: second.Key(), Text: "Why?"})
	f.equal("which is meant", f.placed()[0].Place.Part(), "the words “thirty days”, occurrence 2")
	f.writePlan("Reads wait thirty days for the cache, and writes wait an hour for the queue.\n")
	f.play(reviewPlan)
	f.equal("the second is gone", f.phrases(), "C1 changed gone")
}

func TestWordsThatDoNotSayWhichAreRefused(t *testing.T) {
	f := reviewing(t, "Mondays have days.\n\nSo many days.\n")
	for at, want := range map[Pointer]string{
		{Words: "days"}:              `The words "days" occur 2 times, on line 1, 3. Give their line, or more of them.`,
		{Lines: "3", Words: "weeks"}: `The words "weeks" are not in plan.md:3.`,
		{Lines: "3", Words: " "}:     "A phrase needs some words, and only whole lines can be reverted.",
	} {
		_, err := f.store.Texts.PointerKey(f.ref.Project, f.thread("T1"), at, Remark)
		f.equal(at.Words, err, want)
	}
	f.equal("a whole word is meant", f.do(f.onWords(Remark, "1", "days", "?")).Drafts.Of("T1").Comments[0].Place.Start, "13")
	f.equal("all of a line is no phrase", f.onWords(Remark, "3", "So many  days.", "?").Key, f.key("3", Remark))
}

func TestASuggestionOfNothingIsAStrike(t *testing.T) {
	f := reviewing(t, steps)
	key := f.key("5", Suggestion)
	f.play(Edit{Thread: "T1", Anchor: key, To: "B"}, Annotate{Thread: "T1", Key: key}, Send{})
	f.hears("struck T1")
}

func TestAPhraseIsQuotedWithTheWordsAroundIt(t *testing.T) {
	filler := strings.Repeat("and so on ", 30)
	f := reviewing(t, "Above.\n\nRows are kept for\nthirty days\nat the most.\n\n"+filler+"within a week "+filler+"\n")
	f.play(f.onWords(Remark, "", "thirty", "?"), f.onWords(Remark, "", "a week", "?"))
	f.equal("in a wrapped paragraph", f.placed()[0].Place.Quote, "Rows are kept for\nthirty days\nat the most.")
	f.equal("in a long line", f.placed()[1].Place.Quote, "… on "+filler[:110]+"within a week "+filler[:119]+" …")
}
