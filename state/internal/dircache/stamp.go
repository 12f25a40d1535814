// Package dircache saves reading a directory of many files again, when few of
// them have changed. It judges by stat, as git's index does, so it needs no help
// from whoever writes the files. It is for lists: a change must read the file itself.
package dircache

import (
	"errors"
	"os"
	"slices"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// stamp is a file's inode, size, and times of modification and of change. No
// program can set the last, so a file with the same stamp is as it was, if the stamp had settled.
type stamp [4]int64

func stampOf(path string) (stamp, error) {
	var st unix.Stat_t
	err := unix.Stat(path, &st)
	for errors.Is(err, unix.EINTR) {
		err = unix.Stat(path, &st)
	}
	return stamp{int64(st.Ino), st.Size, st.Mtim.Nano(), st.Ctim.Nano()}, err //nolint:gosec // An inode is only compared.
}

func (s stamp) size() int64 { return s[1] }

// age is the distance to the file's last change, which lies ahead if the clock was set back.
func (s stamp) age() time.Duration { return time.Since(time.Unix(0, s[3])).Abs() }

// settled reports whether any later write will give another stamp. File times
// advance in ticks and renames reuse inodes, so two writes in one tick can look alike.
func (s stamp) settled() bool {
	if s[3]%int64(time.Second) == 0 {
		return s.age() > 3*time.Second // The file system keeps whole seconds, or every other one.
	}
	return s.age() > 50*time.Millisecond
}

// Unchanged reports whether the file at path has content, and has not changed in any way for that long.
func Unchanged(path string, span time.Duration) bool {
	s, err := stampOf(path)
	return err == nil && s.size() > 0 && s.age() > span
}

// Names lists one directory, which it reads again only once that has changed. The zero value is ready.
type Names struct {
	mu      sync.Mutex
	stamp   stamp
	names   []string
	version int
}

// Read returns the sorted names in dir, which the caller must not change, and a
// number that stays the same for as long as no file there is added, replaced or removed.
func (n *Names) Read(dir string) (names []string, version int) {
	n.mu.Lock()
	defer n.mu.Unlock()
	now, err := stampOf(dir)
	if err == nil && now == n.stamp {
		return n.names, n.version
	}
	n.stamp, n.names = stamp{}, nil
	n.version++
	settled := now.settled()
	f, err := os.Open(dir)
	if err != nil {
		return nil, n.version // A missing directory holds nothing.
	}
	defer f.Close()
	if n.names, err = f.Readdirnames(0); err == nil && settled {
		n.stamp = now
	}
	slices.Sort(n.names)
	return n.names, n.version
}
