package repo

import (
	"strings"

	"github.com/yourcall-mcp/yourcall/state/internal/refusal"
)

const (
	localRefs  = "refs/heads/"
	originRefs = "refs/remotes/origin/"
)

// defaultBranch returns the branch that work starts from, and the refs by which to
// tell where HEAD left it. Both origin's and the local one count, as either may be ahead.
func defaultBranch(root string) (name string, refs []string, err error) {
	list, err := query(root, "for-each-ref", "--format=%(refname) %(symref) %(HEAD)", localRefs, originRefs).run()
	if err != nil {
		return "", nil, err
	}
	exists := map[string]bool{}
	var originHead, current string
	for line := range strings.Lines(list) {
		ref, rest, _ := strings.Cut(line, " ")
		target, mark, _ := strings.Cut(rest, " ")
		exists[ref] = true
		if ref == originRefs+"HEAD" {
			originHead = strings.TrimPrefix(target, originRefs)
		}
		if strings.HasPrefix(mark, "*") {
			current = ref
		}
	}
	refsOf := func(name string) (refs []string) {
		if exists[originRefs+name] {
			refs = append(refs, originRefs+name)
		}
		// On the default branch itself, the work is what has not been pushed.
		if local := localRefs + name; exists[local] && (local != current || refs == nil) {
			refs = append(refs, local)
		}
		return refs
	}
	for _, name := range []string{originHead, "main", "master", "trunk"} {
		if refs := refsOf(name); refs != nil {
			return name, refs, nil
		}
	}
	name, _ = query(root, "config", "init.defaultBranch").line() // Git fails if it is not set.
	if refs := refsOf(name); refs != nil {
		return name, refs, nil
	}
	return "", nil, refusal.New(refusal.ErrNotFound,
		"The repository has no default branch: no origin/HEAD, main, master or trunk. Give a range, such as develop...HEAD.")
}
