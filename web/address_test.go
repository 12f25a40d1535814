package web

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"time"
)

func TestOnlyLoopbackIsServed(t *testing.T) {
	t.Parallel()
	for _, host := range []string{"0.0.0.0", "::", "192.0.2.1", "shop.example", "localhost.shop.example"} {
		if isLoopback(host) {
			t.Fatalf("%s counts as loopback", host)
		}
		contains(t, fmt.Sprint(Serve(context.Background(), newHome(t).store, Options{Host: host})), "loopback only")
	}
}

func TestAHomeHasOneMirrorAndKeepsItsAddress(t *testing.T) {
	f := newHome(t) // Not parallel: another test could take the port between two mirrors.
	f.serve(Options{Idle: time.Hour})
	first := f.at
	equal(t, "a second on demand", errors.Is(Serve(context.Background(), f.store, Options{Idle: time.Hour}), errRunning), true)
	f.serve(Options{})
	equal(t, "the address of one started by hand, which takes over", f.at, first)
	equal(t, "a second by hand", errors.Is(Serve(context.Background(), f.store, Options{}), errRunning), true)

	for _, want := range []bool{true, false} {
		was, err := Stop(f.store)
		must(t, err)
		equal(t, "was running", was, want)
	}
	f.serve(Options{})
	at, running := Running(f.store)
	equal(t, "running at the same address", running && at == first, true)
}

func TestATakenPortIsLeftToItsOwner(t *testing.T) {
	f := newHome(t)
	f.serve(Options{})
	f.stop()
	wanted := f.at.Port
	listener, err := net.Listen("tcp", f.at.hostPort())
	must(t, err)
	other := &httptest.Server{Listener: listener, Config: &http.Server{Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if heard := fmt.Sprint(r.URL, r.Header); strings.Contains(heard, f.token) || r.Method != http.MethodGet {
			t.Errorf("the other program got %s %s", r.Method, heard)
		}
		fmt.Fprint(w, "ok")
	})}}
	other.Start()
	was, err := Stop(f.store)
	equal(t, "another program passes for the mirror", was || err != nil, false)

	f.serve(Options{Port: wanted})
	moved := f.at
	equal(t, "says that it moved", moved.Taken == wanted && moved.Port != wanted, true)
	f.stop()
	other.Close()
	f.serve(Options{Port: wanted})
	equal(t, "the port after a restart", f.at.Port, moved.Port)
	f.stop()
	f.serve(Options{Port: wanted, Prefer: wanted})
	equal(t, "the port when asked for", f.at.Port, wanted)
}

func TestANewPortSettingBeatsTheLastPortAndTheDefaultDoesNot(t *testing.T) {
	t.Parallel()
	last := record{Address: Address{Port: 9001}, Configured: 9000}
	for setting, want := range map[int]string{9000: "[0 9001 9000]", 8000: "[0 8000 9001]", DefaultPort: "[0 9001 7297]"} {
		equal(t, fmt.Sprint("the order for ", setting), fmt.Sprint(Options{Port: setting}.ports(last)), want)
	}
}

func (f *fixture) untilStopped() {
	f.t.Helper()
	eventually(f.t, "the mirror to exit", f.at.refuses)
}

func (a Address) refuses() bool {
	conn, err := net.Dial("tcp", a.hostPort())
	if err == nil {
		conn.Close()
	}
	return err != nil
}

func TestAnIdleMirrorExitsButNotWhileAnAgentOrATabIsThere(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.stop()
	f.serve(Options{Idle: 50 * time.Millisecond})
	staysUp := func(while string) {
		// A mirror that starts later with nobody has made the same check by the time it exits.
		alone := newHome(t)
		alone.serve(Options{Idle: 50 * time.Millisecond})
		alone.untilStopped()
		equal(t, "exited while "+while, f.at.refuses(), false)
	}
	staysUp("an agent is alive")
	tab := f.connect(f.ref.ID, view{})
	tab.until("Missing index")
	must(t, f.agent.Close())
	staysUp("a tab is open")
	must(t, tab.conn.CloseNow())
	f.untilStopped()
}

func TestAMirrorEndsWithItsHome(t *testing.T) {
	t.Parallel()
	f := newHome(t)
	f.serve(Options{Idle: time.Hour})
	eventually(t, "the home to go", func() bool { return os.RemoveAll(f.store.Home()) == nil }) // The mirror may still be making its folders.
	f.untilStopped()
}
