package repo

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/yourcall-mcp/yourcall/state/diff"
	"github.com/yourcall-mcp/yourcall/state/internal/refusal"
	"github.com/yourcall-mcp/yourcall/state/text"
)

// MaxDiff is the most bytes of a patch that can be reviewed.
const MaxDiff = 16 << 20

// Patch is changes to review.
type Patch struct {
	// Text is as git prints it, with the files' own bytes, which need not be UTF-8. It has 2,000
	// lines of context, since it is all that views have, or 3 if it would otherwise be over MaxDiff.
	Text string
	// Root is the work tree that its paths start from.
	Root string
	// Base is the commit that uncommitted or staged changes are made on, if there is one.
	Base string
	// Title is a few words, such as "Uncommitted changes".
	Title string
	// LeftOut has a line for each thing whose content Text lacks, as "logo.png: binary".
	LeftOut []string
}

// Diff returns changes in the repository that dir is in, and writes nothing there. The spec is one of:
//
//   - uncommitted: the work tree against HEAD, with the untracked files that git does not ignore
//   - staged: the index against HEAD
//   - branch: like uncommitted, but against the commit at which HEAD left the default branch
//   - a commit, against its first parent
//   - A..B, or A...B for B against the commit at which it left A
//
// It is an ErrNotFound if there is nothing to review.
func Diff(dir, spec string) (Patch, error) {
	root, err := reviewedTree(dir)
	if err != nil {
		return Patch{}, err
	}
	spec = strings.TrimSpace(spec)
	p := Patch{Root: root}
	switch keyword := strings.ToLower(spec); {
	case keyword == "":
		return Patch{}, refusal.New(refusal.ErrInvalid, "No changes are named. Give %s.", specs)
	case keyword == "uncommitted":
		err = p.readUncommitted()
	case keyword == "staged":
		err = p.readStaged()
	case keyword == "branch":
		err = p.readBranch()
	case strings.Contains(spec, ".."):
		err = p.readRange(spec)
	default:
		err = p.readCommit(spec)
	}
	switch {
	case errors.Is(err, errOutputCut):
		return Patch{}, refusal.New(refusal.ErrTooLarge,
			"The diff is over %d MiB, the most that can be reviewed. Stage a part of it and give staged, or give one commit.",
			MaxDiff>>20)
	case err != nil:
		return Patch{}, explained(p.Root, err)
	case p.Text == "":
		return Patch{}, p.nothingToReview()
	}
	p.listFilesWithoutLines()
	slices.Sort(p.LeftOut)
	return p, nil
}

const specs = "uncommitted, staged, branch, a commit or A..B"

func (p *Patch) nothingToReview() error {
	const mostNamed = 5
	state := "is empty"
	if len(p.LeftOut) > 0 {
		named := p.LeftOut[:min(len(p.LeftOut), mostNamed)]
		state = fmt.Sprintf("has only what cannot be shown (%s)", strings.Join(named, "; "))
	}
	return refusal.New(refusal.ErrNotFound,
		"There is nothing to review: the diff %q %s. Give whichever of %s has the changes.", p.Title, state, specs)
}

func (p *Patch) readUncommitted() error {
	p.Title = "Uncommitted changes"
	return p.readWorkTree(func() (string, error) {
		head, err := commitHash(p.Root, "HEAD")
		if errors.Is(err, refusal.ErrNotFound) {
			return emptyTree(p.Root)
		}
		p.Base = head
		return head, err
	})
}

func (p *Patch) readBranch() error {
	return p.readWorkTree(func() (string, error) {
		if _, err := commitHash(p.Root, "HEAD"); errors.Is(err, refusal.ErrNotFound) {
			p.Title = "Changes before the first commit"
			return emptyTree(p.Root)
		}
		name, refs, err := defaultBranch(p.Root)
		if err != nil {
			return "", err
		}
		switch current := Branch(p.Root); current {
		case name, "":
			p.Title = "Changes on this branch"
		default:
			p.Title = fmt.Sprintf("Changes on %s since %s", text.Clip(current), text.Clip(name))
		}
		return mergeBase(p.Root, append([]string{"HEAD"}, refs...)...)
	})
}

func (p *Patch) readStaged() error {
	p.Title = "Staged changes"
	s, err := newScratch(p.Root)
	if err != nil {
		return err
	}
	defer s.remove()

	var conflicts string
	var listErr error
	var listing sync.WaitGroup
	listing.Go(func() { p.Base, _ = commitHash(p.Root, "HEAD") }) // There may be no commit yet.
	listing.Go(func() { conflicts, listErr = s.query("diff", "--cached", "--diff-filter=U", "--name-only", "-z").run() })
	// The index has no one version of an unmerged file, and git would print a remark in its place.
	err = p.readText(s.query("--cached", "--diff-filter=u"))
	listing.Wait()
	for _, path := range splitNames(conflicts) {
		p.leaveOut(path, "in conflict, so nothing of it is staged")
	}
	return cmp.Or(listErr, err)
}

func (p *Patch) readCommit(name string) error {
	root, hash, err := ResolveCommit(name, p.Root)
	if errors.Is(err, refusal.ErrNotFound) {
		return refusal.New(refusal.ErrNotFound, "The repository has no commit %q. Give %s.", text.Clip(name), specs)
	}
	if err != nil {
		return err
	}
	p.Root = root
	title, err := query(root, "log", "-1", "--no-color", "--abbrev=7", "--format=%h %s").line(hash)
	if err != nil {
		return err
	}
	p.Title = text.OneLine(title)
	parent, err := firstParent(root, hash)
	if err != nil {
		return err
	}
	err = p.readBetween(parent, hash)
	if _, refused := errors.AsType[gitRefusal](err); refused {
		return refusal.New(refusal.ErrNotFound, "What came before %s cannot be read (%v). "+
			"In a shallow or partial clone, fetch more of the history.", text.Clip(name), err)
	}
	return err
}

func (p *Patch) readRange(spec string) error {
	p.Title = text.OneLine(spec)
	first, second, _ := strings.Cut(spec, "..")
	second, sinceFork := strings.CutPrefix(second, ".")
	from, err := commitHash(p.Root, cmp.Or(strings.TrimSpace(first), "HEAD"))
	if err != nil {
		return err
	}
	to, err := commitHash(p.Root, cmp.Or(strings.TrimSpace(second), "HEAD"))
	if err != nil {
		return err
	}
	if sinceFork {
		if from, err = mergeBase(p.Root, from, to); err != nil {
			return err
		}
	}
	return p.readBetween(from, to)
}

func (p *Patch) readBetween(from, to string) error {
	s, err := newScratch(p.Root)
	if err != nil {
		return err
	}
	defer s.remove()
	return p.readText(s.query(), from, to)
}

// readText runs git diff, with the command's args as further options, and with as much context as fits.
func (p *Patch) readText(c gitCommand, revisions ...string) (err error) {
	options := c.args
	c.revisions = revisions
	c.maxBytes = MaxDiff
	for _, context := range []string{"--unified=2000", "--unified=3"} {
		c.args = slices.Concat([]string{"diff"}, patchOptions, options, []string{context})
		p.Text, err = c.run()
		if !errors.Is(err, errOutputCut) {
			break
		}
	}
	return err
}

// listFilesWithoutLines notes the files that the text only names. It parses just the headers, a small part of it.
func (p *Patch) listFilesWithoutLines() {
	const start = "diff --git "
	for section := range strings.SplitSeq(strings.TrimPrefix(p.Text, start), "\n"+start) {
		header, _, _ := strings.Cut(section, "\n@@ ")
		switch f := diff.Parse(start + header).Files[0]; {
		case f.Binary:
			p.leaveOut(f.Path(), "binary")
		case f.Submodule:
			p.leaveOut(f.Path(), "a submodule, whose files are in its own repository")
		}
	}
}

func (p *Patch) leaveOut(path, why string) {
	p.LeftOut = append(p.LeftOut, text.OneLine(path)+": "+why)
}
