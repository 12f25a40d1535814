package diff

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Status is what happened to a file.
type Status uint8

// The statuses. A file that was renamed or copied may have been edited too.
const (
	Modified Status = iota
	Created
	Deleted
	Renamed
	Copied
)

// File is the changes to one file. Changes that came without a header are a
// File without paths, and notes that no file follows are a File with nothing else.
type File struct {
	// Notes stand before the header.
	Notes  []Line
	Header []Line
	Hunks  []*Hunk

	// OldPath and NewPath are unquoted, and lack git's a/ and b/.
	// A created file has no OldPath, and a deleted one no NewPath.
	OldPath, NewPath string
	Status           Status
	// OldMode and NewMode are as git writes them, such as 100755, or empty if the header does not say.
	OldMode, NewMode  string
	Binary, Submodule bool
	// Added and Removed count lines.
	Added, Removed int
}

const (
	ordinaryMode  = "100644"
	symlinkMode   = "120000"
	submoduleMode = "160000"
)

// Path is the file's name now, or its last one if it was deleted.
func (f *File) Path() string { return cmp.Or(f.NewPath, f.OldPath) }

// Title names the file on one line, by both its names if it has two.
func (f *File) Title() string {
	if f.OldPath == "" || f.NewPath == "" || f.OldPath == f.NewPath {
		return legible(f.Path())
	}
	return legible(f.OldPath) + " → " + legible(f.NewPath)
}

// legible quotes a name in which a tab or a newline would pass for something else.
func legible(path string) string {
	if strings.ContainsFunc(path, unicode.IsControl) {
		return strconv.Quote(path)
	}
	return path
}

// Remark says what the header tells and the lines do not, as in "new, binary". It is empty for a plain edit.
func (f *File) Remark() string {
	var words []string
	if f.Status != Modified {
		words = append(words, [...]string{Created: "new", Deleted: "deleted", Renamed: "renamed", Copied: "copied"}[f.Status])
	}
	mode := cmp.Or(f.NewMode, f.OldMode)
	switch {
	case f.OldMode != "" && f.OldMode != mode:
		words = append(words, "mode "+f.OldMode+" → "+mode)
	case f.Submodule:
		words = append(words, "submodule")
	case mode == symlinkMode:
		words = append(words, "symbolic link")
	case f.Status == Created && mode != "" && mode != ordinaryMode:
		words = append(words, "mode "+mode)
	}
	if f.Binary {
		words = append(words, "binary")
	}
	return strings.Join(words, ", ")
}

// Digits returns the widths of the largest old and new line numbers. A side without numbers has the width 0.
func (f *File) Digits() (oldDigits, newDigits int) {
	lastOld, lastNew := 0, 0
	for _, h := range f.Hunks {
		for i := range h.Lines {
			lastOld = max(lastOld, h.Lines[i].Old)
			lastNew = max(lastNew, h.Lines[i].New)
		}
	}
	return digits(lastOld), digits(lastNew)
}

func digits(n int) int {
	if n == 0 {
		return 0
	}
	return len(strconv.Itoa(n))
}

// Side returns the lines that the old version has, or else those of the new one, in order.
func (f *File) Side(old bool) []*Line {
	own := Added
	if old {
		own = Removed
	}
	var lines []*Line
	for _, h := range f.Hunks {
		lines = slices.Grow(lines, len(h.Lines))
		for i := range h.Lines {
			if l := &h.Lines[i]; l.Kind == Context || l.Kind == own {
				lines = append(lines, l)
			}
		}
	}
	return lines
}
