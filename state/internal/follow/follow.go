// Package follow finds lines of a text again in a later version of it, through
// insertions, moves and rewrapping. Where it cannot be sure that it has the same
// lines, it says that they are gone. Start at [New].
package follow

import (
	"slices"
	"sync"

	"github.com/yourcall-mcp/yourcall/state/body"
)

// distinctive is the length from which two equal texts are unlikely to be so by chance.
const distinctive = 16

// Map relates two versions of a text. It is safe for concurrent use.
type Map struct {
	before, after *version
	prose         bool
	// origin is, for each later item, the earlier one that it matches or was rewritten from, or -1.
	origin []int
	// strays are equal lines in another order, which are too short to be taken for the same.
	strays    []landmark
	landmarks landmarks
}

// New relates the lines of two versions. Prose is read as Markdown, where the wrapping of paragraphs
// and the numbers of items and headings are no part of the text. In code, every byte is.
func New(before, after []string, prose bool) *Map {
	m := &Map{prose: prose}
	var reading sync.WaitGroup // Parsing takes most of the time.
	reading.Go(func() { m.before = newVersion(before, prose) })
	m.after = newVersion(after, prose)
	reading.Wait()
	m.align()
	m.traceOrigins()
	m.dropChanceFragments()
	m.landmarks = m.findLandmarks()
	return m
}

// Result is what became of some lines. Its spans are in the later version.
type Result struct {
	// At is where their text is, or the zero span if it is gone.
	At body.Span
	// Changed is set if the text is gone, or is there and has been added to, spaced anew, or set in another kind of block.
	Changed bool
	// Moved is set if the text has not changed, but stands in another order with the text around it.
	Moved bool
	// Instead is what now stands in the place of a changed text, or the zero span if nothing does.
	Instead body.Span
	// Near is the line that a remark about them belongs under, or 0 for the top.
	Near int
}

// Follow finds lines of the earlier version, which are counted from 1.
func (m *Map) Follow(lines body.Span) Result {
	lines = body.Span{First: max(lines.First, 1), Last: min(lines.Last, len(m.before.lines))}
	if lines.First > lines.Last {
		return Result{Changed: true}
	}
	from, _ := slices.BinarySearch(m.before.numbers, lines.First)
	to, _ := slices.BinarySearch(m.before.numbers, lines.Last+1)
	if from == to {
		return m.followBlank(lines, from-1)
	}
	own := run{from, to}
	found := m.locate(own)
	if found.empty() {
		return m.gone(own)
	}
	was, is := m.before.span(own), m.after.span(found.run)
	if found.addedTo || !m.same(own, found) || !m.sameEdges(lines, was, is) || m.lostARepeat(was, is) {
		return changedAt(is)
	}
	return Result{At: is, Moved: m.moved(own, found.run), Near: is.Last}
}

func changedAt(at body.Span) Result { return Result{At: at, Changed: true, Instead: at, Near: at.Last} }

// locate finds lines that were all matched and still follow each other, or else searches for their text.
func (m *Map) locate(own run) find {
	first := m.before.match[own.from]
	for i := own.from; i < own.to; i++ {
		if first < 0 || m.before.match[i] != first+i-own.from {
			return m.search(own)
		}
	}
	return find{run: run{first, first + own.size()}}
}

// followBlank finds empty lines by the line with text above them.
func (m *Map) followBlank(lines body.Span, above int) Result {
	shift, moved := 0, false
	if above >= 0 {
		own := run{above, above + 1}
		found := m.locate(own)
		if found.empty() {
			return Result{Changed: true, Near: m.gone(own).Near}
		}
		shift = m.after.span(found.run).Last - m.before.numbers[above]
		moved = m.moved(own, found.run)
	}
	at := body.Span{First: lines.First + shift, Last: lines.Last + shift}
	next, _ := slices.BinarySearch(m.after.numbers, at.First)
	if !m.after.has(at.Last) || next < len(m.after.numbers) && m.after.numbers[next] <= at.Last {
		return Result{Changed: true, Near: min(at.First-1, len(m.after.lines))}
	}
	if !slices.EqualFunc(m.before.blocks(lines), m.after.blocks(at), line.equal) || m.lostARepeat(lines, at) {
		return changedAt(at)
	}
	return Result{At: at, Moved: moved, Near: at.Last}
}

// InSharedEnd finds lines of code without the cost of a [Map], if all that has changed lies on one side
// of them and the first has no twin. That holds for most comments in most rounds.
func InSharedEnd(before, after []string, lines body.Span) (Result, bool) {
	shift := len(after) - len(before)
	switch first := lines.First - 1; {
	case lines.Last <= len(after) && slices.Equal(before[:lines.Last], after[:lines.Last]):
		shift = 0
	case first+shift >= 0 && slices.Equal(before[first:], after[first+shift:]):
	default:
		return Result{}, false
	}
	at := body.Span{First: lines.First + shift, Last: lines.Last + shift}
	line := after[at.First-1]
	alone := slices.Index(after, line) == at.First-1 && !slices.Contains(after[at.First:], line) &&
		slices.Index(before, line) == lines.First-1 && !slices.Contains(before[lines.First:], line)
	return Result{At: at, Near: at.Last}, alone
}
