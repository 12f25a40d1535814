//go:build bench

package bench

import (
	"fmt"
	"strings"

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
	"github.com/yourcall-mcp/yourcall/state"
)

// starts measures the pane's start until it has drawn text, 20 times.
func starts(w *World, text string) samples { return startsAt(w, 80, text) }

func startsAt(w *World, columns uint16, text string) (took samples) {
	for range 20 {
		var s *screen
		took.time(func() { s = screenAt(w, columns, text) })
		Must(w.T, s.cmd.Process.Kill())
		Eventually(w.T, "the pane to end", func() bool { return !Running(s.cmd.Process.Pid) })
	}
	return took
}

func (b *bench) review() {
	empty := starts(NewWorld(b.t), "shop-api")

	w := NewWorld(b.t)
	var plan strings.Builder
	plan.WriteString("# The plan\n\nOpening words.\n\n")
	for i := 0; plan.Len() < 30_000; i++ {
		fmt.Fprintf(&plan, "## Step %d\n\nMove the **readers** of `orders_%[1]d` to the new table, and keep the old one in step until\n"+
			"every client has been released.\n\n- Add the column.\n- Fill it in batches of %[1]d00.\n\n```go\nfunc step%[1]d(db *sql.DB) error { return nil }\n```\n\n", i)
	}
	w.Put("plan.md", plan.String())
	w.Agent("bench").Call("post_threads", `{"threads":[{"title":"Plan","file":"plan.md"}]}`)
	first := starts(w, "Opening")
	b.row("first screen of a 30 KB plan", first.String(), "the empty pane "+empty.String(), "1.5 times that", first.median() <= 1.5*empty.median())
	b.keyInText(w, "Opening", "that plan")

	w = NewWorld(b.t)
	files := func(verb string) {
		for i := range 200 {
			var code strings.Builder
			for j := range 25 {
				fmt.Fprintf(&code, "func %s%d(n int) int { return n * %d }\n", verb, j, i)
			}
			w.Put(fmt.Sprintf("pkg%d/file%d.go", i%20, i), code.String())
		}
	}
	files("before")
	w.Commit("Start")
	files("after")
	var git samples
	for range 20 {
		git.time(func() { w.Git("diff", "HEAD") })
	}
	w.Agent("bench").Call("post_threads", `{"threads":[{"title":"Diff","diff":"uncommitted"}]}`)
	first = starts(w, "file0.go")
	b.row("first screen of a diff of 200 files and 10,000 lines", first.String(), "`git diff` "+git.String(),
		"the empty pane and that", first.median() <= empty.median()+git.median())
	b.keyInText(w, "file0.go", "that diff")
	b.follow()
	b.rounds(empty)
}

func (b *bench) keyInText(w *World, shown, what string) {
	s := screenWith(w, shown)
	s.settle()
	_, err := s.tty.WriteString("c")
	Must(b.t, err)
	b.tail("key to frame in "+what, s.frames("j"), 16)
}

// follow moves a file's paragraphs about and rewrites every seventh, and has a fresh store place the comments.
func (b *bench) follow() {
	w := NewWorld(b.t)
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
	w.Put("plan.md", strings.Join(before, "\n"))
	a := w.Agent("bench")
	a.Call("post_threads", `{"threads":[{"title":"Plan","file":"plan.md"}]}`)
	for i := range 200 {
		w.Run("comment", "T1", fmt.Sprint(1+24*i), "--text", "Why?")
	}
	w.Run("send")
	a.Poll()
	w.Put("plan.md", strings.Join(after, "\n"))
	a.Call("update_threads", `{"threads":[{"id":"T1","message":"Revised"}]}`)
	t := w.Snapshot().Thread("T1")
	var took samples
	for range 20 {
		store := state.NewStore(w.Home)
		took.time(func() {
			if placed := store.Texts.Comments(w.Project, t, nil); len(placed) != 200 || len(t.Review.Rounds) != 2 {
				b.t.Fatalf("%d comments in %d rounds", len(placed), len(t.Review.Rounds))
			}
		})
	}
	b.tail("200 comments found again in 5,000 lines", took, 50)
}
