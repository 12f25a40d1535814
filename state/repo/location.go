package repo

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// Location is a file, and some of its lines.
type Location struct {
	Path string
	// Ranges are each a first and a last line, from 1, in the order that they were written. A bare path has none.
	Ranges [][2]int
}

// The parts of a location. Nine digits keep a number within any int.
const (
	linePattern  = `L?(\d{1,9})(?:[:C]\d+)?` // A column may follow.
	rangePattern = linePattern + `(?:\s*(?:[-–—~]|\.\.\.?|to)\s*` + linePattern + `)?`
	andPattern   = `\s*(?:,\s*and|[,;&+]|and)\s*`
	listPattern  = rangePattern + `(?:` + andPattern + `:?` + rangePattern + `)*`
	// leadPattern stands between the path and the lines.
	leadPattern = `(?::\s*|#L|[,:]?\s+[(\[]?(?i:lines?\s+)|:(?i:lines?\s+))`
)

type locationPatterns struct{ several, plain, remarked, oneRange *regexp.Regexp }

var locationSyntax = sync.OnceValue(func() locationPatterns {
	const located = `(?s)^(?P<path>.+?)` + leadPattern + `(?P<lines>` + listPattern + `)`
	return locationPatterns{
		several:  regexp.MustCompile(located + andPattern + `(?P<rest>[^\d\s:][^\s:]*[./][^\s:]*(?::|#L)\d.*)$`),
		plain:    regexp.MustCompile(located + `(?:[-+:,.)\]]|-\pL+)?$`),
		remarked: regexp.MustCompile(located + `(?:\s+\(.*\)|:\s.*|\s+(?:[-–—]|in)\s.*)$`),
		oneRange: regexp.MustCompile(rangePattern),
	}
})

// ParseLocation reads a location as models write one: a.go:12, a.go:12-20, a.go:5-7, 46,
// a.go#L12-L20 or a.go (lines 12 to 20). It drops a column, a remark after the
// lines, and the lines of any further file. Whatever has no lines is all path.
func ParseLocation(s string) Location {
	s = strings.TrimSpace(s)
	if strings.HasPrefix(s, "`") {
		s = strings.ReplaceAll(s, "`", "")
	}
	s = strings.TrimPrefix(s, "file://")

	syntax := locationSyntax()
	for _, pattern := range []*regexp.Regexp{syntax.several, syntax.plain, syntax.remarked} {
		if pattern == syntax.several && !strings.ContainsAny(s, ",;&+ ") {
			continue // Most locations are plain, and a post may have many.
		}
		match := pattern.FindStringSubmatch(s)
		if match == nil {
			continue
		}
		l := Location{Path: match[pattern.SubexpIndex("path")], Ranges: parseRanges(match[pattern.SubexpIndex("lines")])}
		if pattern == syntax.several {
			if next := ParseLocation(match[pattern.SubexpIndex("rest")]); next.Path == l.Path {
				l.Ranges = append(l.Ranges, next.Ranges...)
			}
		}
		return l
	}
	return Location{Path: s}
}

// parseRanges takes line 0 for line 1, and a range that runs backwards for its first line.
func parseRanges(list string) [][2]int {
	var ranges [][2]int
	for _, match := range locationSyntax().oneRange.FindAllStringSubmatch(list, -1) {
		first, _ := strconv.Atoi(match[1])
		last, _ := strconv.Atoi(match[2]) // It is 0 where there is none.
		if strings.HasPrefix(match[0], match[1]+":") && strings.Count(match[0], ":") == 1 {
			last = first // In 12:5-30, the 30 is a column too.
		}
		ranges = append(ranges, [2]int{max(first, 1), max(first, last, 1)})
	}
	return ranges
}
