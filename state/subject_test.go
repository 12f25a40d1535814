package state

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestATypedNameIsAFileOfTheProjectOrElseChanges(t *testing.T) {
	f := newFixture(t)
	project := f.load().Project
	f.must(os.MkdirAll(project, 0o700))
	f.overwrite(filepath.Join(project, "plan.md"), "A plan.\n")
	subject, err := f.store.ReadNamed(f.ref, Browser, " plan.md ")
	f.must(err)
	f.equal("the title", subject.title, "plan.md")

	outside := filepath.Join(t.TempDir(), "private.md")
	f.overwrite(outside, "Private.\n")
	for name, want := range map[string]error{outside: ErrRefused, "nosuch.md": ErrNotFound} {
		if _, err := f.store.ReadNamed(f.ref, Browser, name); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", name, err, want)
		}
	}
}

func TestAnEarlierRevisionHasOnlyItsRounds(t *testing.T) {
	now := &Thread{Rev: 3, Review: Review{Rounds: []Round{{Snapshot: "first", Rev: 1}, {Snapshot: "second", Rev: 3}}}}
	for rev, want := range map[int]string{0: "second", 1: "first", 2: "first", 3: "second", 4: "second"} {
		if got := now.AtRevision(rev).Round().Snapshot; got != want {
			t.Errorf("at revision %d: got the %s round, want the %s", rev, got, want)
		}
	}
}
