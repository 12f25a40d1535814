package state

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/yourcall-mcp/yourcall/state/repo"
)

// twoSpellings returns a project as the disk spells it and as the first release stored it. They are
// apart until join, which on a disk that tells them apart makes the second a link to the first.
func twoSpellings(t *testing.T, onDisk, typed string) (disk, old *fixture, join func()) {
	f, parent := newFixture(t), realTempDir(t)
	at := func(name string) *fixture {
		there := *f
		project := filepath.Join(parent, name)
		there.ref = Ref{ID: sessionID(project, ""), Project: project}
		there.agent = there.start("claude")
		return &there
	}
	disk, old = at(onDisk), at(typed)
	return disk, old, func() {
		f.must(os.MkdirAll(disk.ref.Project, 0o700))
		if _, err := os.Stat(old.ref.Project); err != nil {
			f.must(os.Symlink(disk.ref.Project, old.ref.Project))
		}
	}
}

func (f *fixture) finds(dir, name string, want Ref) {
	f.t.Helper()
	project, err := repo.Project(dir)
	f.must(err)
	got, err := f.process().store.Find(project, name)
	f.must(err)
	if got != want {
		f.t.Fatalf("the session %q in %s is %+v, want %+v", name, dir, got, want)
	}
}

func TestWhatIsStoredUnderAnotherSpellingIsFound(t *testing.T) {
	for name, spellings := range map[string][2]string{
		"case": {"Shop", "shop"}, "an accent apart": {"caf\u00e9", "cafe\u0301"}, "an accent joined": {"Cafe\u0301", "caf\u00e9"},
	} {
		t.Run(name, func(t *testing.T) {
			disk, old, join := twoSpellings(t, spellings[0], spellings[1])
			old.apply(finding("Missing index"))
			old.do(sent(choose("T1", "Fix"))...)
			old.decide(whichStore, "Postgres")
			old.must(old.store.SetPreferences(ProjectScope, old.ref.Project, map[string]string{"uiux_level": "expert"}))
			join()

			disk.finds(disk.ref.Project, "", old.ref)
			disk.finds(old.ref.Project, "", old.ref)
			disk.finds(disk.ref.Project, "new", Ref{ID: sessionID(old.ref.Project, "new"), Project: old.ref.Project, Name: "new"})
			disk.wantDecisions("D1 Postgres")
			disk.wantPreferences("expert", "", "")
			if at := disk.store.Whereabouts(old.ref.Project); at.Worktree || at.Repository != disk.ref.Project {
				t.Errorf("the other spelling is taken for %+v", at)
			}

			// A change under either spelling holds under both.
			old.decide(whichQueue, "Kafka")
			disk.wantDecisions("D1 Postgres", "D2 Kafka")
			disk.must(disk.store.SetPreferences(ProjectScope, disk.ref.Project, map[string]string{"uiux_level": "novice"}))
			old.wantPreferences("novice", "", "")

			old.must(os.WriteFile(filepath.Join(disk.ref.Project, "plan.md"), []byte("# Plan\n"), 0o600))
			subject, err := ReadFile(old.ref.Project, filepath.Join(disk.ref.Project, "plan.md"))
			old.must(err)
			started := old.do(StartReview{Subject: subject}).Started
			old.equal("the document", old.thread(started).Review.File, "plan.md")
		})
	}
}

func TestTwoSpellingsThatWereTwoProjectsLoseNothing(t *testing.T) {
	disk, old, join := twoSpellings(t, "Shop", "shop")
	disk.apply(finding("Here"))
	old.apply(finding("There"))
	billing := old.named("billing")
	billing.apply(finding("Only there"))
	disk.decide(whichStore, "Postgres")
	old.decide(whichQueue, "Kafka")
	join()

	disk.finds(old.ref.Project, "", disk.ref)
	disk.finds(disk.ref.Project, old.ref.ID, old.ref)
	disk.finds(disk.ref.Project, "billing", billing.ref)
	disk.wantDecisions("D1 Postgres", "D2 Kafka")
	old.wantDecisions("D1 Postgres", "D2 Kafka")
}

func TestDirectoriesThatOnlyReadAlikeStayTwoProjects(t *testing.T) {
	disk, old, _ := twoSpellings(t, "Shop", "shop")
	disk.must(os.Mkdir(disk.ref.Project, 0o700))
	if err := os.Mkdir(old.ref.Project, 0o700); err != nil {
		t.Skip("skipped: this disk ignores letter case")
	}
	old.apply(finding("There"))
	old.decide(whichStore, "Postgres")
	disk.finds(disk.ref.Project, "", disk.ref)
	disk.wantDecisions()
}

func TestAPathThatIsNotUTF8IsFoundAgainAmongThoseThatReadAlike(t *testing.T) {
	above := filepath.Join(t.TempDir(), `a[1]*?\`)
	for _, name := range []string{"caf\xe8", "caf\xe9"} {
		project := filepath.Join(above, name, "app")
		if err := os.MkdirAll(project, 0o700); err != nil {
			t.Skip("This disk takes only UTF-8:", err)
		}
		stored := Ref{ID: sessionID(project, ""), Project: asStored(project)}
		if got := stored.exactProject(); got != project {
			t.Errorf("got %q, want %q", got, project)
		}
	}
}
