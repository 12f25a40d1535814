package jsonfile

import (
	"bytes"
	"hash/maphash"
	"maps"
	"os"
	"sync"
)

// Cache saves parsing a file that has not changed. It judges by a hash of the
// bytes and never by stat: renames reuse inodes, and mtimes collide.
type Cache[T any] struct {
	mu      sync.Mutex
	entries map[string]cached[T]
}

type cached[T any] struct {
	sum   uint64
	value T
	err   error
}

var cacheSeed = maphash.MakeSeed()

// Read returns what parse makes of the file at path. Parse must not keep its argument.
func (c *Cache[T]) Read(path string, parse func(data []byte) (T, error)) (T, error) {
	var entry cached[T]
	err := withFile(path, func(data []byte) {
		sum := maphash.Bytes(cacheSeed, data)
		c.mu.Lock()
		old, ok := c.entries[path]
		c.mu.Unlock()
		if ok && old.sum == sum {
			entry = old
			return
		}
		entry.sum = sum
		entry.value, entry.err = parse(data)
		c.put(path, entry)
	})
	if err != nil {
		c.mu.Lock()
		defer c.mu.Unlock()
		delete(c.entries, path)
		return entry.value, err
	}
	return entry.value, entry.err
}

// withFile lends use the bytes of the file at path.
func withFile(path string, use func(data []byte)) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return err
	}
	return WithBuffer(int(info.Size())+bytes.MinRead, func(buf *bytes.Buffer) error {
		_, err := buf.ReadFrom(f)
		if err == nil {
			use(buf.Bytes())
		}
		return err
	})
}

// Known returns what data parsed to, if that is what path held when it was last read.
func (c *Cache[T]) Known(path string, data []byte) (T, bool) {
	c.mu.Lock()
	entry, ok := c.entries[path]
	c.mu.Unlock()
	return entry.value, ok && entry.err == nil && entry.sum == maphash.Bytes(cacheSeed, data)
}

// Wrote notes that value is what data, just written to path, parses to.
func (c *Cache[T]) Wrote(path string, data []byte, value T) {
	c.put(path, cached[T]{sum: maphash.Bytes(cacheSeed, data), value: value})
}

// Drop forgets the paths that are picked.
func (c *Cache[T]) Drop(picks func(path string) bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	maps.DeleteFunc(c.entries, func(path string, _ cached[T]) bool { return picks(path) })
}

func (c *Cache[T]) put(path string, entry cached[T]) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.entries == nil {
		c.entries = map[string]cached[T]{}
	}
	c.entries[path] = entry
}
