package clients

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/yourcall-mcp/yourcall/state/text"
)

// jsonFile is JSON that may have comments and trailing commas. A path leads
// through it by names, and by indexes written as text.
type jsonFile struct {
	text string
	root hujson.Value
}

func parseJSON(text string) (*jsonFile, error) {
	f := new(jsonFile)
	if strings.TrimSpace(text) == "" {
		text = "{}\n"
	}
	if err := f.reset(text); err != nil {
		return nil, err
	}
	if f.root.Value.Kind() != '{' {
		return nil, errors.New("it does not hold an object")
	}
	return f, nil
}

func (f *jsonFile) String() string { return f.text }

func (f *jsonFile) reset(text string) error {
	root, err := hujson.Parse([]byte(text))
	if err != nil {
		return errors.New(strings.TrimPrefix(err.Error(), "hujson: "))
	}
	f.text, f.root = text, root
	return nil
}

// item is a member or an element, with where it starts: at its name, if it has one.
type item struct {
	name  string
	start int
	value *hujson.Value
}

func itemsOf(v *hujson.Value) []item {
	var items []item
	switch c := v.Value.(type) {
	case *hujson.Object:
		for i, m := range c.Members {
			items = append(items, item{m.Name.Value.(hujson.Literal).String(), m.Name.StartOffset, &c.Members[i].Value})
		}
	case *hujson.Array:
		for i, e := range c.Elements {
			items = append(items, item{strconv.Itoa(i), e.StartOffset, &c.Elements[i]})
		}
	}
	return items
}

// lastNamed finds a name as the clients' parsers do: of two, the last counts.
func lastNamed(items []item, name string) int {
	for i, it := range slices.Backward(items) {
		if it.name == name {
			return i
		}
	}
	return -1
}

func (f *jsonFile) find(path []string) *hujson.Value {
	v := &f.root
	for _, name := range path {
		items := itemsOf(v)
		i := lastNamed(items, name)
		if i < 0 {
			return nil
		}
		v = items[i].value
	}
	return v
}

// get returns the value at path, or nil.
func (f *jsonFile) get(path ...string) (value any) {
	standard, _ := hujson.Standardize([]byte(f.raw(path...)))
	_ = json.Unmarshal(standard, &value) // Both fail only where there is none.
	return value
}

// raw returns the text of the value at path, or "".
func (f *jsonFile) raw(path ...string) string {
	if v := f.find(path); v != nil {
		return f.text[v.StartOffset:v.EndOffset]
	}
	return ""
}

func (f *jsonFile) setRaw(path []string, text string) error {
	v := f.find(path)
	return f.reset(f.text[:v.StartOffset] + text + f.text[v.EndOffset:])
}

// set puts value at path, and makes the objects on the way.
func (f *jsonFile) set(path []string, value any) error {
	if v := f.find(path); v != nil {
		return f.setRaw(path, f.render(value, f.indentAt(v.StartOffset), true))
	}
	parent, err := f.container(path[:len(path)-1], map[string]any{}, '{')
	if err != nil {
		return err
	}
	return f.insert(parent, string(hujson.String(path[len(path)-1]))+": ", value)
}

// push appends value to the list at path, which it makes if need be.
func (f *jsonFile) push(path []string, value any) error {
	list, err := f.container(path, []any{}, '[')
	if err != nil {
		return err
	}
	return f.insert(list, "", value)
}

func (f *jsonFile) container(path []string, empty any, kind hujson.Kind) (*hujson.Value, error) {
	if v := f.find(path); v == nil || v.Value.Kind() == 'n' {
		if err := f.set(path, empty); err != nil {
			return nil, err
		}
	}
	v := f.find(path)
	if v.Value.Kind() != kind {
		return nil, fmt.Errorf("%s is not %s", strings.Join(path, "."), map[hujson.Kind]string{'{': "an object", '[': "a list"}[kind])
	}
	return v, nil
}

// insert adds a last item in the manner of its neighbours: on a line of its own or not, with a trailing comma or not.
func (f *jsonFile) insert(parent *hujson.Value, name string, value any) error {
	items, text, closing := itemsOf(parent), f.text, parent.EndOffset-1
	outer := f.indentAt(parent.StartOffset)
	indent, from := outer+f.step(), parent.StartOffset+1
	var comma, space, trailing string
	if len(items) > 0 {
		last := items[len(items)-1]
		if from, comma = last.value.EndOffset, ","; f.commaAfter(last) >= 0 {
			from, comma, trailing = f.commaAfter(last)+1, "", ","
		}
		if space = " "; f.startsLine(last.start) {
			indent = f.indentAt(last.start)
		}
	}
	// What follows the last item on its line, such as a comment about it, stays with it.
	at, closingLine := from+strings.LastIndex(text[from:closing], "\n"), ""
	switch {
	case at < from && len(items) == 0 && strings.TrimSpace(text[from:closing]) == "":
		at, closingLine = closing, newlineOf(f.text)+outer
	case at < from || strings.Contains(text[at:closing], "*/"):
		return f.reset(text[:from] + comma + space + name + f.render(value, "", false) + trailing + text[from:])
	case text[at-1] == '\r':
		at--
	}
	return f.reset(text[:from] + comma + text[from:at] + newlineOf(f.text) + indent + name + f.render(value, indent, true) + trailing + closingLine + text[at:])
}

// remove is the reverse of insert. Comments around the item stay.
func (f *jsonFile) remove(path ...string) error {
	if f.find(path) == nil {
		return nil
	}
	items := itemsOf(f.find(path[:len(path)-1]))
	i, text := lastNamed(items, path[len(path)-1]), f.text
	start, end := items[i].start, items[i].value.EndOffset
	comma := f.commaAfter(items[i])
	if comma >= 0 {
		text = text[:comma] + text[comma+1:]
	}
	rest := strings.TrimLeft(text[end:], " \t")
	switch before := strings.TrimRight(text[:start], " \t"); {
	case f.startsLine(start) && (strings.HasPrefix(rest, "\n") || strings.HasPrefix(rest, "\r\n")):
		text = strings.TrimSuffix(strings.TrimSuffix(before, "\n"), "\r") + rest
	case len(items) == 1:
		text = text[:start] + text[end:]
	case f.startsLine(start), i == 0:
		text = text[:start] + rest
	default:
		text = before + text[end:]
	}
	if comma < 0 && i > 0 {
		comma = f.commaAfter(items[i-1])
		text = text[:comma] + text[comma+1:]
	}
	return f.reset(text)
}

// isBare reports whether the value at path is an object or a list with nothing in it, not even a comment.
func (f *jsonFile) isBare(path ...string) bool {
	inside := strings.Join(strings.Fields(f.raw(path...)), "")
	return inside == "{}" || inside == "[]"
}

func (f *jsonFile) commaAfter(it item) int {
	if at := it.value.EndOffset + len(it.value.AfterExtra); f.text[at] == ',' {
		return at
	}
	return -1
}

func (f *jsonFile) startsLine(offset int) bool {
	return strings.HasSuffix(strings.TrimRight(f.text[:offset], " \t"), "\n")
}

func (f *jsonFile) indentAt(offset int) string {
	line := f.text[strings.LastIndexByte(f.text[:offset], '\n')+1:]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// step is one level of the file's indentation.
func (f *jsonFile) step() string {
	if items := itemsOf(&f.root); len(items) > 0 {
		return cmp.Or(f.indentAt(items[0].start), "  ")
	}
	return "  "
}

func newlineOf(text string) string {
	if strings.Contains(text, "\r\n") {
		return "\r\n"
	}
	return "\n"
}

func (f *jsonFile) render(value any, indent string, tall bool) string {
	step := ""
	if tall {
		step = f.step()
	}
	data, _ := text.JSON(value, step) // The values are this package's own.
	return strings.ReplaceAll(strings.TrimSpace(string(data)), "\n", newlineOf(f.text)+indent)
}

// isMachineMade reports whether a program that rewrites the whole file would leave its layout as it is.
func (f *jsonFile) isMachineMade() bool {
	var out bytes.Buffer
	return json.Indent(&out, []byte(f.text), "", f.step()) == nil && out.String() == f.text
}
