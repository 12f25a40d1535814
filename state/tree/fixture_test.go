package tree

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/yourcall-mcp/yourcall/state/diff"
	"github.com/yourcall-mcp/yourcall/state/internal/gittest"
	"github.com/yourcall-mcp/yourcall/state/repo"
)

func committed(t *testing.T, files ...string) gittest.Repo {
	gittest.Isolate(t)
	return gittest.New(t, files...)
}

func numbered(count int) string {
	var lines strings.Builder
	for n := range count {
		fmt.Fprintf(&lines, "line %d\n", n+1)
	}
	return lines.String()
}

// review takes the rounds of one diff.
type review struct {
	t     *testing.T
	dir   string
	spec  string
	store *Store
	scope repo.Scope
	// before is the round before the last.
	before, last *State
}

func reviewed(t *testing.T, r gittest.Repo, spec string) *review {
	t.Helper()
	return (&review{t: t, dir: r.Dir, spec: spec, store: &Store{t.TempDir()}}).next()
}

func (r *review) resolve() (repo.Scope, error) {
	scope, err := repo.Resolve(r.dir, r.spec)
	if err == nil && r.last != nil {
		return scope.Continuing(r.scope.Start)
	}
	return scope, err
}

func (r *review) try() (*State, error) {
	scope, err := r.resolve()
	if err != nil {
		return nil, err
	}
	r.scope = scope
	return r.store.Take(scope, r.last)
}

// next takes a round and reads it back from the store. It checks that this changed nothing in the project, and left no temporary file.
func (r *review) next() *review {
	r.t.Helper()
	temporary := r.t.TempDir()
	r.t.Setenv("TMPDIR", temporary)
	before := fingerprints(r.t, r.dir)
	state, err := r.try()
	if err == nil {
		err = state.Save()
	}
	if err != nil {
		r.t.Fatal(err)
	}
	for path, now := range fingerprints(r.t, r.dir) {
		if before[path] != now {
			r.t.Errorf("%s wrote %s", r.spec, path)
		}
	}
	if left, _ := os.ReadDir(temporary); len(left) > 0 {
		r.t.Errorf("%s left %v", r.spec, left)
	}
	r.before, r.last = r.last, r.store.Load(state.Name())
	return r.differs()
}

// fingerprints returns the time and the content's hash of everything under dir.
func fingerprints(t *testing.T, dir string) map[string]string {
	prints := map[string]string{}
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, _ error) error {
		info, err := entry.Info()
		if err != nil {
			return err
		}
		var content []byte
		if info.Mode().IsRegular() {
			content, _ = os.ReadFile(path) // Some tests make a file unreadable.
		}
		prints[path] = fmt.Sprint(info.ModTime(), sha256.Sum256(content))
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return prints
}

func (r *review) expect(what string, got, want []string) *review {
	r.t.Helper()
	if !slices.Equal(got, want) {
		r.t.Errorf("%s of %s:\n got %q\nwant %q", what, r.spec, got, want)
	}
	return r
}

// summed gives lines such as "a.go +2 -1 new". It checks that the counts are those of the lines.
func (r *review) summed(files []*diff.File) (lines []string) {
	r.t.Helper()
	for _, f := range files {
		counts := map[diff.Kind]int{}
		for l := range (&diff.Diff{Files: []*diff.File{f}}).Lines() {
			counts[l.Kind]++
		}
		if counts[diff.Added] != f.Added || counts[diff.Removed] != f.Removed {
			r.t.Errorf("%s has the lines %v, and counts +%d -%d", f.Path(), counts, f.Added, f.Removed)
		}
		lines = append(lines, strings.TrimSpace(fmt.Sprintf("%s +%d -%d %s", f.Title(), f.Added, f.Removed, f.Remark())))
	}
	return lines
}

func (r *review) shows(want ...string) *review {
	r.t.Helper()
	files, _ := r.last.Diff()
	return r.expect("the files", r.summed(files), want)
}

func (r *review) changed(want ...string) *review {
	r.t.Helper()
	return r.expect("what changed", r.summed(Compare(r.before, r.last)), want)
}

func (r *review) leavesOut(want ...string) *review {
	r.t.Helper()
	var got []string
	for _, l := range r.last.LeftOut {
		got = append(got, l.String())
	}
	return r.expect("what is left out", got, want)
}

func (r *review) differs(want ...string) *review {
	r.t.Helper()
	scope, err := r.resolve()
	var got []string
	if err == nil {
		got, err = r.last.Differences(scope)
	}
	if err != nil {
		r.t.Fatal(err)
	}
	return r.expect("the differences", got, want)
}

// stored returns all that the store holds, unpacked.
func (r *review) stored() string {
	var all strings.Builder
	entries, _ := os.ReadDir(r.store.Dir)
	for _, e := range entries {
		content, whole := r.store.Content(e.Name())
		if !whole {
			r.t.Errorf("%s is damaged", e.Name())
		}
		all.WriteString(content)
	}
	return all.String()
}

func (r *review) patch() (patch string) {
	files, _ := r.last.Diff()
	for _, f := range files {
		patch += f.Excerpt(3, nil)
	}
	return patch
}
