package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
)

// wrapGit puts a script in front of git. In it, $git is the real one.
func wrapGit(w *World, script string) {
	bin := w.T.TempDir()
	w.Script(filepath.Join(bin, "git"), "git='"+Need(w.T, "git")+"'\n"+script)
	w.Env = append(w.Env, "PATH="+bin+string(os.PathListSeparator)+os.Getenv("PATH"))
}

func TestAJJWorkspaceIsNotTakenForTheCheckoutAroundIt(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	w.Put("a.txt", "old\n")
	w.Commit("First")
	hash := w.Git("rev-parse", "HEAD")
	w.Put("a.txt", "new\n")
	main := w.Project
	inside, beside := filepath.Join(main, "inside"), filepath.Join(w.UserDir, "beside")
	for _, root := range []string{main, inside, beside} {
		Must(t, os.MkdirAll(filepath.Join(root, ".jj"), 0o700))
		Must(t, os.MkdirAll(filepath.Join(root, "src"), 0o700))
	}
	const advice = "jj diff --git | yourcall review -"
	for workspace, fix := range map[string]string{inside: "+old", beside: "jj show " + hash} {
		w.Project = filepath.Join(workspace, "src")
		for _, spec := range []string{"uncommitted", "staged", "branch", "HEAD"} {
			w.Fails(advice, "review", "--diff", spec)
		}
		a := w.Agent("any")
		Contains(t, a.Refused("post_threads", `{"threads":[{"title":"Changes","diff":"uncommitted"}]}`), advice)
		a.Call("post_threads", `{"threads":[{"title":"A finding"}]}`)
		Contains(t, a.Refused("update_threads", `{"threads":[{"id":"T1","commit":"HEAD"}]}`), "jj workspace", "commit_id")
		a.Call("update_threads", Object{"threads": []Object{{"id": "T1", "commit": hash}}})
		Contains(t, strings.Join(strings.Fields(w.Run("show", "T1")), " "), fix)
	}

	w.Project = main // It has both .jj and .git.
	w.Run("review", "--diff", "uncommitted")
	Contains(t, w.Run("show", "T2"), "new")
}

func TestNoHookRunsInAReviewOrForAPlan(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	w.Put("a.txt", "old\n")
	w.Commit("First")
	w.Put("a.txt", "new\n")
	w.Put("untracked.txt", "new\n")
	hooks, log := t.TempDir(), filepath.Join(t.TempDir(), "log")
	w.Write(log, "")
	// Git before 2.54 passes over the hook in the configuration, and knows only those in the folder.
	config := "[core]\nhooksPath = " + hooks + "\nfsmonitor = " + hooks + "/pre-commit\n[hook \"my.lint\"]\ncommand = " + hooks + "/pre-commit\n"
	for event := range strings.FieldsSeq("post-index-change reference-transaction pre-commit prepare-commit-msg commit-msg post-commit") {
		w.Script(filepath.Join(hooks, event), `echo "$0" >>'`+log+`'; exit 1`)
		config += "event = " + event + "\n"
	}
	w.Write(filepath.Join(w.UserDir, ".gitconfig"), config)

	w.Run("review", "--diff", "uncommitted")
	Lacks(t, w.Agent("any").Call("save_plan", `{"name":"design","content":"A plan"}`), "not committed")
	if ran := ReadFile(t, log); ran != "" {
		t.Errorf("these ran:\n%s", ran)
	}
}

func TestEveryDiffOfAnothersRepositoryNamesTheOwnership(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	w.Project += " 2"
	w.Put("a.txt", "old\n")
	w.Commit("First")
	w.Put("a.txt", "new\n")
	w.Git("add", ".")
	wrapGit(w, `GIT_CONFIG_NOSYSTEM=1 GIT_TEST_ASSUME_DIFFERENT_OWNER=1 exec "$git" "$@"`)
	remedy := "git config --global --add safe.directory '" + w.Project + "'"
	for _, spec := range []string{"uncommitted", "staged", "branch", "HEAD", "HEAD..main"} {
		w.Fails("`"+remedy+"`", "review", "--diff", spec)
	}
	shell := exec.Command("/bin/sh", "-c", remedy)
	shell.Dir, shell.Env = w.UserDir, w.Env
	Must(t, shell.Run())
	w.Run("review", "--diff", "staged")
}

func TestDoctorWantsAGitThatIsNewEnough(t *testing.T) {
	t.Parallel()
	for script, want := range map[string]string{
		"":                          "✗ git          It is not installed",
		"exit 1":                    "✗ git          `git version` gives no version",
		"echo git version 2.9.5":    "✗ git          Version 2.9 is too old",
		"echo git version 2.23.4":   "✗ git          Version 2.23 is too old",
		"echo git version 2.24.0":   "✓ git          version 2.24",
		"echo git version 3.0.0-rc": "✓ git          version 3.0",
	} {
		w := NewWorld(t)
		bin := t.TempDir()
		w.Env = append(w.Env, "PATH="+bin)
		if script != "" {
			w.Script(filepath.Join(bin, "git"), script)
		}
		out, code := w.Try("doctor")
		Contains(t, out, want)
		if fine := strings.HasPrefix(want, "✓"); fine != (code == 0) {
			t.Errorf("%q: doctor exited with %d:\n%s", script, code, out)
		}
	}
}
