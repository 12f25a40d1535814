package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/yourcall-mcp/yourcall/state"
)

// savePlan writes plans/<name>.md and the images that it links to. The version
// that it replaces is first committed or, where git cannot do that, copied.
func (a *app) savePlan(name, content string, assets map[string][]byte) (path, line string, err error) {
	file, err := planFile(name)
	if err != nil {
		return "", "", err
	}
	unlock, err := a.store.Lock("plans")
	if err != nil {
		return "", "", err
	}
	defer unlock()
	dir := filepath.Join(a.Home, "plans")
	path = filepath.Join(dir, file)
	if line, err = a.keepPlan(dir, file, content); err != nil {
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
	if err := commitPlan(dir, "Save "+file, slices.Collect(maps.Keys(files))...); err != nil && !errors.Is(err, exec.ErrNotFound) {
		line = strings.TrimSpace(fmt.Sprintf("%s It is not committed (%v).", line, err))
	}
	return path, line, nil
}

// planFile keeps a name's letters and digits, so it can neither lead out of the folder nor be hidden in it.
func planFile(name string) (string, error) {
	stem := strings.TrimPrefix(strings.TrimSpace(name), "plans/")
	if ext := filepath.Ext(stem); strings.EqualFold(ext, ".md") {
		stem = strings.TrimSuffix(stem, ext)
	}
	var words []string
	for word := range strings.FieldsFuncSeq(stem, func(r rune) bool { return !unicode.In(r, unicode.L, unicode.N, unicode.M) && r != '_' && r != '.' }) {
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

// keepPlan keeps what is in the file now, which the person may have edited, and says where.
func (a *app) keepPlan(dir, file, next string) (string, error) {
	path := filepath.Join(dir, file)
	info, err := os.Lstat(path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && !info.Mode().IsRegular() {
		return "", nil // A link is replaced and never followed, so its target stays as it is.
	}
	old, err := os.ReadFile(path)
	if err != nil || string(old) == next {
		return "", err
	}
	if commitPlan(dir, "Keep the edits to "+file, file) == nil {
		return "The earlier version is in that folder's git history.", nil
	}
	kept, err := a.store.WriteDated(filepath.Join(dir, "earlier", file), old)
	return "The earlier version is " + kept, err
}

// commitPlan commits those files if they have changed, and makes dir a repository if it is none.
func commitPlan(dir, message string, files ...string) error {
	if _, err := os.Stat(filepath.Join(dir, ".git", "HEAD")); err != nil {
		if err := planGit(dir, "init", "--quiet"); err != nil {
			return err
		}
	}
	files = append([]string{"--"}, files...)
	if err := planGit(dir, append([]string{"add", "--force"}, files...)...); err != nil {
		return err
	}
	if planGit(dir, append([]string{"diff", "--cached", "--quiet", "--no-ext-diff"}, files...)...) == nil {
		return nil
	}
	var identity []string
	if planGit(dir, "config", "user.email") != nil || planGit(dir, "config", "user.name") != nil {
		identity = []string{"-c", "user.name=yourcall", "-c", "user.email=yourcall@localhost"}
	}
	return planGit(dir, slices.Concat(identity, []string{"commit", "--quiet", "--message", message}, files)...)
}

// planGit runs git on dir's own repository, whatever repository the environment
// or a parent directory names, and with nothing that could prompt or linger.
func planGit(dir string, args ...string) error {
	ctx, cancel := context.WithTimeout(context.Background(), 15*time.Second)
	defer cancel()
	git := exec.CommandContext(ctx, "git", append([]string{
		"-c", "core.hooksPath=" + os.DevNull, "-c", "commit.gpgSign=false", "-c", "core.autocrlf=false", "-c", "core.fsmonitor=false",
		"-c", "gc.auto=0", "-c", "maintenance.auto=false",
	}, args...)...)
	git.Dir, git.WaitDelay = dir, time.Second
	git.Env = append(slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return strings.HasPrefix(entry, "GIT_") && !strings.HasPrefix(entry, "GIT_CONFIG_") && !strings.HasPrefix(entry, "GIT_EXEC_PATH=")
	}), "GIT_DIR=.git", "GIT_WORK_TREE=.")
	if args[0] == "init" {
		git.Env = git.Env[:len(git.Env)-2] // With them, init would record this path, and the folder could not be moved.
	}
	out, err := git.CombinedOutput()
	if cause, _, _ := strings.Cut(strings.TrimSpace(string(out)), "\n"); err != nil && cause != "" {
		return fmt.Errorf("git: %s", cause)
	}
	return err
}
