// Package gittest makes git repositories for tests.
package gittest

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Reporter is what a test and one case of a property share.
type Reporter interface {
	Helper()
	Fatalf(string, ...any)
	Cleanup(func())
}

// Isolate gives git a configuration of its own for the rest of the test, and returns that file's path.
func Isolate(t testing.TB) string {
	if _, err := exec.LookPath("git"); err != nil && os.Getenv("CI") == "" {
		t.Skip("git is not installed")
	}
	config := filepath.Join(t.TempDir(), "config")
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	t.Setenv("GIT_CONFIG_GLOBAL", config)
	return config
}

// Repo is a work tree. Any failure in it ends the test.
type Repo struct {
	T   Reporter
	Dir string
}

// Empty returns a new directory that is no repository yet.
func Empty(t Reporter) Repo {
	dir, err := os.MkdirTemp("", "repo")
	r := Repo{T: t}
	r.Must(err)
	t.Cleanup(func() { os.RemoveAll(dir) })
	r.Dir, err = filepath.EvalSymlinks(dir)
	r.Must(err)
	return r
}

// New returns a repository whose one commit, on main, has those files. Each name is followed by its content.
func New(t Reporter, files ...string) Repo { return Empty(t).Init(files...) }

// Init makes the directory such a repository.
func (r Repo) Init(files ...string) Repo {
	r.T.Helper()
	r.Write(files...)
	r.Git("init", "--initial-branch=main")
	r.Commit()
	return r
}

// Clone returns a clone of the repository.
func (r Repo) Clone(options ...string) Repo {
	r.T.Helper()
	clone := Empty(r.T)
	clone.Git(append([]string{"clone", "file://" + r.Dir, "."}, options...)...)
	return clone
}

// In returns the work tree at a path inside this one.
func (r Repo) In(dir string) Repo { return Repo{r.T, r.Path(dir)} }

// Path returns a file's absolute path.
func (r Repo) Path(name string) string { return filepath.Join(r.Dir, name) }

// Must ends the test at an error.
func (r Repo) Must(err error) {
	r.T.Helper()
	if err != nil {
		r.T.Fatalf("%v", err)
	}
}

// Write writes files. Each name is followed by its content.
func (r Repo) Write(files ...string) {
	r.T.Helper()
	for ; len(files) > 0; files = files[2:] {
		r.Must(os.MkdirAll(filepath.Dir(r.Path(files[0])), 0o700))
		r.Must(os.WriteFile(r.Path(files[0]), []byte(files[1]), 0o600))
	}
}

// Commit writes those files, and commits all that has changed.
func (r Repo) Commit(files ...string) {
	r.T.Helper()
	r.Write(files...)
	r.Git("add", "--all")
	r.Git("commit", "--allow-empty", "--message", "Work")
}

// Try runs git, and returns what it prints.
func (r Repo) Try(args ...string) (string, error) {
	settings := []string{"-c", "user.name=a", "-c", "user.email=a@example.com", "-c", "protocol.file.allow=always", "-c", "maintenance.auto=false", "-c", "gc.auto=0"}
	cmd := exec.Command("git", append(settings, args...)...)
	cmd.Dir = r.Dir
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + r.Dir, "GIT_CONFIG_NOSYSTEM=1"}
	out, err := cmd.CombinedOutput()
	return string(out), err
}

// Git runs git, which must succeed, and returns what it prints without the space around it.
func (r Repo) Git(args ...string) string {
	r.T.Helper()
	out, err := r.Try(args...)
	if err != nil {
		r.T.Fatalf("git %v: %v\n%s", args, err, out)
	}
	return strings.TrimSpace(out)
}
