package tui

import (
	"errors"
	"slices"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/diff"
	"github.com/yourcall-mcp/yourcall/tui/internal/page"
)

// viewsOf returns what v can show of a thread, the newest news first.
func (m *model) viewsOf(t *state.Thread) []view {
	var views []view
	if t.AnsweredBody != nil {
		views = append(views, rewriteView(*t.AnsweredBody, t.Body))
	}
	if t.Commit != "" {
		store, project := m.Store, m.snap.Project
		views = append(views, view{
			title: "The fix",
			write: func(s *page.Page) {
				s.Gather(t)
				s.Fix(t)
			},
			source: func() (string, error) {
				fix := store.Texts.Source(project, t, state.InFix)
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
		views = append(views, view{title: "Compare", write: func(s *page.Page) { s.Compare(t) }})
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

func rewriteView(before, now string) view {
	return view{
		title:  "What changed",
		source: func() (string, error) { return diff.Compare("as you answered", "now", before, now).String(), nil },
		write:  func(s *page.Page) { s.Rewrite(before, now) },
	}
}
