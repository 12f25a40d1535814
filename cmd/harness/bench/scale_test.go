//go:build bench

package bench

import (
	"fmt"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"strings"

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
)

// scale measures one operation at a size and at ten times that size.
func (b *bench) scale() {
	for _, c := range []struct {
		what string
		size int
		// prepare returns the process that does the work, and the operation.
		prepare func(w *World, n int) (*exec.Cmd, func(i int))
	}{
		{"threads: a write", 200, manyThreads},
		{"sessions: listing them", 50, manySessions},
		{"documents: a search", 500, manyDocuments},
	} {
		var times [2]samples
		var peak [2]float64
		for i, n := range []int{c.size, 10 * c.size} {
			cmd, operation := c.prepare(NewWorld(b.t), n)
			for j := range 100 {
				times[i].time(func() { operation(j) })
			}
			peak[i] = memory(b.t, cmd, "VmHWM")
		}
		slower, larger := times[1].median()/times[0].median(), peak[1]/peak[0]
		b.row(fmt.Sprintf("%d to %d %s", c.size, 10*c.size, c.what),
			fmt.Sprintf("%s to %s (%.1f times); %.0f to %.0f MB (%.1f times)", times[0], times[1], slower, peak[0], peak[1], larger),
			"", "10 times each", slower <= 10 && larger <= 10)
	}
}

func manyThreads(w *World, n int) (*exec.Cmd, func(int)) {
	a := w.Agent("bench")
	fill(a, n)
	return a.Cmd, func(i int) { retitle(a, fmt.Sprint("Title ", i)) }
}

// manySessions is the worst case: all belong to the agent's own project.
func manySessions(w *World, n int) (*exec.Cmd, func(int)) {
	maker := w.Agent("maker")
	for i := range n {
		maker.Call("manage_session", Object{"action": "use", "name": fmt.Sprint("topic ", i)})
		fill(maker, 10)
	}
	maker.Kill()
	a := w.Agent("bench")
	return a.Cmd, func(int) { a.Call("manage_session", `{"action":"list"}`) }
}

// manyDocuments have 400 words each, drawn from 20,000 with the skew of real text.
func manyDocuments(w *World, n int) (*exec.Cmd, func(int)) {
	zipf := rand.NewZipf(rand.New(rand.NewPCG(1, 2)), 1.1, 2, 20_000)
	word := func() string { return fmt.Sprintf("w%dx", zipf.Uint64()) }
	for i := range n {
		var text strings.Builder
		for j := range 400 {
			text.WriteString(word() + map[bool]string{true: "\n", false: " "}[j%10 == 9])
		}
		w.Write(filepath.Join(w.Project, fmt.Sprint("part", i%50), fmt.Sprint(i, ".md")), text.String())
	}
	l := w.Lead()
	teammate := l.Teammate("")
	return l.Cmd, func(int) {
		teammate.Call("search_workspace", fmt.Sprintf(`{"query":"%s %s %s %s"}`, word(), word(), word(), word()))
	}
}
