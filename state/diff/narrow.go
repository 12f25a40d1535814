package diff

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// smallGap is the most lines that are shown although nothing asks for them: a row to say they are hidden saves nothing.
const smallGap = 2

// Narrow returns the file's hunks with only that many lines of context around
// each change, and around each line for which keep, if not nil, is true.
//
// The hunks share the file's lines. A header that had to be made has the
// Position 0. A hunk without line numbers stays whole.
func (f *File) Narrow(context int, keep func(*Line) bool) []*Hunk {
	return f.narrow(margins{change: context, kept: context, gap: smallGap}, keep)
}

// margins are the lines to show around a change and around a kept line, and the longest gap that is filled.
type margins struct{ change, kept, gap int }

func (f *File) narrow(m margins, keep func(*Line) bool) []*Hunk {
	var hunks []*Hunk
	for _, h := range f.Hunks() {
		if h.numbered() {
			hunks = append(hunks, h.split(h.shown(m, keep))...)
		} else {
			hunks = append(hunks, h)
		}
	}
	return hunks
}

// numbered reports whether the hunk has numbers on both sides, and so can be cut into smaller ones.
func (h *Hunk) numbered() bool {
	return h.Header != nil && signWidth(h.Header.Text) == 1 && slices.ContainsFunc(h.Lines, func(l Line) bool { return l.Old+l.New > 0 })
}

// span is a hunk's lines from one index up to another.
type span struct{ from, to int }

// shown returns the runs of lines that stay, in order.
func (h *Hunk) shown(m margins, keep func(*Line) bool) []span {
	// A last line and its no-newline mark show together, and count as one.
	end := len(h.Lines)
	if h.Lines[end-1].Kind == NoNewline {
		end--
	}
	var spans []span
	for i := range end {
		context := m.change
		if l := &h.Lines[i]; l.Kind == Context {
			if keep == nil || !keep(l) {
				continue
			}
			context = m.kept
		}
		context = min(max(context, 0), len(h.Lines))
		s := span{i - context, i + 1 + context}
		if s.from <= m.gap {
			s.from = 0
		}
		if end-s.to <= m.gap {
			s.to = len(h.Lines)
		}
		for last := len(spans) - 1; last >= 0 && s.from-spans[last].to <= m.gap; last-- {
			s = span{min(s.from, spans[last].from), max(s.to, spans[last].to)}
			spans = spans[:last]
		}
		spans = append(spans, s)
	}
	return spans
}

// split returns a hunk for each of the spans.
func (h *Hunk) split(spans []span) []*Hunk {
	if len(spans) == 1 && spans[0] == (span{0, len(h.Lines)}) {
		return []*Hunk{h}
	}
	before, after, _ := parseExtents(h.Header.Text)
	at := place{oldLines: before.linesAbove(), newLines: after.linesAbove()}
	_, at.function, _ = strings.Cut(h.Header.Text, " @@ ")

	hunks := make([]*Hunk, len(spans))
	passed := 0
	for i, s := range spans {
		lines := h.Lines[s.from:s.to:s.to]
		start := at.after(h.Lines[passed:s.from])
		at = start.after(lines)
		passed = s.to
		hunks[i] = &Hunk{Header: hunkHeader(start, at), Lines: lines}
	}
	return hunks
}

// linesAbove allows for the rule that a side without lines is given by the line before it.
func (e extent) linesAbove() int {
	if e.count == 0 {
		return e.start
	}
	return e.start - 1
}

// place is a point between two lines of a diff.
type place struct {
	// oldLines and newLines count the file's lines above it.
	oldLines, newLines int
	// function is the nearest of the old ones that looks like the start of a function.
	function string
}

// after returns the place that those lines lead to.
func (p place) after(lines []Line) place {
	for i := range lines {
		l := &lines[i]
		p.oldLines = max(p.oldLines, l.Old)
		p.newLines = max(p.newLines, l.New)
		if l.Old > 0 && startsFunction(l.Text) {
			p.function = l.Text
		}
	}
	return p
}

// startsFunction is git's rule for a file of no particular language.
func startsFunction(line string) bool {
	if line == "" {
		return false
	}
	c := line[0]
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || c == '_' || c == '$'
}

// hunkHeader returns the @@ line for the lines between two places.
func hunkHeader(from, to place) *Line {
	const functionBytes = 80
	function := strings.ToValidUTF8(from.function[:min(len(from.function), functionBytes)], "")
	before := spellExtent(from.oldLines, to.oldLines)
	after := spellExtent(from.newLines, to.newLines)
	text := fmt.Sprintf("@@ -%s +%s @@ %s", before, after, function)
	return &Line{Kind: HunkHeader, Text: strings.TrimSpace(text), Ending: "\n"}
}

func spellExtent(linesAbove, last int) string {
	switch count := last - linesAbove; count {
	case 0:
		return fmt.Sprintf("%d,0", linesAbove)
	case 1:
		return strconv.Itoa(last)
	default:
		return fmt.Sprintf("%d,%d", linesAbove+1, count)
	}
}
