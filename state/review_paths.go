package state

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/yourcall-mcp/yourcall/state/repo"
	"github.com/yourcall-mcp/yourcall/state/text"
)

// Commit is one of those that a reviewed branch or range is made of.
type Commit struct {
	Hash    string    `json:"hash"`
	Author  string    `json:"author,omitempty"`
	At      time.Time `json:"at,omitzero"`
	Subject string    `json:"subject,omitempty"`
	Body    string    `json:"body,omitempty"`

	unknown
}

// Short is the start of the commit's hash.
func (c Commit) Short() string { return c.Hash[:min(len(c.Hash), 7)] }

// OpensCommits reports whether each of the review's commits can be reviewed by itself. A review of one commit only has its message.
func (r Review) OpensCommits() bool {
	return len(r.Commits) > 0 && (r.Diff == repo.OnBranch || strings.Contains(r.Diff, ".."))
}

func (r *Review) readCommits(scope repo.Scope) error {
	commits, earlier, err := scope.Commits()
	r.Commits = mapped(commits, func(c repo.Commit) Commit {
		return Commit{Hash: c.Hash, Author: c.Author, At: c.At, Subject: c.Subject, Body: c.Body}
	})
	r.EarlierCommits = earlier
	return err
}

// ReadCommit reads one of the commits that t lists, for a [StartReview] in that session.
// The new review has the paths of t, and its feedback goes to the same agent.
func (s *Store) ReadCommit(ref Ref, t *Thread, hash string) (*Subject, error) {
	if !t.Review.OpensCommits() || !slices.ContainsFunc(t.Review.Commits, func(c Commit) bool { return c.Hash == hash }) {
		return nil, notFound("%s no longer lists that commit.", t.ID)
	}
	session, err := s.Read(ref)
	if err != nil {
		return nil, err
	}
	reviewOf := func(subject *Subject) *Thread { return s.startedOn(session, subject) }
	subject, err := s.Texts.readDiff(ref.Project, cmp.Or(t.Review.Root, ref.Project), hash, t.Review.Paths, reviewOf)
	if err == nil {
		subject.agent = Presence{ID: t.Asker}
	}
	return subject, err
}

// PathWords are the review's paths as one would type them, or "".
func (r Review) PathWords() string { return strings.Join(mapped(r.Paths, text.ShellWord), " ") }

// Limit says which paths the review is limited to, and how many changed files lie outside them. It is "" for a review of all.
func (r Review) Limit() string {
	switch {
	case len(r.Paths) == 0:
		return ""
	case r.Outside == 0:
		return "only " + r.PathWords() + ", with no changed file outside"
	}
	return "only " + r.PathWords() + ", with " + text.Count(r.Outside, "changed file") + " outside"
}

// pathspecs checks the paths that a person or an agent gave in dir, and spells them as a review keeps them.
func pathspecs(dir string, given []string) ([]string, error) {
	if len(given) > maxList {
		return nil, tooLarge("A review has at most %d paths. Give directories or patterns.", maxList)
	}
	if slices.ContainsFunc(given, func(path string) bool { return len(path) > 4096 }) {
		return nil, tooLarge("One of the paths is over 4,096 bytes.")
	}
	return repo.Pathspecs(dir, given)
}

// checkPaths refuses a path of a new review that matches nothing, since what was meant by it would go unseen.
func (s *Subject) checkPaths(project string) error {
	if len(s.review.Paths) == 0 {
		return nil
	}
	scope, err := s.review.pathScope(project)
	if err != nil {
		return err
	}
	unmatched, err := s.files.Unmatched(scope)
	if unmatched != "" && err == nil {
		return notFound("The path %s matches nothing: no file of the repository, and none of the changes.", clip(text.ShellWord(unmatched)))
	}
	return err
}

// pathScope is good only for matching the review's paths.
func (r Review) pathScope(project string) (repo.Scope, error) {
	scope, err := repo.Resolve(cmp.Or(r.Root, project), repo.Uncommitted)
	scope.Paths = r.Paths
	return scope, err
}

// limitTo narrows the files of a turn, which are not read from a scope.
func (s *Subject) limitTo(project string, paths []string) error {
	if s.review.Paths = paths; len(paths) == 0 {
		return nil
	}
	scope, err := s.review.pathScope(project)
	if err == nil {
		s.files, err = s.files.Limited(scope)
	}
	if err == nil {
		s.review.Outside = s.files.Outside
	}
	return err
}

var (
	pathsMark  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(^|\s)--(\s|$)`) })
	typedWord  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`('[^']*'|"[^"]*"|\\ |\S)+`) })
	quotedPart = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`'([^']*)'|"([^"]*)"|\\( )`) })
)

// cutPaths parts what was typed into a view's field at its --. The paths after that may be quoted as in a shell.
func cutPaths(typed string) (name string, paths []string) {
	parts := pathsMark().Split(typed, 2)
	if len(parts) < 2 {
		return typed, nil
	}
	return parts[0], mapped(typedWord().FindAllString(parts[1], -1), func(word string) string { return quotedPart().ReplaceAllString(word, "$1$2$3") })
}
