package state

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/yourcall-mcp/yourcall/state/home"
	"github.com/yourcall-mcp/yourcall/state/internal/atomicfile"
	"github.com/yourcall-mcp/yourcall/state/internal/dircache"
	"github.com/yourcall-mcp/yourcall/state/internal/jsonfile"
	"github.com/yourcall-mcp/yourcall/state/internal/watch"
	"github.com/yourcall-mcp/yourcall/state/lock"
	"github.com/yourcall-mcp/yourcall/state/tree"
)

// Store is one home directory. It is safe for concurrent use.
type Store struct {
	// Texts reads what threads show, and places their comments.
	Texts *Texts
	Locks *lock.Set
	// ReadFor is how long [Store.Observe] may take to read a work tree and save it.
	ReadFor time.Duration

	home      home.Dir
	hub       watch.Hub
	sessions  jsonfile.Cache[*Session]
	drafts    jsonfile.Cache[*Drafts]
	splicer   splicer
	summaries summaries
	volumes   jsonfile.Cache[*volume]
	decisions jsonfile.Cache[*decisionFile]
	roll      roll
	watched   *dircache.Index[Watched]
	upkeep    upkeep
}

// NewStore returns the store in dir, an absolute path. It touches no file.
func NewStore(dir string) *Store {
	s := &Store{home: home.Dir(filepath.Clean(dir)), ReadFor: time.Second}
	s.Texts = &Texts{home: s.home, contents: tree.Store{Dir: s.home.Contents()}}
	s.Locks = &lock.Set{Home: s.home}
	s.prepareSummaries()
	// It is not saved, since nothing of a turn may outlast its folder.
	s.watched = &dircache.Index[Watched]{Dir: s.home.Turns(), Valid: safeID, Summarise: readWatched, Events: s.hub.Events}
	return s
}

// PollOnly makes the store do without file events. Call it before anything else.
func (s *Store) PollOnly() { s.hub.PollOnly = true }

// Close releases the file watcher. A process that is about to exit need not call it.
func (s *Store) Close() error { return s.hub.Close() }

// Home returns the store's directory.
func (s *Store) Home() string { return string(s.home) }

// Paths names the files in the store's directory.
func (s *Store) Paths() home.Dir { return s.home }

// Watch returns a channel that receives when anything that a view shows may
// have changed, and about once a second regardless, until ctx ends.
func (s *Store) Watch(ctx context.Context) <-chan struct{} {
	return s.hub.Subscribe(ctx, s.home.Sessions(), s.home.Drafts(), s.home.Decisions(), s.home.Agents(), s.home.Turns())
}

// Find returns the session that name means in project: the default one for ""
// or "default", an existing session of any project for its id, and otherwise
// the project's session of that name, which may not exist yet. The id of a
// session that cannot be read gives a Ref as well as the error.
//
// Work in a project starts here, so this is also where the sessions of a removed
// worktree that had the project's path are set aside.
func (s *Store) Find(project, name string) (Ref, error) {
	var in input
	name = in.line("A session's name", name)
	if in.err != nil {
		return Ref{}, in.err
	}
	if err := s.claimPaths(project); err != nil {
		return Ref{}, err
	}
	s.reopenReturned(idPrefix(project))
	if strings.EqualFold(name, "default") || name == sessionID(project, "") {
		name = ""
	}
	if ref, err := s.FindID(name); err == nil {
		return ref, nil
	} else if !errors.Is(err, ErrNotFound) {
		return Ref{ID: name, Project: project}, err
	}
	return s.sessionIn(project, name), nil
}

// FindID returns the existing session, open or closed, with that id.
func (s *Store) FindID(id string) (Ref, error) {
	if safeID(id) {
		session, err := s.Read(Ref{ID: id})
		if err != nil {
			return Ref{}, err
		}
		if session.Exists() {
			return session.Ref, nil
		}
	}
	return Ref{}, notFound("There is no session %q. `yourcall list` shows them.", clip(id))
}

// Read returns a session, open or closed, without the person's drafts.
// One that does not exist yet is returned empty.
func (s *Store) Read(ref Ref) (*Session, error) {
	session, _, err := s.read(ref)
	return session, err
}

// read also returns the directory that holds the file, or that will.
func (s *Store) read(ref Ref) (*Session, string, error) {
	if !safeID(ref.ID) {
		return nil, "", invalid("%q is not a session's id.", clip(ref.ID))
	}
	s.upkeep.latest.Store(ref.ID)
	s.sweepSometimes()
	// The third look finds a session that was reopened between the first two.
	for _, dir := range []string{s.home.Sessions(), s.home.Archive(), s.home.Sessions()} {
		path := filepath.Join(dir, ref.ID+".json")
		session, err := s.sessions.Read(path, func(data []byte) (*Session, error) { return s.splicer.decode(ref.ID, path, data) })
		if !errors.Is(err, fs.ErrNotExist) {
			return session, dir, err
		}
	}
	return &Session{Format: presentFormat, Ref: ref, Threads: []*Thread{}}, s.home.Sessions(), nil
}

func decodeSession(path string, data []byte) (*Session, error) {
	session := new(Session)
	if err := decode(path, data, session); err != nil {
		return nil, err
	}
	if filepath.Base(path) != session.ID+".json" {
		return nil, &FileError{path, false, fmt.Errorf("it holds the session %q", clip(session.ID))}
	}
	session.Project = session.exactProject()
	return session, nil
}

// WriteFile replaces the file at path durably and atomically, making its directory if need be.
func WriteFile(path string, data []byte, perm fs.FileMode) error {
	return atomicfile.Write(path, data, perm)
}

// names returns, sorted, the names in a directory of the home that start with prefix
// and end with suffix, without the suffix.
func names(dir, prefix, suffix string) []string {
	d, err := os.Open(dir)
	if err != nil {
		return nil // A missing directory holds nothing.
	}
	defer d.Close()
	all, _ := d.Readdirnames(0) // Sorting only the few that count is cheaper in a large home.
	var found []string
	for _, name := range all {
		if name, ok := strings.CutSuffix(name, suffix); ok && strings.HasPrefix(name, prefix) && safeID(name) {
			found = append(found, name)
		}
	}
	slices.Sort(found)
	return found
}

// jsonFiles returns the paths of the JSON files in a directory of the home.
func jsonFiles(dir string) []string {
	return mapped(names(dir, "", ".json"), func(id string) string { return filepath.Join(dir, id+".json") })
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// fileID returns the id that names the JSON file at path.
func fileID(path string) string { return strings.TrimSuffix(filepath.Base(path), ".json") }
