package diff

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/yourcall-mcp/yourcall/state/text"
)

// CompareContents returns a file whose one hunk holds every line of two versions, also if they are
// equal. Each byte counts, line endings too. A version that does not exist has the path "".
func CompareContents(oldPath, newPath, before, after string) *File {
	f := Named(oldPath, newPath)
	f.compare(wholeLines(before), wholeLines(after))
	for _, h := range f.hunks {
		h.Lines = withEndings(h.Lines)
	}
	if oldEnding, newEnding := endingOf(before), endingOf(after); oldEnding != "" && newEnding != "" && oldEnding != newEnding {
		f.Endings = oldEnding + " → " + newEnding
	}
	if !utf8.ValidString(before) || !utf8.ValidString(after) {
		f.escape()
	}
	f.Generated = f.looksGenerated()
	return f
}

// Named returns a file without lines, whose status follows from its paths.
func Named(oldPath, newPath string) *File {
	f := &File{OldPath: oldPath, NewPath: newPath}
	switch {
	case oldPath == newPath:
	case oldPath == "":
		f.Status = Created
	case newPath == "":
		f.Status = Deleted
	default:
		f.Status = Renamed
	}
	return f
}

// wholeLines leaves each line its ending.
func wholeLines(content string) []string {
	return slices.AppendSeq(make([]string, 0, strings.Count(content, "\n")+1), strings.Lines(content))
}

// withEndings moves each line's own ending out of its text, and marks a line that has none.
func withEndings(lines []Line) []Line {
	for i := len(lines) - 1; i >= 0; i-- {
		whole := lines[i].Text
		lines[i].Text, lines[i].Ending = cutEnding(whole)
		if lines[i].Ending == "" {
			lines[i].Ending = "\n"
			lines = slices.Insert(lines, i+1, Line{Kind: NoNewline, Text: `\ No newline at end of file`, Ending: "\n"})
		}
	}
	return lines
}

// endingOf names how a text's lines end, or is "" if it has no line's end.
func endingOf(content string) string {
	switch all, crlf := strings.Count(content, "\n"), strings.Count(content, "\r\n"); {
	case all == 0:
		return ""
	case crlf == 0:
		return "LF"
	case crlf == all:
		return "CRLF"
	}
	return "mixed"
}

// escape spells out the bytes that are not UTF-8, and notes if the file's own lines have any.
func (f *File) escape() {
	all := func(lines []Line) (found bool) {
		for i := range lines {
			escaped := text.Escape(lines[i].Text)
			found = found || escaped != lines[i].Text
			lines[i].Text = escaped
		}
		return found
	}
	all(f.Notes)
	all(f.Header)
	for _, h := range f.hunks {
		f.NotUTF8 = all(h.Lines) || f.NotUTF8
		if h.Header != nil {
			h.Header.Text = text.Escape(h.Header.Text)
		}
	}
}

// ParsePatch is [Parse] for a patch that is to be reviewed. All its text is UTF-8, and each of its files has an [File.ID] of its own.
func ParsePatch(patch string) *Diff {
	d := Parse(patch)
	entries := map[string]int{}
	valid := utf8.ValidString(patch)
	for _, f := range d.Files {
		if !valid {
			f.escape()
		}
		f.OldPath, f.NewPath = text.EscapePath(f.OldPath), text.EscapePath(f.NewPath)
		f.Generated = f.looksGenerated()
		if f.Path() != "" {
			f.earlierEntries = entries[f.Path()]
			entries[f.Path()]++
		}
	}
	return d
}
