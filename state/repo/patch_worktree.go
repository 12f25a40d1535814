package repo

import (
	"cmp"
	"errors"
	"path/filepath"
	"sync"
)

// readWorkTree compares the work tree with the commit that findBase returns.
//
// Untracked files are entered in a copy of the index. One git diff then treats them like any
// other: it follows their attributes, and sees a file that was moved without git mv as renamed.
func (p *Patch) readWorkTree(findBase func() (string, error)) error {
	s, err := newScratch(p.Root)
	if err != nil {
		return err
	}
	defer s.remove()

	var untracked []string
	var listErr error
	var listing sync.WaitGroup
	listing.Go(func() { untracked, listErr = p.chooseUntracked(s) })
	base, err := findBase()
	listing.Wait()
	if err := cmp.Or(listErr, err); err != nil {
		return err
	}

	if err := s.track(untracked, base); err != nil {
		return err
	}
	err = p.readText(s.query(), base)
	if _, refused := errors.AsType[gitRefusal](err); !refused {
		return err
	}
	// Git gives up on the whole diff at a tracked file that it cannot read.
	if err := s.assumeUnchanged(p.unreadableChanges(s, base)); err != nil {
		return err
	}
	return p.readText(s.query(), base)
}

// unreadableChanges leaves out the changed files that cannot be read, and returns them.
func (p *Patch) unreadableChanges(s *scratch, base string) []string {
	// If this fails too, the cause is another, and the next diff gives it.
	changed, _ := s.query("diff", "--name-only", "-z", "--no-renames", "--diff-filter=d").line(base)
	var paths []string
	for _, path := range splitNames(changed) {
		if _, err := textSize(filepath.Join(p.Root, path)); err != nil {
			p.leaveOut(path, "cannot be read")
			paths = append(paths, path)
		}
	}
	return paths
}
