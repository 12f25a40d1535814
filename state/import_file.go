package state

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"regexp"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/transform"

	"github.com/yourcall-mcp/yourcall/state/internal/jsonfile"
	"github.com/yourcall-mcp/yourcall/state/internal/refusal"
	"github.com/yourcall-mcp/yourcall/state/text"
)

// maxImport leaves room for a full session, its archive and its images.
const maxImport = 512 << 20

// ParseImport reads a JSON export or a board of mcp-session-threads. Anything
// else is refused with the place, under the given name, and the cause.
func ParseImport(name string, r io.Reader) (*Import, error) {
	data, err := io.ReadAll(io.LimitReader(r, maxImport+1))
	if err != nil {
		return nil, invalid("%s cannot be read: %v.", name, err)
	} else if len(data) > maxImport {
		return nil, tooLarge("%s is over the limit of 512 MiB. Export it in parts, with --ids.", name)
	}
	decoded, err := text.Decode(data)
	f := importFile{name, []byte(decoded)}
	if errors.Is(err, text.ErrBinary) {
		return nil, f.refuse(strings.IndexByte(decoded, 0), "", invalid("The file %v. Save it as UTF-8, or as UTF-16 with a byte order mark.", err))
	}
	in, err := f.parse()
	if err != nil && looseTime().Match(f.text) { // Only now, since it is slow on a file with many images.
		f.text = looseTime().ReplaceAllFunc(f.text, strictTime)
		return f.parse()
	}
	return in, err
}

// looseTime matches a member whose time may be spelled as other programs save
// one again: with a space for the T, or with no colon in its offset.
var looseTime = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`("(?:at|ts|created|updated|createdAt|updatedAt|posted|closed|last_call)"\s*:\s*"[\d-]{10})[ T]([\d:.]+)(?:Z|([+-]\d\d):?(\d\d))"`)
})

func strictTime(member []byte) []byte {
	part, zone := looseTime().FindSubmatch(member), "Z"
	if part[3] != nil {
		zone = fmt.Sprintf("%s:%s", part[3], part[4])
	}
	return fmt.Appendf(nil, `%sT%s%s"`, part[1], part[2], zone)
}

func (f importFile) parse() (*Import, error) {
	const expected = "Give the JSON of `yourcall export --format json`, or a board of mcp-session-threads."
	first := len(f.text) - len(bytes.TrimLeft(f.text, " \t\r\n"))
	switch {
	case first == len(f.text):
		return nil, f.refuse(0, "", invalid("The file is empty. %s", expected))
	case f.text[first] != '{':
		return nil, f.refuse(first, "", invalid("This is not a JSON object. %s", expected))
	case !utf8.Valid(f.text):
		// Decoding would go on, with a replacement mark for each such letter.
		_, valid, _ := transform.Bytes(encoding.UTF8Validator, f.text)
		return nil, f.refuse(valid, "", invalid("The text is neither UTF-8 nor UTF-16. Save the file as UTF-8."))
	}
	var head struct{ Format, Project, ID, Threads json.RawMessage }
	if err := json.Unmarshal(f.text, &head); err != nil {
		return nil, f.refuse(0, "", err)
	}
	switch {
	case head.Threads == nil:
		return nil, f.refuse(first, "", invalid(`There is no "threads" list. %s`, expected))
	case head.Format != nil || head.Project != nil:
		return f.export()
	case head.ID != nil:
		return f.board()
	}
	return nil, f.refuse(first, "", invalid(`There is neither a "format" nor a board's "id". %s`, expected))
}

// importFile is a file that is being read, which can say where in it a mistake lies.
type importFile struct {
	name string
	text []byte
}

// refuse blames what starts at offset, such as "thread 3", or the place within it that err knows.
func (f importFile) refuse(offset int, what string, err error) error {
	cause, kind := err.Error(), ErrInvalid
	var syntax *json.SyntaxError
	var mistyped *json.UnmarshalTypeError
	var badTime *time.ParseError
	switch {
	case errors.As(err, &syntax) && strings.HasPrefix(cause, "unexpected end"):
		offset, cause = len(f.text), "The file is cut short."
	case errors.As(err, &syntax):
		offset, cause = offset+int(syntax.Offset)-1, "This is not valid JSON: "+cause+"."
	case errors.As(err, &mistyped):
		name := strings.TrimPrefix(mistyped.Field, "Session.")
		offset += int(mistyped.Offset) - 1
		cause = strings.TrimSpace(fmt.Sprintf("%s must be %s, not %s.", name, jsonKind(mistyped.Type), clip(mistyped.Value)))
	case errors.As(err, &badTime):
		offset += max(0, bytes.Index(f.text[offset:], []byte(`"`+badTime.Value+`"`)))
		cause = fmt.Sprintf("%q is not a time such as 2026-01-31T09:30:00Z.", clip(badTime.Value))
	case errors.Is(err, ErrTooLarge):
		kind = ErrTooLarge
	}
	if what != "" {
		cause = what + ": " + cause
	}
	before := f.text[:min(max(offset, 0), len(f.text))]
	line, column := 1+bytes.Count(before, []byte("\n")), 1+utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:])
	return refusal.New(kind, "%s, line %d, column %d: %s. Nothing was imported.", f.name, line, column, strings.TrimSuffix(cause, "."))
}

func jsonKind(t reflect.Type) string {
	switch t.Kind() {
	case reflect.String:
		return "text"
	case reflect.Bool:
		return "true or false"
	case reflect.Float64:
		return "a number"
	case reflect.Slice:
		return "a list"
	case reflect.Struct, reflect.Map, reflect.Pointer:
		return "an object"
	}
	return "a whole number"
}

// offset returns where the value of a top-level member starts or, for an index
// of 0 or more, that item of it. It is slow, and only refusals need it.
func (f importFile) offset(member string, index int) int {
	d := json.NewDecoder(bytes.NewReader(f.text))
	_, _ = d.Token() // The text is known to be an object.
	for d.More() {
		if name, _ := d.Token(); strings.EqualFold(fmt.Sprint(name), member) {
			break
		}
		_ = d.Decode(new(json.RawMessage))
	}
	if index >= 0 {
		_, _ = d.Token()
	}
	for range index {
		_ = d.Decode(new(json.RawMessage))
	}
	return len(f.text) - len(bytes.TrimLeft(f.text[d.InputOffset():], " \t\r\n,:"))
}

// eachItem decodes a top-level list of threads or notes one by one, so that a refusal can name the item.
func eachItem[T any](f importFile, noun string, items []json.RawMessage, take func(*T) error) error {
	for i, raw := range items {
		item := new(T)
		_, err := jsonfile.Parse(raw, item)
		if err == nil {
			err = take(item)
		}
		if err != nil {
			return f.refuse(f.offset(noun+"s", i), fmt.Sprintf("%s %d", noun, i+1), err)
		}
	}
	return nil
}
