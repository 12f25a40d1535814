package state

import (
	"encoding/hex"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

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
	return exists(s.home.Sessions(ref.ID+".json")) || exists(s.home.Archive(ref.ID+".json"))
}

// spellingsOf returns, sorted, the spellings of a project's path that its sessions have.
func (s *Store) spellingsOf(project string) []string {
	// An id keeps the letter of an accent that is written apart from it, and drops one that is not.
	prefixes := slices.Compact([]string{idPrefix(project), idPrefix(norm.NFC.String(project)), idPrefix(norm.NFD.String(project))})
	var found []string
	for _, dir := range []string{s.home.Sessions(), s.home.Archive()} {
		for _, prefix := range prefixes {
			for _, id := range names(dir, prefix, ".json") {
				found = append(found, projectNamedIn(filepath.Join(dir, id+".json")))
			}
		}
	}
	slices.Sort(found)
	onDisk := repo.Spelling(project)
	return slices.DeleteFunc(slices.Compact(found), func(other string) bool { return repo.Spelling(other) != onDisk })
}

// A directory's name may be any bytes, but JSON puts U+FFFD for each byte that is not UTF-8.

// asStored returns a path as it comes back from JSON.
func asStored(path string) string { return string([]rune(path)) }

// storedAs reports whether stored is what JSON makes of path, which need not be UTF-8.
func storedAs(stored, path string) bool {
	return stored == path || slices.Equal([]rune(stored), []rune(path))
}

// lossy reports whether JSON changes a path, or may have changed it.
func lossy(path string) bool { return strings.ContainsRune(path, utf8.RuneError) }

// exactProject carries a project's path through a file under run/, if JSON cannot.
type exactProject struct {
	ProjectHex string `json:"project_hex,omitempty"`
}

func exactly(project string) exactProject {
	if utf8.ValidString(project) {
		return exactProject{}
	}
	return exactProject{hex.EncodeToString([]byte(project))}
}

// or returns the exact path, or else the one that JSON gave.
func (e exactProject) or(stored string) string {
	if path, err := hex.DecodeString(e.ProjectHex); err == nil && len(path) > 0 {
		return string(path)
	}
	return stored
}

// exactProject returns the directory that a stored session means. Its id is a
// hash of the path's own bytes, which tells that directory from any that reads alike.
func (r Ref) exactProject() string {
	if !lossy(r.Project) {
		return r.Project
	}
	pattern := strings.NewReplacer("\uFFFD", "?", "?", `\?`, "*", `\*`, "[", `\[`, `\`, `\\`).Replace(r.Project)
	alike, _ := filepath.Glob(pattern) // It is well formed.
	if i := slices.IndexFunc(alike, func(path string) bool { return sessionID(path, r.Name) == r.ID }); i >= 0 {
		return alike[i]
	}
	return r.Project
}
