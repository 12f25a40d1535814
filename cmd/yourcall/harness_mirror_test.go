package main

import (
	"encoding/json"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/web"
)

// mirror is a running `yourcall web`, on loopback.
type mirror struct {
	w   *world
	cmd *exec.Cmd
	// origin is http://127.0.0.1:PORT.
	origin, token string
}

// mirror runs `yourcall web` in the foreground.
func (w *world) mirror() *mirror {
	w.t.Helper()
	m := &mirror{w: w, cmd: w.command("web")}
	m.cmd.Stderr = os.Stderr
	must(w.t, m.cmd.Start())
	w.t.Cleanup(m.kill)
	eventually(w.t, "the mirror to answer", func() bool {
		at, running := web.Running(state.NewStore(w.home))
		m.origin = strings.TrimSuffix(at.URL(""), "/")
		return running
	})
	m.token = readFile(w.t, filepath.Join(w.home, "token"))
	return m
}

func (m *mirror) kill() {
	if m.cmd.ProcessState == nil {
		_ = m.cmd.Process.Kill()
		_ = m.cmd.Wait()
	}
}

// api makes a request, which must succeed, under the default session's address, as a script would.
func (m *mirror) api(method, path, body string) string {
	m.w.t.Helper()
	status, answer := m.try(method, path, body)
	if status != http.StatusOK {
		m.w.t.Fatalf("%s %s: %d %.200s", method, path, status, answer)
	}
	return answer
}

// try is api for a request that may be refused.
func (m *mirror) try(method, path, body string) (status int, answer string) {
	m.w.t.Helper()
	req, err := http.NewRequest(method, m.origin+"/api/sessions/"+m.w.ref().ID+path, strings.NewReader(body))
	must(m.w.t, err)
	req.Header.Set("Authorization", "Bearer "+m.token)
	resp, err := http.DefaultClient.Do(req)
	must(m.w.t, err)
	defer resp.Body.Close()
	data, err := io.ReadAll(resp.Body)
	must(m.w.t, err)
	return resp.StatusCode, string(data)
}

// mirrorOnDemand lets agents start the mirror, and ends whichever one the test leaves. There is no desktop.
func (w *world) mirrorOnDemand() {
	w.env = append(w.env, "YOURCALL_WEB=auto", "DISPLAY=")
	w.t.Cleanup(w.killDetachedMirror)
}

// killDetachedMirror ends the mirror that this world's commands started, as a crash would.
func (w *world) killDetachedMirror() {
	if _, answers := web.Running(state.NewStore(w.home)); !answers {
		return
	}
	pid := w.mirrorPID()
	must(w.t, syscall.Kill(pid, syscall.SIGKILL))
	eventually(w.t, "the mirror to end", func() bool {
		_, answers := web.Running(state.NewStore(w.home))
		return !answers && !running(pid)
	})
}

func (w *world) mirrorPID() int {
	w.t.Helper()
	var record struct{ PID int }
	must(w.t, json.Unmarshal([]byte(readFile(w.t, filepath.Join(w.home, "run", "mirror.json"))), &record))
	return record.PID
}
