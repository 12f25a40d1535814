//go:build clients

package main

import (
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
)

// These run other people's MCP clients, which `make clients` installs. They need Node.js 22.

// node runs a script of testdata/node, which must succeed, and returns its output.
func (w *world) node(script string, args ...string) string {
	w.t.Helper()
	path, err := filepath.Abs(filepath.Join("testdata", "node", script))
	must(w.t, err)
	cmd := exec.Command(need(w.t, "node"), append([]string{path}, args...)...)
	cmd.Dir, cmd.Env = w.project, w.env
	out, err := cmd.CombinedOutput()
	if err != nil {
		w.t.Fatalf("%s %v: %v\n%s", script, args, err, out)
	}
	return string(out)
}

func TestClientTypeScriptSDK(t *testing.T) {
	t.Parallel()
	contains(t, newWorld(t).node("client.js", binary), "post_threads", "brainstorm", "Posted T1.", "timed out", "\n"+repliedFix+"\n")
}

func TestClientInspector(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write(filepath.Join(w.home, "config.toml"), "pane = 'off'\nweb = 'off'\n") // The Inspector strips the environment.
	inspect := func(args ...string) string {
		return w.node("node_modules/.bin/mcp-inspector", slices.Concat([]string{"--cli", binary, "mcp", "-e", "YOURCALL_TOOLS=core,threads,brainstorm", "--method"}, args)...)
	}
	contains(t, inspect("tools/list", "--strict"), `"post_threads"`)
	contains(t, inspect("prompts/get", "--prompt-name", "review"), "post_threads")
	contains(t, inspect("tools/call", "--tool-name", "post_threads", "--tool-arg", `threads=[{"title":"Missing index","quick_replies":["Fix"]}]`), "Posted T1.")
	w.run("reply", "T1", "--choose", "Fix")
	contains(t, inspect("tools/call", "--tool-name", "wait_for_feedback", "--tool-arg", "timeout_seconds=5"), repliedFix)
}

// TestClientConformance runs the suite's scenarios that fit any server. The
// others need tools, prompts and resources with names of the suite's own.
func TestClientConformance(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	l := w.lead()
	origin, err := url.Parse(l.origin)
	must(t, err)
	// The suite cannot send a token. This adds it, and passes Host and Origin on as they came.
	proxy := httputil.NewSingleHostReverseProxy(origin)
	proxy.Transport, proxy.FlushInterval = l, -1
	front := httptest.NewServer(proxy)
	defer front.Close()
	for _, scenario := range []string{"server-initialize", "ping", "tools-list", "server-sse-multiple-streams", "dns-rebinding-protection"} {
		contains(t, w.node("node_modules/.bin/conformance", "server", "--url", front.URL+"/mcp", "--scenario", scenario), " 0 failed")
	}
}
