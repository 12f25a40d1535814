package jsonfile

import (
	"bytes"
	"encoding/json"
	"reflect"
	"slices"
	"strings"
)

// Unknown holds the members of an object that its struct has no field for. A
// struct embeds it, so that they go wherever a copy of the struct goes.
type Unknown struct {
	// members is a JSON object. It is a string so that the struct stays comparable.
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
	_, err = rewrite(reflect.ValueOf(into), data[:end], func(u *Unknown, _, unknown object) (object, error) {
		if len(unknown) == 0 {
			return nil, nil
		}
		members, err := marshal(unknown)
		u.members = string(members)
		return nil, err
	})
	return end, err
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
	return rewrite(reflect.ValueOf(v), data, func(u *Unknown, known, _ object) (object, error) {
		var kept object
		if u.members != "" {
			if err := json.Unmarshal([]byte(u.members), &kept); err != nil {
				return nil, err
			}
		}
		return append(known, kept...), nil
	})
}

// rewrite goes through data, the JSON of v, and lets change replace each object
// that belongs to a struct. It is slow, and only files with unknown members need it.
func rewrite(v reflect.Value, data json.RawMessage, change func(u *Unknown, known, unknown object) (object, error)) (json.RawMessage, error) {
	v = reflect.Indirect(v)
	data = bytes.TrimSpace(data)
	var err error
	switch {
	case v.Kind() == reflect.Slice && data[0] == '[':
		var items []json.RawMessage
		err = json.Unmarshal(data, &items)
		for i := 0; err == nil && i < min(len(items), v.Len()); i++ {
			items[i], err = rewrite(v.Index(i), items[i], change)
		}
		if err != nil {
			return nil, err
		}
		return marshal(items)
	case v.Kind() != reflect.Map && v.Kind() != reflect.Struct || data[0] != '{':
		return data, nil
	}
	var members, known, unknown object
	if err := json.Unmarshal(data, &members); err != nil {
		return nil, err
	}
	for _, m := range members {
		inner := memberOf(v, m.name)
		if !inner.IsValid() {
			unknown = append(unknown, m)
			continue
		}
		if m.value, err = rewrite(inner, m.value, change); err != nil {
			return nil, err
		}
		known = append(known, m)
	}
	if v.CanAddr() {
		if k, ok := v.Addr().Interface().(keeper); ok {
			if known, err = change(k.unknownMembers(), known, unknown); err != nil {
				return nil, err
			}
		}
	}
	return marshal(known)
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

// object is a JSON object that keeps the order of its members.
type object []member

type member struct {
	name  string
	value json.RawMessage
}

func (o *object) UnmarshalJSON(data []byte) error {
	d := json.NewDecoder(bytes.NewReader(data))
	_, err := d.Token()
	for err == nil && d.More() {
		var m member
		var name json.Token
		if name, err = d.Token(); err == nil {
			m.name, _ = name.(string)
			err = d.Decode(&m.value)
		}
		*o = append(*o, m)
	}
	return err
}

func (o object) MarshalJSON() ([]byte, error) {
	members := make([][]byte, len(o))
	for i, m := range o {
		name, err := marshal(m.name)
		if err != nil {
			return nil, err
		}
		members[i] = slices.Concat(name, []byte(":"), m.value)
	}
	return slices.Concat([]byte("{"), bytes.Join(members, []byte(",")), []byte("}")), nil
}
