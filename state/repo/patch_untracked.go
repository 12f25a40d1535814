package repo

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// The limits on untracked files, past which they are rarely anyone's work, and more often a build's.
const (
	maxUntrackedFiles = 1000
	maxUntrackedBytes = MaxDiff / 2
)

// chooseUntracked returns the untracked files to show, and leaves out the others.
func (p *Patch) chooseUntracked(s *scratch) ([]string, error) {
	list, warnings, err := s.query("ls-files", "--others", "--exclude-standard", "-z").runWithWarnings()
	if err != nil {
		return nil, err
	}
	for warning := range strings.Lines(warnings) {
		if rest, found := strings.CutPrefix(warning, "warning: could not open directory '"); found {
			dir, _, _ := strings.Cut(rest, "': ")
			p.leaveOut(dir, "cannot be read")
		}
	}

	paths := splitNames(list)
	sortByCrowding(paths)
	var chosen, surplus []string
	var total int64
	for i, path := range paths {
		if len(chosen) == maxUntrackedFiles {
			surplus = append(surplus, paths[i:]...)
			break
		}
		size, err := textSize(filepath.Join(p.Root, path))
		switch {
		case strings.HasSuffix(path, "/"):
			p.leaveOut(path, "a repository of its own")
		case err != nil:
			p.leaveOut(path, "cannot be read")
		case size > MaxDocument:
			p.leaveOut(path, fmt.Sprintf("untracked, and over %d MiB", MaxDocument>>20))
		case total+size > maxUntrackedBytes:
			surplus = append(surplus, path)
		default:
			chosen = append(chosen, path)
			total += size
		}
	}
	p.leaveOutSurplus(surplus)
	return chosen, nil
}

// textSize returns about how many bytes a file adds to a patch, and an error if git could not read it.
func textSize(path string) (int64, error) {
	const sniffed = 8000 // Git takes a file for binary if there is a zero among so many bytes.
	info, err := os.Lstat(path)
	if err != nil || info.IsDir() || info.Mode().Type() == os.ModeSymlink {
		return 0, err
	}
	start, err := readStart(path, sniffed)
	// Git reads the whole of a binary file too, so a huge one still counts.
	if bytes.IndexByte(start, 0) >= 0 && info.Size() <= MaxDocument {
		return 0, err
	}
	return info.Size(), err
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
		for _, dir := range parents(path) {
			crowds[path] = append(crowds[path], held[dir])
		}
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
func (p *Patch) leaveOutSurplus(paths []string) {
	const mostNamed = 10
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
