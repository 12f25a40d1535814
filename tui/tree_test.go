package tui

import (
	"fmt"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/tui/internal/look"
)

var shopFiles = []string{"api/auth.go", "api/orders.go", "api/orders_test.go", "db/schema.go", "main.go"}

func shopCode(path, verb string) string {
	name := strings.NewReplacer("/", "_", ".go", "").Replace(path)
	return strings.NewReplacer("v10 = 10", verb+"_"+name+" = 1", "v11 = 11", verb+"Second = 2", "v40 = 40", verb+"Last = 3").Replace(numberedCode(60))
}

// shop is a pane of that width on a change to five files, each in two hunks.
func shop(t *testing.T, width int) *fixture {
	d := newFixture(t).resize(width, 30).git("init", "-q")
	for _, path := range shopFiles {
		d.file(path, shopCode(path, "was"))
	}
	d.git("add", ".").git("commit", "-qm", "Start")
	for _, path := range shopFiles {
		d.file(path, shopCode(path, "now"))
	}
	return d.agentDoes(state.Post{Title: "The change", Diff: "uncommitted"}).rest()
}

// rowWith checks that some row of the screen has all the texts, in that order.
func (d *fixture) rowWith(texts ...string) *fixture {
	d.t.Helper()
	for row := range strings.Lines(d.screen()) {
		found := true
		for _, text := range texts {
			_, row, found = strings.Cut(row, text)
			if !found {
				break
			}
		}
		if found {
			return d
		}
	}
	d.t.Fatalf("want a row with %q:\n%s", texts, d.screen())
	return d
}

// clickOn clicks the first of a text that is below the header.
func (d *fixture) clickOn(text string) *fixture {
	d.t.Helper()
	for y, row := range strings.Split(d.screen(), "\n") {
		if before, _, found := strings.Cut(row, text); found && y > 1 {
			d.feed(tea.MouseClickMsg{X: look.Width(before), Y: y, Button: tea.MouseLeft})
			return d.rest()
		}
	}
	d.t.Fatalf("want %q to click on:\n%s", text, d.screen())
	return d
}

func (d *fixture) restart() *fixture {
	width, height := d.Width, d.Height
	d.resting.reader.KeepPlaces()
	d.pending = nil
	return d.start(*d.Options).resize(width, height).rest()
}

func TestTheTreeStandsBesideAWideDiffAndFollowsThePerson(t *testing.T) {
	d := shop(t, 200).rowWith("5 files", "+15 −15", "│").rowWith("api/", "+9 −9").seesNo("api/orders_test.go  +3")
	d.sees("file 1 of 5").rowWith("▏", "auth.go")
	d.keys("<space><space>").sees("file 3 of 5, hunk 1 of 2").rowWith("▏", "orders_test.go")
	d.keys("}]cWhy?<enter>").sees("db/schema.go", "file 4 of 5, hunk 1 of 2").rowWith("▏", "schema.go", "┃1")
	d.keys("m").sees("file 5 of 5 · 1 read").rowWith("✓ schema.go")
}

func TestTheTreeFoldsMarksAndNarrows(t *testing.T) {
	for _, width := range []int{80, 200} {
		d := shop(t, width).keys("]jo").rowWith("▸", "auth.go")
		d.keys("hh").rowWith("▸", "api/…").seesNo(" orders.go").keys("l").sees(" orders.go")
		d.keys("/_test").sees("1 of 5").seesNo(" schema.go").keys("<enter>km").sees("1 read")
		d.keys("<esc>").rowWith("api/", "✓1/3").keys("gm").sees("3 read").rowWith("▸", "db/").keys("gm").seesNo("✓")
		d.keys("<esc>").cursorOn("var").sees("file 1 of 5, hunk 1 of 2")
		d.keys("o/schema<enter><enter>").cursorOn("▾ db/schema.go")
		d.keys("oGcSplit it.<enter>ogc").sees("this is a directory").keys("ljB").comments("main.go Split it.; api/auth.go revert")
	}
}

func TestClicksInTheTreeAndOnEitherSide(t *testing.T) {
	d := shop(t, 200).clickOn("api/").sees("api/…").clickOn("schema.go").cursorOn("▾ db/schema.go")
	d.clickOn("was_db").keys("cOld<enter>").clickOn("nowSecond").keys("cNew<enter>").comments("db/schema.go:10 (old) Old; db/schema.go:11 New")
	d.clickOn("2 Request changes").staged("T1=Request changes")
}

func TestKeysSideBySide(t *testing.T) {
	d := shop(t, 200).rowWith("10 -var was_api_auth", "│", "10 +var now_api_auth").rowWith("9  var v9", "│", "9  var v9").keys("c")
	for _, c := range [][2]string{
		{"]cx<enter>", "api/auth.go:10 x"},
		{"]hjcx<enter>", "api/auth.go:11 (old) x"},
		{"]hjjklcx<enter>", "api/auth.go:11 x"},
		{"]Jcx<enter>", "api/auth.go:10-11 x"},
		{"]hJcx<enter>", "api/auth.go:10-11 (old) x"},
		{"]hJlcx<enter>", "api/auth.go:10-11 and 10-11 (old) x"},
		{"]h]cx<enter>", "api/auth.go:40 x"},
		{"/wasLast<enter>cx<enter>", "api/auth.go:40 (old) x"},
		{"ffx<enter>", "api/auth.go:10 x"},
		{"]j|cx<enter>|", "api/auth.go:11 x"},
	} {
		d.keys("g").keys(c[0]).comments(c[1]).keys("X").comments("")
	}
	d.keys("g]j|").cursorOn("nowSecond").rowWith("11    -var wasSecond")
	d.resize(50, 30).keys("|").sees("too narrow")
}

func TestNeitherSideIsCutOffUnseen(t *testing.T) {
	long := func(word string) string { return "x := 1 // " + strings.Repeat("word ", 30) + word + "\n" }
	d := newFixture(t).resize(160, 30).file("a.go", long("BEFORE")+"last").git("init", "-q").git("add", ".").git("commit", "-qm", "Start")
	d.file("a.go", long("AFTER")+"more\nlast\n").keys("R<enter>").rowWith("BEFORE", "│", "AFTER").rowWith("No newline", "│")
	d.keys("W").seesNo("AFTER").rowWith("›│", "›").keys(strings.Repeat("l", 20)).rowWith("BEFORE", "│", "AFTER")
	equal(t, d.unsafe(), "")
}

func TestSearchLooksInAllThatAFoldedFileWouldShow(t *testing.T) {
	d := shop(t, 80).keys("ogm<esc>").keys("g/v43 ").sees("in this file").keys("<enter>").cursorOn("v43").sees("api/auth.go", "file 1 of 5")
	d.keys("/v25<enter>").sees("is not in this thread")
}

func TestThePlaceInAReviewIsKept(t *testing.T) {
	d := shop(t, 80).agentDoes(finding("Other")).rest().keys("}}}").burst("]]")
	left := func() string {
		at, _ := d.disk().Drafts.PlaceIn(d.disk().Thread("T1"))
		return fmt.Sprint(at.Path, ":", at.Line)
	}
	d.queue.Step()
	equal(t, left(), "api/orders_test.go:0")
	d.rest()
	equal(t, left(), "api/orders_test.go:40")
	equal(t, d.All().CanUndo(), false)

	d.burst("jj<esc>kj").rest().keys("c").cursorOn("v41").sees("file 3 of 5")
	d.burst("j").restart().keys("Gc").cursorOn("v42").sees("file 3 of 5")
	d.keys("<esc>k").agentDoes(state.Update{Thread: "T1", Message: "Read this first."}).rest().keys("j").sees("Read this first.")
}

func TestABranchListsItsCommitsAndOpensOne(t *testing.T) {
	d := newFixture(t).file("a.go", "package a\n").git("init", "-q").git("add", ".").git("commit", "-qm", "Start").git("checkout", "-qb", "work")
	for i := range 7 {
		d.file(fmt.Sprintf("api/f%d.go", i), "package api\n").file("notes.txt", fmt.Sprint(i))
		d.git("add", ".").git("commit", "-qm", fmt.Sprintf("Add file %d\n\nReason %[1]d.", i))
	}
	d.keys("R").sees("branch -- api/").keys("branch -- api/<enter>").sees("only api/, with 1 changed file outside", "7 commits", "Add file 6")
	d.seesNo("Add file 1").seesNo("Reason").keys("c+").sees("Add file 1", "Reason 1.")
	d.keys("jj<enter>").sees("T2", "Add file 1", "Reason 1.", "▾ api/f1.go").seesNo("f2.go").seesNo("notes.txt")
}

func TestZTakesTheWindowAndGivesItBack(t *testing.T) {
	d := shop(t, 80)
	var did []string
	d.TakeWindow = func() (func(), error) {
		did = append(did, "take")
		return func() { did = append(did, "give") }, nil
	}
	d.ShowAgent = func(state.AgentStatus) error { did = append(did, "show"); return nil }
	d.keys("]z").resize(200, 30).keys("z").resize(80, 30).cursorOn("was_api_auth").seesNo("NEEDS YOUR")
	d.keys("z").resize(200, 30).resize(80, 30) // The multiplexer's own key gives it back.
	d.keys("<esc>z").resize(200, 30).keys("t")
	equal(t, strings.Join(did, " "), "take give take take give show")

	d.TakeWindow = func() (func(), error) { return nil, nil }
	d.keys("<space>").seesNo("NEEDS YOUR").keys("z").sees("NEEDS YOUR")
}
