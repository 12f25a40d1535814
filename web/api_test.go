package web

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"mime/multipart"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/yourcall-mcp/yourcall/state"
)

const (
	api      = "/api/sessions/SESSION"
	pngStart = "\x89PNG\r\n\x1a\n"
)

func TestGetIsTheSnapshot(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.inPane(state.Write{Thread: "T2", Text: "soon"})
	want, err := json.Marshal(f.snapshot())
	must(t, err)
	equal(t, "the session", f.ok("GET", api, ""), string(want)+"\n")
	contains(t, f.ok("GET", "/api/sessions", ""), `"id":"`+f.ref.ID+`"`, `"unanswered":2`)
}

func TestPatchRecommendsEliminatesAndSelects(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.inPane(state.Choose{Thread: "T2", Choices: []string{"Fix"}}, state.Write{Thread: "T1", Text: "typed in the pane"})
	f.ok("PATCH", api+"/threads/T1/options/3", `{"status":"recommended"}`)
	f.ok("PATCH", api+"/threads/t1/options/T1.2", `{"status":"Eliminated","reason":"Too much."}`)
	for range 2 { // A retry changes nothing.
		f.ok("PATCH", api+"/threads/T1/options/1", `{"status":"selected","reason":"Simplest."}`)
	}
	var got []string
	for _, r := range f.snapshot().Feedback {
		got = append(got, fmt.Sprintf("%s %s %s %v %q", r.Verb, r.Option, r.Via, r.Sent, r.Text))
	}
	equal(t, "the feedback", strings.Join(got, "\n"), `recommended T1.3 browser false ""
eliminated T1.2 browser false "Too much."
selected T1.1 browser true "typed in the pane\nSimplest."`)
	equal(t, "another thread's draft stays", f.snapshot().Drafts.Of("T2").Staged(), true)
}

func TestPutChangesOnlyWhatItGivesAndLosesNoText(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	put := func(body, wantChoices, wantText string) int {
		t.Helper()
		rev := decoded[struct{ Rev int }](t, f.ok("PUT", api+"/threads/T2/draft", body)).Rev
		d := cmp.Or(f.snapshot().Drafts.Of("T2"), &state.Draft{})
		equal(t, "choices after "+body, strings.Join(d.Choices, ","), wantChoices)
		equal(t, "text after "+body, d.Text, wantText)
		return rev
	}
	put(`{"choices":["Fix"],"text":"one"}`, "Fix", "one")
	put(`{"text":"two"}`, "Fix", "two")
	rev := put(`{"choices":["Skip"]}`, "Skip", "two")
	f.inPane(state.Write{Thread: "T2", Text: "from the pane", Base: rev})
	put(`{"text":"three"}`, "Skip", "from the pane\nthree")
	put(`{"text":""}`, "Skip", "from the pane\nthree")
	rev = put(fmt.Sprintf(`{"text":"stale","base":%d}`, rev), "Skip", "from the pane\nthree\nstale")
	put(fmt.Sprintf(`{"text":"fresh","base":%d,"choices":[]}`, rev), "", "fresh")
	equal(t, "feedback before a send", len(f.snapshot().Feedback), 0)
}

func TestSendTakesThoseNamedOrAllAndHoldsTheFlagged(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.ok("PUT", api+"/threads/T1/draft", `{"choices":["T1.2"]}`)
	f.ok("PUT", api+"/threads/T2/draft", `{"choices":["Fix"]}`)
	contains(t, f.ok("POST", api+"/send", `{"ids":["T1"]}`), `"sent":["T1"]`)
	f.apply(state.Update{Thread: "T2", Body: new("It scans two tables.")})
	contains(t, f.ok("POST", api+"/send", ""), `"held":["T2"]`)
	f.ok("POST", api+"/actions", `{"do":"look","thread":"T2"}`)
	contains(t, f.ok("POST", api+"/send", `{}`), `"sent":["T2"]`)
}

func TestAChoicesButtonTakesItBackAndItsKeyDoesNot(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.apply(state.Post{Title: "Which?", Multi: true, QuickReplies: []string{"2", "1"}})
	for _, step := range [][4]string{
		{"choose", "T2", "1", "Fix"}, {"choose", "T2", "1", "Fix"}, {"pick", "T2", "2", "Skip"}, {"pick", "T2", "2", ""},
		{"choose", "T3", "1", "2"}, {"choose", "T3", "2", "2,1"}, {"choose", "T3", "1", "1"},
		{"choose", "T2", "1", "Fix"}, {"reword", "T2", "1", ""},
	} {
		f.ok("POST", api+"/actions", fmt.Sprintf(`{"do":%q,"thread":%q,"number":%s}`, step[0], step[1], step[2]))
		d := cmp.Or(f.snapshot().Drafts.Of(state.ThreadID(step[1])), &state.Draft{})
		equal(t, fmt.Sprint(step), strings.Join(d.Choices, ","), step[3])
	}
	equal(t, "the reworded reply", f.snapshot().Drafts.Of("T2").Text, "Fix ")
}

func TestBadRequestsAreRefusedInJSONAndChangeNothing(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.inPane(state.Eliminate{Option: "T1.2"})
	before := f.files()
	for _, c := range []struct {
		status             int
		method, path, body string
	}{
		{404, "GET", "/api/sessions/nothing-123456", ""},
		{404, "GET", "/api/sessions/..%2Ftoken", ""},
		{404, "GET", "/api/elsewhere", ""},
		{404, "POST", "/api/sessions/nothing-123456/send", ""},
		{404, "POST", "/api/sessions/nothing-123456/images", pngStart},
		{404, "POST", api + "/send", `{"ids":["T9"]}`},
		{404, "PUT", api + "/threads/T9/draft", `{"text":"x"}`},
		{404, "PUT", api + "/threads/what/draft", `{"text":"x"}`},
		{404, "PATCH", api + "/threads/T1/options/9", `{"status":"selected"}`},
		{404, "PATCH", api + "/threads/T1/options/x", `{"status":"selected"}`},
		{405, "DELETE", api, ""},
		{405, "GET", api + "/send", ""},
		{400, "PATCH", api + "/threads/T1/options/1", `{"status":"great"}`},
		{400, "PATCH", api + "/threads/T1/options/1", ``},
		{400, "PATCH", api + "/threads/T1/options/1", `{"status":`},
		{400, "PUT", api + "/threads/T2/draft", `{"text":"kept?","choices":["Maybe"]}`},
		{400, "PUT", api + "/threads/T2/draft", `{"text":7}`},
		{400, "PUT", api + "/threads/T2/draft", `{"txet":"x"}`},
		{400, "PUT", api + "/threads/T2/draft", `{"text":"x"} {}`},
		{400, "PUT", api + "/threads/T2/draft", `{"images":[{"url":"file:///a.png"}]}`},
		{400, "POST", api + "/send", `[]`},
		{400, "POST", api + "/send", `{"id":"T1"}`},
		{400, "POST", api + "/images", `<svg xmlns="http://www.w3.org/2000/svg"/>`},
		{400, "POST", api + "/images", ``},
		{400, "POST", api + "/actions", `{"do":"dance"}`},
		{400, "POST", api + "/actions", `{"do":"pick","thread":"T2","number":3}`},
		{409, "PATCH", api + "/threads/T1/options/2", `{"status":"selected"}`},
		{409, "PATCH", api + "/threads/T1/options/2", `{"status":"recommended"}`},
		{409, "PUT", api + "/threads/T2/draft", `{"choices":["Fix","Skip"]}`},
		{409, "POST", api + "/send", `{"ids":["T2"]}`},
		{413, "PUT", api + "/threads/T2/draft", `{"choices":["Fix"],"text":"` + strings.Repeat("x", state.MaxText+1) + `"}`},
		{413, "POST", api + "/images", pngStart + strings.Repeat("x", state.MaxImage+1-len(pngStart))},
	} {
		what := fmt.Sprintf("%s %s %.40s", c.method, c.path, c.body)
		a := f.request(c.method, c.path, c.body)
		equal(t, what, a.status, c.status)
		equal(t, what+" says why", decoded[struct{ Error string }](t, a.body).Error != "", true)
		equal(t, "the files after "+what, f.files(), before)
	}
	assets, _ := os.ReadDir(f.store.Paths().Assets())
	equal(t, "stored images", len(assets), 0)
}

func TestLimitsHoldAtTheEdgeAndFarAbove(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.ok("PUT", api+"/threads/T2/draft", `{"text":"`+strings.Repeat("x", state.MaxText)+`"}`)
	f.ok("POST", api+"/images", pngStart+strings.Repeat("x", state.MaxImage-len(pngStart)))
	f.ok("PUT", api+"/threads/T1/draft", "{}"+strings.Repeat(" ", state.MaxRequest-2))

	// A body that is announced as too large is refused unread, and an endless one is cut off.
	for _, framing := range []string{"Content-Length: 16777217", "Content-Length: 99999999999", "Transfer-Encoding: chunked"} {
		conn, err := net.Dial("tcp", f.at.hostPort())
		must(t, err)
		fmt.Fprintf(conn, "POST /api/sessions/%s/images HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\n%s\r\n\r\n", f.ref.ID, f.token, framing)
		go func() {
			for chunk := "10000\r\n" + strings.Repeat("x", 0x10000) + "\r\n"; strings.HasSuffix(framing, "chunked"); {
				if _, err := io.WriteString(conn, chunk); err != nil {
					return
				}
			}
		}()
		status := make([]byte, len("HTTP/1.1 413"))
		_, err = io.ReadFull(conn, status)
		conn.Close()
		must(t, err)
		equal(t, framing, string(status), "HTTP/1.1 413")
	}
}

func TestAnImageIsJudgedByItsContent(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	var form bytes.Buffer
	w := multipart.NewWriter(&form)
	must(t, w.WriteField("comment", "first"))
	file, err := w.CreateFormFile("image", "../../notes.txt")
	must(t, err)
	fmt.Fprint(file, pngStart+"pixels")
	must(t, w.Close())

	stored := f.request("POST", api+"/images", pngStart+"pixels", "Content-Type", "text/html").body
	equal(t, "the same image in a form", f.request("POST", api+"/images", form.String(), "Content-Type", w.FormDataContentType()).body, stored)
	image := decoded[struct{ Asset, Path string }](t, stored)
	equal(t, "its path", image.Path, f.store.Paths().Assets(image.Asset))
	served := f.request("GET", "/assets/"+image.Asset, "")
	equal(t, "served", served.header.Get("Content-Type")+served.body, "image/png"+pngStart+"pixels")
	equal(t, "text called an image", f.request("POST", api+"/images", "<script>", "Content-Type", "image/png").status, http.StatusBadRequest)
	equal(t, "a file outside assets", f.request("GET", "/assets/..%2Ftoken", "").status, http.StatusNotFound)
}

func TestADamagedSessionIsNamedAndOthersWork(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	path := filepath.Join(f.store.Home(), "sessions", "broken-123456.json")
	must(t, os.WriteFile(path, []byte(`{"format":1,"id":`), 0o600))
	for _, address := range []string{"/api/sessions/broken-123456", "/s/broken-123456"} {
		a := f.request("GET", address, "")
		equal(t, address, a.status, http.StatusInternalServerError)
		contains(t, a.body, "broken-123456.json is damaged")
	}
	contains(t, f.ok("GET", "/", ""), "Cannot be read", "2 for you")
	contains(t, f.ok("GET", "/s/SESSION", ""), "Missing index")
}
