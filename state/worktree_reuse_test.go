package state

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// vacated returns a repository whose worktree has been removed. That had an answer, a
// draft, an old thread, a closed session, a decision and a preference of its own.
func vacated(t *testing.T) apart {
	a := newApart(t)
	a.must(a.store.SetPreferences(ProjectScope, a.wt.ref.Project, map[string]string{"uiux_level": "expert"}))
	a.join(t)
	a.wt.decide(whichQueue, "Kafka")
	a.wt = a.wt.named("")
	a.wt.play(finding("Answered"), reply("T1", "For the shop only."), finding("Drafted"), Write{Thread: "T2", Text: "Half"})
	a.overwrite(a.store.home.Volume(a.wt.ref.ID, 0), `{"format":3,"threads":[]}`)
	spike := a.wt.named("spike")
	spike.play(finding("Closed"), reply("T1", "No."))
	a.must(a.store.CloseSession(spike.ref))
	a.must(a.agent.Close())
	a.must(os.RemoveAll(a.wt.ref.Project))
	a.must(os.RemoveAll(filepath.Join(a.ref.Project, ".git", "worktrees")))
	return a
}

// wantLog takes each entry as "shop (fix): Question", the latest first.
func (f *fixture) wantLog(project string, want ...string) {
	f.t.Helper()
	entries, err := f.process().store.Log(LogQuery{Project: project})
	f.must(err)
	var got []string
	for _, e := range entries {
		got = append(got, e.Name+": "+e.Question)
	}
	f.equal("the log of "+filepath.Base(project), got, fmt.Sprint(want))
}

var shopsLog = []string{"shop/spike (fix): Closed", "shop (fix): Answered"}

// initRepository makes dir look like a repository that git made at that time.
func (f *fixture) initRepository(dir string, made time.Time) {
	f.overwrite(filepath.Join(dir, ".git", "HEAD"), "ref: refs/heads/main\n")
	f.overwrite(filepath.Join(dir, ".git", "description"), "")
	f.must(os.Chtimes(filepath.Join(dir, ".git", "description"), made, made))
}

// ageRecord makes the worktree's record an hour old, and with older one that release 8a45ebd wrote.
func (a apart) ageRecord(older bool) {
	path := a.store.home.Worktrees(projectFile(a.wt.ref.Project))
	if older {
		a.overwrite(path, strings.Replace(content(path), `"format":3,`, "", 1))
	}
	a.must(os.Chtimes(path, time.Time{}, time.Now().Add(-time.Hour)))
}

func TestAnswersStayWithTheirRepositoryWhenAWorktreesPathIsUsedAgain(t *testing.T) {
	blogsWorktree := func(a apart) { addWorktree(t, filepath.Join(realTempDir(t), "blog"), a.wt.ref.Project, "draft") }
	for name, arrive := range map[string]func(a apart){
		"by another's worktree": blogsWorktree,
		"by a plain directory":  func(a apart) { a.must(os.Mkdir(a.wt.ref.Project, 0o700)) },
		"by a repository":       func(a apart) { a.initRepository(a.wt.ref.Project, time.Now()) },
		"after the repository was deleted": func(a apart) {
			a.ageRecord(false)
			a.must(os.RemoveAll(a.ref.Project))
			blogsWorktree(a)
		},
		"by another's worktree, in an older home": func(a apart) {
			a.ageRecord(true)
			blogsWorktree(a)
		},
		"by a repository, in an older home": func(a apart) {
			a.ageRecord(true)
			a.initRepository(a.wt.ref.Project, time.Now().Add(time.Minute))
		},
	} {
		t.Run(name, func(t *testing.T) {
			a := vacated(t)
			arrive(a)
			a.wantLog(a.ref.Project, shopsLog...)
			a.equal("gone, before anything works there", a.store.List(false)[0].Gone, "true")

			tenant := a.wt.named("")
			tenant = tenant.as(tenant.start("claude"))
			a.equal("the newcomer's threads and drafts", []int{len(tenant.load().Threads), len(tenant.load().Drafts.Threads)}, "[0 0]")
			tenant.hears("")
			tenant.wantDecisions()
			tenant.wantPreferences("", "", "")
			tenant.wantLog(tenant.ref.Project)
			tenant.play(finding("Theirs"), reply("T1", "Yes."))
			tenant.decide(whichStore, "SQLite")

			a.wantLog(a.ref.Project, shopsLog...)
			a.wantDecisions("D1 Kafka")
			a.wantPreferences("expert", "", "")
			aside := *a.wt
			aside.ref.Project += "~1"
			old := aside.named("")
			a.equal("the draft", old.draft("T2").Text, "Half")
			a.equal("the old threads", names(a.store.home.Archive(old.ref.ID), "", ".json"), "[0]")
			a.equal("still closed", aside.named("spike").load().Closed.IsZero(), "false")
			a.equal("the damage", a.store.Check(), "[]")
		})
	}
}

func TestARepositoryAtAWorktreesPathKeepsTheDecisionsMadeInItsOwnWorktree(t *testing.T) {
	a := vacated(t)
	blog := *a.wt
	blog.ref.Project = addWorktree(t, a.wt.ref.Project, filepath.Join(realTempDir(t), "draft"), "draft")
	blog.named("").decide(whichStore, "SQLite")
	a.wantDecisions("D1 Kafka")
	blog.wantDecisions("D1 SQLite")
}

func TestWhatAnOlderProgramStoredForANewcomerStaysItsOwn(t *testing.T) {
	a := vacated(t)
	a.ageRecord(true)
	a.initRepository(a.wt.ref.Project, time.Now().Add(-time.Minute))
	own := &decisionFile{Format: presentFormat, Project: a.wt.ref.Project, Decisions: []Decision{{ID: "D1", Question: whichStore, Answer: "SQLite"}}}
	a.must(save(a.store.decisionsPath(a.wt.ref.Project), own))
	a.wantDecisions("D1 Kafka")
	tenant := a.wt.named("")
	tenant.wantDecisions("D1 SQLite")
	a.equal("its threads", threadIDs(tenant.load().Threads), "[T1 T2]")
}

func TestSettingAsideThatIsCutShortIsFinishedByTheNext(t *testing.T) {
	a := vacated(t)
	a.must(os.Mkdir(a.wt.ref.Project, 0o700))
	moved := sessionID(a.wt.ref.Project+"~1", "")
	for _, blocked := range []string{a.store.home.Sessions(moved + ".json"), a.store.home.Drafts(moved + ".json"), a.store.preferencesPath(a.wt.ref.Project + "~1")} {
		a.overwrite(filepath.Join(blocked, "x"), "")
		if _, err := a.store.Find(a.wt.ref.Project, ""); err == nil {
			t.Fatalf("the newcomer got a session while %s could not be written", blocked)
		}
		a.must(os.RemoveAll(blocked))
	}
	a.equal("the newcomer's threads", len(a.wt.named("").load().Threads), "0")
	a.wantLog(a.ref.Project, shopsLog...)
	a.equal("the draft", strings.Contains(content(a.store.home.Drafts(moved+".json")), "Half"), "true")
	a.wantPreferences("expert", "", "")
}

func TestAPathThatIsUsedAThirdTimeKeepsAllApart(t *testing.T) {
	a := vacated(t)
	blog := filepath.Join(realTempDir(t), "blog")
	addWorktree(t, blog, a.wt.ref.Project, "draft")
	tenant := a.wt.named("")
	tenant.as(tenant.start("claude")).play(finding("Theirs"), reply("T1", "Yes."))
	addWorktree(t, a.ref.Project, a.wt.ref.Project, "again")
	a.equal("the threads", len(a.wt.named("").load().Threads), "0")
	a.wantLog(blog, "blog (draft): Theirs")
	a.wantLog(a.ref.Project, shopsLog...)
}

func TestAWorktreeKeepsItsSessionsWhileItsRepositoryIsOutOfReachOrMoved(t *testing.T) {
	a := newApart(t)
	a.join(t)
	admin := filepath.Join(".git", "worktrees", sessionID(a.wt.ref.Project, ""))
	a.must(os.Chtimes(filepath.Join(a.ref.Project, admin, "commondir"), time.Time{}, time.Now().Add(-time.Hour)))
	a.wt.decide(whichQueue, "Kafka")
	a.wt = a.wt.named("")
	a.wt.play(finding("Open"), Jot{Key: "D1 answer", Text: "Kaf"})

	a.must(os.Rename(a.ref.Project, a.ref.Project+"-moved"))
	a.ref = TeamSession(a.ref.Project + "-moved")
	before := a.homeFiles()
	a.wt.named("").wantDecisions("D1 Kafka")
	a.equal("unchanged while it is out of reach", maps.Equal(a.homeFiles(), before), "true")

	a.decide(whichStore, "Postgres")
	a.overwrite(filepath.Join(a.wt.ref.Project, ".git"), "gitdir: "+filepath.Join(a.ref.Project, admin))
	repaired := a.wt.named("").load()
	a.equal("its threads", threadIDs(repaired.Threads), "[T1]")
	a.equal("its reference", repaired.Drafts.Jottings, "map[D2 answer:Kaf]")
	a.wt.wantDecisions("D1 Postgres", "D2 Kafka")
}

func TestAPrunedSessionStaysClosedWhenSomethingElseTakesItsPath(t *testing.T) {
	a := vacated(t)
	a.wt.do(Discard{Thread: "T2"})
	a.equal("closed", len(a.prune().Sessions), "1")
	addWorktree(t, filepath.Join(realTempDir(t), "blog"), a.wt.ref.Project, "draft")
	a.equal("open", len(a.store.List(false)), "0")
	a.equal("the newcomer's threads", len(a.wt.named("").load().Threads), "0")
}
