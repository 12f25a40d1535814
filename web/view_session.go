package web

import (
	"fmt"
	"html/template"
	"time"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/present"
	"github.com/yourcall-mcp/yourcall/state/text"
)

// sessionView is what a session's page shows.
type sessionView struct {
	screen
	// Title is the tab's, and Name the session's.
	Title, Name, Branch string
	Turn                state.Side
	Status              present.Status
	Summary             template.HTML

	Lanes         []lane
	Shown         int
	Filter        string
	FilterProblem string
	Bulk          present.Bulk
	// Asked is whether the address named the thread. A phone then starts there and not at the list.
	Asked  bool
	Thread *threadView

	Note draftView
	// NoteTo names in the inbox who gets it.
	NoteTo   string
	Question draftView
	// Sending is nil while the send screen is closed.
	Sending *sendView
	// Marks are those that the list shows.
	Marks map[present.Mark]bool
	Keys  pageKeys

	Sessions []sessionEntry
	// Elsewhere counts the threads that wait for the person in other sessions.
	Elsewhere int

	// Decided is in the page's first drawing. Later ones reach it in updates.
	Decided decided
}

// barView is the part of the page that the top bar needs.
func (s *server) barView(sc screen, v view) *sessionView {
	p := &sessionView{screen: sc, Name: "Inbox", Status: present.StatusOf(sc.all()), Sessions: s.pickerEntries(sc, v.All)}
	if sc.Inbox == nil {
		place := s.store.Whereabouts(sc.Project)
		p.Name, p.Branch = place.Title(sc.Ref), place.Branch
	}
	p.Title, p.Turn = tabTitle(p.Name, p.Status)
	for _, e := range p.Sessions {
		if !e.Current && sc.Inbox == nil {
			p.Elsewhere += e.Waits
		}
	}
	return p
}

// tabTitle also returns whose turn the tab's icon and sound go by.
func tabTitle(name string, s present.Status) (string, state.Side) {
	name = text.Visible(name)
	switch s.Turn {
	case present.YourTurn:
		return fmt.Sprintf("(%d) %s · %s", s.Calling(), name, s.Turn), state.PersonSide
	case present.AgentsTurn:
		return fmt.Sprintf("%s · %s", name, s.Turn), state.AgentSide
	case present.ReadyToCheck:
		return fmt.Sprintf("%s · %d to check", name, s.ToCheck), ""
	default:
		return name + " · nothing waiting", ""
	}
}

func (s *server) sessionView(sc screen, v view, r *reading, bulk *present.Bulk, texts *blocks) *sessionView {
	p, snap, now := s.barView(sc, v), sc.Snapshot, time.Now()
	if sc.Inbox == nil {
		p.Summary = s.summaryHTML(snap.Summary)
	}
	p.Note, p.Question = newDraftView(snap, "", nil), newDraftView(snap, state.Asking, nil)
	if p.Inbox != nil && p.ID != "" {
		beside := v.Thread
		if p.Note.Staged() {
			beside = "" // Only the next key typed there would add this thread's agent.
		}
		p.NoteTo = present.NoteTo(snap, beside)
	}
	list, err := s.list(sc, v.Filter, v.Thread)
	p.addList(list, v.Filter, err)
	// An open menu keeps its counts, and answers just those threads.
	if !v.Bulk || bulk.Threads == nil {
		*bulk = list.Bulk()
	}
	if err == nil {
		p.Bulk = *bulk
	}
	if !v.Bulk {
		bulk.Threads = nil
	}
	if t := s.threadFor(snap, v, list); t != nil {
		p.Thread = s.threadView(snap, t, v, r, texts)
		p.Thread.Origin = present.Origin(sc.all(), present.Row{Snapshot: snap, Thread: t}, now)
	}
	if v.Sending && v.Question != "" && p.Thread != nil {
		p.Sending = questionView(sc, p.Thread, v.Question)
	} else if v.Sending {
		p.Sending = s.sendView(sc, p.Status, v.Only)
	}
	p.decide(list, v, r, now)
	return p
}

// threadFor keeps to the thread that the tab is on: only the person moves it.
func (s *server) threadFor(snap *state.Snapshot, v view, list present.List) *state.Thread {
	t, _ := s.store.Thread(snap.Session, v.Thread) // With none, the first will do.
	first, found := list.First()
	if !found || t != nil && (!v.Follow || list.Index(state.Item{Session: snap.ID, Thread: t.ID}) >= 0) {
		return t
	}
	return list.Rows[list.Index(first)].Thread
}
