package web

import (
	"net/http"
	"net/http/httptest"
	"testing"
)

func TestTheSignInPageLeadsBackToItsSession(t *testing.T) {
	for path, want := range map[string]string{
		"/":                      "yourcall open",
		"/s/docs-lead-3f9a2c/T1": "yourcall open --session docs-lead-3f9a2c",
		"/s/a;ls":                "yourcall open",
		"/s/--help":              "yourcall open",
	} {
		if got := signInCommand(httptest.NewRequest(http.MethodGet, path, nil)); got != want {
			t.Errorf("%s: got %q, want %q", path, got, want)
		}
	}
}
