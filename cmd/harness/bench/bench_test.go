//go:build bench

package bench

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
	"github.com/yourcall-mcp/yourcall/state"
)

// bench measures the real binary and prints a Markdown table. It is a
// benchmark, not a timed test: a missed target is a row, and no failure.
// docs/performance.md gives the method.
type bench struct {
	t    *testing.T
	rows []string
}

func TestBench(t *testing.T) {
	b := &bench{t: t}
	only := os.Getenv("YOURCALL_BENCH")
	for _, part := range []struct {
		name string
		run  func()
	}{
		{"spawn", b.spawn}, {"hook", b.hook}, {"write", b.writes}, {"send", b.send}, {"pane", b.pane}, {"review", b.review},
		{"tab", b.tab}, {"mockups", b.mockups}, {"rest", b.atRest}, {"tools", b.tools}, {"scale", b.scale},
		{"year", b.year}, {"turns", b.turns}, {"tree", b.tree}, {"files", b.browserFiles},
	} {
		if only == "" || strings.Contains(only, part.name) {
			t.Run(part.name, func(t *testing.T) { b.t = t; part.run() })
		}
	}
	fmt.Printf("\n| what | yourcall | baseline | target | met |\n|---|---|---|---|---|\n%s\n\n", strings.Join(b.rows, "\n"))
}

func (b *bench) row(what, ours, baseline, target string, met bool) {
	b.rows = append(b.rows, fmt.Sprintf("| %s | %s | %s | %s | %s |", what, ours, baseline, target, map[bool]string{true: "yes", false: "**no**"}[met]))
}

// samples are milliseconds.
type samples []float64

func timed(run func()) time.Duration {
	began := time.Now()
	run()
	return time.Since(began)
}

func (s *samples) time(run func()) { s.add(timed(run)) }

func (s *samples) add(d time.Duration) { *s = append(*s, d.Seconds()*1000) }

func (s samples) quantile(q float64) float64 {
	return slices.Sorted(slices.Values(s))[int(q*float64(len(s)-1))]
}

func (s samples) median() float64 { return s.quantile(0.5) }

func (s samples) String() string {
	if s.median() >= 10 {
		return fmt.Sprintf("%.0f ms", s.median())
	}
	return fmt.Sprintf("%.2f ms", s.median())
}

// baseline starts the minimal server on the TypeScript SDK.
func baseline(w *World) *Agent {
	script := InRepository("cmd/harness/testdata/node/baseline.js")
	cmd := exec.Command(Need(w.T, "node"), script, filepath.Join(w.UserDir, "baseline.json"))
	cmd.Env = []string{}
	return w.AgentFrom("bench", cmd)
}

// fill posts n findings, made of those of the sample review.
func fill(a *Agent, n int) {
	var review struct {
		Replies []string `json:"quick_replies"`
		Threads []Object
	}
	Must(a.T, json.Unmarshal([]byte(Sample(a.T, "review-30.json")), &review))
	for from := 0; from < n; from += 500 {
		var threads []Object
		for i := from; i < min(n, from+500); i++ {
			f := review.Threads[i%len(review.Threads)]
			threads = append(threads, Object{
				"title": fmt.Sprint(f["title"], " ", i), "body": f["body"], "tags": f["tags"], "location": f["location"], "quick_replies": review.Replies,
			})
		}
		a.Call("post_threads", Object{"threads": threads})
	}
}

// retitle is a write that keeps the file's size.
func retitle(a *Agent, title string) {
	a.Call("update_threads", Object{"threads": []Object{{"id": 1, "title": title}}})
}

// bareWrite is the least that a durable write can be.
func bareWrite(t *testing.T, path string, data []byte) {
	f, err := os.Create(path + ".tmp")
	Must(t, err)
	_, err = f.Write(data)
	Must(t, err)
	Must(t, f.Sync())
	Must(t, f.Close())
	Must(t, os.Rename(f.Name(), path))
	dir, err := os.Open(filepath.Dir(path))
	Must(t, err)
	Must(t, dir.Sync())
	Must(t, dir.Close())
}

func (b *bench) spawn() {
	w := NewWorld(b.t)
	var ours, node, peer samples
	for range 40 {
		var a *Agent
		ours.time(func() { a = w.Agent("bench") })
		a.Kill()
		empty := exec.Command(Need(b.t, "node"), "-e", "")
		empty.Env = []string{}
		node.time(func() { Must(b.t, empty.Run()) })
		peer.time(func() { a = baseline(w) })
		a.Kill()
	}
	b.row("spawn to the first reply", ours.String(), fmt.Sprintf("`node -e \"\"` %s; SDK server %s", node, peer),
		"1.25 times `node -e \"\"`", ours.median() <= 1.25*node.median())
}

func (b *bench) hook() {
	w := NewWorld(b.t)
	fill(w.ClaudeIn("one"), 30)
	event := fmt.Sprintf(`{"hook_event_name":"PostToolUse","session_id":"one","tool_name":"Bash","cwd":%q}`, w.Project)
	var ours, version samples
	for range 60 {
		cmd := w.Command("hook", "--client", "claude")
		cmd.Stdin = strings.NewReader(event)
		ours.time(func() { Must(b.t, cmd.Run()) })
		version.time(func() { Must(b.t, w.Command("version").Run()) })
	}
	b.row("a hook with nothing to say", ours.String(), "`yourcall version` "+version.String(), "1.25 times that", ours.median() <= 1.25*version.median())
}

func (b *bench) writes() {
	for _, c := range []struct{ threads, times int }{{30, 3}, {1000, 5}} {
		w := NewWorld(b.t)
		a, p := w.Agent("bench"), baseline(w)
		fill(a, c.threads)
		fill(p, c.threads)
		data := []byte(ReadFile(b.t, w.SessionFile()))
		var ours, bare, peer samples
		for i := range 300 {
			ours.time(func() { retitle(a, fmt.Sprint("Title ", i)) })
			bare.time(func() { bareWrite(b.t, filepath.Join(w.UserDir, "bare"), data) })
			peer.time(func() { retitle(p, fmt.Sprint("Title ", i)) })
		}
		ratio := ours.median() / bare.median()
		b.row(fmt.Sprintf("a write at %d threads (%d KB)", c.threads, len(data)/1000), fmt.Sprintf("%s, %.1f bare writes", ours, ratio),
			fmt.Sprintf("bare write %s; SDK server %s", bare, peer), fmt.Sprintf("%d bare writes", c.times), ratio <= float64(c.times))
	}
}

// send makes the call that a view's send key makes, from a process that has the session open as a view does.
func (b *bench) send() {
	var ours, bare samples
	for range 5 {
		w := NewWorld(b.t)
		a, store, ref := w.Agent("bench"), state.NewStore(w.Home), w.Ref()
		fill(a, 30)
		ack := ""
		for i := range 30 {
			wait := a.Start("wait_for_feedback", Object{"ack": ack})
			w.UntilListening(1)
			_, err := store.Do(ref, state.Terminal, state.Choose{Thread: state.ThreadID(fmt.Sprint("T", i+1)), Choices: []string{"Fix"}})
			Must(b.t, err)
			time.Sleep(5 * time.Millisecond)
			var got Result
			ours.time(func() {
				_, err = store.Do(ref, state.Terminal, state.Send{})
				got = wait.Result()
			})
			Must(b.t, err)
			ack = Receipt(b.t, got.Text)
			data := []byte(ReadFile(b.t, w.SessionFile()))
			time.Sleep(5 * time.Millisecond)
			bare.time(func() { bareWrite(b.t, filepath.Join(w.UserDir, "bare"), data) })
		}
	}
	ratio := ours.median() / bare.median()
	b.row("send until the agent's wait returns", fmt.Sprintf("%s, %.1f bare writes", ours, ratio), "bare write "+bare.String(), "4 bare writes", ratio <= 4)
}

func (b *bench) tools() {
	a := NewWorld(b.t).Agent("bench")
	var hello struct{ Instructions string }
	Must(b.t, json.Unmarshal(a.Request("initialize", Object{"protocolVersion": "2025-06-18", "capabilities": Object{}, "clientInfo": Object{"name": "x"}}), &hello))
	size := len(hello.Instructions) + len(a.Request("tools/list", Object{}))
	b.row("tools and instructions", fmt.Sprintf("%d bytes", size), "", "9,000 bytes", size <= 9000)
}
