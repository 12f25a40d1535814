package clients

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// tomlFile is TOML, cut into statements so that it can be edited in place.
type tomlFile struct {
	text       string
	values     map[string]any
	statements []statement
}

// statement is a table's header or a key with its value. It takes whole lines.
type statement struct {
	// path is the whole of it, the table's too.
	path       []string
	header     bool
	start, end int
}

func parseTOML(text string) (*tomlFile, error) {
	f := new(tomlFile)
	return f, f.reset(text)
}

func (f *tomlFile) String() string { return f.text }

func (f *tomlFile) reset(text string) error {
	values := map[string]any{}
	if err := toml.Unmarshal([]byte(text), &values); err != nil {
		where := ""
		if located := new(toml.DecodeError); errors.As(err, &located) {
			row, _ := located.Position()
			where = fmt.Sprintf("line %d: ", row)
		}
		return errors.New(where + strings.TrimPrefix(err.Error(), "toml: "))
	}
	f.text, f.values, f.statements = text, values, nil
	// A statement is the fewest lines that parse alone, which sees through strings and lists that span lines.
	var table []string
	start, end := 0, 0
	for line := range strings.Lines(text) {
		end += len(line)
		var alone map[string]any
		if toml.Unmarshal([]byte(text[start:end]), &alone) != nil {
			continue
		}
		if len(alone) > 0 {
			s := statement{onlyPath(alone), strings.HasPrefix(strings.TrimSpace(text[start:end]), "["), start, end}
			if s.header {
				table = s.path
			} else {
				s.path = slices.Concat(table, s.path)
			}
			f.statements = append(f.statements, s)
		}
		start = end
	}
	return nil
}

// onlyPath follows tables for as long as they have one key.
func onlyPath(table map[string]any) (path []string) {
	for len(table) == 1 {
		for key, value := range table {
			path = append(path, key)
			table, _ = value.(map[string]any)
		}
	}
	return path
}

func (f *tomlFile) get(path ...string) any {
	var value any = f.values
	for _, key := range path {
		table, _ := value.(map[string]any)
		value = table[key]
	}
	return value
}

// set writes a string, a number or a list of strings. Its keys need no quotes.
func (f *tomlFile) set(path []string, value any) error {
	table, key, newline := path[:len(path)-1], path[len(path)-1], newlineOf(f.text)
	literal, _ := json.Marshal(value) // For such values JSON is TOML.
	line := key + " = " + strings.ReplaceAll(string(literal), `","`, `", "`)
	var text string
	header := slices.IndexFunc(f.statements, func(s statement) bool { return s.header && slices.Equal(s.path, table) })
	if header < 0 {
		// The line break that ends the old text is left as it was, so that removing gives the same bytes back.
		if text = "[" + strings.Join(table, ".") + "]" + newline + line + newline; f.text != "" {
			text = f.text + newline + text
		}
	} else {
		last := f.statements[header]
		for _, s := range f.statements[header+1:] {
			if s.header {
				break
			}
			if last = s; slices.Equal(s.path, path) {
				text = f.text[:s.start] + line + f.commentOf(s) + f.text[s.end:]
			}
		}
		if before := f.text[:last.end]; text == "" {
			text = strings.TrimSuffix(before, newline) + newline + line + newline + f.text[last.end:]
		}
	}
	if f.reset(text) != nil {
		return fmt.Errorf("%s is written inline, where %s cannot be set", strings.Join(table, "."), line)
	}
	return nil
}

// commentOf returns what follows a statement's value, with the line's end.
func (f *tomlFile) commentOf(s statement) string {
	text := f.text[s.start:s.end]
	end := len(strings.TrimRight(text, " \t\r\n"))
	for i := range end {
		if text[i] == '#' && toml.Unmarshal([]byte(text[:i]), new(map[string]any)) == nil {
			end = len(strings.TrimRight(text[:i], " \t"))
			break
		}
	}
	return text[end:]
}

// remove takes out a table or a key with all under it. Comment lines stay.
func (f *tomlFile) remove(path ...string) error {
	text := f.text
	for _, s := range slices.Backward(f.statements) {
		if len(s.path) < len(path) || !slices.Equal(s.path[:len(path)], path) {
			continue
		}
		before, after := text[:s.start], text[s.end:]
		// A table goes with the line break that set put before it.
		if shorter := strings.TrimSuffix(before, newlineOf(text)); s.header && (after == "" || strings.HasSuffix(shorter, "\n")) {
			before = shorter
		}
		text = before + after
	}
	if err := f.reset(text); err != nil {
		return err
	}
	if f.get(path...) != nil {
		return fmt.Errorf("%s is written inline, and cannot be taken out", strings.Join(path, "."))
	}
	return nil
}
