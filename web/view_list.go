package web

import (
	"cmp"
	"strings"
	"time"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/present"
)

type lane struct {
	present.Lane
	Count int
	Rows  []row
}

// Passing reports whether the lane shows only while it has rows.
func (l lane) Passing() bool { return l.Lane == present.ToCheckLane || l.Lane == present.TurnsLane }

// row is a thread in the list, or an agent's heading in the inbox. A quiet agent's one line is both,
// if it has a thread. It is comparable, so that only changed rows are drawn again.
type row struct {
	// Key is as [screen.key] gives it.
	Key     string
	Session string
	ID      state.ThreadID
	Title   string
	tags    string
	Mark    present.Mark
	// Answer is what is staged, or else what the person last sent.
	Answer string
	Commit bool
	// From is the teammate who asked.
	From  string
	Agent agentHeading
}

// agentHeading is what the inbox says of a [present.Group].
type agentHeading struct {
	Name, About, Task, Loose string
	Warns, Quiet             bool
}

// Tags returns the thread's tags.
func (r row) Tags() []string {
	return strings.FieldsFunc(r.tags, func(c rune) bool { return c == '\n' })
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
		for _, section := range list.Sections {
			p.Lanes[0].Rows = append(p.Lanes[0].Rows, p.groupRows(section.Group)...)
		}
		return
	}
	for _, section := range list.Sections {
		l := lane{Lane: section.Lane, Count: len(section.Rows)}
		for i, r := range section.Rows {
			if section.Lane != present.ResolvedLane || i < mostResolvedRows {
				l.Rows = append(l.Rows, p.threadRow(r))
			}
		}
		p.Lanes = append(p.Lanes, l)
	}
}

func (sc screen) groupRows(g *present.Group) []row {
	heading := row{
		Key: g.Snapshot.ID + " " + g.Agent.ID + g.Agent.Client + string(g.Agent.Thread), Session: g.Snapshot.ID,
		Agent: agentHeading{Name: g.Name, About: g.About(time.Now()), Task: g.Task(), Loose: g.Loose, Warns: g.Warns(), Quiet: g.Quiet},
	}
	if g.Quiet && len(g.Rows) > 0 {
		heading.Key, heading.ID = sc.key(g.Rows[0].Item()), g.Rows[0].ID
		return []row{heading}
	}
	rows := []row{heading}
	for _, r := range g.Rows {
		rows = append(rows, sc.threadRow(r))
	}
	return rows
}

func (sc screen) threadRow(r present.Row) row {
	title := r.Title
	if sc.Inbox != nil || r.Prompting() { // On a session's page no heading has the agent's prompt, so its thread keeps that.
		title = r.Line()
	}
	return row{
		Key: sc.key(r.Item()), Session: r.Snapshot.ID, ID: r.ID, Title: title, tags: strings.Join(r.Tags, "\n"),
		Mark: r.Mark(), Answer: r.Gist().Long, Commit: r.Commit != "", From: askersOf(r.Thread, 1),
	}
}
