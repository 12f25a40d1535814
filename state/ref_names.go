package state

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/yourcall-mcp/yourcall/state/repo"
)

// Whereabouts says which repository a project's directory belongs to.
type Whereabouts struct {
	// Repository is the same directory for every worktree of a repository: the main one, or a
	// bare repository's own. For a project outside git it is the project.
	Repository string
	// Name is the repository's, such as shop for /src/shop and for /src/shop.git.
	Name string
	// Branch is the short commit if none is checked out, and empty outside git.
	Branch string
	// Worktree is set if the project is not the repository's own directory.
	Worktree bool
}

// Whereabouts reads a few of git's small files, and starts no git. A worktree that
// has been removed is still its repository's, with the branch that it last had, until
// [Store.Find] is called for something else at its path.
func (s *Store) Whereabouts(project string) Whereabouts {
	if project == "" { // That of a session which cannot be read.
		return Whereabouts{}
	}
	root, branch := s.repositoryOf(project), repo.Branch(project)
	if root != project && s.projectGone(project) {
		branch = s.readWorktree(projectFile(project)).Branch
	}
	return Whereabouts{Repository: root, Name: repositoryName(root), Branch: branch, Worktree: root != project && root != repo.Spelling(project)}
}

// Title is [Ref.Title] for a session that is here. A worktree's has its repository's name.
func (w Whereabouts) Title(ref Ref) string {
	if w.Worktree {
		ref.Label = cmp.Or(ref.Label, w.Name)
	}
	return ref.Title()
}

// OwnBranch is the branch to show beside a name from [Store.ListedNames], which has a worktree's already.
func (w Whereabouts) OwnBranch() string {
	if w.Worktree {
		return ""
	}
	return w.Branch
}

func repositoryName(root string) string {
	base := filepath.Base(root)
	return cmp.Or(strings.TrimSuffix(base, ".git"), base)
}

// sessionNames returns, by id, what to call each of the sessions so that no two are alike. It is the
// [Ref.Title] where that will do. A worktree's is its repository's with its branch, "shop (fix-login)",
// and two projects called api become "shop/api" and "blog/api".
func (s *Store) sessionNames(refs []Ref) map[string]string {
	places := map[string]Whereabouts{}
	all := make([]*sessionName, len(refs))
	for i, ref := range refs {
		if _, known := places[ref.Project]; !known {
			places[ref.Project] = s.Whereabouts(ref.Project)
		}
		all[i] = newSessionName(ref, places[ref.Project])
	}
	for lengthened := true; lengthened; {
		alike := map[string][]*sessionName{}
		for _, name := range all {
			alike[name.String()] = append(alike[name.String()], name)
		}
		lengthened = false
		for _, group := range alike {
			lengthened = tellApart(group) || lengthened
		}
	}
	names := make(map[string]string, len(all))
	for _, name := range all {
		names[name.ref.ID] = name.String()
	}
	return names
}

// sessionName is a name that grows until it is the only one of its kind.
type sessionName struct {
	ref        Ref
	repository string
	// title is what is shown so far, and above the directories that could go before it.
	title string
	above []string
	// details go after the title, in brackets, and spare are those that could join them.
	details, spare []string
}

func newSessionName(ref Ref, at Whereabouts) *sessionName {
	n := &sessionName{ref: ref, repository: at.Repository, spare: []string{ref.ID}}
	n.above = strings.FieldsFunc(at.Repository, func(r rune) bool { return r == filepath.Separator })
	if ref.Label == "" {
		ref.Label = at.Name
		n.above = n.above[:max(0, len(n.above)-1)]
	}
	n.title = ref.Title()
	if at.Worktree {
		dir := filepath.Base(ref.Project)
		n.details = []string{cmp.Or(at.Branch, dir)}
		if n.details[0] != dir {
			n.spare = []string{dir, ref.ID}
		}
	}
	return n
}

func (n *sessionName) String() string {
	if len(n.details) == 0 {
		return n.title
	}
	return n.title + " (" + strings.Join(n.details, ", ") + ")"
}

// tellApart lengthens names that read alike by one step, and reports whether it could.
func tellApart(alike []*sessionName) (lengthened bool) {
	if !slices.ContainsFunc(alike, func(n *sessionName) bool { return n.ref.ID != alike[0].ref.ID }) {
		return false
	}
	repositoriesDiffer := slices.ContainsFunc(alike, func(n *sessionName) bool { return n.repository != alike[0].repository })
	for _, n := range alike {
		if last := len(n.above) - 1; repositoriesDiffer && last >= 0 {
			n.title = n.above[last] + "/" + n.title
			n.above = n.above[:last]
			lengthened = true
		}
	}
	if lengthened {
		return true
	}
	for _, n := range alike {
		if len(n.spare) > 0 {
			n.details = append(n.details, n.spare[0])
			n.spare = n.spare[1:]
			lengthened = true
		}
	}
	return lengthened
}

// ListedNames returns, by id, what to call the sessions of a list so that no two are alike.
func (s *Store) ListedNames(list []Listing) map[string]string {
	return s.sessionNames(mapped(list, func(l Listing) Ref { return l.Ref }))
}
