package jsonfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"strings"
)

// Kind is one kind of file, with its formats, which are numbered from 1.
//
// The Go type of a file has a member "format", and each of its structs embeds
// [Unknown]. A field that format 1 lacks has a tag such as since:"2".
type Kind struct {
	// Migrations[0] turns a file of format 1 into one of format 2, and so on.
	Migrations []Migration
	Enums      Enums
}

// Migration rewrites a file in place. It is nil where the next format only adds to the last.
type Migration func(file map[string]any) error

// Enums has, for each enumeration's type, the first format that has each of its values.
type Enums map[reflect.Type]map[string]int

// Since adds values to e that files have had since that format, and returns e.
func Since[T ~string](e Enums, format int, values ...T) Enums {
	t := reflect.TypeFor[T]()
	if e[t] == nil {
		e[t] = map[string]int{"": 1}
	}
	for _, v := range values {
		e[t][string(v)] = format
	}
	return e
}

// ErrNewer marks the errors that mean a sound file of a newer version. Any other means damage.
var ErrNewer = errors.New("newer")

type newer string

func (n newer) Error() string      { return string(n) }
func (newer) Is(target error) bool { return target == ErrNewer }

// Newest returns the highest format that this version reads.
func (k Kind) Newest() int { return len(k.Migrations) + 1 }

// Decode parses a whole file into a struct, whose member "format" is at format.
func (k Kind) Decode(data []byte, into any, format *int) error {
	end, err := Parse(data, into)
	switch {
	case *format > k.Newest():
		return newer(fmt.Sprintf("format %d", *format))
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return errors.New("it is cut short")
	case end > 0 && len(bytes.TrimSpace(data[end:])) > 0:
		return errors.New("there is text after its end")
	case *format >= 1 && k.Migrates(*format):
		// A member may have had another type then, so err does not count yet.
		if data, err = k.Migrate(data, *format); err != nil {
			return err
		}
		reflect.ValueOf(into).Elem().SetZero()
		return k.Decode(data, into, format)
	case err != nil:
		return err
	case *format < 1:
		return errors.New("it has no format")
	}
	_, err = k.Format(into)
	return err
}

// Migrates reports whether a file of that format has to be rewritten to be read.
func (k Kind) Migrates(format int) bool { return format < k.oldestWritten() }

// oldestWritten is the format that the last real migration leads to.
func (k Kind) oldestWritten() int {
	oldest := 1
	for i, migrate := range k.Migrations {
		if migrate != nil {
			oldest = i + 2
		}
	}
	return oldest
}

// Migrate returns a file of that format in one that needs no migration.
func (k Kind) Migrate(data []byte, format int) ([]byte, error) {
	var file map[string]any
	d := json.NewDecoder(bytes.NewReader(data))
	d.UseNumber()
	if err := d.Decode(&file); err != nil {
		return nil, err
	}
	for ; format < k.oldestWritten(); format++ {
		if migrate := k.Migrations[format-1]; migrate != nil {
			if err := migrate(file); err != nil {
				return nil, fmt.Errorf("it cannot be taken from format %d to %d: %w", format, format+1, err)
			}
		}
	}
	file["format"] = format
	return json.Marshal(file)
}

// Format returns the oldest format that can hold v, which points to a file or
// to a part of one. It fails with [ErrNewer] for a value that no format has.
func (k Kind) Format(v any) (int, error) {
	format := k.oldestWritten()
	var err error
	walk(reflect.ValueOf(v), func(v reflect.Value, f field) {
		switch values := k.Enums[v.Type()]; {
		case values != nil && values[v.String()] == 0:
			err = newer(fmt.Sprintf("the %s %.60q is unknown", strings.ReplaceAll(f.name, "_", " "), v.String()))
		case values != nil:
			format = max(format, values[v.String()])
		case v.Type() == unknownType:
			format = max(format, keepsUnknown)
		}
		format = max(format, f.since)
	})
	return format, err
}
