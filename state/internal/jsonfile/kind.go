package jsonfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"strings"
	"sync"

	"github.com/yourcall-mcp/yourcall/state/internal/refusal"
)

// Kind is one kind of file, whose formats are numbered from 1.
//
// The Go type of a file has a field Format, and each of its structs embeds [Unknown].
type Kind struct {
	// Present is the format that is written, and the highest that is read.
	Present int
	// Migrations[n] turns a file of format n into one of the next. A format that the next only adds to has none.
	Migrations map[int]Migration
	Enums      Enums
}

// Migration rewrites a file in place.
type Migration func(file map[string]any) error

// Enums has the values of each enumeration's type.
type Enums map[reflect.Type]map[string]bool

// Enumerate gives e all the values of one type.
func Enumerate[T ~string](e Enums, values ...T) {
	known := map[string]bool{}
	for _, v := range values {
		known[string(v)] = true
	}
	e[reflect.TypeFor[T]()] = known
}

// ErrNewer marks the errors that mean a sound file of a newer version. Any other means damage.
var ErrNewer = errors.New("newer")

// Decode parses a whole file into a struct, whose Format ends as the present one.
func (k Kind) Decode(data []byte, into any) error {
	file := reflect.ValueOf(into).Elem()
	format := file.FieldByName("Format").Addr().Interface().(*int)
	end, err := Parse(data, into)
	switch {
	case *format > k.Present:
		return refusal.New(ErrNewer, "format %d", *format)
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return errors.New("it is cut short")
	case end > 0 && len(bytes.TrimSpace(data[end:])) > 0:
		return errors.New("there is text after its end")
	case 1 <= *format && *format < k.Present && len(k.Migrations) > 0:
		// A member may have had another type then, so err does not count yet.
		if data, err = k.migrate(data, *format); err != nil {
			return err
		}
		file.SetZero()
		return k.Decode(data, into)
	case err != nil:
		return err
	case *format < 1:
		return errors.New("it has no format")
	}
	*format = k.Present
	return k.Check(into)
}

// migrate returns a file of that format in the present one.
func (k Kind) migrate(data []byte, format int) ([]byte, error) {
	var file map[string]any
	d := json.NewDecoder(bytes.NewReader(data))
	d.UseNumber()
	if err := d.Decode(&file); err != nil {
		return nil, err
	}
	for ; format < k.Present; format++ {
		if migrate := k.Migrations[format]; migrate != nil {
			if err := migrate(file); err != nil {
				return nil, fmt.Errorf("it cannot be taken from format %d to %d: %w", format, format+1, err)
			}
		}
	}
	file["format"] = format
	return json.Marshal(file)
}

// Check fails with [ErrNewer] if v, which points to a file or to a part of one, has a value that its enumeration lacks.
func (k Kind) Check(v any) error {
	var err error
	walk(reflect.ValueOf(v), func(v reflect.Value, f field) {
		if values := k.Enums[v.Type()]; values != nil && !values[v.String()] {
			err = refusal.New(ErrNewer, "the %s %.60q is unknown", strings.ReplaceAll(f.name, "_", " "), v.String())
		}
	})
	return err
}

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

// Encode returns the JSON of v, a pointer, on one line and with its unknown members.
func Encode(v any) ([]byte, error) {
	whole, err := Whole(v)
	if err != nil {
		return nil, err
	}
	return marshal(whole)
}

func marshal(v any) (json.RawMessage, error) {
	var buf bytes.Buffer
	e := json.NewEncoder(&buf)
	e.SetEscapeHTML(false)
	err := e.Encode(v)
	return buf.Bytes(), err
}
