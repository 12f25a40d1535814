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
		failures = append(failures, rewrite(path, new(Session), func(session *Session) { moved.threads(session.Threads) }))
	}
	for _, path := range jsonFiles(s.home.Archive(id)) {
		failures = append(failures, rewrite(path, new(volume), func(v *volume) { moved.threads(v.Threads) }))
	}
	session, _ := s.Read(Ref{ID: id}) // Without it, only the drafts' jottings can be told to be about decisions.
	failures = append(failures, rewrite(s.home.Drafts(name), new(Drafts), func(d *Drafts) { moved.drafts(d, session) }))
	return errors.Join(failures...)
}

// rewrite saves what change makes of the file at path. One that is missing or damaged is left alone.
func rewrite[T document](path string, file T, change func(T)) error {
	err := load(path, file)
	_, undecodable := errors.AsType[*FileError](err)
	switch {
	case errors.Is(err, fs.ErrNotExist), undecodable && !isNewer(err):
		return nil
	case err != nil:
		return err
	}
	change(file)
	return save(path, file)
}

func (r renumbering) threads(threads []*Thread) {
	for _, t := range threads {
		if t.Origin != "" { // An imported thread cites another home's.
			continue
		}
		for _, c := range []*Citation{&t.Team.Automatic, &t.Team.Suggested, &t.Team.Followed} {
			c.Decision = r.of(c.Decision)
		}
		r.replies(t, t.QuickReplies)
		for i, m := range t.Messages {
			t.Messages[i].Decision = r.of(m.Decision)
			r.replies(t, m.Choices)
		}
	}
}

// replies renumbers "Follow D3" among a thread's choices. Outside a teammate's question those are an agent's own words.
func (r renumbering) replies(t *Thread, values []string) {
	for i, value := range values {
		if id, follows := strings.CutPrefix(value, followPrefix); follows && t != nil && len(t.Questions) > 0 {
			values[i] = followPrefix + string(r.of(DecisionID(id)))
		}
	}
}

func (r renumbering) drafts(d *Drafts, session *Session) {
	for key, words := range d.Jottings { // "D3 answer" is a half-typed edit of D3.
		if id, part, ok := strings.Cut(key, " "); ok && r[DecisionID(id)] != "" {
			delete(d.Jottings, key)
			d.Jottings[string(r[DecisionID(id)])+" "+part] = words
		}
	}
	if session == nil {
		return
	}
	for id, draft := range d.Threads {
		r.replies(session.Thread(id), draft.Choices)
	}
	for _, step := range d.Steps {
		for _, p := range step.Picks {
			r.replies(session.Thread(p.Thread), p.Choices)
			if p.Discarded != nil {
				r.replies(session.Thread(p.Thread), p.Discarded.Choices)
			}
		}
	}
}
