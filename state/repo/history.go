package repo

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/yourcall-mcp/yourcall/state/text"
)

// The most commits that are listed, and the most characters of each one's message.
const (
	maxCommits = 100
	maxMessage = 2000
)

// Commit is one of those that some changes were made in.
type Commit struct {
	Hash, Author, Subject, Body string
	At                          time.Time
}

// Commits returns, oldest first, the latest commits of a branch or a range, or the one that the scope is, and counts the earlier ones.
// Upstream's are not among them, nor those that change nothing in the scope's paths.
func (s Scope) Commits() (commits []Commit, earlier int, err error) {
	revisions := []string{s.Tip, "^" + s.Start.Commit}
	for _, span := range s.Upstream {
		revisions = append(revisions, "^"+span.To)
	}
	switch {
	case s.spec == Uncommitted, s.spec == Staged, s.unborn, s.Tip == s.Start.Commit:
		return nil, 0, nil
	case s.spec != OnBranch && !strings.Contains(s.spec, ".."):
		revisions = []string{"--no-walk", s.Tip}
	default:
		revisions = slices.Concat(revisions, []string{"--"}, s.Paths)
	}
	// All the revisions are hashes that git gave.
	list := func(options ...string) (string, error) {
		return s.query(slices.Concat([]string{"--no-literal-pathspecs", "rev-list", "--topo-order", "--full-history"}, options, revisions)...).run()
	}
	out, err := list("--max-count="+strconv.Itoa(maxCommits), "--format=%x00%an%x00%at%x00%s%x00%b%x00")
	for parts := strings.Split(out, "\x00"); len(parts) > 5; parts = parts[5:] {
		seconds, _ := strconv.ParseInt(parts[2], 10, 64) // Git prints a number.
		commits = append(commits, Commit{
			Hash:   strings.TrimPrefix(strings.TrimSpace(parts[0]), "commit "),
			Author: text.Clip(text.Escape(parts[1])), At: time.Unix(min(seconds, 1<<37), 0).UTC(),
			Subject: text.Cut(text.OneLine(text.Escape(parts[3])), maxMessage), Body: text.Cut(strings.TrimSpace(text.Escape(parts[4])), maxMessage),
		})
	}
	if len(commits) == maxCommits && err == nil {
		out, err = list("--count")
		earlier, _ = strconv.Atoi(strings.TrimSpace(out))
		earlier -= maxCommits
	}
	slices.Reverse(commits)
	return commits, earlier, explained(s.Root, err)
}
