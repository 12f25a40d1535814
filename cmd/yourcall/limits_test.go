package main

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"net/http"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// capped is the world with at most 640 MiB of data for each process.
func (w *world) capped() *world {
	c := *w
	if runtime.GOOS == "linux" { // macOS does not count mapped memory as data, and may refuse the limit.
		c.ulimit = "-d 655360" // A session at its limit maps about 400 MB.
	}
	return &c
}

func numbered(prefix string, n int) []string {
	list := make([]string, n)
	for i := range list {
		list[i] = fmt.Sprint(prefix, i)
	}
	return list
}

func TestEachLimitOfACallHoldsAtItsEdgeAndFarAbove(t *testing.T) {
	post := func(thread any) (string, object) { return "post_threads", object{"threads": thread} }
	for _, c := range []struct {
		name, says string
		limit, far int
		call       func(n int) (tool string, args object)
	}{
		{"title", "500", 500, 3 << 20, func(n int) (string, object) { return post(strings.Repeat("注", n)) }},
		{"label", "500", 500, 3 << 20, func(n int) (string, object) { return post(object{"title": "A", "options": strings.Repeat("注", n)}) }},
		{"body", "256 KiB", 256 << 10, 15 << 20, func(n int) (string, object) { return post(object{"title": "A", "body": strings.Repeat("x", n)}) }},
		{"message", "256 KiB", 256 << 10, 15 << 20, func(n int) (string, object) {
			return "update_threads", object{"threads": object{"id": 1, "message": strings.Repeat("x", n)}}
		}},
		{"threads", "500", 500, 300_000, func(n int) (string, object) { return post(numbered("T", n)) }},
		{"options", "50", 50, 300_000, func(n int) (string, object) { return post(object{"title": "A", "options": numbered("O", n)}) }},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t)
			a := w.capped().agent("any")
			a.call("post_threads", oneFinding)
			before := readFile(t, w.sessionFile())
			for _, n := range []int{c.limit + 1, c.far} {
				if got := a.refused(c.call(n)); !strings.Contains(got, c.says) || len(got) > 1000 || readFile(t, w.sessionFile()) != before {
					t.Fatalf("at %d the file changed, or the refusal is: %.1000s", n, got)
				}
			}
			a.call(c.call(c.limit))
		})
	}
}

func TestAMessageHoldsAtItsEdgeAndFarAbove(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	a := w.capped().agent("any")
	var threads []object
	for i := range 63 {
		threads = append(threads, object{"title": fmt.Sprint(i), "body": strings.Repeat("x", 256<<10)})
	}
	contains(t, a.call("post_threads", object{"threads": threads}), "T63")

	crowd := "[" + strings.Repeat("{},", 5_000_000) + "{}]"
	contains(t, a.start("post_threads", `{"threads":`+crowd+`}`).message().Error.Message, "500 threads")
	contains(t, a.refused("post_threads", object{"threads": crowd}), "500 threads")

	reply := make(chan message, 1)
	a.mu.Lock()
	a.calls[1000] = reply
	a.mu.Unlock()
	chunk := bytes.Repeat([]byte("x"), 1<<20)
	_, err := fmt.Fprint(a.in, `{"jsonrpc":"2.0","id":1000,"method":"tools/call","params":{"name":"`)
	for i := 0; i < 600 && err == nil; i++ {
		_, err = a.in.Write(chunk)
	}
	must(t, err)
	_, err = fmt.Fprintln(a.in, `"}}`)
	must(t, err)
	contains(t, pending{a, 1000, reply}.message().Error.Message, "16 MiB")
}

func TestThePersonCanStillAnswerInAFullSession(t *testing.T) {
	for name, c := range map[string]struct {
		says           string
		calls, each    int
		body, oneExtra string
	}{
		"of threads": {"2,000", 4, 500, "", ""},
		"of bytes":   {"32 MiB", 4, 32, strings.Repeat("x", 255<<10), strings.Repeat("x", 256<<10)},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t)
			a := w.capped().agent("any")
			for i := range c.calls {
				var threads []object
				for _, title := range numbered(fmt.Sprint(i, "."), c.each) {
					threads = append(threads, object{"title": title, "body": c.body})
				}
				a.call("post_threads", object{"threads": threads})
			}
			contains(t, a.refused("post_threads", object{"threads": object{"title": "One more", "body": c.oneExtra}}), c.says)

			reply := w.capped().command("reply", "T1", "--text", "-", "--resolve")
			reply.Stdin = strings.NewReader(strings.Repeat("y", 256<<10))
			if out, err := reply.CombinedOutput(); err != nil {
				t.Fatalf("%v: %s", err, out)
			}
			startsWith(t, a.call("update_threads", `{"threads":{"id":2,"status":"resolved"}}`), "[User replied via cli] #1 T1")
		})
	}
}

func TestAReplyAndAnImageHoldAtTheirEdgesAndFarAbove(t *testing.T) {
	w, a := asked(t)
	var picture bytes.Buffer
	must(t, png.Encode(&picture, image.NewGray(image.Rect(0, 0, 4, 4))))
	file := filepath.Join(w.userDir, "picture")
	padded := func(size int) string { return picture.String() + strings.Repeat("\x00", size-picture.Len()) }
	refuses := func(input, says string, args ...string) {
		t.Helper()
		before := readFile(t, w.sessionFile())
		cmd := w.capped().command(append([]string{"reply", "T1"}, args...)...)
		cmd.Stdin = strings.NewReader(input)
		out, _ := cmd.CombinedOutput()
		if cmd.ProcessState.ExitCode() != 1 || !strings.Contains(string(out), says) || readFile(t, w.sessionFile()) != before {
			t.Fatalf("%v: exit %d: %.500s", args, cmd.ProcessState.ExitCode(), out)
		}
	}
	refuses(strings.Repeat("x", 256<<10+1), "256 KiB", "--text", "-")
	refuses(strings.Repeat("x", 50<<20), "256 KiB", "--text", "-")
	w.write(file, padded(10<<20+1))
	refuses("", "10 MiB", "--image", file)
	refuses("", "10 MiB", "--image", "/dev/zero")

	w.write(file, padded(10<<20))
	w.run("reply", "T1", "--image", file)
	w.write(file, picture.String())
	w.run("reply", "T1", "--image", file, "--image", "https://example.com/a.png")
	got := a.start("wait_for_feedback", `{}`).result()
	contains(t, got.text, "[User attached an image via cli] #1 T1 "+filepath.Join(w.home, "assets"), "#3 T1 https://example.com/a.png")
	if got.images != 1 {
		t.Fatalf("want only the small image as a block, got %d", got.images)
	}
}

func TestATeammatesQuestionHoldsAtItsEdgeAndFarAbove(t *testing.T) {
	t.Parallel()
	l := newWorld(t).capped().lead()
	l.transport.ExpectContinueTimeout = patience // So that a refusal is read, and not lost to a broken pipe.
	m := l.teammate("")
	ask := func(size int) object {
		return object{"question": "Why?", "context": strings.Repeat("x", size-len("Why?"))}
	}
	for _, size := range []int{64<<10 + 1, 15 << 20} {
		contains(t, m.try("ask_lead", ask(size)).text, "64 KiB")
	}
	for _, options := range []string{strings.Repeat("{},", 5_000_000) + "{}", `"` + strings.Repeat("x", 40<<20) + `"`} {
		body := `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"ask_lead","arguments":{"question":"Why?","options":[` + options + `]}}}`
		request, err := http.NewRequest(http.MethodPost, l.origin+"/mcp", strings.NewReader(body))
		must(t, err)
		request.Header = http.Header{"Content-Type": {"application/json"}, "Expect": {"100-continue"}}
		response, err := l.RoundTrip(request)
		must(t, err)
		if response.Body.Close(); response.StatusCode != http.StatusRequestEntityTooLarge {
			t.Fatalf("got %s", response.Status)
		}
	}
	m.gets("ask_lead", ask(64<<10), "pending", "")
}

func TestTheMirrorsRequestsHoldAtTheirEdgesAndFarAbove(t *testing.T) {
	w, _ := asked(t)
	m := w.capped().mirror()
	text := func(size int) string { return `{"text":"` + strings.Repeat("x", size) + `"}` }
	for _, c := range []struct {
		body string
		want int
	}{
		{text(256<<10 + 1), http.StatusRequestEntityTooLarge},
		{text(16<<20 - 20), http.StatusRequestEntityTooLarge},
		{`{"choices":[` + strings.Repeat(`"x",`, 4_000_000) + `"x"]}`, http.StatusBadRequest},
		{`{"images":[` + strings.Repeat(`{},`, 5_000_000) + `{}]}`, http.StatusRequestEntityTooLarge},
	} {
		if status, answer := m.try(http.MethodPut, "/threads/T1/draft", c.body); status != c.want || w.snapshot().Drafts.Of("T1") != nil {
			t.Fatalf("%.20s: got %d %.200s, or a draft", c.body, status, answer)
		}
	}
	m.api(http.MethodPut, "/threads/T1/draft", text(256<<10))
}
