package editing

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/yourcall-mcp/yourcall/state/home"
)

// startProcess starts a program that runs until the returned function ends it.
func startProcess(t *testing.T) (pid int, end func()) {
	t.Helper()
	cmd := exec.Command("cat")
	input, err := cmd.StdinPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	end = func() {
		_ = input.Close()
		_ = cmd.Wait()
	}
	t.Cleanup(end)
	return cmd.Process.Pid, end
}

// onlyAbandoned returns the one text that is abandoned, with the session in its record.
func onlyAbandoned(t *testing.T, h home.Dir) (*Text, string) {
	t.Helper()
	var left []*Text
	// A program that a parallel test is starting shares our locks until it has started.
	for deadline := time.Now().Add(10 * time.Second); len(left) != 1; left = Abandoned(h) {
		if time.Now().After(deadline) {
			t.Fatalf("%d texts are abandoned", len(left))
		}
	}
	var record struct{ Session string }
	if !left[0].Record(&record) {
		t.Fatal("its record cannot be read")
	}
	return left[0], record.Session
}

func TestAnEditorsTextIsAbandonedOnceItsPaneLetsGo(t *testing.T) {
	h := home.Dir(t.TempDir())
	held, err := Begin(h, "words", map[string]string{"session": "billing"})
	if err != nil {
		t.Fatal(err)
	}
	startProcess(t) // The editor, which goes on running and must not have inherited the lock.
	if left := Abandoned(h); len(left) != 0 {
		t.Fatalf("%s is taken from under its pane", left[0].Path())
	}
	if err := held.Release(); err != nil {
		t.Fatal(err)
	}
	left, session := onlyAbandoned(t, h)
	if data, _ := os.ReadFile(left.Path()); string(data) != "words" || session != "billing" {
		t.Errorf("got %q for the session %q", data, session)
	}
	if err := left.Remove(); err != nil || len(Abandoned(h)) != 0 {
		t.Errorf("it is still there: %v", err)
	}
}

func TestATextOfTheFirstReleaseIsAbandonedOnceItsProcessIsGone(t *testing.T) {
	h := home.Dir(t.TempDir())
	pid, end := startProcess(t)
	dir := h.Editing("1")
	if err := os.MkdirAll(dir, 0o700); err != nil {
		t.Fatal(err)
	}
	record := fmt.Sprintf(`{"pid":%d,"session":"billing","thread":"T1","from":""}`, pid)
	if err := os.WriteFile(filepath.Join(dir, "loan.json"), []byte(record), 0o600); err != nil {
		t.Fatal(err)
	}
	if left := Abandoned(h); len(left) != 0 {
		t.Fatalf("%s is taken from under its pane", left[0].Path())
	}
	end()
	if left, session := onlyAbandoned(t, h); left.Path() != filepath.Join(dir, "reply.md") || session != "billing" {
		t.Errorf("got %s for the session %q", left.Path(), session)
	}
}
