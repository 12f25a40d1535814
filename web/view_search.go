package web

import (
	"fmt"
	"strings"

	"github.com/yourcall-mcp/yourcall/state/body"
	"github.com/yourcall-mcp/yourcall/state/diff"
)

// mostHits is how many matches a search reports.
const mostHits = 5000

// found is where the diff on screen has some text. The page cannot look for itself, since most files are not drawn.
type found struct {
	Text string `json:"text"`
	Hits []hit  `json:"hits"`
	// More is set if there are others after those.
	More bool `json:"more"`

	// of names the search and what it looked in.
	of string
}

// hit is a line of a file, or with the line 0 its name.
type hit struct {
	// File is a [fileView.ID].
	File string `json:"file"`
	Old  bool   `json:"old,omitempty"`
	Line int    `json:"line,omitempty"`
}

// drawFound adds to an update what the tab's search finds, if that has changed.
func (t *tab) drawFound(u *update, v *threadView) {
	if t.view.Search == "" || v == nil || v.Shown == nil || v.Shown.Files == nil {
		t.found = nil
		return
	}
	files := v.Shown.Files.Files
	if of := fmt.Sprint(t.view.Search, v.Shown.Files.ID, t.view.More); t.found == nil || t.found.of != of {
		t.found = search(files, t.view.Search, t.view.More)
		t.found.of = of
		u.Found = t.found
	}
}

// search looks, in any case, in the files' names and in the lines that they show once they are unfolded.
func search(files []*fileView, wanted string, more map[string][]body.Span) *found {
	result := &found{Text: wanted, Hits: []hit{}}
	wanted = strings.ToLower(wanted)
	has := func(s string) bool { return strings.Contains(strings.ToLower(s), wanted) }
	for _, f := range files {
		if has(f.Title()) {
			result.Hits = append(result.Hits, hit{File: f.ID})
		}
		for _, h := range narrowed(f.File, more[f.ID]) {
			for _, l := range h.Lines {
				switch {
				case l.Kind == diff.NoNewline || !has(l.Text):
				case l.New > 0:
					result.Hits = append(result.Hits, hit{File: f.ID, Line: l.New})
				default:
					result.Hits = append(result.Hits, hit{File: f.ID, Old: true, Line: l.Old})
				}
			}
		}
		if len(result.Hits) > mostHits {
			result.Hits, result.More = result.Hits[:mostHits], true
			break
		}
	}
	return result
}
