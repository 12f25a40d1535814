package state

import (
	"cmp"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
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
	// Error says why the file cannot be read. Only the ID is then set.
	Error string `json:"error,omitempty"`
}

// List returns the open sessions of every project, the latest changed first,
// and with closed the closed ones after them.
func (s *Store) List(closed bool) []Listing {
	list := s.listDir(s.home.Sessions())
	if closed {
		return append(list, s.listDir(s.home.Archive())...)
	}
	// A kill can leave a closed session among the open ones.
	return slices.DeleteFunc(list, func(l Listing) bool { return !l.Closed.IsZero() })
}

func (s *Store) listDir(dir string) []Listing {
	list := []Listing{}
	for _, id := range names(dir, "", ".json") {
		path := filepath.Join(dir, id+".json")
		listing, err := s.listings.Read(path, func(data []byte) (Listing, error) {
			if session, ok := s.sessions.Known(path, data); ok {
				return session.Listing(), nil // A view lists the session that it has just read.
			}
			session, err := decodeSession(path, data)
			if err != nil {
				return Listing{}, err
			}
			return session.Listing(), nil
		})
		switch {
		case err == nil:
			list = append(list, listing)
		case !errors.Is(err, fs.ErrNotExist):
			list = append(list, Listing{Ref: Ref{ID: id, Label: id}, Error: err.Error()})
		}
	}
	slices.SortFunc(list, func(a, b Listing) int { return cmp.Or(b.Updated.Compare(a.Updated), cmp.Compare(a.ID, b.ID)) })
	return list
}

// Listing returns the session as a list shows it.
func (s *Session) Listing() Listing {
	return Listing{Ref: s.Ref, Counts: s.Counts(), Archived: s.Archived, Summary: s.Summary, Created: s.Created, Updated: s.Updated, Posted: s.Posted, Closed: s.Closed}
}
