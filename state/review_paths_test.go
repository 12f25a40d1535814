package state

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/yourcall-mcp/yourcall/state/diff"
	"github.com/yourcall-mcp/yourcall/state/internal/gittest"
	"github.com/yourcall-mcp/yourcall/state/lists"
)

func (f *fixture) files(id ThreadID) []*diff.File {
	return f.process().store.Texts.Source(f.ref.Project, f.thread(id), InReview).Diff.Files
}

func (f *fixture) paths(id ThreadID) []string { return mapped(f.files(id), (*diff.File).Path) }

func within(paths ...string) Post { return Post{Title: "Changes", Diff: "uncommitted", Paths: paths} }

func TestPathsTakeWhatGitTakes(t *testing.T) {
	gittest.Isolate(t)
	f, p := inRepository(t, "api/a.go", "1\n", "api/a_test.go", "2\n", "api/v2/b.go", "3\n", "web/c.js", "4\n", "web/Gone.js", "5\n",
		"[x]/d.go", "6\n", "swap", "7\n", "with space/é.md", "8\n", "docs/same.md", "9\n")
	p.Git("rm", "-q", "web/Gone.js", "swap")
	p.Commit("api/a.go", "a\n", "api/a_test.go", "b\n", "api/v2/b.go", "c\n", "web/c.js", "d\n", "[x]/d.go", "e\n", "swap/in.go", "f\n", "with space/é.md", "g\n")
	for _, c := range []struct {
		dir   string
		paths []string
	}{
		{".", []string{"api"}}, {".", []string{"api/", ":!*_test.go"}}, {".", []string{":^api"}}, {".", []string{"*.go"}},
		{".", []string{":(glob)api/*.go"}}, {".", []string{":(icase)web/gone.JS"}}, {".", []string{"swap"}}, {".", []string{"swap/"}},
		{".", []string{"with space", "./web/../web/c.js"}}, {".", []string{p.Path("api/v2")}}, {".", []string{"api", "docs"}},
		{".", []string{"with space/", ":!*_a_long_name.md"}},
		{"api", []string{"."}}, {"api", []string{"*.go", ":!v2"}}, {"api", []string{"../web"}}, {"api", []string{":/web"}},
		{"api", []string{":!*_test.go"}}, {"api", []string{":(top,exclude)web", ":/"}}, {"[x]", []string{"."}}, {"[x]", []string{"*.go"}}, {"[x]", []string{":(literal)d.go"}},
	} {
		subject, err := f.store.ReadDiff(f.ref, p.Path(c.dir), "HEAD", c.paths...)
		if err != nil {
			t.Fatalf("%v in %s: %v", c.paths, c.dir, err)
		}
		id := f.do(StartReview{subject}).Started
		want := strings.Split(strings.Trim(p.In(c.dir).Git(slices.Concat([]string{"diff", "--name-only", "-z", "HEAD~", "HEAD", "--"}, c.paths)...), "\x00"), "\x00")
		f.equal(fmt.Sprint(c.paths, " in ", c.dir), f.paths(id), fmt.Sprint(want))
		f.equal("those outside", f.thread(id).Review.Outside, fmt.Sprint(9-len(want)))
	}
}

func TestPathsHoldForLaterRoundsAndNameTheReview(t *testing.T) {
	gittest.Isolate(t)
	long := strings.Repeat("a line that stays\n", 9)
	f, p := inRepository(t, "api/a.go", "1\n", "web/b.js", "1\n", "web/old.js", long, "docs/same.md", "1\n")
	p.Git("mv", "web/old.js", "web/renamed.js")
	p.Write("api/a.go", "2\n", "api/new.go", "1\n", "web/b.js", "2\n", "web/renamed.js", long+"more\n", "web/new.js", "1\n", "web/.env", "KEY=1\n")
	f.play(within("api/", ":!*_test.go"))
	f.equal("the files", f.paths("T1"), "[api/a.go api/new.go]")
	f.equal("the header", f.thread("T1").Review.Limit(), "only api/ ':!*_test.go', with 4 changed files outside")
	f.equal("left out", f.thread("T1").Round().LeftOut, "[]")

	p.Write("api/a_test.go", "1\n", "web/b.js", "3\n")
	differs, err := f.store.Texts.Differences(f.ref.Project, f.thread("T1"))
	f.must(err)
	f.equal("drift outside", differs, "[]")
	f.play(Update{Thread: "T1", Message: "Tests."})
	f.equal("rounds, and outside", []int{f.thread("T1").LastRound(), f.thread("T1").Review.Outside}, "[1 5]")

	p.Commit("api/later.go", "1\n")
	f.equal("the same paths, spelt otherwise", f.apply(within(":^*_test.go", "./api")).Results[0].Round, "2")
	f.equal("round 2", f.paths("T1"), "[api/a.go api/later.go api/new.go]")
	p.Write("web/b.js", "4\n")
	f.equal("other paths", f.apply(within("web")).Results[0].Thread, "T2")
	f.equal("no paths", f.apply(reviewChanges).Results[0].Thread, "T3")

	f.refuses(ErrNotFound, "nosuch/ matches nothing", within("nosuch/"))
	f.refuses(ErrNotFound, "The path wbe matches nothing", within("web", "wbe"))
	f.refuses(ErrNotFound, "docs matches nothing that has changed, and the diff has 1 file outside", within("docs"))
	f.refuses(ErrInvalid, "outside the repository", within("../elsewhere"))
	f.refuses(ErrInvalid, "Invalid pathspec magic 'nope'", within(":(nope)web"))
	f.refuses(ErrInvalid, "is empty", within(" "))
	f.refuses(ErrInvalid, "Give diff too", Post{Title: "Plan", File: "docs/same.md", Paths: []string{"docs"}})
}

func TestWhatLiesOutsideThePathsTakesNoRoomAndIsNotStored(t *testing.T) {
	gittest.Isolate(t)
	f, p := inRepository(t, "api/a.go", "1\n", "big.txt", "1\n")
	p.Write("api/a.go", "2\n", "big.txt", strings.Repeat(strings.Repeat("x", 1<<10)+"\n", 17<<10))
	f.refuses(ErrTooLarge, "Limit it to some paths", reviewChanges)
	f.play(within("api"))
	stored, err := os.ReadDir(f.store.home.Contents())
	f.must(err)
	f.equal("the list and two contents", len(stored), "3")
}

func TestPathsAreTypedAsInAShell(t *testing.T) {
	gittest.Isolate(t)
	f, p := inRepository(t, "my api/a.go", "1\n", "my api/a_test.go", "1\n", "b.go", "1\n")
	p.Write("my api/a.go", "2\n", "my api/a_test.go", "2\n", "b.go", "2\n")
	for typed, want := range map[string]string{
		`branch -- 'my api/' ':!*_test.go'`: "[my api/a.go]", `-- my\ api :!*_test.go`: "[my api/a.go]", ` uncommitted --  "my api" `: "[my api/a.go my api/a_test.go]",
		"my api/": "[my api/a.go my api/a_test.go]", "branch --": "[b.go my api/a.go my api/a_test.go]",
	} {
		for _, via := range []View{Terminal, Browser} {
			subject, err := f.store.ReadNamed(f.ref, via, typed)
			f.must(err)
			f.equal(typed, f.paths(f.do(StartReview{subject}).Started), want)
		}
	}
}

func TestATurnCanBeLimitedToPaths(t *testing.T) {
	a := newTurner(t, "api/a.go", "1\n", "b.go", "1\n")
	a.works(func() { a.edits("api/a.go", "2\n"); a.edits("b.go", "2\n") })
	subject, err := a.store.ReadDiff(a.ref, a.ref.Project, "turn", "api")
	a.must(err)
	id := a.do(StartReview{subject}).Started
	a.equal("round 1", a.paths(id), "[api/a.go]")
	a.edits("api/c.go", "1\n")
	a.edits("d.go", "1\n")
	subject, err = a.process().store.Texts.ReadAgain(a.ref.Project, a.thread(id))
	a.must(err)
	a.do(NextRound{id, subject})
	a.equal("round 2", fmt.Sprint(a.paths(id), a.thread(id).Review.Outside), "[api/a.go api/c.go] 2")
}

func TestABranchListsItsOwnCommitsAndEachOpensAsAReview(t *testing.T) {
	gittest.Isolate(t)
	f, p := inRepository(t, "api/a.go", "1\n", "web/b.js", "1\n")
	commit := func(message string, files ...string) {
		p.Write(files...)
		p.Git("add", "-A")
		p.Git("commit", "-qm", message)
	}
	subjects := func(id ThreadID) []string {
		return mapped(f.thread(id).Review.Commits, func(c Commit) string { return c.Subject })
	}
	p.Git("checkout", "-qb", "work")
	commit("Check the owner\n\nAnyone could\nrefund.", "api/a.go", "2\n", "web/b.js", "2\n")
	commit("Restyle", "web/b.js", "3\n")
	f.play(Post{Title: "All", Diff: "branch"}, Post{Title: "API", Diff: "branch", Paths: []string{"api"}}, Post{Title: "Range", Diff: "HEAD~..HEAD"})
	f.equal("the lists", [][]string{subjects("T1"), subjects("T2"), subjects("T3")}, "[[Check the owner Restyle] [Check the owner] [Restyle]]")

	first := f.thread("T2").Review.Commits[0]
	f.equal("the message", first.Body, "Anyone could\nrefund.")
	subject, err := f.store.ReadCommit(f.ref, f.thread("T2"), first.Hash)
	f.must(err)
	own := f.thread(f.do(StartReview{subject}).Started)
	f.equal("its review", fmt.Sprint(own.Title, f.paths(own.ID), subjects(own.ID), own.Review.OpensCommits(), own.Asker == f.agent.id),
		first.Short()+" Check the owner in api[api/a.go] [Check the owner] false true")
	_, err = f.store.ReadCommit(f.ref, f.thread("T2"), "HEAD")
	f.equal("a commit that is not listed", err, "T2 no longer lists that commit.")

	p.Git("checkout", "-q", "main")
	commit("Upstream's", "other.go", "1\n")
	p.Git("checkout", "-q", "work")
	p.Git("rebase", "-q", "main")
	p.Git("commit", "-q", "--amend", "-m", "Restyle the page")
	f.play(Update{Thread: "T1", Message: "Rebased."})
	f.equal("after a rebase", fmt.Sprint(subjects("T1"), f.thread("T1").LastRound()), "[Check the owner Restyle the page] 1")
}

func TestAttributesSayWhatIsGenerated(t *testing.T) {
	const attributes = "gen/** linguist-generated=true\n*.pb.go linguist-generated\ngo.sum -linguist-generated\n"
	generated := func(files []*diff.File) []string {
		return mapped(lists.Where(files, func(f *diff.File) bool { return f.Generated }), (*diff.File).Path)
	}
	a := newTurner(t, ".gitattributes", attributes)
	a.works(func() {
		for _, name := range []string{"gen/x.go", "api/a.pb.go", "api/a.go", "go.sum", "yarn.lock"} {
			a.edits(name, name+"\n")
		}
	})
	const want = "[api/a.pb.go gen/x.go yarn.lock]"
	a.equal("in a turn", generated(a.files(a.own().ID)), want)
	a.equal("in the last turn alone", generated(a.store.Texts.LastTurn(a.own()).Review), want)
	a.equal("in a review", generated(a.files(a.apply(reviewChanges).Results[0].Thread)), want)
}

func TestThePlaceInAReviewIsKeptForItsRoundAlone(t *testing.T) {
	f := reviewing(t, steps)
	f.play(KeepPlace{"T1", Bookmark{Round: 1, In: InReview, Line: 5}})
	at, kept := f.load().Drafts.PlaceIn(f.thread("T1"))
	f.equal("the place", fmt.Sprint(at.Line, kept, len(f.load().Drafts.Steps)), "5 true 0")
	f.writePlan("New.\n" + steps)
	f.play(reviewPlan)
	_, kept = f.load().Drafts.PlaceIn(f.thread("T1"))
	f.equal("in the next round", kept, "false")
}

func TestABranchThatBeganBeforeItsFirstCommitListsThat(t *testing.T) {
	gittest.Isolate(t)
	f := quickFixture(t)
	p := gittest.Repo{T: t, Dir: f.ref.Project}
	p.Write("a.go", "1\n")
	p.Git("init", "-q")
	f.play(Post{Title: "All", Diff: "branch"})
	p.Git("add", "-A")
	p.Git("commit", "-qm", "Caf\xe9 first")
	f.equal("no warning", f.apply(Update{Thread: "T1", Message: "Committed."}).Results[0].Warnings, "[]")
	f.equal("the commits", len(f.thread("T1").Review.Commits), "1")
}
