// Package plans keeps the plans that agents save, as Markdown files in one folder
// of the home. No version is lost: the folder is a git repository, and where git
// cannot be used an earlier version is copied. Start at [Store.Save].
package plans

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/home"
	"github.com/yourcall-mcp/yourcall/state/lock"
	"github.com/yourcall-mcp/yourcall/state/repo"
)

// Store is the plans of one home.
type Store struct {
	files Files
	locks *lock.Set
}

// Files is what plans need of a home.
type Files interface {
	Paths() home.Dir
	WriteDated(path string, data []byte) (string, error)
}

// In returns the plans in the home of files.
func In(files Files, locks *lock.Set) Store { return Store{files, locks} }

// Save writes a project's <name>.md and the images that it links to, after keeping the version
// that it replaces. It returns the file's path, and a line on what became of that version.
func (s Store) Save(project, name, content string, assets map[string][]byte) (path, line string, err error) {
	file, err := fileName(name)
	if err != nil {
		return "", "", err
	}
	unlock, err := s.locks.Take("plans")
	if err != nil {
		return "", "", err
	}
	defer unlock()
	dir := s.files.Paths().Plans()
	if file, err = s.claim(project, file); err != nil {
		return "", "", fmt.Errorf("The plan was not saved: %w. Check the disk's space and permissions.", err)
	}
	path = filepath.Join(dir, file)
	if line, err = s.keep(dir, file, content); err != nil {
		return "", "", fmt.Errorf("The plan was not saved, since its earlier version cannot be kept: %w", err)
	}
	files := map[string][]byte{file: []byte(content)}
	for asset, data := range assets {
		files[filepath.Join("assets", asset)] = data
	}
	for name, data := range files {
		if err := state.WriteFile(filepath.Join(dir, name), data, 0o600); err != nil {
			return "", "", fmt.Errorf("The plan was not saved: %w. Check the disk's space and permissions.", err)
		}
	}
	err = repo.CommitOwn(dir, "Save "+file, slices.Collect(maps.Keys(files))...)
	if _, noGit := exec.LookPath("git"); err != nil && noGit == nil {
		line = strings.TrimSpace(fmt.Sprintf("%s It is not committed (%v).", line, err))
	}
	return path, line, nil
}

// claim returns the first of name.md, name-2.md and so on that no other project has saved.
func (s Store) claim(project, file string) (string, error) {
	for n, candidate := 2, file; ; n++ {
		mark := s.files.Paths().PlanOwners(strings.ToLower(candidate)) // A Mac takes Review.md for review.md.
		owner, err := os.ReadFile(mark)
		if errors.Is(err, fs.ErrNotExist) {
			return candidate, state.WriteFile(mark, []byte(project), 0o600)
		}
		if err != nil || repo.Spelling(string(owner)) == repo.Spelling(project) {
			return candidate, err
		}
		candidate = fmt.Sprintf("%s-%d.md", strings.TrimSuffix(file, ".md"), n)
	}
}

// fileName keeps a name's letters and digits, so it can neither lead out of the folder nor be hidden in it.
func fileName(name string) (string, error) {
	stem := strings.TrimPrefix(strings.TrimSpace(name), "plans/")
	if ext := filepath.Ext(stem); strings.EqualFold(ext, ".md") {
		stem = strings.TrimSuffix(stem, ext)
	}
	separates := func(r rune) bool { return !unicode.In(r, unicode.L, unicode.N, unicode.M) && r != '_' && r != '.' }
	var words []string
	for word := range strings.FieldsFuncSeq(stem, separates) {
		if word = strings.Trim(word, "."); word != "" {
			words = append(words, word)
		}
	}
	if len(words) == 0 {
		return "", errors.New("A plan's name needs a letter or a digit. Give one such as checkout-design.")
	}
	const most = 120 // bytes, which leaves room for a date within any file system's limit
	stem = strings.Join(words, "-")
	return strings.ToValidUTF8(stem[:min(len(stem), most)], "") + ".md", nil
}

// keep keeps what is in the file now, which the person may have edited, and says where.
func (s Store) keep(dir, file, next string) (string, error) {
	path := filepath.Join(dir, file)
	info, err := os.Lstat(path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && !info.Mode().IsRegular() {
		return "", nil // A link is replaced and never followed, so its target stays as it is.
	}
	old, err := os.ReadFile(path)
	if err != nil || string(old) == next {
		return "", err
	}
	if repo.CommitOwn(dir, "Keep the edits to "+file, file) == nil {
		return "The earlier version is in that folder's git history.", nil
	}
	kept, err := s.files.WriteDated(filepath.Join(dir, "earlier", file), old)
	return "The earlier version is " + kept, err
}
