//go:build bench

package bench

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"syscall"

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
)

// longReview is a diff of 200 files of 500 lines. Each round adds a line to the first file, and gets a comment on that.
type longReview struct{ *World }

func newLongReview(b *bench, rounds int) longReview {
	r := longReview{NewWorld(b.t)}
	random := rand.New(rand.NewPCG(1, 2))
	files := make([]string, 200)
	name := func(i int) string { return fmt.Sprintf("pkg%d/file%d.go", i%20, i) }
	for i := range files {
		var code strings.Builder
		for j := range 500 {
			fmt.Fprintf(&code, "\tresult%d := compute(%d, input)\n", j, random.IntN(1e6))
		}
		files[i] = code.String()
		r.Put(name(i), files[i])
	}
	r.Commit("Start")
	for i, code := range files {
		r.Put(name(i), strings.Replace(code, "result250 ", "changed250 ", 1))
	}
	grown := ReadFile(b.t, filepath.Join(r.Project, name(0)))
	a := r.Agent("bench")
	for round := 1; round <= rounds; round++ {
		grown += fmt.Sprintf("\tround(%d)\n", round)
		r.Put(name(0), grown)
		a.Call("post_threads", `{"threads":[{"title":"Diff","diff":"uncommitted"}]}`)
		r.Run("comment", "T1", fmt.Sprint(name(0), ":", 500+round), "--text", "Why?")
		if round < rounds {
			r.Run("send")
			a.Heard(b.t)
		}
	}
	return r
}

// onDisk is the megabytes of the blocks that the home takes.
func onDisk(w *World) (size float64) {
	Must(w.T, filepath.Walk(w.Home, func(_ string, info fs.FileInfo, err error) error {
		if err == nil {
			size += float64(info.Sys().(*syscall.Stat_t).Blocks) * 512 / 1e6
		}
		return err
	}))
	return size
}

func (b *bench) rounds(empty samples) {
	reviews := [2]longReview{newLongReview(b, 1), newLongReview(b, 50)}
	var git samples
	var first, screenMemory, show, showMemory [2]samples
	for range 20 {
		git.time(func() { reviews[0].Git("diff", "HEAD") })
		for i, r := range reviews {
			var s *screen
			first[i].time(func() { s = screenWith(r.World, "file0.go") })
			s.settle()
			screenMemory[i] = append(screenMemory[i], memory(b.t, s.cmd, "VmHWM"))
			s.close()

			cmd := r.Command("show", "T1")
			show[i].time(func() { Must(b.t, cmd.Run()) })
			showMemory[i] = append(showMemory[i], float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)/1024)
		}
	}
	b.row("first screen of a diff of 200 files of 500 lines", first[0].String(), "`git diff` "+git.String(),
		"the empty pane and that", first[0].median() <= empty.median()+git.median())
	size := onDisk(reviews[1].World)
	b.row("50 rounds of that diff on disk", fmt.Sprintf("%.1f MB", size), "", "10 MB", size <= 10)
	compare := func(what string, took, peak [2]samples) {
		both := func(i int) string { return fmt.Sprintf("%s, %.0f MB", took[i], peak[i].median()) }
		b.row(what+" in round 50", both(1), "round 1: "+both(0), "1.5 times each",
			took[1].median() <= 1.5*took[0].median() && peak[1].median() <= 1.5*peak[0].median())
	}
	compare("its first screen", first, screenMemory)
	compare("`show`", show, showMemory)
}
