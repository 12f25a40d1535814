package web

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/yourcall-mcp/yourcall/state"
)

var guarded = [][3]string{
	{"GET", "/"}, {"GET", "/s/SESSION"}, {"GET", "/s/SESSION/T1"}, {"GET", "/s/SESSION/T1/frame"},
	{"GET", "/assets/a.png"}, {"GET", "/api/live"}, {"GET", "/api/sessions"}, {"GET", api}, {"GET", "/static/../api/sessions"},
	{"PATCH", api + "/threads/T1/options/1", `{"status":"selected"}`}, {"PUT", api + "/threads/T2/draft", `{"text":"x"}`},
	{"POST", api + "/send"}, {"POST", api + "/images", pngStart}, {"POST", api + "/actions", `{"do":"send"}`}, {"DELETE", "/api/mirror"},
}

func TestEveryRouteNeedsSigningIn(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	before := f.files()
	for _, r := range guarded {
		for _, headers := range [][]string{nil, {"Authorization", "Bearer "}, {"Authorization", "Bearer wrong"}, {"Cookie", "yourcall=" + f.token}} {
			a := f.raw(r[0], r[1], r[2], headers...)
			equal(t, r[0]+" "+r[1], a.status, http.StatusUnauthorized)
			lacks(t, a.body, "billing", f.token)
		}
	}
	contains(t, f.raw("GET", "/s/SESSION", "").body, "<html", "yourcall open")
	equal(t, "the files", f.files(), before)
}

func TestAnotherSiteOrAForeignNameIsRefusedEvenWithTheToken(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	before := f.files()
	for _, r := range guarded {
		for _, headers := range [][]string{
			{"Host", "shop.example"}, {"Host", "127.0.0.1.shop.example"}, {"Host", "localhost.shop.example:7297"},
			{"Host", "shop.example", "Origin", "http://shop.example"},
			{"Origin", "https://shop.example"}, {"Origin", "null"}, {"Origin", "http://127.0.0.1:1"},
			{"Sec-Fetch-Site", "cross-site", "Sec-Fetch-Dest", "image"}, {"Sec-Fetch-Site", "same-site", "Sec-Fetch-Dest", "iframe"},
		} {
			equal(t, r[0]+" "+r[1]+" "+strings.Join(headers, " "), f.request(r[0], r[1], r[2], headers...).status, http.StatusForbidden)
		}
	}
	equal(t, "the files", f.files(), before)
	equal(t, "a link from elsewhere", f.request("GET", "/s/SESSION", "", "Sec-Fetch-Site", "cross-site", "Sec-Fetch-Dest", "document").status, http.StatusOK)
}

// link returns the path and query of a new sign-in link.
func (f *fixture) link() string {
	f.t.Helper()
	link, err := f.at.SignInLink(f.store, f.ref, "")
	must(f.t, err)
	lacks(f.t, link, f.token)
	return strings.TrimPrefix(link, f.at.origin())
}

func TestALinkSignsInOnceAndTheCookieOutlivesTheMirrorAndItsPort(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	link := f.link()
	first := f.raw("GET", link, "")
	equal(t, "the redirect", first.header.Get("Location"), "/s/"+f.ref.ID)
	contains(t, first.header.Get("Set-Cookie"), "HttpOnly", "SameSite=Lax", "Max-Age=")
	lacks(t, first.header.Get("Set-Cookie"), f.token)
	cookie, _, _ := strings.Cut(first.header.Get("Set-Cookie"), ";")
	equal(t, "the link again", f.raw("GET", link, "").status, http.StatusUnauthorized)
	equal(t, "the link again, signed in", f.raw("GET", link, "", "Cookie", cookie).status, http.StatusSeeOther)

	f.stop()
	f.serve(Options{})
	for _, host := range []string{f.at.hostPort(), "localhost:9999", "[::1]:9999"} {
		equal(t, host, f.raw("PUT", api+"/threads/T2/draft", `{"text":"x"}`, "Cookie", cookie, "Host", host, "Origin", "http://"+host).status, http.StatusOK)
	}
	equal(t, "the cookie at another home's mirror", newFixture(t).raw("GET", "/", "", "Cookie", cookie).status, http.StatusUnauthorized)
	info, err := os.Stat(filepath.Join(f.store.Home(), "token"))
	must(t, err)
	equal(t, "the token's mode", info.Mode().Perm(), 0o600)
}

func TestAnOldLinkIsDead(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	link := f.link()
	_, code, _ := strings.Cut(link, "=")
	must(t, os.Chtimes(linkPath(f.store, code), time.Time{}, time.Now().Add(-linkLife-time.Minute)))
	equal(t, "status", f.raw("GET", link, "").status, http.StatusUnauthorized)
}

func TestALinkShowsASessionBeforeItsFirstWriteAndMakesNoFile(t *testing.T) {
	t.Parallel()
	f := newHome(t)
	f.serve(Options{})
	equal(t, "before the link", f.request("GET", "/s/SESSION", "").status, http.StatusNotFound)
	f.raw("GET", f.link(), "")
	contains(t, f.ok("GET", "/s/SESSION", ""), "Nothing to decide yet", "<title>shop-api")
	equal(t, "the files", f.files(), "")
}

func TestAFrameHasItsOwnPolicyAndNoneOfTheAgentsScripts(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.apply(state.Post{Title: "Mock-up", Format: state.HTML, Body: `<meta http-equiv="refresh" content="0;url=https://shop.example/a"><link rel="preconnect" href="https://shop.example/b">
		<h2 class="p-4">Your order</h2><script>steal()</script><svg><script>steal()</script></svg><iframe srcdoc="steal"></iframe><img src="https://shop.example/c.png"><a href="https://shop.example/d">Help</a>`})
	frame := f.request("GET", "/s/SESSION/T3/frame", "")
	contains(t, frame.header.Get("Content-Security-Policy"), "sandbox allow-scripts;", "default-src 'none'", "script-src 'nonce-")
	contains(t, frame.body, `<h2 class="p-4" data-yourcall="6">`, `title="https://shop.example/c.png"`, `title="https://shop.example/d"`)
	lacks(t, frame.body, "steal", "shop.example/a", "shop.example/b", `src="https://shop`, `href="https://shop`)
	page := f.request("GET", "/s/SESSION/T3", "")
	contains(t, page.header.Get("Content-Security-Policy"), "default-src 'none'", "frame-src 'self'", "frame-ancestors 'none'")
	contains(t, page.body, `sandbox="allow-scripts"`)
	lacks(t, page.body, "Your order")
	equal(t, "a Markdown body as a frame", f.request("GET", "/s/SESSION/T2/frame", "").status, http.StatusNotFound)
}
