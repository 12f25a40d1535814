package jsonfile

import (
	"reflect"
	"strings"
	"sync"
)

// field is a struct's field that a file holds.
type field struct {
	index []int
	// name is the member's, or "" for the embedded [Unknown].
	name string
}

var fieldCache sync.Map // reflect.Type → []field

// fieldsOf lists a struct's members, those of embedded structs among them.
// Only a field with a JSON name counts, so a time is a leaf.
func fieldsOf(t reflect.Type) []field {
	if known, ok := fieldCache.Load(t); ok {
		return known.([]field)
	}
	var fields []field
	for _, f := range reflect.VisibleFields(t) {
		name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
		if f.Type == unknownType || name != "" && name != "-" {
			fields = append(fields, field{f.Index, name})
		}
	}
	fieldCache.Store(t, fields)
	return fields
}

// walk visits each string and each [Unknown] that v holds, unless it is empty, with the field that it lies in.
func walk(v reflect.Value, visit func(reflect.Value, field)) { walkField(v, field{}, visit) }

func walkField(v reflect.Value, in field, visit func(reflect.Value, field)) {
	if !v.IsValid() || v.Kind() != reflect.Struct && v.IsZero() {
		return
	}
	switch v.Kind() {
	case reflect.Pointer:
		walkField(v.Elem(), in, visit)
	case reflect.Slice:
		for i := 0; i < v.Len() && v.Type().Elem().Kind() != reflect.Uint8; i++ {
			walkField(v.Index(i), in, visit)
		}
	case reflect.Map:
		for _, item := range v.Seq2() {
			walkField(item, in, visit)
		}
	case reflect.Struct:
		if v.Type() == unknownType && !v.IsZero() {
			visit(v, in)
		}
		for _, f := range fieldsOf(v.Type()) {
			walkField(v.FieldByIndex(f.index), f, visit)
		}
	case reflect.String:
		visit(v, in)
	}
}
