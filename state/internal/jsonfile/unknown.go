package jsonfile

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"reflect"
	"slices"
	"strings"
)

// Unknown holds the members of an object that its struct has no field for. A
// struct embeds it, so that they go wherever a copy of the struct goes.
type Unknown struct {
	// members is what stands between the braces. It is a string so that the struct stays comparable.
	members string
}

func (u *Unknown) unknownMembers() *Unknown { return u }

type keeper interface{ unknownMembers() *Unknown }

var unknownType = reflect.TypeFor[Unknown]()

// Parse decodes the value at the start of data, and returns where it ends.
// Members that have no field go into the [Unknown] of their struct.
func Parse(data []byte, into any) (end int, err error) {
	d := json.NewDecoder(bytes.NewReader(data))
	d.DisallowUnknownFields()
	err = d.Decode(into)
	end = int(d.InputOffset())
	if err == nil || !strings.HasPrefix(err.Error(), "json: unknown field") {
		return end, err
	}
	// The first error may have hidden another.
	if err := json.Unmarshal(data[:end], into); err != nil {
		return end, err
	}
	rewrite(reflect.ValueOf(into), data[:end], func(u *Unknown, known, unknown [][]byte) [][]byte {
		u.members = string(bytes.Join(unknown, comma))
		return known
	})
	return end, nil
}

// Whole returns what to encode so that v, a pointer, is written with its unknown members.
func Whole(v any) (any, error) {
	found := false
	walk(reflect.ValueOf(v), func(v reflect.Value, _ field) { found = found || v.Type() == unknownType })
	if !found {
		return v, nil
	}
	data, err := marshal(v)
	if err != nil {
		return nil, err
	}
	return json.RawMessage(rewrite(reflect.ValueOf(v), data, func(u *Unknown, known, _ [][]byte) [][]byte {
		if u.members == "" {
			return known
		}
		return append(known, []byte(u.members))
	})), nil
}

var comma = []byte(",")

// rewrite goes through data, the valid JSON of v, and lets change replace the members of each
// object that belongs to a struct. It is slow, and only files with unknown members need it.
func rewrite(v reflect.Value, data []byte, change func(u *Unknown, known, unknown [][]byte) [][]byte) []byte {
	v = reflect.Indirect(v)
	data = bytes.TrimSpace(data)
	var known, unknown [][]byte
	switch {
	case v.Kind() == reflect.Slice && data[0] == '[':
		for _, item := range Members(bytes.NewReader(data)) {
			if i := len(known); i < v.Len() {
				known = append(known, rewrite(v.Index(i), item, change))
			}
		}
		return fmt.Appendf(nil, "[%s]", bytes.Join(known, comma))
	case v.Kind() != reflect.Map && v.Kind() != reflect.Struct || data[0] != '{':
		return data
	}
	for name, value := range Members(bytes.NewReader(data)) {
		quoted, _ := marshal(name) // A string always encodes.
		if inner := memberOf(v, name); inner.IsValid() {
			known = append(known, fmt.Appendf(nil, "%s:%s", quoted, rewrite(inner, value, change)))
		} else {
			unknown = append(unknown, fmt.Appendf(nil, "%s:%s", quoted, value))
		}
	}
	if v.CanAddr() {
		if k, ok := v.Addr().Interface().(keeper); ok {
			known = change(k.unknownMembers(), known, unknown)
		}
	}
	return fmt.Appendf(nil, "{%s}", bytes.Join(known, comma))
}

// memberOf finds a member in a map or a struct, in any letter case as encoding/json does.
func memberOf(v reflect.Value, name string) reflect.Value {
	if v.Kind() == reflect.Map {
		return v.MapIndex(reflect.ValueOf(name).Convert(v.Type().Key()))
	}
	fields := fieldsOf(v.Type())
	if i := slices.IndexFunc(fields, func(f field) bool { return f.name != "" && strings.EqualFold(f.name, name) }); i >= 0 {
		return v.FieldByIndex(fields[i].index)
	}
	return reflect.Value{}
}

// Members yields, in order, the members of an object or, without names, the items of a list. It
// reads no further than it is asked to, and ends at the first mistake.
func Members(r io.Reader) iter.Seq2[string, json.RawMessage] {
	return func(yield func(string, json.RawMessage) bool) {
		d := json.NewDecoder(r)
		start, _ := d.Token()
		for d.More() {
			var name string
			if start == json.Delim('{') {
				token, _ := d.Token()
				name, _ = token.(string)
			}
			var value json.RawMessage
			if d.Decode(&value) != nil || !yield(name, value) {
				return
			}
		}
	}
}
