package state

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestReadExcerpt(t *testing.T) {
	f := &fixture{t: t}
	outer, err := filepath.EvalSymlinks(t.TempDir())
	f.must(err)
	project := filepath.Join(outer, "shop")
	var lines strings.Builder
	for n := 1; n <= 300; n++ {
		fmt.Fprintf(&lines, "line %d\r\n", n)
	}
	for name, text := range map[string]string{
		"shop/api/a.go": lines.String(), "shop/a:b.txt": "\uFEFFonly", "shop/bin": "a\x00b", "shop/min.js": strings.Repeat("x", 9000) + "\nnext",
		"secret": "outside", "shop-old/secret": "outside",
	} {
		f.overwrite(filepath.Join(outer, name), text)
	}
	for link, target := range map[string]string{"in": "api/a.go", "out": "../secret", "up": outer} {
		f.must(os.Symlink(target, filepath.Join(project, link)))
	}
	f.must(syscall.Mkfifo(filepath.Join(project, "pipe"), 0o600))

	for location, want := range map[string]string{
		"api/a.go:12":            "12-12 from 9: line 9 … line 15",
		"./api/a.go:12-20":       "12-20 from 9: line 9 … line 23",
		"api/a.go:12:5":          "12-12 from 9: line 9 … line 15",
		"api/a.go#L12-L20":       "12-20 from 9: line 9 … line 23",
		"api/a.go:20-12":         "20-20 from 17: line 17 … line 23",
		"api/a.go:299-400":       "299-400 from 296: line 296 … line 300",
		"api/a.go:1-300":         "1-300 from 1: line 1 … line 200",
		project + "/api/a.go:12": "12-12 from 9: line 9 … line 15",
		"in":                     "1-1 from 1: line 1 … line 4",
		"a:b.txt:1":              "1-1 from 1: only … only",
		"min.js:2":               "2-2 from 1: " + strings.Repeat("x", excerptWidth) + "… … next",
	} {
		e, err := ReadExcerpt(project, location)
		f.must(err)
		f.equal(location, fmt.Sprintf("%d-%d from %d: %s … %s", e.From, e.To, e.First, e.Lines[0], e.Lines[len(e.Lines)-1]), want)
	}
	for location, words := range map[string]string{
		"../secret:1": "not in the project", "api/../../secret": "not in the project", outer + "/secret:1": "not in the project",
		outer + "/shop-old/secret": "not in the project", "out:1": "not in the project", "up/secret:1": "not in the project",
		project + "/out": "not in the project", "gone.go:1": "not in the project", "": "not in the project",
		"api": "not a file", "pipe:1": "not a file", "bin:1": "not text", "api/a.go:301": "no line 301",
	} {
		if e, err := ReadExcerpt(project, location); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("%s: got %v and %v, want %q", location, e, err, words)
		}
	}
}
