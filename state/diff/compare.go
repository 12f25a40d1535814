package diff

import (
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// Compare returns the diff of two texts, under those names. It has no file if
// they are the same. The newlines at a text's end make no difference.
func Compare(oldName, newName, before, after string) *Diff {
	return Parse(udiff.Unified(oldName, newName, endedOnce(before), endedOnce(after)))
}

func endedOnce(text string) string {
	lines := strings.TrimRight(text, "\r\n")
	switch {
	case lines == "":
		return ""
	case strings.Contains(text, "\r\n"):
		return lines + "\r\n"
	}
	return lines + "\n"
}
