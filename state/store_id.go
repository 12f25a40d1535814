package state

import (
	"crypto/sha256"
	"encoding/hex"
	"path/filepath"
	"strings"
)

// sessionID is the same for the same project and name, which keeps URLs stable.
// With no name it also names the project's own files.
func sessionID(project, name string) string {
	sum := sha256.Sum256([]byte(project + "\x00" + strings.ToLower(name)))
	id := idPrefix(project)
	if s := slug(name); s != "" {
		id += s + "-"
	}
	return id + hex.EncodeToString(sum[:3])
}

// idPrefix starts the id of every session of a project.
func idPrefix(project string) string {
	if s := slug(filepath.Base(project)); s != "" {
		return s + "-"
	}
	return "project-"
}

func slug(s string) string {
	s = strings.Join(strings.FieldsFunc(strings.ToLower(s), func(r rune) bool { return !idRune(r) }), "-")
	return strings.TrimRight(s[:min(len(s), 40)], "-")
}

func idRune(r rune) bool { return 'a' <= r && r <= 'z' || '0' <= r && r <= '9' }

// safeID reports whether id can be a file's name without leading anywhere else.
func safeID(id string) bool {
	return id != "" && len(id) <= 100 && !strings.ContainsFunc(id, func(r rune) bool { return !idRune(r) && r != '-' })
}
