package state

import (
	"crypto/rand"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
)

// ThreadID is a thread's id within its session, such as T7.
type ThreadID string

// OptionID is an option's id, such as T7.2.
type OptionID string

func threadID(n int) ThreadID { return ThreadID("T" + strconv.Itoa(n)) }

// Number returns the 7 of T7.
func (id ThreadID) Number() int { return number(strings.TrimPrefix(string(id), "T")) }

// Option returns the id of the thread's nth option, counted from 1.
func (id ThreadID) Option(n int) OptionID { return OptionID(string(id) + "." + strconv.Itoa(n)) }

// Thread returns the T7 of T7.2.
func (id OptionID) Thread() ThreadID {
	thread, _, _ := strings.Cut(string(id), ".")
	return ThreadID(thread)
}

// ParseThreadID reads T7, t7 or 7.
func ParseThreadID(s string) (ThreadID, error) {
	n := number(strings.TrimPrefix(strings.ToUpper(strings.TrimSpace(s)), "T"))
	if n == 0 {
		return "", invalid("%q is not a thread's id. An id looks like T7.", clip(s))
	}
	return threadID(n), nil
}

// ParseOptionID reads T7.2, t7.2 or 7.2.
func ParseOptionID(s string) (OptionID, error) {
	thread, option, _ := strings.Cut(strings.TrimSpace(s), ".")
	id, err := ParseThreadID(thread)
	if err != nil || number(option) == 0 {
		return "", invalid("%q is not an option's id. An id looks like T7.2.", clip(s))
	}
	return id.Option(number(option)), nil
}

// maxNumber is the highest that a file may count to. It leaves room below what an id can spell.
const maxNumber = 1 << 30

// number returns the positive number that s spells, or 0.
func number(s string) int {
	n, err := strconv.ParseUint(s, 10, 31)
	if err != nil {
		return 0
	}
	return int(n)
}

// randomID returns n lower-case letters and digits, 5 random bits each; n is at most 26.
func randomID(n int) string { return strings.ToLower(rand.Text()[:n]) }

// idList names threads in few characters: "T1, T2, T5-T30".
func idList(threads []*Thread) string {
	const most = 30
	var parts []string
	for i := 0; i < len(threads); i++ {
		if len(parts) == most {
			return fmt.Sprintf("%s and %d more", strings.Join(parts, ", "), len(threads)-i)
		}
		end := i
		for end+1 < len(threads) && threads[end+1].ID.Number() == threads[end].ID.Number()+1 {
			end++
		}
		if end-i < 5 {
			parts = append(parts, string(threads[i].ID))
			continue
		}
		parts = append(parts, string(threads[i].ID+"-"+threads[end].ID))
		i = end
	}
	return strings.Join(parts, ", ")
}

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
