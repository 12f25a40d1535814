package state

import (
	"fmt"
	"slices"

	"github.com/yourcall-mcp/yourcall/state/text"
)

// mapped returns what f makes of each item, or nil if there is none.
func mapped[T, U any](list []T, f func(T) U) []U {
	results := slices.Grow([]U(nil), len(list))
	for _, item := range list {
		results = append(results, f(item))
	}
	return results
}

// firstWhere points to the first item that passes, or is nil.
func firstWhere[T any](list []T, passes func(T) bool) *T {
	if i := slices.IndexFunc(list, passes); i >= 0 {
		return &list[i]
	}
	return nil
}

// lastIndex returns the index of the last item that passes, or -1.
func lastIndex[T any](list []T, passes func(T) bool) int {
	i := len(list) - 1
	for i >= 0 && !passes(list[i]) {
		i--
	}
	return i
}

// including returns list with item at its end, unless it has that already. The list may be shared.
func including[T comparable](list []T, item T) []T {
	if slices.Contains(list, item) {
		return list
	}
	return append(slices.Clip(list), item)
}

// someOf lists names for an error.
func someOf(names []string) string { return text.Few(names, 40, "other") }

func fewFiles(paths []string, most int) string { return text.Few(paths, most, "other file") }

// atMost keeps a list of files short enough for a session's file. Its last item then counts the rest, in that format.
func atMost(files []string, format string) []string {
	if rest := len(files) - maxList; rest > 0 {
		return append(files[:maxList:maxList], fmt.Sprintf(format, text.Count(rest, "other file")))
	}
	return files
}
