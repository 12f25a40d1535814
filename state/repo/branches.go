package repo

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/yourcall-mcp/yourcall/state/internal/refusal"
)

const (
	localRefs  = "refs/heads/"
	remoteRefs = "refs/remotes/"
)

func shortName(ref string) string {
	return strings.TrimPrefix(strings.TrimPrefix(ref, localRefs), remoteRefs)
}

// branches is what a repository's refs say about where work starts. Each is a full name, and may be "".
type branches struct {
	root             string
	current, tracked string
	// local is the default branch here, and remote has that of each remote.
	local  string
	remote []string
	// namesakes are the remotes' branches that are called as the current one is.
	namesakes []string
}

func readBranches(root string) (*branches, error) {
	list, err := query(root, "for-each-ref", "--format=%(HEAD)%00%(refname)%00%(symref)%00%(upstream)", localRefs, remoteRefs).run()
	if err != nil {
		return nil, err
	}
	b := &branches{root: root}
	targets := map[string]string{} // Each ref has an entry, which only a remote's HEAD fills.
	for line := range strings.Lines(list) {
		field := strings.Split(strings.TrimSuffix(line, "\n"), "\x00")
		targets[field[1]] = field[2]
		if field[0] == "*" {
			b.current, b.tracked = field[1], field[3]
		}
	}
	if _, exists := targets[b.tracked]; !exists {
		b.tracked = ""
	}
	firstOf := func(prefix string, names ...string) string {
		for _, name := range names {
			if _, exists := targets[prefix+name]; exists {
				return prefix + name
			}
		}
		return ""
	}
	configured, _ := query(root, "config", "init.defaultBranch").line() // Git fails if it is not set.
	usual := []string{"main", "master", "trunk", configured}
	remotes, err := query(root, "remote").run()
	var remoteNames []string
	for remote := range strings.FieldsSeq(remotes) {
		prefix := remoteRefs + remote + "/"
		named := strings.TrimPrefix(targets[prefix+"HEAD"], prefix)
		if ref := firstOf(prefix, append([]string{named}, usual...)...); ref != "" {
			b.remote = append(b.remote, ref)
			remoteNames = append(remoteNames, strings.TrimPrefix(ref, prefix))
		}
		if ref := firstOf(prefix, shortName(b.current)); ref != "" {
			b.namesakes = append(b.namesakes, ref)
		}
	}
	b.local = firstOf(localRefs, append(remoteNames, usual...)...)
	return b, err
}

// bases returns the branches that the current one may have started from.
func (b *branches) bases() []string {
	var refs []string
	for _, ref := range append([]string{b.local, b.tracked}, b.remote...) {
		isItself := ref == b.current || slices.Contains(b.namesakes, ref) && !slices.Contains(b.remote, ref)
		if ref != "" && !isItself && !slices.Contains(refs, ref) {
			refs = append(refs, ref)
		}
	}
	return refs
}

// nearestBase returns the base that leaves the fewest commits to HEAD and to what is being merged into it,
// or "" on a default branch that has no remote.
func (b *branches) nearestBase(merging string) (string, error) {
	own := madeOn(b.root, b.current)
	bases := slices.DeleteFunc(b.bases(), func(ref string) bool { return b.wasPushedTo(ref, own) })
	if len(bases) == 0 {
		bases = b.remote // Work goes straight to the default branch, so it is what has not been pushed yet.
	}
	if len(bases) == 0 && b.local == "" {
		return "", refusal.New(refusal.ErrNotFound,
			"The repository has no default branch: no remote's HEAD, main, master or trunk. Give a range, such as develop...HEAD.")
	}
	best, fewest := "", 0
	for _, ref := range bases {
		count, err := query(b.root, "rev-list", "--count").line("HEAD", cmp.Or(merging, "HEAD"), "^"+ref)
		if err != nil {
			return "", err
		}
		if n, _ := strconv.Atoi(count); best == "" || n < fewest {
			best, fewest = ref, n
		}
	}
	return best, nil
}

func (b *branches) wasPushedTo(ref string, own history) bool {
	return strings.HasPrefix(ref, remoteRefs) && slices.ContainsFunc(reflog(b.root, ref), func(e logEntry) bool {
		return e.what == byPush && own.made(e.commit)
	})
}
