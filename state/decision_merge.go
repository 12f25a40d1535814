package state

import (
	"cmp"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"github.com/yourcall-mcp/yourcall/state/internal/match"
)

// renumbering has the new id of each decision whose id clashed. No new id is
// also an old one, so applying it twice is the same as applying it once.
type renumbering map[DecisionID]DecisionID

func (r renumbering) of(id DecisionID) DecisionID { return cmp.Or(r[id], id) }

// absorb adds the decisions of a worktree's file that b lacks, and takes over
// what has become of the others there. Doing it again changes nothing.
func (b *decisionFile) absorb(own *decisionFile) renumbering {
	known := len(b.Decisions)
	moved := b.makeRoom(own)
	added := b.Decisions[known:]
	for i := range added {
		added[i].SupersededBy = moved.of(added[i].SupersededBy)
	}
	for _, theirs := range own.Decisions {
		n := moved.of(theirs.ID).number()
		ours := &b.Decisions[n-1]
		if n > known || !ours.Standing() {
			continue
		}
		ours.Retired, ours.SupersededBy = theirs.Retired, moved.of(theirs.SupersededBy)
		ours.Wordings = slices.DeleteFunc(slices.Clone(ours.Wordings), func(w string) bool {
			return !theirs.asks(w) && slices.ContainsFunc(added, func(d Decision) bool { return d.asks(w) })
		})
		for _, w := range theirs.Wordings {
			b.teach(ours.ID, w)
		}
	}
	for i := range added {
		b.joinTwin(&added[i], known)
	}
	return moved
}

// compare returns the ids that own's decisions would have in b, and whether b lacks any of them.
func (b *decisionFile) compare(own *decisionFile) (moved renumbering, lacking bool) {
	trial := b.editable(b.Project)
	moved = trial.makeRoom(own)
	return moved, len(trial.Decisions) > len(b.Decisions)
}

// makeRoom appends the decisions that b lacks. Those whose ids are free keep them, and the rest go after them all.
func (b *decisionFile) makeRoom(own *decisionFile) renumbering {
	moved := renumbering{}
	here := map[int64][]Decision{}
	for _, d := range b.Decisions {
		here[d.Created.UnixMilli()] = append(here[d.Created.UnixMilli()], d)
	}
	var clashing []Decision
	for _, d := range own.Decisions {
		ms := d.Created.UnixMilli()
		i := slices.IndexFunc(here[ms], func(o Decision) bool { return o.Topic == d.Topic && o.Question == d.Question && o.Answer == d.Answer })
		switch {
		case i >= 0:
			if here[ms][i].ID != d.ID {
				moved[d.ID] = here[ms][i].ID
			}
			here[ms] = slices.Delete(here[ms], i, i+1)
		case d.ID.number() == len(b.Decisions)+1:
			b.Decisions = append(b.Decisions, d)
		default:
			clashing = append(clashing, d)
		}
	}
	for _, d := range clashing {
		id := decisionID(len(b.Decisions) + 1)
		moved[d.ID], d.ID = id, id
		b.Decisions = append(b.Decisions, d)
	}
	return moved
}

// joinTwin lets one of the first known decisions stand for d, if it gives the same answer to the same question.
func (b *decisionFile) joinTwin(d *Decision, known int) {
	question := match.Parse(d.Question)
	i := slices.IndexFunc(b.Decisions[:known], func(o Decision) bool {
		return o.Standing() && sameAnswer(o.Answer, d.Answer) && question.Same(match.Parse(o.Question))
	})
	if i < 0 || !d.Standing() {
		return
	}
	twin := &b.Decisions[i]
	for _, w := range d.Wordings {
		if !twin.asks(w) {
			twin.Wordings = append(slices.Clip(twin.Wordings), w)
		}
	}
	d.Retired, d.SupersededBy = stamp(), twin.ID
}

// renumberSession rewrites the references in a session, its backup, its old threads and its drafts.
// The session's lock must be held.
func (s *Store) renumberSession(id string, moved renumbering) error {
	if len(moved) == 0 {
		return nil
	}
	defer s.hub.Changed(s.home.Sessions())
	name := id + ".json"
	var failures []error
	for _, path := range []string{s.home.Sessions(name), s.home.Archive(name), s.home.Backups(name)} {
		failures = append(failures, rewrite(path, new(Session), func(session *Session) bool { return moved.threads(session.Threads) }))
	}
	for _, n := range names(s.home.Archive(id), "", ".json") {
		failures = append(failures, rewrite(s.home.Archive(id, n+".json"), new(volume), func(v *volume) bool { return moved.threads(v.Threads) }))
	}
	session, _ := s.Read(Ref{ID: id}) // Without it, only the drafts' jottings can be told to be about decisions.
	failures = append(failures, rewrite(s.home.Drafts(name), new(Drafts), func(d *Drafts) bool { return moved.drafts(d, session) }))
	return errors.Join(failures...)
}

// rewrite saves the file at path if change reports that it changed it. One that is missing or damaged is left alone.
func rewrite[T document](path string, file T, change func(T) bool) error {
	err := load(path, file)
	_, undecodable := errors.AsType[*FileError](err)
	switch {
	case errors.Is(err, fs.ErrNotExist), undecodable && !isNewer(err):
		return nil
	case err != nil || !change(file):
		return err
	}
	return save(path, file)
}

func (r renumbering) threads(threads []*Thread) (changed bool) {
	follow := func(id *DecisionID) {
		if next, ok := r[*id]; ok {
			*id, changed = next, true
		}
	}
	for _, t := range threads {
		if t.Origin != "" { // An imported thread cites another home's.
			continue
		}
		follow(&t.Team.Automatic.Decision)
		follow(&t.Team.Suggested.Decision)
		follow(&t.Team.Followed.Decision)
		changed = r.replies(t, t.QuickReplies) || changed
		for i := range t.Messages {
			follow(&t.Messages[i].Decision)
			changed = r.replies(t, t.Messages[i].Choices) || changed
		}
	}
	return changed
}

// replies renumbers "Follow D3" among a thread's choices. Outside a teammate's question those are an agent's own words.
func (r renumbering) replies(t *Thread, values []string) (changed bool) {
	for i, value := range values {
		id, follows := strings.CutPrefix(value, followPrefix)
		if next, ok := r[DecisionID(id)]; ok && follows && t != nil && len(t.Questions) > 0 {
			values[i], changed = followPrefix+string(next), true
		}
	}
	return changed
}

func (r renumbering) drafts(d *Drafts, session *Session) (changed bool) {
	for old, next := range r {
		for key, words := range d.Jottings { // "D3 answer" is a half-typed edit of D3.
			if part, ok := strings.CutPrefix(key, string(old)+" "); ok {
				delete(d.Jottings, key)
				d.Jottings[string(next)+" "+part], changed = words, true
			}
		}
	}
	if session == nil {
		return changed
	}
	for id, draft := range d.Threads {
		changed = r.replies(session.Thread(id), draft.Choices) || changed
	}
	for _, step := range d.Steps {
		for _, p := range step.Picks {
			changed = r.replies(session.Thread(p.Thread), p.Choices) || changed
			if p.Discarded != nil {
				changed = r.replies(session.Thread(p.Thread), p.Discarded.Choices) || changed
			}
		}
	}
	return changed
}
