package state

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/yourcall-mcp/yourcall/state/body"
	"github.com/yourcall-mcp/yourcall/state/diff"
	"github.com/yourcall-mcp/yourcall/state/repo"
)

// Signpost marks a [Placed] that is no comment of the person's: a step of the walkthrough, or another thread
// about those lines. The Text of the Placed is then the step's words, or that thread's title.
type Signpost struct {
	// N counts a step from 1, among so many.
	N, Of  int
	Thread ThreadID
}

// IsSignpost reports whether p is one of [Texts.Signposts].
func (p Placed) IsSignpost() bool { return p.Signpost != Signpost{} }

// Leads reports whether p stands above its lines, as a step in a diff and the replies to it do.
func (p Placed) Leads() bool { return p.Step != "" && p.Under < p.Now.From }

// Heading is "Step 2 of 5", or the thread's id.
func (s Signpost) Heading() string {
	return cmp.Or(string(s.Thread), fmt.Sprintf("Step %d of %d", s.N, s.Of))
}

// Outdated says that a signpost's words are about an earlier version of its lines, or is "".
func (p Placed) Outdated() string {
	switch {
	case !p.Changed:
		return ""
	case p.Place.Whole:
		return "The file has changed since this was written."
	}
	return "These lines have changed since this was written."
}

// StepReply returns the empty comment of that kind that replies to a step, at its lines as they are now.
func (p Placed) StepReply(kind CommentKind) Comment {
	if p.Gone() {
		return Comment{Kind: kind, Step: p.Step, Place: p.Place}
	}
	return Comment{Kind: kind, Step: p.Step, Place: p.Now}
}

// Signposts returns what stands beside the lines of t's review, in the version that is shown: the steps
// in their order, and then the session's other open threads whose locations lie in the diff.
func (ts *Texts) Signposts(session *Session, t *Thread, shown *Source) []Placed {
	if shown == nil || shown.In != InReview || shown.Missing() {
		return nil
	}
	var all []Placed
	for i, s := range t.Steps() {
		p := ts.placeStep(t, s, shown)
		p.Signpost = Signpost{N: i + 1, Of: len(t.Steps())}
		all = append(all, p)
	}
	for _, other := range session.located(t) {
		if p, inDiff := ts.placeThread(session.Project, t, other, shown); inDiff {
			all = append(all, p)
		}
	}
	return all
}

// located returns the open threads that may have a signpost in t.
func (s *Session) located(t *Thread) (others []*Thread) {
	for _, other := range s.Threads {
		if t.Review.Diff != "" && other.Location != "" && other.Status == Open && other.ID != t.ID {
			others = append(others, other)
		}
	}
	return others
}

// SignpostsMark changes whenever [Texts.Signposts] may, for one version of the review.
func (s *Session) SignpostsMark(t *Thread) string {
	parts := []string{t.WalkMark()}
	for _, other := range s.located(t) {
		parts = append(parts, string(other.ID), other.Title, other.Location)
	}
	return strings.Join(parts, "\x00")
}

func (ts *Texts) placeStep(t *Thread, s Step, shown *Source) Placed {
	p := Placed{Comment: Comment{Text: s.Text, Place: s.Place, Step: s.mark()}}
	ts.place("", t, &p, shown) // Only a pin needs the project.
	if p.Place.Whole && shown.Diff != nil && shown.File(p.Now.Path) == nil {
		p.Now.Whole, p.Changed = false, false
	}
	p.State = ""
	return p
}

func (ts *Texts) placeThread(project string, review, other *Thread, shown *Source) (p Placed, inDiff bool) {
	given := repo.ParseLocation(other.Location)
	posted := Place{Path: given.Path}
	if len(other.PostedLines) > 0 {
		posted = other.PostedLines[0]
	} else if len(given.Ranges) > 0 { // A file that the diff deletes could not be read.
		posted.From, posted.To = given.Ranges[0][0], given.Ranges[0][1]
	}
	path, _ := filepath.Rel(cmp.Or(review.Review.Root, project), fromProject(project, posted.Path)) // Both are absolute.
	f := shown.File(path)
	if f == nil || f.Path() == "" || !shown.changes(f) {
		return p, false
	}
	lines := body.Span{First: posted.From, Last: posted.To}
	if posted.Snapshot != "" && shown.files != nil && f.NewPath != "" {
		found := ts.followInto(posted, f)
		lines, p.Changed = cmp.Or(found.At, found.Instead, body.Line(found.Near)), found.Changed
	}
	p.Signpost, p.Text, p.Under = Signpost{Thread: other.ID}, other.Title, lines.Last
	if p.Now = shown.place(f.ID(), f.NewPath == "", lines); !shown.Has(f.ID(), p.Now.Old, lines) {
		p.Now, p.Under = shown.place(f.ID(), false, body.Span{}), 0
		p.Now.Whole = true
	}
	p.Place, p.path = p.Now, f.Path()
	return p, true
}

// changes reports whether f is among a diff's own files, and not only known from an earlier round.
func (src *Source) changes(f *diff.File) bool {
	return src.files == nil || f.OldID != f.NewID || f.OldPath != f.NewPath || f.OldMode != f.NewMode
}

// followInto finds the lines of a location in the version of their file that a diff has.
func (ts *Texts) followInto(posted Place, f *diff.File) followed {
	return ts.followed.Of(fmt.Sprint("into ", f.NewID, Comment{Place: posted}.Key()), len(posted.Quote), func() followed {
		content := newText(f) + "\n"
		return ts.follow(posted, ts.newSource(Source{In: InLocation, Snapshot: snapshotOf(content), Path: posted.Path, Text: content}))
	})
}
