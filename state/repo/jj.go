package repo

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/yourcall-mcp/yourcall/state/internal/refusal"
	"github.com/yourcall-mcp/yourcall/state/text"
)

// CheckCommitName refuses a name such as HEAD or @ from someone who works in a jj workspace,
// since git would take it for a commit of the checkout around that. A hash means the same everywhere.
func CheckCommitName(dir, name string) error {
	name = strings.TrimSpace(name)
	if name == "" || LooksLikeHash(name) {
		return nil
	}
	if workspace := jjWorkspace(dir); workspace != "" {
		return refusal.New(refusal.ErrInvalid, "%s is a jj workspace, so git cannot tell which commit %q is. "+
			"Give its hash, as `jj log -r @ --no-graph -T commit_id` prints it.", clipPath(workspace), text.Clip(name))
	}
	return nil
}

// jjWorkspace returns the root of the jj workspace that dir is in, or "". One that is also
// a git work tree does not count, and nor does one that lies around dir's git work tree.
func jjWorkspace(dir string) string {
	root, err := RealPath(dir)
	if dir == "" || err != nil {
		return ""
	}
	root = nearest(root, func(dir string) bool {
		info, err := os.Stat(filepath.Join(dir, ".jj"))
		return err == nil && info.IsDir() || isWorkTree(dir)
	})
	if isWorkTree(root) {
		return ""
	}
	return root
}
