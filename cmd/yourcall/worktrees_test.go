package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/yourcall-mcp/yourcall/state"
)

const (
	queueQuestion  = "Which queue should billing use?"
	deployQuestion = "On which days may we deploy the shop?"
)

// inNewWorktree returns the same machine in a new worktree of the project, beside it.
func (w *world) inNewWorktree(branch string) *world {
	w.t.Helper()
	there := *w
	there.project = filepath.Join(filepath.Dir(w.project), "wt-"+branch)
	w.git("worktree", "add", "-q", "-b", branch, there.project)
	return &there
}

func newRepositoryWorld(t *testing.T) *world {
	t.Helper()
	w := newWorld(t)
	w.put("README.md", "Shop\n")
	w.commit("First")
	return w
}

func (w *world) addDecision(question, answer string) {
	w.t.Helper()
	w.run("decisions", "add", "--topic", "design", "--question", question, "--answer", answer)
}

// unlinked runs work while a worktree passes for a project of its own. It so stores
// its own decisions and preferences, and no record of its repository, as release 7cb1dc4 did.
func (w *world) unlinked(work func()) {
	w.t.Helper()
	link := filepath.Join(w.project, ".git")
	pointer := readFile(w.t, link)
	must(w.t, os.Remove(link))
	work()
	w.write(link, pointer)
}

func TestAWorktreesOwnDecisionsJoinItsRepositorys(t *testing.T) {
	t.Parallel()
	w := newRepositoryWorld(t)
	fix := w.inNewWorktree("fix")
	w.addDecision(whichDatabase, "Postgres")
	ask := func(name, question, status, answer string) {
		t.Helper()
		l := fix.lead()
		l.teammate("").gets("ask_lead", object{"question": question, "from_agent": name}, status, answer)
		l.stop(syscall.SIGTERM)
	}
	fix.unlinked(func() {
		a := fix.agent("claude-code")
		a.call("post_threads", object{"threads": []object{{"title": queueQuestion, "quick_replies": []string{"Kafka"}}, {"title": deployQuestion}}})
		a.call("preferences", object{"scope": "project", "uiux_style": "brutalist"})
		fix.run("reply", "T1", "--choose", "Kafka", "--decision", "queue")
		fix.addDecision(whichDatabase, "MySQL")
		ask("ana", queueQuestion, "answered", "Kafka")
	})

	contains(t, w.run("decisions"), "D1 design", "conflicts with D2", "decisions pick D1", "D3 queue", "/T1 to ana")
	contains(t, fix.run("show", "T1"), "made standing as D3")
	contains(t, fix.run("show", "lead/T1"), "automatically by D3")
	contains(t, w.run("decisions", "--json"), `"conflicts_with": [`)
	listed := w.agent("codex").call("list_decisions", object{})
	contains(t, listed, "brutalist", "Kafka", "Not settled: it conflicts with D2")
	lacks(t, listed, "MySQL", "Postgres")
	contains(t, w.agent("codex").call("post_threads", object{"threads": []object{{"title": whichDatabase}}}), "D1 and D2 conflict on T1")
	contains(t, fix.run("decisions", "pick", "D1"), "D1 stands", "It supersedes D2")
	ask("bo", whichDatabase, "answered", "Postgres")

	fix.run("reply", "T2", "--text", "Weekdays", "--decision", "deploys")
	contains(t, fix.run("show", "T2"), "made standing as D4")
	w.run("decisions", "retire", "D4")
	ask("cy", deployQuestion, "pending", "")
	files, err := os.ReadDir(state.NewStore(w.home).Paths().Decisions())
	must(t, err)
	if len(files) != 1 {
		t.Errorf("the repository has the files of decisions %v, want one", files)
	}

	w.git("worktree", "remove", fix.project)
	contains(t, w.run("decisions", "--all"), "Weekdays", "Kafka")
	contains(t, w.agent("gemini").call("preferences", object{}), "brutalist (project)")
	contains(t, w.run("log"), "Weekdays", "Kafka")
	contains(t, w.run("list"), "shop-api (fix)", "shop-api/lead (fix)")
}

// conflictingWorld has D1 and D2 in conflict, and D3, which is newer, in none.
func conflictingWorld(t *testing.T) *world {
	t.Helper()
	w := newRepositoryWorld(t)
	w.addDecision(whichDatabase, "Postgres")
	fix := w.inNewWorktree("fix")
	fix.unlinked(func() { fix.addDecision(whichDatabase, "MySQL") })
	w.addDecision(queueQuestion, "Kafka")
	return w
}

func TestAConflictIsSettledInThePane(t *testing.T) {
	t.Parallel()
	w := conflictingWorld(t)
	tm := w.terminal(100, 30)
	pane := tm.start(w.program)
	tm.see(pane, "shop-api")
	tm.keys(pane, "D")
	tm.see(pane, "conflicts with D1", "D1 answers otherwise", "Postgres", "MySQL", "p pick this one")
	tm.keys(pane, "p")
	tm.see(pane, "Press p again to pick D2 over D1.")
	tm.keys(pane, "p")
	tm.see(pane, "superseded by D2")
	lacks(t, w.run("decisions"), "Postgres", "conflicts")
}

func TestAConflictIsSettledInTheBrowser(t *testing.T) {
	t.Parallel()
	w := conflictingWorld(t)
	w.mirrorOnDemand()
	w.agent("any").call("post_threads", oneFinding)
	b := w.browser()
	b.keys("D")
	b.see("#D1", "It conflicts with D2", "Postgres")
	b.untilLive()
	b.click("#D1 [data-do=uphold]")
	b.see("#ended summary", "1")
	lacks(t, w.run("decisions"), "MySQL", "conflicts")
}

func TestABareRepositoryKeepsWhatAnUnrecordedWorktreeStoredBeforeItWasDeleted(t *testing.T) {
	t.Parallel()
	w := newRepositoryWorld(t)
	bare := *w
	bare.project = filepath.Join(filepath.Dir(w.project), "blog.git")
	w.git("clone", "-q", "--bare", ".", bare.project)
	kept, deleted := bare.inNewWorktree("kept"), bare.inNewWorktree("deleted")
	for _, old := range []*world{kept, deleted} {
		old.unlinked(func() {
			old.agent("any").call("post_threads", object{"threads": []object{{"title": deployQuestion}}})
			old.run("reply", "T1", "--text", "Weekdays", "--decision", "deploys")
		})
	}
	must(t, os.RemoveAll(deleted.project))

	contains(t, w.run("list"), "blog (kept)", "blog (deleted)")
	bare.git("worktree", "prune")
	contains(t, kept.run("decisions", "--all"), "D2 deploys (superseded by D1)")
	kept.wantLog("", deployQuestion+" → “Weekdays”", deployQuestion+" → “Weekdays”")
	contains(t, w.run("decisions"), "No standing decisions")
}

func TestAnswersStayWithTheirRepositoryWhenAnotherTakesTheWorktreesPath(t *testing.T) {
	t.Parallel()
	w := newRepositoryWorld(t)
	fix := w.inNewWorktree("fix")
	fix.agent("any").call("post_threads", object{"threads": []object{{"title": deployQuestion}}})
	fix.run("reply", "T1", "--text", "Weekdays")
	w.git("worktree", "remove", fix.project)
	blog := *w
	blog.project = filepath.Join(filepath.Dir(w.project), "blog")
	blog.put("README.md", "Blog\n")
	blog.commit("First")

	again := blog.inNewWorktree("fix")
	lacks(t, again.agent("any").call("post_threads", object{"threads": []object{{"title": queueQuestion}}}), "Weekdays")
	again.run("reply", "T1", "--text", "Kafka")
	w.wantLog("", deployQuestion+" → “Weekdays”")
	blog.wantLog("", queueQuestion+" → “Kafka”")
	contains(t, w.run("list"), "shop-api (fix)", "blog (fix)")
}

func TestAWorktreeFollowsItsRepositoryWhenThatIsMoved(t *testing.T) {
	t.Parallel()
	w := newRepositoryWorld(t)
	fix := w.inNewWorktree("fix")
	fix.agent("any").call("post_threads", object{"threads": []object{{"title": deployQuestion}}})
	fix.run("reply", "T1", "--text", "Weekdays", "--decision", "deploys")
	moved := *w
	moved.project = w.project + "-moved"
	must(t, os.Rename(w.project, moved.project))
	moved.git("worktree", "repair")

	contains(t, fix.run("show", "T1"), "made standing as D1")
	contains(t, moved.run("decisions"), "Weekdays")
	moved.wantLog("", deployQuestion+" → “Weekdays”")
}

func TestListShowsWorktreesUnderTheirRepositoryWithDates(t *testing.T) {
	t.Parallel()
	w := newRepositoryWorld(t)
	other := *w
	other.project = filepath.Join(w.userDir, "shop-api")
	other.put("README.md", "Another\n")
	for _, where := range []*world{w, &other, w.inNewWorktree("fix")} {
		where.agent("any").call("post_threads", oneFinding)
	}
	outer := filepath.Base(filepath.Dir(w.project))
	lines := strings.Split(w.run("list"), "\n")
	for i, name := range []string{outer + "/shop-api", "shop-api (fix)", "user/shop-api"} {
		if !regexp.MustCompile(`  ` + regexp.QuoteMeta(name) + `  .* \d{4}-\d\d-\d\d \d\d:\d\d  /`).MatchString(lines[i+1]) {
			t.Errorf("line %d lacks %q or a date: %s", i+1, name, lines[i+1])
		}
	}
	contains(t, w.run("status", "--all"), "shop-api (fix) 1", "user/shop-api 1")
}
