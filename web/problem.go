package web

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/yourcall-mcp/yourcall/state"
)

// problem is a refusal that comes from HTTP and not from a rule.
type problem struct {
	status int
	text   string
}

func (p problem) Error() string { return p.text }

func problemf(status int, format string, a ...any) error {
	return problem{status, fmt.Sprintf(format, a...)}
}

func statusOf(err error) int {
	var p problem
	switch {
	case errors.As(err, &p):
		return p.status
	case errors.Is(err, state.ErrInvalid):
		return http.StatusBadRequest
	case errors.Is(err, state.ErrNotFound):
		return http.StatusNotFound
	case errors.Is(err, state.ErrRefused):
		return http.StatusConflict
	case errors.Is(err, state.ErrTooLarge):
		return http.StatusRequestEntityTooLarge
	}
	return http.StatusInternalServerError
}

// fail answers with a page where a page was asked for, and otherwise with JSON.
func fail(w http.ResponseWriter, r *http.Request, err error) {
	status := statusOf(err)
	wantsPage := r.Method == http.MethodGet && !strings.HasPrefix(r.URL.Path, "/api/") && status != http.StatusForbidden
	if !wantsPage || problemPage(w, r, status, err) != nil {
		_ = writeJSON(w, status, map[string]string{"error": err.Error()}) // A map of strings always encodes.
	}
}

func writeJSON(w http.ResponseWriter, status int, v any) error {
	data, err := json.Marshal(v)
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(append(data, '\n')) // A client that has left needs no answer.
	return nil
}
