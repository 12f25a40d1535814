package state

import (
	"cmp"
	"slices"
	"time"

	"github.com/yourcall-mcp/yourcall/state/lists"
	"github.com/yourcall-mcp/yourcall/state/repo"
)

// The choices of a review that is posted with none.
const (
	Approve        = "Approve"
	RequestChanges = "Request changes"
)

// Review is the document or the diff that a thread puts before the person.
type Review struct {
	// File is a document's path, from the project if it lies there.
	File string `json:"file,omitempty"`
	// Diff says which changes, such as "uncommitted", and Root in which work tree, if that is not the project.
	Diff string `json:"diff,omitempty"`
	Root string `json:"root,omitempty"`
	// Paths are git's pathspecs, from the root of the work tree, that the changes are limited to. Outside counts the other changed files.
	Paths   []string `json:"paths,omitempty"`
	Outside int      `json:"outside,omitempty"`
	// Commits are those of a branch or a range as it was last read, oldest first, or the one that is reviewed. EarlierCommits counts any before them.
	Commits        []Commit `json:"commits,omitempty"`
	EarlierCommits int      `json:"earlier_commits,omitempty"`
	// Base is the commit that the changes were compared with at the start, and Branch the branch that was checked out.
	Base   string `json:"base,omitempty"`
	Branch string `json:"branch,omitempty"`
	// Since is the branch that the changes of a branch are counted from.
	Since string `json:"since,omitempty"`
	// Turn names the files of the turn that a review of [repo.LastTurn] began with. Its Base then names a moment of the work tree.
	Turn string `json:"turn,omitempty"`
	// Given is set if the text was handed over, and so cannot be read again.
	Given bool `json:"given,omitempty"`
	// Rounds are its versions, oldest first.
	Rounds []Round `json:"rounds,omitempty"`
	// PatchMarks keeps files read where the earlier rounds are patches. It gives for a file's mark the one that it had there.
	PatchMarks map[string]string `json:"patch_marks,omitempty"`
	// Differs names the files that were not as the person had approved them when the agent last reported the work as over.
	Differs []string `json:"differs,omitempty"`

	unknown
}

// Round is one version of what is reviewed.
type Round struct {
	// N is its number, where earlier rounds are not all kept.
	N int `json:"n,omitempty"`
	// Snapshot names a text or, for a diff that was read from a repository, its list of files.
	Snapshot string `json:"snapshot"`
	// Before names, in an agent's own thread, the same files as they were when the turn began.
	Before string `json:"before,omitempty"`
	// Rev is the thread's revision from which it was shown.
	Rev int       `json:"rev"`
	At  time.Time `json:"at"`
	// LeftOut has a line for each change that a diff does not show, with why.
	LeftOut []string `json:"left_out,omitempty"`
	// Steps are the walkthrough that was given for it. If they are nil, the last one before it still holds.
	Steps []Step `json:"steps,omitzero"`

	unknown
}

// Reviews reports whether the thread is a review of a document or a diff.
func (t *Thread) Reviews() bool { return len(t.Review.Rounds) > 0 }

// Round returns the latest round of a thread that [Thread.Reviews].
func (t *Thread) Round() Round { return t.Review.Rounds[len(t.Review.Rounds)-1] }

// AnsweredVersion returns the round that [Thread.AnsweredRound] counts.
func (t *Thread) AnsweredVersion() Round { return t.numbered(t.AnsweredRound()) }

// LastRound returns the number of the latest round, or 0 if t is no review.
func (t *Thread) LastRound() int {
	if !t.Reviews() {
		return 0
	}
	return t.Review.number(len(t.Review.Rounds) - 1)
}

func (r Review) number(i int) int { return cmp.Or(r.Rounds[i].N, i+1) }

// numbered returns the round with that number, or the zero Round if it is not kept.
func (t *Thread) numbered(n int) Round {
	for i, r := range t.Review.Rounds {
		if t.Review.number(i) == n {
			return r
		}
	}
	return Round{}
}

func (r Review) start() repo.Start { return repo.Start{Commit: r.Base, Branch: r.Branch} }

// isDiff reports whether the thread's text of that name is a diff.
func (t *Thread) isDiff(name string) bool {
	return name == InFix || name == InReview && t.Review.Diff != ""
}

// Name says in a few words what is reviewed.
func (r Review) Name() string {
	switch {
	case r.Diff == allTurns:
		return "the changes of its turns"
	case len(r.Paths) > 0:
		limit := r.Limit()
		r.Paths = nil
		return r.Name() + ", " + limit
	case r.Since != "":
		return "diff " + r.Diff + ", since " + r.Since
	case r.Diff != "" && !r.Given:
		return "diff " + r.Diff
	case r.Diff != "":
		return "a diff"
	}
	return cmp.Or(r.File, "a document")
}

// IsMarkdown reports whether the review is of a document that is drawn as Markdown.
// It goes by a file's name. A document that was handed over has none, and is Markdown.
func (r Review) IsMarkdown() bool {
	return r.Diff == "" && (r.File == "" || repo.IsMarkdown(r.File))
}

// takeRound makes the subject t's latest round, and reports whether it is a new one.
// A new one counts as a revision, unless rev shows that this change has counted one.
func (x *tx) takeRound(t *Thread, s *Subject, rev int) bool {
	isNew := !x.store.Texts.repeats(t, s)
	r := &t.Review
	r.File, r.Given = s.review.File, s.review.Given
	r.Diff, r.Root, r.Since = s.review.Diff, s.review.Root, s.review.Since
	r.Base, r.Branch, r.Turn = s.review.Base, s.review.Branch, s.review.Turn
	r.Paths, r.Outside = s.review.Paths, s.review.Outside
	r.Commits, r.EarlierCommits = s.review.Commits, s.review.EarlierCommits
	r.Differs = nil
	if isNew {
		name := x.keepSubject(s)
		if last := x.store.Texts.Source(x.Project, t, InReview); s.files != nil && last.Diff != nil && last.files == nil {
			r.PatchMarks = patchMarks(last, x.store.Texts.diffVersion(name))
		}
		t.Rev = max(t.Rev, rev+1)
		r.Rounds = append(slices.Clip(r.Rounds), Round{Snapshot: name, Rev: t.Rev, At: x.now, LeftOut: s.leftOut()})
	} else if s.files == nil {
		x.keepSubject(s) // Its snapshot may have been lost.
	}
	if len(t.QuickReplies)+len(t.Options) == 0 {
		t.QuickReplies = []string{Approve, RequestChanges}
	}
	return isNew
}

// editComments lets change edit each sent comment, and is told the message that it is in.
func (t *Thread) editComments(change func(m Message, c *Comment)) {
	t.Messages, t.Asides = slices.Clone(t.Messages), slices.Clone(t.Asides)
	for _, messages := range [][]Message{t.Messages, t.Asides} {
		for i, m := range messages {
			messages[i].Comments = slices.Clone(m.Comments)
			for j := range m.Comments {
				change(m, &messages[i].Comments[j])
			}
		}
	}
}

// returnComments notes that the agent has had its turn with the comments on lines that it was handed. Old is the thread before that turn.
func (x *tx) returnComments(t, old *Thread) {
	undone := x.store.Texts.undone(x.Project, t, old)
	t.editComments(func(m Message, c *Comment) {
		c.Returned = c.Returned || c.ID != "" && x.Delivery(m.Feedback) != Saved
		c.Accepted = c.Accepted && !slices.Contains(undone, c.ID)
	})
}

// undone returns the comments that were accepted because their lines had been dealt with, and whose lines are now back as they were.
func (ts *Texts) undone(project string, t, old *Thread) []CommentID {
	accepted := lists.Where(t.lineComments(), func(c Comment) bool { return c.Accepted })
	return commentIDs(lists.Where(ts.placeAll(project, t, accepted), func(now Placed) bool {
		return !now.actedOn() && ts.placeAll(project, old, []Comment{now.Comment})[0].actedOn()
	}))
}
