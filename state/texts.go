package state

import (
	"encoding/json"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/yourcall-mcp/yourcall/state/body"
	"github.com/yourcall-mcp/yourcall/state/diff"
	"github.com/yourcall-mcp/yourcall/state/home"
	"github.com/yourcall-mcp/yourcall/state/internal/atomicfile"
	"github.com/yourcall-mcp/yourcall/state/internal/follow"
	"github.com/yourcall-mcp/yourcall/state/internal/jsonfile"
	"github.com/yourcall-mcp/yourcall/state/internal/recent"
	"github.com/yourcall-mcp/yourcall/state/internal/refusal"
	"github.com/yourcall-mcp/yourcall/state/tree"
)

// Texts is the versions of the texts that threads show, and what is worked out from them: their lines, what
// changed between two, and where a comment is in each. It changes no session, and is safe for concurrent use.
type Texts struct {
	home     home.Dir
	contents tree.Store

	snapshots recent.Cache[string]
	diffs     recent.Cache[*Source]
	changes   recent.Cache[[]*diff.File]
	sides     recent.Cache[func() *side]
	anchors   recent.Cache[[]body.Part]
	followed  recent.Cache[followed]
	maps      recent.Cache[*follow.Map]
	pages     recent.Cache[*body.Page]
	pins      recent.Cache[Place]
	matches   recent.Cache[map[int]int]
	pictures  recent.Cache[Picture]
}

// A snapshot is one version of a text that is reviewed or commented on. It lies in
// a file of its own, named by its hash, so that the session's file stays small.

func snapshotOf(content string) string { return hash(content, 16) }

func isSnapshot(name string) bool { return len(name) == snapshotNameLength && safeID(name) }

// snapshot returns the text of that name, and whether it is to be had.
func (ts *Texts) snapshot(name string) (string, bool) {
	if content, ok := ts.snapshots.Get(name); ok || !isSnapshot(name) {
		return content, ok
	}
	content, found := ts.storedText(name)
	if !found {
		return "", false
	}
	ts.snapshots.Put(name, content, len(content))
	return content, true
}

// remember returns a text's name, and holds the text in memory in case a comment is made on it.
func (ts *Texts) remember(content string) string {
	name := snapshotOf(content)
	ts.snapshots.Put(name, content, len(content))
	return name
}

// pendingFile is written under snapshots/ once every rule of its change has passed.
type pendingFile struct {
	content string
	// needed marks one that the change must not be saved without. The others only
	// make a view more exact, so they are not worth the wait for the disk.
	needed bool
	// agent is set for a text of that agent's own thread, which goes into its folder.
	agent string
	// isPicture is set for one that goes under assets/.
	isPicture bool
}

func (x *tx) keepFile(name, content string, needed bool) {
	x.files[name] = pendingFile{content: content, needed: needed || x.files[name].needed}
}

// keepFileOf is keepFile for a text of that thread.
func (x *tx) keepFileOf(t *Thread, name, content string, needed bool) {
	x.files[name] = pendingFile{content: content, needed: needed || x.files[name].needed, agent: t.Turns.Agent}
}

// keepSnapshot has a text stored with the change, and returns its name.
func (x *tx) keepSnapshot(content string, needed bool) string {
	name := x.store.Texts.remember(content)
	x.keepFile(name, content, needed)
	return name
}

// keepSubject has a round stored with the change, and returns its name.
func (x *tx) keepSubject(s *Subject) string {
	if s.files == nil {
		if s.pictures != nil {
			x.keepPicturesOf(s.pictures, s.content)
		}
		return x.keepSnapshot(s.content, true)
	}
	x.lists = append(x.lists, s.files)
	if s.base != nil {
		x.lists = append(x.lists, s.base, s.whole)
	}
	return x.store.Texts.rememberFiles(s.files.Name(), s.files).Snapshot
}

// saveFiles comes before the session and the drafts, which must never name a snapshot that is not there yet.
func (x *tx) saveFiles() error {
	for _, list := range x.lists {
		if err := list.Save(); err != nil {
			return refusal.NotSaved(err)
		}
	}
	for name, f := range x.files {
		path := x.store.home.Snapshots(name)
		if f.agent != "" {
			path = x.store.home.Turns(f.agent, name)
		} else if f.isPicture {
			path = x.store.home.Assets(name)
		}
		if err := f.save(path); err != nil && f.needed {
			return refusal.NotSaved(err)
		}
	}
	return nil
}

func (f pendingFile) save(path string) error {
	stored, _ := os.ReadFile(path)
	there := string(stored) == f.content && markUsed(path)
	switch {
	case there && f.needed:
		return atomicfile.Sync(path) // It may have been written as one that was not.
	case there:
		return nil
	case f.needed:
		return atomicfile.Write(path, []byte(f.content), 0o600)
	}
	return atomicfile.WriteUnsynced(path, []byte(f.content))
}

// revisionName is that of the file which holds what a thread asked at a revision.
func revisionName(session string, t *Thread, rev int) string {
	return fingerprint(session, string(t.ID), t.Created.Format(time.RFC3339Nano)) + "-" + strconv.Itoa(rev)
}

// keepRevision stores a thread that the agent is about to rewrite. A view may still
// show it, and take a comment on it; later the person is shown what changed.
func (x *tx) keepRevision(old *Thread) {
	if old.OfTurns() {
		// The next reply is no rewrite, so nothing is compared.
		x.keepFileOf(old, x.store.Texts.remember(old.Body), old.Body, false)
		return
	}
	asked := old.clone()
	asked.Messages, asked.Asides, asked.AnsweredBody, asked.Questions = nil, nil, nil, nil
	data, _ := jsonfile.Encode(asked) // What a file held always encodes.
	x.keepFile(revisionName(x.ID, old, old.Rev), string(data), false)
	for _, name := range asked.writtenSources() {
		if content, _ := asked.writtenVersion(name); strings.TrimSpace(content) != "" {
			x.keepSnapshot(content, false)
		}
	}
}

// revision returns what a thread asked at an earlier revision, or nil if that is not known.
func (ts *Texts) revision(session *Session, t *Thread, rev int) *Thread {
	data, err := os.ReadFile(ts.home.Snapshots(revisionName(session.ID, t, rev)))
	old := new(Thread)
	if err != nil || json.Unmarshal(data, old) != nil {
		return nil
	}
	return old
}
