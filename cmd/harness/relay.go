package harness

import (
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// Relayed has start run a stand-in client, which passes its server only HOME and PATH.
func (w *World) Relayed(client string, start func(command []string)) *Agent {
	w.T.Helper()
	return w.relayed(client, []string{"HOME", "PATH"}, start)
}

func (w *World) relayed(client string, pass []string, start func(command []string)) *Agent {
	t := w.T
	t.Helper()
	socket := filepath.Join(ShortDir(t), "agent")
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: socket})
	Must(t, err)
	defer listener.Close()
	self, err := os.Executable()
	Must(t, err)
	start([]string{"env", "TEST_ROLE=relay", "TEST_SOCKET=" + socket, "TEST_PASS=" + strings.Join(pass, " "), "YOURCALL_BINARY=" + Binary(), self})
	Must(t, listener.SetDeadline(time.Now().Add(2*Patience)))
	conn, err := listener.Accept()
	Must(t, err)
	t.Cleanup(func() { conn.Close() })
	a := &Agent{T: t, In: conn}
	a.connect(client, conn)
	return a
}

// ShortDir is a temporary directory that is short enough for sockets.
func ShortDir(t *testing.T) string {
	dir, err := os.MkdirTemp("/tmp", "yc")
	Must(t, err)
	t.Cleanup(func() { os.RemoveAll(dir) })
	return dir
}

// relay is the test binary as that stand-in: it joins the server to the test's socket.
func relay() int {
	conn, err := net.Dial("unix", os.Getenv("TEST_SOCKET"))
	if err != nil {
		return 1
	}
	file, err := conn.(*net.UnixConn).File()
	if err != nil {
		return 1
	}
	cmd := exec.Command(os.Getenv("YOURCALL_BINARY"), "mcp")
	cmd.Stdin, cmd.Stdout, cmd.Stderr = file, file, os.Stderr
	for _, name := range strings.Fields(os.Getenv("TEST_PASS")) {
		cmd.Env = append(cmd.Env, name+"="+os.Getenv(name))
	}
	if cmd.Run() != nil {
		return 1
	}
	return 0
}
