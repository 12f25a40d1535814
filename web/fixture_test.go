package web

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/yourcall-mcp/yourcall/state"
)

// patience is how long a test waits for something that should happen at once.
const patience = 30 * time.Second

// fixture is a real mirror on a temporary home. Its session has T1, with the
// options Outbox, Events and HTTP, and T2, with the quick replies Fix and Skip.
type fixture struct {
	t     *testing.T
	store *state.Store
	ref   state.Ref
	agent *state.Agent
	at    Address
	token string
	// stop ends the mirror and waits for it.
	stop func()
}

func newHome(t *testing.T) *fixture {
	t.Helper()
	top, linkErr := filepath.EvalSymlinks(t.TempDir()) // A project is a real path, and on a Mac this one is behind a link.
	must(t, linkErr)
	project := filepath.Join(top, "shop-api")
	must(t, os.Mkdir(project, 0o700))
	f := &fixture{t: t, store: state.NewStore(t.TempDir())}
	t.Cleanup(func() { f.store.Close() })
	var err error
	f.ref, err = f.store.Find(project, "")
	must(t, err)
	return f
}

func newFixture(t *testing.T) *fixture {
	t.Helper()
	f := newHome(t)
	f.agent = f.store.NewAgent(f.ref)
	t.Cleanup(func() { f.agent.Close() })
	f.agent.Begin("claude")
	f.apply(
		state.Post{Title: "How should orders reach billing?", Options: []state.OptionChange{{Label: "Outbox"}, {Label: "Events"}, {Label: "HTTP"}}},
		state.Post{Title: "Missing index", Body: "It scans.", Tags: []string{"low"}, QuickReplies: []string{"Fix", "Skip"}})
	f.serve(Options{})
	return f
}

func (f *fixture) serve(o Options) {
	f.t.Helper()
	ctx, cancel := context.WithCancel(context.Background())
	ready, ended := make(chan Address, 1), make(chan struct{})
	o.Ready = func(at Address) { ready <- at }
	var err error
	go func() { defer close(ended); err = Serve(ctx, f.store, o) }()
	f.stop = func() { cancel(); <-ended }
	f.t.Cleanup(f.stop)
	select {
	case f.at = <-ready:
	case <-ended:
		f.t.Fatal(err)
	}
	token, readErr := os.ReadFile(filepath.Join(f.store.Home(), "token"))
	must(f.t, readErr)
	f.token = string(token)
}

func (f *fixture) apply(changes ...state.Change) {
	f.t.Helper()
	_, err := f.agent.Apply(f.ref, changes...)
	must(f.t, err)
}

// inPane does something in another view.
func (f *fixture) inPane(actions ...state.Action) {
	f.t.Helper()
	_, err := f.store.Do(f.ref, state.Terminal, actions...)
	must(f.t, err)
}

func (f *fixture) snapshot() *state.Snapshot {
	f.t.Helper()
	snap, err := f.store.Load(f.ref)
	must(f.t, err)
	return snap
}

// files returns the session and its drafts as they are on disk.
func (f *fixture) files() string {
	session, _ := os.ReadFile(filepath.Join(f.store.Home(), "sessions", f.ref.ID+".json"))
	drafts, _ := os.ReadFile(filepath.Join(f.store.Home(), "drafts", f.ref.ID+".json"))
	return string(session) + string(drafts)
}

type answer struct {
	status int
	header http.Header
	body   string
}

// raw makes a request with only the headers given, as names and values in turn. SESSION in the path is the session's id.
func (f *fixture) raw(method, path, body string, headers ...string) answer {
	f.t.Helper()
	req, err := http.NewRequest(method, f.at.origin()+strings.ReplaceAll(path, "SESSION", f.ref.ID), strings.NewReader(body))
	must(f.t, err)
	for i := 0; i < len(headers); i += 2 {
		if req.Header.Set(headers[i], headers[i+1]); headers[i] == "Host" {
			req.Host = headers[i+1]
		}
	}
	resp, err := (&http.Transport{DisableKeepAlives: true, DisableCompression: true}).RoundTrip(req)
	must(f.t, err)
	defer resp.Body.Close()
	data, err := io.ReadAll(resp.Body)
	must(f.t, err)
	return answer{resp.StatusCode, resp.Header, string(data)}
}

// request is raw with the token.
func (f *fixture) request(method, path, body string, headers ...string) answer {
	f.t.Helper()
	return f.raw(method, path, body, append(headers, "Authorization", "Bearer "+f.token)...)
}

// ok makes a request that must succeed, and returns its body.
func (f *fixture) ok(method, path, body string) string {
	f.t.Helper()
	a := f.request(method, path, body)
	if a.status != http.StatusOK {
		f.t.Fatalf("%s %s: %d %s", method, path, a.status, a.body)
	}
	return a.body
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s: got %#v, want %#v", what, got, want)
	}
}

func contains(t *testing.T, text string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(text, want) {
			t.Fatalf("want %q in:\n%s", want, text)
		}
	}
}

func lacks(t *testing.T, text string, unwanted ...string) {
	t.Helper()
	for _, u := range unwanted {
		if strings.Contains(text, u) {
			t.Fatalf("want no %q in:\n%s", u, text)
		}
	}
}

func decoded[T any](t *testing.T, text string) (v T) {
	t.Helper()
	must(t, json.Unmarshal([]byte(text), &v))
	return v
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}
