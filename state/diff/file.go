package diff

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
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
	// hunks are there from the start, unless read makes them when they are first wanted.
	hunks []*Hunk
	read  func() []*Hunk

	// OldPath and NewPath are unquoted, and lack git's a/ and b/.
	// A created file has no OldPath, and a deleted one no NewPath.
	OldPath, NewPath string
	Status           Status
	// OldMode and NewMode are as git writes them, such as 100755, or empty if the header does not say.
	OldMode, NewMode string
	// OldID and NewID are git's names for the contents, or the start of those, if they are known.
	OldID, NewID string
	// OldSize and NewSize are set for a file whose bytes are known and are not shown.
	OldSize, NewSize int64
	Binary           bool
	// TooLarge is set for a text whose lines were not kept, and NotUTF8 for one with bytes that are spelt as \xE9.
	TooLarge, NotUTF8 bool
	// Endings says how the ends of its lines have changed, such as "CRLF → LF".
	Endings string
	// Doubt says why the change may not be the work of the agent whose turn it is shown under.
	Doubt string
	// Branch is set if that agent made the change there, and another is checked out.
	Branch string
	// Generated is set if a program wrote the file. Views fold these.
	Generated bool
	// Added and Removed count lines.
	Added, Removed int

	// earlierEntries counts the files of the same path that the diff has before this one.
	earlierEntries int
}

// Hunks returns the file's lines.
func (f *File) Hunks() []*Hunk {
	if f.read != nil {
		return f.read()
	}
	return f.hunks
}

// WithHunks gives the file a function that makes its lines, which is called once, when they are first wanted.
func (f *File) WithHunks(read func() []*Hunk) *File {
	f.read = sync.OnceValue(read)
	return f
}

// ID tells the file from the others of its diff. That is its path, unless a series of commits has that several times.
func (f *File) ID() string {
	if f.earlierEntries > 0 {
		return fmt.Sprintf("%s (%d)", f.Path(), f.earlierEntries+1)
	}
	return f.Path()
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
	case f.OldMode != "" && f.OldMode != mode && (mode == symlinkMode || f.OldMode == symlinkMode):
		words = append(words, kindOf(f.OldMode)+" → "+kindOf(mode))
	case f.OldMode != "" && f.OldMode != mode:
		words = append(words, "mode "+f.OldMode+" → "+mode)
	case mode == submoduleMode || mode == symlinkMode:
		words = append(words, kindOf(mode))
	case f.Status == Created && mode != "" && mode != ordinaryMode:
		words = append(words, "mode "+mode)
	}
	add := func(holds bool, word string) {
		if holds {
			words = append(words, word)
		}
	}
	add(f.Binary, "binary")
	add(f.TooLarge, "too large to show")
	add(f.OldSize+f.NewSize > 0, f.sizes())
	add(f.NotUTF8, "not UTF-8")
	add(f.Endings != "", "line endings "+f.Endings)
	add(f.Branch != "", "on "+f.Branch+", not on disk")
	add(f.Doubt != "", "perhaps not its own: "+f.Doubt)
	return strings.Join(words, ", ")
}

func kindOf(mode string) string {
	return cmp.Or(map[string]string{symlinkMode: "symbolic link", submoduleMode: "submodule"}[mode], "file")
}

func (f *File) sizes() string {
	size := func(bytes int64) string {
		switch {
		case bytes >= 1<<20:
			return fmt.Sprintf("%.1f MiB", float64(bytes)/(1<<20))
		case bytes >= 1<<10:
			return fmt.Sprintf("%.1f KiB", float64(bytes)/(1<<10))
		}
		return fmt.Sprint(bytes, " B")
	}
	if f.OldID == "" || f.NewID == "" || f.OldID == f.NewID {
		return size(max(f.OldSize, f.NewSize))
	}
	return size(f.OldSize) + " → " + size(f.NewSize)
}

// Digits returns the widths of the largest old and new line numbers. A side without numbers has the width 0.
func (f *File) Digits() (oldDigits, newDigits int) {
	lastOld, lastNew := 0, 0
	for _, h := range f.Hunks() {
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
	for _, h := range f.Hunks() {
		lines = slices.Grow(lines, len(h.Lines))
		for i := range h.Lines {
			if l := &h.Lines[i]; l.Kind == Context || l.Kind == own {
				lines = append(lines, l)
			}
		}
	}
	return lines
}

// EndsOpen reports whether the last line of a side is marked as having no line ending.
func (f *File) EndsOpen(old bool) bool {
	hunks, other := f.Hunks(), map[bool]Kind{true: Added, false: Removed}[old]
	if len(hunks) == 0 {
		return false
	}
	lines := hunks[len(hunks)-1].Lines
	for i := 1; i < len(lines); i++ {
		if lines[i].Kind == NoNewline && lines[i-1].Kind != other {
			return true
		}
	}
	return false
}
