package state

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/yourcall-mcp/yourcall/state/diff"
)

// Reading is how far the person has read a review.
type Reading struct {
	// Rev is the thread's revision when they last opened it, and Since the one that they
	// had seen before that. Since is 0 once they have answered.
	Rev   int `json:"rev"`
	Since int `json:"since,omitempty"`
	// Shown is the number of the latest round that a view or a command has put before them.
	Shown int `json:"shown,omitempty"`
	// Files are the marks of the files that they have read; see [FileMark].
	Files []string `json:"files,omitempty"`
	// Left is where they last were in it.
	Left Bookmark `json:"left,omitzero"`

	unknown
}

// Bookmark is a place in one round of a review, and how the person looked at it. Both views read and write it.
type Bookmark struct {
	Round int `json:"round,omitempty"`
	// In names the text, as in a [Place]. Line is 0 at a file's title.
	In   string `json:"in,omitempty"`
	Path string `json:"path,omitempty"`
	Old  bool   `json:"old,omitempty"`
	Line int    `json:"line,omitempty"`
	// Whole is set if they had switched from what changed to the whole, and LastTurn if to an agent's last turn alone.
	Whole    bool `json:"whole,omitempty"`
	LastTurn bool `json:"last_turn,omitempty"`

	unknown
}

// KeepPlace stores where the person is in a review. A view does that once they have come to rest, and as they leave.
type KeepPlace struct {
	Thread ThreadID
	At     Bookmark
}

func (k KeepPlace) do(a *acting) error {
	if k.At.In != "" && !safeID(k.At.In) || len(k.At.Path) > 4096 || k.At.Line < 0 {
		return invalid("That is no place in a review.")
	}
	if t := a.Thread(k.Thread); t == nil || t.Over() {
		return nil
	}
	return a.read(k.Thread, func(_ *Thread, r *Reading) { r.Left = k.At })
}

// PlaceIn returns where the person left that version of a review, and whether they have been in it. A new round starts at what has changed.
func (d *Drafts) PlaceIn(t *Thread) (Bookmark, bool) {
	if r := d.Readings[t.ID]; r != nil && r.Left.Round > 0 && r.Left.Round == t.LastRound() {
		return r.Left, true
	}
	return Bookmark{}, false
}

// Viewed says that a view has opened a review at the revision Seen, so that the next
// round shows what changed since. It does nothing for any other thread.
type Viewed struct {
	Thread ThreadID
	Seen   int
}

func (v Viewed) do(a *acting) error {
	return a.read(v.Thread, func(t *Thread, r *Reading) {
		if seen := min(cmp.Or(v.Seen, t.Rev), t.Rev); seen > r.Rev {
			r.Since, r.Rev = r.Rev, seen
		}
		r.Shown = max(r.Shown, t.AtRevision(cmp.Or(v.Seen, t.Rev)).LastRound())
	})
}

// Shown says that a round of a review has been put before the person; see [Snapshot.Unshown].
// They may not have looked, so what has changed in it stays news.
type Shown struct {
	Thread ThreadID
	Round  int
}

func (s Shown) do(a *acting) error {
	return a.read(s.Thread, func(t *Thread, r *Reading) { r.Shown = max(r.Shown, min(s.Round, t.LastRound())) })
}

// MarkRead marks files of a diff as read or, with Off, as unread. Marks has the [FileMark] of each.
type MarkRead struct {
	Thread ThreadID
	Marks  []string
	Off    bool
}

func (m MarkRead) do(a *acting) error {
	for _, mark := range m.Marks {
		if !safeID(mark) {
			return invalid("%q is not a file's mark.", clip(mark))
		}
	}
	return a.read(m.Thread, func(t *Thread, r *Reading) {
		r.Rev = cmp.Or(r.Rev, t.Rev)
		named := map[string]bool{}
		for _, mark := range m.Marks {
			named[mark], named[t.Review.PatchMarks[mark]] = true, true
		}
		r.Files = slices.DeleteFunc(slices.Clone(r.Files), func(stored string) bool { return named[stored] })
		if !m.Off {
			r.Files = append(r.Files, m.Marks...)
		}
	})
}

// FileMark names one file's changes, so that the file counts as read only until they change.
func FileMark(f *diff.File) string {
	parts := []string{f.OldPath, f.NewPath}
	if f.Header == nil {
		return fingerprint(append(parts, f.OldMode, f.NewMode, f.OldID, f.NewID)...)
	}
	// A patch need not say which contents it is between.
	for _, h := range f.Hunks() {
		for _, line := range h.Lines {
			if line.Kind != diff.Context {
				parts = append(parts, line.Sign, strconv.Itoa(line.Old), line.Text)
			}
		}
	}
	return fingerprint(parts...)
}

// HasRead reports whether the person has marked a file of a review as read. Mark is its [FileMark].
func (s *Snapshot) HasRead(id ThreadID, mark string) bool {
	r, t := s.Drafts.Readings[id], s.Thread(id)
	return r != nil && t != nil && (slices.Contains(r.Files, mark) || slices.Contains(r.Files, t.Review.PatchMarks[mark]))
}

// ReadMarks is [Snapshot.HasRead] for many files of one review.
func (s *Snapshot) ReadMarks(id ThreadID) func(mark string) bool {
	r, t := s.Drafts.Readings[id], s.Thread(id)
	if r == nil || t == nil {
		return func(string) bool { return false }
	}
	read := make(map[string]bool, len(r.Files))
	for _, mark := range r.Files {
		read[mark] = true
	}
	return func(mark string) bool { return read[mark] || read[t.Review.PatchMarks[mark]] }
}

// patchMarks returns [Review.PatchMarks] for a round of files that follows a patch.
func patchMarks(patch, files *Source) map[string]string {
	marks := map[string]string{}
	for _, f := range files.Diff.Files {
		if was := patch.File(f.ID()); was != nil && diff.Between(was, f) == nil {
			marks[FileMark(f)] = FileMark(was)
		}
	}
	return marks
}

// read lets change edit how far a review has been read, and forgets those that will have no further round.
func (a *acting) read(id ThreadID, change func(*Thread, *Reading)) error {
	t, err := a.thread(id)
	if err != nil || !t.Reviews() {
		return err
	}
	var before Reading
	if r := a.drafts.Readings[id]; r != nil {
		before = *r
	}
	r := before
	if change(t, &r); r.Rev == before.Rev && r.Since == before.Since && r.Shown == before.Shown && r.Left == before.Left && slices.Equal(r.Files, before.Files) {
		return nil
	}
	a.editDrafts()
	for other := range a.drafts.Readings {
		if t := a.Thread(other); t == nil || t.Over() && (t.Dialog.Kind != PlanDialog || t.planApproved()) {
			delete(a.drafts.Readings, other)
		}
	}
	a.drafts.Readings[id] = &r
	return nil
}
