package web

import (
	"net/http"
	"os/exec"
	"strings"
	"testing"
)

func TestTheAPITakesPathsPhrasesFilesAndReverts(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.put("a.go", "keep for thirty days\n")
	f.put("b.go", "b\n")
	if out, err := exec.Command("git", "init", "-q", f.snapshot().Project).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	const api = "/api/sessions/SESSION/"
	f.ok("POST", api+"reviews", `{"paths":["a*"]}`)
	equal(t, "the review", f.snapshot().Thread("T3").Review.Name(), "diff uncommitted, only 'a*', with 1 changed file outside")
	for _, body := range []string{
		`{"lines":"a.go","text":"Split it."}`, `{"words":"thirty days","strike":true,"text":"Too long."}`, `{"lines":"a.go:1","revert":true}`,
	} {
		f.ok("POST", api+"threads/T3/comments", body)
	}
	var staged []string
	for _, c := range f.snapshot().Drafts.Of("T3").Comments {
		staged = append(staged, c.InWords())
	}
	equal(t, "the comments", strings.Join(staged, " | "), "On a.go: Split it. | Leave out “thirty days”. Too long. | Revert a.go.")
	for body, status := range map[string]int{
		`{"lines":"1","revert":true,"strike":true}`: http.StatusBadRequest, `{"text":"Where?"}`: http.StatusBadRequest, `{"words":"a week","text":"?"}`: http.StatusNotFound,
	} {
		equal(t, body, f.request("POST", api+"threads/T3/comments", body).status, status)
	}
}
