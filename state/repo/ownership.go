package repo

import (
	"errors"
	"strings"

	"github.com/yourcall-mcp/yourcall/state/internal/refusal"
	"github.com/yourcall-mcp/yourcall/state/text"
)

// distrusted returns a refusal if git will not use a repository because of its owner, and otherwise nil.
// It asks git anew, since some commands go on as if there were no repository and then fail for another cause.
func distrusted(root string) error {
	_, err := query(root, "rev-parse", "--git-dir").run()
	cause, _ := errors.AsType[gitRefusal](err)
	// The first versions that checked the owner have the second wording.
	if !strings.Contains(string(cause), "dubious ownership") && !strings.Contains(string(cause), "is owned by someone else") {
		return nil
	}
	return refusal.New(refusal.ErrRefused, "Git refuses the repository %s for its dubious ownership: it belongs to another account. "+
		"If you trust it, run `git config --global --add safe.directory %s`.", clipPath(root), text.ShellWord(root))
}
