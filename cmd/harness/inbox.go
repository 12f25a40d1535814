package harness

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/yourcall-mcp/yourcall/state"
)

// At returns the same machine in another directory.
func (w *World) At(dir string) *World {
	there := *w
	there.Project = dir
	return &there
}

// Worker is an agent with one question, whose choices name it.
type Worker struct {
	*Agent
	Name, Pane string
	wait       Pending
}

// FiveWorkers starts agents in three worktrees of one repository and in another project. They post
// in the order of their names, and the last two wait: e first, then d.
func (w *World) FiveWorkers(start func(at *World, client string) (*Agent, string)) []*Worker {
	w.T.Helper()
	w.Put("a.go", "package a\n")
	w.Commit("Start")
	dirs := map[string]string{"main": w.Project, "blog": filepath.Join(filepath.Dir(w.Project), "blog")}
	Must(w.T, os.Mkdir(dirs["blog"], 0o700))
	for _, branch := range []string{"fix-login", "refunds"} {
		dirs[branch] = filepath.Join(filepath.Dir(w.Project), "wt-"+branch)
		w.Git("worktree", "add", "-q", "-b", branch, dirs[branch])
	}
	var all []*Worker
	for i, place := range []string{"main", "fix-login", "refunds", "main", "blog"} {
		k := &Worker{Name: string(rune('a' + i))}
		k.Agent, k.Pane = start(w.At(dirs[place]), []string{"claude-code", "codex-mcp-client"}[i%2])
		k.Call("post_threads", Object{"threads": []Object{{
			"title": "Question of " + k.Name, "body": "# Plan\n\nThe body of " + k.Name + ".", "quick_replies": []string{"Yes " + k.Name, "No " + k.Name},
		}}})
		all = append(all, k)
	}
	store := state.NewStore(w.Home)
	for i, k := range []*Worker{all[4], all[3]} {
		k.wait = k.Start("wait_for_feedback", `{}`)
		Eventually(w.T, "the wait", func() bool {
			return len(slices.DeleteFunc(store.Agents(), func(p state.Presence) bool { return !p.Listening })) == i+1
		})
	}
	return all
}

// Gets requires that the worker's next result has that answer, once, and nobody else's.
func (k *Worker) Gets(answer string) string {
	k.T.Helper()
	var got string
	if k.wait.a != nil {
		got, k.wait = k.wait.Result().Text, Pending{}
	} else {
		got = k.Poll()
	}
	if notices := regexp.MustCompile(`\[User \w+ '([^']*)'`).FindAllStringSubmatch(got, -1); strings.Count(got, "[User") != 1 || notices[0][1] != answer+" "+k.Name {
		k.T.Fatalf("%s should get %q, and got:\n%s", k.Name, answer, got)
	}
	return got
}

func InOrder(t *testing.T, text string, parts ...string) {
	t.Helper()
	rest := text
	for _, part := range parts {
		var found bool
		if _, rest, found = strings.Cut(rest, part); !found {
			t.Fatalf("%q is missing or out of order in:\n%s", part, text)
		}
	}
}
