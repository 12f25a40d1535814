package tree

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/yourcall-mcp/yourcall/state/lists"
	"github.com/yourcall-mcp/yourcall/state/repo"
	"github.com/yourcall-mcp/yourcall/state/secret"
)

// The limits on untracked files, past which they are rarely anyone's work, and more often a build's.
const (
	maxUntrackedFiles    = 1000
	maxUntrackedText     = MaxDiff / 2
	maxUntrackedBinaries = 64 << 20
	// mostNamed is how many files are named one by one, where they are left out for the same reason.
	mostNamed = 10
)

const looksSecret = "untracked, and looks like a secret that git does not ignore"

// chooseUntracked returns the untracked files to read, and leaves out the others.
func (p *place) chooseUntracked() []string {
	for _, dir := range p.Unreadable {
		p.leaveOut(dir, cannotBeRead)
	}
	sortByCrowding(p.Untracked)
	var chosen, surplus []string
	room := map[bool]int64{false: maxUntrackedText, true: maxUntrackedBinaries}
	for i, path := range p.Untracked {
		if len(chosen) == maxUntrackedFiles {
			surplus = append(surplus, p.Untracked[i:]...)
			break
		}
		size, binary, err := p.sniff(path)
		switch {
		case strings.HasSuffix(path, "/"):
			p.leaveOut(path, "a repository of its own")
		case secret.Named(path):
			p.leaveOut(path, looksSecret)
		case err != nil:
			p.leaveOut(path, cannotBeRead)
		case binary && size > maxUntrackedBinaries:
			p.leaveOut(path, fmt.Sprintf("untracked, and over %d MiB", maxUntrackedBinaries>>20))
		case !binary && size > repo.MaxDocument:
			p.leaveOut(path, fmt.Sprintf("untracked, and over %d MiB", repo.MaxDocument>>20))
		case size > room[binary]:
			surplus = append(surplus, path)
		default:
			chosen = append(chosen, path)
			room[binary] -= size
		}
	}
	p.leaveOutSurplus(surplus)
	return chosen
}

// sniff reads only the start of a file.
func (p *place) sniff(path string) (size int64, binary bool, err error) {
	info, err := p.lstat(path)
	if err != nil || info.IsDir() || info.Mode().Type() == fs.ModeSymlink {
		return 0, false, err
	}
	f, _, err := repo.OpenRegular(os.OpenFile, filepath.Join(p.Root, path), syscall.O_NOFOLLOW)
	if err != nil {
		return 0, false, err
	}
	defer f.Close()
	start, err := io.ReadAll(io.LimitReader(f, sniffed))
	return info.Size(), isBinary(string(start)), err
}

// sortByCrowding puts first the files whose directories hold the fewest of
// the others, so that a node_modules that nobody ignored does not push out new source.
func sortByCrowding(paths []string) {
	held := map[string]int{}
	for _, path := range paths {
		for _, dir := range parents(path) {
			held[dir]++
		}
	}
	crowds := make(map[string][]int, len(paths))
	for _, path := range paths {
		crowds[path] = lists.Map(parents(path), func(dir string) int { return held[dir] })
	}
	slices.SortStableFunc(paths, func(a, b string) int { return slices.Compare(crowds[a], crowds[b]) })
}

// parents returns a/ and a/b/ for a/b/c.
func parents(path string) []string {
	var dirs []string
	for i := range len(path) {
		if path[i] == '/' {
			dirs = append(dirs, path[:i+1])
		}
	}
	return dirs
}

// leaveOutSurplus names a few files, but counts many by their top directories.
func (p *place) leaveOutSurplus(paths []string) {
	byDir := map[string][]string{}
	for _, path := range paths {
		dir, _, nested := strings.Cut(path, "/")
		if !nested {
			dir = "."
		}
		byDir[dir] = append(byDir[dir], path)
	}
	for dir, files := range byDir {
		if len(files) > mostNamed {
			p.leaveOut(dir+"/", fmt.Sprintf("%d more untracked files, too many to show", len(files)))
			continue
		}
		for _, path := range files {
			p.leaveOut(path, "one of too many untracked files")
		}
	}
}
