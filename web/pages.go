package web

import (
	"html/template"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/body"
	"github.com/yourcall-mcp/yourcall/state/hue"
	"github.com/yourcall-mcp/yourcall/state/present"
	"github.com/yourcall-mcp/yourcall/state/text"
)

var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"static":      staticURL,
		"version":     staticVersion,
		"imports":     importsOf,
		"library":     func(name string) library { return libraries()[name] },
		"hue":         hue.OfTag,
		"severe":      hue.IsSeverity,
		"askers":      askersOf,
		"icon":        icon,
		"exact":       exact,
		"ticks":       codeSpans,
		"count":       text.Some,
		"withoutData": body.WithoutData,
		"brief":       present.Brief,
		"lane":        present.LaneOf,
		"capital":     capital,
		"compare":     comparisonHTML,
		"quote":       shortQuote,
		"patch":       patchHTML,
		"asks":        asksFor,
		"counts":      countsHTML,
		"notes":       notesHTML,
		"title":       fileTitleHTML,
		"doing":       present.Doing,
		"marks":       present.Marks,
		"delivery": func(d state.Delivery) map[string]string {
			word, meaning := present.Delivery(d)
			return map[string]string{"Word": capital(word), "Meaning": capital(meaning)}
		},
		"stamp": func(t time.Time) string { return t.UTC().Format(time.RFC3339) },
	}).ParseFS(files, "templates/*.html"))
})

// render runs a template. Whatever text went into it comes out with its controls made visible.
func render(name string, data any) (string, error) {
	var b strings.Builder
	err := templates().ExecuteTemplate(&b, name, data)
	return text.Visible(b.String()), err
}

func icon(name any) template.HTML {
	return template.HTML(`<svg class="icon" aria-hidden="true"><use href="#i-` + template.HTMLEscaper(name) + `"/></svg>`)
}

func writePage(w http.ResponseWriter, r *http.Request, status int, name string, data any) error {
	html, err := render(name, data)
	if err != nil {
		return err
	}
	body := []byte(html)
	if r != nil && acceptsGzip(r) {
		body = compress(body)
		w.Header().Set("Content-Encoding", "gzip")
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_, _ = w.Write(body)
	return nil
}

func (s *server) indexPage(w http.ResponseWriter, r *http.Request) error {
	page := s.indexView(r.URL.Query().Has("all"))
	page.Keys = s.keys()
	return writePage(w, r, http.StatusOK, "index-page", page)
}

func (s *server) sessionPage(w http.ResponseWriter, r *http.Request) error {
	snap, err := s.load(r)
	if err != nil {
		return err
	}
	return s.writeSessionPage(w, r, screen{Snapshot: snap}, view{}, false)
}

func (s *server) threadPage(w http.ResponseWriter, r *http.Request, snap *state.Snapshot, t *state.Thread) error {
	return s.writeSessionPage(w, r, screen{Snapshot: snap}, view{Thread: t.ID}, true)
}

// writeSessionPage is told whether the address named the thread.
func (s *server) writeSessionPage(w http.ResponseWriter, r *http.Request, sc screen, v view, asked bool) error {
	defer s.tabs.markBusy()
	page := s.sessionView(sc, v, new(reading), new(present.Bulk), &blocks{inline: true})
	page.Asked, page.Keys = asked, s.keys()
	for i := range page.Lanes {
		// The rest arrives over the websocket a moment later, and does not hold up the first paint.
		page.Lanes[i].Rows = page.Lanes[i].Rows[:min(len(page.Lanes[i].Rows), 100)]
	}
	return writePage(w, r, http.StatusOK, "session-page", page)
}

func problemPage(w http.ResponseWriter, r *http.Request, status int, err error) error {
	page := struct {
		Title, Text string
		Turn        state.Side
		SignIn      string
	}{Title: "This cannot be shown", Text: err.Error()}
	switch status {
	case http.StatusUnauthorized:
		page.Title, page.SignIn = "Sign in from your terminal", signInCommand(r)
	case http.StatusNotFound:
		page.Title = "Nothing here"
	}
	return writePage(w, nil, status, "problem-page", page)
}
