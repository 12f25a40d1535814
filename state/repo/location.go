package repo

import (
	"strconv"
	"strings"
)

// parseLocation reads path:12, path:12-20, path:12:5 and path#L12-L20. A bare path means its first line.
func parseLocation(location string) (path string, from, to int) {
	path = strings.Replace(location, "#L", ":", 1)
	from, to = 1, 1
	for range 2 { // The last number may be a column.
		colon := strings.LastIndexByte(path, ':')
		first, last, _ := strings.Cut(strings.ReplaceAll(path[colon+1:], "L", ""), "-")
		if colon < 0 || lineNumber(first) == 0 {
			break
		}
		path = path[:colon]
		from = lineNumber(first)
		to = max(from, lineNumber(last))
	}
	return path, from, to
}

// lineNumber returns 0 for anything but digits.
func lineNumber(s string) int {
	n, err := strconv.ParseUint(s, 10, 31)
	if err != nil {
		return 0
	}
	return int(n)
}
