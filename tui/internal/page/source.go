package page

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/diff"
	"github.com/yourcall-mcp/yourcall/state/lists"
	"github.com/yourcall-mcp/yourcall/state/present"
)

// Gather gets the texts of a thread that must be read from files, and places its comments in them.
func (s *Page) Gather(t *state.Thread) {
	texts, project, draft := s.maker.Texts, s.Snap.Project, s.Snap.Drafts.Of(t.ID)
	s.sources, s.Comments = nil, placement{}
	s.HasRead = s.Snap.ReadMarks(t.ID)
	complete := true
	get := func(in, text, detail string, when timing) {
		src, ready := fetch(s, cacheKey{kind: "source " + in, text: text, detail: detail}, when, func() (*state.Source, int) {
			src := texts.Source(project, t, in)
			return src, src.Size()
		})
		complete = complete && ready
		if ready {
			s.sources = append(s.sources, src)
		}
	}
	if t.Reviews() {
		get(state.InReview, t.Round().Snapshot, t.Review.Name()+t.WalkMark(), s.forFirstFrame())
	}
	if t.Location != "" {
		// The file is read again every second, but not from under the cursor.
		get(state.InLocation, t.Location, project+fmt.Sprint(t.PostedLines), timing{life: time.Second, frozen: s.HasCursor})
	}
	if t.FixName() != "" {
		get(state.InFix, t.FixName(), cmp.Or(t.Repository, project), later)
	}
	signposts := s.Snap.SignpostsMark(t)
	if complete && s.readEarlier(t, draft, signposts) && !s.Ahead {
		s.Comments = s.maker.placements.of(s, t, draft, signposts)
	}
}

// readEarlier has the versions that the comments were made on read and compared off the key path, and reports whether they are.
func (s *Page) readEarlier(t *state.Thread, d *state.Draft, signposts string) bool {
	texts, project, sources, when := s.maker.Texts, s.Snap.Project, s.sources, s.forFirstFrame()
	session, review := s.Snap.Session, s.Source(state.InReview)
	if signposts == "" && t.LastComment == 0 && (d == nil || len(d.Comments) == 0) {
		when = atOnce // There is nothing to read, and the first comment will be on what is in memory.
	}
	key := cacheKey{kind: "comments", text: s.Snap.ID + string(t.ID), detail: strconv.Itoa(t.LastRound()) + t.FixName() + signposts}
	_, ready := fetch(s, key, when, func() (int, int) {
		return len(texts.Comments(project, t, d, sources...)) + len(texts.Signposts(session, t, review)), 0
	})
	return ready
}

// Source returns one of the texts that gather got, or nil.
func (s *Page) Source(in string) *state.Source {
	if i := slices.IndexFunc(s.sources, func(src *state.Source) bool { return src.In == in }); i >= 0 {
		return s.sources[i]
	}
	return nil
}

// review adds the document or the diff that the thread is about.
func (s *Page) review(t *state.Thread) {
	src := s.Source(state.InReview)
	if src == nil {
		return
	}
	if !s.ShowsChanges || s.Changes.body != nil || s.Changes.offer != nil {
		s.Gap()
	}
	if src.Missing() {
		s.Words("", cmp.Or(src.Note, "The file is empty."), s.Dim)
		s.weave("", new(block), s.Comments.In[src.In])
		return
	}
	s.Words("", src.Note, s.Dim)
	if !s.ShowsChanges {
		s.commits(t.Review)
	}
	switch {
	case src.IsPicture():
		s.picture(src)
	case s.LastTurn && len(s.Changes.review) == 0:
		if !s.Partial {
			s.Words("", present.LastTurnEmpty, s.Dim)
		}
	case s.ShowsChanges && len(s.Changes.review) > 0 && src.Diff == nil:
		s.listing(s.Changes.review[0], s.Comments.In[src.In])
	case s.ShowsChanges && len(s.Changes.review) > 0:
		s.files(t, src.In, s.Changes.review)
	case src.Format != "":
		s.document(t, src)
	default:
		s.code(t, src, s.forFirstFrame())
	}
}

// leftOut says what a diff does not show. It comes first, so that nobody approves without knowing.
func (s *Page) leftOut(t *state.Thread) {
	if lines := t.Round().LeftOut; len(lines) > 0 {
		s.Gap()
		s.Add("", s.Warn("Not shown here"))
		for _, text := range lines {
			s.Words("  ", text, s.Dim)
		}
	}
}

// location adds the real lines at the thread's location, or says why there are none.
func (s *Page) location(t *state.Thread) {
	src := s.Source(state.InLocation)
	if src == nil {
		return
	}
	s.Gap()
	if src.Text == "" {
		s.Words("", src.Note, s.Dim)
		return
	}
	if len(src.Named) > 0 && len(t.PostedLines) > 0 && src.Named[0].First != t.PostedLines[0].From {
		s.Words("", "Now at "+state.Place{Path: src.Path, From: src.Named[0].First, To: src.Named[0].Last}.String(), s.Dim)
	} else {
		s.Words("", "The code at "+t.Location, s.Dim)
	}
	s.Words("", src.Note, s.Warn)
	s.code(t, src, later)
}

// Fix adds the diff of what the agent reported as done.
func (s *Page) Fix(t *state.Thread) {
	for _, note := range s.Snap.FixNotes(t) {
		s.Words("", note, s.Warn)
	}
	if src := s.Source(state.InFix); src != nil && src.Text == "" {
		s.Words("", src.Note, s.Dim)
	} else if src != nil {
		s.code(t, src, later)
	}
}

// code adds a text that is a diff, or a file of code.
func (s *Page) code(t *state.Thread, src *state.Source, when timing) {
	lister := s.lister()
	key := cacheKey{kind: "code " + src.In, text: src.Snapshot, detail: fmt.Sprint(src.Path, src.Named, t.WalkMark())}
	key.width, key.theme, key.style = s.Width, s.Theme, s.bodyStyle
	if src.Diff == nil {
		files, ready := fetch(s, key, when, func() ([]*Listing, int) { return laidOut(when, lister.ofCode(src)), 8 * src.Size() })
		if ready && !s.Ahead {
			s.listing(files[0], s.Comments.In[src.In])
		}
		return
	}
	// The first frame waits only for the files that it shows.
	whole := when
	if src.Size() > largeDiff {
		whole = later
	}
	files, ready := fetch(s, key, whole, func() ([]*Listing, int) { return laidOut(whole, lister.ofDiff(src)...), 4 * src.Size() })
	if !ready && when == atOnce {
		key.kind += " start"
		files, ready = fetch(s, key, when, func() ([]*Listing, int) { return startLaidOut(s.FirstRows, lister.ofDiff(src)), largeDiff })
	}
	if ready {
		s.readFolded(src)
		s.files(t, src.In, files)
	}
}

// readFolded has the lines of generated files read off the key path, for a search or an unfolding. No page waits for them.
func (s *Page) readFolded(src *state.Source) {
	if s.cache == nil || s.Ahead || s.Partial {
		return
	}
	fetch(s, cacheKey{kind: "folded", text: src.Snapshot}, later, func() (any, int) {
		for _, f := range src.Diff.Files {
			if f.Generated {
				f.Hunks()
			}
		}
		return nil, 0
	})
	s.Partial = false
}

// largeDiff is the size in bytes past which reading all of a diff would hold up the first frame.
const largeDiff = 64 << 10

func (m lister) ofDiff(src *state.Source) []*Listing {
	return numbered(lists.Map(src.Diff.Files, func(f *diff.File) *Listing { return m.ofChange(src.In, f, false).classify(f) }))
}

// startLaidOut lays out the files that fill so many rows, and has the others wait.
func startLaidOut(rows int, files []*Listing) []*Listing {
	for _, l := range files {
		if l.waits = rows < 0; !l.waits && !l.generated {
			rows -= len(l.layOut(Opening{}).Lines)
		}
	}
	return files
}

// classify takes from a file of the whole diff, if there is one, what decides whether the listing is folded.
func (l *Listing) classify(whole *diff.File) *Listing {
	l.generated = whole != nil && whole.Generated
	if whole != nil && l.In == state.InReview {
		l.Mark = state.FileMark(whole)
	}
	return l
}

// laidOut does off the key path what the first screen of some listings will need.
func laidOut(when timing, files ...*Listing) []*Listing {
	rows := 100
	for _, l := range files {
		if l.generated {
			continue
		}
		b := l.layOut(Opening{})
		b.ends(false)
		if rows > 0 && when != atOnce {
			for _, part := range b.uncoloured(0, rows) {
				part.take(part.draw())
			}
		}
		rows -= len(b.Lines)
	}
	return files
}
