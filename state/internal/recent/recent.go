// Package recent keeps in memory the values that were used last.
package recent

import (
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"
)

const (
	// budget is about how many bytes one cache holds. The newest two values stay whatever their size.
	budget     = 24 << 20
	mostValues = 6000
)

// Cache is safe for concurrent use. The zero value is ready.
type Cache[V any] struct {
	mu     sync.Mutex
	values *simplelru.LRU[string, sized[V]]
	size   int
}

type sized[V any] struct {
	value V
	size  int
}

func (c *Cache[V]) lock() {
	if c.mu.Lock(); c.values == nil {
		c.values, _ = simplelru.NewLRU(mostValues, func(_ string, v sized[V]) { c.size -= v.size }) // It refuses only a size of 0.
	}
}

// Get returns the value for key, if it is still held.
func (c *Cache[V]) Get(key string) (V, bool) {
	c.lock()
	defer c.mu.Unlock()
	held, ok := c.values.Get(key)
	return held.value, ok
}

// Put holds a value that takes about size bytes.
func (c *Cache[V]) Put(key string, value V, size int) {
	c.lock()
	defer c.mu.Unlock()
	c.values.Remove(key)
	c.values.Add(key, sized[V]{value, size})
	for c.size += size; c.size > budget && c.values.Len() > 2; {
		c.values.RemoveOldest()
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
