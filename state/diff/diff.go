// Package diff is the one model of a unified diff, which both views draw. Start at [Parse] and [CompareContents].
//
// It reads what git and diff -u print, and also the loose lines with + and -
// that models write. Any text is a diff, and every line of it is in the model.
package diff

import (
	"iter"
	"strings"
)

// Diff is the files of a diff, in the order of its text.
type Diff struct {
	Files []*File
}

// Kind is the part that a line plays.
type Kind uint8

// The kinds of line.
const (
	// Note is text around the changes, such as a commit's subject.
	Note Kind = iota
	FileHeader
	HunkHeader
	Context
	Added
	Removed
	// NoNewline is the mark after a line that ends its file without a newline.
	NoNewline
)

// Line is one line of a diff. Sign, Text and Ending together spell it as it was written.
type Line struct {
	Kind Kind
	// Sign is "+", "-" or " ", and has a column for each parent in the diff of a merge.
	// It is empty outside the code, and for a context line that came without its space.
	Sign string
	Text string
	// Ending is "\n" or "\r\n", or empty where the text ends without one.
	Ending string
	// Position is the line's number in the diff's own text, from 1.
	Position int
	// Old and New are its numbers in the file before and after. Each is 0 if
	// the line is not on that side, or if the number is unknown.
	Old, New int
}

// Exact returns the text with the CR of a line that ends in CRLF, so that a changed ending is a change.
func (l *Line) Exact() string { return l.Text + strings.TrimSuffix(l.Ending, "\n") }

// Hunk is a run of changes with the lines around them. Its lines have numbers
// only if they are as many as its header says, since otherwise nothing vouches for them.
type Hunk struct {
	// Header is the line that starts with @@, or nil if there was none.
	Header *Line
	Lines  []Line
}

// Lines yields every line, in the order of the text.
func (d *Diff) Lines() iter.Seq[*Line] {
	return func(yield func(*Line) bool) {
		yieldAll := func(lines []Line) bool {
			for i := range lines {
				if !yield(&lines[i]) {
					return false
				}
			}
			return true
		}
		for _, f := range d.Files {
			if !yieldAll(f.Notes) || !yieldAll(f.Header) {
				return
			}
			for _, h := range f.Hunks() {
				if h.Header != nil && !yield(h.Header) || !yieldAll(h.Lines) {
					return
				}
			}
		}
	}
}

// String returns the text that was parsed.
func (d *Diff) String() string {
	var b strings.Builder
	for l := range d.Lines() {
		b.WriteString(l.Sign)
		b.WriteString(l.Text)
		b.WriteString(l.Ending)
	}
	return b.String()
}
