package workspace

import (
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/yourcall-mcp/yourcall/state/repo"
)

// hider says what is ignored under a directory. In a repository git itself says
// so. Our own reading of the ignore files serves where git has no answer: outside
// a repository, under a root that is itself ignored, and where git cannot run.
type hider struct {
	// top is the root of the work tree, or else the shared directory.
	top string
	// allowed has the absolute path of each file that git does not ignore, and of
	// the directories above them. It is nil if git has no answer.
	allowed map[string]bool
	// rules are the zero value for as long as git's answer is enough.
	rules ignoreRules
}

func newHider(root string) hider {
	top, err := repo.Project(root)
	if err != nil {
		top = root
	}
	h := hider{top: top, allowed: allowedByGit(top, root)}
	if h.allowed == nil {
		h.rules = inheritedRules(top, root)
	}
	return h
}

func allowedByGit(top, dir string) map[string]bool {
	if _, err := os.Stat(filepath.Join(top, ".git")); err != nil {
		return nil
	}
	files, err := repo.Unignored(dir)
	if err != nil || len(files) == 0 && dir != top && repo.Ignored(top, strings.TrimPrefix(dir, top+"/")) {
		return nil
	}
	allowed := map[string]bool{composed(dir): true}
	for _, file := range files {
		for path := composed(filepath.Join(dir, file)); !allowed[path]; path = filepath.Dir(path) {
			allowed[path] = true
		}
	}
	return allowed
}

// composed spells accents one way, since on macOS git and the disk may differ.
func composed(path string) string { return norm.NFC.String(path) }

// inRepository returns the hider for a repository that lies in h's directory. Git lists
// nothing in there for the outer one, whose rules go on holding as we read them.
func (h hider) inRepository(dir string) hider {
	if h.rules.matcher == nil {
		h.rules = inheritedRules(h.top, dir)
	}
	h.rules = h.rules.with(dir, excludeFile(dir))
	h.allowed = allowedByGit(dir, dir)
	return h
}

// withIgnoreFile takes in the .gitignore of dir.
func (h hider) withIgnoreFile(dir string) hider {
	if h.rules.matcher != nil {
		h.rules = h.rules.with(dir, filepath.Join(dir, ".gitignore"))
	}
	return h
}

// hides takes an absolute path whose directory is not hidden.
func (h hider) hides(path string, isDir bool) bool {
	return h.allowed != nil && !h.allowed[composed(path)] || h.rules.ignore(path, isDir)
}
