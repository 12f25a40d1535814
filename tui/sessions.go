package tui

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/lists"
	"github.com/yourcall-mcp/yourcall/state/present"
	"github.com/yourcall-mcp/yourcall/tui/internal/menu"
	"github.com/yourcall-mcp/yourcall/tui/internal/mode"
	"github.com/yourcall-mcp/yourcall/tui/internal/page"
	"github.com/yourcall-mcp/yourcall/tui/internal/pager"
)

// justPosted is how old a post may be and still be what opened this pane.
const justPosted = 10 * time.Second

// sessions is what the pane knows of the open sessions of every project, and the ways to them.
type sessions struct {
	*mode.Context
	options *Options
	list    listed
	// posted is the session that an agent of this project last posted in, until the pane has gone there.
	posted *state.Listing
	// beforeInbox is the session that the inbox was opened from.
	beforeInbox state.Ref
}

// take takes up a new list, and rings for the sessions that this pane stands for where it has become the person's turn.
func (s *sessions) take(now listed) (alerts mode.Steps) {
	o, first, before := s.options, s.list == nil, map[string]state.Listing{}
	for _, l := range s.list {
		before[l.ID] = l
	}
	s.list = now
	for _, l := range now {
		if !s.attends(l.Project) || l.Unanswered == 0 {
			continue
		}
		old, fresh := before[l.ID], !first || s.Now().Sub(l.Posted) < justPosted
		if fresh && (old.Unanswered == 0 || l.Asking > old.Asking) {
			alerts = append(alerts, s.ring(l)...)
		}
		// At the start, a session that the person named is where they want to be.
		wanted := !first || o.Session.Name == "" && o.Focus == "" && l.Posted.After(s.Snap.Posted)
		if wanted && l.Posted.After(old.Posted) && (s.posted == nil || l.Posted.After(s.posted.Posted)) {
			s.posted = &l
		}
	}
	return alerts
}

// attends reports whether this pane stands for a project.
func (s *sessions) attends(project string) bool {
	return s.Inbox != nil || project == s.options.Session.Project || project == s.Snap.Project
}

func (s *sessions) ring(l state.Listing) (alerts mode.Steps) {
	o := s.options
	if o.Bell {
		alerts = append(alerts, tea.Raw("\a"))
	}
	if o.OnTurn != nil {
		alerts = append(alerts, mode.Later(func() mode.Action { o.OnTurn(l); return nil }))
	}
	return alerts
}

// hear rings for an agent that the person cannot see.
func (s *sessions) hear(agent calling) mode.Action {
	if !s.attends(agent.Session.Project) {
		return nil
	}
	l := state.Listing{Ref: agent.Session}
	if i := slices.IndexFunc(s.list, func(listed state.Listing) bool { return listed.ID == l.ID }); i >= 0 {
		l = s.list[i]
	}
	inSight, alerts := s.options.InSight, s.ring(l)
	return mode.Later(func() mode.Action {
		if inSight != nil && inSight(agent.Process) {
			return nil
		}
		return alerts
	})
}

// toFollow returns the session last posted in, while it needs the person and is not on screen.
func (s *sessions) toFollow() (state.Ref, bool) {
	p := s.posted
	if p == nil || s.Inbox != nil || p.ID == s.Snap.ID || !slices.ContainsFunc(s.list, func(l state.Listing) bool { return l.ID == p.ID && l.Unanswered > 0 }) {
		s.posted = nil
		return state.Ref{}, false
	}
	return p.Ref, true
}

// elsewhere returns the sessions that wait for the person and are not on screen, in an order that posts do not change.
func (s *sessions) elsewhere() []state.Listing {
	list := lists.Where(s.list, func(l state.Listing) bool { return s.Inbox == nil && present.Waits(l) > 0 && l.ID != s.Snap.ID })
	slices.SortFunc(list, func(a, b state.Listing) int { return cmp.Compare(a.ID, b.ID) })
	return list
}

func (s *sessions) next() mode.Action {
	list := s.elsewhere()
	return s.open(list[max(0, slices.IndexFunc(list, func(l state.Listing) bool { return l.ID > s.Snap.ID }))].Ref)
}

func (s *sessions) open(ref state.Ref) mode.Action {
	if ref.ID == s.Snap.ID && s.Inbox == nil {
		return nil
	}
	return openSession{Session: ref}
}

// toggleInbox opens the inbox, or goes back to the session that it was opened from.
func (s *sessions) toggleInbox() mode.Action {
	if s.Inbox != nil {
		return s.open(cmp.Or(s.beforeInbox, s.Snap.Ref))
	}
	s.beforeInbox = s.Snap.Ref
	return openSession{Session: s.Snap.Ref, Inbox: true}
}

// openPicker reads the closed sessions and the branches, which nothing else needs.
func (s *sessions) openPicker() mode.Action {
	here := s.Snap.Listing()
	isHere := func(l state.Listing) bool { return l.ID == here.ID }
	return mode.Await(func() mode.Action {
		list := s.options.Store.List(true)
		if !slices.ContainsFunc(list, isHere) {
			list = append([]state.Listing{here}, list...)
		}
		names, branches := s.options.Store.ListedNames(list), map[string]string{}
		for _, l := range list {
			if _, known := branches[l.Project]; !known && l.Project != "" {
				branches[l.Project] = s.options.Store.Whereabouts(l.Project).OwnBranch()
			}
		}
		list = lists.Ahead(list, func(l state.Listing) bool { return l.Unanswered+l.Turns > 0 })
		return func() mode.Action {
			var items, archives []menu.Item
			for _, l := range list {
				items = append(items, s.item(l, names[l.ID], branches[l.Project]))
				if l.Archived > 0 {
					status := s.Dim(fmt.Sprintf("%d old threads", l.Archived))
					archives = append(archives, menu.Item{Label: l.Title(), Detail: "archive", Status: status, Pick: s.openArchive(l.Ref)})
				}
			}
			return mode.Push{Mode: menu.New(&s.Palette, "Sessions", append(items, archives...), slices.IndexFunc(list, isHere))}
		}
	})
}

func (s *sessions) item(l state.Listing, name, branch string) menu.Item {
	need := present.NeedOf(l)
	it := menu.Item{Label: name, Status: s.OfMark(need.Mark)(need.Words), Pick: func() mode.Action {
		s.posted = nil
		return s.open(l.Ref)
	}}
	if branch != "" {
		it.Detail = "(" + branch + ")"
	}
	if need.Mark != present.Resolved {
		it.Status = s.Glyph(need.Mark) + " " + it.Status
	}
	if l.Error != "" {
		it.Pick = errors.New(l.Error)
	}
	return it
}

// openArchive lists a session's old threads, the newest first, to be read.
func (s *sessions) openArchive(ref state.Ref) mode.Action {
	return mode.Await(func() mode.Action {
		snap, err := s.options.Store.Load(ref)
		if err != nil {
			return err
		}
		old, err := s.options.Store.Archived(snap.Session)
		if err != nil {
			return err
		}
		var archive mode.Push
		items := make([]menu.Item, 0, len(old))
		for _, t := range slices.Backward(old) {
			view := pager.View{Title: "Archived " + string(t.ID), Write: func(p *page.Page) {
				p.Snap = snap
				p.Thread(t).Replies(t)
			}}
			items = append(items, menu.Item{
				Label: string(t.ID) + " " + t.Title, Detail: strings.Join(t.Tags, " "), Status: t.Updated.Local().Format(time.DateOnly),
				// Esc comes back to the list as it was.
				Pick: func() mode.Action { return mode.Steps{archive, pager.Open(s.Context, nil, view)} },
			})
		}
		archive.Mode = menu.New(&s.Palette, "Archive", items, 0)
		return archive
	})
}
