package web

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/home"
)

// errRunning means that the home has a mirror already.
var errRunning = errors.New("The mirror is running already")

// Home is all that finding a mirror or signing in to one needs of a [state.Store].
type Home interface{ Paths() home.Dir }

// Address is where a mirror listens.
type Address struct {
	Host string `json:"host"`
	Port int    `json:"port"`
	// Taken is the port that it wanted, if another program had that.
	Taken int `json:"taken,omitempty"`
}

// URL returns the address of a session's page, or of the index for "". It holds no secret.
func (a Address) URL(session string) string {
	if session == "" {
		return a.origin() + "/"
	}
	return a.origin() + "/s/" + session
}

func (a Address) hostPort() string { return net.JoinHostPort(a.Host, strconv.Itoa(a.Port)) }
func (a Address) origin() string   { return "http://" + a.hostPort() }

// record is run/mirror.json. It outlives the mirror, so that the next one takes the same port.
type record struct {
	Format int `json:"format"`
	Address
	PID int `json:"pid"`
	// Configured is the port setting that the mirror was started with.
	Configured int   `json:"configured"`
	OnDemand   bool  `json:"on_demand,omitempty"`
	Build      build `json:"build"`
	// Secret lets the mirror prove that it, and no other program, is behind the port.
	Secret string `json:"secret"`
}

// readRecord returns the zero record if there is none to be had: a new mirror writes a new one.
func readRecord(store Home) record {
	var rec record
	if data, err := os.ReadFile(store.Paths().Mirror()); err != nil || json.Unmarshal(data, &rec) != nil || !isLoopback(rec.Host) {
		return record{}
	}
	return rec
}

// Running returns the address of the home's mirror, if one answers there.
func Running(store Home) (Address, bool) {
	rec := readRecord(store)
	return rec.Address, rec.answers()
}

func (rec record) answers() bool {
	if rec.Port == 0 {
		return false
	}
	challenge := rand.Text()
	proof, err := rec.call(http.MethodGet, "challenge="+challenge)
	return err == nil && same(proof, sign(rec.Secret, "prove "+challenge))
}

func (rec record) call(method, query string) (string, error) {
	req, err := http.NewRequest(method, rec.origin()+"/api/mirror?"+query, nil)
	if err != nil {
		return "", err
	}
	client := http.Client{
		Timeout:       3 * time.Second,
		Transport:     &http.Transport{DisableKeepAlives: true},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	resp, err := client.Do(req)
	if err != nil {
		return "", err
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(io.LimitReader(resp.Body, 256))
	return string(body), err
}

func (s *server) prove(w http.ResponseWriter, r *http.Request) error {
	_, _ = io.WriteString(w, sign(s.secret, "prove "+r.URL.Query().Get("challenge")))
	return nil
}

func (s *server) end(w http.ResponseWriter, r *http.Request) error {
	if !same(r.URL.Query().Get("proof"), sign(s.secret, "stop")) {
		return problemf(http.StatusUnauthorized, "Run `yourcall web --stop` to stop the mirror.")
	}
	w.WriteHeader(http.StatusNoContent)
	s.stop()
	return nil
}

// Stop ends the home's mirror and waits until its port is free. It reports whether one was running.
func Stop(store Home) (bool, error) {
	rec := readRecord(store)
	if !rec.answers() {
		return false, nil
	}
	return true, rec.stop()
}

func (rec record) stop() error {
	_, _ = rec.call(http.MethodDelete, "proof="+sign(rec.Secret, "stop")) // It may be gone before it answers.
	for deadline := time.Now().Add(5 * time.Second); rec.answers(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			return fmt.Errorf("The mirror at %s did not stop. End process %d yourself.", rec.origin(), rec.PID)
		}
	}
	return nil
}

// givesWayTo reports whether the recorded mirror is to end for one that is starting. The
// newer build wins. Between equals, one that is started by hand takes over from one on demand.
func (rec record) givesWayTo(starting build, onDemand bool) bool {
	if starting.before(rec.Build) {
		return false
	}
	return rec.Build.before(starting) || rec.OnDemand && !onDemand
}

// claim makes this process the home's one mirror.
func (s *server) claim() (net.Listener, Address, error) {
	host := strings.Trim(cmp.Or(s.options.Host, "127.0.0.1"), "[]")
	if !isLoopback(host) {
		return nil, Address{}, fmt.Errorf("The mirror listens on loopback only, and %q is not that. Use 127.0.0.1, and `ssh -L` from another machine.", host)
	}
	if strings.EqualFold(host, "localhost") {
		host = "127.0.0.1" // Not left to a resolver, which could name any address.
	}
	unlock, err := s.store.Locks.Take("mirror")
	if err != nil {
		return nil, Address{}, err
	}
	defer unlock()
	if s.token, err = ensureToken(s.store); err != nil {
		return nil, Address{}, err
	}
	last := readRecord(s.store)
	next := record{Format: 1, PID: os.Getpid(), Configured: s.options.Port, OnDemand: s.options.Idle > 0, Build: thisBuild()}
	ports := s.options.ports(last)
	if last.answers() {
		if !last.givesWayTo(next.Build, next.OnDemand) {
			return nil, Address{}, fmt.Errorf("%w, at %s. `yourcall open` opens it, and `yourcall web --stop` stops it.", errRunning, last.URL(""))
		}
		if err := last.stop(); err != nil {
			return nil, Address{}, err
		}
		// Open tabs must find the new mirror where the older one was, unless a flag asks for a port.
		if last.Build.before(next.Build) && s.options.Prefer == 0 {
			ports = []int{last.Port, s.options.Port}
			next.Configured = last.Configured
			if next.OnDemand {
				host = last.Host
			}
		}
	}
	listener, address, err := listen(host, ports)
	if err != nil {
		return nil, Address{}, err
	}
	s.secret = rand.Text()
	next.Address = address
	next.Secret = s.secret
	data, err := json.Marshal(next)
	if err == nil {
		err = state.WriteFile(s.store.Paths().Mirror(), data, 0o600)
	}
	if err != nil {
		_ = listener.Close()
		return nil, Address{}, fmt.Errorf("The mirror cannot note its address: %w. Check the disk's space and permissions.", err)
	}
	return listener, address, nil
}

// ports returns the ports to try, in order; 0 stands for none.
func (o Options) ports(last record) []int {
	// Some clients strip the environment, so the default is not taken for a new setting.
	if o.Port != last.Configured && o.Port != DefaultPort {
		return []int{o.Prefer, o.Port, last.Port}
	}
	return []int{o.Prefer, last.Port, o.Port}
}

func listen(host string, ports []int) (net.Listener, Address, error) {
	taken := 0
	for i, port := range append(ports, 0) {
		if port == 0 && i < len(ports) {
			continue
		}
		listener, err := net.Listen("tcp", Address{Host: host, Port: port}.hostPort())
		if err == nil {
			return listener, Address{host, listener.Addr().(*net.TCPAddr).Port, taken}, nil
		}
		taken = cmp.Or(taken, port)
	}
	return nil, Address{}, fmt.Errorf("The mirror cannot listen on %s. Check the host setting.", host)
}

func isLoopback(host string) bool {
	ip, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && ip.IsLoopback()
}
