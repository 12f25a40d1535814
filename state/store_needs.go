package state

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/yourcall-mcp/yourcall/state/text"
	"github.com/yourcall-mcp/yourcall/state/tree"
)

// needs is what the home's files still refer to.
type needs struct {
	store *Store
	// hashes has every long run of hexadecimal digits in any file. That takes in the names in
	// members that this version does not know, and in words that only mention a picture's path.
	hashes map[string]bool
	// threads has the start of the names of each thread's revisions; see [revisionName].
	threads map[string]bool
	// askers are the agents whose threads or feedback may yet pass to an heir. With anyAsker they are not all known.
	askers   map[string]bool
	anyAsker bool
	doubts   []string
}

// file reports whether the snapshot or image of that name is needed.
func (n *needs) file(name string) bool {
	if thread, _, isRevision := strings.Cut(name, "-"); isRevision {
		return n.threads[thread]
	}
	return n.hashes[strings.TrimSuffix(name, filepath.Ext(name))]
}

func (s *Store) readNeeds() *needs {
	n := &needs{store: s, hashes: map[string]bool{}, threads: map[string]bool{}, askers: map[string]bool{}}
	h := s.home
	// Readers take no lock, so the order follows a name as it moves: from a draft to its session, on to the
	// archive, and back when a session is reopened or a move is undone.
	for _, dir := range []string{h.Editing(), h.Drafts(), h.Sessions(), h.Archive(), h.Backups(), h.Exports(), h.Sessions(), h.Drafts()} {
		_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error { // It returns no error of its own.
			path := filepath.Join(dir, name)
			if err == nil && !entry.IsDir() {
				err = n.read(path)
			}
			n.doubt(path, err)
			return nil
		})
	}
	for _, name := range names(h.Snapshots(), "", "") {
		if strings.Contains(name, "-") && n.file(name) {
			n.doubt(h.Snapshots(name), n.read(h.Snapshots(name)))
		}
	}
	for _, name := range names(h.Snapshots(), "", "") {
		if n.hashes[name] {
			n.doubt(h.Snapshots(name), n.readPictures(h.Snapshots(name)))
		}
	}
	for _, name := range names(h.Contents(), "", tree.ListSuffix) {
		if n.hashes[name] {
			n.readList(name)
		}
	}
	return n
}

// readPictures adds those of a snapshot.
func (n *needs) readPictures(path string) error {
	version, err := os.ReadFile(path)
	_, pictures := cutPictures(string(version))
	for _, p := range pictures {
		n.scan([]byte(p.Asset))
	}
	return err
}

// readList adds the contents that a round is made of.
func (n *needs) readList(name string) {
	files := n.store.Texts.contents.Load(name)
	if files == nil {
		n.doubts = append(n.doubts, n.store.home.Contents(name+tree.ListSuffix)+" cannot be read")
		return
	}
	for _, hash := range files.Contents() {
		n.hashes[hash] = true
	}
}

func (n *needs) doubt(path string, err error) {
	if err == nil || errors.Is(err, fs.ErrNotExist) {
		return
	}
	doubt := fmt.Sprintf("%s cannot be read", path)
	if isNewer(err) {
		doubt = path + " was written by a newer yourcall"
	} else if errors.As(err, new(*FileError)) {
		doubt = path + " is damaged"
	}
	n.doubts = including(n.doubts, doubt)
	h := n.store.home
	n.anyAsker = n.anyAsker || slices.ContainsFunc([]string{h.Sessions(), h.Archive()}, func(dir string) bool {
		return path == dir || filepath.Dir(path) == dir
	})
}

func (n *needs) read(path string) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	n.scan(data)
	h, id := n.store.home, fileID(path)
	switch dir := filepath.Dir(path); {
	case dir == h.Snapshots():
		n.addRevision(data)
	case filepath.Ext(path) != ".json" || !safeID(id):
	case dir == h.Drafts():
		return decode(path, data, new(Drafts))
	case dir == h.Sessions(), dir == h.Archive(), dir == h.Backups():
		session, err := decodeSession(path, data)
		if err != nil && dir == h.Backups() && !isNewer(err) {
			return nil // Nothing is restored from it, and what it spells out is kept.
		} else if err != nil {
			return err
		}
		n.addThreads(id, session.Threads)
		if dir != h.Backups() {
			n.addAskers(session)
		}
	case filepath.Dir(dir) == h.Archive():
		v := new(volume)
		if err := decode(path, data, v); err != nil {
			return err
		}
		n.addThreads(filepath.Base(dir), v.Threads)
	}
	return nil
}

func (n *needs) scan(data []byte) {
	content, _ := text.Decode(data) // What is not text still comes back.
	notHex := func(r rune) bool { return (r < '0' || r > '9') && (r < 'a' || r > 'f') }
	for run := range strings.FieldsFuncSeq(content, notHex) {
		// A name may follow digits that are not its own, as after the escape \u003c.
		for _, length := range []int{snapshotNameLength, imageNameLength} {
			if len(run) >= length {
				n.hashes[strings.Clone(run[len(run)-length:])] = true
			}
		}
	}
}

const snapshotNameLength, imageNameLength = 32, 64

func (n *needs) addThreads(session string, threads []*Thread) {
	for _, t := range threads {
		thread, _, _ := strings.Cut(revisionName(session, t, 0), "-")
		n.threads[thread] = true
	}
}

// addAskers follows the rule of [Agent.inherit].
func (n *needs) addAskers(session *Session) {
	for _, a := range session.Askers {
		if session.leavesWork(a.ID) {
			n.askers[a.ID] = true
		}
	}
}

// addRevision adds the snapshots that [tx.keepRevision] stored with one.
func (n *needs) addRevision(data []byte) {
	if old := new(Thread); json.Unmarshal(data, old) == nil {
		for _, name := range old.writtenSources() {
			content, _ := old.writtenVersion(name)
			n.hashes[snapshotOf(content)] = true
		}
	}
}
