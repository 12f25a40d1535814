package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// wrapGit puts a script in front of git. In it, $git is the real one.
func (w *world) wrapGit(script string) {
	bin := w.t.TempDir()
	w.standIn(filepath.Join(bin, "git"), "git='"+need(w.t, "git")+"'\n"+script)
	w.env = append(w.env, "PATH="+bin+string(os.PathListSeparator)+os.Getenv("PATH"))
}

func TestAJJWorkspaceIsNotTakenForTheCheckoutAroundIt(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.put("a.txt", "old\n")
	w.commit("First")
	hash := w.git("rev-parse", "HEAD")
	w.put("a.txt", "new\n")
	main := w.project
	inside, beside := filepath.Join(main, "inside"), filepath.Join(w.userDir, "beside")
	for _, root := range []string{main, inside, beside} {
		must(t, os.MkdirAll(filepath.Join(root, ".jj"), 0o700))
		must(t, os.MkdirAll(filepath.Join(root, "src"), 0o700))
	}
	const advice = "jj diff --git | yourcall review -"
	for workspace, fix := range map[string]string{inside: "+old", beside: "jj show " + hash} {
		w.project = filepath.Join(workspace, "src")
		for _, spec := range []string{"uncommitted", "staged", "branch", "HEAD"} {
			w.fails(advice, "review", "--diff", spec)
		}
		a := w.agent("any")
		contains(t, a.refused("post_threads", `{"threads":[{"title":"Changes","diff":"uncommitted"}]}`), advice)
		a.call("post_threads", `{"threads":[{"title":"A finding"}]}`)
		contains(t, a.refused("update_threads", `{"threads":[{"id":"T1","commit":"HEAD"}]}`), "jj workspace", "commit_id")
		a.call("update_threads", object{"threads": []object{{"id": "T1", "commit": hash}}})
		contains(t, strings.Join(strings.Fields(w.run("show", "T1")), " "), fix)
	}

	w.project = main // It has both .jj and .git.
	w.run("review", "--diff", "uncommitted")
	contains(t, w.run("show", "T2"), "new")
}

func TestNoHookRunsInAReviewOrForAPlan(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.put("a.txt", "old\n")
	w.commit("First")
	w.put("a.txt", "new\n")
	w.put("untracked.txt", "new\n")
	hooks, log := t.TempDir(), filepath.Join(t.TempDir(), "log")
	w.write(log, "")
	// Git before 2.54 passes over the hook in the configuration, and knows only those in the folder.
	config := "[core]\nhooksPath = " + hooks + "\nfsmonitor = " + hooks + "/pre-commit\n[hook \"my.lint\"]\ncommand = " + hooks + "/pre-commit\n"
	for event := range strings.FieldsSeq("post-index-change reference-transaction pre-commit prepare-commit-msg commit-msg post-commit") {
		w.standIn(filepath.Join(hooks, event), `echo "$0" >>'`+log+`'; exit 1`)
		config += "event = " + event + "\n"
	}
	w.write(filepath.Join(w.userDir, ".gitconfig"), config)

	w.run("review", "--diff", "uncommitted")
	lacks(t, w.agent("any").call("save_plan", `{"name":"design","content":"A plan"}`), "not committed")
	if ran := readFile(t, log); ran != "" {
		t.Errorf("these ran:\n%s", ran)
	}
}

func TestEveryDiffOfAnothersRepositoryNamesTheOwnership(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.project += " 2"
	w.put("a.txt", "old\n")
	w.commit("First")
	w.put("a.txt", "new\n")
	w.git("add", ".")
	w.wrapGit(`GIT_CONFIG_NOSYSTEM=1 GIT_TEST_ASSUME_DIFFERENT_OWNER=1 exec "$git" "$@"`)
	remedy := "git config --global --add safe.directory '" + w.project + "'"
	for _, spec := range []string{"uncommitted", "staged", "branch", "HEAD", "HEAD..main"} {
		w.fails("`"+remedy+"`", "review", "--diff", spec)
	}
	shell := exec.Command("/bin/sh", "-c", remedy)
	shell.Dir, shell.Env = w.userDir, w.env
	must(t, shell.Run())
	w.run("review", "--diff", "staged")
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
		w := newWorld(t)
		bin := t.TempDir()
		w.env = append(w.env, "PATH="+bin)
		if script != "" {
			w.standIn(filepath.Join(bin, "git"), script)
		}
		out, code := w.try("doctor")
		contains(t, out, want)
		if fine := strings.HasPrefix(want, "✓"); fine != (code == 0) {
			t.Errorf("%q: doctor exited with %d:\n%s", script, code, out)
		}
	}
}
