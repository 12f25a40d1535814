package state

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/yourcall-mcp/yourcall/state/internal/jsonfile"
	"github.com/yourcall-mcp/yourcall/state/tree"
)

// Nobody asks for an agent's turns to be kept, so they go by themselves: what no round needs at once, and the rest a day after the agent.

const keepTurns = 24 * time.Hour

// namesIn returns the names of stored files that some values mention.
func namesIn(values ...any) map[string]bool {
	n := needs{hashes: map[string]bool{}}
	for _, v := range values {
		data, _ := jsonfile.Encode(v) // What a file held always encodes.
		n.scan(data)
	}
	return n.hashes
}

// tidyFolder runs under the locks of the agent and of the session, so nothing else is writing there.
func (x *tx) tidyFolder(t *Thread, w *Watched) {
	drafts, err := x.store.readDrafts(x.ID)
	if err != nil {
		return
	}
	needed := namesIn(&Thread{Review: t.Review, Messages: t.Messages, Asides: t.Asides}, drafts)
	needed[w.Work.Start] = true
	// The record still names its old start, until it has been saved.
	if saved, err := readWatched(x.store.watchedPath(w.ID)); err == nil {
		needed[saved.Work.Start] = true
	}
	needed[snapshotOf(t.Body)] = true
	for name := range x.files { // A view may still show the reply before this one.
		needed[name] = true
	}
	x.store.Texts.folder(w.ID).Keep(needed)
}

// dropUnneeded is tidyFolder for an agent that has no thread, and so needs only its last moment.
func (s *Store) dropUnneeded(w *Watched, c turnChange) {
	if session, err := s.Read(w.Session); err == nil && session.ownThread(w.ID) == nil && c.work != nil {
		s.Texts.folder(w.ID).Keep(map[string]bool{w.Work.Start: true, c.span.Start: true})
	}
}

// tidyTurnsSometimes is for a view that asks every second. No lock may be held.
func (s *Store) tidyTurnsSometimes() {
	if last := s.upkeep.turnsTidied.Load(); last == nil || age(*last) > time.Minute {
		s.tidyTurns()
	}
}

// tidyTurns notes which agents have gone, and removes what is kept of those that went a day ago. What fails is tried again the next time.
func (s *Store) tidyTurns() {
	s.upkeep.turnsTidied.Store(new(clock()))
	due := func(w *Watched) bool {
		return (w.Gone.IsZero() || age(w.Gone) > keepTurns) && !w.lives(s.alive)
	}
	for _, listed := range s.allWatched() {
		if !due(listed) {
			continue
		}
		unlock, err := s.lockWatched(listed.ID)
		if err != nil {
			continue
		}
		switch w, err := readWatched(s.watchedPath(listed.ID)); {
		case err != nil || !due(&w):
		case w.Gone.IsZero():
			w.Work.Loose = true // It may have gone long ago.
			o := &observing{store: s, TurnEvent: TurnEvent{Kind: AgentQuit, At: stamp()}, w: &w}
			o.leave()
			_ = o.save()
		default:
			s.forget(w.ID, w.Session)
		}
		unlock()
	}
	// A power cut or a kill can leave a folder without its record.
	for _, id := range names(s.home.Turns(), "", "") {
		if w := s.watched.All()[id]; (w == nil || w.ID == "") && !isNew(s.home.Turns(id), keepTurns) {
			s.forget(id, Ref{})
		}
	}
}

// forget removes an agent's thread and then its files. The thread may have moved, with the session of a removed worktree.
func (s *Store) forget(agent string, session Ref) {
	refs := []Ref{session}
	for _, summaries := range []map[string]*sessionSummary{s.summaries.open.All(), s.summaries.closed.All()} {
		for _, summary := range summaries {
			if slices.Contains(summary.Agents, agent) {
				refs = append(refs, summary.Listing.Ref)
			}
		}
	}
	if slices.ContainsFunc(refs, func(ref Ref) bool { return ref.ID != "" && s.dropOwnThread(ref, agent) != nil }) {
		return
	}
	if os.RemoveAll(s.home.Turns(agent)) == nil {
		record, _ := filepath.Glob(s.watchedPath(agent) + ".*.tmp") // A kill leaves those.
		_ = removeFiles(append(record, s.watchedPath(agent))...)
		s.hub.Changed(s.home.Turns())
	}
}

// dropOwnThread removes an agent's own thread. One that the person has written on stays, and its contents go where any review's are.
func (s *Store) dropOwnThread(ref Ref, agent string) error {
	if session, err := s.Read(ref); err != nil || session.ownThread(agent) == nil {
		return err
	}
	_, err := s.update(ref, func(x *tx) error {
		drafts, err := s.readDrafts(x.ID)
		t := x.ownThread(agent)
		if err != nil || t == nil {
			return err
		}
		drafts, _ = drafts.unsent(x.Session)
		if t.unwritten() && drafts.Of(t.ID) == nil {
			x.remove(t, drafts)
			return nil
		}
		x.moveContents(t, drafts)
		t = x.editThread(t)
		t.Turns.Agent = ""
		if t.Unanswered() {
			t.Status = Resolved
		}
		return nil
	})
	return err
}

// remove leaves no copy of a thread, and no session that had nothing else.
func (x *tx) remove(t *Thread, drafts *Drafts) {
	x.edit()
	x.Threads = slices.DeleteFunc(x.Threads, func(other *Thread) bool { return other == t })
	x.Askers = slices.DeleteFunc(x.Askers, func(a Asker) bool { return a.ID == t.Asker && !x.refersTo(a.ID) })
	h, name := x.store.home, x.ID+".json"
	x.then = func() error {
		drafts = drafts.clone()
		delete(drafts.Readings, t.ID)
		drafts.forget(t.ID)
		if len(x.Threads)+x.Archived+len(x.Notes)+len(x.Feedback) == 0 && x.Summary == "" && drafts.empty() {
			return removeFiles(h.Backups(name), h.Drafts(name), h.Sessions(name), h.Archive(name))
		}
		return cmp.Or(removeFiles(h.Backups(name)), x.store.writeDrafts(x.Session, drafts))
	}
}

func (x *tx) moveContents(t *Thread, drafts *Drafts) {
	ts := x.store.Texts
	folder := ts.folder(t.Turns.Agent)
	for name := range namesIn(t, drafts.Of(t.ID)) {
		if files := folder.Load(name); files != nil {
			x.lists = append(x.lists, files.CopyFor(&ts.contents))
		} else if content, err := os.ReadFile(ts.home.Turns(t.Turns.Agent, name)); err == nil && isSnapshot(name) {
			x.files[name] = pendingFile{content: string(content), needed: true}
		}
	}
}

// storedFiles returns the list of that name, which may be in the folder of any agent, or nil.
func (ts *Texts) storedFiles(name string) *tree.State {
	if files := ts.contents.Load(name); files != nil || !isSnapshot(name) {
		return files
	}
	for _, agent := range names(ts.home.Turns(), "", "") {
		if files := ts.folder(agent).Load(name); files != nil {
			return files
		}
	}
	return nil
}

// storedText is storedFiles for a snapshot.
func (ts *Texts) storedText(name string) (content string, found bool) {
	has := func(path string) bool {
		data, err := os.ReadFile(path)
		content = string(data)
		return err == nil && snapshotOf(content) == name
	}
	found = has(ts.home.Snapshots(name)) ||
		slices.ContainsFunc(names(ts.home.Turns(), "", ""), func(agent string) bool { return has(ts.home.Turns(agent, name)) })
	return content, found
}
