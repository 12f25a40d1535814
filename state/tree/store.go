package tree

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/yourcall-mcp/yourcall/state/internal/atomicfile"
	"github.com/yourcall-mcp/yourcall/state/lists"
)

// listFormat is that of a stored state.
const listFormat = 3

// ListSuffix ends the name of a state's own file. A content's file is named by its hash alone.
const ListSuffix = ".list"

// Store is a directory of states and their contents, each compressed, and once. It is safe for concurrent use.
type Store struct{ Dir string }

// Name is the hash under which the state is stored.
func (s *State) Name() string { return listName(s.list()) }

func (s *State) list() string {
	data, _ := json.Marshal(s) // It has nothing that JSON cannot hold.
	return string(data)
}

func listName(list string) string {
	sum := sha256.Sum256([]byte(list))
	return hex.EncodeToString(sum[:16])
}

// Holds reports whether content is what belongs in the store's file of that name.
func Holds(name, content string) bool {
	if list, isList := strings.CutSuffix(name, ListSuffix); isList {
		return listName(content) == list
	}
	return hashOf(content, name) == name
}

// Load returns the state of that name, or nil if it is gone or damaged.
func (s *Store) Load(name string) *State {
	list, ok := s.Content(name + ListSuffix)
	state := &State{store: s, unsaved: new(contents)}
	if !ok || json.Unmarshal([]byte(list), state) != nil || state.Format != listFormat || !state.sound() {
		return nil
	}
	return state
}

// sound reports whether each hash can be a file's name. A list may have come with an import.
func (s *State) sound() bool {
	return !slices.ContainsFunc(s.versions(), func(v Version) bool { return !isHash(v.Hash) })
}

func isHash(name string) bool { return len(name) >= 32 && strings.Trim(name, "0123456789abcdef") == "" }

var unzippers = sync.Pool{New: func() any { return new(gzip.Reader) }}

// Content returns what the store's file of that name holds, and whether it is there and whole.
func (s *Store) Content(name string) (string, bool) {
	if !isHash(strings.TrimSuffix(name, ListSuffix)) {
		return "", false
	}
	packed, err := os.ReadFile(filepath.Join(s.Dir, name))
	unzip := unzippers.Get().(*gzip.Reader)
	defer unzippers.Put(unzip)
	if err != nil || unzip.Reset(bytes.NewReader(packed)) != nil {
		return "", false
	}
	var content bytes.Buffer
	content.Grow(4 * len(packed))
	_, err = content.ReadFrom(io.LimitReader(unzip, maxText+1))
	text := content.String()
	return text, err == nil && Holds(name, text)
}

// Contents names the files of the store that the state needs besides its own.
func (s *State) Contents() []string {
	return lists.Map(lists.Where(s.versions(), Version.kept), func(v Version) string { return v.Hash })
}

// Save stores a state that was taken. Once it returns, a power cut takes nothing of it.
func (s *State) Save() error {
	list := s.list()
	files := map[string]string{listName(list) + ListSuffix: list}
	for hash, content := range s.unsaved.Range {
		files[hash.(string)] = content.(string)
	}
	err := s.store.Put(files)
	if err == nil {
		s.unsaved.Clear()
	}
	return err
}

// Put stores files by their names, durably.
func (s *Store) Put(files map[string]string) error {
	packed := map[string][]byte{}
	zip := gzip.NewWriter(nil)
	for name, content := range files {
		if _, whole := s.Content(name); whole && s.markUsed(name) {
			continue
		}
		var buf bytes.Buffer
		zip.Reset(&buf)
		_, _ = io.WriteString(zip, content) // A buffer takes anything.
		_ = zip.Close()
		packed[name] = buf.Bytes()
	}
	return atomicfile.WriteAll(s.Dir, packed)
}

// markUsed keeps a file from being pruned until something names it, and reports whether it is there.
func (s *Store) markUsed(name string) bool {
	now := time.Now()
	return os.Chtimes(filepath.Join(s.Dir, name), now, now) == nil
}

// contents holds bytes by their hashes.
type contents struct{ sync.Map }

func (c *contents) get(hash string) (string, bool) {
	value, _ := c.Load(hash)
	content, ok := value.(string)
	return content, ok
}
