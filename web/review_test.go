package web

import (
	"fmt"
	"html"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/body"
	"github.com/yourcall-mcp/yourcall/state/diff"
	"github.com/yourcall-mcp/yourcall/state/syntax"
)

func (f *fixture) put(name, content string) {
	f.t.Helper()
	must(f.t, os.WriteFile(filepath.Join(f.ref.Project, name), []byte(content), 0o600))
}

// reviewPatch posts a patch as T3.
func (f *fixture) reviewPatch(patch string) {
	f.t.Helper()
	subject, err := state.GivenSubject([]byte(patch))
	must(f.t, err)
	f.apply(state.Post{Title: "A patch", Subject: subject})
}

func TestEachPartOfABodyNamesItsLines(t *testing.T) {
	t.Parallel()
	for source, want := range map[string]string{
		"one\ntwo\n\nthree":                   `<p data-from="1" data-to="2">one<br data-line="2">` + "\ntwo</p>\n" + `<p data-from="4">`,
		"`a\nb` c\nd":                         `c<br data-line="3">`,
		"a<br>b":                              "a<br>\nb",
		"- a\n  - b\n\n> c":                   `<p data-from="2">b</p>`,
		"x\n\n| a |\n|-|\n| b |":              `<thead><tr data-from="3">`,
		"| a |\n|-|\n| b |":                   `<tr data-from="3">`,
		"x\r\n\r\n```\r\na\r\n\r\nb\r\n```":   `<span class="line" data-from="6">b</span>`,
		"```diff\n@@ -7 +7 @@\n-a\n+b\n```":   `<span data-from="4" data-new="7" class="line added">`,
		"A\n=\n\n## A":                        `>T1#option-2-a-2</button></h3>`,
		"x\n```mermaid\ngraph TD\nA-->B\n```": `<div class="drawing" data-from="3" data-to="4">`,
	} {
		contains(t, string(drawMarkdown(source, partScope("T1", state.InOption(2))).HTML), want)
	}
}

func TestADocumentIsReflowedAndOutlined(t *testing.T) {
	t.Parallel()
	drawn := drawMarkdown("# The `plan`\n\none\ntwo  \nthree\n\n## Next\n\n移行は\n**明日**です。\nOK", scope{Thread: "T1", Document: true})
	contains(t, string(drawn.HTML), `one <wbr data-line="4">two<br data-line="5">`, `移行は<wbr data-line="10"><strong>`, `。 <wbr data-line="11">OK`)
	if want := []heading{{1, 1, "The plan"}, {2, 7, "Next"}}; !slices.Equal(drawn.Headings, want) {
		t.Fatalf("got the outline %v, want %v", drawn.Headings, want)
	}
}

func TestTwinNodesHaveAnAnchorEach(t *testing.T) {
	t.Parallel()
	const diagram = "```mermaid\ngraph TD\nPAY-->B\n```\n"
	drawn := html.UnescapeString(string(drawMarkdown(diagram+diagram, partScope("T1", state.InMessage(1))).HTML))
	contains(t, drawn, `{"B":"message-1-B","PAY":"message-1-PAY","PAY\u003eB#1":"message-1-PAY-to-B"}`,
		`{"B":"message-1-B-2","PAY":"message-1-PAY-2","PAY\u003eB#1":"message-1-PAY-to-B-2"}`)
}

func TestAnInvisibleCharacterWrittenAsACodeIsMarked(t *testing.T) {
	t.Parallel()
	for source, want := range map[string]string{
		"A[a#8238;b #quot;]":        "A[a‹U+202E›b #quot;]",
		"A[&#x202e; &lrm; #zwj;]":   "A[‹U+202E› ‹U+200E› ‹U+200D›]",
		"A[#128105;#8205;#128187;]": "A[👩\u200d💻]",
		"A[#9829; #nosuch;]":        "A[#9829; #nosuch;]",
		"style A fill:#007;":        "style A fill:#007;",
	} {
		equal(t, source, markCodes(source), want)
	}
}

func TestGapsOfferExactlyTheHiddenLines(t *testing.T) {
	t.Parallel()
	var before []string
	for n := 1; n <= 100; n++ {
		before = append(before, fmt.Sprint("line ", n))
	}
	after := slices.Clone(before)
	after[39], after[59] = "changed", "changed too"
	f := diff.CompareLines("a", "a", before, after)
	offers := func(wanted ...body.Span) string {
		w := &diffWriter{code: new(syntax.Highlighter)}
		w.withGaps(f, narrowed(f, wanted))
		var found []string
		for _, m := range regexp.MustCompile(`class="(\w+)" data-do="more" data-first="(\d+)" data-last="(\d+)"`).FindAllStringSubmatch(w.out.String(), -1) {
			found = append(found, m[1]+" "+m[2]+"-"+m[3])
		}
		return strings.Join(found, ", ")
	}
	equal(t, "at first", offers(), "up 17-36, all 1-36, all 44-56, down 64-83, all 64-100")
	equal(t, "after asking", offers(body.Span{First: 17, Last: 36}, body.Span{First: 44, Last: 56}), "all 1-16, down 64-83, all 64-100")
}

func TestSideBySidePairsRemovedLinesWithAddedOnes(t *testing.T) {
	t.Parallel()
	f := diff.Parse("--- a\n+++ a\n@@ -1,3 +1,3 @@\n-a\n-b\n+c\n d\n+e\n").Files[0]
	w := &diffWriter{code: new(syntax.Highlighter), split: true}
	w.hunk(f, &diff.Hunk{Lines: f.Hunks()[0].Lines}, 1, 1)
	rows := strings.NewReplacer(`<span class="pair">`, "|", `<span class="line blank">`, "_", "\n", "").Replace(w.out.String())
	equal(t, "the rows", regexp.MustCompile(`<[^>]*>`).ReplaceAllString(rows, ""), "|-a+c|-b_| d d|_+e")
}

func TestALargeDiffIsSentAsItComesNearAndAKeystrokeSendsLittle(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	var patch strings.Builder
	for file := range 200 {
		fmt.Fprintf(&patch, "--- /dev/null\n+++ b/f%d.txt\n@@ -0,0 +1,50 @@\n", file)
		for line := range 50 {
			fmt.Fprintf(&patch, "+line %d of file %d.\n", line+1, file)
		}
	}
	f.reviewPatch(patch.String())
	tab := f.connect(f.ref.ID, view{Thread: "T3"})
	lacks(t, tab.until("line 50 of file 0.").html(), "of file 9.")
	tab.look(view{Seq: 1, Thread: "T3", Near: []string{"review f120.txt"}})
	equal(t, "blocks for a file that has come near", len(tab.until("line 50 of file 120.").Blocks), 1)
	f.ok("POST", "/api/sessions/SESSION/threads/T3/comments", `{"lines":"f120.txt:7","text":"First"}`)
	lacks(t, tab.until("First").html(), "line 50 of")

	key := f.snapshot().Drafts.Of("T3").Comments[0].Key()
	f.inPane(state.Edit{Thread: "T3", Anchor: key, From: "First", To: "First words"})
	u := tab.until("First words")
	equal(t, "blocks", len(u.Blocks), 0)
	if size := len(u.html()); size > 12<<10 {
		t.Fatalf("a keystroke sent %d bytes", size)
	}
}

func TestACommentOnAHiddenLineBringsItIntoView(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	patch := "--- a/a.txt\n+++ b/a.txt\n@@ -1,40 +1,41 @@\n+new\n"
	for n := 1; n <= 40; n++ {
		patch += fmt.Sprintf(" line %d.\n", n)
	}
	f.reviewPatch(patch)
	lacks(t, f.ok("GET", "/s/SESSION/T3", ""), "line 30.")
	f.ok("POST", "/api/sessions/SESSION/threads/T3/comments", `{"lines":"30","old":true,"strike":true}`)
	u := f.connect(f.ref.ID, view{Thread: "T3"}).until("line 30.")
	equal(t, "its spot", u.Spots[0], spot{Box: u.Spots[0].Box, In: "review", Path: "a.txt", Old: true, From: 30, To: 30, Under: 30, Mark: "strike"})
}

func TestATabKeepsItsRoundUntilItTakesTheNext(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.put("plan.md", "Stay.\n\nThe first way.\n")
	f.apply(state.Post{Title: "Plan", File: "plan.md"})
	f.ok("POST", "/api/sessions/SESSION/actions", `{"do":"viewed","thread":"T3","seen":1}`)
	tab := f.connect(f.ref.ID, view{Thread: "T3"})
	tab.until("The first way.")

	f.put("plan.md", "Stay.\n\nThe second way.\n")
	f.apply(state.Post{Title: "Plan", File: "plan.md"})
	u := tab.until("Round 2 is here")
	contains(t, u.html(), `data-thread="T3" data-rev="1" aria-labelledby`)
	equal(t, "blocks", len(u.Blocks), 0)
	reconnected := f.connect(f.ref.ID, view{Thread: "T3", Seen: 1}).until("Round 2 is here").html()
	contains(t, reconnected, "The first way.")
	lacks(t, reconnected, "second")

	tab.look(view{Seq: 1, Thread: "T3", Seen: 1, Take: 1})
	taken := tab.until("Seq:1").html()
	contains(t, taken, `data-thread="T3" data-rev="2" aria-labelledby`, ">first<", ">second<")
	lacks(t, taken, "is here")
}

func TestTheAPIStagesCommentsStartsReviewsAndAsks(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.put("plan.md", "One.\nTwo.\nThree.\n")
	f.put("../outside.md", "Private.\n")
	const api = "/api/sessions/SESSION/"
	type started struct{ Thread state.ThreadID }
	equal(t, "the review", decoded[started](t, f.ok("POST", api+"reviews", `{"file":"plan.md"}`)).Thread, "T3")
	for _, body := range []string{`{"lines":"1","text":"Why?"}`, `{"lines":"plan.md:2-3","strike":true}`, `{"lines":"3","suggest":"3."}`} {
		f.ok("POST", api+"threads/T3/comments", body)
	}
	var staged []string
	for _, c := range f.snapshot().Drafts.Of("T3").Comments {
		staged = append(staged, c.Where()+" "+c.InWords())
	}
	want := []string{"plan.md:1 On “One.”: Why?", "plan.md:2-3 Leave out “Two. Three.”.", "plan.md:3 In place of “Three.”: 3."}
	if !slices.Equal(staged, want) {
		t.Fatalf("got %q, want %q", staged, want)
	}
	equal(t, "the question", decoded[started](t, f.ok("POST", api+"ask", `{"text":"Is it safe?"}`)).Thread, "T4")
	equal(t, "whose turn", f.snapshot().Thread("T4").Turn, state.AgentSide)

	before := f.files()
	for _, c := range []struct {
		path, body string
		status     int
		says       string
	}{
		{"threads/T3/comments", `{"lines":"1"}`, http.StatusBadRequest, "one of text"},
		{"threads/T3/comments", `{"lines":"1","text":"a","suggest":"b"}`, http.StatusBadRequest, "one of text"},
		{"threads/T3/comments", `{"lines":"1","text":" "}`, http.StatusBadRequest, "empty"},
		{"threads/T3/comments", `{"lines":"3-1","text":"a"}`, http.StatusBadRequest, "not a line"},
		{"threads/T3/comments", `{"lines":"9","text":"a"}`, http.StatusNotFound, "no line 9"},
		{"threads/T3/comments", `{"lines":"1","old":true,"text":"a"}`, http.StatusBadRequest, "Only a diff"},
		{"threads/T1/comments", `{"lines":"1","option":9,"text":"a"}`, http.StatusNotFound, "T1.9"},
		{"reviews", `{"file":"../outside.md"}`, http.StatusConflict, "outside the project"},
		{"reviews", `{"file":"plan.md","diff":"staged"}`, http.StatusBadRequest, "not both"},
		{"actions", `{"do":"start-review","text":"../outside.md"}`, http.StatusConflict, "outside the project"},
		{"actions", `{"do":"start-review","text":"nosuch.md"}`, http.StatusNotFound, "no file nosuch.md"},
		{"ask", `{}`, http.StatusBadRequest, "empty"},
	} {
		answer := f.request("POST", api+c.path, c.body)
		equal(t, c.body, answer.status, c.status)
		contains(t, answer.body, c.says)
	}
	equal(t, "the files", f.files(), before)
}

func TestNothingInAReviewBecomesMarkup(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	const x = "'><img src=x>\u202e"
	f.reviewPatch(x + "\n--- /dev/null\n+++ b/" + x + "/" + x + "\n@@ -0,0 +1 @@ " + x + "\n+" + x + "\n--- /dev/null\n+++ b/b\n@@ -0,0 +1 @@\n+b\n")
	f.ok("POST", "/api/sessions/SESSION/threads/T3/comments", fmt.Sprintf(`{"lines":%q,"suggest":%q}`, x+":1", x+"2"))
	f.inPane(state.Send{})
	f.apply(state.Update{Thread: "T3", Message: x, Comments: []state.CommentReply{{ID: "C1", Reply: x}}})
	f.inPane(state.Repeat{Thread: "T3", Comment: "C1"})
	live := f.connect(f.ref.ID, view{Thread: "T3", Sending: true}).until("Keep back").html()
	for _, page := range []string{live, f.ok("GET", "/api/sessions/SESSION/export?format=html", "")} {
		contains(t, page, "&lt;img src=x&gt;")
		lacks(t, page, "<img src=x", "\u202e")
	}
}

func TestAnExportShowsAReviewFromItsOwnSnapshots(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.put("notes.txt", "Kept.\n")
	f.reviewPatch("--- a/a.txt\n+++ b/a.txt\n@@ -1,12 +1,13 @@\n+new\n" + strings.Repeat(" near\n", 11) + " far\n")
	f.apply(state.Post{Title: "Notes", File: "notes.txt"})
	e, err := f.store.Export(f.ref)
	must(t, err)
	page, _, err := Export(state.NewStore(t.TempDir()), e, "html")
	must(t, err)
	contains(t, string(page), `class="line added">+new`, `data-from="1">Kept.`)
	lacks(t, string(page), " far\n")
}
