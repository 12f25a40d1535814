package state

import (
	"path/filepath"
	"strings"
)

// sessionID is the same for the same project and name, which keeps URLs stable.
// With no name it also names the project's own files.
func sessionID(project, name string) string {
	id := idPrefix(project)
	if s := Slug(name); s != "" {
		id += s + "-"
	}
	return id + hash(project+"\x00"+strings.ToLower(name), 3)
}

// ProjectLock names a lock that each project has of its own.
func ProjectLock(name, project string) string { return name + "." + sessionID(asStored(project), "") }

// idPrefix starts the id of every session of a project.
func idPrefix(project string) string {
	if s := Slug(filepath.Base(project)); s != "" {
		return s + "-"
	}
	return "project-"
}

// Slug returns a text as a part of an id or of a file's name.
func Slug(s string) string {
	s = strings.Join(strings.FieldsFunc(strings.ToLower(s), func(r rune) bool { return !idRune(r) }), "-")
	return strings.TrimRight(s[:min(len(s), 40)], "-")
}

func idRune(r rune) bool { return 'a' <= r && r <= 'z' || '0' <= r && r <= '9' }

// safeID reports whether id can be a file's name without leading anywhere else.
func safeID(id string) bool {
	return id != "" && len(id) <= 100 && !strings.ContainsFunc(id, func(r rune) bool { return !idRune(r) && r != '-' })
}
