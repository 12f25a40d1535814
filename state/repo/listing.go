package repo

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// The modes that git records.
const (
	Ordinary   = "100644"
	Executable = "100755"
	Symlink    = "120000"
	Submodule  = "160000"
)

// Entry is what git records for a path. The zero value is no file.
type Entry struct{ Mode, ID string }

// Exists reports whether it is a file.
func (e Entry) Exists() bool { return e.Mode != "" }

// Pair is a path's entry before and after.
type Pair struct{ Old, New Entry }

// Listing is what git knows of a scope's files without reading any.
type Listing struct {
	// Recorded has every file of the index or, for a commit, of that.
	Recorded Records
	// SinceStart has the paths that the scope's start has otherwise.
	SinceStart map[string]Pair
	// Conflicts are the paths of which the index has no one version.
	Conflicts map[string]bool

	// Staged has the paths that the last commit has otherwise than the index. It is not set for a commit.
	Staged map[string]Pair

	// The rest is set only for the files on disk.

	// Suspect are the recorded paths that may be otherwise on disk. Git was told to overlook some of them.
	Suspect []string
	// Skipped are those that need not be on disk, if the checkout is Sparse.
	Skipped map[string]bool
	Sparse  bool
	// Untracked are the files that git does not ignore. A repository among them ends in a slash.
	Untracked []string
	// Unreadable are the directories that git could not look into.
	Unreadable []string
	// IgnoresModes and IgnoresLinks are set where git does not trust the disk about those.
	IgnoresModes, IgnoresLinks bool
}

// List runs its commands side by side, since each mostly waits.
func (r *Reader) List() (*Listing, error) {
	l := &Listing{Conflicts: map[string]bool{}, Skipped: map[string]bool{}}
	var dirty string
	steps := []func() error{
		func() error { return r.listIndex(l) },
		func() (err error) { l.SinceStart, err = r.indexAgainst(r.Start.Commit); return err },
	}
	switch r.Side {
	case InCommit:
		steps = []func() error{
			func() error { return r.listCommit(l) },
			func() (err error) { l.SinceStart, err = r.Between(Span{r.Start.Commit, r.Tip}); return err },
		}
	case OnDisk:
		steps = append(steps,
			func() error { return r.listUntracked(l) },
			func() error { r.readSettings(l); return nil },
			func() (err error) {
				dirty, err = r.query("diff-files", "--name-only", "-z", "--ignore-submodules=all").run()
				return err
			},
		)
	}
	if r.Side != InCommit && r.Tip != r.Start.Commit {
		steps = append(steps, func() (err error) { l.Staged, err = r.indexAgainst(r.Tip); return err })
	}
	errs := make([]error, len(steps))
	var running sync.WaitGroup
	for i, step := range steps {
		running.Go(func() { errs[i] = step() })
	}
	running.Wait()
	if r.Tip == r.Start.Commit {
		l.Staged = l.SinceStart
	}
	l.Suspect = append(l.Suspect, splitNames(dirty)...)
	return l, explained(r.Root, cmp.Or(errs...))
}

func (r *Reader) listIndex(l *Listing) error {
	c := r.query("ls-files", "--stage", "-v", "-z")
	if index, err := os.Stat(filepath.Join(gitDir(r.Root), "index")); err == nil {
		c.expected = int(index.Size()) // Its entries are a little longer than their lines.
	}
	list, err := c.run()
	records := make([]record, 0, strings.Count(list, "\x00"))
	for path, field := range listed(list) {
		tag, entry, stage := rune(field[0][0]), Entry{field[1], field[2]}, field[3]
		if stage == "0" {
			records = append(records, record{path, entry})
		} else {
			l.Conflicts[path] = true
		}
		// A small letter marks what git assumes to be unchanged.
		if unicode.IsLower(tag) || tag == 'S' || stage != "0" {
			l.Suspect = append(l.Suspect, path)
		}
		if unicode.ToUpper(tag) == 'S' {
			l.Skipped[path] = true
		}
	}
	l.Recorded = newRecords(records)
	return err
}

func (r *Reader) listCommit(l *Listing) error {
	list, err := r.query("ls-tree", "-r", "-z", r.Tip).run()
	var records []record
	for path, field := range listed(list) {
		records = append(records, record{path, Entry{field[0], field[2]}})
	}
	l.Recorded = newRecords(records)
	return err
}

func (r *Reader) listUntracked(l *Listing) error {
	list, warnings, err := r.query("ls-files", "--others", "--exclude-standard", "-z").runWithWarnings()
	l.Untracked = splitNames(list)
	for warning := range strings.Lines(warnings) {
		if rest, found := strings.CutPrefix(warning, "warning: could not open directory '"); found {
			dir, _, _ := strings.Cut(rest, "': ")
			l.Unreadable = append(l.Unreadable, dir)
		}
	}
	return err
}

func (r *Reader) readSettings(l *Listing) {
	// Git fails if none is set. Of several values the last holds.
	list, _ := r.query("config", "--type=bool", "--get-regexp", `^core\.(filemode|symlinks|sparsecheckout)$`).run()
	set := map[string]string{}
	for line := range strings.Lines(list) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), " ")
		set[name] = value
	}
	l.IgnoresModes = set["core.filemode"] == "false"
	l.IgnoresLinks = set["core.symlinks"] == "false"
	l.Sparse = set["core.sparsecheckout"] == "true"
}

var rawOptions = []string{"--raw", "-z", "--no-abbrev", "--no-renames", "--ignore-submodules=none"}

func (r *Reader) indexAgainst(commit string) (map[string]Pair, error) {
	return r.differences("diff-index", "--cached", "--ita-visible-in-index", commit)
}

// Between returns the paths that differ between two commits.
func (r *Reader) Between(s Span) (map[string]Pair, error) {
	pairs, err := r.differences("diff-tree", "-r", s.From, s.To)
	return pairs, explained(r.Root, err)
}

// Intended returns the paths that `git add -N` has entered in the index without their content.
func (r *Reader) Intended() ([]string, error) {
	list, err := r.query("diff-files", "--name-only", "-z", "--diff-filter=A", "--ita-invisible-in-index").run()
	return splitNames(list), explained(r.Root, err)
}

func (r *Reader) differences(command string, args ...string) (map[string]Pair, error) {
	list, err := r.query(slices.Concat([]string{command}, rawOptions, args, []string{"--"})...).run()
	entry := func(mode, id string) Entry {
		if mode == "000000" {
			return Entry{}
		}
		return Entry{mode, id}
	}
	pairs := map[string]Pair{}
	for parts := splitNames(list); len(parts) >= 2; parts = parts[2:] {
		field := strings.Fields(strings.TrimPrefix(parts[0], ":"))
		pairs[parts[1]] = Pair{entry(field[0], field[2]), entry(field[1], field[3])}
	}
	return pairs, err
}
