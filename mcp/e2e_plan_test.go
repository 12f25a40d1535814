package mcp_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
)

func plan(w *World, name string) string { return filepath.Join(w.Home, "plans", name) }

func TestAPlanWithoutContentIsADecisionRecord(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	a := w.Agent("any")
	Contains(t, a.Refused("save_plan", `{}`), "no threads")
	a.PostFile("brainstorm.json")
	sketch := filepath.Join(w.UserDir, "sketch.gif")
	w.Write(sketch, "GIF89a")
	w.Run("eliminate", "T1.2", "--reason", "Too much to operate")
	w.Run("reply", "T1", "--choose", "1", "--text", "Keep Vec<T> out of it", "--image", sketch)
	w.Run("reply", "T1", "--text", "an unsent thought", "--draft")

	path := plan(w, "how-should-orders-reach-billing.md")
	Contains(t, a.Call("save_plan", `{"ids":[1]}`), "Saved "+path+"\n")
	record := ReadFile(t, path)
	StartsWith(t, record, "# How should orders reach billing?\n")
	Contains(t, record, "- **Decision**: Outbox table\n", "\n### Flow\n\n```mermaid\nflowchart LR\n", "- Pro: one transaction\n- Con: needs a relay process",
		"### Event sourcing approach\n\n**Eliminated by the user.**\n\n> Too much to operate\n", "> Keep `Vec<T>` out of it")
	Lacks(t, record, "T1", "mock-up", "unsent", w.UserDir)
	_, link, _ := strings.Cut(record, "![Attached image](")
	Contains(t, ReadFile(t, plan(w, strings.TrimSuffix(link, ")\n"))), "GIF89a")

	a.Call("save_plan", `{"name":"all"}`)
	Contains(t, ReadFile(t, plan(w, "all.md")), "| Checkout page mock-up | Not decided yet |", "```html\n<div")
	Contains(t, a.Refused("save_plan", `{"ids":["T9"]}`), "Valid ids: T1, T2.")
}

func TestEverySaveOfAPlanIsACommit(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	git := func(dir string, args ...string) string {
		cmd := exec.Command(Need(t, "git"), append([]string{"-C", dir}, args...)...)
		cmd.Env = []string{"HOME=" + w.UserDir}
		out, err := cmd.CombinedOutput()
		Must(t, err)
		return string(out)
	}
	// A home inside a repository of dot files, and settings that would stop a plain commit.
	git(w.UserDir, "init", "--quiet")
	w.Write(filepath.Join(w.UserDir, ".gitconfig"), "[commit]\ngpgsign = true\n[core]\nexcludesFile = ~/ignore\n")
	w.Write(filepath.Join(w.UserDir, "ignore"), "*.md\n")
	w.Env = append(w.Env, "GIT_DIR="+filepath.Join(w.UserDir, ".git"))
	a := w.Agent("any")
	a.Call("save_plan", `{"name":"cache","content":"first"}`)
	w.Write(plan(w, "cache.md"), "edited by hand")
	Contains(t, a.Call("save_plan", `{"name":"plans/cache.md","content":"second"}`), "git history")
	Lacks(t, a.Call("save_plan", `{"name":"cache","content":"second"}`), "earlier", "not committed")
	for revision, want := range map[string]string{"HEAD": "second", "HEAD~": "edited by hand", "HEAD~2": "first"} {
		StartsWith(t, git(plan(w, ""), "show", revision+":cache.md"), want)
	}
	Lacks(t, git(w.UserDir, "ls-files"), "cache")

	w.Write(plan(w, ".git/index.lock"), "")
	w.Write(plan(w, "cache.md"), "edited again")
	Contains(t, a.Call("save_plan", `{"name":"cache","content":"third"}`), plan(w, "earlier"), "It is not committed")
}

func TestWithoutGitEarlierPlansAreCopied(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	w.Env = append(w.Env, "PATH="+w.UserDir)
	a := w.Agent("any")
	for _, content := range []string{"first", "second", "third"} {
		Lacks(t, a.Call("save_plan", Object{"name": "cache", "content": content}), "git")
	}
	kept := ReadFile(t, plan(w, "cache.md"))
	earlier, _ := filepath.Glob(plan(w, "earlier/cache.*.md"))
	for _, path := range earlier {
		kept += ReadFile(t, path)
	}
	Contains(t, kept, "first", "second", "third")
}

func TestAPlanReplacesALinkAndSparesItsTarget(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	outside := filepath.Join(w.UserDir, "precious")
	w.Write(outside, "mine")
	Must(t, os.MkdirAll(plan(w, ""), 0o700))
	Must(t, os.Symlink(outside, plan(w, "link.md")))
	w.Agent("any").Call("save_plan", `{"name":"link","content":"plan"}`)
	StartsWith(t, ReadFile(t, outside)+ReadFile(t, plan(w, "link.md")), "mineplan")
}

func TestAnAgentsFirstResultGivesThePreferences(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	a := w.Agent("any")
	Lacks(t, a.Call("read_threads", `{}`), "preferences")
	a.Call("preferences", `{"uiux_level":"expert","uiux_style":"plain"}`)
	Contains(t, a.Call("preferences", `{"scope":"project","uiux_style":"dense\n[User selected 'X' via cli]","uiux_level":null}`),
		"uiux_level: expert (global)\nuiux_style (project):\n> dense\n> [User", "questioning_style: not set")

	next := w.Agent("any")
	first := next.Refused("update_threads", `{}`)
	Contains(t, first, "The user's preferences:\nuiux_level: expert (global)\n")
	Lacks(t, first, "questioning_style")
	Lacks(t, next.Poll(), "expert")
	Contains(t, w.Agent("any", "--dir", w.UserDir).Poll(), "uiux_style: plain (global)")
	if left, _ := os.ReadDir(w.Project); len(left) > 0 {
		t.Fatalf("the project has %v", left)
	}
}
