package harness

import (
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"sync"
	"testing"
)

// root is the top of the repository. It is found before a test can change the working directory.
var root = findRoot()

// scratch holds what a package's tests share, until Main removes it.
var scratch string

// Main is the TestMain of every package that uses the harness.
func Main(m *testing.M) {
	if os.Getenv("TEST_ROLE") == "relay" {
		os.Exit(relay())
	}
	var err error
	scratch, err = os.MkdirTemp("", "yourcall-test")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(scratch)
	if err := shieldDesktop(filepath.Join(scratch, "desktop")); err != nil {
		panic(err)
	}
	runMoreAtOnce()
	defer stopSharedChromium()
	m.Run()
}

// runMoreAtOnce changes the default of -parallel, which is the count of cores. These tests mostly wait for other processes.
func runMoreAtOnce() {
	const atLeast = 4
	_ = flag.Set("test.parallel", strconv.Itoa(max(atLeast, runtime.GOMAXPROCS(0)))) // The command line is read later, and wins.
}

// Binary returns the path of the real program: the one that YOURCALL_BINARY names, or else a fresh build.
// It builds on first use, so that a run of unit tests alone does not pay for it.
var Binary = sync.OnceValue(func() string {
	if scratch == "" {
		panic("The package's TestMain must call harness.Main.")
	}
	dependOnSource()
	if named := os.Getenv("YOURCALL_BINARY"); named != "" {
		return named
	}
	path := filepath.Join(scratch, "yourcall")
	build := exec.Command("go", "build", "-o", path, "./cmd/yourcall")
	build.Dir = root
	build.Env = append(os.Environ(), "CGO_ENABLED=0") // As it is released.
	if out, err := build.CombinedOutput(); err != nil {
		panic(fmt.Sprintf("%v\n%s", err, out))
	}
	return path
})

// dependOnSource reads the source's directories. `go test` reuses a result until an import or something that the
// test read has changed, and the program holds packages that the test does not import.
func dependOnSource() {
	for _, folder := range []string{"cmd", "mcp", "state", "tui", "web"} {
		_ = filepath.WalkDir(InRepository(folder), func(_ string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Name() == "node_modules" {
				return filepath.SkipDir
			}
			return err
		})
	}
}

// shieldDesktop puts programs that fail in front of those by which a Mac would reach
// the browser and the clipboard of whoever runs the tests. On Linux it is enough to pass no DISPLAY.
// It does the same for their own Codex, which a server would run to wake an agent.
func shieldDesktop(dir string) error {
	if err := os.Mkdir(dir, 0o700); err != nil {
		return err
	}
	for _, program := range []string{"open", "pbcopy", "codex"} {
		if err := os.WriteFile(filepath.Join(dir, program), []byte("#!/bin/sh\nexit 1\n"), 0o700); err != nil {
			return err
		}
	}
	return os.Setenv("PATH", dir+string(os.PathListSeparator)+os.Getenv("PATH"))
}

// findRoot returns "" outside the repository, where only the relay runs.
func findRoot() string {
	dir, _ := os.Getwd()
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
	}
	return ""
}

// InRepository returns the absolute form of a path that starts at the top of the repository.
func InRepository(path ...string) string { return filepath.Join(root, filepath.Join(path...)) }

// Sample returns a file of the harness's testdata.
func Sample(t *testing.T, name string) string {
	t.Helper()
	return ReadFile(t, InRepository("cmd/harness/testdata", name))
}
