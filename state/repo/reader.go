package repo

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"

	"github.com/yourcall-mcp/yourcall/state/internal/refusal"
)

// Reader lists and reads the files of a [Scope]. What git would write in the repository
// meanwhile goes to a temporary directory, which [Reader.Close] removes.
type Reader struct {
	Scope
	// dir is made on first use.
	dir                   string
	settings, environment []string
	// indexes counts those that were made to match paths.
	indexes int
}

// Open returns a reader, which must be closed.
func Open(s Scope) (*Reader, error) {
	r := &Reader{Scope: s}
	// A change that keeps a file's size and time of modification still shows in these.
	r.settings = []string{"core.trustCtime=true", "core.checkStat=default"}
	err := r.divertLFS()
	// In a sparse checkout, git may store trees when it only reads the index.
	if exists(gitDir(s.Root), "info", "sparse-checkout") {
		err = cmp.Or(err, r.divertObjects())
	}
	if err != nil {
		r.Close()
		return nil, err
	}
	return r, nil
}

// Close removes the temporary directory.
func (r *Reader) Close() { os.RemoveAll(r.dir) }

func noScratch(err error) error {
	return refusal.New(refusal.ErrRefused,
		"The diff needs a temporary directory (%v). Set TMPDIR to one that can be written.", err)
}

func (r *Reader) query(args ...string) gitCommand {
	c := r.Scope.query(args...)
	c.settings = r.settings
	c.environment = r.environment
	c.maxBytes = 1 << 30
	return c
}

// scratch returns a path in the temporary directory. It is absolute, since git runs in another.
func (r *Reader) scratch(name string) (string, error) {
	if r.dir == "" {
		dir, err := os.MkdirTemp("", "yourcall-diff-")
		if err != nil {
			return "", noScratch(err)
		}
		r.dir = dir
	}
	return filepath.Abs(filepath.Join(r.dir, name))
}

// scratchIndex returns a way to run git on an index of that name in the temporary directory.
func (r *Reader) scratchIndex(name string) (run func(input string, args ...string) (string, error), err error) {
	index, err := r.scratch(name)
	return func(input string, args ...string) (string, error) {
		c := r.query(args...)
		c.input = input
		c.environment = append(slices.Clip(c.environment), "GIT_INDEX_FILE="+index)
		// This index must not put a shared one in the repository, or drop a name such as git~1.
		c.settings = append(slices.Clip(c.settings), "core.splitIndex=false", "core.ignoreStat=false", "core.sparseCheckout=false", "core.protectNTFS=false")
		return c.run()
	}, err
}

// divertLFS is for the filter of Git LFS, which stores each changed file that git reads through it.
func (r *Reader) divertLFS() error {
	if !exists(CommonDir(r.Root), "lfs") {
		return nil
	}
	storage, err := r.scratch("lfs")
	r.settings = append(r.settings, "lfs.storage="+storage)
	return err
}

func (r *Reader) divertObjects() error {
	objects, err := r.scratch("objects")
	if err != nil || exists(objects) {
		return err
	}
	info, existing := filepath.Join(objects, "info"), filepath.Join(CommonDir(r.Root), "objects")
	if err := cmp.Or(os.MkdirAll(info, 0o700), os.WriteFile(filepath.Join(info, "alternates"), []byte(existing+"\n"), 0o600)); err != nil {
		return noScratch(err)
	}
	r.environment = append(r.environment, "GIT_OBJECT_DIRECTORY="+objects)
	return nil
}
