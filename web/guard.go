package web

import (
	"net/http"
	"net/url"
	"path"
	"strings"

	"github.com/yourcall-mcp/yourcall/state"
)

// guard stands before every route. It checks where a request is from, then who
// it is from, then its size.
func (s *server) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h := w.Header()
		h.Set("Content-Security-Policy", pagePolicy())
		h.Set("X-Content-Type-Options", "nosniff")
		h.Set("X-DNS-Prefetch-Control", "off")
		h.Set("Referrer-Policy", "same-origin")
		h.Set("Cross-Origin-Resource-Policy", "same-origin")
		h.Set("Cache-Control", "no-store")
		if err := checkSource(r); err != nil {
			fail(w, r, err)
			return
		}
		if code := r.URL.Query().Get("signin"); code != "" && r.Method == http.MethodGet {
			s.signIn(w, r, code)
			return
		}
		switch {
		case !public(r) && !s.signedIn(r):
			h.Set("WWW-Authenticate", `Bearer realm="yourcall"`)
			fail(w, r, problemf(http.StatusUnauthorized, "You are not signed in. Run `yourcall open`, or send the token as a Bearer header."))
		case r.ContentLength > state.MaxRequest:
			fail(w, r, errTooLarge)
		default:
			r.Body = http.MaxBytesReader(w, r.Body, state.MaxRequest)
			next.ServeHTTP(w, r)
		}
	})
}

var errTooLarge = problem{http.StatusRequestEntityTooLarge, "The request is over the limit of 16 MiB. Send less."}

// public is what needs no sign-in: the program's own files, which the sign-in
// page and the cookieless frames need, and the calls that have a secret of their own.
func public(r *http.Request) bool {
	return r.URL.Path == path.Clean(r.URL.Path) && (strings.HasPrefix(r.URL.Path, "/static/") || r.URL.Path == "/api/mirror")
}

// checkSource refuses a foreign name that resolves to this machine, and a request
// that another site's page made. Any port will do: a tunnel's is not the mirror's.
func checkSource(r *http.Request) error {
	if !isLoopback((&url.URL{Host: r.Host}).Hostname()) {
		return problemf(http.StatusForbidden, "The mirror answers only to localhost and loopback addresses. Use the link from `yourcall open`.")
	}
	if r.Method == http.MethodGet && public(r) && strings.HasPrefix(r.URL.Path, "/static/") {
		return nil // A sandboxed frame counts as another site, and these are the same for everyone.
	}
	origin, site := r.Header.Get("Origin"), r.Header.Get("Sec-Fetch-Site")
	foreign := origin != "" && !strings.EqualFold(origin, "http://"+r.Host)
	if site == "cross-site" || site == "same-site" {
		// Only a link from elsewhere may lead here.
		foreign = foreign || r.Method != http.MethodGet || r.Header.Get("Sec-Fetch-Dest") != "document"
	}
	if foreign {
		return problemf(http.StatusForbidden, "The mirror takes no requests from other sites' pages. Use the link from `yourcall open`.")
	}
	return nil
}

// signIn trades a link's code for the cookie, and takes the code out of the address bar.
func (s *server) signIn(w http.ResponseWriter, r *http.Request, code string) {
	if !s.redeem(code) && !s.signedIn(r) {
		fail(w, r, problemf(http.StatusUnauthorized, "This sign-in link has been used, or has expired. Run `yourcall open` for a new one."))
		return
	}
	http.SetCookie(w, s.cookie())
	http.Redirect(w, r, (&url.URL{Path: path.Clean("/" + r.URL.Path)}).EscapedPath(), http.StatusSeeOther)
}

// pagePolicy lets a page run the mirror's scripts and reach nothing but the mirror.
// Inline styles are allowed because Mermaid draws with them.
func pagePolicy() string {
	scripts := "'self'"
	if mermaid := libraries()["mermaid"]; mermaid.Remote() {
		scripts += " " + mermaid.URL
	}
	return "default-src 'none'; script-src " + scripts + "; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; " +
		"connect-src 'self'; frame-src 'self'; frame-ancestors 'none'; base-uri 'none'; form-action 'none'"
}
