// Package hue names the colours that every view must agree on.
package hue

import (
	"hash/crc32"
	"slices"
	"strings"
)

// IsSeverity reports whether a tag says how much a finding matters, and not what it is about.
func IsSeverity(tag string) bool {
	switch strings.ToLower(tag) {
	case "bug", "security", "breaking":
		return false
	}
	return slices.Contains([]string{"red", "orange", "yellow", "grey"}, OfTag(tag))
}

// OfTag names a tag's colour, so that every view gives it the same one: red,
// orange, yellow or grey for the usual severities, and for any other tag one of
// green, teal, blue, purple and pink.
func OfTag(tag string) string {
	switch tag = strings.ToLower(tag); tag {
	case "critical", "blocker", "high", "error", "bug", "p0":
		return "red"
	case "security", "breaking", "major", "p1":
		return "orange"
	case "medium", "warning", "p2":
		return "yellow"
	case "low", "minor", "nit", "info", "p3":
		return "grey"
	}
	hues := [...]string{"green", "teal", "blue", "purple", "pink"}
	return hues[crc32.ChecksumIEEE([]byte(tag))%uint32(len(hues))]
}
