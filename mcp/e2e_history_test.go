package mcp_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
)

func TestTenThousandResolvedThreadsCostNoMoreThanTwoHundred(t *testing.T) {
	t.Parallel()
	var sizes []int
	for _, n := range []int{200, 10_000} {
		w := WithResolved(t, n)
		sizes = append(sizes, len(ReadFile(t, w.SessionFile())))
		// Opening a pipe blocks, so whatever reads an old volume now hangs. The last two take the threads that leave.
		for volume := range n/100 - 2 {
			path := filepath.Join(w.Home, "archive", w.Ref().ID, fmt.Sprint(volume, ".json"))
			Must(t, os.Remove(path))
			Must(t, syscall.Mkfifo(path, 0o600))
		}
		a := w.Agent("any")
		for i := range 45 {
			a.Call("post_threads", Object{"threads": fmt.Sprint("New ", i)})
			a.Call("update_threads", Object{"threads": Object{"id": n + i + 1, "status": "resolved"}})
		}
		Contains(t, a.Call("read_threads", `{}`), "New 44")
		a.Kill()
		cpu := a.Cmd.ProcessState.UserTime() + a.Cmd.ProcessState.SystemTime()
		t.Logf("%d resolved: a file of %d bytes; a start and 90 writes took %v of CPU", n, sizes[len(sizes)-1], cpu.Round(time.Millisecond))
		Contains(t, w.Run("list")+w.Run("status")+w.Run("show"), fmt.Sprint(" ", n+45, " "), "New 44")
	}
	if sizes[1] > sizes[0]*11/10 {
		t.Fatalf("the files have %v bytes", sizes)
	}
}

func TestAKillBetweenTheArchiveAndTheSessionLosesNothing(t *testing.T) {
	t.Parallel()
	w := WithResolved(t, 220)
	a := w.Agent("any")
	a.Call("post_threads", `{"threads":"One too many"}`)
	before := w.Run("export", "--format", "json")
	// Opening a pipe blocks, which holds the writer just after the archive.
	Must(t, syscall.Mkfifo(w.SessionFile()+".tmp", 0o600))
	a.Start("update_threads", `{"threads":{"id":"T221","status":"resolved"}}`)
	Eventually(t, "the archive to be written", func() bool {
		_, err := os.Stat(filepath.Join(w.Home, "archive", w.Ref().ID, "0.json"))
		return err == nil
	})
	a.Kill()
	Must(t, os.Remove(w.SessionFile()+".tmp"))
	if w.Run("export", "--format", "json") != before {
		t.Fatal("the kill changed what the session holds")
	}
	w.Agent("any").Call("update_threads", `{"threads":[{"id":"T1","message":"Still here"},{"id":"T221","status":"resolved"}]}`)
	after := w.Run("export", "--format", "json")
	if n := strings.Count(after, `"title"`); n != 221 || !strings.Contains(after, "Still here") {
		t.Fatalf("there are %d threads", n)
	}
}
