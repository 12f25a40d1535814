package repo

import (
	"reflect"
	"testing"
)

func TestParseLocation(t *testing.T) {
	for _, c := range []struct {
		ranges  [][2]int
		written []string
	}{
		{nil, []string{"a.go", " a.go\n", "`a.go`"}},
		{[][2]int{{1, 9}}, []string{"a.go:0-9"}},
		{[][2]int{{12, 12}}, []string{
			"a.go:12", "a.go:12:5", "a.go:L12", "a.go#L12", "a.go: 12", "a.go:12:", "a.go:12-", "a.go:12-end", "a.go:12-3",
			"a.go line 12", "a.go, Line 12", "`a.go:12`", "a.go:12 (in Pay)", "a.go:12:5: undefined: x", "a.go:12, b.go:3",
			"a.go:12:5-9", "a.go:12:5-30",
		}},
		{[][2]int{{12, 20}}, []string{
			"a.go:12-20", "a.go#L12-L20", "a.go#L12-20", "a.go#L12C3-L20C9", "a.go:12:3-20:9", "a.go:12–20", "a.go:12 - 20",
			"a.go:12..20", "a.go (lines 12 to 20)", "a.go:12-20 — the retry", "a.go:12-20:5",
		}},
		{[][2]int{{5, 5}, {46, 46}}, []string{
			"a.go:5,46", "a.go:5, 46", "a.go:5;46", "a.go:5 and 46", "a.go:5, :46", "a.go#L5,L46", "a.go:5, a.go:46",
		}},
		{[][2]int{{46, 47}, {5, 7}, {9, 9}}, []string{"a.go:46-47, 5-7, and 9"}},
	} {
		for _, written := range c.written {
			if got, want := ParseLocation(written), (Location{"a.go", c.ranges}); !reflect.DeepEqual(got, want) {
				t.Errorf("%q: got %+v, want %+v", written, got, want)
			}
		}
	}
}

func TestAnOddNameStaysAPath(t *testing.T) {
	for _, path := range []string{
		"a:b.txt", "app/(shop)/[id]/page.tsx", "주문 자료/목록.txt", "logs/12:30:45.txt", "call 10:30 notes.md", "Copy (2)",
		"line 5.txt", "C#Lib/a.cs", "a,b.txt", "a.go:99999999999999999999x", "docs/Cache L2",
	} {
		if got := ParseLocation(path); !reflect.DeepEqual(got, Location{Path: path}) {
			t.Errorf("%q: got %+v", path, got)
		}
		if got := ParseLocation(path + ":3"); !reflect.DeepEqual(got, Location{path, [][2]int{{3, 3}}}) {
			t.Errorf("%q with a line: got %+v", path, got)
		}
	}
}
