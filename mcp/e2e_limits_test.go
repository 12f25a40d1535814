package mcp_test

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
)

func numbered(prefix string, n int) []string {
	list := make([]string, n)
	for i := range list {
		list[i] = fmt.Sprint(prefix, i)
	}
	return list
}

func TestEachLimitOfACallHoldsAtItsEdgeAndFarAbove(t *testing.T) {
	t.Parallel()
	post := func(thread any) (string, Object) { return "post_threads", Object{"threads": thread} }
	for _, c := range []struct {
		name, says string
		limit, far int
		call       func(n int) (tool string, args Object)
	}{
		{"title", "500", 500, 3 << 20, func(n int) (string, Object) { return post(strings.Repeat("注", n)) }},
		{"label", "500", 500, 3 << 20, func(n int) (string, Object) { return post(Object{"title": "A", "options": strings.Repeat("注", n)}) }},
		{"body", "256 KiB", 256 << 10, 15 << 20, func(n int) (string, Object) { return post(Object{"title": "A", "body": strings.Repeat("x", n)}) }},
		{"message", "256 KiB", 256 << 10, 15 << 20, func(n int) (string, Object) {
			return "update_threads", Object{"threads": Object{"id": 1, "message": strings.Repeat("x", n)}}
		}},
		{"threads", "500", 500, 300_000, func(n int) (string, Object) { return post(numbered("T", n)) }},
		{"options", "50", 50, 300_000, func(n int) (string, Object) { return post(Object{"title": "A", "options": numbered("O", n)}) }},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			w := NewWorld(t)
			a := w.Capped().Agent("any")
			a.Call("post_threads", OneFinding)
			before := ReadFile(t, w.SessionFile())
			for _, n := range []int{c.limit + 1, c.far} {
				if got := a.Refused(c.call(n)); !strings.Contains(got, c.says) || len(got) > 1000 || ReadFile(t, w.SessionFile()) != before {
					t.Fatalf("at %d the file changed, or the refusal is: %.1000s", n, got)
				}
			}
			a.Call(c.call(c.limit))
		})
	}
}

func TestAMessageHoldsAtItsEdgeAndFarAbove(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	a := w.Capped().Agent("any")
	var threads []Object
	for i := range 63 {
		threads = append(threads, Object{"title": fmt.Sprint(i), "body": strings.Repeat("x", 256<<10)})
	}
	Contains(t, a.Call("post_threads", Object{"threads": threads}), "T63")

	crowd := "[" + strings.Repeat("{},", 5_000_000) + "{}]"
	Contains(t, a.Start("post_threads", `{"threads":`+crowd+`}`).Message().Error.Message, "500 threads")
	Contains(t, a.Refused("post_threads", Object{"threads": crowd}), "500 threads")

	flood := a.Expect(1000)
	chunk := bytes.Repeat([]byte("x"), 1<<20)
	_, err := fmt.Fprint(a.In, `{"jsonrpc":"2.0","id":1000,"method":"tools/call","params":{"name":"`)
	for i := 0; i < 600 && err == nil; i++ {
		_, err = a.In.Write(chunk)
	}
	Must(t, err)
	_, err = fmt.Fprintln(a.In, `"}}`)
	Must(t, err)
	Contains(t, flood.Message().Error.Message, "16 MiB")
}

func TestThePersonCanStillAnswerInAFullSession(t *testing.T) {
	t.Parallel()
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
			w := NewWorld(t)
			a := w.Capped().Agent("any")
			for i := range c.calls {
				var threads []Object
				for _, title := range numbered(fmt.Sprint(i, "."), c.each) {
					threads = append(threads, Object{"title": title, "body": c.body})
				}
				a.Call("post_threads", Object{"threads": threads})
			}
			Contains(t, a.Refused("post_threads", Object{"threads": Object{"title": "One more", "body": c.oneExtra}}), c.says)

			reply := w.Capped().Command("reply", "T1", "--text", "-", "--resolve")
			reply.Stdin = strings.NewReader(strings.Repeat("y", 256<<10))
			if out, err := reply.CombinedOutput(); err != nil {
				t.Fatalf("%v: %s", err, out)
			}
			StartsWith(t, a.Call("update_threads", `{"threads":{"id":2,"status":"resolved"}}`), "[User replied via cli] #1 T1")
		})
	}
}

func TestAReplyAndAnImageHoldAtTheirEdgesAndFarAbove(t *testing.T) {
	w, a := Asked(t)
	var picture bytes.Buffer
	Must(t, png.Encode(&picture, image.NewGray(image.Rect(0, 0, 4, 4))))
	file := filepath.Join(w.UserDir, "picture")
	padded := func(size int) string { return picture.String() + strings.Repeat("\x00", size-picture.Len()) }
	refuses := func(input, says string, args ...string) {
		t.Helper()
		before := ReadFile(t, w.SessionFile())
		cmd := w.Capped().Command(append([]string{"reply", "T1"}, args...)...)
		cmd.Stdin = strings.NewReader(input)
		out, _ := cmd.CombinedOutput()
		if cmd.ProcessState.ExitCode() != 1 || !strings.Contains(string(out), says) || ReadFile(t, w.SessionFile()) != before {
			t.Fatalf("%v: exit %d: %.500s", args, cmd.ProcessState.ExitCode(), out)
		}
	}
	refuses(strings.Repeat("x", 256<<10+1), "256 KiB", "--text", "-")
	refuses(strings.Repeat("x", 50<<20), "256 KiB", "--text", "-")
	w.Write(file, padded(10<<20+1))
	refuses("", "10 MiB", "--image", file)
	refuses("", "10 MiB", "--image", "/dev/zero")

	w.Write(file, padded(10<<20))
	w.Run("reply", "T1", "--image", file)
	w.Write(file, picture.String())
	w.Run("reply", "T1", "--image", file, "--image", "https://example.com/a.png")
	got := a.Start("wait_for_feedback", `{}`).Result()
	Contains(t, got.Text, "[User attached an image via cli] #1 T1 "+filepath.Join(w.Home, "assets"), "#3 T1 https://example.com/a.png")
	if got.Images != 1 {
		t.Fatalf("want only the small image as a block, got %d", got.Images)
	}
}

func TestATeammatesQuestionHoldsAtItsEdgeAndFarAbove(t *testing.T) {
	t.Parallel()
	l := NewWorld(t).Capped().Lead()
	l.Transport.ExpectContinueTimeout = Patience // So that a refusal is read, and not lost to a broken pipe.
	m := l.Teammate("")
	ask := func(size int) Object {
		return Object{"question": "Why?", "context": strings.Repeat("x", size-len("Why?"))}
	}
	for _, size := range []int{64<<10 + 1, 15 << 20} {
		Contains(t, m.Try("ask_lead", ask(size)).Text, "64 KiB")
	}
	for _, options := range []string{strings.Repeat("{},", 5_000_000) + "{}", `"` + strings.Repeat("x", 40<<20) + `"`} {
		body := `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"ask_lead","arguments":{"question":"Why?","options":[` + options + `]}}}`
		request, err := http.NewRequest(http.MethodPost, l.Origin+"/mcp", strings.NewReader(body))
		Must(t, err)
		request.Header = http.Header{"Content-Type": {"application/json"}, "Expect": {"100-continue"}}
		response, err := l.RoundTrip(request)
		Must(t, err)
		if response.Body.Close(); response.StatusCode != http.StatusRequestEntityTooLarge {
			t.Fatalf("got %s", response.Status)
		}
	}
	m.Gets("ask_lead", ask(64<<10), "pending", "")
}
