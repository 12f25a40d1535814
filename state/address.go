package state

import (
	"errors"
	"strings"
)

// Address is what an id such as shop-api-3f9a2c/T7.2 or T7#data-model names.
type Address struct {
	Session Ref
	// Elsewhere is set if the id named its session.
	Elsewhere bool
	Thread    ThreadID
	// Option and Anchor are empty unless the id goes on to name one.
	Option OptionID
	Anchor string
}

// Locate reads an id: a thread's, an option's or an anchor's, in any letter case.
// It is in the session current, unless it starts with a slash after the id of any
// session or the name of one in that project. Whether the thread exists is not checked.
//
// For an id that is misspelt, the error is [ErrInvalid] and Thread is what was given.
func (s *Store) Locate(current Ref, id string) (Address, error) {
	at := Address{Session: current}
	id, at.Anchor, _ = strings.Cut(strings.TrimSpace(id), "#")
	if slash := strings.LastIndexByte(id, '/'); slash >= 0 {
		var err error
		if at.Session, err = s.existing(current, id[:slash]); err != nil {
			return at, err
		}
		id, at.Elsewhere = id[slash+1:], true
	}
	thread, _, isOption := strings.Cut(id, ".")
	var err error
	if at.Thread, err = ParseThreadID(thread); err != nil {
		at.Thread = ThreadID(clip(thread))
	} else if isOption {
		at.Option, err = ParseOptionID(id)
	}
	return at, err
}

// existing returns the session with that id or name, which is current or has been written to.
func (s *Store) existing(current Ref, name string) (Ref, error) {
	ref, err := s.FindID(strings.ToLower(name))
	if !errors.Is(err, ErrNotFound) {
		return ref, err
	}
	named, findErr := s.Find(current.Project, name)
	if strings.EqualFold(name, current.ID) || findErr == nil && named.ID == current.ID {
		return current, nil
	}
	if ref, findErr = s.FindID(named.ID); errors.Is(findErr, ErrNotFound) {
		return Ref{}, err
	}
	return ref, findErr
}
