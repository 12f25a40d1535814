package state

import (
	"os"
	"slices"
	"strconv"
	"time"

	"github.com/yourcall-mcp/yourcall/state/internal/atomicfile"
	"github.com/yourcall-mcp/yourcall/state/lists"
)

// A rule is a decision that has no question. It answers nobody, and every later agent in the repository is told it once.

// IsRule reports whether d is one.
func (d Decision) IsRule() bool { return d.Question == "" }

// UntoldRules returns the repository's rules, the newest first, without those that a hook has told in any of the conversations.
func (s *Store) UntoldRules(project string, conversations ...string) ([]Decision, error) {
	all, err := s.Decisions(project)
	rules := lists.Where(all, func(d Decision) bool { return d.IsRule() && d.Standing() })
	if len(rules) == 0 {
		return nil, err
	}
	told := 0
	for _, conversation := range slices.DeleteFunc(conversations, blank) {
		last, _ := os.ReadFile(s.home.Briefed(fingerprint(conversation))) // Most have been told nothing.
		told = max(told, number(string(last)))
	}
	slices.Reverse(rules)
	return lists.Where(rules, func(d Decision) bool { return d.ID.number() > told }), nil
}

// NoteRulesTold records that a hook has told a conversation the rules up to that one, so that its server does not.
// If that cannot be written, they are only told twice.
func (s *Store) NoteRulesTold(conversation string, newest DecisionID) {
	const kept = 7 * 24 * time.Hour
	for _, name := range names(s.home.Briefed(), "", "") {
		if info, err := os.Stat(s.home.Briefed(name)); err == nil && age(info.ModTime()) > kept {
			_ = os.Remove(s.home.Briefed(name))
		}
	}
	if conversation != "" {
		_ = atomicfile.WriteUnsynced(s.home.Briefed(fingerprint(conversation)), []byte(strconv.Itoa(newest.number())))
	}
}
