package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/yourcall-mcp/yourcall/state"
)

// stoppedInAWrite returns a process that holds the session's lock and is stopped.
func (w *world) stoppedInAWrite() *os.Process {
	w.t.Helper()
	holder := exec.Command(need(w.t, "flock"), "--no-fork", filepath.Join(w.home, "run", "locks", w.ref().ID+".lock"), "sh", "-c", "kill -STOP $$")
	must(w.t, holder.Start())
	w.t.Cleanup(func() { _ = holder.Process.Kill(); _ = holder.Wait() })
	untilStopped(w.t, holder.Process.Pid)
	return holder.Process
}

func TestAStoppedHolderOfALockIsNamedAndNothingPassesForSaved(t *testing.T) {
	t.Parallel()
	onlyOnLinux(t, "only Linux says who holds a lock")
	w := newWorld(t)
	tm := w.terminal(200, 30)
	a, agentPane := tm.agent("claude-code")
	a.call("post_threads", oneFinding)
	pane := tm.onlyPaneBeside(agentPane)
	tm.see(pane, "Missing index")
	tm.keys(pane, "1")
	eventually(t, "the draft", func() bool { return len(w.snapshot().Staged()) == 1 })

	holder := w.stoppedInAWrite()
	named := fmt.Sprintf("process %d (sh) is stopped", holder.Pid)
	tm.keys(pane, "s")
	lacks(t, tm.see(pane, "not saved", named, "ATTENTION"), "Sent")
	contains(t, a.refused("post_threads", `{"threads":"B"}`), "not saved", named)
	out, code := w.try("note", "hello")
	if contains(t, out, "not saved", named); code != 1 {
		t.Fatalf("exit %d", code)
	}
	contains(t, w.faults(), "✗ locks", named, fmt.Sprint("kill -CONT ", holder.Pid))
	lacks(t, a.poll(), "[User")

	must(t, holder.Signal(syscall.SIGCONT))
	eventually(t, "the holder to end", func() bool { return !running(holder.Pid) })
	tm.keys(pane, "s", "s")
	tm.see(pane, "Sent 1 answer")
	contains(t, a.call("wait_for_feedback", `{}`), "[User replied")
	lacks(t, a.call("post_threads", `{"threads":"B"}`), "T3")
}

func TestAnAgentKeepsItsAnswersWhenRunIsDeleted(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	first := w.agent("claude-code")
	first.call("post_threads", oneFinding)
	later := w.agent("claude-code")
	w.run("reply", "T1", "--text", "For the first")
	// Renamed first, since the agents would fill it again while it is being emptied.
	must(t, os.Rename(filepath.Join(w.home, "run"), filepath.Join(w.userDir, "old run")))
	lacks(t, later.poll(), "For the first", "T1")
	contains(t, first.poll(), "For the first")
}

func TestAnAgentAndItsPaneComeBackWhenTheHomeIsDeleted(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	tm := w.terminal(120, 30)
	a, agentPane := tm.agent("claude-code")
	a.call("post_threads", oneFinding)
	must(t, os.Rename(w.home, w.home+".old"))
	w.untilViews(1)
	eventually(t, "the agent's presence", func() bool { return len(state.NewStore(w.home).Agents()) == 1 })
	a.call("post_threads", `{"threads":"In the new home"}`)
	tm.see(tm.onlyPaneBeside(agentPane), "In the new home")
	w.run("reply", "T1", "--text", "Still yours")
	lacks(t, w.agent("claude-code").poll(), "Still yours")
	contains(t, a.poll(), "Still yours")
}

func TestAbandonedWaitsNeverFillTheServer(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	a := w.agent("claude-code")
	a.call("post_threads", oneFinding)
	for range 330 {
		a.start("wait_for_feedback", `{"timeout_seconds":600}`)
	}
	contains(t, a.call("post_threads", `{"threads":"Still served"}`), "Posted T2")
}

func TestAnHeirInheritsAfterTheClockIsSetBack(t *testing.T) {
	t.Parallel()
	for name, presence := range map[string]func(string) string{
		"from this version":  func(file string) string { return file },
		"from the release":   func(file string) string { return regexp.MustCompile(`,"boot":[^}]*`).ReplaceAllString(file, "") },
		"with its file lost": func(string) string { return "{}" },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t)
			old := w.agent("claude-code")
			old.call("post_threads", oneFinding)
			w.run("reply", "T1", "--text", "For the heir")
			old.kill()
			// What was written before the clock went back now lies an hour ahead.
			ahead := func(file string) string {
				return regexp.MustCompile(`\d{4}-\d\d-\d\dT[\d:.]+Z`).ReplaceAllStringFunc(file, func(stamp string) string {
					at, err := time.Parse(time.RFC3339Nano, stamp)
					must(t, err)
					return at.Add(time.Hour).Format(time.RFC3339Nano)
				})
			}
			path := filepath.Join(w.home, "run", "agents", w.snapshot().Askers[0].ID)
			w.write(path, presence(ahead(readFile(t, path))))
			w.write(w.sessionFile(), ahead(readFile(t, w.sessionFile())))
			contains(t, w.agent("claude-code").poll(), "For the heir")
		})
	}
}

func TestAnHeirInheritsInAProjectThatIsNotUTF8(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	alike := filepath.Join(w.project, "caf\xe8")
	w.project = filepath.Join(w.project, "caf\xe9")
	for _, dir := range []string{alike, w.project} {
		if err := os.Mkdir(dir, 0o700); err != nil {
			t.Skipf("skipped: %v", err)
		}
	}
	old := w.agent("claude-code", "--session", "billing")
	old.call("post_threads", oneFinding)
	old.kill()
	contains(t, w.run("status", "--all"), "1 unanswered")
	contains(t, w.run("prune"), "nothing to prune")
	w.run("reply", "T1", "--session", "billing", "--text", "For the heir")
	lacks(t, w.agent("claude-code", "--dir", alike).poll(), "For the heir")
	contains(t, w.agent("claude-code").poll(), "For the heir")
}

func TestAnImpossibleCountIsADamagedFile(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.agent("claude-code").call("post_threads", oneFinding)
	path := w.sessionFile()
	sound := readFile(t, path)
	for _, counts := range []string{
		`"last_thread":4611686018427387904,"archived":1`, `"last_thread":1,"archived":-1`, `"last_thread":1,"last_feedback":9223372036854775807`,
	} {
		w.write(path, strings.Replace(sound, `"last_thread":1`, counts, 1))
		out, _ := w.try("export")
		contains(t, out, "is damaged", "impossible")
	}
	// The highest count that is possible costs no more than any other.
	w.write(path, strings.Replace(sound, `"last_thread":1`, `"last_thread":1073741824,"archived":1`, 1))
	contains(t, w.run("export"), "Missing index")
}

func TestGoneDirectoriesLeaveStatusAndArePruned(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	agents := map[string]*agent{}
	ids := map[string]string{}
	for _, name := range []string{"left", "drafted", "waited", "there"} {
		dir := filepath.Join(w.userDir, name)
		must(t, os.Mkdir(dir, 0o700))
		agents[name] = w.agent("claude-code", "--dir", dir)
		agents[name].call("post_threads", oneFinding)
		ref, err := state.NewStore(w.home).Find(dir, "")
		must(t, err)
		ids[name] = ref.ID
	}
	w.run("reply", "T1", "--session", ids["drafted"], "--text", "Half a thought", "--draft")
	for _, name := range []string{"left", "drafted", "there"} {
		agents[name].kill()
	}
	for _, name := range []string{"left", "drafted", "waited"} {
		must(t, os.Remove(filepath.Join(w.userDir, name)))
	}

	status := w.run("status", "--all")
	contains(t, status, "3 unanswered", "drafted 1", "waited 1", "there 1")
	if line := w.run("status", "--session", ids["left"]); line != "\n" {
		t.Fatalf("its own status is %q", line)
	}
	contains(t, w.run("doctor"), "The directory of "+ids["left"]+" is gone", "It has a draft", "An agent still waits", "yourcall prune", "No faults")

	planned := w.run("prune")
	contains(t, planned, "Would close 1 session", ids["left"], "(1 unanswered)", "Nothing was changed")
	if again := w.run("prune"); again != planned {
		t.Fatalf("listing changed something:\n%s", again)
	}
	contains(t, w.run("prune", "--yes"), "Closed 1 session", ids["left"])
	contains(t, w.run("prune"), "nothing to prune")
	contains(t, w.run("status", "--all"), status)
	contains(t, w.run("show", "T1", "--session", ids["left"]), "Missing index")

	must(t, os.Mkdir(filepath.Join(w.userDir, "left"), 0o700)) // Its disk is mounted again.
	contains(t, w.run("status", "--all"), "4 unanswered")
}

func TestDoctorMentionsAMirrorOfAnOlderBuild(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.mirror()
	contains(t, w.run("doctor"), "✓ mirror")
	record := filepath.Join(w.home, "run", "mirror.json")
	w.write(record, regexp.MustCompile(`"generation":\d+`).ReplaceAllString(readFile(t, record), `"generation":0`))
	contains(t, w.run("doctor"), "! mirror", "older yourcall", "yourcall open")
}
