package atomicfile

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func holds(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("%s holds %q (%v), want %q", path, got, err, want)
	}
	if strays, _ := filepath.Glob(filepath.Join(filepath.Dir(path), "*.tmp")); strays != nil {
		t.Errorf("left behind: %q", strays)
	}
}

func TestAReaderNeverSeesPartOfAWrite(t *testing.T) {
	const size = 64 << 10
	path := filepath.Join(t.TempDir(), "new", "file")
	var wg sync.WaitGroup
	for _, letter := range []string{"a", "b", "c"} {
		wg.Go(func() {
			for range 10 {
				if err := Write(path, []byte(strings.Repeat(letter, size)), 0o640); err != nil {
					t.Error(err)
				}
				if data, _ := os.ReadFile(path); len(data) != size || strings.Count(string(data), string(data[:1])) != size {
					t.Errorf("read %d mixed bytes", len(data))
				}
			}
		})
	}
	wg.Wait()
	if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o640 {
		t.Errorf("got %v, %v", info, err)
	}
}

func TestWriteLockedKeepsABackupAndClearsUpAfterAKill(t *testing.T) {
	dir := t.TempDir()
	path, backup := filepath.Join(dir, "file"), filepath.Join(dir, "backups", "file")
	must(t, WriteLocked(path, []byte("one"), backup))
	must(t, os.WriteFile(path+".tmp", []byte("half of a longer text"), 0o600))
	must(t, os.WriteFile(backup+".tmp", nil, 0o600))
	must(t, WriteLocked(path, []byte("two"), backup))
	holds(t, path, "two")
	holds(t, backup, "one")

	must(t, WriteLocked(path, []byte("three"), filepath.Join(backup, "cannot", "be")))
	moved := filepath.Join(dir, "archive", "file")
	must(t, Move(path, moved))
	holds(t, moved, "three")
}

func TestAFullDiskLeavesTheFileAsItWas(t *testing.T) {
	if _, err := os.Stat("/dev/full"); err != nil {
		t.Skip("there is no /dev/full")
	}
	path := filepath.Join(t.TempDir(), "file")
	must(t, WriteLocked(path, []byte("old"), ""))
	must(t, os.Symlink("/dev/full", path+".tmp"))
	if WriteLocked(path, []byte("new"), "") == nil {
		t.Error("the write was reported as done")
	}
	holds(t, path, "old")
}

func TestTheBytesAreSyncedBeforeTheRenameAndTheDirectoryAfterIt(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "file")
	must(t, WriteOrdered(path, []byte("old")))
	type moment struct{ synced, temporary, final string }
	var got []moment
	must(t, writer{locked: true, sync: func(f *os.File) error {
		temporary, _ := os.ReadFile(path + ".tmp")
		final, _ := os.ReadFile(path)
		got = append(got, moment{f.Name(), string(temporary), string(final)})
		return barrier(f)
	}}.write(path, []byte("new")))
	if want := []moment{{path + ".tmp", "new", "old"}, {dir, "", "new"}}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}

	failing := writer{locked: true, sync: func(*os.File) error { return syscall.EIO }}
	if failing.write(path, []byte("lost")) == nil {
		t.Error("a write that could not be synced was reported as done")
	}
	holds(t, path, "new")
}
