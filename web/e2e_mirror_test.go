package web_test

import (
	"net"
	"net/http"
	"net/http/cookiejar"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/web"
)

func mirrorRuns(w *World) bool {
	_, running := web.Running(state.NewStore(w.Home))
	return running
}

func TestTheOldLinkWorksAfterTheAgentsNextCall(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	w.ReserveMirrorPort()
	w.MirrorOnDemand()
	claude := w.Agent("claude-code")
	posted := claude.Call("post_threads", OneFinding)
	Contains(t, posted, "No view is open", "`yourcall open`")
	address := AddressIn(t, posted)
	Lacks(t, posted, "signin", ReadFile(t, filepath.Join(w.Home, "token")))

	jar, err := cookiejar.New(nil)
	Must(t, err)
	visit := func(url string, want int) {
		t.Helper()
		resp, err := (&http.Client{Jar: jar, Transport: &http.Transport{DisableKeepAlives: true}}).Get(url)
		Must(t, err)
		resp.Body.Close()
		if resp.StatusCode != want {
			t.Fatalf("%s answered %d, want %d", url, resp.StatusCode, want)
		}
	}
	visit(address, http.StatusUnauthorized)
	visit(strings.TrimSpace(w.Run("open", "--print")), http.StatusOK)

	w.KillDetachedMirror()
	claude.Poll()
	visit(address, http.StatusOK)

	claude.Kill()
	visit(address, http.StatusOK)
	Contains(t, w.Run("web", "--stop"), "Stopped")
	Contains(t, w.Run("web", "--stop"), "not running")
	w.Agent("codex").Call("read_threads", `{}`)
	visit(address, http.StatusOK)
}

func TestWithAPaneOpenTheMirrorStartsOnlyForWhatItAloneCanDraw(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	w.MirrorOnDemand()
	log := w.FakeBrowser()
	closePane, err := state.NewStore(w.Home).AddViewer(state.Terminal, w.Project)
	Must(t, err)
	defer closePane()
	claude := w.Agent("claude-code")
	Lacks(t, claude.Call("post_threads", OneFinding)+claude.Poll(), "http://")
	if mirrorRuns(w) {
		t.Fatal("the mirror runs although nobody needs it")
	}
	Contains(t, AddressIn(t, claude.PostFile("brainstorm.json")), "/s/"+w.Ref().ID)
	if _, err := os.Stat(log); err == nil || !mirrorRuns(w) {
		t.Fatal("want a mirror, and no browser")
	}
}

func TestWebOffStartsNothing(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	w.MirrorOnDemand()
	w.Run("open", "--print")
	w.KillDetachedMirror()
	w.Env = append(w.Env, "YOURCALL_WEB=off")
	Lacks(t, w.Agent("claude-code").PostFile("brainstorm.json"), "http://")
	if mirrorRuns(w) {
		t.Fatal("the mirror runs")
	}
}

func TestAgentsPostingAtOnceOnADesktopShareOneMirrorAndOneTab(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	w.MirrorOnDemand()
	log := w.FakeBrowser()
	var calls []Pending
	for i, a := range []*Agent{w.Agent("claude-code"), w.Agent("codex"), w.Agent("gemini")} {
		calls = append(calls, a.Start("post_threads", Object{"threads": []Object{{"title": strconv.Itoa(i)}}}))
	}
	for _, call := range calls {
		text, links := call.Result().Text, LinksIn(t, log)
		Contains(t, text, "open in the user's browser")
		Lacks(t, text, "signin", "No view is open")
		if StartsWith(t, links[0], AddressIn(t, text)+"?signin="); len(links) != 1 {
			t.Fatalf("want one tab, got %q", links)
		}
	}
}

func TestATakenPortIsSaidAndAForeignHostIsRefused(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	w.MirrorOnDemand()
	w.Env = append(w.Env, "YOURCALL_HOST=shop.example")
	for _, command := range []string{"web", "open"} {
		out, code := w.Try(command)
		if Contains(t, out, "loopback only"); code != 1 {
			t.Fatalf("%s: exit %d", command, code)
		}
	}
	Contains(t, w.Agent("claude-code").Call("post_threads", OneFinding), "Posted T1", "loopback only")

	other, err := net.Listen("tcp", "127.0.0.1:0")
	Must(t, err)
	defer other.Close()
	port := strconv.Itoa(other.Addr().(*net.TCPAddr).Port)
	w.Env = append(w.Env, "YOURCALL_HOST=localhost", "YOURCALL_PORT="+port)
	out, _ := w.Try("open", "--print")
	Contains(t, out, "Port "+port+" is taken")
	Lacks(t, AddressIn(t, out), ":"+port+"/")
}

func TestThePanesKeyOpensItsThread(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	w.Agent("claude-code").PostFile("brainstorm.json")
	w.MirrorOnDemand()
	log := w.FakeBrowser()
	tm := w.Terminal(80, 30)
	pane := tm.Start(Binary())
	tm.See(pane, "How should orders reach billing?")
	tm.Keys(pane, "j", "o")
	tm.See(pane, "Opened in the browser.")
	Contains(t, LinksIn(t, log)[0], "/s/"+w.Ref().ID+"/T2?signin=")
}

func TestAScriptsSendEndsTheAgentsWait(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	claude := w.Agent("claude-code")
	claude.PostFile("brainstorm.json")
	m := w.Mirror()
	wait := claude.Start("wait_for_feedback", `{}`)
	w.UntilListening(1)
	m.API("PATCH", "/threads/T1/options/2", `{"status":"eliminated","reason":"Too much to operate."}`)
	m.API("PUT", "/threads/T2/draft", `{"choices":["Needs work"],"text":"Bigger."}`)
	m.API("POST", "/send", "")
	StartsWith(t, wait.Result().Text, "[User eliminated 'Event sourcing approach' via browser] #1 T1.2\n> Too much to operate.\n"+
		"[User replied 'Needs work' via browser] #2 T2 Checkout page mock-up\n> Bigger.\n")
}

func TestAnotherSiteOrAForeignHostGets403AndChangesNothing(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	w.Agent("claude-code").PostFile("brainstorm.json")
	m := w.Mirror()
	eliminate := func(host, origin string) int {
		req, err := http.NewRequest(http.MethodPatch, m.Origin+"/api/sessions/"+w.Ref().ID+"/threads/T1/options/2", strings.NewReader(`{"status":"eliminated"}`))
		Must(t, err)
		req.Host = host
		req.Header.Set("Authorization", "Bearer "+m.Token)
		if origin != "" {
			req.Header.Set("Origin", origin)
		}
		resp, err := http.DefaultClient.Do(req)
		Must(t, err)
		defer resp.Body.Close()
		return resp.StatusCode
	}
	before, own := ReadFile(t, w.SessionFile()), strings.TrimPrefix(m.Origin, "http://")
	foreign := strings.Replace(own, "127.0.0.1", "shop.example", 1)
	for _, c := range [][2]string{{own, "https://shop.example"}, {own, "null"}, {own, "http://127.0.0.1:1"}, {foreign, ""}, {foreign, "http://" + foreign}} {
		if got := eliminate(c[0], c[1]); got != http.StatusForbidden || ReadFile(t, w.SessionFile()) != before {
			t.Fatalf("Host %s, Origin %q: status %d, or the file changed", c[0], c[1], got)
		}
	}
	if got := eliminate(own, m.Origin); got != http.StatusOK {
		t.Fatalf("from the mirror's own page: status %d", got)
	}
}
