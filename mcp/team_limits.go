package mcp

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"os"
	"time"

	"github.com/yourcall-mcp/yourcall/mcp/internal/jsonrpc"
	"github.com/yourcall-mcp/yourcall/state"
)

const (
	// mostSessions is how many sessions of Streamable HTTP are remembered.
	mostSessions = 1000
	// mostRequests is how many may be open at once, waits and streams included.
	mostRequests = 4000
	// A body over smallBody is read only while it is one of mostLarge. No question needs to be.
	smallBody  = 128 << 10
	mostLarge  = 2
	uploadTime = 30 * time.Second
)

// intake bounds the memory that requests take. The server's ReadTimeout ends one that stalls.
func intake(next http.Handler) http.Handler {
	requests, large := make(chan struct{}, mostRequests), make(chan struct{}, mostLarge)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		select {
		case requests <- struct{}{}:
			defer func() { <-requests }()
		default:
			refuseBusy(w)
			return
		}
		if r.ContentLength > state.MaxRequest {
			refuseLarge(w)
			return
		}
		var body bytes.Buffer
		_, err := body.ReadFrom(io.LimitReader(r.Body, smallBody+1))
		if err == nil && body.Len() > smallBody {
			select {
			case large <- struct{}{}:
			case <-time.After(uploadTime):
				refuseBusy(w)
				return
			}
			_, err = body.ReadFrom(io.LimitReader(r.Body, state.MaxRequest-smallBody))
			<-large
		}
		switch {
		case errors.Is(err, os.ErrDeadlineExceeded):
			refuse(w, http.StatusRequestTimeout, "The message did not arrive in time. Send it again.")
		case body.Len() > state.MaxRequest || jsonrpc.Crowded(body.Bytes()):
			refuseLarge(w)
		default: // One that is cut short fails to parse.
			_ = http.NewResponseController(w).SetReadDeadline(time.Time{}) // It would end a wait for the lead.
			r.Body = io.NopCloser(&body)
			next.ServeHTTP(w, r)
		}
	})
}

func refuseBusy(w http.ResponseWriter) {
	w.Header().Set("Retry-After", "5")
	refuse(w, http.StatusServiceUnavailable, "The server has too many requests open. Try again shortly.")
}

func refuseLarge(w http.ResponseWriter) {
	refuse(w, http.StatusRequestEntityTooLarge,
		"The message is over the limit of 16 MiB, or has too many values. A question with its context and at most 50 options has 64 KiB.")
}
