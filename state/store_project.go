package state

import (
	"encoding/hex"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"
)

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
	if lossy(r.Project) {
		for _, path := range pathsStoredAs(r.Project) {
			if sessionID(path, r.Name) == r.ID {
				return path
			}
		}
	}
	return r.Project
}

// pathsStoredAs returns the paths on disk that JSON turns into stored.
func pathsStoredAs(stored string) []string {
	parent := filepath.Dir(stored)
	if !lossy(stored) || parent == stored {
		return []string{stored}
	}
	var paths []string
	for _, dir := range pathsStoredAs(parent) {
		entries, _ := os.ReadDir(dir) // One that is gone holds nothing.
		for _, e := range entries {
			if asStored(e.Name()) == filepath.Base(stored) {
				paths = append(paths, filepath.Join(dir, e.Name()))
			}
		}
	}
	return paths
}
