//go:build bench

package main

import (
	"fmt"
	"strings"
	"time"

	"github.com/yourcall-mcp/yourcall/state"
)

// starts measures the pane's start until it has drawn text, 20 times.
func (w *world) starts(text string) (took samples) {
	for range 20 {
		var s *screen
		took.time(func() { s = w.screenWith(text) })
		must(w.t, s.cmd.Process.Kill())
		time.Sleep(20 * time.Millisecond)
	}
	return took
}

func (b *bench) review() {
	empty := newWorld(b.t).starts("shop-api")

	w := newWorld(b.t)
	var plan strings.Builder
	plan.WriteString("# The plan\n\nOpening words.\n\n")
	for i := 0; plan.Len() < 30_000; i++ {
		fmt.Fprintf(&plan, "## Step %d\n\nMove the **readers** of `orders_%[1]d` to the new table, and keep the old one in step until\n"+
			"every client has been released.\n\n- Add the column.\n- Fill it in batches of %[1]d00.\n\n```go\nfunc step%[1]d(db *sql.DB) error { return nil }\n```\n\n", i)
	}
	w.put("plan.md", plan.String())
	w.agent("bench").call("post_threads", `{"threads":[{"title":"Plan","file":"plan.md"}]}`)
	first := w.starts("Opening")
	b.row("first screen of a 30 KB plan", first.String(), "the empty pane "+empty.String(), "1.5 times that", first.median() <= 1.5*empty.median())
	b.keyInText(w, "Opening", "that plan")

	w = newWorld(b.t)
	files := func(verb string) {
		for i := range 200 {
			var code strings.Builder
			for j := range 25 {
				fmt.Fprintf(&code, "func %s%d(n int) int { return n * %d }\n", verb, j, i)
			}
			w.put(fmt.Sprintf("pkg%d/file%d.go", i%20, i), code.String())
		}
	}
	files("before")
	w.commit("Start")
	files("after")
	var git samples
	for range 20 {
		git.time(func() { w.git("diff", "HEAD") })
	}
	w.agent("bench").call("post_threads", `{"threads":[{"title":"Diff","diff":"uncommitted"}]}`)
	first = w.starts("file0.go")
	b.row("first screen of a diff of 200 files and 10,000 lines", first.String(), "`git diff` "+git.String(),
		"the empty pane and that", first.median() <= empty.median()+git.median())
	b.keyInText(w, "file0.go", "that diff")
	b.follow()
	b.rounds(empty)
}

func (b *bench) keyInText(w *world, shown, what string) {
	s := w.screenWith(shown)
	s.settle()
	_, err := s.tty.WriteString("c")
	must(b.t, err)
	b.tail("key to frame in "+what, s.frames("j"), 16)
}

// follow moves a file's paragraphs about and rewrites every seventh, and has a fresh store place the comments.
func (b *bench) follow() {
	w := newWorld(b.t)
	var before, after []string
	for i := range 2500 {
		before = append(before, fmt.Sprintf("Paragraph %d moves the readers of table %d.\n", i, i*7))
	}
	for i := range before {
		line := before[(i+500)%len(before)]
		if i%7 == 0 {
			line = strings.Replace(line, "moves the readers", "drops the index", 1)
		}
		after = append(after, line)
	}
	w.put("plan.md", strings.Join(before, "\n"))
	a := w.agent("bench")
	a.call("post_threads", `{"threads":[{"title":"Plan","file":"plan.md"}]}`)
	for i := range 200 {
		w.run("comment", "T1", fmt.Sprint(1+24*i), "--text", "Why?")
	}
	w.run("send")
	a.poll()
	w.put("plan.md", strings.Join(after, "\n"))
	a.call("update_threads", `{"threads":[{"id":"T1","message":"Revised"}]}`)
	t := w.snapshot().Thread("T1")
	var took samples
	for range 20 {
		store := state.NewStore(w.home)
		took.time(func() {
			if placed := store.Texts.Comments(w.project, t, nil); len(placed) != 200 || len(t.Review.Rounds) != 2 {
				b.t.Fatalf("%d comments in %d rounds", len(placed), len(t.Review.Rounds))
			}
		})
	}
	b.tail("200 comments found again in 5,000 lines", took, 50)
}
