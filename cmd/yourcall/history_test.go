package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// withResolved returns a world whose session has that many resolved threads.
func withResolved(t *testing.T, n int) *world {
	w := newWorld(t)
	threads := make([]string, n)
	for i := range threads {
		threads[i] = fmt.Sprintf(`{"id":"T%d","title":"Old finding no%dx","body":"%s","status":"resolved"}`, i+1, i+1, strings.Repeat("Some detail. ", 30))
	}
	path := filepath.Join(w.userDir, "old.json")
	w.write(path, `{"format":1,"threads":[`+strings.Join(threads, ",")+`]}`)
	w.run("import", path)
	return w
}

func TestTenThousandResolvedThreadsCostNoMoreThanTwoHundred(t *testing.T) {
	t.Parallel()
	var sizes []int
	for _, n := range []int{200, 10_000} {
		w := withResolved(t, n)
		sizes = append(sizes, len(readFile(t, w.sessionFile())))
		// Opening a pipe blocks, so whatever reads an old volume now hangs. The last two take the threads that leave.
		for volume := range n/100 - 2 {
			path := filepath.Join(w.home, "archive", w.ref().ID, fmt.Sprint(volume, ".json"))
			must(t, os.Remove(path))
			must(t, syscall.Mkfifo(path, 0o600))
		}
		a := w.agent("any")
		for i := range 45 {
			a.call("post_threads", object{"threads": fmt.Sprint("New ", i)})
			a.call("update_threads", object{"threads": object{"id": n + i + 1, "status": "resolved"}})
		}
		contains(t, a.call("read_threads", `{}`), "New 44")
		a.kill()
		cpu := a.cmd.ProcessState.UserTime() + a.cmd.ProcessState.SystemTime()
		t.Logf("%d resolved: a file of %d bytes; a start and 90 writes took %v of CPU", n, sizes[len(sizes)-1], cpu.Round(time.Millisecond))
		contains(t, w.run("list")+w.run("status")+w.run("show"), fmt.Sprint(" ", n+45, " "), "New 44")
	}
	if sizes[1] > sizes[0]*11/10 {
		t.Fatalf("the files have %v bytes", sizes)
	}
}

func TestAKillBetweenTheArchiveAndTheSessionLosesNothing(t *testing.T) {
	t.Parallel()
	w := withResolved(t, 220)
	a := w.agent("any")
	a.call("post_threads", `{"threads":"One too many"}`)
	before := w.run("export", "--format", "json")
	// Opening a pipe blocks, which holds the writer just after the archive.
	must(t, syscall.Mkfifo(w.sessionFile()+".tmp", 0o600))
	a.start("update_threads", `{"threads":{"id":"T221","status":"resolved"}}`)
	eventually(t, "the archive to be written", func() bool {
		_, err := os.Stat(filepath.Join(w.home, "archive", w.ref().ID, "0.json"))
		return err == nil
	})
	a.kill()
	must(t, os.Remove(w.sessionFile()+".tmp"))
	if w.run("export", "--format", "json") != before {
		t.Fatal("the kill changed what the session holds")
	}
	w.agent("any").call("update_threads", `{"threads":[{"id":"T1","message":"Still here"},{"id":"T221","status":"resolved"}]}`)
	after := w.run("export", "--format", "json")
	if n := strings.Count(after, `"title"`); n != 221 || !strings.Contains(after, "Still here") {
		t.Fatalf("there are %d threads", n)
	}
}

func TestClosedSessionsAndArchivedThreadsAreFound(t *testing.T) {
	t.Parallel()
	w := withResolved(t, 300)
	id := w.ref().ID
	contains(t, w.run("close"), "Closed shop-api.")
	contains(t, strings.Join(strings.Fields(w.run("list")), " "), "RESOLVED ARCHIVED", id+" shop-api closed 0 0 300 100")
	startsWith(t, w.run("list", "no7x"), id+"/T7  Old finding no7x")
	contains(t, w.run("show", id+"/T7"), "Some detail.")

	t.Run("in the pane", func(t *testing.T) {
		w := *w
		w.t = t
		tm := w.terminal(80, 24)
		pane := tm.start(binary, "--session", "other")
		tm.see(pane, "shop-api/other")
		tm.keys(pane, "p")
		tm.see(pane, "closed", "100 old threads")
		tm.keys(pane, "archive", "Enter", "no7x")
		tm.see(pane, "ARCHIVE", "T7 Old finding no7x")
		tm.keys(pane, "Enter")
		tm.see(pane, "ARCHIVED T7", "Some detail.")
	})
	t.Run("in the browser", func(t *testing.T) {
		w := *w
		w.t = t
		m := w.mirror()
		b := w.browser()
		b.keys("/no7x")
		b.see("#thread", "Old finding no7x")
		b.visit(m.origin)
		b.click("#closed summary")
		b.see("#closed", "shop-api", "100 archived threads")
	})

	a := w.agent("any", "--session", "other")
	contains(t, a.call("manage_session", `{"action":"list"}`), "closed; 0 unanswered")
	lacks(t, a.call("manage_session", object{"action": "use", "name": id}), "closed")
	contains(t, a.call("read_threads", `{"filter":"no7x"}`), "T7 Old finding no7x")
	w.run("close")
	w.run("close", "--undo")
	lacks(t, w.run("list"), "closed")
}
