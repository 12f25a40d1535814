package state

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/yourcall-mcp/yourcall/state/repo"
)

// An older home may have a project under its path as it was typed, and on a Mac that may not be how
// the disk spells it. A session's id follows from that spelling, so its sessions keep it. Its decisions
// and preferences join the project's as a worktree's do, since [Store.repositoryOf] gives the disk's spelling.

// sessionIn returns the project's session of that name, under whichever spelling it is stored.
// A new one is spelt like the project's others, so that they share their views and their agents.
func (s *Store) sessionIn(project, name string) Ref {
	under := func(spelling string) Ref { return Ref{ID: sessionID(spelling, name), Project: spelling, Name: name} }
	if s.stored(under(project)) {
		return under(project)
	}
	spellings := s.spellingsOf(project)
	for _, spelling := range spellings {
		if s.stored(under(spelling)) {
			return under(spelling)
		}
	}
	if len(spellings) == 0 || slices.Contains(spellings, project) {
		return under(project)
	}
	return under(spellings[0])
}

// stored reports whether a session has a file, even one that cannot be read.
func (s *Store) stored(ref Ref) bool {
	return slices.ContainsFunc([]string{s.home.Sessions(ref.ID + ".json"), s.home.Archive(ref.ID + ".json")}, func(path string) bool {
		_, err := os.Stat(path)
		return err == nil
	})
}

// spellingsOf returns, sorted, the spellings of a project's path that its sessions have.
func (s *Store) spellingsOf(project string) []string {
	// An id keeps the letter of an accent that is written apart from it, and drops one that is not.
	prefixes := []string{idPrefix(project), idPrefix(norm.NFC.String(project)), idPrefix(norm.NFD.String(project))}
	var found []string
	for _, dir := range []string{s.home.Sessions(), s.home.Archive()} {
		for _, name := range unsortedNames(dir) {
			ours := slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
			if ours && strings.HasSuffix(name, ".json") {
				found = append(found, projectNamedIn(filepath.Join(dir, name)))
			}
		}
	}
	slices.Sort(found)
	onDisk := repo.Spelling(project)
	return slices.DeleteFunc(slices.Compact(found), func(other string) bool { return repo.Spelling(other) != onDisk })
}

// unsortedNames is cheaper than [names] in a large home. A missing directory holds nothing.
func unsortedNames(dir string) []string {
	d, err := os.Open(dir)
	if err != nil {
		return nil
	}
	defer d.Close()
	all, _ := d.Readdirnames(-1)
	return all
}
