package tui

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/diff"
	"github.com/yourcall-mcp/yourcall/tui/internal/render"
)

// viewsOf returns what v can show of a thread, the newest news first.
func (m *model) viewsOf(t *state.Thread) []view {
	var views []view
	if t.AnsweredBody != nil {
		views = append(views, rewriteView(*t.AnsweredBody, t.Body))
	}
	if t.Commit != "" {
		store, commitDiff, project := m.Store, m.CommitDiff, m.snap.Project
		views = append(views, view{
			title: "The fix",
			write: func(s *page) {
				s.gather(t)
				s.fix(t)
			},
			source: func() (string, error) {
				fix := readFix(store, commitDiff, project, t)
				if fix.Text == "" {
					return "", errors.New(fix.Note)
				}
				return fix.Text, nil
			},
		})
		if t.Progress == state.Done {
			slices.Reverse(views)
		}
	}
	if len(t.Options) > 1 {
		views = append(views, view{title: "Compare", write: func(s *page) { s.compare(t) }})
	}
	return views
}

// inspect shows the thread as it is on screen. Looking answers nothing, so a change just before the key need not count.
func (m *model) inspect(*state.Thread) {
	t := m.shown()
	if views := m.viewsOf(t); len(views) > 0 {
		m.openPager(t, views...)
	} else {
		m.say("%s has no fix to show, no rewrite and no options to compare.", t.ID)
	}
}

// rewriteView shows how a body was rewritten. It is wrapped, since its lines are paragraphs.
func rewriteView(before, now string) view {
	compared := func() *diff.Diff { return diff.Compare("as you answered", "now", before, now) }
	return view{
		title:  "What changed",
		source: func() (string, error) { return compared().String(), nil },
		write: func(s *page) {
			theme := s.theme
			s.cached("", docKey{kind: "rewrite", text: now, detail: before}, "…", func(width int) render.Doc {
				drawer := render.DiffDrawer{Theme: theme, Wrap: width}
				return docOf(drawer.Paint(drawer.Diff(compared())))
			})
		},
	}
}

// compare sets the options in columns, like part beside like part. Those that
// do not fit are reached sideways.
func (s *page) compare(t *state.Thread) {
	const gap, narrowest = 3, 17
	across := clamp((s.width+gap)/(narrowest+gap), 1, len(t.Options))
	column := min((s.width+gap)/across-gap, 60)
	s.stride = column + gap
	undrafted := &state.Snapshot{Session: s.snap.Session, Drafts: new(state.Drafts)}
	base := page{look: s.look, bodyStyle: s.bodyStyle, store: s.store, snap: undrafted, width: column}
	key := docKey{kind: "compare", text: fmt.Sprintf("%p", t)}
	s.cached("", key, "", func(int) render.Doc {
		columns := make([]page, len(t.Options))
		for i := range columns {
			columns[i] = base
		}
		for _, part := range []func(*page, int){
			func(c *page, i int) { c.cardHeading(t, i) },
			func(c *page, i int) { c.words("", t.Options[i].Description, plain) },
			func(c *page, i int) { c.add("", bullets(c.good("+ "), t.Options[i].Pros, column)...) },
			func(c *page, i int) { c.add("", bullets(c.bad("− "), t.Options[i].Cons, column)...) },
			func(c *page, i int) { c.body("", t.Options[i].Body, t.Options[i].Format) },
		} {
			before, height := len(columns[0].lines), 0
			for i := range columns {
				part(&columns[i], i)
				height = max(height, len(columns[i].lines))
			}
			for i := 0; i < len(columns) && height > before; i++ {
				columns[i].add("", make([]string, height+1-len(columns[i].lines))...)
			}
		}
		lines := make([]string, max(0, len(columns[0].lines)-1))
		for y := range lines {
			cells := make([]string, len(columns))
			for i, c := range columns {
				cells[i] = pad(c.lines[y].prefix+c.lines[y].text, max(column, c.wide)) // A wide diagram widens its column.
			}
			lines[y] = strings.Join(cells, base.faint(" │ "))
		}
		return docOf(lines)
	})
}
