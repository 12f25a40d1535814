// Package recent keeps in memory the values that were used last.
package recent

import (
	"container/list"
	"sync"
)

// budget is about how many bytes one cache holds. The newest two values stay whatever their size.
const budget = 24 << 20

// Cache is safe for concurrent use. The zero value is ready.
type Cache[V any] struct {
	mu      sync.Mutex
	entries map[string]*list.Element
	order   list.List
	size    int
}

type entry[V any] struct {
	key   string
	value V
	size  int
}

// Get returns the value for key, if it is still held.
func (c *Cache[V]) Get(key string) (value V, ok bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	e, ok := c.entries[key]
	if !ok {
		return value, false
	}
	c.order.MoveToFront(e)
	return e.Value.(entry[V]).value, true
}

// Put holds a value that takes about size bytes. A key must always stand for the same value.
func (c *Cache[V]) Put(key string, value V, size int) {
	const overhead = 4 << 10 // It also bounds the number of small values.
	c.mu.Lock()
	defer c.mu.Unlock()
	if e, ok := c.entries[key]; ok {
		c.order.MoveToFront(e)
		return
	}
	if c.entries == nil {
		c.entries = map[string]*list.Element{}
	}
	c.entries[key] = c.order.PushFront(entry[V]{key, value, size + overhead})
	for c.size += size + overhead; c.size > budget && c.order.Len() > 2; {
		oldest := c.order.Remove(c.order.Back()).(entry[V])
		delete(c.entries, oldest.key)
		c.size -= oldest.size
	}
}

// Of returns the value for key, and calls make for one that is not held.
func (c *Cache[V]) Of(key string, size int, make func() V) V {
	value, ok := c.Get(key)
	if !ok {
		value = make()
		c.Put(key, value, size)
	}
	return value
}
