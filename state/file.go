package state

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"hash/maphash"
	"io"
	"os"
	"strings"
	"sync"
)

// fileFormat is the format that this program writes, and the highest that it reads.
const fileFormat = 1

// document is the content of a file.
type document interface {
	// check rejects valid JSON that the rules could not safely work on.
	check() error
}

// decode parses the file at path strictly. An unknown field means that a newer
// program wrote it, and writing it back would drop that field.
func decode(path string, data []byte, format *int, into document) error {
	data = bytes.TrimPrefix(data, []byte("\uFEFF"))
	d := json.NewDecoder(bytes.NewReader(data))
	d.DisallowUnknownFields()
	err := d.Decode(into)
	switch {
	case *format > fileFormat:
		return &FileError{path, true, fmt.Errorf("format %d", *format)}
	case err != nil && strings.HasPrefix(err.Error(), "json: unknown field"):
		return &FileError{path, true, errors.New(strings.TrimPrefix(err.Error(), "json: "))}
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		err = errors.New("it is cut short")
	case err != nil:
	case len(bytes.TrimSpace(data[d.InputOffset():])) > 0:
		err = errors.New("there is text after its end")
	case *format < 1:
		err = errors.New("it has no format")
	default:
		err = into.check()
	}
	if err != nil {
		return &FileError{path, false, err}
	}
	return nil
}

var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// encode lends use the compact JSON of v.
func encode(v any, use func(data []byte) error) error {
	buf := buffers.Get().(*bytes.Buffer)
	defer buffers.Put(buf)
	buf.Reset()
	e := json.NewEncoder(buf)
	e.SetEscapeHTML(false)
	if err := e.Encode(v); err != nil {
		return err
	}
	return use(buf.Bytes())
}

// cache saves parsing a file that has not changed. It judges by a hash of the
// bytes and never by stat: renames reuse inodes, and mtimes collide.
type cache[T any] struct {
	mu      sync.Mutex
	entries map[string]cached[T]
}

type cached[T any] struct {
	sum   uint64
	value T
	err   error
}

var cacheSeed = maphash.MakeSeed()

// read returns what parse makes of the file at path. Parse must not keep its argument.
func (c *cache[T]) read(path string, parse func(data []byte) (T, error)) (T, error) {
	buf := buffers.Get().(*bytes.Buffer)
	defer buffers.Put(buf)
	if err := readInto(buf, path); err != nil {
		c.mu.Lock()
		defer c.mu.Unlock()
		delete(c.entries, path)
		var none T
		return none, err
	}
	sum := maphash.Bytes(cacheSeed, buf.Bytes())
	c.mu.Lock()
	entry, ok := c.entries[path]
	c.mu.Unlock()
	if !ok || entry.sum != sum {
		entry.sum = sum
		entry.value, entry.err = parse(buf.Bytes())
		c.put(path, entry)
	}
	return entry.value, entry.err
}

// known returns what data parsed to, if that is what path held when it was last read.
func (c *cache[T]) known(path string, data []byte) (T, bool) {
	c.mu.Lock()
	entry, ok := c.entries[path]
	c.mu.Unlock()
	return entry.value, ok && entry.err == nil && entry.sum == maphash.Bytes(cacheSeed, data)
}

// wrote notes that value is what data, just written to path, parses to.
func (c *cache[T]) wrote(path string, data []byte, value T) {
	c.put(path, cached[T]{sum: maphash.Bytes(cacheSeed, data), value: value})
}

func (c *cache[T]) put(path string, entry cached[T]) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.entries == nil {
		c.entries = map[string]cached[T]{}
	}
	c.entries[path] = entry
}

// reserve empties buf and makes room for n bytes. Growing it would double it,
// which for a session at its limit is dear.
func reserve(buf *bytes.Buffer, n int) {
	if buf.Reset(); buf.Cap() < n {
		*buf = *bytes.NewBuffer(make([]byte, 0, n+n/16))
	}
}

func readInto(buf *bytes.Buffer, path string) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	buf.Reset()
	if info, err := f.Stat(); err == nil {
		reserve(buf, int(info.Size())+bytes.MinRead)
	}
	_, err = buf.ReadFrom(f)
	return err
}
