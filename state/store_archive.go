package state

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/yourcall-mcp/yourcall/state/lists"
)

// Old resolved threads leave the session's file, so that a year-old project is
// as fast as a new one. They lie in volumes by their numbers, so neither
// finding one nor adding one reads the rest.
const (
	keepResolved      = 200
	keepResolvedBytes = 8 << 20
	// archiveBatch threads gather before any move, which spares most writes a second file.
	archiveBatch = 20
	volumeSize   = 100
)

type volume struct {
	Format  int       `json:"format"`
	Threads []*Thread `json:"threads"`

	unknown
}

func (v *volume) check() error { return checkThreads(v.Threads, math.MaxInt) }

// readVolume returns a volume that is shared, and must not be changed.
func (s *Store) readVolume(session string, n int) (*volume, error) {
	return loadCached(&s.volumes, s.home.Volume(session, n), &volume{Format: presentFormat})
}

// volumeNumbers returns the numbers of a session's volumes, in order.
func (s *Store) volumeNumbers(session string) ([]int, error) {
	entries, err := os.ReadDir(s.home.Archive(session))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var numbers []int
	for _, e := range entries {
		if n, err := strconv.Atoi(fileID(e.Name())); err == nil && n >= 0 && e.Name() == filepath.Base(s.home.Volume(session, n)) {
			numbers = append(numbers, n)
		}
	}
	slices.Sort(numbers)
	return numbers, nil
}

// Thread returns a thread of session, from the archive if it has moved there.
func (s *Store) Thread(session *Session, id ThreadID) (*Thread, error) {
	if t := session.Thread(id); t != nil {
		return t, nil
	}
	if n := id.Number(); session.Archived > 0 && n > 0 && n <= session.LastThread {
		v, err := s.readVolume(session.ID, n/volumeSize)
		if err != nil {
			return nil, err
		}
		if i := slices.IndexFunc(v.Threads, func(t *Thread) bool { return t.ID == id }); i >= 0 {
			return v.Threads[i], nil
		}
	}
	return nil, session.unknownThread(id)
}

// Archived returns the threads that have left session's file, in the order of their ids.
func (s *Store) Archived(session *Session) ([]*Thread, error) {
	if session.Archived == 0 {
		return nil, nil
	}
	numbers, err := s.volumeNumbers(session.ID)
	if err != nil {
		return nil, err
	}
	var threads []*Thread
	for _, n := range numbers {
		if n > session.LastThread/volumeSize {
			break
		}
		v, err := s.readVolume(session.ID, n)
		if err != nil {
			return nil, err
		}
		threads = append(threads, lists.Where(v.Threads, session.lacks)...)
	}
	return threads, nil
}

// Whole returns session with its archived threads back among the others.
func (s *Store) Whole(session *Session) (*Session, error) {
	archived, err := s.Archived(session)
	return session.with(archived), err
}

// Widen returns session with the archived threads that match filter back among the
// others. Every filter sees the archive, but the empty one. It is cheap to call
// again, as a view does while a filter is typed. With an error it returns session.
func (s *Store) Widen(session *Session, filter Filter) (*Session, error) {
	if filter.Empty() {
		return session, nil
	}
	archived, err := s.Archived(session)
	return session.with(slices.DeleteFunc(archived, func(t *Thread) bool { return !filter.Match(t) })), err
}

// with returns the session with some of its archived threads back.
func (s *Session) with(archived []*Thread) *Session {
	if len(archived) == 0 {
		return s
	}
	wide := s.clone()
	wide.Threads, wide.Archived = append(wide.Threads, archived...), max(0, s.Archived-len(archived))
	slices.SortFunc(wide.Threads, byID)
	return wide
}

// lacks reports whether a volume's thread counts. One that is in both places
// was brought back, or its move was cut short: the session's copy counts.
func (s *Session) lacks(t *Thread) bool {
	return t.ID.Number() <= s.LastThread && s.Thread(t.ID) == nil
}

func byID(a, b *Thread) int { return a.ID.Number() - b.ID.Number() }

// archiveOld moves threads out. The volumes are written before the session is,
// so a kill between the two leaves a thread in both places and never in neither.
func (x *tx) archiveOld() error {
	volumes := map[int][]*Thread{}
	for _, t := range x.oldThreads() {
		n := t.ID.Number() / volumeSize
		volumes[n] = append(volumes[n], t)
	}
	moved := map[ThreadID]bool{}
	for _, n := range slices.Sorted(maps.Keys(volumes)) {
		old, err := x.store.readVolume(x.ID, n)
		if err != nil {
			continue // A damaged volume is left alone, and its threads stay in the session.
		}
		v := new(*old)
		for _, t := range volumes[n] {
			moved[t.ID] = true
		}
		v.Threads = append(slices.DeleteFunc(slices.Clone(v.Threads), func(t *Thread) bool { return moved[t.ID] }), volumes[n]...)
		slices.SortFunc(v.Threads, byID)
		if err := save(x.store.home.Volume(x.ID, n), v); err != nil {
			return err
		}
	}
	x.Archived += len(moved)
	x.Threads = slices.DeleteFunc(x.Threads, func(t *Thread) bool { return moved[t.ID] })
	x.dropFeedback(func(f Feedback) bool { return moved[f.Thread] })
	return nil
}

// oldThreads returns the resolved threads beyond the newest that have no
// feedback due and no draft.
func (x *tx) oldThreads() []*Thread {
	var resolved []*Thread
	size := 0
	for _, t := range x.Threads {
		if t.Status == Resolved && t.Turns.Agent == "" {
			resolved = append(resolved, t)
			size += t.weight()
		}
	}
	if len(resolved) <= keepResolved+archiveBatch && size <= keepResolvedBytes {
		return nil
	}
	drafts, err := x.store.readDrafts(x.ID)
	if err != nil {
		return nil
	}
	busy := map[ThreadID]bool{}
	for _, f := range x.Feedback {
		busy[f.Thread] = busy[f.Thread] || f.due()
	}
	slices.SortFunc(resolved, func(a, b *Thread) int { return cmp.Or(b.Updated.Compare(a.Updated), byID(b, a)) })
	var old []*Thread
	size = 0
	for i, t := range resolved {
		size += t.weight()
		if (i >= keepResolved || size > keepResolvedBytes) && !busy[t.ID] && drafts.Threads[t.ID] == nil {
			old = append(old, t)
		}
	}
	return old
}

// weight is about how many bytes the thread takes in a file.
func (t *Thread) weight() int {
	n := len(t.Body)
	for _, o := range t.Options {
		n += len(o.Body) + len(o.Description)
	}
	for _, m := range t.Messages {
		n += len(m.Text)
	}
	for _, s := range t.Steps() {
		n += len(s.Text)
	}
	return n
}

// CloseSession moves a session to the archive. It can still be read there, its
// feedback is still delivered, and any change by either side reopens it.
func (s *Store) CloseSession(ref Ref) error {
	_, err := s.update(ref, func(x *tx) error {
		if !x.Exists() {
			return notFound("There is nothing to close: the session %s has never been written to.", ref.ID)
		}
		// Saved even if it is closed already: a kill may have come before the move.
		x.edit()
		if x.Closed.IsZero() {
			x.Closed = x.now
		}
		return removeFiles(s.home.Away(x.ID)) // It stays closed even if pruning closed it first.
	})
	return err
}

// ReopenSession brings a closed session back, and does nothing to any other.
func (s *Store) ReopenSession(ref Ref) error {
	_, err := s.amend(ref, func(x *tx) {
		if !x.Closed.IsZero() {
			x.touch()
		}
	})
	return err
}
