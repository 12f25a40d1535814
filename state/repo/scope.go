package repo

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/yourcall-mcp/yourcall/state/internal/refusal"
	"github.com/yourcall-mcp/yourcall/state/text"
)

// The changes that have a word of their own.
const (
	Uncommitted = "uncommitted"
	Staged      = "staged"
	OnBranch    = "branch"
	// LastTurn is not for [Resolve], since git does not know it.
	LastTurn = "turn"
)

// Specs lists for a person the ways to name changes.
const Specs = "uncommitted, staged, branch, turn, a commit or A..B"

// Side is where the newer version of the files lies.
type Side int

// The sides.
const (
	OnDisk Side = iota
	InIndex
	InCommit
)

// Start is what a review began from.
type Start struct {
	// Commit is the empty tree if there was no commit yet.
	Commit string
	Branch string
}

// Span is the changes from one commit to another.
type Span struct{ From, To string }

// Scope is what a name for some changes means at one moment.
type Scope struct {
	// Root is the work tree that paths start from.
	Root string
	// Title is a few words, such as "Uncommitted changes". Since is the branch that a branch is compared with.
	Title, Since string
	// The files are compared with the base, which is Start with the changes of Upstream applied in order.
	Start    Start
	Upstream []Span
	Side     Side
	// Tip is the commit that the newer files are in or on, or the empty tree.
	Tip string
	// Merging is the commit that is being merged into Tip, if that is not finished.
	Merging string
	// Paths, if there are any, limit the changes. They are from [Pathspecs].
	Paths []string
	// Until, if set, is when reading the scope gives up.
	Until time.Time

	spec string
	// unborn is set if there is no commit yet.
	unborn bool
}

// Resolve says what spec means in the repository that dir is in. It is one of:
//
//   - uncommitted: the work tree against HEAD
//   - staged: the index against HEAD
//   - branch: the work tree against the commit at which HEAD left its nearest base
//   - a commit, against its first parent
//   - A..B, or A...B for B against the commit at which it left A
func Resolve(dir, spec string) (Scope, error) {
	s := Scope{Root: workTree(dir), spec: spec}
	var err error
	switch {
	case s.Root == "" || jjWorkspace(dir) != "":
		return Scope{}, noRepository(dir)
	case spec == "":
		return Scope{}, refusal.New(refusal.ErrInvalid, "No changes are named. Give %s.", Specs)
	case spec == Uncommitted:
		err = s.head("Uncommitted changes", OnDisk)
	case spec == Staged:
		err = s.head("Staged changes", InIndex)
	case spec == OnBranch:
		err = s.branch()
	case strings.Contains(spec, ".."):
		err = s.between()
	default:
		err = s.commit()
	}
	s.Start.Branch = Branch(s.Root)
	return s, explained(s.Root, err)
}

func (s Scope) query(args ...string) gitCommand {
	c := query(s.Root, args...)
	c.until = s.Until
	return c
}

func (s *Scope) head(title string, side Side) (err error) {
	s.Title, s.Side = title, side
	s.Tip, err = commitHash(s.Root, "HEAD")
	if s.unborn = errors.Is(err, refusal.ErrNotFound); s.unborn {
		s.Tip, err = emptyTree(s.Root)
	}
	s.Start.Commit, s.Merging = s.Tip, merging(s.Root)
	return err
}

func (s *Scope) branch() error {
	if err := s.head("Changes before the first commit", OnDisk); err != nil || s.unborn {
		return err
	}
	all, err := readBranches(s.Root)
	if err != nil {
		return err
	}
	current := text.Clip(cmp.Or(shortName(all.current), "HEAD"))
	base, err := all.nearestBase(s.Merging)
	if err != nil || base == "" {
		s.Title = "Uncommitted changes on " + current
		return err
	}
	s.Since = text.OneLine(shortName(base))
	s.Title = fmt.Sprintf("Changes on %s since %s", current, text.Clip(s.Since))
	s.Start.Commit, err = mergeBase(s.Root, base, "HEAD", cmp.Or(s.Merging, s.Tip))
	return err
}

func (s *Scope) commit() error {
	root, hash, err := ResolveCommit(s.spec, s.Root)
	if errors.Is(err, refusal.ErrNotFound) {
		return refusal.New(refusal.ErrNotFound, "The repository has no commit %q. Give %s.", text.Clip(s.spec), Specs)
	}
	if err != nil {
		return err
	}
	s.Root, s.Tip, s.Side = root, hash, InCommit
	title, err := query(root, "log", "-1", "--no-color", "--abbrev=7", "--format=%h %s").line(hash)
	if err != nil {
		return err
	}
	s.Title = text.OneLine(title)
	if s.Start.Commit, err = firstParent(root, hash); err == nil && !hasTree(root, s.Start.Commit) {
		return refusal.New(refusal.ErrNotFound,
			"What came before %s is not in this shallow clone. Run `git fetch --deepen=1`.", text.Clip(s.spec))
	}
	return err
}

// ends returns the two names of a range, and whether it starts where the second left the first.
func (s *Scope) ends() (first, second string, sinceFork bool) {
	first, second, _ = strings.Cut(s.spec, "..")
	second, sinceFork = strings.CutPrefix(second, ".")
	return cmp.Or(strings.TrimSpace(first), "HEAD"), cmp.Or(strings.TrimSpace(second), "HEAD"), sinceFork
}

func (s *Scope) between() (err error) {
	s.Title, s.Side = text.OneLine(s.spec), InCommit
	first, second, sinceFork := s.ends()
	if s.Start.Commit, err = commitHash(s.Root, first); err != nil {
		return err
	}
	if s.Tip, err = commitHash(s.Root, second); err == nil && sinceFork {
		s.Start.Commit, err = mergeBase(s.Root, s.Start.Commit, s.Tip)
	}
	return err
}

// hasTree reports whether the files of a commit, or of the empty tree, can be listed.
func hasTree(root, hash string) bool {
	_, err := query(root, "cat-file", "-e", hash+"^{tree}").run()
	return err == nil
}
