// Package lists has what package slices lacks.
package lists

import "slices"

// Map returns what f makes of each item. The result is never nil, so as JSON it is a list.
func Map[T, U any](list []T, f func(T) U) []U {
	results := make([]U, len(list))
	for i, item := range list {
		results[i] = f(item)
	}
	return results
}

// Where returns a copy of list with only the items that pass.
func Where[T any](list []T, passes func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(list), func(item T) bool { return !passes(item) })
}

// Strings returns ids as plain strings.
func Strings[T ~string](ids []T) []string { return Map(ids, func(id T) string { return string(id) }) }

// Ahead returns a copy of list in which the items that pass come first. The order is otherwise kept.
func Ahead[T any](list []T, passes func(T) bool) []T {
	return append(Where(list, passes), slices.DeleteFunc(slices.Clone(list), passes)...)
}
