package main

import (
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

func (w *world) faults(args ...string) string {
	w.t.Helper()
	out, code := w.try(append([]string{"doctor"}, args...)...)
	if code != 1 {
		w.t.Fatalf("doctor exited with %d:\n%s", code, out)
	}
	return out
}

func TestDoctorPassesANewMachineAndChangesNothing(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.withClients("claude")
	contains(t, w.run("doctor"), "✓ MCP", "not connected", "Fix: yourcall setup claude", "No faults")
	w.wantFiles(nil)
	w.run("setup", "claude")
	contains(t, w.run("doctor"), "✓ Claude Code")
	must(t, os.Remove(filepath.Join(w.userDir, ".claude", "settings.json")))
	contains(t, w.run("doctor"), "not fully set up: permission for its tools and the hooks")
}

func TestDoctorGivesTheFixForEachFault(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.withClients()
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer taken.Close()
	port := strconv.Itoa(taken.Addr().(*net.TCPAddr).Port)
	w.env = append(w.env, "YOURCALL_WEB=auto", "YOURCALL_PORT="+port)
	w.write(filepath.Join(w.home, "config.toml"), "bell = true\npane_side = 'sideways'\n")
	w.write(filepath.Join(w.home, "sessions", "new-1.json"), `{"format":9}`)
	w.write(filepath.Join(w.home, "drafts", "old-1.json"), `{`)
	w.write(filepath.Join(w.home, "decisions", "api-1.json"), `{"format":1`)
	w.write(filepath.Join(w.home, "preferences", "global.json"), `[`)
	w.write(filepath.Join(w.userDir, ".cursor", "mcp.json"), `{"mcpServers":{"yourcall":{"command":"/gone/yourcall"}}}`)
	w.write(filepath.Join(w.userDir, ".gemini", "settings.json"), `{`)
	must(t, os.Chmod(w.home, 0o755))
	before := w.userFiles()
	contains(t, w.faults("--restore"), "chmod 700", "config.toml:2", "upgrade yourcall", "old-1.json is damaged", "global.json is damaged",
		"api-1.json is damaged",
		"/gone/yourcall", "Fix: yourcall setup cursor", "settings.json cannot be parsed", "Port "+port+" is taken")
	w.wantFiles(before)
	contains(t, w.faults("--home", filepath.Join(w.home, "config.toml")), "✗ home")
}

func TestDoctorRestoresADamagedSessionAndKeepsTheDamagedFile(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.withClients()
	a := w.agent("claude-code")
	a.call("post_threads", `{"threads":"First"}`)
	a.call("post_threads", `{"threads":"Second"}`)
	path := w.sessionFile()
	cut := strings.TrimSuffix(readFile(t, path), "}\n")
	w.write(path, cut)
	contains(t, w.faults(), path, "doctor --restore")
	if readFile(t, path) != cut {
		t.Fatal("looking changed the file")
	}
	contains(t, w.run("doctor", "--restore"), "is back at")
	contains(t, a.call("read_threads", object{}), "First")
	kept, _ := filepath.Glob(filepath.Join(w.home, "backups", "*.damaged"))
	if len(kept) != 1 || readFile(t, kept[0]) != cut {
		t.Fatalf("kept %v", kept)
	}
}

func TestDoctorFindsTheMultiplexer(t *testing.T) {
	t.Parallel()
	tm := newWorld(t).terminal(160, 40)
	tm.keys("%0", "env -u TMUX YOURCALL_PANE=auto "+binary+" doctor", "Enter")
	tm.see("%0", "tmux: a pane will open", "No faults")
}

func TestTheManualPageHasEveryCommandAndFlag(t *testing.T) {
	t.Parallel()
	page := newWorld(t).run("man")
	startsWith(t, page, ".TH YOURCALL 1 ")
	contains(t, page, ".SS yourcall reply", `\-\-choose`, ".SS yourcall completion", `\-\-restore`, "pane_side")
}
