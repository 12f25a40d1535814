package state

import (
	"errors"
	"slices"

	"github.com/yourcall-mcp/yourcall/state/internal/dircache"
	"github.com/yourcall-mcp/yourcall/state/internal/jsonfile"
	"github.com/yourcall-mcp/yourcall/state/lists"
)

// summaryVersion is part of the caches' names. Raise it when a summary would come
// out differently, so that programs of two ages do not believe each other's.
const summaryVersion = "2"

// summaries lets a list do without reading the files that have not changed.
type summaries struct {
	open, closed *dircache.Index[sessionSummary]
	drafts       *dircache.Index[draftsSummary]
	// parsed spares parsing a file that is too new to be judged by its times.
	parsed jsonfile.Cache[sessionSummary]
}

// sessionSummary is all that is asked of a session without opening it.
type sessionSummary struct {
	Listing Listing `json:"listing"`
	// SentDrafts are the session's.
	SentDrafts []string `json:"sent_drafts,omitempty"`
	// Hooks are those that wait, or once waited, to answer a dialog.
	Hooks []string `json:"hooks,omitempty"`
	// Agents are those whose own threads it has.
	Agents []string `json:"agents,omitempty"`
	// Finished is set if every thread is resolved and no feedback is due or can be undone.
	Finished bool `json:"finished,omitempty"`
}

// draftsSummary has the ids of the drafts that a send would take.
type draftsSummary []string

func newIndex[T any](s *Store, dir, name string, summarise func(string) (T, error)) *dircache.Index[T] {
	return &dircache.Index[T]{Dir: dir, Saved: s.home.Cache(name + "-" + summaryVersion), Valid: safeID, Summarise: summarise, Events: s.hub.Events}
}

func (s *Store) prepareSummaries() {
	s.summaries.open = newIndex(s, s.home.Sessions(), "sessions", s.summariseSession)
	s.summaries.closed = newIndex(s, s.home.Archive(), "archive", s.summariseSession)
	s.summaries.drafts = newIndex(s, s.home.Drafts(), "drafts", s.summariseDrafts)
}

// errLossyProject keeps a summary out of the saved index, which is JSON too.
var errLossyProject = errors.New("the project's path is not UTF-8")

func (s *Store) summariseSession(path string) (sessionSummary, error) {
	summary, err := s.summaries.parsed.Read(path, func(data []byte) (sessionSummary, error) {
		if session, ok := s.sessions.Known(path, data); ok {
			return session.summary(), nil // A view lists the session that it has just read.
		}
		session, err := decodeSession(path, data)
		if err != nil {
			return sessionSummary{}, err
		}
		return session.summary(), nil
	})
	if err != nil {
		id := fileID(path)
		summary.Listing = Listing{Ref: Ref{ID: id, Label: id}, Error: err.Error()}
	} else if lossy(summary.Listing.Project) {
		err = errLossyProject
	}
	return summary, err
}

func (s *Session) summary() sessionSummary {
	summary := sessionSummary{Listing: s.Listing(), SentDrafts: s.SentDrafts}
	summary.Finished = !slices.ContainsFunc(s.Feedback, func(f Feedback) bool { return f.due() || f.Undoable || f.To == "" })
	for _, t := range s.Threads {
		if t.Turns.Agent != "" {
			summary.Agents = append(summary.Agents, t.Turns.Agent)
		}
		if t.Status == Resolved || t.OfTurns() && !t.Owed() {
			continue
		}
		summary.Finished = false
		if t.Dialog.Hook != "" {
			summary.Hooks = append(summary.Hooks, t.Dialog.Hook)
		}
	}
	return summary
}

func (s *Store) summariseDrafts(path string) (draftsSummary, error) {
	drafts, err := s.readDrafts(fileID(path))
	if err != nil {
		return draftsSummary{"unreadable"}, err // It may hold the person's words, so its session must stay in sight.
	}
	return drafts.summary(), nil
}

func (d *Drafts) summary() draftsSummary {
	return mapped(lists.Where(mapped(d.ids(), d.Of), (*Draft).Staged), func(draft *Draft) string { return draft.ID })
}

// unsent counts the drafts that are not among those that a send has taken.
func (d draftsSummary) unsent(sent []string) int {
	return len(lists.Where(d, func(id string) bool { return !slices.Contains(sent, id) }))
}

// unfinishedSessions returns the open sessions whose ids start with prefix and in which
// an agent could have something to inherit. It does not look at those that are known.
func (s *Store) unfinishedSessions(prefix string, known []string) []string {
	ids := slices.DeleteFunc(s.summaries.open.Names(prefix), func(id string) bool { return slices.Contains(known, id) })
	summaries := s.summaries.open.Some(ids)
	// One without a summary has just been closed, perhaps with feedback due.
	return slices.DeleteFunc(ids, func(id string) bool { return summaries[id] != nil && summaries[id].Finished })
}
