package tui

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/diff"
)

// gather gets the texts of a thread that must be read from files, and places its comments in them.
func (s *page) gather(t *state.Thread) {
	store, project, draft := s.store, s.snap.Project, s.snap.Drafts.Of(t.ID)
	s.sources, s.comments = nil, nil
	complete := true
	get := func(key docKey, when timing, read func() *state.Source) {
		src, ready := fetch(s, key, when, func() (*state.Source, int) {
			src := read()
			if src.In == state.InReview {
				store.Texts.Comments(project, t, draft, src) // The first call reads the earlier rounds, and compares them.
			}
			return src, src.Size()
		})
		if complete = complete && ready; ready {
			s.sources = append(s.sources, src)
		}
	}
	if t.Reviews() {
		key := docKey{kind: "review", text: t.Round().Snapshot, detail: t.Review.Name()}
		get(key, s.forFirstFrame(), func() *state.Source { return store.Texts.Source(project, t, state.InReview) })
	}
	if t.Location != "" {
		// The file is read again every second, but not from under the cursor.
		key := docKey{kind: "location", text: t.Location, detail: project + fmt.Sprint(t.PostedLines)}
		get(key, timing{life: time.Second, frozen: s.pointedAt}, func() *state.Source { return store.Texts.Source(project, t, state.InLocation) })
	}
	if commitDiff := s.commitDiff; t.Commit != "" {
		key := docKey{kind: "fix", text: t.Commit, detail: cmp.Or(t.Repository, project)}
		get(key, later, func() *state.Source { return readFix(store, commitDiff, project, t) })
	}
	if complete && !s.ahead {
		s.comments = s.placements.of(s, t, draft)
	}
}

// readFix reads a thread's commit with the function that the pane was given, if there is one.
func readFix(store *state.Store, commitDiff func(project, commit string) (string, error), project string, t *state.Thread) *state.Source {
	if commitDiff == nil {
		return store.Texts.Source(project, t, state.InFix)
	}
	patch, err := commitDiff(cmp.Or(t.Repository, project), t.Commit)
	fix := store.Texts.FixOf(patch)
	if err != nil {
		fix.Note = err.Error()
	}
	return fix
}

// source returns one of the texts that gather got, or nil.
func (s *page) source(in string) *state.Source {
	if i := slices.IndexFunc(s.sources, func(src *state.Source) bool { return src.In == in }); i >= 0 {
		return s.sources[i]
	}
	return nil
}

// review adds the document or the diff that the thread is about.
func (s *page) review(t *state.Thread) {
	src := s.source(state.InReview)
	if src == nil {
		return
	}
	if !s.showsChanges || s.changes.body != nil || s.changes.offer != nil {
		s.gap()
	}
	if !src.Missing() {
		s.words("", src.Note, s.dim)
	}
	switch {
	case src.Missing():
		s.words("", cmp.Or(src.Note, "The file is empty."), s.dim)
		s.weave("", new(block), s.comments.in(src.In))
	case s.showsChanges && len(s.changes.review) > 0 && src.Diff == nil:
		s.listing(s.changes.review[0], s.comments.in(src.In))
	case s.showsChanges && len(s.changes.review) > 0:
		s.files(t, src.In, s.changes.review)
	case src.Format != "":
		s.document(t, src)
	default:
		s.code(t, src, s.forFirstFrame())
	}
}

// leftOut says what a diff does not show. It comes first, so that nobody approves without knowing.
func (s *page) leftOut(t *state.Thread) {
	if lines := t.Round().LeftOut; len(lines) > 0 {
		s.gap()
		s.add("", s.warn("Not shown here"))
		for _, text := range lines {
			s.words("  ", text, s.dim)
		}
	}
}

// location adds the real lines at the thread's location, or says why there are none.
func (s *page) location(t *state.Thread) {
	src := s.source(state.InLocation)
	if src == nil {
		return
	}
	s.gap()
	if src.Text == "" {
		s.words("", src.Note, s.dim)
		return
	}
	if len(src.Named) > 0 && len(t.PostedLines) > 0 && src.Named[0].First != t.PostedLines[0].From {
		s.words("", "Now at "+state.Place{Path: src.Path, From: src.Named[0].First, To: src.Named[0].Last}.String(), s.dim)
	} else {
		s.words("", "The code at "+t.Location, s.dim)
	}
	s.words("", src.Note, s.warn)
	s.code(t, src, later)
}

// fix adds the diff of the commit that the agent reported.
func (s *page) fix(t *state.Thread) {
	if src := s.source(state.InFix); src != nil && src.Text == "" {
		s.words("", src.Note, s.dim)
	} else if src != nil {
		s.code(t, src, later)
	}
}

// code adds a text that is a diff, or a file of code.
func (s *page) code(t *state.Thread, src *state.Source, when timing) {
	lister := s.lister()
	key := docKey{kind: "code " + src.In, text: src.Snapshot, detail: fmt.Sprint(src.Path, src.Named)}
	key.width, key.theme, key.style = s.width, s.theme, s.bodyStyle
	if src.Diff == nil {
		files, ready := fetch(s, key, when, func() ([]*listing, int) { return laidOut(when, lister.ofCode(src)), 8 * src.Size() })
		if ready && !s.ahead {
			s.listing(files[0], s.comments.in(src.In))
		}
		return
	}
	// The first frame waits only for the files that it shows.
	whole := when
	if src.Size() > largeDiff {
		whole = later
	}
	files, ready := fetch(s, key, whole, func() ([]*listing, int) { return laidOut(whole, lister.ofDiff(src)...), 4 * src.Size() })
	if !ready && when == atOnce {
		key.kind += " start"
		files, ready = fetch(s, key, when, func() ([]*listing, int) { return startLaidOut(s.firstRows, lister.ofDiff(src)), largeDiff })
	}
	if ready {
		s.files(t, src.In, files)
	}
}

// largeDiff is the size in bytes past which reading all of a diff would hold up the first frame.
const largeDiff = 64 << 10

func (m lister) ofDiff(src *state.Source) []*listing {
	files := make([]*listing, len(src.Diff.Files))
	for i, f := range src.Diff.Files {
		files[i] = m.ofChange(src.In, f, false)
		files[i].classify(f)
	}
	return files
}

// startLaidOut lays out the files that fill so many rows, and has the others wait.
func startLaidOut(rows int, files []*listing) []*listing {
	for _, l := range files {
		if l.waits = rows < 0; !l.waits && !l.generated {
			rows -= len(l.layOut(opening{}).lines)
		}
	}
	return files
}

// classify takes from a file of the whole diff what decides whether the listing is folded.
func (l *listing) classify(whole *diff.File) {
	l.generated = whole.Generated
	if l.in == state.InReview {
		l.mark = state.FileMark(whole)
	}
}

// laidOut does off the key path what the first screen of some listings will need.
func laidOut(when timing, files ...*listing) []*listing {
	rows := 100
	for _, l := range files {
		if l.generated {
			continue
		}
		b := l.layOut(opening{})
		b.ends(false)
		if rows > 0 && when != atOnce {
			for _, part := range b.uncoloured(0, rows) {
				part.colour()
			}
		}
		rows -= len(b.lines)
	}
	return files
}
