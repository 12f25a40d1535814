//go:build live

package live

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"testing"
	"time"

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
	"github.com/yourcall-mcp/yourcall/state"
)

func forEachClient(t *testing.T, test func(*testing.T, *live)) {
	t.Run("Claude", func(t *testing.T) { test(t, liveClaude(t)) })
	t.Run("Codex", func(t *testing.T) { test(t, liveCodex(t)) })
	t.Run("Gemini", func(t *testing.T) { test(t, liveGemini(t)) })
}

// pick returns the client's among the values for Claude Code, Codex and Gemini CLI.
func (l *live) pick(claude, codex, gemini string) string {
	return map[string]string{"claude": claude, "codex": codex, "gemini": gemini}[l.client]
}

// shell has the model say something and run a command, for which the client asks leave unless it has been told not to.
func (l *live) shell(tn *turn, words, command string, asks bool) {
	switch {
	case l.client != "codex":
		tn.sayAndCall(words, l.pick("Bash", "", "run_shell_command"), Object{"command": command})
	case asks:
		tn.sayAndCall(words, "exec", fmt.Sprintf(`text(await tools.exec_command({cmd: %q, sandbox_permissions: "require_escalated", justification: "May I?"}))`, command))
	default:
		tn.sayAndCall(words, "exec", fmt.Sprintf(`text(await tools.exec_command({cmd: %q}))`, command))
	}
}

// creates has the model make a file of one line with the client's edit tool.
func (l *live) creates(tn *turn, name, line string) {
	if l.client == "codex" {
		tn.call("exec", fmt.Sprintf(`text(await tools.apply_patch(%q))`, "*** Begin Patch\n*** Add File: "+name+"\n+"+line+"\n*** End Patch"))
		return
	}
	tn.call(l.pick("Write", "", "write_file"), Object{"file_path": filepath.Join(l.Project, name), "content": line + "\n"})
}

// atPrompt waits for the client's permission prompt, and for yourcall to show it. A client can miss a key that comes as one appears.
func (l *live) atPrompt(command string) {
	l.t.Helper()
	l.See("%0", l.pick("Do you want to proceed?", "Would you like to run", "Allow once"))
	l.soon(state.DoingPermission, command)
	time.Sleep(500 * time.Millisecond)
}

// soon waits for a state that should show within about a second, and allows for a busy machine.
func (l *live) soon(want state.Doing, detail string) {
	l.t.Helper()
	began := time.Now()
	l.UntilDoing(want, detail)
	took := time.Since(began).Round(time.Millisecond)
	l.t.Logf("%s after %v", want, took)
	if took > 3*time.Second {
		l.t.Errorf("%s showed only after %v", want, took)
	}
}

// woken returns the turn that a send starts. Gemini CLI has to be woken with w, and Enter.
func (l *live) woken() *turn {
	l.t.Helper()
	if l.client == "gemini" {
		l.Keys(l.openView("Add a greeting"), "w")
		l.See("%0", "[User left feedback in yourcall")
		l.enter("%0")
	}
	return l.nextWithin(Patience/2, "wait_for_feedback")
}

func TestLiveCommentsOnATurnsReplyAndDiffWakeTheAgent(t *testing.T) {
	forEachClient(t, reviewATurn)
}

// reviewATurn is the main job.
func reviewATurn(t *testing.T, l *live) {
	l.Put("a.txt", "one\n")
	l.Put("mine.txt", "one\n")
	l.Commit("Start")
	l.Put("mine.txt", "one\nthe person's line\n")
	l.launch("%0", l.pick("--allowedTools Bash,Write", "--sandbox danger-full-access", "--approval-mode yolo"))
	l.prompt("%0", "Add a greeting")
	tn := l.next("Add a greeting")
	l.soon(state.DoingWork, "Add a greeting")
	l.shell(tn, "I will look.", "echo by the shell >>a.txt; sleep 0.3", false)
	l.creates(l.next(), "new.txt", "hello")
	l.next().say("1. Which name?\n2. Which port?")
	l.soon(state.DoingFinished, "2. Which port?")
	if own := l.OwnThread(); own.Title != "Add a greeting" || own.Body != "I will look.\n\n1. Which name?\n2. Which port?" {
		t.Fatalf("got %q with %q", own.Title, own.Body)
	}
	shown := l.Run("show", "T1")
	Contains(t, shown, "by the shell", "new.txt", "hello")
	Lacks(t, shown, "mine.txt")
	if opened := l.PanesBeside("%0"); len(opened) > 0 {
		t.Fatalf("the turn opened the pane %v", opened)
	}

	l.Run("comment", "T1", "body:4", "--text", "Port 8080")
	l.Run("comment", "T1", "a.txt:2", "--text", "Say it better")
	l.Run("send")
	l.use(l.woken(), "wait_for_feedback", `{"timeout_seconds":0}`)
	l.next("| 2. Which port?", "Port 8080", "by the shell", "Say it better").say("Will do.")
	l.soon(state.DoingFinished, "Will do.")
	if own := l.OwnThread(); own.Title != "Add a greeting" || own.Body != "Will do." {
		t.Fatalf("after the wake got %q with %q", own.Title, own.Body)
	}
}

func TestLiveAPermissionPromptIsAllowedAndRefused(t *testing.T) {
	forEachClient(t, func(t *testing.T, l *live) {
		l.shell(l.begin(), "", "touch b.txt; sleep 5", true)
		l.atPrompt("touch b.txt")
		l.Keys("%0", "1")
		l.soon(state.DoingWork, "Please begin") // While the command still runs.

		l.shell(l.next(), "", "touch c.txt", true)
		l.atPrompt("touch c.txt")
		l.Keys("%0", "Escape")
		l.soon(state.DoingInterrupted, "")
		if _, err := os.Stat(filepath.Join(l.Project, "c.txt")); err == nil {
			t.Fatal("the refused command ran")
		}
		if l.client == "claude" {
			l.Run("ask", "Why that file?")
			l.nextWithin(5*time.Second, "feedback is waiting")
		}
	})
}

func TestLiveEscWhileTheModelThinks(t *testing.T) {
	forEachClient(t, func(_ *testing.T, l *live) {
		l.begin()
		l.soon(state.DoingWork, "Please begin")
		l.Keys("%0", "Escape")
		l.soon(state.DoingInterrupted, "")
	})
}

func TestLiveAnErrorStopsTheAgent(t *testing.T) {
	forEachClient(t, func(_ *testing.T, l *live) {
		status := http.StatusTooManyRequests
		if l.client == "gemini" { // It would try again for minutes.
			status = http.StatusBadRequest
		}
		l.begin().fail(status)
		l.soon(state.DoingFailed, l.pick("429", "429", "The scripted model refuses"))
		if l.client != "gemini" {
			l.Run("ask", "Can you go on?")
			l.nextWithin(5*time.Second, "wait_for_feedback")
		}
	})
}

func TestLiveAHeadlessRunLeavesNothing(t *testing.T) {
	forEachClient(t, func(t *testing.T, l *live) {
		if l.client == "codex" { // It runs only hooks that have been trusted.
			l.launch("%0")
			l.prompt("%0", "/quit")
			l.untilShell("%0")
		}
		runs := []string{l.pick("claude -p Begin", "codex exec --skip-git-repo-check Begin", "gemini --model scripted -p Begin")}
		if l.client == "gemini" {
			runs = append(runs, "echo Begin | gemini --model scripted")
		}
		for _, run := range runs {
			l.Keys("%0", "clear; "+run, "Enter")
			l.next("Begin").say("That is all.")
			l.See("%0", "That is all.")
			l.untilShell("%0")
		}
		if kept, _ := filepath.Glob(filepath.Join(l.Home, "turns", "*")); len(kept) > 0 || len(l.Snapshot().Threads) > 0 {
			t.Fatalf("kept %v:\n%s", kept, l.Run("list"))
		}
	})
}

func TestLiveAnAgentKeepsItsThreadThroughAClear(t *testing.T) {
	forEachClient(t, func(t *testing.T, l *live) {
		l.finish(l.begin())
		l.prompt("%0", "/clear")
		Eventually(t, "the screen to clear", func() bool { return !l.shows("%0", "That is all.") && l.shows("%0", l.ready) })
		l.prompt("%0", "Begin again")
		l.next("Begin again").say("Begun.")
		l.soon(state.DoingFinished, "Begun.")
		if title := l.OwnThread().Title; title != "Begin again" {
			t.Fatalf("the title is %q", title)
		}
	})
}

func TestLiveARuleFromAnotherWorktreeReachesTheModelAtItsStart(t *testing.T) {
	forEachClient(t, func(t *testing.T, l *live) {
		l.Put("plan.md", "Backfill all rows at once.\n")
		l.Commit("Start")
		there := l.InNewWorktree("billing")
		there.Run("review", "plan.md")
		there.Run("comment", "T1", "1", "--text", "Always batch backfills", "--decision", "db")
		there.Run("send")
		l.launch("%0")
		l.prompt("%0", "Add a column")
		l.use(l.next("Add a column", "Always batch backfills"), "post_threads", `{"threads":[{"title":"Which type?"}]}`)
		result := l.next("Posted T")
		Lacks(t, result.news, "Always batch backfills")
		result.say("Done.")
	})
}
