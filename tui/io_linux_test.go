package tui

import (
	"fmt"
	"os"
	"runtime"
	"syscall"
	"testing"

	"github.com/yourcall-mcp/yourcall/state"
)

// reads returns how many reads this thread has asked the kernel for, before the one that it makes.
func reads(t *testing.T, counts *os.File) int {
	buf := make([]byte, 512)
	n, err := syscall.Pread(int(counts.Fd()), buf, 0)
	check(t, err)
	var bytes, calls int
	_, err = fmt.Sscanf(string(buf[:n]), "rchar: %d\nwchar: %d\nsyscr: %d", &bytes, &bytes, &calls)
	check(t, err)
	return calls
}

func TestUpdateAndDrawingReadNoFile(t *testing.T) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	counts, err := os.Open("/proc/thread-self/io")
	if err != nil {
		t.Skip("this kernel does not count a thread's reads")
	}
	defer counts.Close()
	for keys, d := range map[string]*fixture{
		"cdjcOne<enter>g<tab>a<tab>AGx2s":                    secondRound(t),
		"c/locked<enter>+jcWhy?<enter>m1s":                   changedProject(t).agentDoes(state.Post{Title: "Mine", Diff: "uncommitted"}),
		"ge100<enter>SSQQsDaNew?<enter>Yes<enter>x<enter>rr": decided(t),
		"cjjcOn it<enter><esc>vyi<esc>p<esc>I1s<ctrl+z>": newFixture(t, design()).file("a.go", "x\n").keys("cx<esc>").
			agentDoes(state.Update{Thread: "T1", Body: new("Other.\n\nWords."), Location: new("a.go:1")}),
	} {
		// A new store has nothing in memory.
		d.start(Options{Store: state.NewStore(d.Store.Home()), Session: d.Session, Theme: "dark"})
		step := "the start"
		d.around = func(update func()) {
			before := reads(t, counts)
			update()
			d.View()
			if n := reads(t, counts) - before - 1; n != 0 {
				t.Errorf("%s: %d reads at %s", keys, n, step)
			}
		}
		d.resize(80, 45).rest()
		for _, key := range keysOf(keys) {
			step = key.String()
			d.feed(key)
			d.rest()
		}
	}
}

// decided is the team's queue, with an answer that has become a decision.
func decided(t *testing.T) *fixture {
	l := newLeading(t)
	l.ask("ana", "How many items go in a batch?")
	l.keys("e1000<enter>s").keys("Ssize<enter>ss").sees("Saved as decision D1.")
	l.Session = l.Snap.Ref
	return l.fixture
}
