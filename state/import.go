package state

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/yourcall-mcp/yourcall/state/internal/refusal"
	"github.com/yourcall-mcp/yourcall/state/text"
)

// Import is threads and notes on their way into a session. Get one from
// [ParseImport] or [Export.Import].
type Import struct {
	from      *Session
	assets    map[string][]byte
	snapshots map[string]string
	// contents are the files of a backup's rounds.
	contents map[string]string
	// names are the ids that links use, where they are not the threads' own.
	names map[string]ThreadID
	// unread holds the index of each note that no agent has had yet.
	unread map[int]bool
}

// Import returns the export as something to add to another session.
func (e *Export) Import() *Import {
	return &Import{from: e.Session, assets: e.Assets, snapshots: e.Snapshots}
}

// Imported is what came of an import.
type Imported struct {
	*Session
	// Added are the new threads, archived or not, and AddedNotes counts the new notes.
	Added      []*Thread
	AddedNotes int

	known, outdated, lostImages int
	otherSummary                bool
}

// String says what was added, and what was not.
func (r *Imported) String() string {
	said := "Nothing new to import."
	if len(r.Added) > 0 {
		said = fmt.Sprintf("Imported %s (%s) and %s.", text.Count(len(r.Added), "thread"), idList(r.Added), text.Count(r.AddedNotes, "note"))
	} else if r.AddedNotes > 0 {
		said = fmt.Sprintf("Imported %s.", text.Count(r.AddedNotes, "note"))
	}
	if r.known > 0 {
		said += fmt.Sprintf(" Here already: %s.", text.Count(r.known, "thread"))
	}
	if r.outdated > 0 {
		said += fmt.Sprintf(" The source has later changes to %d of those; an import into a new session shows them.", r.outdated)
	}
	if r.otherSummary {
		said += " This session keeps its own summary."
	}
	if r.lostImages > 0 {
		said += fmt.Sprintf(" Missing from the source: %s.", text.Count(r.lostImages, "image"))
	}
	return said
}

// Import adds to a session what it does not have yet: all of it or, with an
// error, none. It replaces nothing. Answers go to the next agent to call.
func (s *Store) Import(ref Ref, in *Import) (*Imported, error) {
	return s.importWith(ref, in, func(*tx, *Thread) {})
}

// Import is [Store.Import], with the agent as the asker of the unresolved threads.
func (a *Agent) Import(ref Ref, in *Import) (*Imported, error) {
	r, err := a.store.importWith(ref, in, func(x *tx, t *Thread) { t.Asker = a.enter(x).ID })
	if err == nil {
		a.entered(r.Session)
	}
	return r, err
}

func (s *Store) importWith(ref Ref, in *Import, adopt func(*tx, *Thread)) (*Imported, error) {
	im := &importing{source: in, ids: map[ThreadID]ThreadID{}}
	session, err := s.update(ref, func(x *tx) error {
		im.tx = x
		if err := im.run(); err != nil {
			return err
		}
		for _, t := range im.result.Added {
			if t.Status != Resolved {
				adopt(x, t)
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	im.result.Session = session
	return &im.result, nil
}

// importing is a tx that takes in an Import.
type importing struct {
	*tx
	source *Import
	// ids gives each of the source's threads its id here.
	ids    map[ThreadID]ThreadID
	result Imported
}

func (im *importing) run() error {
	fresh, err := im.number()
	if err != nil {
		return err
	}
	keys := map[string]bool{}
	for _, t := range im.Threads {
		keys[t.Key] = true
	}
	for _, from := range fresh {
		t := im.moved(from)
		if keys[t.Key] {
			t.Key = "" // A post of that key must go on updating the thread that was here.
		}
		// Posts keep their order among themselves, and come after those that were here.
		first, _ := slices.BinarySearchFunc(fresh, from.Post, func(t *Thread, n int) int { return t.ID.Number() - n })
		t.Post = im.before.LastThread + 1 + min(first, len(fresh)-1)
		im.touch()
		im.LastThread++
		im.Threads, im.owned[t], im.result.Added = append(im.Threads, t), true, append(im.result.Added, t)
		if t.Unanswered() {
			im.Posted = im.now
		}
	}
	im.addNotes()
	// Only with something new, or a second import would bring back a summary that was cleared.
	if summary := im.relink(im.source.from.Summary); summary != "" && summary != im.Summary && (im.edited() || im.LastThread == 0) {
		if im.result.otherSummary = im.Summary != ""; !im.result.otherSummary {
			im.touch()
			im.Summary = summary
		}
	}
	if n := im.unresolved(); n > maxUnresolved && n > im.before.unresolved() {
		return tooLarge("The session would have %d unresolved threads; the limit is 2,000. Nothing was imported. Resolve some, or use another session.", n)
	}
	im.grows = true
	for _, name := range (&Session{Threads: im.result.Added}).snapshots() {
		if content, ok := im.source.snapshots[name]; ok {
			im.keepFile(name, content, true)
		}
	}
	if len(im.source.contents) > 0 && len(im.result.Added) > 0 {
		if err := im.store.Texts.contents.Put(im.source.contents); err != nil {
			return refusal.NotSaved(err)
		}
	}
	im.storeImages()
	return nil
}

// number fills in ids, and returns the source's threads that are new here.
func (im *importing) number() (fresh []*Thread, err error) {
	whole, err := im.store.Whole(im.Session)
	if err != nil {
		return nil, err
	}
	have := make(map[string]*Thread, len(whole.Threads))
	for _, t := range whole.Threads {
		have[whole.origin(t)] = t
	}
	for _, t := range im.source.from.Threads {
		here := have[t.Origin]
		if here == nil {
			fresh = append(fresh, t)
			im.ids[t.ID] = threadID(im.LastThread + len(fresh))
			continue
		}
		im.ids[t.ID] = here.ID
		im.result.known++
		if t.Updated.After(here.Updated) {
			im.result.outdated++
		}
	}
	return fresh, nil
}

// moved returns a copy of from that has its new id, and refers to others by theirs.
func (im *importing) moved(from *Thread) *Thread {
	t := from.clone()
	t.ID, t.AskedAgain, t.Body = im.ids[from.ID], im.ids[from.AskedAgain], im.relink(from.Body)
	t.Created = cmp.Or(t.Created, t.Updated, im.now)
	t.Updated = cmp.Or(t.Updated, t.Created)
	if t.AnsweredBody != nil {
		t.AnsweredBody = new(im.relink(*t.AnsweredBody))
	}
	for i := range t.Options {
		o := &t.Options[i]
		o.ID, o.Description, o.Body, o.Reason = t.ID.Option(i+1), im.relink(o.Description), im.relink(o.Body), im.relink(o.Reason)
	}
	t.Messages = slices.Clone(t.Messages)
	for i := range t.Messages {
		m := &t.Messages[i]
		m.At, m.Text, m.Choices, m.Comments = cmp.Or(m.At, t.Updated), im.relink(m.Text), slices.Clone(m.Choices), slices.Clone(m.Comments)
		for j, value := range m.Choices {
			if from.Option(OptionID(value)) != nil {
				m.Choices[j] = string(t.ID) + strings.TrimPrefix(value, string(from.ID))
			}
		}
		for j, c := range m.Comments {
			m.Comments[j].Text = im.relink(c.Text)
		}
	}
	return t
}

// ThreadLink matches the address of [a link](thread:T7). Its groups are the label, if that is an id, and the thread's name.
var ThreadLink = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:\[(T\d+)\]\(|\b)thread:([\w-]+)`) })

// relink points links at the threads' new ids. A bare T1 is left as it was
// written: it may as well be a type parameter.
func (im *importing) relink(text string) string {
	if !strings.Contains(text, "thread:") {
		return text
	}
	return ThreadLink().ReplaceAllStringFunc(text, func(link string) string {
		match := ThreadLink().FindStringSubmatch(link)
		label, name := match[1], match[2]
		old := cmp.Or(im.source.names[name], ThreadID(name))
		id := string(im.ids[old])
		switch n := old.Number(); {
		case id != "":
		case old == threadID(n) && n <= im.source.from.LastThread:
			id = im.source.from.ID + "/" + name // It stayed behind, and that id means another thread here.
		default:
			return link
		}
		if label == name {
			return "[" + id + "](thread:" + id
		}
		return strings.TrimSuffix(link, name) + id
	})
}

// addNotes knows a note by its time and content, and counts, so that one that was sent twice arrives twice.
func (im *importing) addNotes() {
	key := func(n Note, timed bool) string {
		if !timed {
			return fmt.Sprint(n.Text, n.Images)
		}
		return fmt.Sprint(n.At.UnixMilli(), n.Text, n.Images)
	}
	have := map[string]int{}
	for _, n := range im.Notes {
		have[key(n, true)]++
		have[key(n, false)]++
	}
	for i, n := range im.source.from.Notes {
		n.Text = im.relink(n.Text)
		if k := key(n, !n.At.IsZero()); have[k] > 0 {
			have[k]--
			continue
		}
		im.touch()
		n.At = cmp.Or(n.At, im.now)
		if im.source.unread[i] {
			im.LastFeedback++
			im.Feedback = append(im.Feedback, Feedback{N: im.LastFeedback, Verb: VerbNoted, Via: n.Via, At: n.At, Text: n.Text, Sent: true})
			n.Feedback = []int{im.LastFeedback}
		}
		im.Notes = append(im.Notes, n)
		im.result.AddedNotes++
	}
}

// storeImages has those that this home lacks stored with the change.
func (im *importing) storeImages() {
	seen := map[string]bool{"": true}
	for _, image := range imagesOf(im.source.from, im.source.snapshots) {
		if seen[image.Asset] {
			continue
		}
		seen[image.Asset] = true
		if _, _, err := im.store.ReadImage(image.Asset); err == nil {
			continue
		}
		if data := im.source.assets[image.Asset]; data == nil {
			im.result.lostImages++
		} else {
			im.keepPicture(image.Asset, string(data))
		}
	}
}
