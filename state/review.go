package state

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/yourcall-mcp/yourcall/state/diff"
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
	// Base is the commit that uncommitted or staged changes were made on.
	Base string `json:"base,omitempty"`
	// Given is set if the text was handed over, and so cannot be read again.
	Given bool `json:"given,omitempty"`
	// Rounds are its versions, oldest first.
	Rounds []Round `json:"rounds,omitempty"`

	unknown
}

// Round is one version of what is reviewed.
type Round struct {
	Snapshot string `json:"snapshot"`
	// Rev is the thread's revision from which it was shown.
	Rev int       `json:"rev"`
	At  time.Time `json:"at"`
	// LeftOut has a line for each change that a diff does not show, with why.
	LeftOut []string `json:"left_out,omitempty"`

	unknown
}

// Reviews reports whether the thread is a review of a document or a diff.
func (t *Thread) Reviews() bool { return len(t.Review.Rounds) > 0 }

// Round returns the latest round of a thread that [Thread.Reviews].
func (t *Thread) Round() Round { return t.Review.Rounds[len(t.Review.Rounds)-1] }

// Name says in a few words what is reviewed.
func (r Review) Name() string {
	switch {
	case r.Diff != "" && !r.Given:
		return "diff " + r.Diff
	case r.Diff != "":
		return "a diff"
	}
	return cmp.Or(r.File, "a document")
}

// isMarkdown goes by a file's name. A document that was handed over has none, and is Markdown.
func (r Review) isMarkdown() bool {
	return r.Diff == "" && (r.File == "" || slices.Contains([]string{".md", ".markdown", ".mdx"}, strings.ToLower(filepath.Ext(r.File))))
}

// Approves reports whether any of those choices approves a review.
func (t *Thread) Approves(choices []string) bool {
	return t.Reviews() && slices.ContainsFunc(choices, func(value string) bool {
		return strings.HasPrefix(strings.ToLower(t.Label(value)), strings.ToLower(Approve))
	})
}

// Subject is a document or a diff that has just been read, to be reviewed.
type Subject struct {
	review  Review
	title   string
	content string
	leftOut []string
}

// Title says what the subject is, for a thread that the person starts.
func (s *Subject) Title() string { return s.title }

// ReadFile reads a document at an absolute path, which the person chose and so may be anywhere.
func ReadFile(project, path string) (*Subject, error) {
	content, err := repo.ReadDocument(path)
	if err != nil {
		return nil, err
	}
	name := inProject(project, path)
	return &Subject{review: Review{File: name}, title: name, content: content}, nil
}

// ReadDiff reads changes in the work tree that dir is in; see [repo.Diff] for spec.
func ReadDiff(project, dir, spec string) (*Subject, error) {
	var in input
	spec = in.line("The diff", spec)
	if keyword := strings.ToLower(spec); slices.Contains([]string{"uncommitted", "staged", "branch"}, keyword) {
		spec = keyword
	}
	if in.err != nil {
		return nil, in.err
	}
	patch, err := repo.Diff(dir, spec)
	if err != nil {
		return nil, err
	}
	s := &Subject{review: Review{Diff: spec, Base: patch.Base}, title: patch.Title, content: strings.ToValidUTF8(patch.Text, "\uFFFD")}
	if patch.Root != project {
		s.review.Root = patch.Root
	}
	s.leftOut = patch.LeftOut[:min(len(patch.LeftOut), maxList)]
	if n := len(patch.LeftOut) - maxList; n > 0 {
		s.leftOut = append(s.leftOut, "And "+counted(n, "other file")+".")
	}
	return s, nil
}

// GivenSubject takes a text that is handed over: a patch, or else Markdown.
func GivenSubject(content string) (*Subject, error) {
	s := &Subject{review: Review{Given: true}, content: strings.ToValidUTF8(content, "\uFFFD")}
	limit := repo.MaxDocument
	if isPatch(content) {
		s.review.Diff, s.title, limit = "given", "A diff", repo.MaxDiff
	} else {
		first, _, _ := strings.Cut(strings.TrimSpace(content), "\n")
		s.title = cmp.Or(clip(strings.Trim(first, "#- ")), "A document")
	}
	switch {
	case blank(content):
		return nil, notFound("The text is empty, so there is nothing to review.")
	case len(content) > limit:
		return nil, tooLarge("The text is over the limit of %d MiB. Review it in parts.", limit>>20)
	}
	return s, nil
}

// isPatch reports whether a text is the output of a diff program, and not a document that quotes some.
func isPatch(content string) bool {
	files := diff.Parse(content).Files
	if len(files) == 0 || len(files[0].Header) == 0 {
		return false
	}
	return !slices.ContainsFunc(files[0].Notes, func(l diff.Line) bool {
		return strings.HasPrefix(l.Text, "```") || strings.HasPrefix(l.Text, "~~~")
	})
}

// same reports whether t reviews the subject, in whichever version.
func (s *Subject) same(t *Thread) bool {
	r := t.Review
	if !t.Reviews() || r.File != s.review.File || r.Diff != s.review.Diff || r.Root != s.review.Root || r.Given != s.review.Given {
		return false
	}
	return !r.Given || t.Round().Snapshot == snapshotOf(s.content)
}

// takeRound makes the subject t's latest round, and reports whether it is a new one.
// A new one counts as a revision, unless rev shows that this change has counted one.
func (x *tx) takeRound(t *Thread, s *Subject, rev int) bool {
	name := x.keepSnapshot(s.content, true)
	isNew := !t.Reviews() || t.Round().Snapshot != name
	r := &t.Review
	r.File, r.Given = s.review.File, s.review.Given
	r.Diff, r.Root, r.Base = s.review.Diff, s.review.Root, s.review.Base
	if isNew {
		t.Rev = max(t.Rev, rev+1)
		r.Rounds = append(slices.Clip(r.Rounds), Round{Snapshot: name, Rev: t.Rev, At: x.now, LeftOut: s.leftOut})
	}
	if len(t.QuickReplies)+len(t.Options) == 0 {
		t.QuickReplies = []string{Approve, RequestChanges}
	}
	return isNew
}

// editComments lets change edit each sent comment on lines, and is told the message that it is in.
func (t *Thread) editComments(change func(m Message, c *Comment)) {
	t.Messages = slices.Clone(t.Messages)
	for i, m := range t.Messages {
		t.Messages[i].Comments = slices.Clone(m.Comments)
		for j, c := range m.Comments {
			if c.ID != "" {
				change(m, &t.Messages[i].Comments[j])
			}
		}
	}
}

// returnComments notes that the agent has had its turn with the comments that it was handed.
func (x *tx) returnComments(t *Thread) {
	t.editComments(func(m Message, c *Comment) { c.Returned = c.Returned || x.Delivery(m.Feedback) != Saved })
}
