package diff

import (
	"slices"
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

// CompareLines returns a file whose one hunk holds every line of both texts, or nil
// if they are equal. It has no Header, so the hunk's own is at Position 1.
func CompareLines(oldName, newName string, before, after []string) *File {
	if slices.Equal(before, after) {
		return nil
	}
	f := &File{OldPath: oldName, NewPath: newName}
	f.compare(before, after)
	return f
}

// compare gives the file its counts, and one hunk with the lines of both texts, if they have any.
func (f *File) compare(before, after []string) {
	if len(before)+len(after) == 0 {
		return
	}
	shared := sharedLines(before, after)
	f.Added, f.Removed = len(after)-len(shared), len(before)-len(shared)
	header := hunkHeader(place{}, place{oldLines: len(before), newLines: len(after)})
	header.Position = 1

	lines := make([]Line, 0, len(before)+f.Added+2) // With room for two marks of no newline.
	add := func(kind Kind, sign string, texts []string) {
		for _, text := range texts {
			lines = append(lines, Line{Kind: kind, Sign: sign, Text: text, Ending: "\n", Position: len(lines) + 2})
		}
	}
	var next pair
	for _, p := range shared {
		add(Removed, "-", before[next.before:p.before])
		add(Added, "+", after[next.after:p.after])
		add(Context, " ", after[p.after:p.after+1])
		next = pair{p.before + 1, p.after + 1}
	}
	add(Removed, "-", before[next.before:])
	add(Added, "+", after[next.after:])
	number(lines, 1, 1)
	f.hunks = []*Hunk{{Header: header, Lines: lines}}
}
