//go:build bench

package bench

import (
	"fmt"
	"strings"

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
)

// wide is the columns of a pane that has the tree, and a diff side by side.
const wide = 200

// manyFiles is a world whose agent has posted a diff of that many files, each with that many rewritten lines. It also times `git diff`.
func (b *bench) manyFiles(files, changed int) (w *World, git samples) {
	w = NewWorld(b.t)
	write := func(verb string) {
		for i := range files {
			var code strings.Builder
			fmt.Fprintf(&code, "package pkg%d\n\n", i%50)
			for j := range changed {
				fmt.Fprintf(&code, "func %s%d(n int) int { return n * %d }\n", verb, j, i)
			}
			code.WriteString(strings.Repeat("\n// The rest stays as it is.\n", 10))
			w.Put(fmt.Sprintf("pkg%d/file%d.go", i%50, i), code.String())
		}
	}
	write("before")
	w.Commit("Start")
	write("after")
	for range 20 {
		git.time(func() { w.Git("diff", "HEAD") })
	}
	w.Agent("bench").Call("post_threads", `{"threads":[{"title":"Diff","diff":"uncommitted"}]}`)
	return w, git
}

func (b *bench) tree() {
	empty := startsAt(NewWorld(b.t), wide, "shop-api")
	for _, size := range []struct {
		what           string
		files, changed int
	}{{"200 files and 10,000 lines", 200, 25}, {"5,000 files and 30,000 lines", 5000, 3}} {
		w, git := b.manyFiles(size.files, size.changed)
		first := startsAt(w, wide, "after0")
		b.row("first screen of "+size.what+", with the tree and side by side", first.String(), "the empty pane "+empty.String()+"; `git diff` "+git.String(),
			"the two together", first.median() <= empty.median()+git.median())

		s := screenAt(w, wide, "after0")
		s.press("]", "hunk")
		b.tail("key to frame there, by lines", s.frames("j"), 16)
		b.tail("key to frame there, by files", s.frames("}"), 16)
		s.press("o", "narrow")
		b.tail("key to frame there, in the tree", s.frames("j"), 16)
		s.close()
	}
}

func (s *screen) press(key, shows string) {
	s.settle()
	_, err := s.tty.WriteString(key)
	Must(s.t, err)
	s.until(shows)
}
