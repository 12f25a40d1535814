package diff

import (
	"maps"
	"math"
	"slices"

	"github.com/yourcall-mcp/yourcall/state/lists"
)

// Between returns what changed from the result of one patch to that of a later one, or nil if nothing did. Its old
// lines are numbered as the earlier one's new lines. A file that one of the patches lacks is nil.
//
// A patch has only some of a file's lines. Where both start from the same version, each fills the other's gaps.
func Between(earlier, later *File) *File {
	base := baseLines(earlier, later)
	if earlier == nil {
		earlier = Named(later.OldPath, later.OldPath)
	} else if later == nil {
		later = Named(earlier.OldPath, earlier.OldPath)
	}
	before, after := earlier.result(base), later.result(base)
	f := Named(earlier.NewPath, later.NewPath)
	f.compare(lists.Map(before, spelt), lists.Map(after, spelt))
	for _, h := range f.hunks {
		for i := range h.Lines {
			l := &h.Lines[i]
			l.Text, l.Ending = cutEnding(l.Text)
			if l.Old > 0 {
				l.Old = before[l.Old-1].New
			}
			if l.New > 0 {
				l.New = after[l.New-1].New
			}
		}
	}
	f.Binary = earlier.Binary || later.Binary
	if earlier.NewMode != "" && later.NewMode != "" {
		f.OldMode, f.NewMode = earlier.NewMode, later.NewMode
	}
	sameBinary := earlier.Binary && later.Binary && sameID(earlier.NewID, later.NewID)
	if f.Added+f.Removed == 0 && f.OldPath == f.NewPath && f.OldMode == f.NewMode && (!f.Binary || sameBinary) {
		return nil
	}
	return f
}

// sameID compares git's names for two contents, of which it may have given only the start.
func sameID(a, b string) bool {
	n := min(len(a), len(b))
	return n > 0 && a[:n] == b[:n]
}

// baseLines returns, by their numbers, the old lines that either patch has, or none if the two disagree about one.
func baseLines(files ...*File) map[int]Line {
	base := map[int]Line{}
	for _, f := range files {
		if f == nil {
			continue
		}
		for _, l := range f.Side(true) {
			if other, known := base[l.Old]; known && other.Text != l.Text {
				return nil
			} else if l.Old > 0 {
				base[l.Old] = *l
			}
		}
	}
	return base
}

// result returns the file's new lines, and among them those of base that its hunks leave out.
func (f *File) result(base map[int]Line) []Line {
	if f.NewPath == "" {
		return nil
	}
	var lines []Line
	numbers := slices.Sorted(maps.Keys(base))
	shift := 0
	fillUpTo := func(last int) {
		for ; len(numbers) > 0 && numbers[0] <= last; numbers = numbers[1:] {
			l := base[numbers[0]]
			l.New = l.Old + shift
			lines = append(lines, l)
		}
	}
	for _, h := range f.Hunks() {
		if h.numbered() {
			before, after, _ := parseExtents(h.Header.Text)
			fillUpTo(before.linesAbove())
			end := before.linesAbove() + before.count
			passed, _ := slices.BinarySearch(numbers, end+1)
			numbers = numbers[passed:]
			shift = after.linesAbove() + after.count - end
		}
		for _, l := range h.Lines {
			if l.Kind == Context || l.Kind == Added {
				lines = append(lines, l)
			}
		}
	}
	fillUpTo(math.MaxInt)
	return lines
}

func spelt(l Line) string { return l.Exact() + "\n" }
