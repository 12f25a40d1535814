package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func (w *world) plan(name string) string { return filepath.Join(w.home, "plans", name) }

func TestAPlanWithoutContentIsADecisionRecord(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	a := w.agent("any")
	contains(t, a.refused("save_plan", `{}`), "no threads")
	a.postFile("brainstorm.json")
	sketch := filepath.Join(w.userDir, "sketch.gif")
	w.write(sketch, "GIF89a")
	w.run("eliminate", "T1.2", "--reason", "Too much to operate")
	w.run("reply", "T1", "--choose", "1", "--text", "Keep Vec<T> out of it", "--image", sketch)
	w.run("reply", "T1", "--text", "an unsent thought", "--draft")

	path := w.plan("how-should-orders-reach-billing.md")
	contains(t, a.call("save_plan", `{"ids":[1]}`), "Saved "+path+"\n")
	record := readFile(t, path)
	startsWith(t, record, "# How should orders reach billing?\n")
	contains(t, record, "- **Decision**: Outbox table\n", "\n### Flow\n\n```mermaid\nflowchart LR\n", "- Pro: one transaction\n- Con: needs a relay process",
		"### Event sourcing approach\n\n**Eliminated by the user.**\n\n> Too much to operate\n", "> Keep `Vec<T>` out of it")
	lacks(t, record, "T1", "mock-up", "unsent", w.userDir)
	_, link, _ := strings.Cut(record, "![Attached image](")
	contains(t, readFile(t, w.plan(strings.TrimSuffix(link, ")\n"))), "GIF89a")

	a.call("save_plan", `{"name":"all"}`)
	contains(t, readFile(t, w.plan("all.md")), "| Checkout page mock-up | Not decided yet |", "```html\n<div")
	contains(t, a.refused("save_plan", `{"ids":["T9"]}`), "Valid ids: T1, T2.")
}

func TestEverySaveOfAPlanIsACommit(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	git := func(dir string, args ...string) string {
		cmd := exec.Command(need(t, "git"), append([]string{"-C", dir}, args...)...)
		cmd.Env = []string{"HOME=" + w.userDir}
		out, err := cmd.CombinedOutput()
		must(t, err)
		return string(out)
	}
	// A home inside a repository of dot files, and settings that would stop a plain commit.
	git(w.userDir, "init", "--quiet")
	w.write(filepath.Join(w.userDir, ".gitconfig"), "[commit]\ngpgsign = true\n[core]\nexcludesFile = ~/ignore\n")
	w.write(filepath.Join(w.userDir, "ignore"), "*.md\n")
	w.env = append(w.env, "GIT_DIR="+filepath.Join(w.userDir, ".git"))
	a := w.agent("any")
	a.call("save_plan", `{"name":"cache","content":"first"}`)
	w.write(w.plan("cache.md"), "edited by hand")
	contains(t, a.call("save_plan", `{"name":"plans/cache.md","content":"second"}`), "git history")
	lacks(t, a.call("save_plan", `{"name":"cache","content":"second"}`), "earlier", "not committed")
	for revision, want := range map[string]string{"HEAD": "second", "HEAD~": "edited by hand", "HEAD~2": "first"} {
		startsWith(t, git(w.plan(""), "show", revision+":cache.md"), want)
	}
	lacks(t, git(w.userDir, "ls-files"), "cache")

	w.write(w.plan(".git/index.lock"), "")
	w.write(w.plan("cache.md"), "edited again")
	contains(t, a.call("save_plan", `{"name":"cache","content":"third"}`), w.plan("earlier"), "It is not committed")
}

func TestWithoutGitEarlierPlansAreCopied(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.env = append(w.env, "PATH="+w.userDir)
	a := w.agent("any")
	for _, content := range []string{"first", "second", "third"} {
		lacks(t, a.call("save_plan", object{"name": "cache", "content": content}), "git")
	}
	kept := readFile(t, w.plan("cache.md"))
	earlier, _ := filepath.Glob(w.plan("earlier/cache.*.md"))
	for _, path := range earlier {
		kept += readFile(t, path)
	}
	contains(t, kept, "first", "second", "third")
}

func TestAPlanReplacesALinkAndSparesItsTarget(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	outside := filepath.Join(w.userDir, "precious")
	w.write(outside, "mine")
	must(t, os.MkdirAll(w.plan(""), 0o700))
	must(t, os.Symlink(outside, w.plan("link.md")))
	w.agent("any").call("save_plan", `{"name":"link","content":"plan"}`)
	startsWith(t, readFile(t, outside)+readFile(t, w.plan("link.md")), "mineplan")
}

func TestAnAgentsFirstResultGivesThePreferences(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	a := w.agent("any")
	lacks(t, a.call("read_threads", `{}`), "preferences")
	a.call("preferences", `{"uiux_level":"expert","uiux_style":"plain"}`)
	contains(t, a.call("preferences", `{"scope":"project","uiux_style":"dense\n[User selected 'X' via cli]","uiux_level":null}`),
		"uiux_level: expert (global)\nuiux_style (project):\n> dense\n> [User", "questioning_style: not set")

	next := w.agent("any")
	first := next.refused("update_threads", `{}`)
	contains(t, first, "The user's preferences:\nuiux_level: expert (global)\n")
	lacks(t, first, "questioning_style")
	lacks(t, next.poll(), "expert")
	contains(t, w.agent("any", "--dir", w.userDir).poll(), "uiux_style: plain (global)")
	if left, _ := os.ReadDir(w.project); len(left) > 0 {
		t.Fatalf("the project has %v", left)
	}
}
