package tui

import (
	"fmt"
	"slices"
	"strings"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/body"
	"github.com/yourcall-mcp/yourcall/state/diff"
	"github.com/yourcall-mcp/yourcall/tui/internal/render"
)

// viewsOf returns what v can show of a thread, the newest news first.
func (m *model) viewsOf(t *state.Thread) []view {
	var views []view
	if t.AnsweredBody != nil {
		views = append(views, diffView("What changed", docKey{kind: "changes", text: t.Body, detail: *t.AnsweredBody}, true, func() (string, error) {
			return diff.Compare("as you answered", "now", *t.AnsweredBody, t.Body).String(), nil
		}))
	}
	if commitDiff, project := m.CommitDiff, m.snap.Project; t.Commit != "" && commitDiff != nil {
		// The time is part of the key because a commit may be named by a branch, which moves.
		key := docKey{kind: "commit", text: t.Commit, detail: project + t.Updated.String()}
		views = append(views, diffView("The fix", key, false, func() (string, error) { return commitDiff(project, t.Commit) }))
		if t.Progress == state.Done {
			slices.Reverse(views)
		}
	}
	if len(t.Options) > 1 {
		views = append(views, view{title: "Compare", write: func(s *page) { s.compare(t) }})
	}
	return views
}

func (m *model) inspect(t *state.Thread) {
	if views := m.viewsOf(t); len(views) > 0 {
		m.openPager(t, views...)
	} else {
		m.say("%s has no fix to show, no rewrite and no options to compare.", t.ID)
	}
}

// diffView shows a diff. One of prose is wrapped, since its lines are paragraphs.
func diffView(title string, key docKey, prose bool, source func() (string, error)) view {
	return view{title: title, source: source, write: func(s *page) {
		l, wrapped := s.look, prose || s.wrapCode
		s.cached("", key, 0, "…", func(width int) render.Doc {
			patch, err := source()
			if err != nil {
				return render.Doc{Lines: wrap("! "+err.Error(), width, l.bad)}
			}
			drawer := render.DiffDrawer{Theme: l.theme}
			if wrapped {
				drawer.Wrap = width
			}
			return docOf(drawer.Paint(drawer.Diff(diff.Parse(patch))))
		})
	}}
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
	s.cached("", key, 0, "", func(int) render.Doc {
		columns := make([]page, len(t.Options))
		for i := range columns {
			columns[i] = base
		}
		for _, part := range []func(*page, int){
			func(c *page, i int) { c.cardHeading(t, i) },
			func(c *page, i int) { c.words("", t.Options[i].Description, plain) },
			func(c *page, i int) { c.add("", bullets(c.good("+ "), t.Options[i].Pros, column)...) },
			func(c *page, i int) { c.add("", bullets(c.bad("− "), t.Options[i].Cons, column)...) },
			func(c *page, i int) { c.body("", t.Options[i].Body, t.Options[i].Format, nil) },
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

// comment asks which heading or node, and then opens the editor on it. Keys wait for the list.
func (m *model) comment(t *state.Thread) {
	m.waiting = true
	m.later(func() result {
		parts := body.Parts(t.Body, body.Format(t.Format))
		return func(m *model) {
			defer m.release()
			if len(parts) == 0 {
				m.say("%s has no headings or diagram nodes. Press e to reply.", t.ID)
				return
			}
			items := make([]item, len(parts))
			for i, part := range parts {
				items[i] = item{label: clean(part.Label), detail: "#" + part.Anchor, pick: func(m *model) {
					m.write(place{thread: t.ID, anchor: part.Anchor}, t.Rev, fmt.Sprintf("Comment on %s#%s", t.ID, part.Anchor), "")
					m.reading.showAnchor(part.Anchor)
				}}
				if text, _ := m.snap.Drafts.Of(t.ID).TextAt(part.Anchor); text != "" {
					items[i].status = m.good("✎")
				}
			}
			m.openMenu("Comment on", items)
		}
	})
}
