package state

import (
	"os"
	"path/filepath"
	"strings"
)

// NearbyTeam returns ref, unless that is a team's session which does not exist, in a directory
// that is no repository. There a workspace is a project of its own, so the name means
// the team whose workspace lies in that directory or around it.
func (s *Store) NearbyTeam(ref Ref) (Ref, error) {
	if ref.ID != TeamSession(ref.Project).ID {
		return ref, nil
	}
	_, noRepository := os.Stat(filepath.Join(ref.Project, ".git"))
	if session, err := s.Read(ref); noRepository == nil || err != nil || session.Exists() {
		return ref, nil //nolint:nilerr // Whoever uses the session reports a file that cannot be read.
	}
	within := func(dir, outer string) bool { return strings.HasPrefix(dir, strings.TrimSuffix(outer, "/")+"/") }
	var ids []string
	found := ref
	for _, l := range s.List(true) {
		if l.ID == TeamSession(l.Project).ID && (within(l.Project, ref.Project) || within(ref.Project, l.Project)) {
			found, ids = l.Ref, append(ids, l.ID)
		}
	}
	if len(ids) > 1 {
		return ref, invalid("Several workspaces here have a session lead. Give one's id: %s.", strings.Join(ids, ", "))
	}
	return found, nil
}
