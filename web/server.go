package web

import (
	"context"
	"errors"
	"html/template"
	"net"
	"net/http"
	"sync"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/keys"
)

// DefaultPort is where the mirror listens unless it is told otherwise.
const DefaultPort = 7297

// Options says how to run the mirror.
type Options struct {
	// Host is a loopback address or "localhost"; "" is 127.0.0.1.
	Host string
	// Port is the configured port, or 0 for any. The port that the mirror last
	// had comes first, so that links keep working, unless this setting is new.
	Port int
	// Prefer, if not 0, is tried before any other port.
	Prefer int
	// Idle ends the mirror after that long with no agent and no tab. It marks one
	// that was started on demand, which gives way to one that is started by hand.
	Idle time.Duration
	// ShowAgent takes the person to an agent's terminal.
	ShowAgent func(state.AgentStatus) error
	// Wake nudges the agents of a session. Its line is shown to the person.
	Wake func(state.Ref) (line string, err error)
	// Keys, if set, gives the bindings for each page that is loaded.
	Keys func() keys.Map
	// Ready is called once requests are answered.
	Ready func(Address)
}

type server struct {
	store     *state.Store
	options   Options
	token     string
	secret    string
	stop      context.CancelFunc
	tabs      hub
	summaries *lru.Cache[string, template.HTML]
	// sockets counts the websockets, which the HTTP server does not wait for.
	sockets sync.WaitGroup
	// expected holds, by id, the sessions that a browser was sent to before their first write.
	expected sync.Map
	// scripted holds, by session and thread, the revision of the text that a request without a base last wrote.
	scripted sync.Map
}

// Serve runs the home's mirror until ctx ends, [Stop] is called or it has been
// idle. It replaces a mirror of an older version, and fails if the home has any other
// that does not give way; see [Options.Idle].
func Serve(ctx context.Context, store *state.Store, options Options) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	s := &server{store: store, options: options, stop: stop, tabs: hub{tabs: map[*tab]bool{}}}
	s.summaries, _ = lru.New[string, template.HTML](16) // It refuses only a size of 0.
	listener, address, err := s.claim()
	if err != nil {
		return err
	}
	httpServer := &http.Server{
		Handler:           s.guard(s.routes()),
		ReadHeaderTimeout: 10 * time.Second,
		IdleTimeout:       time.Minute,
		BaseContext:       func(net.Listener) context.Context { return ctx },
	}
	var running sync.WaitGroup
	running.Go(func() { s.watch(ctx) })
	running.Go(func() {
		<-ctx.Done()
		// A write that is under way may finish, so that its sender hears of it.
		grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
		defer cancel()
		if httpServer.Shutdown(grace) != nil {
			_ = httpServer.Close()
		}
	})
	if options.Ready != nil {
		options.Ready(address)
	}
	err = httpServer.Serve(listener)
	stop()
	running.Wait()
	s.sockets.Wait()
	if errors.Is(err, http.ErrServerClosed) {
		return nil
	}
	return err
}

// handler answers a request, or returns why it does not.
type handler func(http.ResponseWriter, *http.Request) error

func (s *server) routes() http.Handler {
	mux := http.NewServeMux()
	handle := func(pattern string, h handler) {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			if err := h(w, r); err != nil {
				fail(w, r, err)
			}
		})
	}
	handle("GET /{$}", s.indexPage)
	handle("GET /inbox", s.inboxPage)
	handle("GET /inbox/{$}", s.inboxPage)
	handle("GET /inbox/{session}/{thread}", s.inboxPage)
	handle("GET /s/{session}", s.sessionPage)
	handle("GET /s/{session}/{$}", s.sessionPage)
	handle("GET /s/{session}/decisions", s.decisionsPage)
	handle("GET /s/{session}/{thread}", s.inThread(s.threadPage))
	handle("GET /s/{session}/{thread}/frame", s.inThread(s.frame))
	handle("GET /s/{session}/{thread}/picture", s.inThread(s.diffPicture))
	handle("GET /styler", serveStyler)
	handle("GET /assets/{name}", s.image)
	handle("GET /static/{version}/{name...}", serveStatic)

	handle("GET /api/live", s.live)
	handle("GET /api/mirror", s.prove)
	handle("DELETE /api/mirror", s.end)
	handle("GET /api/sessions", s.listSessions)
	handle("GET /api/sessions/{session}", s.getSession)
	handle("GET /api/sessions/{session}/export", s.inSession(s.export))
	handle("PATCH /api/sessions/{session}/threads/{thread}/options/{option}", s.inThread(s.patchOption))
	handle("PUT /api/sessions/{session}/threads/{thread}/draft", s.inThread(s.putDraft))
	handle("POST /api/sessions/{session}/threads/{thread}/comments", s.inThread(s.postComment))
	handle("POST /api/sessions/{session}/reviews", s.inSession(s.postReview))
	handle("POST /api/sessions/{session}/ask", s.inSession(s.postAsk))
	handle("POST /api/sessions/{session}/send", s.inSession(s.postSend))
	handle("POST /api/sessions/{session}/images", s.inSession(s.postImage))
	handle("POST /api/sessions/{session}/actions", s.postAction)
	handle("POST /api/inbox/actions", s.postAction)

	handle("/", func(w http.ResponseWriter, r *http.Request) error { return noRoute(mux, w, r) })
	return mux
}

// noRoute stands in for the mux's own refusals, which are not JSON.
func noRoute(mux *http.ServeMux, w http.ResponseWriter, r *http.Request) error {
	for _, method := range []string{http.MethodGet, http.MethodPost, http.MethodPut, http.MethodPatch} {
		other := r.Clone(r.Context())
		other.Method = method
		if _, pattern := mux.Handler(other); pattern != "/" {
			w.Header().Set("Allow", method)
			return problemf(http.StatusMethodNotAllowed, "This address takes %s.", method)
		}
	}
	return problemf(http.StatusNotFound, "There is nothing at this address.")
}

// find returns the session with that id, which exists or is expected to.
func (s *server) find(id string) (state.Ref, error) {
	ref, err := s.store.FindID(id)
	if expected, ok := s.expected.Load(id); ok && errors.Is(err, state.ErrNotFound) {
		return expected.(state.Ref), nil
	}
	return ref, err
}

// load returns the session that a request's path names.
func (s *server) load(r *http.Request) (*state.Snapshot, error) {
	ref, err := s.find(r.PathValue("session"))
	if err != nil {
		return nil, err
	}
	return s.store.Load(ref)
}

// inSession gives a handler the session that a request's path names.
func (s *server) inSession(h func(http.ResponseWriter, *http.Request, state.Ref) error) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		ref, err := s.find(r.PathValue("session"))
		if err != nil {
			return err
		}
		return h(w, r, ref)
	}
}

// inThread gives a handler the session and the thread that a request's path names.
func (s *server) inThread(h func(http.ResponseWriter, *http.Request, *state.Snapshot, *state.Thread) error) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		snap, err := s.load(r)
		if err != nil {
			return err
		}
		id, err := state.ParseThreadID(r.PathValue("thread"))
		if err != nil {
			return problemf(http.StatusNotFound, "%v", err)
		}
		t, err := s.store.Thread(snap.Session, id)
		if err != nil {
			return err
		}
		return h(w, r, snap, t)
	}
}
