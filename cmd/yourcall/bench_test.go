//go:build bench

package main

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
		{"year", b.year},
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
func (w *world) baseline() *agent {
	script, err := filepath.Abs("testdata/node/baseline.js")
	must(w.t, err)
	cmd := exec.Command(need(w.t, "node"), script, filepath.Join(w.userDir, "baseline.json"))
	cmd.Env = []string{}
	return w.agentFrom("bench", cmd)
}

// fill posts n findings, made of those of the sample review.
func (a *agent) fill(n int) {
	var review struct {
		Replies []string `json:"quick_replies"`
		Threads []object
	}
	must(a.t, json.Unmarshal([]byte(readFile(a.t, "testdata/review-30.json")), &review))
	for from := 0; from < n; from += 500 {
		var threads []object
		for i := from; i < min(n, from+500); i++ {
			f := review.Threads[i%len(review.Threads)]
			threads = append(threads, object{
				"title": fmt.Sprint(f["title"], " ", i), "body": f["body"], "tags": f["tags"], "location": f["location"], "quick_replies": review.Replies,
			})
		}
		a.call("post_threads", object{"threads": threads})
	}
}

// retitle is a write that keeps the file's size.
func (a *agent) retitle(title string) {
	a.call("update_threads", object{"threads": []object{{"id": 1, "title": title}}})
}

// bareWrite is the least that a durable write can be.
func bareWrite(t *testing.T, path string, data []byte) {
	f, err := os.Create(path + ".tmp")
	must(t, err)
	_, err = f.Write(data)
	must(t, err)
	must(t, f.Sync())
	must(t, f.Close())
	must(t, os.Rename(f.Name(), path))
	dir, err := os.Open(filepath.Dir(path))
	must(t, err)
	must(t, dir.Sync())
	must(t, dir.Close())
}

func (b *bench) spawn() {
	w := newWorld(b.t)
	var ours, node, peer samples
	for range 40 {
		var a *agent
		ours.time(func() { a = w.agent("bench") })
		a.kill()
		empty := exec.Command(need(b.t, "node"), "-e", "")
		empty.Env = []string{}
		node.time(func() { must(b.t, empty.Run()) })
		peer.time(func() { a = w.baseline() })
		a.kill()
	}
	b.row("spawn to the first reply", ours.String(), fmt.Sprintf("`node -e \"\"` %s; SDK server %s", node, peer),
		"1.25 times `node -e \"\"`", ours.median() <= 1.25*node.median())
}

func (b *bench) hook() {
	w := newWorld(b.t)
	w.claudeIn("one").fill(30)
	event := fmt.Sprintf(`{"hook_event_name":"PostToolUse","session_id":"one","tool_name":"Bash","cwd":%q}`, w.project)
	var ours, version samples
	for range 60 {
		cmd := w.command("hook", "--client", "claude")
		cmd.Stdin = strings.NewReader(event)
		ours.time(func() { must(b.t, cmd.Run()) })
		version.time(func() { must(b.t, w.command("version").Run()) })
	}
	b.row("a hook with nothing to say", ours.String(), "`yourcall version` "+version.String(), "1.25 times that", ours.median() <= 1.25*version.median())
}

func (b *bench) writes() {
	for _, c := range []struct{ threads, times int }{{30, 3}, {1000, 5}} {
		w := newWorld(b.t)
		a, p := w.agent("bench"), w.baseline()
		a.fill(c.threads)
		p.fill(c.threads)
		data := []byte(readFile(b.t, w.sessionFile()))
		var ours, bare, peer samples
		for i := range 300 {
			ours.time(func() { a.retitle(fmt.Sprint("Title ", i)) })
			bare.time(func() { bareWrite(b.t, filepath.Join(w.userDir, "bare"), data) })
			peer.time(func() { p.retitle(fmt.Sprint("Title ", i)) })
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
		w := newWorld(b.t)
		a, store, ref := w.agent("bench"), state.NewStore(w.home), w.ref()
		a.fill(30)
		ack := ""
		for i := range 30 {
			wait := a.start("wait_for_feedback", object{"ack": ack})
			w.untilListening(1)
			_, err := store.Do(ref, state.Terminal, state.Choose{Thread: state.ThreadID(fmt.Sprint("T", i+1)), Choices: []string{"Fix"}})
			must(b.t, err)
			time.Sleep(5 * time.Millisecond)
			var got result
			ours.time(func() {
				_, err = store.Do(ref, state.Terminal, state.Send{})
				got = wait.result()
			})
			must(b.t, err)
			ack = receipt(b.t, got.text)
			data := []byte(readFile(b.t, w.sessionFile()))
			time.Sleep(5 * time.Millisecond)
			bare.time(func() { bareWrite(b.t, filepath.Join(w.userDir, "bare"), data) })
		}
	}
	ratio := ours.median() / bare.median()
	b.row("send until the agent's wait returns", fmt.Sprintf("%s, %.1f bare writes", ours, ratio), "bare write "+bare.String(), "4 bare writes", ratio <= 4)
}

func (b *bench) tools() {
	a := newWorld(b.t).agent("bench")
	var hello struct{ Instructions string }
	must(b.t, json.Unmarshal(a.request("initialize", object{"protocolVersion": "2025-06-18", "capabilities": object{}, "clientInfo": object{"name": "x"}}), &hello))
	size := len(hello.Instructions) + len(a.request("tools/list", object{}))
	b.row("tools and instructions", fmt.Sprintf("%d bytes", size), "", "8,500 bytes", size <= 8500)
}
