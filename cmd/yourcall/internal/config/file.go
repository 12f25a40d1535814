package config

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"

	"github.com/yourcall-mcp/yourcall/state/keys"
	"github.com/yourcall-mcp/yourcall/state/text"
)

// readFile applies the file at path, and returns its mistakes, each with its
// line. A mistake costs only its own line: the rest of the file still holds.
func readFile(path string, table []setting, bindings keys.Map) (problems []string) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return []string{fmt.Sprintf("The settings cannot be read, so the defaults hold: %v.", err)}
	}
	content, err := text.Decode(data)
	if errors.Is(err, text.ErrBinary) {
		return []string{fmt.Sprintf("%s %v. The defaults hold until it is saved as UTF-8.", path, err)}
	}
	complain := func(line int, mistake string) {
		problems = append(problems, fmt.Sprintf("%s:%d: %s. That line is ignored.", path, line, mistake))
	}
	lines := strings.Split(strings.ReplaceAll(content, "\r", "\n"), "\n")
	for i, line := range lines {
		if !utf8.ValidString(line) {
			complain(i+1, "the text is not UTF-8; save the file as UTF-8")
			line = ""
		}
		// A line copied from a web page may have no-break spaces around its key.
		quote := strings.IndexAny(line+`"`, `"'`)
		lines[i] = strings.ReplaceAll(line[:quote], "\u00a0", " ") + line[quote:]
	}
	values := parse(lines, complain)
	bound := map[string]int{}
	for _, key := range slices.Sorted(maps.Keys(values)) {
		name := strings.ReplaceAll(strings.ToLower(key), "-", "_")
		i := slices.IndexFunc(table, func(s setting) bool { return s.key == name })
		if binding, isKey := strings.CutPrefix(name, "keys_"); isKey {
			bound[binding] = lineOf(lines, key)
			if err := bind(bindings, binding, values[key]); err != nil {
				complain(bound[binding], fmt.Sprintf("%s %v", binding, err))
			}
		} else if i < 0 {
			known := strings.Join(Keys(), ", ")
			complain(lineOf(lines, key), fmt.Sprintf("there is no setting %q; the settings are %s", key, known))
		} else if err := table[i].set(values[key]); err != nil {
			complain(lineOf(lines, key), fmt.Sprintf("%s %v", key, err))
		}
	}
	dropClashes(bindings, bound, complain)
	return problems
}

// parse blanks each line that does not parse, and tries again. A table's
// keys are joined to its name, so [pane] side means pane_side.
func parse(lines []string, complain func(line int, mistake string)) map[string]any {
	const mostMistakes = 50
	for range mostMistakes {
		var values map[string]any
		err := toml.Unmarshal([]byte(strings.Join(lines, "\n")), &values)
		if err == nil {
			for name, value := range maps.Clone(values) {
				if inner, ok := value.(map[string]any); ok {
					delete(values, name)
					for key, v := range inner {
						values[name+"_"+key] = v
					}
				}
			}
			return values
		}
		// Blame the line after the longest start of the file that parses. The
		// parser's own position for an unclosed bracket is far past the mistake.
		good := len(lines) - 1
		if located := new(toml.DecodeError); errors.As(err, &located) {
			row, _ := located.Position()
			good = min(good, max(0, row-1))
		}
		for good > 0 && toml.Unmarshal([]byte(strings.Join(lines[:good], "\n")), new(map[string]any)) != nil {
			good--
		}
		complain(good+1, strings.TrimPrefix(err.Error(), "toml: "))
		lines[good] = ""
	}
	return nil
}

// lineOf returns the number of the line that sets key.
func lineOf(lines []string, key string) int {
	table := ""
	for i, line := range lines {
		line = strings.TrimSpace(line)
		if header, ok := strings.CutPrefix(line, "["); ok {
			header, _, _ = strings.Cut(strings.TrimLeft(header, "["), "]")
			if table = strings.TrimSpace(header) + "_"; table == key+"_" {
				return i + 1
			}
		} else if name, _, ok := strings.Cut(line, "="); ok {
			name = table + strings.ReplaceAll(strings.Trim(name, " \t\"'"), ".", "_")
			if name == key || strings.HasPrefix(key, name+"_") && strings.Contains(line, "{") {
				return i + 1
			}
		}
	}
	return 1
}
