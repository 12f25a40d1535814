package web

import (
	"cmp"
	"fmt"
	"html/template"
	"slices"
	"strings"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/repo"
	"github.com/yourcall-mcp/yourcall/state/text"
)

// sessionView is what a session's page shows.
type sessionView struct {
	*state.Snapshot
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
	// Elsewhere counts the other sessions that need the person.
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
type row struct {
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

type reviewView struct {
	Going, Held []draftView
	Unsent      []unsentView
	// Left counts the unanswered threads that have no draft.
	Left int
}

// unsentView is words that were typed and never confirmed, with their thread's revision.
type unsentView struct {
	state.Unsent
	Rev int
}

// barView is the part of the page that the top bar needs.
func (s *server) barView(snap *state.Snapshot) *sessionView {
	p := &sessionView{Snapshot: snap, Name: snap.Title(), Branch: repo.Branch(snap.Project), Counts: snap.Counts()}
	p.Turn = p.Counts.Turn()
	p.Title = tabTitle(p.Name, p.Turn, p.Counts.Unanswered)
	p.Ready, p.Of = snap.Progress()
	if p.Note, p.Going = newDraftView(nil, snap.Drafts.Note), p.Ready; p.Note.Staged {
		p.Going++
	}
	for _, t := range snap.Threads {
		if t.Finished() && !snap.Drafts.Of(t.ID).Staged() {
			p.ToCheck++
		}
	}
	p.Note.Resume = undoneWords(snap.Drafts, "", "")
	p.Sessions = entries(s.sessions(), snap.ID)
	for _, e := range p.Sessions {
		if !e.Current && e.Unanswered > 0 {
			p.Elsewhere++
		}
	}
	return p
}

func (s *server) sessionView(snap *state.Snapshot, v view, r *reading, texts *blocks) *sessionView {
	p := s.barView(snap)
	p.Asked = v.Thread != ""
	p.Summary = s.summaries.get(snap.Summary)
	p.Question = jotting(snap, state.AskAgent{}.JotKey())
	for _, n := range snap.Notes {
		p.Notes = append(p.Notes, noteView{n, snap.Delivery(n.Feedback)})
	}
	shown := p.list(s.store, v.Filter)
	if t := s.threadFor(snap, v, shown); t != nil {
		p.Thread = s.threadView(snap, t, v, r, texts)
	}
	if v.Review {
		p.Review = s.reviewView(snap)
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

// list fills the lanes, and returns the threads in them.
func (p *sessionView) list(store *state.Store, filterText string) []*state.Thread {
	filter, err := state.ParseFilter(filterText)
	if p.Filter = strings.TrimSpace(filterText); err != nil {
		p.FilterProblem = err.Error()
	}
	lanes, err := store.Search(p.Session, filter)
	if err != nil {
		p.FilterProblem = err.Error()
	}
	var shown []*state.Thread
	add := func(l lane, threads []*state.Thread, most int) {
		l.Count, l.Rows = len(threads), make([]row, min(len(threads), most))
		for i := range l.Rows {
			l.Rows[i] = newRow(p.Snapshot, threads[i])
		}
		p.Lanes, shown = append(p.Lanes, l), append(shown, threads...)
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
	if p.Shown = len(shown); p.FilterProblem == "" {
		p.Bulk = newBulk(p.Snapshot, shown)
	}
	return shown
}

// threadFor keeps to the thread that the tab is on: only the person moves it.
func (s *server) threadFor(snap *state.Snapshot, v view, shown []*state.Thread) *state.Thread {
	t, _ := s.store.Thread(snap.Session, v.Thread) // With none, the first that needs the person will do.
	if len(shown) == 0 || t != nil && (!v.Follow || slices.Contains(shown, t)) {
		return t
	}
	return shown[max(0, slices.IndexFunc(shown, snap.Needs))]
}

func newRow(snap *state.Snapshot, t *state.Thread) row {
	r := row{Session: snap.ID, ID: t.ID, Rev: t.Rev, Title: t.Title, tags: strings.Join(t.Tags, "\n"), Mark: markOf(t), Needs: snap.Needs(t), Commit: t.Commit != ""}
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

func count(n int, noun string) string {
	switch n {
	case 0:
		return ""
	case 1:
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// bulk is the answers on offer for all the threads shown. Which threads each one takes is state's to say.
type bulk struct {
	// Open counts the threads that resolving takes, which are all that any answer does. The others count theirs.
	Open, Deferrable, Recommended int
	Choices                       []bulkChoice
}

type bulkChoice struct {
	Number, Takes int
	Label         string
}

func newBulk(snap *state.Snapshot, shown []*state.Thread) bulk {
	var b bulk
	var choices [9]bulkChoice
	for _, t := range shown {
		tally := func(n *int, all state.AnswerAll) bool {
			takes := all.Takes(t, snap.Drafts.Of(t.ID))
			if takes {
				*n++
			}
			return takes
		}
		if !tally(&b.Open, state.AnswerAll{Status: state.Resolved}) {
			continue
		}
		tally(&b.Deferrable, state.AnswerAll{Status: state.Deferred})
		tally(&b.Recommended, state.AnswerAll{Recommendation: true})
		for i, c := range t.Choices() {
			if i >= len(choices) || !tally(&choices[i].Takes, state.AnswerAll{Number: c.Number}) {
				continue
			}
			if choices[i].Takes > 1 && choices[i].Label != c.Label {
				c.Label = fmt.Sprintf("Each one's choice %d", c.Number)
			}
			choices[i].Number, choices[i].Label = c.Number, c.Label
		}
	}
	b.Choices = slices.DeleteFunc(choices[:], func(c bulkChoice) bool { return c.Takes == 0 })
	return b
}

func (s *server) reviewView(snap *state.Snapshot) *reviewView {
	r := new(reviewView)
	for _, u := range snap.Unsent() {
		words := unsentView{Unsent: u}
		if t := snap.Thread(u.Thread); t != nil {
			words.Rev = t.Rev
		}
		r.Unsent = append(r.Unsent, words)
	}
	for _, t := range snap.Staged() {
		d := newDraftView(t, snap.Drafts.Of(t.ID))
		d.list(t, s.store.Comments(snap.Project, t, snap.Drafts.Of(t.ID)))
		d.Consequence = s.consequenceView(snap, t)
		if d.Flagged {
			r.Held = append(r.Held, d)
		} else {
			r.Going = append(r.Going, d)
		}
	}
	for _, t := range snap.Threads {
		if t.Unanswered() && !snap.Drafts.Of(t.ID).Staged() {
			r.Left++
		}
	}
	return r
}
