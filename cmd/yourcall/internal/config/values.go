package config

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/yourcall-mcp/yourcall/mcp"
)

// Each of the functions below sets the default, and returns the setter.

func textInto(into *string, initial string) func(any) error {
	*into = initial
	return func(value any) error {
		text, ok := value.(string)
		if !ok {
			return errors.New("must be text in quotes")
		}
		*into = text
		return nil
	}
}

func wordInto(into *string, words ...string) func(any) error {
	*into = words[0]
	return func(value any) error {
		word := spelled(value)
		if on, ok := truth(word); ok && slices.Contains(words, "off") {
			word = map[bool]string{true: "auto", false: "off"}[on]
		}
		if !slices.Contains(words, word) {
			return fmt.Errorf("must be one of %s, not %q", strings.Join(words, ", "), word)
		}
		*into = word
		return nil
	}
}

func numberInto(into *int, initial, most int) func(any) error {
	*into = initial
	return func(value any) error {
		n, err := strconv.Atoi(spelled(value))
		if err != nil || n < 0 || n > most {
			return fmt.Errorf("must be a whole number from 0 to %d, not %q", most, spelled(value))
		}
		*into = n
		return nil
	}
}

func sizeInto(into *string) func(any) error {
	return func(value any) error {
		digits, percent := strings.CutSuffix(spelled(value), "%")
		if n, err := strconv.ParseUint(digits, 10, 16); err != nil || n == 0 || percent && n > 99 {
			return fmt.Errorf(`must be a number of cells or a share such as "40%%", not %q`, spelled(value))
		}
		*into = spelled(value)
		return nil
	}
}

func boolInto(into *bool, initial bool) func(any) error {
	*into = initial
	return func(value any) error {
		on, ok := truth(spelled(value))
		if !ok {
			return fmt.Errorf("must be true or false, not %q", spelled(value))
		}
		*into = on
		return nil
	}
}

func listInto(into *[]string) func(any) error {
	return func(value any) error {
		items, isList := value.([]any)
		if !isList {
			items = []any{value}
		}
		list := make([]string, len(items))
		for i, item := range items {
			var ok bool
			if list[i], ok = item.(string); !ok {
				return errors.New(`must be a list of texts, such as ["Add a test"]`)
			}
		}
		*into = list
		return nil
	}
}

func toolsInto(into *[]string) func(any) error {
	return func(value any) error {
		// A list is spelled [a b] when it comes from TOML, and [a," b"] when it comes from a flag.
		names := strings.NewReplacer("[", "", "]", "", `"`, "").Replace(spelled(value))
		sets, err := mcp.ParseToolSets(names)
		if err == nil {
			*into = sets
		}
		return err
	}
}

func spelled(value any) string { return strings.ToLower(strings.TrimSpace(fmt.Sprint(value))) }

func truth(word string) (on, ok bool) {
	on = slices.Contains([]string{"true", "yes", "on", "1"}, word)
	return on, on || slices.Contains([]string{"false", "no", "off", "0"}, word)
}
