package state

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/yourcall-mcp/yourcall/state/internal/atomicfile"
	"github.com/yourcall-mcp/yourcall/state/internal/liveness"
	"github.com/yourcall-mcp/yourcall/state/internal/refusal"
)

// keepNew is how long a file stays though nothing names it: it is written before what names it is.
const keepNew = time.Hour

// asideSuffix marks a file that is about to be removed; see [removeUnnamed].
const asideSuffix = ".pruned"

// Pruning is what the home no longer needs.
type Pruning struct {
	// Sessions are the [Store.Abandoned] ones, which are closed and never removed.
	// An unfinished one reopens if its directory comes back.
	Sessions []Listing
	// Presence, Snapshots and Images are the files to remove.
	Presence, Snapshots, Images []Leftover
	// New counts the snapshots and images that nothing names, but that stay for their first hour.
	New int
	// Doubts are why it cannot be told what is still named. With any, every snapshot and image stays.
	Doubts []string
}

// Leftover is a file that nothing needs.
type Leftover struct {
	Path string
	Size int64
}

// PlanPruning finds what [Store.Prune] would do, and changes nothing.
func (s *Store) PlanPruning() Pruning {
	var p Pruning
	abandoned := s.Abandoned()
	p.Sessions = slices.DeleteFunc(s.List(false), func(l Listing) bool { return !abandoned(l) })

	// The candidates come first, then the end of every write under way, then the names.
	// A later write that needs one of the candidates makes it new again.
	presence := s.endedPresence()
	snapshots := filesIn(s.home.Snapshots(), regexp.MustCompile(`^([0-9a-f]{32}|[0-9a-f]{16}-[0-9]+)$`))
	snapshots = append(snapshots, filesIn(s.home.Contents(), regexp.MustCompile(`^[0-9a-f]{32,64}(\.list)?(\.[0-9]+\.tmp)?$`))...)
	images := filesIn(s.home.Assets(), regexp.MustCompile(`^[0-9a-f]{64}\.(png|jpg|gif|webp|svg)$`))
	for _, stuck := range s.Locks.Stuck() {
		p.Doubts = append(p.Doubts, stuck.Cause)
	}
	needs := s.readNeeds()
	p.Doubts = append(p.Doubts, needs.doubts...)

	p.Presence = slices.DeleteFunc(presence, func(f Leftover) bool {
		id := strings.TrimSuffix(filepath.Base(f.Path), hooksSuffix)
		return filepath.Dir(f.Path) == s.home.Agents() && (needs.askers[id] || needs.anyAsker)
	})
	if len(p.Doubts) > 0 {
		return p
	}
	stays := func(f Leftover) bool {
		if needs.file(filepath.Base(f.Path)) {
			return true
		}
		if isNew(f.Path, keepNew) {
			p.New++
			return true
		}
		return false
	}
	p.Snapshots, p.Images = slices.DeleteFunc(snapshots, stays), slices.DeleteFunc(images, stays)
	return p
}

// Prune closes the abandoned sessions and removes the leftovers. It returns what it did,
// and goes on past what it cannot do. Agents and views may be at work meanwhile.
func (s *Store) Prune() (Pruning, error) {
	s.putBackAside()
	p := s.PlanPruning()
	var errs []error
	failed := func(done bool, err error) bool {
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			errs = append(errs, err)
		}
		return !done || err != nil
	}
	p.Sessions = slices.DeleteFunc(p.Sessions, func(l Listing) bool { return failed(s.closeAbandoned(l.Ref)) })
	p.Presence = slices.DeleteFunc(p.Presence, func(f Leftover) bool { return failed(true, os.Remove(f.Path)) })
	stays := func(f Leftover) bool { return failed(removeUnnamed(f.Path)) }
	p.Snapshots, p.Images = slices.DeleteFunc(p.Snapshots, stays), slices.DeleteFunc(p.Images, stays)
	return p, errors.Join(errs...)
}

// closeAbandoned judges the session again under its lock, since a draft or an agent may have come.
func (s *Store) closeAbandoned(ref Ref) (closed bool, err error) {
	_, err = s.update(ref, func(x *tx) error {
		drafts, err := s.readDrafts(x.ID)
		if err != nil {
			return err
		}
		summary := x.summary()
		closed = x.Exists() && x.Closed.IsZero() && s.projectGone(x.Project) &&
			drafts.summary().unsent(x.SentDrafts) == 0 && !s.waitedOn(&summary, s.Agents())
		if !closed {
			return nil
		}
		x.edit()
		x.Closed = x.now
		if summary.Finished {
			return nil
		}
		return refusal.NotSaved(atomicfile.Write(s.home.Away(x.ID), []byte(x.Project), 0o600)) // See [Store.reopenReturned].
	})
	return closed, err
}

// endedPresence returns the presence files whose processes have ended.
func (s *Store) endedPresence() []Leftover {
	var ended []Leftover
	named := regexp.MustCompile(`^[a-z0-9-]+(\.hooks)?$`)
	for _, dir := range []string{s.home.Agents(), s.home.Views(), s.home.TeamServers(), s.home.Dialogs()} {
		for _, f := range filesIn(dir, named) {
			owner := strings.TrimSuffix(f.Path, hooksSuffix)
			info, err := os.Stat(owner)
			// A process makes its file, locks it, and only then writes to it.
			starting := err == nil && info.Size() == 0 && isNew(owner, time.Minute)
			if !starting && (liveness.Ended(owner) || errors.Is(err, fs.ErrNotExist)) {
				ended = append(ended, f)
			}
		}
	}
	return ended
}

// filesIn returns the plain files in dir that are named as yourcall names them. Any other is not ours to remove.
func filesIn(dir string, named *regexp.Regexp) []Leftover {
	var files []Leftover
	entries, _ := os.ReadDir(dir) // A missing directory holds nothing.
	for _, e := range entries {
		if info, err := e.Info(); err == nil && info.Mode().IsRegular() && named.MatchString(e.Name()) {
			files = append(files, Leftover{filepath.Join(dir, e.Name()), info.Size()})
		}
	}
	return files
}

// isNew reports whether a file was written or used within span, or may have been.
func isNew(path string, span time.Duration) bool {
	info, err := os.Stat(path)
	return err != nil || time.Since(info.ModTime()) < span
}

// markUsed keeps a stored file from being pruned until something names it, and reports whether it is still there.
func markUsed(path string) bool {
	now := time.Now()
	return !errors.Is(os.Chtimes(path, now, now), fs.ErrNotExist)
}

// removeUnnamed removes a snapshot or an image, unless it has just been used. It takes the file aside before
// it looks: a writer has then either marked it in time, or finds it missing and writes it again.
func removeUnnamed(path string) (removed bool, err error) {
	if isNew(path, keepNew) {
		return false, nil
	}
	aside := path + asideSuffix
	if err := os.Rename(path, aside); err != nil {
		return false, err
	}
	if isNew(aside, keepNew) {
		return false, os.Rename(aside, path)
	}
	return true, os.Remove(aside)
}

// putBackAside undoes what a pruning that was killed had begun.
func (s *Store) putBackAside() {
	aside := regexp.MustCompile(regexp.QuoteMeta(asideSuffix) + "$")
	for _, f := range slices.Concat(filesIn(s.home.Snapshots(), aside), filesIn(s.home.Contents(), aside), filesIn(s.home.Assets(), aside)) {
		_ = os.Rename(f.Path, strings.TrimSuffix(f.Path, asideSuffix)) // It stays aside until the next time.
	}
}
