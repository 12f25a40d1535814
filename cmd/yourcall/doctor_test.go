package main

import (
	"net"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
)

func TestDoctorPassesANewMachineAndChangesNothing(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	withClients(w, "claude")
	Contains(t, w.Run("doctor"), "✓ MCP", "not connected", "Fix: yourcall setup claude", "No faults")
	wantFiles(w, nil)
	w.Run("setup", "claude")
	Contains(t, w.Run("doctor"), "✓ Claude Code")
	Must(t, os.Remove(filepath.Join(w.UserDir, ".claude", "settings.json")))
	Contains(t, w.Run("doctor"), "not fully set up: permission for its tools and the hooks")
}

func TestDoctorGivesTheFixForEachFault(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	withClients(w)
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	Must(t, err)
	defer taken.Close()
	port := strconv.Itoa(taken.Addr().(*net.TCPAddr).Port)
	w.Env = append(w.Env, "YOURCALL_WEB=auto", "YOURCALL_PORT="+port)
	w.Write(filepath.Join(w.Home, "config.toml"), "bell = true\npane_side = 'sideways'\n")
	w.Write(filepath.Join(w.Home, "sessions", "new-1.json"), `{"format":9}`)
	w.Write(filepath.Join(w.Home, "drafts", "old-1.json"), `{`)
	w.Write(filepath.Join(w.Home, "decisions", "api-1.json"), `{"format":1`)
	w.Write(filepath.Join(w.Home, "preferences", "global.json"), `[`)
	w.Write(filepath.Join(w.UserDir, ".cursor", "mcp.json"), `{"mcpServers":{"yourcall":{"command":"/gone/yourcall"}}}`)
	w.Write(filepath.Join(w.UserDir, ".gemini", "settings.json"), `{`)
	Must(t, os.Chmod(w.Home, 0o755))
	before := userFiles(w)
	Contains(t, w.Faults("--restore"), "chmod 700", "config.toml:2", "upgrade yourcall", "old-1.json is damaged", "global.json is damaged",
		"api-1.json is damaged",
		"/gone/yourcall", "Fix: yourcall setup cursor", "settings.json cannot be parsed", "Port "+port+" is taken")
	wantFiles(w, before)
	Contains(t, w.Faults("--home", filepath.Join(w.Home, "config.toml")), "✗ home")
}

func TestDoctorRestoresADamagedSessionAndKeepsTheDamagedFile(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	withClients(w)
	a := w.Agent("claude-code")
	a.Call("post_threads", `{"threads":"First"}`)
	a.Call("post_threads", `{"threads":"Second"}`)
	path := w.SessionFile()
	cut := strings.TrimSuffix(ReadFile(t, path), "}\n")
	w.Write(path, cut)
	Contains(t, w.Faults(), path, "doctor --restore")
	if ReadFile(t, path) != cut {
		t.Fatal("looking changed the file")
	}
	Contains(t, w.Run("doctor", "--restore"), "is back at")
	Contains(t, a.Call("read_threads", Object{}), "First")
	kept, _ := filepath.Glob(filepath.Join(w.Home, "backups", "*.damaged"))
	if len(kept) != 1 || ReadFile(t, kept[0]) != cut {
		t.Fatalf("kept %v", kept)
	}
}

func TestDoctorFindsTheMultiplexer(t *testing.T) {
	t.Parallel()
	tm := NewWorld(t).Terminal(160, 40)
	tm.Keys("%0", "env -u TMUX YOURCALL_PANE=auto "+Binary()+" doctor", "Enter")
	tm.See("%0", "tmux: a pane will open", "No faults")
}

func TestTheManualPageHasEveryCommandAndFlag(t *testing.T) {
	t.Parallel()
	page := NewWorld(t).Run("man")
	StartsWith(t, page, ".TH YOURCALL 1 ")
	Contains(t, page, ".SS yourcall reply", `\-\-choose`, ".SS yourcall completion", `\-\-restore`, "pane_side")
}

func TestDoctorMentionsAMirrorOfAnOlderBuild(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	w.Mirror()
	Contains(t, w.Run("doctor"), "✓ mirror")
	record := filepath.Join(w.Home, "run", "mirror.json")
	w.Write(record, regexp.MustCompile(`"generation":\d+`).ReplaceAllString(ReadFile(t, record), `"generation":0`))
	Contains(t, w.Run("doctor"), "! mirror", "older yourcall", "yourcall open")
}
