package dircache

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

const files = 40

// folder has enough files for an index to be saved. A file's summary is its text.
type folder struct {
	t          *testing.T
	dir, saved string
	reads      int
}

func newFolder(t *testing.T) *folder {
	f := &folder{t: t, dir: t.TempDir(), saved: filepath.Join(t.TempDir(), "index")}
	for i := range files {
		f.write(f.path(i), "old")
	}
	f.settle(f.path(files - 1))
	return f
}

func (f *folder) path(i int) string { return filepath.Join(f.dir, fmt.Sprint(i, suffix)) }

func (f *folder) must(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f *folder) write(path, text string) { f.must(os.WriteFile(path, []byte(text), 0o600)) }

func (f *folder) settle(path string) {
	for s, _ := stampOf(path); !s.settled(); {
		time.Sleep(time.Millisecond)
	}
}

// process returns the index as a new process has it.
func (f *folder) process() *Index[string] {
	return &Index[string]{
		Dir: f.dir, Saved: f.saved, Valid: func(string) bool { return true }, Events: func(string) (int, bool) { return 0, false },
		Summarise: func(path string) (string, error) {
			f.reads++
			data, err := os.ReadFile(path)
			return string(data), err
		},
	}
}

func (f *folder) want(x *Index[string], first string, count, reads int) {
	f.t.Helper()
	f.reads = 0
	if all := x.All(); *all["0"] != first || len(all) != count || f.reads != reads {
		f.t.Fatalf("got %q among %d after %d reads, want %q among %d after %d", *all["0"], len(all), f.reads, first, count, reads)
	}
}

func TestOnlyChangedFilesAreRead(t *testing.T) {
	f := newFolder(t)
	running := f.process()
	f.want(running, "old", files, files)
	f.want(running, "old", files, 0)
	f.want(f.process(), "old", files, 0)

	// An editor writes in place, and a copy may keep the size and the time.
	before, err := os.Stat(f.path(0))
	f.must(err)
	f.write(f.path(0), "new")
	f.must(os.Chtimes(f.path(0), before.ModTime(), before.ModTime()))
	f.must(os.Remove(f.path(1)))
	f.want(running, "new", files-1, 1)
	f.want(f.process(), "new", files-1, 1)
}

func TestWritesWithinOneTickAreAllSeen(t *testing.T) {
	f := newFolder(t)
	x := f.process()
	x.All()
	for i := 100; i < 400; i++ {
		f.write(f.path(0), fmt.Sprint(i))
		f.want(x, fmt.Sprint(i), files, 1)
	}
}

func TestASavedIndexThatIsWrongIsMadeAgain(t *testing.T) {
	f := newFolder(t)
	f.process().All()
	sound, err := os.ReadFile(f.saved)
	f.must(err)
	for _, wrong := range []string{"", "{}", string(sound[:len(sound)/2]), strings.ReplaceAll(string(sound), "old", "lie")} {
		f.write(f.saved, wrong)
		f.want(f.process(), "old", files, files)
		f.want(f.process(), "old", files, 0)
	}
}

func TestAWatchedDirectoryIsLookedAtAgainAfterAnEventOrARename(t *testing.T) {
	f := newFolder(t)
	x, events := f.process(), 0
	x.Events = func(string) (int, bool) { return events, true }
	f.want(x, "old", files, files)
	f.write(f.path(0), "in place")
	events++
	f.settle(f.path(0))
	f.want(x, "in place", files, 1)
	f.must(os.Rename(f.path(1), f.path(0)))
	f.want(x, "old", files-1, 1)
}
