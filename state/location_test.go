package state

import (
	"errors"
	"path/filepath"
	"reflect"
	"testing"
)

func TestTheReleasedNamesForAProjectStillWork(t *testing.T) {
	f := &fixture{t: t}
	dir, err := filepath.EvalSymlinks(t.TempDir())
	f.must(err)
	f.overwrite(filepath.Join(dir, ".git", "HEAD"), "ref: refs/heads/trunk\n")
	f.overwrite(filepath.Join(dir, "api", "a.go"), "one\ntwo\n")
	f.overwrite(filepath.Join(dir, "bin"), "\x00")

	if project, err := Project(filepath.Join(dir, "api")); project != dir || Branch(project) != "trunk" {
		t.Errorf("got the project %q on %q, and %v", project, Branch(project), err)
	}
	if _, err := Project(filepath.Join(dir, "bin")); !errors.Is(err, ErrInvalid) {
		t.Errorf("a file as the project gave %v", err)
	}
	want := &Excerpt{Path: "api/a.go", From: 2, To: 2, First: 1, Lines: []string{"one", "two"}}
	if got, err := ReadExcerpt(dir, "api/a.go:2"); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v and %v, want %+v", got, err, want)
	}
	for location, kind := range map[string]error{"api/a.go:3": ErrNotFound, "gone": ErrNotFound, "bin": ErrRefused} {
		if e, err := ReadExcerpt(dir, location); e != nil || !errors.Is(err, kind) {
			t.Errorf("%s: got %v and %v, want %v", location, e, err, kind)
		}
	}
}
