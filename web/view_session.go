package web

import (
	"cmp"
	"fmt"
	"html/template"
	"slices"
	"strings"
	"time"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/text"
)

// sessionView is what a session's page shows.
type sessionView struct {
	screen
	// Title is the tab's, and Name the session's.
	Title, Name, Branch string
	Turn                state.Side
	Counts              state.Counts
	// Ready of Of threads are staged, and Going also counts the note.
	Ready, Of, Going int
	// ToCheck counts the finished threads that have no draft.
	ToCheck int
	Summary template.HTML

	Lanes         []lane
	Shown         int
	Filter        string
	FilterProblem string
	Bulk          bulk
	// Asked is whether the address named the thread. A phone then starts there and not at the list.
	Asked  bool
	Thread *threadView

	Notes []noteView
	Note  draftView
	// Question is the half-typed question to the agent.
	Question field
	// Review is nil while the review is closed.
	Review *reviewView

	Sessions []sessionEntry
	// Elsewhere counts the threads that need the person in other sessions.
	Elsewhere int
}

type lane struct {
	Name  string
	Count int
	Rows  []row
	// Past lanes fold away while something needs the person. A Passing one shows only while it has rows.
	Past, Passing bool
}

// row is a thread in the list. It is comparable, so that only changed rows are drawn again.
// One without an ID heads a group of the inbox: it Needs if its agent is blocked, and is marked if there is an unsent note.
type row struct {
	// Key is as [screen.key] gives it.
	Key     string
	Session string
	ID      state.ThreadID
	Rev     int
	Title   string
	tags    string
	// Mark is one of unread, staged, flagged, waiting, working, done, deferred and resolved.
	Mark  string
	Needs bool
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

type noteView struct {
	state.Note
	Delivery state.Delivery
}

// barView is the part of the page that the top bar needs.
func (s *server) barView(sc screen, v view) *sessionView {
	p, all := &sessionView{screen: sc, Name: sc.Title(), Counts: sc.Counts()}, sc.all()
	if p.Turn = p.Counts.Turn(); sc.Inbox == nil {
		place := s.store.Whereabouts(sc.Project)
		p.Name, p.Branch = place.Title(sc.Ref), place.Branch
	} else if p.Name, p.Turn = "Inbox", ""; all.Unanswered() > 0 {
		p.Turn = state.PersonSide
	}
	p.Title = tabTitle(p.Name, p.Turn, all.Unanswered())
	p.Ready, p.Of = all.Progress()
	p.Going = p.Ready
	for _, snap := range all.Sessions {
		if snap.Drafts.Note.Staged() {
			p.Going++
		}
		for _, t := range snap.Threads {
			if t.Finished() && !snap.Drafts.Of(t.ID).Staged() && sc.Inbox == nil {
				p.ToCheck++
			}
		}
	}
	p.Note = newDraftView(nil, sc.Drafts.Note)
	p.Note.Resume = undoneWords(sc.Drafts, "", "")
	p.Sessions = s.pickerEntries(sc, v.All)
	for _, e := range p.Sessions {
		if !e.Current && !e.Abandoned && sc.Inbox == nil {
			p.Elsewhere += e.Unanswered
		}
	}
	return p
}

func (s *server) sessionView(sc screen, v view, r *reading, texts *blocks) *sessionView {
	p, snap := s.barView(sc, v), sc.Snapshot
	if sc.Inbox == nil {
		p.Summary = s.summaries.get(snap.Summary)
	}
	p.Question = jotting(snap, state.AskAgent{}.JotKey())
	for _, n := range snap.Notes {
		p.Notes = append(p.Notes, noteView{n, snap.Delivery(n.Feedback)})
	}
	shown := p.list(s.store, v)
	if t := s.threadFor(snap, v, shown); t != nil {
		p.Thread = s.threadView(snap, t, v, r, texts)
		p.Thread.Origin = sc.all().Origin(snap, t, time.Now())
	}
	if v.Review {
		p.Review = s.reviewView(sc)
	}
	return p
}

func tabTitle(name string, turn state.Side, unanswered int) string {
	switch turn {
	case state.PersonSide:
		return fmt.Sprintf("(%d) %s · your turn", unanswered, text.Visible(name))
	case state.AgentSide:
		return text.Visible(name) + " · agent's turn"
	}
	return text.Visible(name) + " · nothing waiting"
}

// mostResolvedRows keeps typing quick where a filter's first letter finds a whole archive.
const mostResolvedRows = 500

// listed is a thread in the list, with its session.
type listed struct {
	snap *state.Snapshot
	*state.Thread
}

// list fills the lanes, and returns the threads in them.
func (p *sessionView) list(store *state.Store, v view) (shown []listed) {
	filter, err := state.ParseFilter(v.Filter)
	if p.Filter = strings.TrimSpace(v.Filter); err != nil {
		p.FilterProblem = err.Error()
	}
	if p.Inbox != nil {
		shown = p.listInbox(filter, v.Thread)
	} else {
		shown = p.listLanes(store, filter)
	}
	if p.Shown = len(shown); p.FilterProblem == "" {
		p.Bulk = newBulk(shown)
	}
	return shown
}

func (p *sessionView) listLanes(store *state.Store, filter state.Filter) (shown []listed) {
	lanes, err := store.Search(p.Session, filter)
	if err != nil {
		p.FilterProblem = err.Error()
	}
	add := func(l lane, threads []*state.Thread, most int) {
		l.Count, l.Rows = len(threads), make([]row, min(len(threads), most))
		for i := range l.Rows {
			l.Rows[i] = p.newRow(p.Snapshot, threads[i])
		}
		p.Lanes = append(p.Lanes, l)
		for _, t := range threads {
			shown = append(shown, listed{p.Snapshot, t})
		}
	}
	for i, threads := range lanes {
		l, most := lane{Name: state.Lane(i).String(), Past: state.Lane(i) >= state.DeferredLane}, len(threads)
		switch state.Lane(i) {
		case state.WaitingLane:
			add(lane{Name: "Ready to check", Passing: true}, slices.DeleteFunc(slices.Clone(threads), (*state.Thread).Owed), most)
			threads = slices.DeleteFunc(slices.Clone(threads), (*state.Thread).Finished)
		case state.ResolvedLane:
			most = mostResolvedRows
		default:
		}
		add(l, threads, most)
	}
	return shown
}

// threadFor keeps to the thread that the tab is on: only the person moves it.
func (s *server) threadFor(snap *state.Snapshot, v view, shown []listed) *state.Thread {
	t, _ := s.store.Thread(snap.Session, v.Thread) // With none, the first that needs the person will do.
	if len(shown) == 0 || t != nil && (!v.Follow || slices.Contains(shown, listed{snap, t})) {
		return t
	}
	return shown[max(0, slices.IndexFunc(shown, func(l listed) bool { return l.snap.Needs(l.Thread) }))].Thread
}

func (sc screen) newRow(snap *state.Snapshot, t *state.Thread) row {
	r := row{Session: snap.ID, ID: t.ID, Rev: t.Rev, Title: t.Title, tags: strings.Join(t.Tags, "\n"), Mark: markOf(t), Needs: snap.Needs(t), Commit: t.Commit != ""}
	r.Key = sc.key(state.Item{Session: snap.ID, Thread: t.ID})
	if r.From = askersOf(t, 1); t.Team.Automatic.Decision != "" && !t.Overruled() {
		r.Answer = "Automatic: " + string(t.Team.Automatic.Decision)
	}
	if d := snap.Drafts.Of(t.ID); d.Staged() {
		r.Mark, r.Answer = "staged", gist(t, state.Message{Choices: d.Choices, Text: d.Text, Comments: d.Comments, Images: d.Images, Status: d.Status})
		if d.Flagged(t) {
			r.Mark = "flagged"
		}
	} else if t.Status == state.Resolved && t.AskedAgain != "" {
		r.Answer, _ = t.Outcome()
	} else if !t.Unanswered() {
		r.Answer = cmp.Or(t.Answer().String(), r.Answer)
	}
	return r
}

// markOf names where a thread stands, leaving its draft aside.
func markOf(t *state.Thread) string {
	if t.Lane() == state.WaitingLane {
		return cmp.Or(string(t.Progress), "waiting")
	}
	if t.Unanswered() {
		return "unread"
	}
	return string(t.Status)
}

// gist is an answer in a few words.
func gist(t *state.Thread, m state.Message) string {
	var words []string
	for _, value := range m.Choices {
		words = append(words, t.Label(value))
	}
	words = append(words, t.Verb(m.Status), brief(m.Text), count(len(m.Comments), "comment"), count(len(m.Images), "image"))
	return strings.Join(slices.DeleteFunc(words, func(w string) bool { return w == "" }), " · ")
}

// count is "" for none, so that a template can leave it out.
func count(n int, noun string) string {
	if n == 0 {
		return ""
	}
	return text.Count(n, noun)
}
