package workspace

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/lists"
	"github.com/yourcall-mcp/yourcall/state/repo"
	"github.com/yourcall-mcp/yourcall/state/text"
)

const (
	// A workspace with no more entries than this is scanned for every call.
	fewEntries = 400
	// staleAfter is how long a larger one goes unscanned without a file event.
	staleAfter = time.Second
)

// Root is a shared directory.
type Root struct {
	// Name starts the paths of its documents. The workspace itself has none.
	Name string
	Dir  string
	// Documents is set by [Workspace.Shared].
	Documents int
}

// Workspace is the shared documents. It is safe for concurrent use.
type Workspace struct {
	roots   []Root
	private []string
	watch   *state.DirWatch

	// scanning lets one scan run at a time, and guards words.
	scanning sync.Mutex
	words    dictionary
	index    atomic.Pointer[index]
	// asking makes callers queue behind a scan that one of them is waiting for.
	asking sync.Mutex
	behind atomic.Bool
}

// Open shares dir, and each of memory under its own name. Nothing at or under
// a private path is shared, wherever it lies. The workspace closes watch.
func Open(dir string, memory, private []string, watch *state.DirWatch) (*Workspace, error) {
	w := &Workspace{watch: watch, words: dictionary{byWord: map[string]int32{}, byStem: map[string]int32{}}}
	for _, p := range private {
		if real, err := repo.RealPath(p); err == nil {
			w.private = append(w.private, real)
		}
	}
	for i, given := range append([]string{dir}, memory...) {
		real, err := repo.RealPath(given)
		if info, statErr := os.Stat(real); err != nil || statErr != nil || !info.IsDir() {
			return nil, fmt.Errorf("%q is not a directory. Give one that holds the documents to share.", given)
		}
		if slices.Contains(w.private, real) {
			return nil, fmt.Errorf("%s holds yourcall's own files, which must not be shared. Give another directory.", given)
		}
		if i == 0 {
			w.roots = []Root{{Dir: real}}
		} else if !slices.ContainsFunc(w.roots[1:], func(r Root) bool { return r.Dir == real }) {
			w.roots = append(w.roots, Root{Name: w.freeName(given), Dir: real})
		}
	}
	w.scan()
	return w, nil
}

// freeName tells a directory from the others, and from an entry of the workspace, by a number.
func (w *Workspace) freeName(dir string) string {
	abs, _ := filepath.Abs(dir) // It has been resolved already.
	base := cmp.Or(strings.TrimLeft(filepath.Base(abs), "./"), "memory")
	for n, name := 2, base; ; n, name = n+1, base+"-"+strconv.Itoa(n) {
		_, err := os.Lstat(filepath.Join(w.roots[0].Dir, name))
		if err != nil && !slices.ContainsFunc(w.roots, func(r Root) bool { return r.Name == name }) {
			return name
		}
	}
}

// Shared returns the workspace's directory, and then the others, each with its count of documents.
func (w *Workspace) Shared() []Root {
	roots := slices.Clone(w.roots)
	for _, d := range w.current().docs {
		in := slices.IndexFunc(roots, func(r Root) bool { return strings.HasPrefix(d.path, r.Name+"/") })
		roots[max(in, 0)].Documents++
	}
	return roots
}

// Close stops watching the files.
func (w *Workspace) Close() { w.watch.Close() }

// current returns an index that is up to date. Where file events are meant to
// come, the scan that backs them up keeps nobody waiting.
func (w *Workspace) current() *index {
	asked := time.Now()
	w.asking.Lock()
	defer w.asking.Unlock()
	x := w.index.Load()
	stale := asked.Sub(x.scanned) > staleAfter
	switch {
	case x.scanned.After(asked):
	case w.watch.Changed(), x.entries <= fewEntries, stale && !x.watched:
		w.scan()
	case stale && w.behind.CompareAndSwap(false, true):
		go func() {
			defer w.behind.Store(false)
			w.scan()
		}()
	}
	return w.index.Load()
}

// Doc is a document in a list.
type Doc struct {
	Path  string `json:"path"`
	Bytes int64  `json:"bytes"`
}

// List returns every document, in the order of the paths.
func (w *Workspace) List() []Doc {
	return lists.Map(w.current().docs, func(d *document) Doc { return Doc{d.path, d.size} })
}

// NotText names each document that is left out because of its encoding, with the cause, in the order of the paths.
func (w *Workspace) NotText() []string {
	var lines []string
	for name, d := range w.current().files {
		if d.notText != nil {
			lines = append(lines, fmt.Sprintf("%s %v", text.OneLine(name), d.notText))
		}
	}
	slices.Sort(lines)
	return lines
}

// Read returns a document's text. What is hidden and what is absent get one
// answer, which so gives nothing away.
func (w *Workspace) Read(name string) (string, error) {
	x := w.current()
	for _, spelling := range []string{name, strings.ReplaceAll(strings.TrimSpace(name), `\`, "/")} {
		if d := x.find(path.Clean(spelling)); d != nil {
			if text, err := d.read(); err == nil {
				return text, nil
			}
		} else if d := x.files[path.Clean(spelling)]; d != nil && d.notText != nil {
			return "", fmt.Errorf("%s %w, so it is not shared. Ask the lead to save it as UTF-8.", text.OneLine(d.path), d.notText)
		}
	}
	return "", errors.New("There is no such document. Give a path as list_workspace_docs or search_workspace shows it. " +
		"Dot files, git-ignored files, secrets, binaries and files over 8 MiB are not shared.")
}

func (d *document) read() (string, error) {
	root, err := os.OpenRoot(d.root)
	if err != nil {
		return "", err
	}
	defer root.Close()
	// Since the scan, a link to something hidden may have taken the place of any part.
	for part := d.file; part != "."; part = path.Dir(part) {
		if info, err := root.Lstat(part); err != nil || info.Mode()&fs.ModeSymlink != 0 {
			return "", fs.ErrNotExist
		}
	}
	return readText(root, d.file)
}
