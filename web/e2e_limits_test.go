package web_test

import (
	"net/http"
	"strings"
	"testing"

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
)

func TestTheMirrorsRequestsHoldAtTheirEdgesAndFarAbove(t *testing.T) {
	w, _ := Asked(t)
	m := w.Capped().Mirror()
	text := func(size int) string { return `{"text":"` + strings.Repeat("x", size) + `"}` }
	for _, c := range []struct {
		body string
		want int
	}{
		{text(256<<10 + 1), http.StatusRequestEntityTooLarge},
		{text(16<<20 - 20), http.StatusRequestEntityTooLarge},
		{`{"choices":[` + strings.Repeat(`"x",`, 4_000_000) + `"x"]}`, http.StatusBadRequest},
		{`{"images":[` + strings.Repeat(`{},`, 5_000_000) + `{}]}`, http.StatusRequestEntityTooLarge},
	} {
		if status, answer := m.Try(http.MethodPut, "/threads/T1/draft", c.body); status != c.want || w.Snapshot().Drafts.Of("T1") != nil {
			t.Fatalf("%.20s: got %d %.200s, or a draft", c.body, status, answer)
		}
	}
	m.API(http.MethodPut, "/threads/T1/draft", text(256<<10))
}
