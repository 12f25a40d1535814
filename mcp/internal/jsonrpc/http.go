package jsonrpc

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"
	protocol "github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

// mostEnded is how many sessions are remembered to have been ended by their clients.
const mostEnded = 10_000

// streamableRules adds to the library's Streamable HTTP what it lacks of the specification:
// batches, no response to a cancelled request, and status 404 in a session that was ended.
type streamableRules struct {
	next   http.Handler
	refuse func(w http.ResponseWriter, status int, why string)
	ended  *lru.Cache[string, struct{}]
	// calls has the function that cancels each open request, by its callKey.
	calls sync.Map
}

type callKey struct{ session, id string }

// Streamable wraps the library's Streamable HTTP. Refuse writes an error's response.
func Streamable(next http.Handler, refuse func(w http.ResponseWriter, status int, why string)) http.Handler {
	ended, _ := lru.New[string, struct{}](mostEnded) // It refuses only a size of 0.
	return &streamableRules{next: next, refuse: refuse, ended: ended}
}

// LimitSessions has the library forget the session that was used longest ago, once there
// are more than most. Its client loses nothing: the id stays valid, as after a restart.
func LimitSessions(streamable http.Handler, most int) http.Handler {
	recent, _ := lru.NewWithEvict(most, func(oldest string, _ struct{}) {
		// A DELETE is the library's only way to end one session.
		end, _ := http.NewRequestWithContext(context.Background(), http.MethodDelete, "/mcp", http.NoBody) // Its parts are constants.
		end.Header.Set(server.HeaderKeySessionID, oldest)
		streamable.ServeHTTP(newRecorder(), end)
	})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		streamable.ServeHTTP(w, r)
		if id := cmp.Or(w.Header().Get(server.HeaderKeySessionID), r.Header.Get(server.HeaderKeySessionID)); id != "" {
			recent.Add(id, struct{}{})
		}
	})
}

func (s *streamableRules) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	const longestID = 100
	session := r.Header.Get(server.HeaderKeySessionID)
	body, _ := io.ReadAll(r.Body) // The intake has it in memory.
	switch b := readBatch(body, r.Header.Get(protocol.HeaderProtocolVersion)); {
	case s.ended.Contains(session) && readEnvelope(body).Method != string(protocol.MethodInitialize):
		s.refuse(w, http.StatusNotFound, "That session has been ended. Start another with initialize.")
	case r.Method == http.MethodDelete:
		response := newRecorder()
		s.next.ServeHTTP(response, r)
		if response.status == http.StatusOK && session != "" && len(session) <= longestID {
			s.ended.Add(session, struct{}{})
		}
		response.replay(w)
	case r.Method == http.MethodPost && b != nil:
		s.serveBatch(w, r, b)
	default:
		s.serveOne(w, r, body)
	}
}

// serveOne ends a cancelled request's context, as hanging up would. The library then writes no response.
func (s *streamableRules) serveOne(w http.ResponseWriter, r *http.Request, message []byte) {
	e, session := readEnvelope(message), r.Header.Get(server.HeaderKeySessionID)
	if cancel, open := s.calls.Load(callKey{session, e.Params.RequestID.String()}); open && e.cancels() {
		cancel.(context.CancelFunc)()
	}
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	if key := (callKey{session, e.ID.String()}); e.isRequest() && session != "" {
		if _, inUse := s.calls.LoadOrStore(key, cancel); !inUse {
			defer s.calls.Delete(key)
		}
	}
	s.next.ServeHTTP(w, withBody(r.WithContext(ctx), message))
	if ctx.Err() != nil {
		w.Header().Set("Content-Type", "text/event-stream") // A request gets JSON or a stream, and only a stream can be empty.
	}
}

// serveBatch takes the messages in turn, so that a batch holds no more of the server than one request does.
func (s *streamableRules) serveBatch(w http.ResponseWriter, r *http.Request, b *rpcBatch) {
	for _, message := range b.messages {
		response := newRecorder()
		s.serveOne(response, r, message)
		switch body := bytes.TrimSpace(response.body.Bytes()); {
		case json.Valid(body):
			b.responses = append(b.responses, body)
		case response.status >= http.StatusBadRequest: // The session or a header is wrong, and so it is for them all.
			response.replay(w)
			return
		}
	}
	reply := b.reply()
	if reply == nil {
		w.WriteHeader(http.StatusAccepted)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	if b.refusal != nil {
		w.WriteHeader(http.StatusBadRequest)
	}
	_, _ = w.Write(reply) // The client may have gone.
}

func withBody(r *http.Request, body []byte) *http.Request {
	with := *r
	with.Body, with.ContentLength = io.NopCloser(bytes.NewReader(body)), int64(len(body))
	return &with
}

// recorder keeps a response. It cannot be flushed, so the library answers it in JSON and not with a stream.
type recorder struct {
	header http.Header
	status int
	body   bytes.Buffer
}

func newRecorder() *recorder { return &recorder{header: http.Header{}, status: http.StatusOK} }

func (r *recorder) Header() http.Header            { return r.header }
func (r *recorder) Write(data []byte) (int, error) { return r.body.Write(data) }
func (r *recorder) WriteHeader(status int)         { r.status = status }

func (r *recorder) replay(w http.ResponseWriter) {
	maps.Copy(w.Header(), r.header)
	w.WriteHeader(r.status)
	_, _ = w.Write(r.body.Bytes()) // The client may have gone.
}

// requestsKey is the key, in an SSE stream's context, of its [requests].
type requestsKey struct{}

// SSEStreams serves the streams of the older transport.
func SSEStreams(sse http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		followed := new(requests)
		sse.ServeHTTP(streamWriter{w, followed}, r.WithContext(context.WithValue(r.Context(), requestsKey{}, followed)))
	})
}

// streamWriter gets one event in each write.
type streamWriter struct {
	http.ResponseWriter
	requests *requests
}

func (w streamWriter) Write(event []byte) (int, error) {
	const start = "event: message\ndata: "
	w.Header().Del("Access-Control-Allow-Origin") // The library would let every site read the stream.
	message, ok := bytes.CutPrefix(event, []byte(start))
	if !ok {
		return w.ResponseWriter.Write(event)
	}
	return len(event), writeFramed(w.ResponseWriter, start, w.requests.send(bytes.TrimSpace(message)), "\n\n")
}

func (w streamWriter) Flush() { _ = http.NewResponseController(w.ResponseWriter).Flush() }

// SSEMessages takes what clients post to their streams. Streams has the context of each, by its session's id.
func SSEMessages(sse *server.SSEServer, streams *sync.Map) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		id := r.URL.Query().Get("sessionId")
		stream, open := streams.Load(id)
		if !open || r.Method != http.MethodPost {
			sse.ServeHTTP(w, r)
			return
		}
		body, _ := io.ReadAll(r.Body) // The intake has it in memory.
		messages, replies := stream.(context.Context).Value(requestsKey{}).(*requests).receive(body)
		for _, reply := range replies {
			_ = sse.SendEventToSession(id, json.RawMessage(reply)) // The client may have gone.
		}
		response := newRecorder()
		response.status = http.StatusAccepted
		for _, message := range messages {
			sse.ServeHTTP(response, withBody(r, message))
		}
		response.replay(w)
	})
}
