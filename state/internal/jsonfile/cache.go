package jsonfile

import (
	"bytes"
	"cmp"
	"hash/maphash"
	"os"
	"sync"
)

// Cache saves parsing a file that has not changed. It judges by a hash of the
// bytes and never by stat: renames reuse inodes, and mtimes collide.
type Cache[T any] struct {
	entries sync.Map // path → cached[T]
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
		if entry = c.entry(path); entry.sum != sum {
			entry.sum = sum
			entry.value, entry.err = parse(data)
			c.entries.Store(path, entry)
		}
	})
	if err != nil {
		c.entries.Delete(path)
	}
	return entry.value, cmp.Or(err, entry.err)
}

func (c *Cache[T]) entry(path string) cached[T] {
	stored, _ := c.entries.Load(path)
	entry, _ := stored.(cached[T])
	return entry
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
	entry := c.entry(path)
	return entry.value, entry.sum != 0 && entry.err == nil && entry.sum == maphash.Bytes(cacheSeed, data)
}

// Wrote notes that value is what data, just written to path, parses to.
func (c *Cache[T]) Wrote(path string, data []byte, value T) {
	c.entries.Store(path, cached[T]{sum: maphash.Bytes(cacheSeed, data), value: value})
}

// Drop forgets the paths that are picked.
func (c *Cache[T]) Drop(picks func(path string) bool) {
	for path := range c.entries.Range {
		if picks(path.(string)) {
			c.entries.Delete(path)
		}
	}
}
