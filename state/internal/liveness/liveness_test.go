package liveness

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"
	"testing"
)

// TestMain doubles as the owner of a file, which lives until its input ends.
func TestMain(m *testing.M) {
	path := os.Getenv("LIVENESS_TEST_OWNER")
	if path == "" {
		os.Exit(m.Run())
	}
	f, err := Hold(path)
	if err != nil || f.Write("some longer words") != nil || f.Write("last words") != nil {
		os.Exit(1)
	}
	runtime.GC()
	fmt.Println("lit")
	_, _ = io.Copy(io.Discard, os.Stdin)
	runtime.KeepAlive(f)
}

func TestAKilledOwnerIsGoneAndItsWordsStay(t *testing.T) {
	path := filepath.Join(t.TempDir(), "run", "a")
	owner := exec.Command(os.Args[0])
	owner.Env = append(os.Environ(), "LIVENESS_TEST_OWNER="+path)
	input, _ := owner.StdinPipe()
	output, _ := owner.StdoutPipe()
	if err := owner.Start(); err != nil {
		t.Fatal(err)
	}
	defer input.Close()
	if _, err := bufio.NewReader(output).ReadString('\n'); err != nil || !Alive(path) {
		t.Errorf("the owner is not alive: %v", err)
	}
	_ = owner.Process.Kill()
	_ = owner.Wait()

	var wg sync.WaitGroup
	for range 4 {
		wg.Go(func() {
			for range 200 {
				if Alive(path) {
					t.Error("one probe took another for the owner")
					return
				}
			}
		})
	}
	wg.Wait()
	if words := ""; !Read(path, &words) || words != "last words" {
		t.Errorf("read %q", words)
	}
}

func TestProbingMakesNoFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a")
	f, err := Hold(path)
	if err != nil {
		t.Fatal(err)
	}
	if err := f.Close(true); err != nil || Alive(path) || Read(path, new(string)) {
		t.Errorf("it is still there: %v", err)
	}
	if _, err := os.Stat(path); err == nil {
		t.Error("the file is back")
	}
}
