package tui

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/yourcall-mcp/yourcall/state"
)

// justPosted is how old a post may be and still be what opened this pane.
const justPosted = 10 * time.Second

// sessions is what the pane knows of the open sessions of every project.
type sessions struct {
	list listed
	// posted is the session that an agent of this project last posted in, until the pane has gone there.
	posted *state.Listing
}

// attends reports whether this pane stands for a session: it follows its posts, and rings for them.
func (m *model) attends(l state.Listing) bool {
	return m.inbox != nil || l.Project == m.Session.Project || l.Project == m.snap.Project
}

func (m *model) list(now listed) {
	first, before := m.sessions.list == nil, map[string]state.Listing{}
	for _, l := range m.sessions.list {
		before[l.ID] = l
	}
	m.sessions.list = now
	for _, l := range now {
		if !m.attends(l) || l.Unanswered == 0 {
			continue
		}
		old, fresh := before[l.ID], !first || m.now().Sub(l.Posted) < justPosted
		if old.Unanswered == 0 && fresh {
			m.alert(l)
		}
		// At the start, a session that the person named is where they want to be.
		wanted := !first || m.Session.Name == "" && m.Focus == "" && l.Posted.After(m.snap.Posted)
		if p := m.sessions.posted; wanted && l.Posted.After(old.Posted) && (p == nil || l.Posted.After(p.Posted)) {
			m.sessions.posted = &l
		}
	}
}

func (m *model) alert(l state.Listing) {
	if m.Bell {
		m.cmds = append(m.cmds, tea.Raw("\a"))
	}
	if onTurn := m.OnTurn; onTurn != nil {
		m.later(func() result { onTurn(l); return nil })
	}
}

// follow goes to the session last posted in, once nothing here needs the person.
func (m *model) follow() {
	p := m.sessions.posted
	if _, free := m.mode.(browsing); p == nil || m.waiting {
		return
	} else if m.inbox != nil || p.ID == m.snap.ID || !slices.ContainsFunc(m.sessions.list, func(l state.Listing) bool { return l.ID == p.ID && l.Unanswered > 0 }) {
		m.sessions.posted = nil
	} else if free && !m.reading.cursor.on && m.snap.Counts().Unanswered == 0 && len(m.snap.Drafts.Threads) == 0 && m.snap.Drafts.Note == nil {
		m.sessions.posted, m.keyGuard.following = nil, true
		m.open(p.Ref)
	}
}

// needy returns the other sessions that need the person, in an order that posts do not change.
func (m *model) needy() []state.Listing {
	list := slices.DeleteFunc(slices.Clone(m.sessions.list), func(l state.Listing) bool { return l.Unanswered == 0 || l.ID == m.snap.ID })
	slices.SortFunc(list, func(a, b state.Listing) int { return cmp.Compare(a.ID, b.ID) })
	return list
}

// elsewhere counts the sessions that need the person and are not on screen.
func (m *model) elsewhere() int {
	if m.inbox != nil {
		return 0
	}
	return len(m.needy())
}

func (m *model) nextSession() {
	list := m.needy()
	if len(list) == 0 {
		m.say("No other session needs you.")
		return
	}
	m.open(list[max(0, slices.IndexFunc(list, func(l state.Listing) bool { return l.ID > m.snap.ID }))].Ref)
}

// openPicker reads the closed sessions and the branches, which nothing else needs. Keys wait for it.
func (m *model) openPicker() {
	store, here := m.Store, m.snap.Listing()
	m.waiting = true
	m.later(func() result {
		list := store.List(true)
		if !slices.ContainsFunc(list, func(l state.Listing) bool { return l.ID == here.ID }) {
			list = append([]state.Listing{here}, list...)
		}
		names, branches := store.ListedNames(list), map[string]string{}
		for _, l := range list {
			if _, known := branches[l.Project]; !known && l.Project != "" {
				branches[l.Project] = store.Whereabouts(l.Project).OwnBranch()
			}
		}
		return func(m *model) {
			slices.SortStableFunc(list, func(a, b state.Listing) int { return min(1, b.Unanswered) - min(1, a.Unanswered) })
			items := make([]item, len(list))
			for i, l := range list {
				items[i] = m.sessionItem(l, names[l.ID], branches[l.Project])
			}
			items = append(items, m.archiveItems(list)...)
			m.openMenu("Sessions", items).at = max(0, slices.IndexFunc(list, func(l state.Listing) bool { return l.ID == here.ID }))
			m.release()
		}
	})
}

func (m *model) sessionItem(l state.Listing, name, branch string) item {
	it := item{label: name, pick: func(m *model) { m.sessions.posted = nil; m.open(l.Ref) }}
	if branch != "" {
		it.detail = "(" + branch + ")"
	}
	switch {
	case l.Error != "":
		it.status, it.pick = m.Bad("! unreadable"), func(m *model) { m.notice = notice{l.Error, true} }
	case !l.Closed.IsZero():
		it.status = m.Dim("closed")
	case l.Unanswered > 0:
		it.status = m.Accent(fmt.Sprintf("● %d for you", l.Unanswered))
	case l.Drafts > 0:
		it.status = m.Good(fmt.Sprintf("✎ %d not sent", l.Drafts))
	case l.Waiting > 0:
		it.status = m.Dim(fmt.Sprintf("○ %d waiting", l.Waiting))
	case l.Deferred > 0:
		it.status = m.Dim(fmt.Sprintf("◌ %d deferred", l.Deferred))
	case l.Resolved > 0:
		it.status = m.Dim(fmt.Sprintf("%d resolved", l.Resolved))
	}
	return it
}
