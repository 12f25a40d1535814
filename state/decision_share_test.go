package state

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

const (
	whichStore = "Which database should a new service use?"
	whichQueue = "Which queue should billing use?"
	whenDeploy = "On which days may we deploy the shop?"
)

// apart is a repository and a directory that is not yet its worktree, and so keeps files as release 7cb1dc4 did.
type apart struct {
	*fixture
	wt *fixture
}

func newApart(t *testing.T) apart {
	f := newFixture(t)
	src := realTempDir(t)
	at := func(name string) *fixture {
		there := *f
		there.ref = TeamSession(filepath.Join(src, name))
		f.must(os.Mkdir(there.ref.Project, 0o700))
		return &there
	}
	return apart{at("shop"), at("shop-fix")}
}

func (a apart) join(t *testing.T) { addWorktree(t, a.ref.Project, a.wt.ref.Project, "fix") }

// wantDecisions takes each as "D1 Postgres", with ">D2" if it is superseded and "!D2" if it conflicts.
func (f *fixture) wantDecisions(want ...string) {
	f.t.Helper()
	all, err := f.process().store.Decisions(f.ref.Project)
	f.must(err)
	var got []string
	for _, d := range all {
		line := fmt.Sprintf("%s %s", d.ID, d.Answer)
		if !d.Standing() {
			line += " >" + string(d.SupersededBy)
		} else if len(d.Conflicts) > 0 {
			line += " !" + d.Rivals()
		}
		got = append(got, line)
	}
	if !slices.Equal(got, want) {
		f.t.Fatalf("decisions:\n got %q\nwant %q", got, want)
	}
}

// withReferences gives the repository one decision, and the worktree three, with a reference of every kind to its D1.
func withReferences(t *testing.T) apart {
	a := newApart(t)
	a.decide(whichStore, "Postgres")
	a.wt.decide(whichQueue, "Kafka")
	cited := Citation{Decision: "D1", Answer: "Kafka"}
	thread := func(n int) *Thread {
		return &Thread{
			ID: threadID(n), Title: "Queue?", Status: Open, Turn: PersonSide, Questions: []Question{{ID: "q"}},
			Team: Team{Automatic: cited, Suggested: cited, Followed: cited}, QuickReplies: []string{"Follow D1"},
			Messages: []Message{{By: PersonSide, Choices: []string{"Follow D1"}, Decision: "D1"}, {By: PersonSide, Decision: "D3"}},
		}
	}
	session := &Session{Format: presentFormat, Ref: a.wt.ref, Created: time.Now(), Threads: []*Thread{thread(2)}, LastThread: 2, Archived: 1}
	paths, name := a.store.Paths(), a.wt.ref.ID+".json"
	for path, file := range map[string]document{
		paths.Archive(name): session, paths.Backups(name): session,
		paths.Volume(a.wt.ref.ID, 0): &volume{Format: presentFormat, Threads: []*Thread{thread(1)}},
		paths.Drafts(name): &Drafts{
			Format: presentFormat, Threads: map[ThreadID]*Draft{"T2": {ID: "d", Choices: []string{"Follow D1"}}},
			Jottings: map[string]string{"D1 answer": "Kaf"}, Steps: []step{{Picks: []pick{{Thread: "T2", Choices: []string{"Follow D1"}}}}},
		},
	} {
		a.must(encode(file, func(data []byte) error { return WriteFile(path, data, 0o600) }))
	}
	a.wt.decide(whichQueue, "NATS")
	a.wt.decide(whenDeploy, "Weekdays")
	a.join(t)
	return a
}

// homeFiles returns the text of the JSON files, by path.
func (f *fixture) homeFiles() map[string]string {
	files := map[string]string{}
	for _, pattern := range []string{"*/*.json", "*/*/*.json"} {
		paths, err := filepath.Glob(filepath.Join(f.store.Home(), pattern))
		f.must(err)
		for _, path := range paths {
			files[path] = content(path)
		}
	}
	return files
}

var merged = []string{"D1 Postgres", "D2 NATS", "D3 Weekdays", "D4 Kafka >D2"}

func TestClashingIdsAreRenumberedAndReferencesFollow(t *testing.T) {
	a := withReferences(t)
	before := a.homeFiles()
	a.wantDecisions(merged...)
	a.wt.wantDecisions(merged...)
	for path, old := range before {
		if got, want := content(path), strings.ReplaceAll(old, "D1", "D4"); !strings.HasPrefix(path, a.store.Paths().Decisions()) && got != want {
			t.Errorf("%s:\n got %s\nwant %s", path, got, want)
		}
	}
	a.equal("the worktree's file", content(a.store.decisionsPath(a.wt.ref.Project)), "")
	b, err := a.store.readDecisions(a.ref.Project)
	a.must(err)
	if _, now := b.lineage("D4"); now.ID != "D2" {
		t.Errorf("D4 leads to %s", now.ID)
	}
}

func TestAMergeThatIsCutShortAnywhereIsFinishedByTheNext(t *testing.T) {
	a := withReferences(t)
	before := a.homeFiles()
	a.wantDecisions(merged...)
	after := a.homeFiles()
	paths, name := a.store.Paths(), a.wt.ref.ID+".json"
	writes := []string{
		a.store.decisionsPath(a.ref.Project), paths.Archive(name), paths.Backups(name),
		paths.Volume(a.wt.ref.ID, 0), paths.Drafts(name), a.store.decisionsPath(a.wt.ref.Project),
	}
	for done := range writes {
		for _, path := range writes[done:] {
			a.must(WriteFile(path, []byte(before[path]), 0o600))
		}
		a.wt.wantDecisions(merged...)
		if got := a.homeFiles(); !maps.Equal(got, after) {
			t.Fatalf("after %d writes:\n got %v\nwant %v", done, got, after)
		}
	}
}

func TestAWorktreeWhoseMergeFailsNeverChangesTheWrongDecision(t *testing.T) {
	a := withReferences(t)
	blocker := a.store.Paths().Drafts(a.wt.ref.ID + ".json.tmp")
	a.must(os.Mkdir(blocker, 0o700))
	if _, err := a.store.Do(a.wt.ref, CLI, Retire{"D1"}); err == nil {
		t.Error("D1 was retired while it meant two decisions")
	}
	a.must(os.Remove(blocker))
	a.wt.wantDecisions(merged...)
}

func TestDecisionsThatConflictAnswerNothingUntilOneIsPicked(t *testing.T) {
	for name, settle := range map[string]func(a apart){
		"picking":         func(a apart) { a.do(Uphold{"D3"}) },
		"retiring":        func(a apart) { a.do(Retire{"D1"}) },
		"deciding it too": func(a apart) { a.decide(whichStore, "MySQL") },
	} {
		t.Run(name, func(t *testing.T) {
			a := newApart(t)
			a.decide(whichStore, "Postgres")
			a.decide(whichQueue, "Kafka")
			a.wt.decide(whichStore, "MySQL")
			a.wt.decide(whichQueue, "kafka.")
			a.join(t)
			a.wantDecisions("D1 Postgres !D3", "D2 Kafka", "D3 MySQL !D1", "D4 kafka. >D2")
			desk, err := a.store.OpenDesk(a.wt.ref.Project)
			a.must(err)
			defer desk.Close()
			answer := func(name, question string) string {
				asked, err := desk.Ask(from(name, question))
				a.must(err)
				r, err := desk.Await(t.Context(), asked.ID, 0, nil)
				a.must(err)
				return r.Answer
			}
			a.equal("in conflict", answer("ana", whichStore), "")
			a.equal("suggested", a.wt.thread("T1").Team.Suggested.Decision, "")
			a.equal("in agreement", answer("ana", whichQueue), "Kafka")
			settle(a)
			a.equal("once it is settled", answer("bo", whichStore), "MySQL")
			if _, err := a.store.Do(a.ref, CLI, Uphold{"D3"}); err == nil {
				t.Error("there was still something to pick")
			}
		})
	}
}

func TestWhatAWorktreeHeldOutlivesIt(t *testing.T) {
	forget := func(a apart) { a.must(os.RemoveAll(filepath.Join(a.ref.Project, ".git", "worktrees"))) }
	remove := func(a apart) { a.must(os.RemoveAll(a.wt.ref.Project)) }
	for name, end := range map[string]func(a apart){
		"deleted behind git's back": remove,
		"removed after it was used": func(a apart) { a.wt.do(Jot{Key: "k", Text: "x"}); remove(a); forget(a) },
		"removed, and adopted": func(a apart) {
			remove(a)
			forget(a)
			a.wantDecisions()
			a.equal("strays", a.store.Strays(a.ref.Project), "["+a.wt.ref.Project+"]")
			a.must(a.store.Adopt(a.ref.Project, a.wt.ref.Project))
		},
	} {
		t.Run(name, func(t *testing.T) {
			a := newApart(t)
			a.wt.decide(whichQueue, "Kafka")
			a.must(a.store.SetPreferences(ProjectScope, a.wt.ref.Project, map[string]string{"uiux_level": "expert"}))
			a.join(t)
			end(a)
			a.wantDecisions("D1 Kafka")
			forget(a)
			a.wantDecisions("D1 Kafka")
			a.wantPreferences("expert", "", "")
			a.equal("its repository", a.store.Whereabouts(a.wt.ref.Project).Repository, a.ref.Project)
			a.decide(whichStore, "Postgres")
			a.equal("its own file", content(a.store.decisionsPath(a.wt.ref.Project)), "")
		})
	}
}

func TestARemovedWorktreeIsKnownByItsFolder(t *testing.T) {
	a := newApart(t)
	inFolder, elsewhere := filepath.Join(a.ref.Project, ".claude/worktrees/x"), filepath.Join(a.ref.Project, "vendor/lib")
	for _, dir := range []string{inFolder, elsewhere} {
		_, err := a.store.Decide(dir, Decision{Topic: "t", Question: whichQueue, Answer: filepath.Base(dir)})
		a.must(err)
	}
	a.join(t)
	a.wantDecisions("D1 x")
}

// leaveCopy writes the worktree's copy of the repository's decisions, as release 8a45ebd kept one.
func (a apart) leaveCopy() string {
	path := a.store.decisionsPath(a.wt.ref.Project)
	a.overwrite(path, strings.Replace(content(a.store.decisionsPath(a.ref.Project)), `"format":3`, `"format":1`, 1))
	return path
}

func TestAnOutdatedCopyChangesNothingAndIsRemoved(t *testing.T) {
	a := newApart(t)
	a.join(t)
	a.wt.decide(whichQueue, "Kafka")
	a.do(Retire{"D1"})
	path := a.leaveCopy()
	outdated := content(path)
	a.do(Restore{"D1"})
	a.overwrite(path, outdated)
	a.wantDecisions("D1 Kafka")
	a.equal("the copy", content(path), "")
}

func TestACopyBringsBackWhatTheRepositorysFileHasLost(t *testing.T) {
	a := newApart(t)
	a.join(t)
	a.wt.decide(whichQueue, "Kafka")
	path := a.leaveCopy()
	a.must(os.Remove(a.store.decisionsPath(a.ref.Project)))
	a.wantDecisions("D1 Kafka")
	a.equal("the copy", content(path), "")
}

func TestWhateverLivesAtACopysPathGetsNoneOfItsDecisions(t *testing.T) {
	for name, arrive := range map[string]func(a apart) (working string){
		"a plain directory": func(a apart) string { return a.wt.ref.Project },
		"another's worktree": func(a apart) string {
			return addWorktree(t, filepath.Join(realTempDir(t), "blog"), a.wt.ref.Project, "draft")
		},
		"a repository, used from its worktree": func(a apart) string {
			return addWorktree(t, a.wt.ref.Project, filepath.Join(realTempDir(t), "draft"), "draft")
		},
	} {
		for _, lost := range []bool{false, true} {
			t.Run(fmt.Sprintf("%s, lost=%t", name, lost), func(t *testing.T) {
				a := newApart(t)
				a.decide(whichQueue, "Kafka")
				a.leaveCopy() // Merely reading made one, and no record of the worktree.
				if lost {
					a.must(os.RemoveAll(a.ref.Project))
					a.must(os.Remove(a.store.decisionsPath(a.ref.Project)))
				}
				a.wt.ref = TeamSession(arrive(a))
				a.wt.wantDecisions()
				a.wt.decide(whichStore, "SQLite")
				a.wt.wantDecisions("D1 SQLite")
				a.wantDecisions("D1 Kafka")
			})
		}
	}
}

func (f *fixture) wantPreferences(want ...string) {
	f.t.Helper()
	list, err := f.store.Preferences(f.ref.Project)
	f.must(err)
	if got := []string{list[0].Value, list[1].Value, list[2].Value}; !slices.Equal(got, want) {
		f.t.Fatalf("preferences: got %q, want %q", got, want)
	}
}

func TestPreferencesBelongToTheRepository(t *testing.T) {
	a := newApart(t)
	set := func(f *fixture, values map[string]string) {
		a.must(a.store.SetPreferences(ProjectScope, f.ref.Project, values))
	}
	set(a.fixture, map[string]string{"uiux_level": "expert", "questioning_style": "once"})
	set(a.wt, map[string]string{"uiux_level": "amateur", "uiux_style": "plain"})
	a.join(t)
	a.wantPreferences("expert", "plain", "once")
	a.wt.wantPreferences("amateur", "plain", "once")
	set(a.fixture, map[string]string{"uiux_level": "intermediate", "uiux_style": ""})
	set(a.wt, map[string]string{"questioning_style": "stepwise"})
	a.wantPreferences("intermediate", "", "stepwise")
	a.wt.wantPreferences("intermediate", "", "stepwise")
}
