package tui

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/tui/internal/page"
	"github.com/yourcall-mcp/yourcall/tui/internal/queue"
)

// archiveItems are the picker's rows for the old threads of the sessions that have some.
func (m *model) archiveItems(list []state.Listing) []item {
	var items []item
	for _, l := range list {
		if l.Archived > 0 {
			items = append(items, item{
				label: l.Title(), detail: "archive", status: m.Dim(fmt.Sprintf("%d old threads", l.Archived)),
				pick: func(m *model) { m.openArchive(l.Ref) },
			})
		}
	}
	return items
}

// openArchive lists a session's old threads, the newest first, to be read. Keys wait for it.
func (m *model) openArchive(ref state.Ref) {
	store := m.Store
	m.waiting = true
	m.later(func() result {
		var threads []*state.Thread
		snap, err := store.Load(ref)
		if err == nil {
			threads, err = store.Archived(snap.Session)
		}
		return func(m *model) {
			defer m.release()
			if err != nil {
				m.complain(err)
				return
			}
			var archive *menu
			items := make([]item, 0, len(threads))
			for _, t := range slices.Backward(threads) {
				items = append(items, item{
					label: string(t.ID) + " " + t.Title, detail: strings.Join(t.Tags, " "), status: t.Updated.Local().Format(time.DateOnly),
					pick: func(m *model) {
						m.mode = archive // Esc comes back to the list as it was.
						m.openPager(nil, view{title: "Archived " + string(t.ID), write: func(s *page.Page) { s.Snap = snap; s.Thread(t).Replies(t) }})
					},
				})
			}
			archive = m.openMenu("Archive", items)
		}
	})
}

// searchArchive has the session read again, with the old threads that the filter now finds.
func (m *model) searchArchive() {
	if m.inbox == nil && m.snap.Archived > 0 || m.threads.searched {
		m.threads.searched = true
		m.enqueue(queue.Job{})
	}
}
