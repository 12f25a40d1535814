package dircache

import (
	"os"
	"slices"
	"sync"
)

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
