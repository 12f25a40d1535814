package harness

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/yourcall-mcp/yourcall/state"
)

// Patience is how long a test waits for something that should happen at once.
const Patience = 30 * time.Second

// OnlyOnLinux skips the test on another system, for that reason.
func OnlyOnLinux(t *testing.T, reason string) {
	t.Helper()
	if runtime.GOOS != "linux" {
		t.Skip("skipped: " + reason)
	}
}

// World is one person's machine: a home, and a project named shop-api.
type World struct {
	T       *testing.T
	UserDir string // HOME
	Home    string // ~/.yourcall
	Project string
	// Env opens no pane and no browser. Later entries win.
	Env []string
	// ulimit, if set, is the arguments of the shell's ulimit for every command.
	Ulimit string
	// Program is the yourcall that commands run.
	Program string
	// MostlyIdle lets its windows open beside any number of others.
	MostlyIdle bool
}

func NewWorld(t *testing.T) *World {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	Must(t, err)
	w := &World{T: t, Program: Binary(), UserDir: filepath.Join(root, "user"), Project: filepath.Join(root, "shop-api")}
	w.Home = filepath.Join(w.UserDir, ".yourcall")
	Must(t, os.MkdirAll(w.UserDir, 0o700))
	Must(t, os.MkdirAll(w.Project, 0o700))
	w.Env = []string{
		"YOURCALL_READ_SECONDS=8", // On a busy machine git may need more than a hook's usual second.
		"HOME=" + w.UserDir, "PATH=" + os.Getenv("PATH"), "LANG=C.UTF-8", "TERM=xterm-256color", "SHELL=/bin/sh",
		"YOURCALL_PANE=off", "YOURCALL_WEB=off", "YOURCALL_PORT=0",
		"BROWSER=:", // A list of no browsers, since a Mac would otherwise count as having one.
	}
	return w
}

func (w *World) Command(args ...string) *exec.Cmd {
	cmd := exec.Command(w.Program, args...)
	if w.Ulimit != "" {
		cmd = exec.Command("/bin/sh", append([]string{"-c", `trap "" XFSZ; ulimit ` + w.Ulimit + `; exec "$0" "$@"`, w.Program}, args...)...)
	}
	cmd.Dir, cmd.Env = w.Project, w.Env
	return cmd
}

// Try runs yourcall and returns its output, both streams, and its exit code.
func (w *World) Try(args ...string) (string, int) {
	w.T.Helper()
	cmd := w.Command(args...)
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil {
		w.T.Fatal(err)
	}
	return string(out), cmd.ProcessState.ExitCode()
}

// Run runs yourcall, which must succeed, and returns its standard output.
func (w *World) Run(args ...string) string {
	w.T.Helper()
	cmd := w.Command(args...)
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		w.T.Fatalf("yourcall %s: %v\n%s%s", strings.Join(args, " "), err, out, &stderr)
	}
	return string(out)
}

func (w *World) Write(path, text string) {
	w.T.Helper()
	Must(w.T, os.MkdirAll(filepath.Dir(path), 0o700))
	Must(w.T, os.WriteFile(path, []byte(text), 0o600))
}

func (w *World) Ref() state.Ref {
	w.T.Helper()
	ref, err := state.NewStore(w.Home).Find(w.Project, "")
	Must(w.T, err)
	return ref
}

// Snapshot reads the project's default session from the files.
func (w *World) Snapshot() *state.Snapshot {
	w.T.Helper()
	s, err := state.NewStore(w.Home).Load(w.Ref())
	Must(w.T, err)
	return s
}

func (w *World) SessionFile() string { return filepath.Join(w.Home, "sessions", w.Ref().ID+".json") }

// UntilListening waits for n agents to be inside a wait.
func (w *World) UntilListening(n int) {
	w.T.Helper()
	Eventually(w.T, fmt.Sprintf("%d agents to listen", n), func() bool {
		listening := 0
		for _, p := range state.NewStore(w.Home).Agents() {
			if p.Listening {
				listening++
			}
		}
		return listening == n
	})
}

func Must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func ReadFile(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	Must(t, err)
	return string(data)
}

// poll reports whether a condition came to hold in time. Many looks start a process, so they get rarer as the wait goes on.
func poll(holds func() bool) bool {
	for began := time.Now(); !holds(); {
		waited := time.Since(began)
		if waited > Patience {
			return false
		}
		time.Sleep(min(10*time.Millisecond+waited/5, 100*time.Millisecond))
	}
	return true
}

// Eventually waits for a condition, which what names.
func Eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	if !poll(holds) {
		t.Fatalf("gave up waiting for %s", what)
	}
}

func Contains(t *testing.T, text string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(text, want) {
			t.Fatalf("want %q in:\n%s", want, text)
		}
	}
}

func Lacks(t *testing.T, text string, unwanted ...string) {
	t.Helper()
	for _, u := range unwanted {
		if strings.Contains(text, u) {
			t.Fatalf("want no %q in:\n%s", u, text)
		}
	}
}

func StartsWith(t *testing.T, text, want string) {
	t.Helper()
	if !strings.HasPrefix(text, want) {
		t.Fatalf("want %q at the start of:\n%s", want, text)
	}
}

// Need returns the path of a program, or skips the test; in CI it fails it.
func Need(t *testing.T, program string) string {
	t.Helper()
	path, err := exec.LookPath(program)
	if err != nil && os.Getenv("CI") != "" {
		t.Fatalf("%s is not installed", program)
	} else if err != nil {
		t.Skipf("skipped: %s is not installed", program)
	}
	return path
}
