package tree

import (
	"maps"
	"slices"

	"github.com/yourcall-mcp/yourcall/state/internal/refusal"
	"github.com/yourcall-mcp/yourcall/state/lists"
	"github.com/yourcall-mcp/yourcall/state/repo"
)

// describe takes in a content that has been read.
func (s *survey) describe(hash, content string) {
	v := Version{Mode: repo.Ordinary, Hash: hash, Size: int64(len(content)), Binary: isBinary(content)}
	s.described[hash] = v
	if v.kept() {
		s.contents.Store(hash, content)
		s.size += v.Size
	}
}

// describeHuge takes in a content that is too large to be read. It is not said to be binary, since git is not asked.
func (s *survey) describeHuge(hash string, size int64) {
	s.described[hash] = Version{Hash: hash, Size: size}
}

func (s *survey) checkSize(more int64) error {
	if s.size+more > maxContents {
		return refusal.New(refusal.ErrTooLarge,
			"The changed files are over 1 GiB, the most that can be reviewed. Stage a part of them and give staged, or give one commit.")
	}
	return nil
}

// version returns what is known of an entry that has been loaded.
func (s *survey) version(e repo.Entry) Version {
	v := s.described[e.ID]
	v.Mode, v.Hash = e.Mode, e.ID
	return v
}

func (s *survey) read(v Version) (string, bool) { return s.contents.get(v.Hash) }

// versions loads what the paths need beyond the versions that are stored, and returns them as files.
func (s *survey) versions(stored map[string]Version) (map[string]File, error) {
	maps.Copy(s.described, stored)
	wanted := map[*place][]repo.Entry{}
	for _, found := range s.paths {
		wanted[found.in] = append(wanted[found.in], found.Old, found.New)
	}
	for p, entries := range wanted {
		if err := p.load(entries); err != nil {
			return nil, err
		}
	}
	files := map[string]File{}
	used := map[string]bool{}
	for name, found := range s.paths {
		files[name] = File{Path: name, Old: s.version(found.Old), New: s.version(found.New)}
		used[found.Old.ID], used[found.New.ID] = true, true
	}
	// A path that is gone on both sides is listed too, or it would be taken for one that is as the earlier base had it.
	for name := range s.also {
		if _, found := files[name]; !found {
			files[name] = File{Path: name}
		}
	}
	for hash := range s.described {
		if !used[hash] || stored[hash].exists() {
			s.contents.Delete(hash)
		}
	}
	return files, nil
}

// load asks git for the contents of those entries that have not been read.
func (p *place) load(entries []repo.Entry) error {
	var ids []string
	for _, e := range entries {
		if _, known := p.described[e.ID]; !known && e.ID != "" && e.Mode != repo.Submodule {
			ids = append(ids, e.ID)
		}
	}
	slices.Sort(ids)
	ids = slices.Compact(ids)
	sizes, err := p.sizes(ids)
	if err != nil {
		return err
	}
	total := int64(0)
	ids = slices.DeleteFunc(ids, func(id string) bool {
		if sizes[id] > maxText {
			p.describeHuge(id, sizes[id])
			return true
		}
		total += sizes[id]
		return false
	})
	if err := p.checkSize(total); err != nil {
		return err
	}
	contents, err := p.Contents(ids)
	for id, content := range contents {
		p.describe(id, content)
	}
	return err
}

// sizes also has git convert the files on disk whose contents, as it would store them, are among ids and nowhere yet.
func (p *place) sizes(ids []string) (map[string]int64, error) {
	pathOf := map[string]string{}
	for path := range p.converted {
		pathOf[p.disk[path].ID] = path
	}
	fromDisk := lists.Where(ids, func(id string) bool { return pathOf[id] != "" })
	// A partial clone may refuse to say, as it does for any content that it lacks.
	present, _ := p.Sizes(fromDisk)
	lacking := map[string]repo.Entry{}
	for _, id := range fromDisk {
		if _, has := present[id]; !has {
			lacking[pathOf[id]] = p.Recorded.Of(pathOf[id])
		}
	}
	if _, err := p.Convert(lacking, true); err != nil {
		return nil, err
	}
	return p.Sizes(ids)
}
