package mcp

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/yourcall-mcp/yourcall/mcp/internal/jsonrpc"
	"github.com/yourcall-mcp/yourcall/state/lists"
)

// args are arguments that have been read: each is there with its field's type, or absent.
type args map[string]any

func (a args) has(name string) bool       { return a[name] != nil }
func (a args) text(name string) string    { s, _ := a[name].(string); return s }
func (a args) flag(name string) bool      { b, _ := a[name].(bool); return b }
func (a args) number(name string) float64 { n, _ := a[name].(float64); return n }

// optional tells an empty text from an absent one.
func (a args) optional(name string) *string {
	if s, ok := a[name].(string); ok {
		return &s
	}
	return nil
}

// texts and objects return nil only for an absent list.
func (a args) texts(name string) []string { return items[string](a[name]) }
func (a args) objects(name string) []args { return items[args](a[name]) }

func items[T any](value any) []T {
	list, ok := value.([]any)
	if !ok {
		return nil
	}
	return lists.Map(list, func(item any) T { return item.(T) })
}

// The rules refuse a list that is too long. One far longer is not even read.
const longestList = 2000

// reader takes input loosely. Models send arrays as strings, numbers for ids
// and null for absent, and a refusal over spelling costs a whole turn.
type reader struct {
	// ignored are the arguments that no field describes.
	ignored []string
}

// arguments reads a call's. With an error it still returns the others, so that ack counts.
func (r *reader) arguments(f field, value any) (args, error) {
	given, ok := value.(map[string]any)
	if s, isText := value.(string); isText {
		ok = json.Unmarshal([]byte(s), &given) == nil
	}
	if !ok && value != nil {
		return args{}, fmt.Errorf("The arguments must be an object with some of: %s.", f.names())
	}
	return r.object(f, "", given)
}

func (r *reader) object(f field, path string, given map[string]any) (args, error) {
	out := args{}
	var first error
	for _, name := range slices.Sorted(maps.Keys(given)) {
		i := slices.IndexFunc(f.fields, func(inner field) bool { return strings.EqualFold(inner.name, name) })
		if i < 0 {
			r.ignore(name)
			continue
		}
		inner := f.fields[i]
		value, err := r.value(inner, path+inner.name, given[name])
		if err == nil && value != nil {
			out[inner.name] = value
		} else if first == nil {
			first = err
		}
	}
	for _, inner := range f.fields {
		if first == nil && inner.required && !out.has(inner.name) {
			first = fmt.Errorf("%s is required%s. The arguments there are: %s.", path+inner.name, inner.choices(), f.names())
		}
	}
	return out, first
}

func (r *reader) ignore(name string) {
	const most = 8
	if name = excerpt(name); len(r.ignored) < most && !slices.Contains(r.ignored, name) {
		r.ignored = append(r.ignored, name)
	}
}

func (r *reader) value(f field, path string, value any) (any, error) {
	s, isText := value.(string)
	if s = strings.TrimSpace(s); value == nil || isText && (f.list || f.kind != str || f.enum != nil) && (s == "" || s == "null") {
		return nil, nil
	}
	if f.list {
		return r.list(f, path, value)
	}
	switch f.kind {
	case str:
		if given, ok := value.(map[string]any); ok && f.labels {
			read, err := r.object(field{fields: []field{{name: "label", kind: str, required: true}}}, path+".", given)
			return read["label"], err
		}
		return readText(f, path, value)
	case boolean:
		if b, err := strconv.ParseBool(strings.NewReplacer("yes", "1", "no", "0").Replace(strings.ToLower(strings.TrimSpace(fmt.Sprint(value))))); err == nil {
			return b, nil
		}
		return nil, fmt.Errorf("%s must be true or false.", path)
	case number:
		if n, err := strconv.ParseFloat(strings.TrimSpace(fmt.Sprint(value)), 64); err == nil && n >= 0 && !math.IsInf(n, 0) {
			return n, nil
		}
		return nil, fmt.Errorf("%s must be a number, 0 or more.", path)
	}
	given, isObject := value.(map[string]any)
	if !isObject && (!strings.HasPrefix(s, "{") || json.Unmarshal([]byte(s), &given) != nil) {
		if _, isList := value.([]any); isList || strings.HasPrefix(s, `{"`) {
			return nil, fmt.Errorf("%s must be an object with some of: %s.", path, f.names())
		}
		given = map[string]any{f.fields[0].name: value}
	}
	return r.object(f, path+".", given)
}

func (r *reader) list(f field, path string, value any) (any, error) {
	list, isList := value.([]any)
	if s, _ := value.(string); strings.HasPrefix(strings.TrimSpace(s), "[") {
		if jsonrpc.Crowded([]byte(s)) {
			return nil, fmt.Errorf("%s has too many values. %s", path, jsonrpc.Limits)
		}
		err := json.Unmarshal([]byte(s), &list)
		// "[WIP] Retry" is a text. Broken JSON must not become a title, though.
		if rest := strings.TrimSpace(strings.TrimSpace(s)[1:]); err != nil && (strings.HasPrefix(rest, "{") || strings.HasPrefix(rest, `"`)) {
			return nil, fmt.Errorf("%s is a string that is not valid JSON (%w). Pass an array.", path, err)
		}
		isList = err == nil
	}
	if !isList {
		list = []any{value}
	}
	if len(list) > longestList {
		return nil, fmt.Errorf("%s has %d items. %s", path, len(list), jsonrpc.Limits)
	}
	f.list = false
	out := make([]any, 0, len(list))
	for i, item := range list {
		read, err := r.value(f, path+"["+strconv.Itoa(i)+"]", item)
		if err != nil {
			return nil, err
		}
		if read != nil {
			out = append(out, read)
		}
	}
	return out, nil
}

func readText(f field, path string, value any) (any, error) {
	var s string
	switch v := value.(type) {
	case string:
		s = v
	case float64:
		s = strconv.FormatFloat(v, 'f', -1, 64)
	case bool, json.Number:
		s = fmt.Sprint(v)
	default:
		return nil, fmt.Errorf("%s must be a string%s.", path, f.choices())
	}
	if f.enum == nil {
		return s, nil
	}
	if word := strings.ToLower(strings.TrimSpace(s)); slices.Contains(f.enum, word) {
		return word, nil
	}
	return nil, fmt.Errorf("%s cannot be %q. Use one of: %s.", path, excerpt(s), strings.Join(f.enum, ", "))
}

func (f field) choices() string {
	if f.enum == nil {
		return ""
	}
	return " (" + strings.Join(f.enum, ", ") + ")"
}

func (f field) names() string {
	return strings.Join(lists.Map(f.fields, func(inner field) string { return inner.name }), ", ")
}
