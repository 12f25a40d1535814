package main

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

// binary is the real program. YOURCALL_BINARY names one to test in place of a fresh build.
var binary = os.Getenv("YOURCALL_BINARY")

// patience is how long a test waits for something that should happen at once.
const patience = 30 * time.Second

func TestMain(m *testing.M) {
	if role := os.Getenv("TEST_ROLE"); role == "relay" {
		os.Exit(relay())
	}
	dir, err := os.MkdirTemp("", "yourcall-test")
	if err != nil {
		panic(err)
	}
	if binary == "" {
		binary = filepath.Join(dir, "yourcall")
		build := exec.Command("go", "build", "-o", binary, ".")
		build.Env = append(os.Environ(), "CGO_ENABLED=0") // As it is released.
		if out, err := build.CombinedOutput(); err != nil {
			panic(fmt.Sprintf("%v\n%s", err, out))
		}
	}
	if err := shieldDesktop(filepath.Join(dir, "desktop")); err != nil {
		panic(err)
	}
	code := m.Run()
	os.RemoveAll(dir)
	os.Exit(code)
}

// shieldDesktop puts programs that fail in front of those by which a Mac would reach
// the browser and the clipboard of whoever runs the tests. On Linux it is enough to pass no DISPLAY.
func shieldDesktop(dir string) error {
	if err := os.Mkdir(dir, 0o700); err != nil {
		return err
	}
	for _, program := range []string{"open", "pbcopy"} {
		if err := os.WriteFile(filepath.Join(dir, program), []byte("#!/bin/sh\nexit 1\n"), 0o700); err != nil {
			return err
		}
	}
	return os.Setenv("PATH", dir+string(os.PathListSeparator)+os.Getenv("PATH"))
}

// onlyOnLinux skips the test on another system, for that reason.
func onlyOnLinux(t *testing.T, reason string) {
	t.Helper()
	if runtime.GOOS != "linux" {
		t.Skip("skipped: " + reason)
	}
}

// world is one person's machine: a home, and a project named shop-api.
type world struct {
	t       *testing.T
	userDir string // HOME
	home    string // ~/.yourcall
	project string
	// env opens no pane and no browser. Later entries win.
	env []string
	// ulimit, if set, is the arguments of the shell's ulimit for every command.
	ulimit string
	// program is the yourcall that commands run.
	program string
}

func newWorld(t *testing.T) *world {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	w := &world{t: t, program: binary, userDir: filepath.Join(root, "user"), project: filepath.Join(root, "shop-api")}
	w.home = filepath.Join(w.userDir, ".yourcall")
	must(t, os.MkdirAll(w.userDir, 0o700))
	must(t, os.MkdirAll(w.project, 0o700))
	w.env = []string{
		"HOME=" + w.userDir, "PATH=" + os.Getenv("PATH"), "LANG=C.UTF-8", "TERM=xterm-256color", "SHELL=/bin/sh",
		"YOURCALL_PANE=off", "YOURCALL_WEB=off", "YOURCALL_PORT=0",
		"BROWSER=:", // A list of no browsers, since a Mac would otherwise count as having one.
	}
	return w
}

func (w *world) command(args ...string) *exec.Cmd {
	cmd := exec.Command(w.program, args...)
	if w.ulimit != "" {
		cmd = exec.Command("/bin/sh", append([]string{"-c", `trap "" XFSZ; ulimit ` + w.ulimit + `; exec "$0" "$@"`, w.program}, args...)...)
	}
	cmd.Dir, cmd.Env = w.project, w.env
	return cmd
}

// try runs yourcall and returns its output, both streams, and its exit code.
func (w *world) try(args ...string) (string, int) {
	w.t.Helper()
	cmd := w.command(args...)
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil {
		w.t.Fatal(err)
	}
	return string(out), cmd.ProcessState.ExitCode()
}

// run runs yourcall, which must succeed, and returns its standard output.
func (w *world) run(args ...string) string {
	w.t.Helper()
	cmd := w.command(args...)
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		w.t.Fatalf("yourcall %s: %v\n%s%s", strings.Join(args, " "), err, out, &stderr)
	}
	return string(out)
}

func (w *world) write(path, text string) {
	w.t.Helper()
	must(w.t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(w.t, os.WriteFile(path, []byte(text), 0o600))
}

func (w *world) ref() state.Ref {
	w.t.Helper()
	ref, err := state.NewStore(w.home).Find(w.project, "")
	must(w.t, err)
	return ref
}

// snapshot reads the project's default session from the files.
func (w *world) snapshot() *state.Snapshot {
	w.t.Helper()
	s, err := state.NewStore(w.home).Load(w.ref())
	must(w.t, err)
	return s
}

func (w *world) sessionFile() string { return filepath.Join(w.home, "sessions", w.ref().ID+".json") }

// untilListening waits for n agents to be inside a wait.
func (w *world) untilListening(n int) {
	w.t.Helper()
	eventually(w.t, fmt.Sprintf("%d agents to listen", n), func() bool {
		listening := 0
		for _, p := range state.NewStore(w.home).Agents() {
			if p.Listening {
				listening++
			}
		}
		return listening == n
	})
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return string(data)
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

func contains(t *testing.T, text string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(text, want) {
			t.Fatalf("want %q in:\n%s", want, text)
		}
	}
}

func lacks(t *testing.T, text string, unwanted ...string) {
	t.Helper()
	for _, u := range unwanted {
		if strings.Contains(text, u) {
			t.Fatalf("want no %q in:\n%s", u, text)
		}
	}
}

func startsWith(t *testing.T, text, want string) {
	t.Helper()
	if !strings.HasPrefix(text, want) {
		t.Fatalf("want %q at the start of:\n%s", want, text)
	}
}

// need returns the path of a program, or skips the test; in CI it fails it.
func need(t *testing.T, program string) string {
	t.Helper()
	path, err := exec.LookPath(program)
	if err != nil && os.Getenv("CI") != "" {
		t.Fatalf("%s is not installed", program)
	} else if err != nil {
		t.Skipf("skipped: %s is not installed", program)
	}
	return path
}
