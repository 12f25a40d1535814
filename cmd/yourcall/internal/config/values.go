package config

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/yourcall-mcp/yourcall/mcp"
)

// into gives a field its default, and returns its setter. A value that parse refuses leaves the field as it is.
func into[T any](field *T, initial T, parse func(value any) (T, error)) func(any) error {
	*field = initial
	return func(value any) error {
		parsed, err := parse(value)
		if err == nil {
			*field = parsed
		}
		return err
	}
}

// wordInto is [into] for one of some words. The first is the default.
func wordInto(field *string, words ...string) func(any) error {
	return into(field, words[0], func(value any) (string, error) {
		word := spelled(value)
		if on, err := asBool(word); err == nil && slices.Contains(words, "off") {
			word = map[bool]string{true: "auto", false: "off"}[on]
		}
		if !slices.Contains(words, word) {
			return "", fmt.Errorf("must be one of %s, not %q", strings.Join(words, ", "), word)
		}
		return word, nil
	})
}

func between(least, most int) func(any) (int, error) {
	return func(value any) (int, error) {
		n, err := strconv.Atoi(spelled(value))
		if err != nil || n < least || n > most {
			return 0, fmt.Errorf("must be a whole number from %d to %d, not %q", least, most, spelled(value))
		}
		return n, nil
	}
}

func asText(value any) (string, error) {
	if text, ok := value.(string); ok {
		return text, nil
	}
	return "", errors.New("must be text in quotes")
}

func asSize(value any) (string, error) {
	digits, percent := strings.CutSuffix(spelled(value), "%")
	if n, err := strconv.ParseUint(digits, 10, 16); err != nil || n == 0 || percent && n > 99 {
		return "", fmt.Errorf(`must be a number of cells or a share such as "40%%", not %q`, spelled(value))
	}
	return spelled(value), nil
}

func asBool(value any) (bool, error) {
	switch spelled(value) {
	case "true", "yes", "on", "1":
		return true, nil
	case "false", "no", "off", "0":
		return false, nil
	}
	return false, fmt.Errorf("must be true or false, not %q", spelled(value))
}

func asList(value any) ([]string, error) {
	items, isList := value.([]any)
	if !isList {
		items = []any{value}
	}
	list := make([]string, len(items))
	for i, item := range items {
		var ok bool
		if list[i], ok = item.(string); !ok {
			return nil, errors.New(`must be a list of texts, such as ["Add a test"]`)
		}
	}
	return list, nil
}

func asToolSets(value any) ([]string, error) {
	// A list is spelled [a b] when it comes from TOML, and [a," b"] when it comes from a flag.
	return mcp.ParseToolSets(strings.NewReplacer("[", "", "]", "", `"`, "").Replace(spelled(value)))
}

func spelled(value any) string { return strings.ToLower(strings.TrimSpace(fmt.Sprint(value))) }
