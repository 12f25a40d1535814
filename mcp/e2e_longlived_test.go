package mcp_test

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

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
)

// stoppedInAWrite returns a process that holds the session's lock and is stopped.
func stoppedInAWrite(w *World) *os.Process {
	w.T.Helper()
	holder := exec.Command(Need(w.T, "flock"), "--no-fork", filepath.Join(w.Home, "run", "locks", w.Ref().ID+".lock"), "sh", "-c", "kill -STOP $$")
	Must(w.T, holder.Start())
	w.T.Cleanup(func() { _ = holder.Process.Kill(); _ = holder.Wait() })
	UntilStopped(w.T, holder.Process.Pid)
	return holder.Process
}

func TestAStoppedHolderOfALockIsNamedAndNothingPassesForSaved(t *testing.T) {
	t.Parallel()
	OnlyOnLinux(t, "only Linux says who holds a lock")
	w := NewWorld(t)
	tm := w.Terminal(200, 30)
	a, agentPane := tm.Agent("claude-code")
	a.Call("post_threads", OneFinding)
	pane := tm.OnlyPaneBeside(agentPane)
	tm.See(pane, "Missing index")
	tm.Keys(pane, "1")
	Eventually(t, "the draft", func() bool { return len(w.Snapshot().Staged()) == 1 })

	holder := stoppedInAWrite(w)
	named := fmt.Sprintf("process %d (sh) is stopped", holder.Pid)
	tm.Keys(pane, "s")
	Lacks(t, tm.See(pane, "not saved", named, "ATTENTION"), "Sent")
	Contains(t, a.Refused("post_threads", `{"threads":"B"}`), "not saved", named)
	out, code := w.Try("note", "hello")
	if Contains(t, out, "not saved", named); code != 1 {
		t.Fatalf("exit %d", code)
	}
	Contains(t, w.Faults(), "✗ locks", named, fmt.Sprint("kill -CONT ", holder.Pid))
	Lacks(t, a.Poll(), "[User")

	Must(t, holder.Signal(syscall.SIGCONT))
	Eventually(t, "the holder to end", func() bool { return !Running(holder.Pid) })
	tm.Keys(pane, "s", "s")
	tm.See(pane, "Sent 1 answer")
	Contains(t, a.Call("wait_for_feedback", `{}`), "[User replied")
	Lacks(t, a.Call("post_threads", `{"threads":"B"}`), "T3")
}

func TestAnAgentKeepsItsAnswersWhenRunIsDeleted(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	first := w.Agent("claude-code")
	first.Call("post_threads", OneFinding)
	later := w.Agent("claude-code")
	w.Run("reply", "T1", "--text", "For the first")
	// Renamed first, since the agents would fill it again while it is being emptied.
	Must(t, os.Rename(filepath.Join(w.Home, "run"), filepath.Join(w.UserDir, "old run")))
	Lacks(t, later.Poll(), "For the first", "T1")
	Contains(t, first.Poll(), "For the first")
}

func TestAbandonedWaitsNeverFillTheServer(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	a := w.Agent("claude-code")
	a.Call("post_threads", OneFinding)
	for range 330 {
		a.Start("wait_for_feedback", `{"timeout_seconds":600}`)
	}
	Contains(t, a.Call("post_threads", `{"threads":"Still served"}`), "Posted T2")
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
			w := NewWorld(t)
			old := w.Agent("claude-code")
			old.Call("post_threads", OneFinding)
			w.Run("reply", "T1", "--text", "For the heir")
			old.Kill()
			// What was written before the clock went back now lies an hour ahead.
			ahead := func(file string) string {
				return regexp.MustCompile(`\d{4}-\d\d-\d\dT[\d:.]+Z`).ReplaceAllStringFunc(file, func(stamp string) string {
					at, err := time.Parse(time.RFC3339Nano, stamp)
					Must(t, err)
					return at.Add(time.Hour).Format(time.RFC3339Nano)
				})
			}
			path := filepath.Join(w.Home, "run", "agents", w.Snapshot().Askers[0].ID)
			w.Write(path, presence(ahead(ReadFile(t, path))))
			w.Write(w.SessionFile(), ahead(ReadFile(t, w.SessionFile())))
			Contains(t, w.Agent("claude-code").Poll(), "For the heir")
		})
	}
}

func TestAnHeirInheritsInAProjectThatIsNotUTF8(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	alike := filepath.Join(w.Project, "caf\xe8")
	w.Project = filepath.Join(w.Project, "caf\xe9")
	for _, dir := range []string{alike, w.Project} {
		if err := os.Mkdir(dir, 0o700); err != nil {
			t.Skipf("skipped: %v", err)
		}
	}
	old := w.Agent("claude-code", "--session", "billing")
	old.Call("post_threads", OneFinding)
	old.Kill()
	Contains(t, w.Run("status", "--all"), "1 unanswered")
	Contains(t, w.Run("prune"), "nothing to prune")
	w.Run("reply", "T1", "--session", "billing", "--text", "For the heir")
	Lacks(t, w.Agent("claude-code", "--dir", alike).Poll(), "For the heir")
	Contains(t, w.Agent("claude-code").Poll(), "For the heir")
}

func TestAnImpossibleCountIsADamagedFile(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	w.Agent("claude-code").Call("post_threads", OneFinding)
	path := w.SessionFile()
	sound := ReadFile(t, path)
	for _, counts := range []string{
		`"last_thread":4611686018427387904,"archived":1`, `"last_thread":1,"archived":-1`, `"last_thread":1,"last_feedback":9223372036854775807`,
	} {
		w.Write(path, strings.Replace(sound, `"last_thread":1`, counts, 1))
		out, _ := w.Try("export")
		Contains(t, out, "is damaged", "impossible")
	}
	// The highest count that is possible costs no more than any other.
	w.Write(path, strings.Replace(sound, `"last_thread":1`, `"last_thread":1073741824,"archived":1`, 1))
	Contains(t, w.Run("export"), "Missing index")
}

func TestAKilledServerThatNeverCalledIsSweptAway(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	w.Agent("codex").Kill()
	asker := w.Agent("codex")
	asker.Call("post_threads", TwoSecrets)
	asker.Kill()
	files := func() []string { names, _ := filepath.Glob(filepath.Join(w.Home, "run", "agents", "*")); return names }
	if len(files()) != 2 {
		t.Fatalf("present: %v", files())
	}
	for _, path := range files() {
		Must(t, os.Chtimes(path, time.Time{}, time.Now().Add(-time.Hour)))
	}
	w.Agent("gemini")
	if left := files(); len(left) != 2 || !strings.Contains(strings.Join(left, " "), w.Snapshot().Askers[0].ID) {
		t.Fatalf("want the asker and the new agent, got %v", left)
	}
}
