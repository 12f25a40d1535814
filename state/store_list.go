package state

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"os"
	"slices"
	"sync"
	"syscall"
	"time"
)

// Listing is a session in a list.
type Listing struct {
	Ref
	Counts
	// Archived counts those of the resolved threads that have left the session's file.
	Archived int       `json:"archived,omitempty"`
	Summary  string    `json:"summary,omitempty"`
	Created  time.Time `json:"created,omitzero"`
	Updated  time.Time `json:"updated,omitzero"`
	Posted   time.Time `json:"posted,omitzero"`
	Closed   time.Time `json:"closed,omitzero"`
	// Asking counts the agents whose posted threads are unanswered.
	Asking int `json:"asking,omitempty"`
	// Prompting counts the agents that ask for a permission. Only [Store.Active] and [Store.WithPrompts] set it.
	Prompting int `json:"prompting,omitempty"`
	// Drafts counts what the person has written or picked and not sent, the note included.
	Drafts int `json:"drafts,omitempty"`
	// Gone is set if the project's directory no longer exists, though another may have its path.
	Gone bool `json:"gone,omitempty"`
	// Error says why the file cannot be read. Only the ID is then set.
	Error string `json:"error,omitempty"`
}

// List returns the open sessions of every project, the latest changed first,
// and with closed the closed ones after them. It is cheap to call again.
func (s *Store) List(closed bool) []Listing {
	s.sweepSometimes()
	s.tidyTurnsSometimes()
	s.reopenReturned("")
	// Drafts first: a send that falls between the reads then shows as sent, not as vanished.
	drafts := s.summaries.drafts.All()
	// A kill can leave a closed session among the open ones.
	list := listings(s.summaries.open.All(), drafts, func(l *Listing) bool { return closed || l.Closed.IsZero() })
	if closed {
		list = append(list, listings(s.summaries.closed.All(), drafts, func(*Listing) bool { return true })...)
	}
	return s.markGone(list)
}

// WithPrompts returns the list with the permission prompts of each session's agents, which no session's file has.
func (s *Store) WithPrompts(list []Listing) []Listing { return withPrompts(list, s.prompts()) }

func withPrompts(list []Listing, prompts map[string]int) []Listing {
	if len(prompts) > 0 {
		list = slices.Clone(list)
		for i := range list {
			list[i].Prompting = prompts[list[i].ID]
		}
	}
	return list
}

// prompts counts by session the agents that ask for a permission.
func (s *Store) prompts() map[string]int {
	counts := map[string]int{}
	for _, w := range s.watched.All() {
		if len(w.Prompts) > 0 && w.lives(s.alive) {
			counts[w.Session.ID]++
		}
	}
	return counts
}

// placesLast is how long a view goes on with what it knows of the projects' directories, while no session changes.
// A branch that is switched, or a directory that is removed, makes no event in the home.
const placesLast = 30 * time.Second

// Listed is what [Store.ListAgain] last found. The zero value has found nothing.
type Listed struct {
	Sessions []Listing

	open   map[string]*sessionSummary
	drafts map[string]*draftsSummary
	at     time.Time
}

// again returns l if it was made of those summaries, and lately. Otherwise it lists the sessions that are wanted.
func (l Listed) again(s *Store, open map[string]*sessionSummary, drafts map[string]*draftsSummary, wanted func(*Listing) bool) Listed {
	s.sweepSometimes()
	s.tidyTurnsSometimes()
	if age(l.at) < placesLast && maps.Equal(open, l.open) && maps.Equal(drafts, l.drafts) {
		return l
	}
	s.reopenReturned("") // That changes a summary, so the next look lists the session.
	return Listed{s.markGone(listings(open, drafts, wanted)), open, drafts, clock()}
}

// ListAgain lists the open sessions for a view that looks every second. It returns last while no file has changed.
func (s *Store) ListAgain(last Listed) Listed {
	drafts := s.summaries.drafts.All() // First, as in [Store.List].
	return last.again(s, s.summaries.open.All(), drafts, func(l *Listing) bool { return l.Closed.IsZero() })
}

// Active returns the open sessions of every project in which something is
// unanswered, waiting or drafted, the latest changed first, without those that are
// [Store.Abandoned]. It is cheap to call again.
func (s *Store) Active() []Listing {
	s.reopenReturned("")
	drafts := s.summaries.drafts.All()
	prompts := s.prompts()
	list := listings(s.summaries.open.All(), drafts, func(l *Listing) bool {
		return l.Closed.IsZero() && l.Unanswered+l.Turns+l.Waiting+l.Drafts+prompts[l.ID] > 0
	})
	return slices.DeleteFunc(s.markGone(withPrompts(list, prompts)), s.Abandoned())
}

// Abandoned returns a test for the sessions that nobody will come back to: the
// directory is gone, the person has no draft there, and no living agent waits on it.
func (s *Store) Abandoned() func(Listing) bool {
	agents := sync.OnceValue(s.Agents)
	open := sync.OnceValue(s.summaries.open.All)
	return func(l Listing) bool {
		if !l.Gone || l.Drafts > 0 {
			return false
		}
		summary := open()[l.ID]
		return summary == nil || !s.waitedOn(summary, agents())
	}
}

// waitedOn reports whether an answer in a session would reach anybody. An agent need
// not be in a wait for that: it may be at work, or idle until a hook wakes it.
func (s *Store) waitedOn(summary *sessionSummary, agents []Presence) bool {
	ref := summary.Listing.Ref
	return attended(ref.ID, agents) || slices.ContainsFunc(summary.Hooks, s.hookWaits) || s.teamServerRuns(&Session{Ref: ref})
}

// attended reports whether one of the agents has used the session.
func attended(session string, agents []Presence) bool {
	return slices.ContainsFunc(agents, func(p Presence) bool { return !p.LastCall.IsZero() && slices.Contains(p.Sessions, session) })
}

// listings returns those of the sessions that are wanted, the latest changed first.
func listings(sessions map[string]*sessionSummary, drafts map[string]*draftsSummary, wanted func(*Listing) bool) []Listing {
	var chosen []*Listing
	for id, summary := range sessions {
		l := &summary.Listing
		if d := drafts[id]; d != nil && len(*d) > 0 && l.Error == "" {
			l = new(*l)
			l.Drafts = d.unsent(summary.SentDrafts)
		}
		if wanted(l) {
			chosen = append(chosen, l)
		}
	}
	slices.SortFunc(chosen, func(a, b *Listing) int { return cmp.Or(b.Updated.Compare(a.Updated), cmp.Compare(a.ID, b.ID)) })
	list := make([]Listing, len(chosen))
	for i, l := range chosen {
		list[i] = *l
	}
	return list
}

func (s *Store) markGone(list []Listing) []Listing {
	gone := map[string]bool{"": false} // A file that cannot be read names no project.
	for i := range list {
		project := list[i].Project
		if _, known := gone[project]; !known {
			gone[project] = s.projectGone(project)
		}
		list[i].Gone = gone[project]
	}
	return list
}

// dirGone reports whether there is certainly no such directory. One that cannot be looked at may still be there.
func dirGone(dir string) bool {
	info, err := os.Stat(dir)
	return err == nil && !info.IsDir() || errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// Listing returns the session as a list shows it, but for Drafts and Gone, which its file does not say.
func (s *Session) Listing() Listing {
	var asking []string
	for _, t := range s.Threads {
		if t.Unanswered() && !t.OfTurns() {
			asking = including(asking, t.Asker)
		}
	}
	return Listing{Ref: s.Ref, Counts: s.Counts(), Asking: len(asking), Archived: s.Archived, Summary: s.Summary, Created: s.Created, Updated: s.Updated, Posted: s.Posted, Closed: s.Closed}
}
