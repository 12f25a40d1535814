package tree

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/yourcall-mcp/yourcall/state/repo"
	"github.com/yourcall-mcp/yourcall/state/text"
)

// survey finds which paths of a repository and its submodules differ from the base, and reads as little as that needs.
type survey struct {
	// also are the paths that are wanted even if they do not differ.
	also  map[string]bool
	paths map[string]foundPath
	left  []LeftOut
	// described has, by their hashes, the versions whose bytes have been read, and contents those bytes.
	described map[string]Version
	contents  *contents
	size      int64
	readers   []*repo.Reader
	// outside counts the untracked files that lie outside the scope's paths.
	outside int
}

// foundPath is a path's two entries, and where their contents are.
type foundPath struct {
	repo.Pair
	in *place
}

// place is one repository of a survey.
type place struct {
	*survey
	*repo.Reader
	*repo.Listing
	// prefix leads to it from the outermost.
	prefix string
	// base has the entries of the base that are not the recorded ones, and disk those of the disk.
	base, disk map[string]repo.Entry
	// converted are the files that git stores otherwise than they are on disk.
	converted map[string]bool
	realDirs  map[string]bool
}

func newSurvey(also []string) *survey {
	s := &survey{also: map[string]bool{}, paths: map[string]foundPath{}, described: map[string]Version{}, contents: new(contents)}
	for _, path := range also {
		s.also[path] = true
	}
	return s
}

func (s *survey) close() {
	for _, r := range s.readers {
		r.Close()
	}
}

func (s *survey) leftOut() []LeftOut {
	return slices.SortedFunc(slices.Values(s.left), func(a, b LeftOut) int { return strings.Compare(a.String(), b.String()) })
}

func (s *survey) open(scope repo.Scope) (*repo.Reader, error) {
	reader, err := repo.Open(scope)
	if err == nil {
		s.readers = append(s.readers, reader)
	}
	return reader, err
}

// lookAt surveys a review's scope. It returns the repository's reader, and the changes that lie outside the scope's paths.
func (s *survey) lookAt(scope repo.Scope) (top *repo.Reader, outside map[string]foundPath, err error) {
	if err := s.look(scope, ""); err != nil {
		return nil, nil, err
	}
	outside, err = s.limit(s.readers[0])
	return s.readers[0], outside, err
}

func (s *survey) look(scope repo.Scope, prefix string) error {
	reader, err := s.open(scope)
	if err == nil {
		_, err = s.lookWith(reader, prefix)
	}
	return err
}

func (s *survey) lookWith(reader *repo.Reader, prefix string) (*place, error) {
	listing, err := reader.List()
	if err != nil {
		return nil, err
	}
	p := &place{
		survey: s, Reader: reader, Listing: listing, prefix: prefix,
		base: map[string]repo.Entry{}, disk: map[string]repo.Entry{}, converted: map[string]bool{}, realDirs: map[string]bool{".": true},
	}
	if err := p.setAsideUntracked(); err != nil {
		return nil, err
	}
	for path, pair := range listing.SinceStart {
		p.base[path] = pair.Old
	}
	for _, span := range p.Upstream {
		if err := p.advanceBase(span); err != nil {
			return nil, err
		}
	}
	switch p.Side {
	case repo.OnDisk:
		err = p.readDisk()
	case repo.InIndex:
		err = p.leaveOutUnstaged()
	}
	p.leaveOutCommitted()
	p.notePaths()
	return p, err
}

func (p *place) old(path string) repo.Entry {
	if e, differs := p.base[path]; differs {
		return e
	}
	return p.Recorded.Of(path)
}

func (p *place) new(path string) repo.Entry {
	if e, differs := p.disk[path]; differs {
		return e
	}
	return p.Recorded.Of(path)
}

func (p *place) name(path string) string { return text.EscapePath(p.prefix + path) }

func (p *place) leaveOut(path, why string) {
	p.left = append(p.left, LeftOut{Path: text.OneLine(p.name(path)), Why: why})
}

func (p *place) notePaths() {
	note := func(path string) {
		if pair := (repo.Pair{Old: p.old(path), New: p.new(path)}); pair.Old != pair.New || p.also[p.name(path)] {
			p.paths[p.name(path)] = foundPath{pair, p}
		}
	}
	for _, entries := range []map[string]repo.Entry{p.base, p.disk} {
		for path := range entries {
			note(path)
		}
	}
	escaped := false
	for name := range p.also {
		if path, within := strings.CutPrefix(name, p.prefix); within && p.Recorded.Of(path).Exists() {
			note(path)
		}
		escaped = escaped || strings.Contains(name, `\x`)
	}
	if escaped {
		for path := range p.Recorded.All() {
			note(path)
		}
	}
}

// leaveOutUnstaged takes out of the index what a commit would not take.
func (p *place) leaveOutUnstaged() error {
	for path := range p.Conflicts {
		p.disk[path] = p.old(path)
		p.leaveOut(path, "in conflict, so nothing of it is staged")
	}
	intended, err := p.Intended()
	for _, path := range intended {
		p.disk[path] = p.old(path)
	}
	return err
}

// advanceBase adds upstream's changes to the base.
func (p *place) advanceBase(span repo.Span) error {
	changes, err := p.Between(span)
	if err != nil {
		return err
	}
	var wanted []repo.Entry
	for path, change := range changes {
		if own := p.old(path); own == change.Old || own == change.New || own.ID == "" || change.New.ID == "" {
			p.base[path] = change.New
			delete(changes, path)
		} else {
			wanted = append(wanted, own, change.Old, change.New)
		}
	}
	if err := p.load(wanted); err != nil {
		return err
	}
	for path, change := range changes {
		merged, content := merge(p.version(change.Old), p.version(p.old(path)), p.version(change.New), p.read)
		if _, known := p.described[merged.Hash]; !known && merged.kept() {
			p.describe(merged.Hash, content)
		}
		p.base[path] = merged.entry()
	}
	return nil
}

// lookIntoSubmodules takes their own changes, and their commits for their entries.
func (p *place) lookIntoSubmodules() {
	for path, entry := range p.Recorded.All() {
		if entry.Mode != repo.Submodule {
			continue
		}
		if !p.isRealDir(path) {
			_ = p.readFile(path, false) // It is gone, or a file has its place. Git's list of suspects has no submodule.
			continue
		}
		recorded := ""
		if old := p.old(path); old.Mode == repo.Submodule {
			recorded = old.ID
		}
		scope, checkedOut, err := repo.Inner(filepath.Join(p.Root, path), recorded)
		if err == nil && checkedOut {
			p.disk[path] = repo.Entry{Mode: repo.Submodule, ID: scope.Tip}
			scope.Until = p.Until
			err = p.look(scope, p.prefix+path+"/")
		}
		if err != nil {
			p.leaveOut(path+"/", "a submodule that cannot be read. "+text.OneLine(err.Error()))
		} else if now := p.new(path); now.Mode == repo.Submodule && now.ID != recorded && (scope.Start.Commit != recorded || scope.Upstream != nil) {
			p.leaveOut(path+"/", "a submodule, whose commits from elsewhere are in its own repository")
		}
	}
}
