package state

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/yourcall-mcp/yourcall/state/diff"
	"github.com/yourcall-mcp/yourcall/state/lists"
	"github.com/yourcall-mcp/yourcall/state/repo"
	"github.com/yourcall-mcp/yourcall/state/text"
	"github.com/yourcall-mcp/yourcall/state/tree"
)

// Fix is the changes that an agent reported as done without a commit. They are taken at the report, so later edits do not alter them.
type Fix struct {
	// Snapshot names their patch. Files are the paths in it, from the project if they lie there.
	Snapshot string   `json:"snapshot"`
	Files    []string `json:"files,omitempty"`
	// LeftOut has a line for each change that is not shown, with why.
	LeftOut []string `json:"left_out,omitempty"`
	// Since is when the person answered, and At when the changes were taken.
	Since time.Time `json:"since,omitzero"`
	At    time.Time `json:"at"`

	unknown
}

// Baseline is the file of a thread's location as it was at the person's first answer since the last fix. The next fix is compared with it.
type Baseline struct {
	Path     string    `json:"path,omitempty"`
	Snapshot string    `json:"snapshot,omitempty"`
	At       time.Time `json:"at"`
	// Fixed is set once the agent has reported a fix or a commit for it.
	Fixed bool `json:"fixed,omitempty"`

	unknown
}

// FixName is the commit or the snapshot that shows the thread's fix, or "" if it has none.
func (t *Thread) FixName() string { return cmp.Or(t.Commit, t.Fix.Snapshot) }

// keepBaseline is for an answer that is about to leave t with the agent. Words that are added while it works change nothing.
func (a *acting) keepBaseline(t *Thread) {
	atWork := !t.Baseline.At.IsZero() && !t.Baseline.Fixed && t.Progress != Done && t.Status == Open
	if a.preview || t.Location == "" && t.FixName() == "" || atWork {
		return
	}
	t.Baseline = Baseline{At: a.now}
	if len(t.PostedLines) == 0 {
		return
	}
	if content, err := a.store.Texts.readLocated(a.Project, t.PostedLines[0].Path); err == nil {
		t.Baseline.Path, t.Baseline.Snapshot = t.PostedLines[0].Path, a.keepSnapshot(content, false)
	}
}

func (ts *Texts) readLocated(project, path string) (string, error) {
	found, err := ts.roots(project).Find(fromProject(project, path))
	if err != nil {
		return "", err
	}
	return repo.ReadDocument(found)
}

// wantsFix reports whether the update has the thread's uncommitted changes taken. A commit that was given for the same answer stays.
func (u Update) wantsFix(t *Thread) bool {
	committed := t.Commit != "" && !u.ClearCommit && (t.Baseline.Fixed || t.Baseline.At.IsZero())
	return !t.OfTurns() && (u.uncommitted || len(u.Paths) > 0 || u.Progress == Done && !committed)
}

// literalPath starts a pathspec that is one file's name, whatever characters that has.
const literalPath = ":(literal)"

// readFix is the changes of a [Fix], before they are stored.
type readFix struct {
	Fix
	patch string
	// root is the work tree that the patch's paths are from.
	root string
}

// fix reads what the agent has changed for t, whose location has those lines now.
func (r reader) fix(t *Thread, u *Update, lines []Place) {
	project, dir := r.roots.Project, cmp.Or(r.roots.Dir, r.roots.Project)
	scope, noRepository := repo.Resolve(dir, repo.Uncommitted)
	fix := &readFix{root: cmp.Or(scope.Root, project)}
	files, known := r.sinceAnswer(t, fix.root)
	paths, err := pathspecs(dir, u.Paths)
	// A file of which no earlier version is kept is compared with git's.
	located := repo.ParseLocation(*cmp.Or(u.Location, &t.Location)).Path
	if len(lines) > 0 {
		located = lines[0].Path
	}
	if name := inProject(fix.root, fromProject(project, located)); located != "" && located != known && filepath.IsLocal(name) {
		paths = append(paths, literalPath+name)
	}
	if all := u.uncommitted && len(files) == 0 && len(u.Paths) == 0; all || len(paths) > 0 {
		if scope.Paths = paths; all && (located == "" || located == known) {
			scope.Paths = nil
		}
		if err = cmp.Or(err, noRepository); err == nil {
			files, err = r.addUncommitted(files, scope, fix, u)
		}
	}
	switch {
	case err != nil && (len(u.Paths) > 0 || u.uncommitted):
		u.read.warnings = append(u.read.warnings, "Its uncommitted changes are not shown. "+err.Error())
	case len(files) == 0 && (len(u.Paths) > 0 || u.uncommitted):
		u.read.warnings = append(u.read.warnings, "No fix is shown, since nothing there is uncommitted. Give its commit.")
	}
	for _, f := range files {
		fix.Files = append(fix.Files, inProject(project, fromProject(fix.root, f.Path())))
		fix.patch += f.Excerpt(UsualContext, nil)
	}
	fix.patch = withPictures(fix.patch, r.copier.newSides(fix.root, files))
	if len(files) > 0 {
		u.read.fix = fix
	}
}

// sinceAnswer returns the change to the file of t's location, if it has one, and that file's path if an earlier version is kept.
// Where the person has not answered, that is the version that was posted.
func (r reader) sinceAnswer(t *Thread, root string) (files []*diff.File, known string) {
	ts, project, from := r.agent.store.Texts, r.roots.Project, t.Baseline
	if from.At.IsZero() && len(t.PostedLines) > 0 {
		from = Baseline{Path: t.PostedLines[0].Path, Snapshot: t.PostedLines[0].Snapshot}
	}
	before, kept := ts.snapshot(from.Snapshot)
	if !kept {
		return nil, ""
	}
	path := fromProject(project, from.Path)
	after, err := ts.readLocated(project, path)
	_, noFile := os.Lstat(path)
	if err != nil && !errors.Is(noFile, fs.ErrNotExist) {
		return nil, ""
	}
	name := strings.TrimPrefix(inProject(root, path), "/")
	f := diff.CompareLines(name, name, splitLines(before), splitLines(after))
	if f == nil {
		return nil, from.Path
	}
	if f.OldMode, f.NewMode = repo.Ordinary, repo.Ordinary; err != nil {
		f.Status, f.NewPath, f.NewMode = diff.Deleted, "", ""
	}
	return []*diff.File{f}, from.Path
}

// addUncommitted adds the changes in a scope. The location's own file stays as it is, since git also counts what came before the answer.
func (r reader) addUncommitted(own []*diff.File, scope repo.Scope, fix *readFix, u *Update) ([]*diff.File, error) {
	taken, err := r.agent.store.Texts.contents.Take(scope, nil)
	if err != nil {
		return own, err
	}
	if unmatched, _ := taken.Unmatched(scope); unmatched != "" && !strings.HasPrefix(unmatched, literalPath) {
		u.read.warnings = append(u.read.warnings, fmt.Sprintf("The path %s matches nothing.", clip(unmatched)))
	}
	if fix.LeftOut = atMost(mapped(taken.LeftOut, tree.LeftOut.String), "And %s."); len(fix.LeftOut) > 0 {
		u.read.warnings = append(u.read.warnings, "The user is told that these are not shown: "+strings.Join(fix.LeftOut, "; ")+".")
	}
	changed, _ := taken.Diff()
	if len(own) == 0 {
		return changed, nil
	}
	isOwn := func(f *diff.File) bool { return f.OldPath == own[0].OldPath || f.NewPath == own[0].OldPath }
	if own[0].Status == diff.Deleted && slices.ContainsFunc(changed, isOwn) { // Git knows whether it was renamed.
		return changed, nil
	}
	return append(own, slices.DeleteFunc(changed, isOwn)...), nil
}

// takeFix gives t the commit or the changes that the update reports, or clears them.
func (c *changing) takeFix(t *Thread, u Update, commit string) {
	if u.ClearCommit {
		t.Commit, t.Repository, t.Fix = "", "", Fix{}
	}
	switch fix := u.read.fix; {
	case commit != "":
		t.Commit, t.Repository, t.Fix = cmp.Or(u.read.commit, commit), u.read.repository, Fix{}
	case fix == nil:
		return
	case snapshotOf(fix.patch) != t.Fix.Snapshot:
		c.keepPicturesOf(u.read.pictures.from, fix.patch)
		t.Commit, t.Repository, t.Fix = "", "", fix.Fix
		t.Fix.Snapshot, t.Fix.Since, t.Fix.At = c.keepSnapshot(fix.patch, true), cmp.Or(t.Baseline.At, t.Created), c.now
		if fix.root != repo.Spelling(c.Project) {
			t.Repository = fix.root
		}
	}
	t.Baseline.Fixed = !t.Baseline.At.IsZero()
}

func (ts *Texts) storedFix(t *Thread) *Source {
	if src := ts.version(t, InFix, t.Fix.Snapshot); src != nil {
		return src
	}
	return ts.missing(InFix, "The changes of this fix are no longer stored.")
}

// FixNotes says what the person should know about the changes that are shown as t's fix, a sentence each.
func (s *Session) FixNotes(t *Thread) []string {
	if t.Fix.Snapshot == "" {
		return nil
	}
	notes := mapped(t.Fix.LeftOut, func(line string) string { return "Not shown: " + line })
	for _, path := range t.Fix.Files {
		others := lists.Where(s.Threads, func(other *Thread) bool { return other.ID != t.ID && other.fixedAlongside(t.Fix, path) })
		if len(others) > 0 {
			ids := text.Few(mapped(others, func(other *Thread) string { return string(other.ID) }), 10, "other thread")
			notes = append(notes, fmt.Sprintf("%s was also changed for %s, so some of its changes here may not belong to this fix.", path, ids))
		}
	}
	return notes
}

// fixedAlongside reports whether t has a fix in that file which may show in another. That of a thread
// which is still open may be uncommitted, however long ago it was made.
func (t *Thread) fixedAlongside(fix Fix, path string) bool {
	since := cmp.Or(t.Baseline.At, t.Created)
	if t.Commit != "" {
		return len(t.PostedLines) > 0 && t.PostedLines[0].Path == path && since.Before(fix.At) && t.Updated.After(fix.Since)
	}
	return slices.Contains(t.Fix.Files, path) && t.Fix.Since.Before(fix.At) && (t.Fix.At.After(fix.Since) || t.Status != Resolved)
}
