package state

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/yourcall-mcp/yourcall/state/lists"
	"github.com/yourcall-mcp/yourcall/state/repo"
	"github.com/yourcall-mcp/yourcall/state/text"
)

// fromDisk is what a [Post] or an [Update] needs from the project. It is read
// before the session's lock is taken, since git may be slow.
type fromDisk struct {
	subject *Subject
	// unreadable says why there is no subject, though one was wanted.
	unreadable error
	// differs names the files that are no longer as in the latest round, and incomparable says why that is not known.
	differs      []string
	incomparable error
	// lines and file are the location's, if it was read.
	lines []Place
	file  string
	// commit is the fix's hash, and repository the work tree that has it if that is not the project.
	commit, repository string
	// fix is the changes that stand in for a commit, if there are any.
	fix *readFix
	// dir is the agent's working directory, or "".
	dir      string
	warnings []string
	pictures givenPictures
}

// WorkIn tells the agent its working directory, which its paths and diffs are first looked for in.
func (a *Agent) WorkIn(dir string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.dir = dir
}

// rootsIn returns where the agent's paths may lead in a project.
func (a *Agent) rootsIn(project string) repo.Roots {
	roots := a.store.Texts.roots(project)
	if a.self().Project == project {
		a.mu.Lock()
		defer a.mu.Unlock()
		roots.Dir = a.dir
	}
	return roots
}

// reader reads the project for one call.
type reader struct {
	agent  *Agent
	roots  repo.Roots
	copier *copier
	// session returns it as it was before the call.
	session func() (*Session, error)
}

// readFor returns the changes with what they need from the project.
func (a *Agent) readFor(ref Ref, changes []Change) ([]Change, error) {
	if threads := threadsIn(changes); threads > maxPerCall {
		return nil, tooLarge("The call has %d threads; the limit is %d. Split it.", threads, maxPerCall)
	}
	r := reader{agent: a, roots: a.rootsIn(ref.Project)}
	r.copier = newCopier(r.roots)
	r.session = sync.OnceValues(func() (*Session, error) { return a.store.Read(ref) })
	changes = slices.Clone(changes)
	for i, change := range changes {
		switch change := change.(type) {
		case Post:
			if err := r.post(&change); err != nil {
				return nil, inCall(changes, i, err)
			}
			changes[i] = change
		case Update:
			var in input
			change.Status = oneOf(&in, "status", change.Status, Open, Resolved, Deferred)
			change.Progress = oneOf(&in, "progress", change.Progress, Working, Done)
			if strings.EqualFold(strings.TrimSpace(change.Commit), repo.Uncommitted) {
				change.Commit, change.uncommitted = "", true
			}
			if err := cmp.Or(in.err, repo.CheckCommitName(r.roots.Dir, change.Commit)); err != nil {
				return nil, err
			}
			r.update(&change)
			changes[i] = change
		}
	}
	return changes, nil
}

// reviewOf returns the review that a post of that subject goes on with, or nil.
func (r reader) reviewOf(p Post, subject *Subject) *Thread {
	session, err := r.session()
	if err != nil {
		return nil // Applying reports the same.
	}
	trial := &changing{tx: r.agent.store.begin(session), agent: r.agent}
	r.agent.inherit(trial.tx)
	p.Subject, p.Key, p.Title = subject, text.OneLine(p.Key), text.OneLine(p.Title)
	if t := trial.known(p); t != nil && t.Status != Resolved { // A key that is used again after that starts new work.
		return t
	}
	return nil
}

func (r reader) post(p *Post) error {
	var err error
	switch file, spec := strings.TrimSpace(p.File), strings.TrimSpace(p.Diff); {
	case file != "" && spec != "":
		return invalid("A thread reviews a file or a diff, not both. Post one for each.")
	case len(p.Paths) > 0 && spec == "":
		return invalid("Paths limit a diff. Give diff too, such as uncommitted or branch.")
	case file != "":
		p.Subject, err = readWithin(r.roots, file)
	case spec != "":
		reviewOf := func(s *Subject) *Thread { return r.reviewOf(*p, s) }
		p.Subject, err = r.agent.store.readNamedDiff(r.roots.Project, cmp.Or(r.roots.Dir, r.roots.Project), spec, p.Paths, reviewOf)
	}
	if p.TitledBySubject && p.Subject != nil {
		p.Title = p.Subject.title
	}
	p.read.subject, p.read.dir = p.Subject, r.roots.Dir
	p.read.pictures = r.pictures(p.Options, p.Body)
	r.location(p.Location, &p.read)
	return err
}

func (r reader) location(location string, into *fromDisk) {
	if blank(location) {
		return
	}
	given := repo.ParseLocation(strings.TrimSpace(location))
	file, err := readLocation(r.roots, given.Path, given.Ranges)
	if err == nil {
		into.lines, err = file.places(given.Ranges)
	}
	into.file = file.Text
	if err != nil {
		into.warnings = append(into.warnings, "Its location is not shown. "+err.Error())
	}
}

func (r reader) update(u *Update) {
	session, err := r.session()
	if err != nil {
		return // Applying reports the same.
	}
	t, _ := r.agent.store.Thread(session, u.Thread)
	if t == nil {
		return
	}
	isAside := func(reply CommentReply) bool {
		sent, err := t.sentComment(reply.ID)
		return err == nil && t.isAside(sent)
	}
	u.asides = lists.Where(u.Comments, isAside)
	u.Comments = slices.DeleteFunc(slices.Clone(u.Comments), isAside)
	u.read.pictures = r.updatePictures(u, t)
	lines := t.PostedLines
	if u.Location != nil && (*u.Location != t.Location || len(lines) == 0) {
		r.location(*u.Location, &u.read)
		lines = u.read.lines
	}
	if name := strings.TrimSpace(u.Commit); name != "" {
		r.commit(u, name, lines)
	}
	if u.read.dir = r.roots.Dir; blank(u.Commit) && u.wantsFix(t) {
		r.fix(t, u, lines)
	}
	if !t.Reviews() || t.Review.Given || !u.handsBack() {
		return
	}
	u.read.subject, u.read.unreadable = r.agent.store.Texts.ReadAgain(r.roots.Project, t)
	if u.concludes() {
		u.read.differs, u.read.incomparable = r.agent.store.Texts.Differences(r.roots.Project, t)
	}
}

// commit resolves a name such as HEAD now, since later it will mean another commit.
// A hash that git lacks may yet be fetched. Any other name that it does not know is dropped.
func (r reader) commit(u *Update, name string, location []Place) {
	var dirs []string
	into := &u.read
	if len(location) > 0 {
		dirs = append(dirs, filepath.Dir(fromProject(r.roots.Project, location[0].Path)))
	}
	root, hash, err := repo.ResolveCommit(name, append(dirs, cmp.Or(r.roots.Dir, r.roots.Project), r.roots.Project)...)
	if err != nil {
		into.warnings = append(into.warnings, "Its commit is not shown. "+err.Error())
		if !repo.LooksLikeHash(name) && !strings.HasPrefix(name, "-") {
			u.Commit = ""
		}
		return
	}
	if !strings.HasPrefix(hash, strings.ToLower(name)) {
		into.commit = hash
	}
	if root != repo.Spelling(r.roots.Project) {
		into.repository = root
	}
}

// take puts what was read into t, whose revision before this change was rev. It reports whether there is a new round.
func (c *changing) take(t *Thread, read fromDisk, rev int) bool {
	if len(t.PostedLines) == 0 && len(read.lines) > 0 {
		t.PostedLines = read.lines
		if read.lines[0].Snapshot != "" {
			c.keepFile(read.lines[0].Snapshot, read.file, false)
		}
	}
	return read.subject != nil && c.takeRound(t, read.subject, rev)
}

// untouched returns the comments that the agent has had, and has neither acted on nor answered.
// Unreverted are those that asked for a change to be put back, where it has made another and said nothing.
func (ts *Texts) untouched(project string, t *Thread) (untouched, unreverted []CommentID) {
	placed := lists.Where(ts.placeAll(project, t, t.lineComments()), func(p Placed) bool { return !p.Accepted && p.Reply == "" })
	return commentIDs(lists.Where(placed, func(p Placed) bool { return p.State == CommentUntouched })),
		commentIDs(lists.Where(placed, func(p Placed) bool { return p.State == CommentUnreverted }))
}
