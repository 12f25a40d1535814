package jsonfile

import (
	"bytes"
	"encoding/json"
	"sync"
)

var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// WithBuffer lends use an empty buffer that has room for n bytes.
func WithBuffer(n int, use func(*bytes.Buffer) error) error {
	buf := buffers.Get().(*bytes.Buffer)
	defer buffers.Put(buf)
	buf.Reset()
	if buf.Cap() < n {
		// Growing it would double it, which for a session at its limit is dear.
		*buf = *bytes.NewBuffer(make([]byte, 0, n+n/16))
	}
	return use(buf)
}

// Encode lends use the compact JSON of v, a pointer, with its unknown members.
func Encode(v any, use func(data []byte) error) error {
	whole, err := Whole(v)
	if err != nil {
		return err
	}
	return WithBuffer(0, func(buf *bytes.Buffer) error {
		if err := encodeInto(buf, whole); err != nil {
			return err
		}
		return use(buf.Bytes())
	})
}

func encodeInto(buf *bytes.Buffer, v any) error {
	e := json.NewEncoder(buf)
	e.SetEscapeHTML(false)
	return e.Encode(v)
}

func marshal(v any) (json.RawMessage, error) {
	var buf bytes.Buffer
	err := encodeInto(&buf, v)
	return bytes.TrimSpace(buf.Bytes()), err
}
