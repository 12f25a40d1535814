package main

import (
	"net"
	"net/http"
	"net/http/cookiejar"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/web"
)

const oneThread = `{"threads":[{"title":"Missing index","quick_replies":["Fix","Skip"]}]}`

func addressIn(t *testing.T, text string) string {
	t.Helper()
	address := regexp.MustCompile(`http://127\.0\.0\.1:\d+/\S*`).FindString(text)
	if address == "" {
		t.Fatalf("no address in:\n%s", text)
	}
	return address
}

func (w *world) mirrorRuns() bool {
	_, running := web.Running(state.NewStore(w.home))
	return running
}

// fakeBrowser is a BROWSER that notes its links, one a line, in the file returned.
func (w *world) fakeBrowser() (log string) {
	script := filepath.Join(w.userDir, "my browser")
	w.write(script, "#!/bin/sh\necho \"$1\" >> \"$0.log\"\n")
	must(w.t, os.Chmod(script, 0o700))
	w.env = append(w.env, "BROWSER="+script)
	return script + ".log"
}

// linksIn waits for the fake browser to have been opened.
func linksIn(t *testing.T, log string) []string {
	t.Helper()
	eventually(t, "the browser to open", func() bool { data, _ := os.ReadFile(log); return len(data) > 0 })
	return strings.Fields(readFile(t, log))
}

func TestTheOldLinkWorksAfterTheAgentsNextCall(t *testing.T) {
	w := newWorld(t) // Not parallel: another test could take the port while the mirror is down.
	w.mirrorOnDemand()
	claude := w.agent("claude-code")
	posted := claude.call("post_threads", oneThread)
	contains(t, posted, "No view is open", "`yourcall open`")
	address := addressIn(t, posted)
	lacks(t, posted, "signin", readFile(t, filepath.Join(w.home, "token")))

	jar, err := cookiejar.New(nil)
	must(t, err)
	visit := func(url string, want int) {
		t.Helper()
		resp, err := (&http.Client{Jar: jar, Transport: &http.Transport{DisableKeepAlives: true}}).Get(url)
		must(t, err)
		resp.Body.Close()
		if resp.StatusCode != want {
			t.Fatalf("%s answered %d, want %d", url, resp.StatusCode, want)
		}
	}
	visit(address, http.StatusUnauthorized)
	visit(strings.TrimSpace(w.run("open", "--print")), http.StatusOK)

	w.killDetachedMirror()
	claude.poll()
	visit(address, http.StatusOK)

	claude.kill()
	visit(address, http.StatusOK)
	contains(t, w.run("web", "--stop"), "Stopped")
	contains(t, w.run("web", "--stop"), "not running")
	w.agent("codex").call("read_threads", `{}`)
	visit(address, http.StatusOK)
}

func TestWithAPaneOpenTheMirrorStartsOnlyForWhatItAloneCanDraw(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.mirrorOnDemand()
	log := w.fakeBrowser()
	closePane, err := state.NewStore(w.home).AddViewer(state.Terminal, w.project)
	must(t, err)
	defer closePane()
	claude := w.agent("claude-code")
	lacks(t, claude.call("post_threads", oneThread)+claude.poll(), "http://")
	if w.mirrorRuns() {
		t.Fatal("the mirror runs although nobody needs it")
	}
	contains(t, addressIn(t, claude.postFile("brainstorm.json")), "/s/"+w.ref().ID)
	if _, err := os.Stat(log); err == nil || !w.mirrorRuns() {
		t.Fatal("want a mirror, and no browser")
	}
}

func TestWebOffStartsNothing(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.mirrorOnDemand()
	w.run("open", "--print")
	w.killDetachedMirror()
	w.env = append(w.env, "YOURCALL_WEB=off")
	lacks(t, w.agent("claude-code").postFile("brainstorm.json"), "http://")
	if w.mirrorRuns() {
		t.Fatal("the mirror runs")
	}
}

func TestAgentsPostingAtOnceOnADesktopShareOneMirrorAndOneTab(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.mirrorOnDemand()
	log := w.fakeBrowser()
	var calls []pending
	for i, a := range []*agent{w.agent("claude-code"), w.agent("codex"), w.agent("gemini")} {
		calls = append(calls, a.start("post_threads", object{"threads": []object{{"title": strconv.Itoa(i)}}}))
	}
	for _, call := range calls {
		text, links := call.result().text, linksIn(t, log)
		contains(t, text, "open in the user's browser")
		lacks(t, text, "signin", "No view is open")
		if startsWith(t, links[0], addressIn(t, text)+"?signin="); len(links) != 1 {
			t.Fatalf("want one tab, got %q", links)
		}
	}
}

func TestOpen(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.agent("claude-code").call("post_threads", oneThread)
	w.mirrorOnDemand()
	out, code := w.try("open")
	if contains(t, out, "no desktop", "?signin="); code != 0 {
		t.Fatalf("exit %d", code)
	}
	if out, code = w.try("open", "T9"); code != 1 {
		t.Fatalf("an unknown thread: exit %d\n%s", code, out)
	}

	w.env = append(w.env, "SSH_CONNECTION=192.0.2.1 50000 192.0.2.7 2222")
	out, _ = w.try("open")
	port := regexp.MustCompile(`:(\d+)/`).FindStringSubmatch(addressIn(t, out))[1]
	contains(t, out, "ssh -L "+port+":127.0.0.1:"+port+" -N -p 2222 ", "@192.0.2.7")

	log := w.fakeBrowser()
	w.run("open", "--print")
	link := strings.TrimSpace(w.run("open", "t1"))
	if contains(t, link, "/T1?signin="); strings.Join(linksIn(t, log), " ") != link {
		t.Fatalf("the browser got %q, want only %q", linksIn(t, log), link)
	}
}

func TestOpensAtOnceStartOneMirror(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.mirrorOnDemand()
	links := make([][]byte, 5)
	var all sync.WaitGroup
	for i := range links {
		all.Go(func() { links[i], _ = w.command("open", "--print").Output() })
	}
	all.Wait()
	first, _, _ := strings.Cut(addressIn(t, string(links[0])), "?")
	for _, link := range links {
		startsWith(t, string(link), first+"?signin=")
	}
}

func TestATakenPortIsSaidAndAForeignHostIsRefused(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.mirrorOnDemand()
	w.env = append(w.env, "YOURCALL_HOST=shop.example")
	for _, command := range []string{"web", "open"} {
		out, code := w.try(command)
		if contains(t, out, "loopback only"); code != 1 {
			t.Fatalf("%s: exit %d", command, code)
		}
	}
	contains(t, w.agent("claude-code").call("post_threads", oneThread), "Posted T1", "loopback only")

	other, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer other.Close()
	port := strconv.Itoa(other.Addr().(*net.TCPAddr).Port)
	w.env = append(w.env, "YOURCALL_HOST=localhost", "YOURCALL_PORT="+port)
	out, _ := w.try("open", "--print")
	contains(t, out, "Port "+port+" is taken")
	lacks(t, addressIn(t, out), ":"+port+"/")
}

func TestThePanesKeyOpensItsThread(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.agent("claude-code").postFile("brainstorm.json")
	w.mirrorOnDemand()
	log := w.fakeBrowser()
	tm := w.terminal(80, 30)
	pane := tm.start(binary)
	tm.see(pane, "How should orders reach billing?")
	tm.keys(pane, "j", "o")
	tm.see(pane, "Opened in the browser.")
	contains(t, linksIn(t, log)[0], "/s/"+w.ref().ID+"/T2?signin=")
}

func TestAScriptsSendEndsTheAgentsWait(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	claude := w.agent("claude-code")
	claude.postFile("brainstorm.json")
	m := w.mirror()
	wait := claude.start("wait_for_feedback", `{}`)
	w.untilListening(1)
	m.api("PATCH", "/threads/T1/options/2", `{"status":"eliminated","reason":"Too much to operate."}`)
	m.api("PUT", "/threads/T2/draft", `{"choices":["Needs work"],"text":"Bigger."}`)
	m.api("POST", "/send", "")
	startsWith(t, wait.result().text, "[User eliminated 'Event sourcing approach' via browser] #1 T1.2\n> Too much to operate.\n"+
		"[User replied 'Needs work' via browser] #2 T2 Checkout page mock-up\n> Bigger.\n")
}

func TestAnotherSiteOrAForeignHostGets403AndChangesNothing(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.agent("claude-code").postFile("brainstorm.json")
	m := w.mirror()
	eliminate := func(host, origin string) int {
		req, err := http.NewRequest(http.MethodPatch, m.origin+"/api/sessions/"+w.ref().ID+"/threads/T1/options/2", strings.NewReader(`{"status":"eliminated"}`))
		must(t, err)
		req.Host = host
		req.Header.Set("Authorization", "Bearer "+m.token)
		if origin != "" {
			req.Header.Set("Origin", origin)
		}
		resp, err := http.DefaultClient.Do(req)
		must(t, err)
		defer resp.Body.Close()
		return resp.StatusCode
	}
	before, own := readFile(t, w.sessionFile()), strings.TrimPrefix(m.origin, "http://")
	foreign := strings.Replace(own, "127.0.0.1", "shop.example", 1)
	for _, c := range [][2]string{{own, "https://shop.example"}, {own, "null"}, {own, "http://127.0.0.1:1"}, {foreign, ""}, {foreign, "http://" + foreign}} {
		if got := eliminate(c[0], c[1]); got != http.StatusForbidden || readFile(t, w.sessionFile()) != before {
			t.Fatalf("Host %s, Origin %q: status %d, or the file changed", c[0], c[1], got)
		}
	}
	if got := eliminate(own, m.origin); got != http.StatusOK {
		t.Fatalf("from the mirror's own page: status %d", got)
	}
}
