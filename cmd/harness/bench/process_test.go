//go:build bench

package bench

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
)

// screen is the pane on a bare pseudo-terminal, so that no multiplexer's delay is measured.
type screen struct {
	t      *testing.T
	cmd    *exec.Cmd
	tty    *os.File
	output chan []byte
}

func openScreen(w *World) *screen { return screenWith(w, "ATTENTION") }

// screenWith starts the pane, and returns once it has drawn text.
func screenWith(w *World, text string, args ...string) *screen { return screenAt(w, 80, text, args...) }

func screenAt(w *World, columns uint16, text string, args ...string) *screen {
	s := &screen{t: w.T, cmd: w.Command(append([]string{"--theme", "dark"}, args...)...), output: make(chan []byte, 1024)}
	var err error
	s.tty, err = pty.StartWithSize(s.cmd, &pty.Winsize{Cols: columns, Rows: 45})
	Must(w.T, err)
	w.T.Cleanup(s.close)
	go func() {
		for {
			buf := make([]byte, 16<<10)
			n, err := s.tty.Read(buf)
			if err != nil {
				return
			}
			s.output <- buf[:n]
		}
	}()
	s.until(text)
	return s
}

func (s *screen) close() {
	_ = s.cmd.Process.Kill()
	_ = s.cmd.Wait()
	s.tty.Close()
}

func (s *screen) until(text string) {
	for seen := []byte(nil); len(seen) == 0 || !bytes.Contains(seen, []byte(text)); {
		select {
		case more := <-s.output:
			seen = append(seen, more...)
		case <-time.After(Patience):
			s.t.Fatalf("the pane never drew %q", text)
		}
	}
}

// settle waits for the pane to fall quiet, and then to a random point between two frames.
func (s *screen) settle() {
	for {
		select {
		case <-s.output:
		case <-time.After(60*time.Millisecond + rand.N(17*time.Millisecond)):
			return
		}
	}
}

// posts measures a post until a view shows it, beside that many threads. shows
// starts the post, and returns how long the view took to have its title.
func (b *bench) posts(a *Agent, view string, threads int, target float64, shows func(title string, post func()) time.Duration) {
	var took samples
	for i := range 40 {
		// The pane draws only the cells that changed, so successive titles share no character.
		title := []string{"αβγδεζηθ", "абвгдежз", "ικλμνξοπ", "ийклмноп"}[i%4] + fmt.Sprint(i)
		var call Pending
		took.add(shows(title, func() { call = a.Start("post_threads", Object{"threads": title}) }))
		call.Result()
		a.Call("update_threads", Object{"threads": Object{"id": threads + 1 + i, "status": "resolved"}})
	}
	b.tail(fmt.Sprintf("post until it shows in %s, at %d threads", view, threads), took, target)
}

// tail is a row whose target is for the 95th percentile.
func (b *bench) tail(what string, s samples, target float64) {
	b.row(what, fmt.Sprintf("%s (95%%: %.0f ms)", s, s.quantile(0.95)), "", fmt.Sprintf("%.0f ms", target), s.quantile(0.95) <= target)
}

func (b *bench) tab() {
	for _, threads := range []int{30, 1000} {
		w := NewWorld(b.t)
		a := w.Agent("bench")
		fill(a, threads)
		w.Mirror()
		tab := w.Browser()
		b.posts(a, "a tab", threads, 50, func(title string, post func()) time.Duration {
			time.Sleep(100 * time.Millisecond)
			tab.Eval(fmt.Sprintf(`void (window.shown = new Promise(done => new MutationObserver((_, observer) => {
				if ($("#lanes .row").textContent.includes(%q)) { observer.disconnect(); done(Date.now()) }
			}).observe($("#lanes"), {childList: true, subtree: true})))`, title))
			began := time.Now()
			post()
			at, err := strconv.ParseInt(tab.Eval("window.shown"), 10, 64)
			Must(b.t, err)
			return time.UnixMilli(at).Sub(began)
		})
	}
}

func (b *bench) pane() {
	var s *screen
	for _, threads := range []int{30, 1000} {
		w := NewWorld(b.t)
		a := w.Agent("bench")
		fill(a, threads)
		s = openScreen(w)
		b.posts(a, "the pane", threads, 35, func(title string, post func()) time.Duration {
			s.settle()
			began := time.Now()
			post()
			s.until(strings.TrimRight(title, "0123456789"))
			return time.Since(began)
		})
	}
	for _, key := range []struct{ press, does string }{{"j", "moving"}, {"1", "answering"}} {
		b.tail("key to frame at 1000 threads, "+key.does, s.frames(key.press), 16)
	}
}

// frames measures a key until the pane draws something, 80 times.
func (s *screen) frames(key string) (frame samples) {
	for range 80 {
		frame.add(s.frame(key))
	}
	return frame
}

func (s *screen) frame(key string) time.Duration {
	s.settle()
	return timed(func() {
		_, err := s.tty.WriteString(key)
		Must(s.t, err)
		s.until("")
	})
}

// memory returns a field of a process's status, such as VmRSS, in MB.
func memory(t *testing.T, cmd *exec.Cmd, field string) float64 {
	_, rest, _ := strings.Cut(ReadFile(t, fmt.Sprintf("/proc/%d/status", cmd.Process.Pid)), field+":")
	var kib float64
	_, err := fmt.Sscan(rest, &kib)
	Must(t, err)
	return kib * 1024 / 1e6
}

// cpuTime sums what the scheduler has given a process's threads.
func cpuTime(t *testing.T, cmd *exec.Cmd) (total time.Duration) {
	threads, err := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", cmd.Process.Pid))
	Must(t, err)
	for _, path := range threads {
		var ns int64
		_, err := fmt.Sscan(ReadFile(t, path), &ns)
		Must(t, err)
		total += time.Duration(ns)
	}
	return total
}

// atRest has the sample review open in the pane and in a tab, and the agent waiting.
func (b *bench) atRest() {
	w := NewWorld(b.t)
	a, peer := w.Agent("claude-code"), baseline(w)
	fill(a, 30)
	fill(peer, 30)
	a.Start("wait_for_feedback", `{}`)
	m := w.Mirror()
	w.Browser()
	processes := []struct {
		name   string
		cmd    *exec.Cmd
		target float64
	}{{"server", a.Cmd, 40}, {"pane", openScreen(w).cmd, 45}, {"mirror", m.Cmd, 45}}
	shares := idleShares(b.t, []*exec.Cmd{processes[0].cmd, processes[1].cmd, processes[2].cmd})
	for i, p := range processes {
		rss, baseline := memory(b.t, p.cmd, "VmRSS"), ""
		if i == 0 {
			baseline = fmt.Sprintf("SDK server %.0f MB", memory(b.t, peer.Cmd, "VmRSS"))
		}
		b.row("memory of the "+p.name, fmt.Sprintf("%.0f MB", rss), baseline, fmt.Sprintf("%.0f MB", p.target), rss <= p.target)
	}
	for i, p := range processes {
		b.idleRow("idle CPU of the "+p.name, shares[i])
	}
}

// idleShares lets the processes come to rest, and returns the percentage of a core that each then takes.
func idleShares(t *testing.T, cmds []*exec.Cmd) []float64 {
	const span = 20 * time.Second
	time.Sleep(2 * time.Second)
	before, shares := make([]time.Duration, len(cmds)), make([]float64, len(cmds))
	for i, cmd := range cmds {
		before[i] = cpuTime(t, cmd)
	}
	time.Sleep(span)
	for i, cmd := range cmds {
		shares[i] = 100 * float64(cpuTime(t, cmd)-before[i]) / float64(span)
	}
	return shares
}

func (b *bench) idleRow(what string, share float64) {
	b.row(what, fmt.Sprintf("%.2f%%", share), "", "0.5%", share < 0.5)
}
