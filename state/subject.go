package state

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/yourcall-mcp/yourcall/state/diff"
	"github.com/yourcall-mcp/yourcall/state/repo"
	"github.com/yourcall-mcp/yourcall/state/text"
	"github.com/yourcall-mcp/yourcall/state/tree"
)

// Subject is a document or a diff that has just been read, to be reviewed.
type Subject struct {
	review Review
	title  string
	// It is either the files of a diff that was read from a repository, or else a text.
	files   *tree.State
	content string
	// pictures has the bytes of those that the content names.
	pictures *copier
	// base is the moment that the later rounds of a review of [repo.LastTurn] start from, and whole that turn's files in all paths.
	base, whole *tree.State
	// agent is the one whose turn that was, and who gets the feedback.
	agent Presence
}

// ReadFile reads a document or a picture at an absolute path, which the person chose and so may be anywhere.
func ReadFile(project, path string) (*Subject, error) {
	content, pictures, err := readReviewed(project, path)
	if err != nil {
		return nil, err
	}
	name := inProject(project, path)
	return &Subject{review: Review{File: name}, title: name, content: content, pictures: pictures}, nil
}

// ReadDiff reads, for a [StartReview] in that session, changes in the work tree that dir is in; see [repo.Resolve] for spec.
// Paths are git's pathspecs, as they were given in dir.
func (s *Store) ReadDiff(ref Ref, dir, spec string, paths ...string) (*Subject, error) {
	session, err := s.Read(ref)
	if err != nil {
		return nil, err
	}
	return s.readNamedDiff(ref.Project, dir, spec, paths, func(subject *Subject) *Thread { return s.startedOn(session, subject) })
}

// readNamedDiff is [Texts.readDiff] for any name, also one that git does not know.
func (s *Store) readNamedDiff(project, dir, spec string, given []string, reviewOf func(*Subject) *Thread) (*Subject, error) {
	paths, err := pathspecs(dir, given)
	if err != nil {
		return nil, err
	}
	read := s.Texts.readDiff
	if strings.EqualFold(strings.TrimSpace(spec), repo.LastTurn) {
		read = func(project, _, _ string, paths []string, reviewOf func(*Subject) *Thread) (*Subject, error) {
			return s.readLastTurn(project, paths, reviewOf)
		}
	}
	subject, err := read(project, dir, spec, paths, reviewOf)
	if err != nil {
		return nil, err
	}
	if t := reviewOf(subject); t == nil || !subject.same(t) {
		if err := subject.checkPaths(project); err != nil {
			return nil, err
		}
	}
	return subject, nil
}

func (s *Store) readLastTurn(project string, paths []string, reviewOf func(*Subject) *Thread) (*Subject, error) {
	subject, err := s.readTurn(project, paths)
	if err != nil {
		return nil, err
	}
	if t := reviewOf(subject); t != nil && subject.same(t) {
		return s.Texts.readTurnAgain(project, t)
	}
	return subject, nil
}

// readDiff asks reviewOf for the thread that the changes are the next round of, since that decides what they are compared with.
func (ts *Texts) readDiff(project, dir, spec string, limit []string, reviewOf func(*Subject) *Thread) (*Subject, error) {
	var in input
	spec = in.line("The diff", spec)
	if keyword := strings.ToLower(spec); slices.Contains([]string{repo.Uncommitted, repo.Staged, repo.OnBranch}, keyword) {
		spec = keyword
	}
	if in.err != nil {
		return nil, in.err
	}
	scope, err := repo.Resolve(dir, spec)
	if err != nil {
		return nil, err
	}
	scope.Paths = limit
	subject := &Subject{review: Review{Diff: spec, Since: scope.Since, Paths: limit}, title: scope.Title}
	subject.title = subject.titleWithPaths()
	if scope.Root != project {
		subject.review.Root = scope.Root
	}
	var earlier *tree.State
	var paths []string
	t := reviewOf(subject)
	continues := t != nil && subject.same(t)
	if continues {
		if scope, err = scope.Continuing(t.Review.start()); err != nil {
			return nil, err
		}
		last := ts.roundSource(t, t.Round())
		earlier, paths = last.files, last.allPaths()
	}
	subject.review.Base, subject.review.Branch = scope.Start.Commit, scope.Start.Branch
	if subject.files, err = ts.contents.Take(scope, earlier, paths...); err != nil {
		return nil, err
	}
	// A later round may be empty: the agent has taken it all back.
	if len(subject.files.Files) == 0 && !continues {
		return nil, subject.nothingToReview()
	}
	subject.review.Outside = subject.files.Outside
	return subject, subject.review.readCommits(scope)
}

func (s *Subject) titleWithPaths() string {
	if len(s.review.Paths) == 0 {
		return s.title
	}
	return shortTitle(s.title + " in " + s.review.PathWords())
}

func (s *Subject) nothingToReview() error {
	const mostNamed = 5
	state := "is empty"
	if lines := s.leftOut(); len(lines) > 0 {
		state = fmt.Sprintf("has only what cannot be shown (%s)", strings.Join(lines[:min(len(lines), mostNamed)], "; "))
	}
	if len(s.review.Paths) > 0 && len(s.files.LeftOut) == 0 {
		return notFound("There is nothing to review: %s matches nothing that has changed, and the diff has %s outside it.",
			clip(s.review.PathWords()), text.Count(s.files.Outside, "file"))
	}
	return notFound("There is nothing to review: the diff %q %s. Give whichever of %s has the changes.", s.title, state, repo.Specs)
}

// leftOut returns the lines of [Round.LeftOut].
func (s *Subject) leftOut() []string {
	if s.files == nil {
		return nil
	}
	return atMost(mapped(s.files.LeftOut, tree.LeftOut.String), "And %s.")
}

// GivenSubject takes the bytes that are handed over: a patch, or else Markdown.
func GivenSubject(data []byte) (*Subject, error) {
	decoded, notText := text.Decode(data)
	patch := patchIn(string(data), decoded)
	switch {
	case patch == "" && len(data) <= repo.MaxDocument && notText != nil:
		return nil, refused("The text %v. Convert it to UTF-8, for example with iconv.", notText)
	case patch == "":
		return givenDocument(decoded)
	case len(data) > tree.MaxDiff:
		return nil, tooLarge("The text is over the limit of %d MiB. Review it in parts.", tree.MaxDiff>>20)
	}
	return &Subject{review: Review{Diff: "given", Given: true}, title: "A diff", content: patch}, nil
}

func givenDocument(content string) (*Subject, error) {
	content = text.MarkdownLineEnds(content)
	switch {
	case blank(content):
		return nil, notFound("The text is empty, so there is nothing to review.")
	case len(content) > repo.MaxDocument:
		return nil, tooLarge("The text is over the limit of %d MiB. Review it in parts.", repo.MaxDocument>>20)
	}
	first, _, _ := strings.Cut(strings.TrimSpace(content), "\n")
	title := cmp.Or(clip(strings.Trim(first, "#- ")), "A document")
	return &Subject{review: Review{Given: true}, title: title, content: text.Escape(content)}, nil
}

var colours = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("\x1b\\[[0-9;]*m") })

// patchIn returns the patch that some bytes are, or "". A patch holds its files' own bytes,
// so the line endings are decoded only where they are all CRLF, as in one that an editor has saved.
func patchIn(raw, decoded string) string {
	versions := []string{decoded}
	if strings.Count(raw, "\r\n") < strings.Count(raw, "\n") {
		versions = []string{strings.TrimPrefix(raw, "\uFEFF"), decoded}
	}
	for _, version := range versions {
		if isPatch(version) {
			return version
		}
		if plain := colours().ReplaceAllString(version, ""); isPatch(plain) {
			return plain
		}
	}
	return ""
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
	if !t.Reviews() || r.File != s.review.File || r.Diff != s.review.Diff || r.Root != s.review.Root || r.Turn != s.review.Turn || r.Given != s.review.Given {
		return false
	}
	if !repo.SamePathspecs(r.Paths, s.review.Paths) {
		return false
	}
	return !r.Given || t.Round().Snapshot == snapshotOf(s.content)
}

// ReadWithin reads a document whose path is held to the project, its work trees and the saved plans, as an agent's is.
func (ts *Texts) ReadWithin(project, path string) (*Subject, error) {
	return readWithin(ts.roots(project), path)
}

func readWithin(roots repo.Roots, path string) (*Subject, error) {
	found, err := roots.Find(path)
	if err != nil {
		return nil, err
	}
	return ReadFile(roots.Project, found)
}

// ReadNamed reads what a person typed into a view's one field: a file, or else changes, which -- and some paths may follow.
// Nothing at all means what is uncommitted, and a directory what is uncommitted there.
// A file that is called staged needs its ./ before it. Only the pane may name a file that [Texts.ReadWithin] would refuse.
func (s *Store) ReadNamed(ref Ref, via View, name string) (*Subject, error) {
	name, paths := cutPaths(name)
	name = cmp.Or(strings.TrimSpace(name), repo.Uncommitted)
	if len(paths) > 0 || slices.Contains([]string{repo.Uncommitted, repo.Staged, repo.OnBranch, repo.LastTurn}, strings.ToLower(name)) {
		return s.ReadDiff(ref, ref.Project, name, paths...)
	}
	if path := repo.PathFrom(ref.Project, name); via == Terminal {
		if info, err := os.Stat(path); err == nil && !info.IsDir() {
			return ReadFile(ref.Project, path)
		}
	}
	found, noFile := s.Texts.roots(ref.Project).Find(name)
	if noFile == nil {
		return ReadFile(ref.Project, found)
	}
	subject, noDiff := s.ReadDiff(ref, ref.Project, name)
	switch {
	case noDiff == nil:
		return subject, nil
	case isDirectoryOf(ref.Project, name):
		return s.ReadDiff(ref, ref.Project, repo.Uncommitted, name)
	case !errors.Is(noFile, ErrNotFound) && via != Terminal:
		return nil, noFile // There is something at that path, so that is what was meant.
	}
	return nil, notFound("The project has no file %s. As changes: %v", clip(name), noDiff)
}

func isDirectoryOf(project, name string) bool {
	info, err := os.Stat(filepath.Join(project, name))
	return err == nil && info.IsDir() && filepath.IsLocal(name) && repo.HasChanges(project)
}

// ReadAgain reads once more what a thread reviews, for a [NextRound].
func (ts *Texts) ReadAgain(project string, t *Thread) (*Subject, error) {
	switch r := t.Review; {
	case !t.Reviews() || r.Given:
		return nil, refused("%s has nothing that can be read again.", t.ID)
	case r.Turn != "":
		return ts.readTurnAgain(project, t)
	case r.Diff != "":
		return ts.readDiff(project, cmp.Or(r.Root, project), r.Diff, r.Paths, func(*Subject) *Thread { return t })
	case t.StartedBy == PersonSide && t.Origin == "":
		return ReadFile(project, fromProject(project, r.File)) // The person chose it, wherever it is.
	}
	return ts.ReadWithin(project, fromProject(project, t.Review.File))
}
