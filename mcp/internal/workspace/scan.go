package workspace

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/yourcall-mcp/yourcall/state/repo"
	"github.com/yourcall-mcp/yourcall/state/secret"
)

// index is what one scan found. It never changes.
type index struct {
	// docs are in the order of their paths.
	docs []*document
	// files are those, the binaries and the secrets, which the next scan need not open again.
	files      map[string]*document
	vocabulary []entry
	// postings[starts[id]:starts[id+1]] are the documents that have a stem.
	postings   []posting
	starts     []int32
	meanLength float64

	scanned time.Time
	entries int
	// watched is whether a change anywhere would raise a file event.
	watched bool
}

type document struct {
	// path is what teammates call it, and file where it lies under root.
	path, root, file string
	size             int64
	modified         time.Time
	// settled is unset if an edit just after the read could have left size and time as they were.
	settled bool
	// withheld is set for a binary or a secret, and for a document that is not text. NotText says why that is not.
	withheld bool
	notText  error
	terms    []term
	length   int
}

func (x *index) find(name string) *document {
	if d := x.files[name]; d != nil && !d.withheld {
		return d
	}
	return nil
}

// scan is one walk of one root.
type scan struct {
	*Workspace
	Root
	old, new *index
	links    []string
}

func (w *Workspace) scan() {
	w.scanning.Lock()
	defer w.scanning.Unlock()
	old := cmp.Or(w.index.Load(), new(index))
	x := &index{files: make(map[string]*document, len(old.files)), scanned: time.Now(), watched: true}
	for _, root := range w.roots {
		s := &scan{Workspace: w, Root: root, old: old, new: x}
		if dir, err := os.OpenRoot(root.Dir); err == nil {
			s.walk(dir, ".", newHider(root.Dir))
			dir.Close()
		} else {
			x.watched = false
		}
		s.followLinks()
	}
	total := 0
	for _, d := range x.files {
		if !d.withheld {
			x.docs, total = append(x.docs, d), total+d.length
		}
	}
	slices.SortFunc(x.docs, func(a, b *document) int { return strings.Compare(a.path, b.path) })
	x.meanLength, x.vocabulary = max(1, float64(total)/float64(max(1, len(x.docs)))), w.words.sorted()
	if x.postings, x.starts = old.postings, old.starts; !slices.Equal(x.docs, old.docs) || len(x.starts) <= len(x.vocabulary) {
		x.invert()
	}
	w.index.Store(x)
}

// posting is a term of the document at that place in docs.
type posting struct {
	doc   int32
	count float32
}

func (x *index) invert() {
	x.starts = make([]int32, len(x.vocabulary)+1)
	for _, d := range x.docs {
		for _, t := range d.terms {
			x.starts[t.id+1]++
		}
	}
	for id := range x.vocabulary {
		x.starts[id+1] += x.starts[id]
	}
	x.postings = make([]posting, x.starts[len(x.vocabulary)])
	next := slices.Clone(x.starts)
	for n, d := range x.docs {
		for _, t := range d.terms {
			x.postings[next[t.id]] = posting{int32(n), t.count}
			next[t.id]++
		}
	}
}

func (s *scan) walk(dir *os.Root, at string, hidden hider) {
	abs := filepath.Join(s.Dir, at)
	s.new.watched = s.watch.Add(abs) && s.new.watched
	entries, _ := fs.ReadDir(dir.FS(), ".") // What cannot be read is not shared.
	s.new.entries += len(entries)
	if slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == ".git" }) && at != "." {
		hidden = hidden.inRepository(abs)
	}
	if slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == ".gitignore" }) {
		hidden = hidden.withIgnoreFile(abs)
	}
	for _, e := range entries {
		name, file, full := e.Name(), path.Join(at, e.Name()), filepath.Join(abs, e.Name())
		switch {
		case name[0] == '.', slices.Contains(s.private, full), !e.IsDir() && secret.Named(name):
		case hidden.hides(full, e.IsDir()):
			if e.IsDir() && !hidden.rules.ignore(full, true) {
				s.watch.Add(full) // Git does not tell an ignored directory from one that has no document yet.
			}
		case e.IsDir():
			if inner, err := dir.OpenRoot(name); err == nil {
				s.walk(inner, file, hidden)
				inner.Close()
			}
		case e.Type()&fs.ModeSymlink != 0:
			s.links = append(s.links, file)
		case e.Type().IsRegular():
			s.add(dir, e, file)
		}
	}
}

func (s *scan) add(dir *os.Root, e fs.DirEntry, file string) {
	info, err := e.Info()
	if err != nil || info.Size() > maxDocument {
		return
	}
	name := path.Join(s.Name, file)
	d := s.old.files[name]
	if d == nil || !d.settled || d.root != s.Dir || d.file != file || d.size != info.Size() || !d.modified.Equal(info.ModTime()) {
		tick := 20 * time.Millisecond
		if info.ModTime().Nanosecond() == 0 {
			tick = 2 * time.Second
		}
		d = &document{path: name, root: s.Dir, file: file, size: info.Size(), modified: info.ModTime(), settled: time.Since(info.ModTime()).Abs() > tick}
		text, err := readText(dir, e.Name())
		if _, is := errors.AsType[encodingError](err); is {
			d.notText = err
		}
		d.withheld = errors.Is(err, errWithheld) || d.notText != nil
		if err != nil && !d.withheld {
			return
		}
		d.terms, d.length = s.words.count(name, text)
	}
	s.new.files[name] = d
}

// followLinks shares a link only if it leads to a document of the same root that is shared itself.
func (s *scan) followLinks() {
	for _, link := range s.links {
		target, err := repo.RealPath(filepath.Join(s.Dir, link))
		file, inside := strings.CutPrefix(target, strings.TrimSuffix(s.Dir, "/")+"/")
		if d := s.new.find(path.Join(s.Name, file)); err == nil && inside && d != nil && d.root == s.Dir {
			alias := *d
			alias.path, alias.terms = path.Join(s.Name, link), nil // A search finds it once, under its own name.
			s.new.files[alias.path] = &alias
		}
	}
}
