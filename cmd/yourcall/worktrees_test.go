package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
	"github.com/yourcall-mcp/yourcall/state"
)

func TestAWorktreesOwnDecisionsJoinItsRepositorys(t *testing.T) {
	t.Parallel()
	w := NewRepositoryWorld(t)
	fix := w.InNewWorktree("fix")
	w.AddDecision(WhichDatabase, "Postgres")
	ask := func(name, question, status, answer string) {
		t.Helper()
		l := fix.Lead()
		l.Teammate("").Gets("ask_lead", Object{"question": question, "from_agent": name}, status, answer)
		l.Stop(syscall.SIGTERM)
	}
	fix.Unlinked(func() {
		a := fix.Agent("claude-code")
		a.Call("post_threads", Object{"threads": []Object{{"title": QueueQuestion, "quick_replies": []string{"Kafka"}}, {"title": DeployQuestion}}})
		a.Call("preferences", Object{"scope": "project", "uiux_style": "brutalist"})
		fix.Run("reply", "T1", "--choose", "Kafka", "--decision", "queue")
		fix.AddDecision(WhichDatabase, "MySQL")
		ask("ana", QueueQuestion, "answered", "Kafka")
	})

	Contains(t, w.Run("decisions"), "D1 design", "conflicts with D2", "decisions pick D1", "D3 queue", "/T1 to ana")
	Contains(t, fix.Run("show", "T1"), "made a standing decision, D3")
	Contains(t, fix.Run("show", "lead/T1"), "automatically by D3")
	Contains(t, w.Run("decisions", "--json"), `"conflicts_with": [`)
	listed := w.Agent("codex").Call("list_decisions", Object{})
	Contains(t, listed, "brutalist", "Kafka", "Not settled: it conflicts with D2")
	Lacks(t, listed, "MySQL", "Postgres")
	Contains(t, w.Agent("codex").Call("post_threads", Object{"threads": []Object{{"title": WhichDatabase}}}), "D1 and D2 conflict on T1")
	Contains(t, fix.Run("decisions", "pick", "D1"), "D1 stands", "It supersedes D2")
	ask("bo", WhichDatabase, "answered", "Postgres")

	fix.Run("reply", "T2", "--text", "Weekdays", "--decision", "deploys")
	Contains(t, fix.Run("show", "T2"), "made a standing decision, D4")
	w.Run("decisions", "retire", "D4")
	ask("cy", DeployQuestion, "pending", "")
	files, err := os.ReadDir(state.NewStore(w.Home).Paths().Decisions())
	Must(t, err)
	if len(files) != 1 {
		t.Errorf("the repository has the files of decisions %v, want one", files)
	}

	w.Git("worktree", "remove", fix.Project)
	Contains(t, w.Run("decisions", "--all"), "Weekdays", "Kafka")
	Contains(t, w.Agent("gemini").Call("preferences", Object{}), "brutalist (project)")
	Contains(t, w.Run("log"), "Weekdays", "Kafka")
	Contains(t, w.Run("list"), "shop-api (fix)", "shop-api/lead (fix)")
}

func TestABareRepositoryKeepsWhatAnUnrecordedWorktreeStoredBeforeItWasDeleted(t *testing.T) {
	t.Parallel()
	w := NewRepositoryWorld(t)
	bare := *w
	bare.Project = filepath.Join(filepath.Dir(w.Project), "blog.git")
	w.Git("clone", "-q", "--bare", ".", bare.Project)
	kept, deleted := bare.InNewWorktree("kept"), bare.InNewWorktree("deleted")
	for _, old := range []*World{kept, deleted} {
		old.Unlinked(func() {
			old.Agent("any").Call("post_threads", Object{"threads": []Object{{"title": DeployQuestion}}})
			old.Run("reply", "T1", "--text", "Weekdays", "--decision", "deploys")
		})
	}
	Must(t, os.RemoveAll(deleted.Project))

	Contains(t, w.Run("list"), "blog (kept)", "blog (deleted)")
	bare.Git("worktree", "prune")
	Contains(t, kept.Run("decisions", "--all"), "D2 deploys (superseded by D1)")
	wantLog(kept, "", DeployQuestion+" → “Weekdays”", DeployQuestion+" → “Weekdays”")
	Contains(t, w.Run("decisions"), "No standing decisions")
}

func TestAnswersStayWithTheirRepositoryWhenAnotherTakesTheWorktreesPath(t *testing.T) {
	t.Parallel()
	w := NewRepositoryWorld(t)
	fix := w.InNewWorktree("fix")
	fix.Agent("any").Call("post_threads", Object{"threads": []Object{{"title": DeployQuestion}}})
	fix.Run("reply", "T1", "--text", "Weekdays")
	w.Git("worktree", "remove", fix.Project)
	blog := *w
	blog.Project = filepath.Join(filepath.Dir(w.Project), "blog")
	blog.Put("README.md", "Blog\n")
	blog.Commit("First")

	again := blog.InNewWorktree("fix")
	Lacks(t, again.Agent("any").Call("post_threads", Object{"threads": []Object{{"title": QueueQuestion}}}), "Weekdays")
	again.Run("reply", "T1", "--text", "Kafka")
	wantLog(w, "", DeployQuestion+" → “Weekdays”")
	wantLog(&blog, "", QueueQuestion+" → “Kafka”")
	Contains(t, w.Run("list"), "shop-api (fix)", "blog (fix)")
}

func TestAWorktreeFollowsItsRepositoryWhenThatIsMoved(t *testing.T) {
	t.Parallel()
	w := NewRepositoryWorld(t)
	fix := w.InNewWorktree("fix")
	fix.Agent("any").Call("post_threads", Object{"threads": []Object{{"title": DeployQuestion}}})
	fix.Run("reply", "T1", "--text", "Weekdays", "--decision", "deploys")
	moved := *w
	moved.Project = w.Project + "-moved"
	Must(t, os.Rename(w.Project, moved.Project))
	moved.Git("worktree", "repair")

	Contains(t, fix.Run("show", "T1"), "made a standing decision, D1")
	Contains(t, moved.Run("decisions"), "Weekdays")
	wantLog(&moved, "", DeployQuestion+" → “Weekdays”")
}

func TestListShowsWorktreesUnderTheirRepositoryWithDates(t *testing.T) {
	t.Parallel()
	w := NewRepositoryWorld(t)
	other := *w
	other.Project = filepath.Join(w.UserDir, "shop-api")
	other.Put("README.md", "Another\n")
	for _, where := range []*World{w, &other, w.InNewWorktree("fix")} {
		where.Agent("any").Call("post_threads", OneFinding)
	}
	outer := filepath.Base(filepath.Dir(w.Project))
	lines := strings.Split(w.Run("list"), "\n")
	for i, name := range []string{outer + "/shop-api", "shop-api (fix)", "user/shop-api"} {
		if !regexp.MustCompile(`  ` + regexp.QuoteMeta(name) + `  .* \d{4}-\d\d-\d\d \d\d:\d\d  /`).MatchString(lines[i+1]) {
			t.Errorf("line %d lacks %q or a date: %s", i+1, name, lines[i+1])
		}
	}
	Contains(t, w.Run("status", "--all"), "shop-api (fix) 1", "user/shop-api 1")
}
