package state

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/yourcall-mcp/yourcall/state/lists"
)

// LogQuery picks the answered threads of a [Store.Log].
type LogQuery struct {
	// Project stands for every worktree of its repository, removed ones too. Empty means every project.
	Project string
	// Session, if set, is the id of the only session to read.
	Session string
	Filter  Filter
	Since   time.Time
}

// LogEntry is what came of one answered thread, by its [Thread.Answer].
type LogEntry struct {
	// At is when the answer was last added to.
	At      time.Time `json:"at"`
	Session string    `json:"session"`
	Thread  ThreadID  `json:"thread"`
	Project string    `json:"project"`
	// Name is the session's, as [Store.ListedNames] has it.
	Name     string `json:"name"`
	Question string `json:"question"`
	LogReply
	// FollowUps answer the agent's later questions in the thread.
	FollowUps []LogReply  `json:"follow_ups,omitempty"`
	Rejected  []Rejection `json:"rejected,omitempty"`
	Comments  []string    `json:"comments,omitempty"`
	// Remarks are the comments once more, each with its place and without its quote.
	Remarks []string `json:"-"`
	Images  int      `json:"images,omitempty"`
	Commit  string   `json:"commit,omitempty"`
	Status  Status   `json:"status"`
	// Unanswered is set if the thread has come back to the person since.
	Unanswered bool `json:"unanswered,omitempty"`
	// Accepted is set if it was about an agent's changes, and the person has accepted those or later ones.
	Accepted bool `json:"accepted,omitempty"`
	// Differs is as in [Review].
	Differs []string `json:"differs,omitempty"`
}

// LogReply is a [Reply] for someone who cannot see the thread.
type LogReply struct {
	// To is the agent's message that it answers, or "" for the thread's own question.
	To     string   `json:"to,omitempty"`
	Chosen []string `json:"chosen,omitempty"`
	// Words are the person's, or the reason with which the agent recorded their choice.
	Words string `json:"words,omitempty"`
	// Round is the review's round that was answered. ForRound says so in words, if there is a later one.
	Round    int    `json:"round,omitempty"`
	ForRound string `json:"for_round,omitempty"`
}

// Rejection is an option that was eliminated, or passed over for another.
type Rejection struct {
	Label string `json:"label"`
	// By and Reason are set only if it was eliminated.
	By     Side   `json:"by,omitempty"`
	Reason string `json:"reason,omitempty"`
}

// Log returns the answered threads, the latest answered first, from open and closed sessions
// and their archives. If a file cannot be read, the error comes with what the others hold.
func (s *Store) Log(q LogQuery) ([]LogEntry, error) {
	sessions := s.logSessions(q)
	names := s.ListedNames(sessions)
	entries := []LogEntry{}
	var failures error
	for _, l := range sessions {
		if l.Error == "" && l.Updated.Before(q.Since) {
			continue
		}
		session, err := s.Read(l.Ref)
		if err != nil {
			failures = errors.Join(failures, err)
			continue
		}
		session, err = s.Whole(session)
		failures = errors.Join(failures, err)
		filter := q.Filter.In(session)
		for _, t := range turnByTurn(session.Threads) {
			if e, answered := t.LogEntry(); answered && !e.At.Before(q.Since) && e.matches(filter, t) {
				e.Session, e.Project, e.Name = l.ID, l.Project, names[l.ID]
				entries = append(entries, e)
			}
		}
	}
	slices.SortFunc(entries, func(a, b LogEntry) int {
		return cmp.Or(b.At.Compare(a.At), cmp.Compare(a.Session, b.Session), b.Thread.Number()-a.Thread.Number())
	})
	return entries, failures
}

// turnByTurn has an agent's own thread once for each time that the person wrote there, since each was about another turn.
func turnByTurn(threads []*Thread) []*Thread {
	var all []*Thread
	for _, t := range threads {
		if !t.OfTurns() {
			all = append(all, t)
			continue
		}
		for _, m := range lists.Where(t.Messages, func(m Message) bool { return m.By == PersonSide }) {
			turn := t.clone()
			turn.Title, turn.Messages = cmp.Or(m.Title, t.Title), []Message{m}
			all = append(all, turn)
		}
	}
	return all
}

func (s *Store) logSessions(q LogQuery) []Listing {
	all := s.List(true)
	if q.Session != "" {
		return slices.DeleteFunc(all, func(l Listing) bool { return l.ID != q.Session })
	} else if q.Project == "" {
		s.NoteRemoved(all)
		return all
	}
	projects := slices.DeleteFunc(mapped(all, func(l Listing) string { return l.Project }), blank)
	root := s.repositoryOf(q.Project)
	ours := append(s.worktreesAmong(root, projects), root, q.Project)
	return slices.DeleteFunc(all, func(l Listing) bool {
		return !slices.ContainsFunc(ours, func(project string) bool {
			// A file that cannot be read names no project, so its id has to do.
			return storedAs(l.Project, project) || l.Error != "" && strings.HasPrefix(l.ID, idPrefix(project))
		})
	})
}

// LogEntry reports false for a thread without an answer that holds. One that
// was asked again has none: what replaced its choice is in the new thread.
func (t *Thread) LogEntry() (LogEntry, bool) {
	answer := t.Answer()
	dismissed := t.Status == Resolved && slices.ContainsFunc(t.Messages, func(m Message) bool { return m.Status == Resolved })
	takenBack := t.AskedAgain != "" || t.Status == Deferred && len(t.Questions) > 0
	if takenBack || len(answer.Replies) == 0 && !dismissed {
		return LogEntry{}, false
	}
	e := LogEntry{
		At: cmp.Or(t.Answered(), t.Updated), Thread: t.ID, Question: cmp.Or(t.verdict().Title, t.wording()), Rejected: t.rejections(),
		Commit: t.Commit, Status: t.Status, Unanswered: t.Unanswered() && !t.OfTurns(), Differs: t.Review.Differs,
	}
	for _, i := range t.answers() {
		m := t.Messages[i]
		e.At, e.Accepted = m.At, m.Round > 0 && m.Round <= t.Turns.Accepted
		e.Images += len(m.Images)
		for _, c := range m.Comments {
			e.Comments, e.Remarks = append(e.Comments, c.InWords()), including(e.Remarks, c.atItsPlace())
		}
	}
	if i := lastIndex(answer.Replies, func(r Reply) bool { return len(r.Choices) > 0 }); i > 0 && t.Reviews() {
		answer.Replies = answer.Replies[i:] // A review has one outcome, however often it went back and forth.
		answer.Replies[0].To = ""
	}
	if replies := mapped(answer.Replies, t.logReply); len(replies) > 0 {
		e.LogReply, e.FollowUps = replies[0], replies[1:]
	}
	return e, true
}

func (c Comment) atItsPlace() string {
	if c.Verb() == VerbCommented || c.Kind == Query {
		return c.Where() + ": " + c.Text
	}
	if words := c.InWords(); !strings.Contains(words, c.Where()) {
		return c.Where() + ": " + words
	}
	return c.InWords()
}

func (t *Thread) logReply(r Reply) LogReply {
	reply := LogReply{To: r.To, Chosen: slices.Clone(r.Labels), Round: r.Round, ForRound: r.ForRound}
	var words []string
	for i, value := range r.Choices {
		if value == t.Team.Followed.Reply() {
			reply.Chosen[i] = t.Team.Followed.Answer
		}
		if o := t.Option(OptionID(value)); o != nil && o.By == AgentSide {
			words = append(words, o.Reason)
		}
	}
	words = slices.DeleteFunc(append(words, r.Words, r.Later), blank)
	reply.Words = strings.Join(slices.Compact(words), "\n")
	return reply
}

// rejections puts the eliminated options first, since they have the reasons.
func (t *Thread) rejections() []Rejection {
	var eliminated, passedOver []Rejection
	for i := range t.Options {
		switch o := &t.Options[i]; {
		case t.labelled(o.Label) != o && o.Status == Eliminated: // It was brought back as a later option.
		case o.Status == Eliminated:
			eliminated = append(eliminated, Rejection{o.Label, o.By, o.Reason})
		case o.Status != Selected && t.Converged():
			passedOver = append(passedOver, Rejection{Label: o.Label})
		}
	}
	return append(eliminated, passedOver...)
}

// matches is [Filter.Match] that also looks at what was chosen and at the commit.
func (e LogEntry) matches(f Filter, t *Thread) bool {
	shown := append([]string{e.Commit}, e.Chosen...)
	for _, r := range e.FollowUps {
		shown = append(shown, r.Chosen...)
	}
	line := strings.Join(shown, "\n")
	f.words = slices.DeleteFunc(slices.Clone(f.words), func(word string) bool { return startsWord(line, word) })
	return f.Match(t)
}
