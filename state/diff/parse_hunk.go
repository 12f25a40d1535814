package diff

import (
	"strconv"
	"strings"
)

// extent is the lines that a hunk covers on one side: the 12,7 of "@@ -12,7 +12,9 @@".
type extent struct{ start, count int }

func (p *parser) startsHunk(i int) bool { return p.has(i, "@@") }

// readHunk goes by the header's counts if they hold. Only they can tell that
// "--- a" is a removed line, and where the notes after a hunk start.
func (p *parser) readHunk() {
	header := &p.take(p.next+1, HunkHeader)[0]
	before, after, ok := parseExtents(header.Text)
	end := 0
	if ok {
		end, ok = p.countedEnd(before.count, after.count)
	}
	if !ok {
		numberMerge(p.addHunk(header, p.boundary(p.next), signWidth(header.Text)))
		return
	}
	number(p.addHunk(header, end, 1).Lines, before.start, after.start)
}

func parseExtents(header string) (before, after extent, ok bool) {
	rest, ok := strings.CutPrefix(header, "@@ -")
	rest, _, _ = strings.Cut(rest, " @@")
	first, second, _ := strings.Cut(rest, " +")
	before, beforeOK := parseExtent(first)
	after, afterOK := parseExtent(second)
	return before, after, ok && beforeOK && afterOK
}

func parseExtent(s string) (extent, bool) {
	first, second, hasCount := strings.Cut(s, ",")
	if !hasCount {
		second = "1"
	}
	start, startErr := strconv.ParseUint(first, 10, 30)
	count, countErr := strconv.ParseUint(second, 10, 30)
	// Only a side without lines starts at 0.
	return extent{int(start), int(count)}, startErr == nil && countErr == nil && (start > 0 || count == 0)
}

// signWidth is 1, but for a merge, whose header has one more @ for each further parent.
func signWidth(header string) int {
	rest := strings.TrimLeft(header, "@")
	if !strings.HasPrefix(rest, " -") {
		return 1
	}
	return len(header) - len(rest) - 1
}

// countedEnd returns where the hunk ends, if it has exactly that many old and new lines.
func (p *parser) countedEnd(oldLeft, newLeft int) (end int, ok bool) {
	for end = p.next; oldLeft > 0 || newLeft > 0; end++ {
		if end == len(p.lines) || p.interruptsHunk(end) {
			return 0, false
		}
		kind, _ := classify(p.text(end), 1)
		if kind == Context || kind == Removed {
			oldLeft--
		}
		if kind == Context || kind == Added {
			newLeft--
		}
	}
	if p.has(end, `\ `) {
		end++
	}
	goesOn := p.has(end, " ") || p.hasChanges(end, p.boundary(end))
	return end, oldLeft == 0 && newLeft == 0 && !goesOn
}

// interruptsHunk reports whether line i starts something new, whatever the counts say.
func (p *parser) interruptsHunk(i int) bool {
	if p.startsHunk(i) || p.startsGitFile(i) {
		return true
	}
	// Counts that are one too high would take the next file's names for a change.
	// After git's own header that cannot be, since the next file would have one too.
	if !p.startsNames(i) || !p.startsHunk(i+2) {
		return false
	}
	header := p.currentFile().Header
	if len(header) > 0 && strings.HasPrefix(header[0].Text, gitPrefix) {
		return false
	}
	oldPath, newPath := namedPaths(p.text(i), p.text(i+1))
	return oldPath == newPath || oldPath == "" || newPath == ""
}

// addHunk takes the lines up to end as a hunk of the current file.
func (p *parser) addHunk(header *Line, end, signWidth int) *Hunk {
	f := p.currentFile()
	h := &Hunk{Header: header, Lines: p.take(end, Context)}
	for i := range h.Lines {
		l := &h.Lines[i]
		l.Kind, l.Sign = classify(l.Text, signWidth)
		l.Text = l.Text[len(l.Sign):]
		switch l.Kind {
		case Added:
			f.Added++
		case Removed:
			f.Removed++
		}
	}
	f.hunks = append(f.hunks, h)
	return h
}

// classify reads a line of a hunk. The words of the no-newline mark depend on the language of diff's user.
func classify(text string, signWidth int) (kind Kind, sign string) {
	if strings.HasPrefix(text, `\ `) {
		return NoNewline, ""
	}
	kind = Context
	columns := text[:min(signWidth, len(text))]
	for i := range len(columns) {
		switch columns[i] {
		case '+':
			kind = Added
		case '-':
			kind = Removed
		case ' ':
		default:
			return kind, columns[:i]
		}
	}
	return kind, columns
}

func number(lines []Line, nextOld, nextNew int) {
	for i := range lines {
		l := &lines[i]
		if l.Kind == Context || l.Kind == Removed {
			l.Old = nextOld
			nextOld++
		}
		if l.Kind == Context || l.Kind == Added {
			l.New = nextNew
			nextNew++
		}
	}
}

// numberMerge numbers the new side of a merge's hunk, if it has as many lines as its header says. There is no one old side.
func numberMerge(h *Hunk) {
	ranges, _, _ := strings.Cut(h.Header.Text, " @@@")
	_, last, _ := strings.Cut(ranges, " +")
	after, ok := parseExtent(last)
	lines := (&File{hunks: []*Hunk{h}}).Side(false)
	// In git log, an empty line parts the hunk from the next commit.
	for len(lines) > after.count && lines[len(lines)-1].Sign+lines[len(lines)-1].Text == "" {
		lines = lines[:len(lines)-1]
	}
	if !ok || signWidth(h.Header.Text) == 1 || len(lines) != after.count {
		return
	}
	for i, l := range lines {
		l.New = after.start + i
	}
}
