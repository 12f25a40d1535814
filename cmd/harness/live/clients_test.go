//go:build clients

package live

import (
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
)

// These run other people's MCP clients, which `make clients` installs. They need Node.js 22.

// node runs a script of testdata/node, which must succeed, and returns its output.
func node(w *World, script string, args ...string) string {
	w.T.Helper()
	path := InRepository("cmd/harness/testdata/node", script)
	cmd := exec.Command(Need(w.T, "node"), append([]string{path}, args...)...)
	cmd.Dir, cmd.Env = w.Project, w.Env
	out, err := cmd.CombinedOutput()
	if err != nil {
		w.T.Fatalf("%s %v: %v\n%s", script, args, err, out)
	}
	return string(out)
}

func TestClientTypeScriptSDK(t *testing.T) {
	t.Parallel()
	Contains(t, node(NewWorld(t), "client.js", Binary()), "post_threads", "brainstorm", "Posted T1.", "timed out", "\n"+RepliedFix+"\n")
}

func TestClientInspector(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	w.Write(filepath.Join(w.Home, "config.toml"), "pane = 'off'\nweb = 'off'\n") // The Inspector strips the environment.
	inspect := func(args ...string) string {
		return node(w, "node_modules/.bin/mcp-inspector", slices.Concat([]string{"--cli", Binary(), "mcp", "-e", "YOURCALL_TOOLS=core,threads,brainstorm", "--method"}, args)...)
	}
	Contains(t, inspect("tools/list", "--strict"), `"post_threads"`)
	Contains(t, inspect("prompts/get", "--prompt-name", "review"), "post_threads")
	Contains(t, inspect("tools/call", "--tool-name", "post_threads", "--tool-arg", `threads=[{"title":"Missing index","quick_replies":["Fix"]}]`), "Posted T1.")
	w.Run("reply", "T1", "--choose", "Fix")
	Contains(t, inspect("tools/call", "--tool-name", "wait_for_feedback", "--tool-arg", "timeout_seconds=5"), RepliedFix)
}

// TestClientConformance runs the suite's scenarios that fit any server. The
// others need tools, prompts and resources with names of the suite's own.
func TestClientConformance(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	l := w.Lead()
	origin, err := url.Parse(l.Origin)
	Must(t, err)
	// The suite cannot send a token. This adds it, and passes Host and Origin on as they came.
	proxy := httputil.NewSingleHostReverseProxy(origin)
	proxy.Transport, proxy.FlushInterval = l, -1
	front := httptest.NewServer(proxy)
	defer front.Close()
	for _, scenario := range []string{"server-initialize", "ping", "tools-list", "server-sse-multiple-streams", "dns-rebinding-protection"} {
		Contains(t, node(w, "node_modules/.bin/conformance", "server", "--url", front.URL+"/mcp", "--scenario", scenario), " 0 failed")
	}
}
