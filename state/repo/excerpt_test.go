package repo

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
)

func numberedLines(count int) string {
	var lines strings.Builder
	for n := 1; n <= count; n++ {
		fmt.Fprintf(&lines, "line %d\r\n", n)
	}
	return lines.String()
}

// excerptAt takes a location the way that a thread's goes, and also returns the lines that it names.
func excerptAt(project, location string) (e *Excerpt, lines [2]int, err error) {
	parsed := ParseLocation(location)
	lines = append(parsed.Ranges, [2]int{1, 1})[0]
	abs, err := Roots{Project: project}.Find(parsed.Path)
	if err == nil {
		e, err = ReadExcerpt(abs, lines[0], lines[1])
	}
	return e, lines, err
}

func TestReadExcerptFindsTheLines(t *testing.T) {
	project := tree(t, map[string]string{
		"api/a.go": numberedLines(300), "long": numberedLines(50_000), "a:b.txt": "only",
		"min.js": strings.Repeat("x", 90_000) + "\nnext",
	})
	must(t, os.Symlink("api/a.go", filepath.Join(project, "in")))
	type found struct {
		from, to, first     int
		firstLine, lastLine string
	}
	for location, want := range map[string]found{
		"api/a.go:12":            {12, 12, 9, "line 9", "line 15"},
		"./api/a.go:12-20":       {12, 20, 9, "line 9", "line 23"},
		"api/a.go:12:5":          {12, 12, 9, "line 9", "line 15"},
		"api/a.go#L12-L20":       {12, 20, 9, "line 9", "line 23"},
		"api/a.go:20-12":         {20, 20, 17, "line 17", "line 23"},
		"api/a.go:299-400":       {299, 400, 296, "line 296", "line 300"},
		"api/a.go:1-300":         {1, 300, 1, "line 1", "line 200"},
		project + "/api/a.go:12": {12, 12, 9, "line 9", "line 15"},
		"long:40000":             {40000, 40000, 39997, "line 39997", "line 40003"},
		"in":                     {1, 1, 1, "line 1", "line 4"},
		"a:b.txt:1":              {1, 1, 1, "only", "only"},
		"min.js:2":               {2, 2, 1, strings.Repeat("x", excerptWidth) + "…", "next"},
	} {
		e, lines, err := excerptAt(project, location)
		must(t, err)
		if got := (found{lines[0], lines[1], e.First, e.Lines[0], e.Lines[len(e.Lines)-1]}); got != want {
			t.Errorf("%s: got %+v, want %+v", location, got, want)
		}
	}
}

func TestReadExcerptDecodes(t *testing.T) {
	for name, c := range map[string]struct {
		content string
		lines   []string
		warning string
	}{
		"a mark in UTF-8":       {"\uFEFFé\r\n", []string{"é"}, ""},
		"UTF-16, little-endian": {"\xff\xfe\xe9\x00\r\x00\n\x00\x0a\x4e", []string{"é", "上"}, ""},
		"UTF-16, big-endian":    {"\xfe\xff\x00\xe9\x00\n", []string{"é"}, ""},
		"Latin-1":               {"caf\xe9\n", []string{"caf\uFFFD"}, "f is not UTF-8, so some characters cannot be shown."},
		"Latin-1 further on":    {"a\nb\nc\nd\ncaf\xe9\n", []string{"a", "b", "c", "d"}, ""},
		"a long line is cut":    {strings.Repeat("上", 400), []string{strings.Repeat("上", 333) + "…"}, ""},
	} {
		e, _, err := excerptAt(tree(t, map[string]string{"f": c.content}), "f")
		must(t, err)
		if !slices.Equal(e.Lines, c.lines) || e.Warning != c.warning {
			t.Errorf("%s: got %q and %q", name, e.Lines, e.Warning)
		}
	}
}

func TestReadExcerptSaysWhyNot(t *testing.T) {
	outer := tree(t, map[string]string{
		"shop/api/a.go": numberedLines(300), "shop/bin": "a\x00b", "shop/empty": "",
		"secret": "outside", "shop-old/secret": "outside",
	})
	project := filepath.Join(outer, "shop")
	must(t, os.Symlink("../secret", filepath.Join(project, "out")))
	must(t, os.Symlink(outer, filepath.Join(project, "up")))
	must(t, syscall.Mkfifo(filepath.Join(project, "pipe"), 0o600))
	for words, locations := range map[string][]string{
		"leads outside the project": {
			"../secret:1", "api/../../secret", outer + "/secret:1", outer + "/shop-old/secret", "out:1", "up/secret:1", project + "/out",
		},
		"not in the project": {"gone.go:1"},
		"path is empty":      {""},
		"is a directory":     {"api"},
		"is a pipe":          {"pipe:1"},
		"not UTF-8 text":     {"bin:1"},
		"no line 301":        {"api/a.go:301"},
		"no line 1":          {"empty"},
	} {
		for _, location := range locations {
			if e, _, err := excerptAt(project, location); err == nil || !strings.Contains(err.Error(), words) {
				t.Errorf("%s: got %v and %v, want %q", location, e, err, words)
			}
		}
	}
}
