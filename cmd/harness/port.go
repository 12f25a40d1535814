package harness

import (
	"fmt"
	"net"
	"testing"

	"github.com/yourcall-mcp/yourcall/state"
)

// ReservedPort returns a loopback port that stays free while the test's server is down, whatever other tests run.
// It lies below those that the system hands out, and tests keep off each other's by holding the UDP port of that number.
func ReservedPort(t *testing.T) int {
	t.Helper()
	const first, count = 21000, 200
	for port := first; port < first+count; port++ {
		address := fmt.Sprint("127.0.0.1:", port)
		claim, err := net.ListenPacket("udp", address)
		if err != nil {
			continue
		}
		t.Cleanup(func() { claim.Close() })
		if probe, err := net.Listen("tcp", address); err == nil {
			probe.Close()
			return port
		}
	}
	t.Fatalf("the %d ports from %d on are all taken", count, first)
	return 0
}

// ReserveMirrorPort gives a reserved port to a world whose mirror will be restarted. It is recorded as the
// mirror's last port, and not as a setting, so that the program still has to remember it.
func (w *World) ReserveMirrorPort() {
	w.T.Helper()
	path, port := state.NewStore(w.Home).Paths().Mirror(), ReservedPort(w.T)
	w.Write(path, fmt.Sprintf(`{"format":1,"host":"127.0.0.1","port":%d}`, port))
	w.T.Cleanup(func() { Contains(w.T, ReadFile(w.T, path), fmt.Sprint(port)) })
}
