package diff

import (
	"slices"
	"strings"
)

// Parse reads a diff. It never fails: what it does not understand becomes a
// note, or a line of context. The model shares the memory of text.
func Parse(text string) *Diff {
	p := &parser{lines: splitLines(text), diff: &Diff{}}
	for p.next < len(p.lines) {
		switch {
		case p.startsFile(p.next):
			p.readHeader()
		case p.startsHunk(p.next):
			p.readHunk()
		default:
			p.readFreeText()
		}
	}
	return p.diff
}

// parser deals the lines out to files and hunks. Until it has taken a line, all of that line is in its Text.
type parser struct {
	lines []Line
	next  int
	diff  *Diff
}

func splitLines(text string) []Line {
	lines := make([]Line, 0, strings.Count(text, "\n")+1)
	for whole := range strings.Lines(text) {
		content, ending := cutEnding(whole)
		lines = append(lines, Line{Text: content, Ending: ending, Position: len(lines) + 1})
	}
	return lines
}

func cutEnding(whole string) (content, ending string) {
	content, ended := strings.CutSuffix(whole, "\n")
	if ended {
		content = strings.TrimSuffix(content, "\r")
	}
	return content, whole[len(content):]
}

// text returns line i, which past the end is empty.
func (p *parser) text(i int) string {
	if i >= len(p.lines) {
		return ""
	}
	return p.lines[i].Text
}

func (p *parser) has(i int, prefix string) bool { return strings.HasPrefix(p.text(i), prefix) }

// take returns the lines from the next one up to end, as that kind.
func (p *parser) take(end int, kind Kind) []Line {
	taken := p.lines[p.next:end:end]
	for i := range taken {
		taken[i].Kind = kind
	}
	p.next = end
	return taken
}

// currentFile returns the file that a hunk belongs to.
func (p *parser) currentFile() *File {
	if len(p.diff.Files) == 0 {
		return p.newFile()
	}
	return p.diff.Files[len(p.diff.Files)-1]
}

// newFile starts a file, unless the last one is only notes that wait for theirs.
func (p *parser) newFile() *File {
	if n := len(p.diff.Files); n > 0 && p.diff.Files[n-1].Header == nil && p.diff.Files[n-1].hunks == nil {
		return p.diff.Files[n-1]
	}
	f := &File{}
	p.diff.Files = append(p.diff.Files, f)
	return f
}

// boundary returns the first line from i on that starts a file, a hunk or a commit's message.
func (p *parser) boundary(i int) int {
	for i < len(p.lines) && !p.startsFile(i) && !p.startsHunk(i) && !p.startsMessage(i) {
		i++
	}
	return i
}

// startsMessage knows the first line of a commit in git log and in git format-patch, and the latter's signature.
func (p *parser) startsMessage(i int) bool {
	const shortestID = 7
	if p.text(i) == "-- " {
		version := p.text(i + 1)
		return version != "" && '0' <= version[0] && version[0] <= '9'
	}
	if !p.has(i, "commit ") && !p.has(i, "From ") {
		return false
	}
	_, rest, _ := strings.Cut(p.text(i), " ")
	id, _, _ := strings.Cut(rest, " ")
	return len(id) >= shortestID && strings.Trim(id, "0123456789abcdef") == ""
}

func (p *parser) hasChanges(from, to int) bool {
	return slices.ContainsFunc(p.lines[from:to], func(l Line) bool { return strings.HasPrefix(l.Text, "+") || strings.HasPrefix(l.Text, "-") })
}

// readFreeText reads lines that no @@ leads: a model's changes, or else notes.
func (p *parser) readFreeText() {
	end := p.boundary(p.next + 1)
	// A commit's message may quote a file's names, which then lead no hunk.
	for p.startsMessage(p.next) && p.startsNames(end) && !p.startsHunk(end+2) {
		end = p.boundary(end + 2)
	}
	// A commit's message may hold a list with dashes.
	isMessage := p.startsMessage(p.next) || p.startsGitFile(end) && !p.underHeader()
	switch {
	case !isMessage && p.hasChanges(p.next, end):
		p.addHunk(nil, end, 1)
	case !isMessage && p.startsHunk(end) && p.currentFile().Header != nil:
		// As notes, these would part the next hunk from its file.
		p.addHunk(nil, end, 1)
	default:
		f := p.newFile()
		f.Notes = append(f.Notes, p.take(end, Note)...)
	}
}

// underHeader reports whether the next line comes straight after a file's +++ line.
func (p *parser) underHeader() bool {
	return p.next > 0 && p.lines[p.next-1].Kind == FileHeader && p.has(p.next-1, "+++ ")
}
