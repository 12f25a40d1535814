package repo

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/yourcall-mcp/yourcall/state/internal/refusal"
)

// scratch takes, in a temporary directory, what git would otherwise write in a repository.
type scratch struct {
	root string
	// dir is made on first use.
	dir                   string
	settings, environment []string
	hasIndex              bool
}

func newScratch(root string) (*scratch, error) {
	s := &scratch{root: root}
	if err := cmp.Or(s.divertLFS(), s.divertObjects()); err != nil {
		s.remove()
		return nil, noScratch(err)
	}
	return s, nil
}

func noScratch(err error) error {
	return refusal.New(refusal.ErrRefused,
		"The diff needs a temporary directory (%v). Set TMPDIR to one that can be written.", err)
}

func (s *scratch) remove() { os.RemoveAll(s.dir) }

// query returns a command that uses the scratch directory.
func (s *scratch) query(args ...string) gitCommand {
	c := query(s.root, args...)
	c.settings = s.settings
	c.environment = s.environment
	return c
}

// path is absolute, since git runs in another directory.
func (s *scratch) path(name string) (string, error) {
	if s.dir == "" {
		dir, err := os.MkdirTemp("", "yourcall-diff-")
		if err != nil {
			return "", err
		}
		s.dir = dir
	}
	return filepath.Abs(filepath.Join(s.dir, name))
}

// divertLFS is for the filter of Git LFS, which stores each changed file that git reads through it.
func (s *scratch) divertLFS() error {
	if _, err := os.Stat(filepath.Join(commonDir(s.root), "lfs")); err != nil {
		return nil
	}
	storage, err := s.path("lfs")
	s.settings = append(s.settings, "lfs.storage="+storage)
	return err
}

// divertObjects is for a sparse checkout, where git may store trees when it only reads the index.
func (s *scratch) divertObjects() error {
	if _, err := os.Stat(filepath.Join(gitDir(s.root), "info", "sparse-checkout")); err != nil {
		return nil
	}
	objects, err := s.path("objects")
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Join(objects, "info"), 0o700); err != nil {
		return err
	}
	s.environment = append(s.environment, "GIT_OBJECT_DIRECTORY="+objects)
	existing := filepath.Join(commonDir(s.root), "objects")
	return os.WriteFile(filepath.Join(objects, "info", "alternates"), []byte(existing+"\n"), 0o600)
}

// track enters files in the index. Each gets the hash of the base, since it needs some object's:
// with no size or time recorded it counts as modified, so git takes its content and mode from the disk.
func (s *scratch) track(paths []string, base string) error {
	return s.updateIndex(paths, "100644 "+base+"\t", "--index-info")
}

func (s *scratch) assumeUnchanged(paths []string) error {
	return s.updateIndex(paths, "", "--assume-unchanged", "--stdin")
}

// updateIndex changes a copy of the index. Git gets a line for each path, which starts with prefix.
func (s *scratch) updateIndex(paths []string, prefix string, options ...string) error {
	if len(paths) == 0 {
		return nil
	}
	if !s.hasIndex {
		if err := s.copyIndex(); err != nil {
			return noScratch(err)
		}
	}
	c := s.query(append([]string{"update-index", "-z"}, options...)...)
	c.input = prefix + strings.Join(paths, "\x00"+prefix) + "\x00"
	_, err := c.run()
	return err
}

func (s *scratch) copyIndex() error {
	copied, err := s.path("index")
	if err != nil {
		return err
	}
	s.hasIndex = true
	s.environment = append(s.environment, "GIT_INDEX_FILE="+copied)
	// A write to the copy must not put a shared index in the repository, start a hook, or mark files as unchanged.
	s.settings = append(s.settings, "core.splitIndex=false", "core.hooksPath="+os.DevNull, "core.ignoreStat=false")
	// Git would silently drop a name such as git~1, which is unsafe only to check out. The copy never is.
	s.settings = append(s.settings, "core.protectNTFS=false")

	original := filepath.Join(gitDir(s.root), "index")
	info, err := os.Stat(original)
	if errors.Is(err, fs.ErrNotExist) {
		return nil // Nothing has been added yet.
	}
	content, readErr := os.ReadFile(original)
	if err := cmp.Or(err, readErr); err != nil {
		return err
	}
	if err := os.WriteFile(copied, content, 0o600); err != nil {
		return err
	}
	// By the index's time, git knows to distrust the entries that are as recent.
	return os.Chtimes(copied, info.ModTime(), info.ModTime())
}
