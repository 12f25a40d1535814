package web

import (
	"cmp"
	"fmt"
	"html/template"
	"strings"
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

type lane struct {
	present.Lane
	Count int
	Rows  []row
}

// Passing reports whether the lane shows only while it has rows.
func (l lane) Passing() bool { return l.Lane == present.ToCheckLane }

// row is a thread in the list. It is comparable, so that only changed rows are drawn again.
// One without an ID heads a group of the inbox: From then says what is staged beside its threads.
type row struct {
	// Key is as [screen.key] gives it.
	Key     string
	Session string
	ID      state.ThreadID
	Title   string
	tags    string
	Mark    present.Mark
	Blocked bool
	// Answer is what is staged, or else what the person last sent.
	Answer string
	Commit bool
	// From is the teammate who asked.
	From string
}

// Tags returns the thread's tags.
func (r row) Tags() []string {
	return strings.FieldsFunc(r.tags, func(c rune) bool { return c == '\n' })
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
		return fmt.Sprintf("(%d) %s · %s", s.Unanswered, name, s.Turn), state.PersonSide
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
	if v.Sending {
		p.Sending = s.sendView(sc, p.Status, v.Only)
	}
	p.decide(list, v, r, now)
	return p
}

// list returns the threads that a filter shows, also from a session's archive. With an error it still returns what it can.
func (s *server) list(sc screen, filterText string, open state.ThreadID) (present.List, error) {
	filter, err := state.ParseFilter(filterText)
	if sc.Inbox == nil {
		wide, unread := s.store.Widen(sc.Session, filter)
		sc.Snapshot = &state.Snapshot{Session: wide, Drafts: sc.Drafts, Agents: sc.Agents}
		err = cmp.Or(unread, err)
	}
	return present.ListOf(sc.all(), filter, state.Item{Session: sc.ID, Thread: open}), err
}

// mostResolvedRows keeps typing quick where a filter's first letter finds a whole archive.
const mostResolvedRows = 500

// addList fills a session's lanes, or the inbox's one lane with a heading for each agent over its threads.
func (p *sessionView) addList(list present.List, filter string, problem error) {
	p.Filter, p.Shown = strings.TrimSpace(filter), len(list.Rows)
	p.Marks = map[present.Mark]bool{}
	for _, mark := range list.Marks() {
		p.Marks[mark] = true
	}
	if problem != nil {
		p.FilterProblem = problem.Error()
	}
	if p.Inbox != nil {
		p.Lanes = []lane{{}}
	}
	for _, section := range list.Sections {
		if g := section.Group; g != nil {
			p.Lanes[0].Rows = append(p.Lanes[0].Rows, groupRow(g))
		} else {
			p.Lanes = append(p.Lanes, lane{Lane: section.Lane, Count: len(section.Rows)})
		}
		l := &p.Lanes[len(p.Lanes)-1]
		for i, r := range section.Rows {
			if section.Lane != present.ResolvedLane || i < mostResolvedRows {
				l.Rows = append(l.Rows, p.threadRow(r))
			}
		}
	}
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

func groupRow(g *present.Group) row {
	return row{Key: g.Snapshot.ID + " " + g.Agent.ID + g.Agent.Client, Session: g.Snapshot.ID, Title: g.Name, Answer: g.About(time.Now()), Blocked: g.Blocked, From: g.Loose}
}

func (sc screen) threadRow(r present.Row) row {
	return row{
		Key: sc.key(r.Item()), Session: r.Snapshot.ID, ID: r.ID, Title: r.Title, tags: strings.Join(r.Tags, "\n"),
		Mark: r.Mark(), Answer: r.Gist().Long, Commit: r.Commit != "", From: askersOf(r.Thread, 1),
	}
}
