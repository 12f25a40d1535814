package harness

import (
	"encoding/json"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/web"
)

// Mirror is a running `yourcall web`, on loopback.
type Mirror struct {
	w   *World
	Cmd *exec.Cmd
	// Origin is http://127.0.0.1:PORT.
	Origin, Token string
}

// Mirror runs `yourcall web` in the foreground.
func (w *World) Mirror() *Mirror {
	w.T.Helper()
	m := &Mirror{w: w, Cmd: w.Command("web")}
	m.Cmd.Stderr = os.Stderr
	Must(w.T, m.Cmd.Start())
	w.T.Cleanup(m.Kill)
	Eventually(w.T, "the mirror to answer", func() bool {
		at, running := web.Running(state.NewStore(w.Home))
		m.Origin = strings.TrimSuffix(at.URL(""), "/")
		return running
	})
	m.Token = ReadFile(w.T, filepath.Join(w.Home, "token"))
	return m
}

func (m *Mirror) Kill() {
	if m.Cmd.ProcessState == nil {
		_ = m.Cmd.Process.Kill()
		_ = m.Cmd.Wait()
	}
}

// API makes a request, which must succeed, under the default session's address, as a script would.
func (m *Mirror) API(method, path, body string) string {
	m.w.T.Helper()
	status, answer := m.Try(method, path, body)
	if status != http.StatusOK {
		m.w.T.Fatalf("%s %s: %d %.200s", method, path, status, answer)
	}
	return answer
}

// Try is api for a request that may be refused.
func (m *Mirror) Try(method, path, body string) (status int, answer string) {
	m.w.T.Helper()
	req, err := http.NewRequest(method, m.Origin+"/api/sessions/"+m.w.Ref().ID+path, strings.NewReader(body))
	Must(m.w.T, err)
	req.Header.Set("Authorization", "Bearer "+m.Token)
	resp, err := http.DefaultClient.Do(req)
	Must(m.w.T, err)
	defer resp.Body.Close()
	data, err := io.ReadAll(resp.Body)
	Must(m.w.T, err)
	return resp.StatusCode, string(data)
}

// MirrorOnDemand lets agents start the mirror, and ends whichever one the test leaves. There is no desktop.
func (w *World) MirrorOnDemand() {
	w.Env = append(w.Env, "YOURCALL_WEB=auto", "DISPLAY=")
	w.T.Cleanup(w.KillDetachedMirror)
}

// KillDetachedMirror ends the mirror that this world's commands started, as a crash would.
func (w *World) KillDetachedMirror() {
	if _, answers := web.Running(state.NewStore(w.Home)); !answers {
		return
	}
	pid := w.MirrorPID()
	Must(w.T, syscall.Kill(pid, syscall.SIGKILL))
	Eventually(w.T, "the mirror to end", func() bool {
		_, answers := web.Running(state.NewStore(w.Home))
		return !answers && !Running(pid)
	})
}

func (w *World) MirrorPID() int {
	w.T.Helper()
	var record struct{ PID int }
	Must(w.T, json.Unmarshal([]byte(ReadFile(w.T, filepath.Join(w.Home, "run", "mirror.json"))), &record))
	return record.PID
}

func AddressIn(t *testing.T, text string) string {
	t.Helper()
	address := regexp.MustCompile(`http://127\.0\.0\.1:\d+/\S*`).FindString(text)
	if address == "" {
		t.Fatalf("no address in:\n%s", text)
	}
	return address
}

// FakeBrowser is a BROWSER that notes its links, one a line, in the file returned.
func (w *World) FakeBrowser() (log string) {
	script := filepath.Join(w.UserDir, "my browser")
	w.Write(script, "#!/bin/sh\necho \"$1\" >> \"$0.log\"\n")
	Must(w.T, os.Chmod(script, 0o700))
	w.Env = append(w.Env, "BROWSER="+script)
	return script + ".log"
}

// LinksIn waits for the fake browser to have been opened.
func LinksIn(t *testing.T, log string) []string {
	t.Helper()
	Eventually(t, "the browser to open", func() bool { data, _ := os.ReadFile(log); return len(data) > 0 })
	return strings.Fields(ReadFile(t, log))
}
