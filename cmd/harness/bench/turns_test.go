//go:build bench

package bench

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
)

// beforeTurns is the last commit whose hooks kept no turns.
const beforeTurns = "eac1c73"

// runs are the times of a command: by the clock, and on the processor with its children.
type runs struct{ wall, cpu samples }

func (r *runs) add(b *bench, cmd *exec.Cmd) {
	r.wall.time(func() { Must(b.t, cmd.Run()) })
	r.cpu.add(cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime())
}

func (r runs) String() string { return fmt.Sprintf("%s (CPU %s)", r.wall, r.cpu) }

// hookOn returns the hook of Claude Code's on an event of that turn.
func hookOn(w *World, turn int, name string, event Object) *exec.Cmd {
	event["hook_event_name"], event["cwd"] = name, w.Project
	event["session_id"], event["prompt_id"] = "one", fmt.Sprint(turn)
	input, err := json.Marshal(event)
	Must(w.T, err)
	cmd := w.Command("hook", "--client", "claude")
	cmd.Stdin = bytes.NewReader(input)
	return cmd
}

func edited(w *World, name string) Object {
	return Object{"tool_name": "Edit", "tool_input": Object{"file_path": filepath.Join(w.Project, name)}}
}

// code returns about that many bytes of lines that are like no others.
func code(size int) string {
	var text strings.Builder
	for text.Len() < size {
		fmt.Fprintf(&text, "\tv%x := compute(%d)\n", rand.Uint64(), rand.Uint64())
	}
	return text.String()
}

func (b *bench) turns() {
	for _, part := range []struct {
		name string
		run  func()
	}{{"large", b.turnHooks}, {"edit", b.toolHook}, {"disk", b.turnsOnDisk}, {"idle", b.manyAgents}} {
		// Each part's processes end with it.
		whole := b.t
		whole.Run(part.name, func(t *testing.T) { b.t = t; part.run() })
		b.t = whole
	}
}

func (b *bench) turnHooks() {
	const files, changed = 15_000, 40
	w := NewWorld(b.t)
	name := func(i int) string { return fmt.Sprintf("area%d/pkg%d/file%d.go", i%30, i%750, i) }
	change := func(i int) {
		w.Put(name(i), ReadFile(b.t, filepath.Join(w.Project, name(i)))+code(1))
	}
	for i := range files {
		w.Put(name(i), code(2000))
	}
	time.Sleep(time.Second) // Git reads every file again that is as new as its index.
	w.Commit("Start")
	for i := range changed {
		change(i)
	}
	w.ClaudeIn("one")
	var prompt, end, version, status runs
	for turn := range 41 {
		if turn == 1 { // The first has stored the 40.
			prompt, end = runs{}, runs{}
		}
		git := exec.Command("git", "status")
		git.Dir, git.Env = w.Project, w.Env
		status.add(b, git)
		version.add(b, w.Command("version"))
		prompt.add(b, hookOn(w, turn, "UserPromptSubmit", Object{"prompt": fmt.Sprint("Turn ", turn)}))
		for i := range 3 {
			n := (3*turn + i) % changed
			change(n)
			Must(b.t, hookOn(w, turn, "PostToolUse", edited(w, name(n))).Run())
		}
		end.add(b, hookOn(w, turn, "Stop", Object{"last_assistant_message": fmt.Sprint("Done with ", turn)}))
	}
	if own := w.OwnThread(); own.Turns.Files != changed {
		b.t.Fatalf("the turns' thread has %d files. %s", own.Turns.Files, own.Turns.Unsure)
	}
	most := version.wall.median() + 2*status.wall.median()
	baseline, target := fmt.Sprintf("`yourcall version` %s; `git status` %s", version, status), fmt.Sprintf("the one and twice the other: %.0f ms", most)
	b.row("the hook at a prompt, in 15,000 files", prompt.String(), baseline, target, prompt.wall.median() <= most)
	b.row("the hook at a turn's end there", end.String(), "the same", "the same", end.wall.median() <= most)
}

// toolHook compares with another commit's program, each in a home of its own.
func (b *bench) toolHook() {
	commit := cmp.Or(os.Getenv("YOURCALL_BENCH_BEFORE"), beforeTurns)
	source := b.t.TempDir()
	build := exec.Command("/bin/sh", "-c",
		`git archive --output="$1/source.tar" "$0" && cd "$1" && tar xf source.tar && CGO_ENABLED=0 go build -trimpath -o yourcall ./cmd/yourcall`, commit, source)
	build.Dir = InRepository()
	if out, err := build.CombinedOutput(); err != nil {
		b.row("the hook after an edit", "not measured", commit+" cannot be built", "no slower", false)
		b.t.Logf("%v\n%s", err, out)
		return
	}
	worlds := []*World{NewRepositoryWorld(b.t), NewRepositoryWorld(b.t)}
	worlds[1].Program = filepath.Join(source, "yourcall")
	for _, w := range worlds {
		w.ClaudeIn("one")
		Must(b.t, hookOn(w, 1, "UserPromptSubmit", Object{"prompt": "Work"}).Run())
	}
	var shell, edit [2]runs
	for n := range 200 {
		i := (n + n/2) % 2 // Each goes first in turn.
		w := worlds[i]
		shell[i].add(b, hookOn(w, 1, "PostToolUse", Object{"tool_name": "Bash", "tool_input": Object{"command": fmt.Sprint("make ", n)}}))
		edit[i].add(b, hookOn(w, 1, "PostToolUse", edited(w, fmt.Sprint("file", n))))
	}
	compare := func(what string, r [2]runs) {
		b.row(what, r[0].String(), fmt.Sprintf("at %s: %s", commit, r[1]), "no slower, within 5%", r[0].wall.median() <= 1.05*r[1].wall.median())
	}
	compare("the hook after a command", shell)
	compare("the hook after a file's first edit", edit)
}

func (b *bench) turnsOnDisk() {
	const turns, files, size = 1000, 30, 20_000
	w := NewWorld(b.t)
	for i := range files {
		w.Put(fmt.Sprint("file", i), code(size))
	}
	w.Commit("Start")
	a, most := w.Turner("claude-code"), 0.0
	for turn := range turns {
		a.Prompted(fmt.Sprint("Turn ", turn))
		for i := range 3 {
			w.Put(fmt.Sprint("file", (3*turn+i)%files), code(size))
		}
		a.Says(code(1000))
		most = max(most, onDisk(w))
	}
	if rounds := w.OwnThread().LastRound(); rounds != turns {
		b.t.Fatalf("%d rounds were taken", rounds)
	}
	b.row("1,000 turns of three files of 20 KB on disk", fmt.Sprintf("%.1f MB at the most", most), "", "20 MB", most <= 20)
}

// manyAgents has 20 in five worktrees. Half are at work, and the others have finished or ask for a permission.
func (b *bench) manyAgents() {
	w := NewRepositoryWorld(b.t)
	var servers []*exec.Cmd
	for tree := range 5 {
		there := w.InNewWorktree(fmt.Sprint("branch", tree))
		for i := range 4 {
			a := there.Turner("claude-code")
			a.Takes("Begin", "Begun.", fmt.Sprint("file", i), code(2000))
			if i > 0 {
				a.Prompted("Go on")
			}
			if i == 1 {
				a.AsksPermission("Bash: make")
			}
			servers = append(servers, a.Cmd)
		}
	}
	m := w.Mirror()
	tab := w.Browser()
	tab.Visit(m.Origin + "/inbox")
	tab.UntilLive()
	shares := idleShares(b.t, append([]*exec.Cmd{screenWith(w, "asks permission", "inbox").cmd, m.Cmd}, servers...))
	b.idleRow("idle CPU of the inbox with 20 agents", shares[0])
	b.idleRow("idle CPU of the mirror, with that inbox in a tab", shares[1])
	b.idleRow("idle CPU of the busiest of their servers", slices.Max(shares[2:]))
}
