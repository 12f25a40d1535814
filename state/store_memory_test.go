package state

import (
	"fmt"
	"os"
	"runtime"
	"strings"
	"testing"
	"time"
	"weak"
)

func TestASessionThatIsClosedOrDeletedLeavesMemory(t *testing.T) {
	for name, end := range map[string]func(f *fixture){
		"closed here":      func(f *fixture) { f.must(f.store.CloseSession(f.ref)) },
		"closed elsewhere": func(f *fixture) { f.must(f.process().store.CloseSession(f.ref)); advance(2 * time.Second) },
		"deleted": func(f *fixture) {
			f.must(os.Remove(f.store.home.Sessions(f.ref.ID + ".json")))
			advance(2 * time.Second)
		},
	} {
		f := newFixture(t)
		var threads []weak.Pointer[Thread]
		for n := range 3 {
			other := f.named(fmt.Sprint("job ", n))
			other.play(Post{Title: "A finding", Body: strings.Repeat("word ", 1000)})
			threads = append(threads, weak.Make(other.thread("T1")))
			end(other)
		}
		f.store.List(false)
		runtime.GC()
		for n, thread := range threads {
			// The last may be on screen.
			if held := thread.Value() != nil; held && (n < 2 || name == "deleted") {
				t.Errorf("%s: session %d is still held", name, n)
			}
		}
		runtime.KeepAlive(f)
	}
}
