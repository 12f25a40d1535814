package state

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/yourcall-mcp/yourcall/state/diff"
)

// Reading is how far the person has read a review.
type Reading struct {
	// Rev is the thread's revision when they last opened it, and Since the one that they
	// had seen before that. Since is 0 once they have answered.
	Rev   int `json:"rev"`
	Since int `json:"since,omitempty"`
	// Files are the marks of the files that they have read; see [FileMark].
	Files []string `json:"files,omitempty"`

	unknown
}

// Since returns the revision that the person knew t at, if the agent has changed it
// since: that of a held draft, or that of a review when they last looked. Otherwise it is 0.
func (s *Snapshot) Since(t *Thread) int {
	since := 0
	if r := s.Drafts.Readings[t.ID]; r != nil && r.Rev < t.Rev {
		since = r.Rev
	} else if r != nil {
		since = r.Since
	}
	if d := s.Drafts.Of(t.ID); d.Flagged(t) && (since == 0 || d.Seen < since) {
		since = d.Seen
	}
	return since
}

// Changes is what the agent has changed in a thread. Each file has all its lines
// in one hunk; [diff.File.Narrow] gives the usual context.
type Changes struct {
	// Review has the files of the document or the diff that differ between the rounds. Their
	// new lines are numbered as in the latest round, so they take comments in [InReview].
	Review []*diff.File
	// Body is the change to the body, whose new lines are those of [InBody], or nil.
	Body *diff.File
	// Offer is the change to the title, the location and the choices, or nil.
	Offer *diff.File
	// Mockups has the earlier version of each mock-up that was revised, by its name. Wording is
	// Offer without the HTML of those, for a view that draws them.
	Mockups map[string]*Source
	Wording *diff.File
	// EarlierReview and EarlierBody are the versions that were compared with. A removed line is
	// numbered as one of their new lines, and takes comments there.
	EarlierReview, EarlierBody *Source
	// Why is set for a held draft, and says in a sentence what the agent has done. Said are its messages since then.
	Why  string
	Said []Message
}

// Changes returns what has changed in t since [Snapshot.Since] or, where that
// is 0, in its body since the person answered. It reads files.
func (s *Store) Changes(snap *Snapshot, t *Thread) Changes {
	var c Changes
	since, before := snap.Since(t), t.AnsweredBody
	old := s.revision(snap.Session, t, since)
	c.Mockups = s.earlierMockups(snap, t, old)
	if old != nil {
		before = &old.Body
		c.Offer = diff.CompareLines("question", "question", old.offer(nil), t.offer(nil))
		c.Wording = diff.CompareLines("question", "question", old.offer(c.Mockups), t.offer(c.Mockups))
	}
	if before != nil {
		c.Body = diff.CompareLines("body", "body", splitLines(*before), splitLines(t.Body))
		c.EarlierBody = s.newSource(Source{In: InBody, Text: *before, Format: cmp.Or(t.Format, Markdown)}, false)
	}
	for _, r := range slices.Backward(t.Review.Rounds) {
		if r.Rev <= since {
			c.EarlierReview = s.roundSource(t, r)
			c.Review = betweenRounds(c.EarlierReview, s.roundSource(t, t.Round()))
			break
		}
	}
	if d := snap.Drafts.Of(t.ID); d.Flagged(t) {
		c.explain(old, t, d)
	}
	return c
}

// offer writes out all that a thread asks, apart from its body, what it reviews and the mock-ups that are left out.
func (t *Thread) offer(leftOut map[string]*Source) []string {
	lines := []string{t.Title}
	if t.Location != "" {
		lines = append(lines, "At "+t.Location)
	}
	if len(t.Tags) > 0 {
		lines = append(lines, "Tags: "+strings.Join(t.Tags, ", "))
	}
	if t.Multi {
		lines = append(lines, "Several may be chosen.")
	}
	for _, c := range t.Choices() {
		head := fmt.Sprintf("%d. %s", c.Number, c.Label)
		if c.Option == nil {
			lines = append(lines, head)
			continue
		}
		if verdict := c.Option.Verdict(); verdict != "" && c.Option.By == AgentSide {
			head += " (" + strings.TrimSuffix(verdict+": "+c.Option.Reason, ": ") + ")"
		}
		lines = slices.Concat(lines, []string{head}, splitLines(c.Option.text()))
		if leftOut[InOption(c.Number)] == nil {
			lines = append(lines, splitLines(c.Option.Body)...)
		}
	}
	return lines
}

func betweenRounds(before, now *Source) []*diff.File {
	if before.Snapshot == now.Snapshot || before.Text == "" || now.Text == "" {
		return nil
	}
	var files []*diff.File
	add := func(f *diff.File) {
		if f != nil {
			files = append(files, f)
		}
	}
	if before.Diff == nil || now.Diff == nil {
		add(diff.CompareLines(now.Path, now.Path, splitLines(before.Text), splitLines(now.Text)))
		return files
	}
	left := slices.Clone(before.Diff.Files)
	for _, f := range now.Diff.Files {
		// A file that only one round's diff has was, in the other, as that diff found it.
		was := versionOf(f, true)
		if i := earlierFile(left, f, now.Diff); i >= 0 {
			was = versionOf(left[i], false)
			left = slices.Delete(left, i, i+1)
		}
		add(compareVersions(was, versionOf(f, false)))
	}
	for _, f := range left {
		add(compareVersions(versionOf(f, false), versionOf(f, true)))
	}
	return files
}

// earlierFile returns the index of f among the files of an earlier round, under whichever name, or -1.
func earlierFile(earlier []*diff.File, f *diff.File, now *diff.Diff) int {
	if i := slices.IndexFunc(earlier, func(old *diff.File) bool { return old.Path() == f.Path() }); i >= 0 {
		return i
	}
	return slices.IndexFunc(earlier, func(old *diff.File) bool {
		if old.OldPath != f.OldPath || slices.ContainsFunc(now.Files, func(other *diff.File) bool { return other.Path() == old.Path() }) {
			return false
		}
		if f.OldPath != "" {
			return true
		}
		// Git knows of no rename between two new files. They are one if most of their lines are.
		between := compareVersions(versionOf(old, false), versionOf(f, false))
		return between.Added+between.Removed < max(old.Added, f.Added)
	})
}

// fileVersion is what a diff shows of one side of a file.
type fileVersion struct {
	path    string
	lines   []string
	numbers []int
}

func versionOf(f *diff.File, old bool) fileVersion {
	v := fileVersion{path: f.NewPath}
	if old {
		v.path = f.OldPath
	}
	for _, line := range f.Side(old) {
		number := line.New
		if old {
			number = line.Old
		}
		v.lines, v.numbers = append(v.lines, line.Text), append(v.numbers, number)
	}
	return v
}

// compareVersions returns nil if neither the name nor the lines differ.
func compareVersions(before, after fileVersion) *diff.File {
	f := diff.CompareLines(before.path, after.path, before.lines, after.lines)
	if f == nil && before.path == after.path {
		return nil
	} else if f == nil {
		f = &diff.File{OldPath: before.path, NewPath: after.path}
	}
	switch {
	case before.path == "":
		f.Status = diff.Created
	case after.path == "":
		f.Status = diff.Deleted
	case before.path != after.path:
		f.Status = diff.Renamed
	}
	// A diff may leave out the far parts of a long file, so the lines get their own numbers back.
	for _, h := range f.Hunks {
		for i := range h.Lines {
			line := &h.Lines[i]
			if line.Old > 0 {
				line.Old = before.numbers[line.Old-1]
			}
			if line.New > 0 {
				line.New = after.numbers[line.New-1]
			}
		}
	}
	return f
}

// AtRevision returns a review with the rounds that it had at an earlier revision, for a view
// that still shows that one. It returns t itself for any other thread or revision.
func (t *Thread) AtRevision(rev int) *Thread {
	if !t.Reviews() || rev >= t.Rev || rev < t.Review.Rounds[0].Rev {
		return t
	}
	old := t.clone()
	old.Rev = rev
	old.Review.Rounds = slices.DeleteFunc(slices.Clone(t.Review.Rounds), func(r Round) bool { return r.Rev > rev })
	return old
}
