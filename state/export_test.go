package state

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/yourcall-mcp/yourcall/state/text"
)

// anyStep draws something that either side might do. Many are refused, which changes nothing.
func anyStep(t *rapid.T, f *fixture) any {
	text := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{
		"plain", " a\r\n\tb ", "\x1b[2J\u009b\u202e\u2028", "\uFEFFx", "[T1](thread:T1), thread:T2.1, thread:T999 and thread:",
	}))
	word := func() string { return text.Draw(t, "text") }
	words := func() []string { return rapid.SliceOfN(text, 0, 3).Draw(t, "texts") }
	format := func() Format { return rapid.SampledFrom([]Format{"", Markdown, Mermaid, HTML}).Draw(t, "format") }
	status := func() Status { return rapid.SampledFrom([]Status{Open, Deferred, Resolved}).Draw(t, "status") }
	id := threadID(max(1, f.load().LastThread-rapid.IntRange(0, 2).Draw(t, "age")))
	option := id.Option(rapid.IntRange(1, 3).Draw(t, "option"))
	image := func() Image {
		image, err := f.store.AddImage([]byte(pngHeader + word()))
		f.must(err)
		return rapid.SampledFrom([]Image{image, {URL: "https://example.com/a.png"}}).Draw(t, "image")
	}
	return rapid.SampledFrom([]func() any{
		func() any {
			post := design()
			post.Title, post.Key, post.Body, post.Format, post.Tags, post.QuickReplies = "T"+word(), word(), word(), format(), words(), words()
			post.Options[0] = OptionChange{Label: "L" + word(), Description: word(), Pros: words(), Cons: words(), Body: word(), Format: format(), Node: word()}
			post.Location, post.Multi = word(), rapid.Bool().Draw(t, "multi")
			return []Change{finding("F" + word()), post}
		},
		func() any { return Update{Thread: id, Message: word(), Status: status(), Body: new(word())} },
		func() any { return Update{Thread: id, Progress: Done, Commit: "abc123"} },
		func() any { return SetSummary{word()} },
		func() any { return Eliminate{option, word()} },
		func() any { return Recommend{option, word()} },
		func() any { return AddOption{Thread: id, Label: word(), Description: word()} },
		func() any { return sent(choose(id, string(option)), Write{Thread: id, Text: word()}) },
		func() any {
			return sent(Write{Thread: id, Anchor: "a", Text: word()}, Attach{Thread: id, Image: image()})
		},
		func() any { return sent(Mark{Thread: id, Status: status()}) },
		func() any { return sent(Write{Text: word()}, Attach{Image: image()}) },
	}).Draw(t, "step")()
}

func TestExportThenImportIsTheIdentity(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		from, f := quickFixture(t), quickFixture(t)
		if rapid.IntRange(0, 19).Draw(t, "with an archive") == 7 {
			from.apply(findings(1, 230)...)
			var resolveAll []Change
			for n := range 230 {
				resolveAll = append(resolveAll, Update{Thread: threadID(n + 1), Status: Resolved})
			}
			from.equal("archived", from.apply(resolveAll...).Archived, "30")
		}
		from.play(design())
		for range rapid.IntRange(0, 20).Draw(t, "steps") {
			_ = from.try(anyStep(t, from))
		}
		f.imports(from.exported())
		kept := func(f *fixture) string {
			e, err := f.process().store.Export(f.ref)
			f.must(err)
			data, err := text.JSON([]any{e.Summary, e.Threads, e.Notes, e.Assets, e.Counts()}, " ")
			f.must(err)
			return string(data)
		}
		f.equal("the import's export", kept(f), kept(from))
		// Two exports would also agree on what both leave out.
		want, err := from.store.Whole(from.load().Session)
		f.must(err)
		got, err := f.store.Whole(f.load().Session)
		f.must(err)
		for i := range want.Threads {
			f.equal("a thread", ownWords(got.Threads[i]), ownWords(want.Threads[i]))
		}
		e, err := from.store.Export(from.ref)
		f.must(err)
		all := from.exported() + MarkdownOf(e)
		f.equal("unsafe characters", text.Visible(all) != all, "false")
	})
}

// ownWords prints a thread without the fields that belong to its home.
func ownWords(t *Thread) string {
	c := *t
	c.Baseline = Baseline{}
	c.Asker, c.Origin, c.AnsweredBody, c.Options, c.Messages = "", "", nil, nil, nil
	words := fmt.Sprint(c, t.AnsweredBody != nil)
	for _, o := range t.Options {
		o.Feedback = nil
		words += fmt.Sprint(o)
	}
	for _, m := range t.Messages {
		m.Feedback = nil
		words += fmt.Sprint(m)
	}
	return words
}

func TestBackupsAreDatedAndNeverReplaced(t *testing.T) {
	f := newFixture(t)
	f.play(finding("First"))
	first, err := f.store.Backup(f.ref)
	f.must(err)
	f.play(finding("Second"))
	second, err := f.store.Backup(f.ref)
	f.must(err)
	f.equal("dated", strings.Contains(first, f.ref.ID+".20"), "true")
	f.equal("restored", []int{len(newFixture(t).imports(content(first)).Added), len(newFixture(t).imports(content(second)).Added)}, "[1 2]")
}

func TestSearchFindsArchivedThreadsOnce(t *testing.T) {
	f, resolveAll := crowded(t)
	f.play(resolveAll, Update{Thread: "T30", Message: "Back"})
	filter, err := ParseFilter("finding 3")
	f.must(err)
	wide, err := f.store.Widen(f.load().Session, filter)
	f.must(err)
	lanes := wide.Lanes(filter)
	f.equal("found", [][]ThreadID{threadIDs(lanes[AttentionLane]), threadIDs(lanes[ResolvedLane])}, "[[T30] [T3 T31 T32 T33 T34 T35 T36 T37 T38 T39]]")
}

// MarkdownOf returns both of an export's Markdown documents. See report_test.go.
var MarkdownOf func(*Export) string
