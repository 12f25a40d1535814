package tree

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/yourcall-mcp/yourcall/state/lists"
	"github.com/yourcall-mcp/yourcall/state/repo"
	"github.com/yourcall-mcp/yourcall/state/secret"
)

const cannotBeRead = "cannot be read"

// readDisk finds the entry that `git add` would give each file that may have changed, also where git was told not to look.
func (p *place) readDisk() error {
	paths := slices.Concat(p.Suspect, p.chooseUntracked())
	slices.Sort(paths)
	paths = slices.Compact(paths)
	filtered, err := p.Filtered(paths)
	if err != nil {
		return err
	}
	for _, path := range paths {
		if err := p.readFile(path, filtered[path]); err != nil {
			p.leaveOut(path, cannotBeRead)
		}
		if err := cmp.Or(p.checkSize(0), p.checkTime()); err != nil {
			return err
		}
	}
	if err := p.convert(); err != nil {
		return err
	}
	p.lookIntoSubmodules()
	p.leaveOutIgnoredModes()
	return cmp.Or(p.checkTime(), p.leaveOutIndex())
}

func (p *place) checkTime() error {
	if !p.Until.IsZero() && time.Now().After(p.Until) {
		return repo.ErrLate
	}
	return nil
}

func (p *place) isTracked(path string) bool { return p.Recorded.Of(path).ID != "" || p.Conflicts[path] }

// isRealDir reports whether a directory is reached through no link, which could lead out of the work tree.
func (p *place) isRealDir(dir string) bool {
	is, known := p.realDirs[dir]
	if !known {
		info, err := os.Lstat(filepath.Join(p.Root, dir))
		// One that may not be looked at is taken for a directory, so that its files are said to be unreadable.
		is = p.isRealDir(filepath.Dir(dir)) && (err == nil && info.IsDir() || errors.Is(err, fs.ErrPermission))
		p.realDirs[dir] = is
	}
	return is
}

func (p *place) lstat(path string) (fs.FileInfo, error) {
	if !p.isRealDir(filepath.Dir(path)) {
		return nil, fs.ErrNotExist
	}
	return os.Lstat(filepath.Join(p.Root, path))
}

func (p *place) readFile(path string, filtered bool) error {
	info, err := p.lstat(path)
	gone := errors.Is(err, fs.ErrNotExist)
	switch recorded := p.Recorded.Of(path); {
	case gone && p.Sparse && p.Skipped[path], err == nil && info.IsDir() && recorded.Mode == repo.Submodule:
		return nil
	case gone, err == nil && info.IsDir():
		p.disk[path] = repo.Entry{}
		return nil
	case err != nil:
		return err
	case info.Mode().Type() == fs.ModeSymlink:
		target, err := os.Readlink(filepath.Join(p.Root, path))
		if err == nil {
			p.found(path, repo.Symlink, target)
		}
		return err
	}
	f, _, err := repo.OpenRegular(os.OpenFile, filepath.Join(p.Root, path), syscall.O_NOFOLLOW)
	if err != nil {
		return err
	}
	defer f.Close()
	mode := p.modeOf(path, info)
	if info.Size() > maxText {
		return p.readHuge(path, mode, f, info.Size(), filtered)
	}
	var content strings.Builder
	content.Grow(int(info.Size()))
	buffer := make([]byte, min(info.Size()+512, 32<<10)) // Most files are much smaller than the one that io.Copy would make.
	if _, err := io.CopyBuffer(&content, io.LimitReader(f, maxText), buffer); err != nil {
		return err
	}
	if !p.isTracked(path) && secret.Is(path, content.String()) {
		p.leaveOut(path, looksSecret)
		return nil
	}
	p.found(path, mode, content.String())
	if filtered || strings.Contains(content.String(), "\r\n") && p.disk[path].ID != p.Recorded.Of(path).ID {
		p.converted[path] = true
	}
	return nil
}

func (p *place) readHuge(path, mode string, content io.Reader, size int64, filtered bool) (err error) {
	entry := repo.Entry{Mode: mode}
	if filtered {
		p.converted[path] = true
	} else if entry.ID, err = repo.HashOf(content, size, p.Tip); err != nil {
		return err
	} else {
		p.describeHuge(entry.ID, size)
	}
	p.disk[path] = entry
	return nil
}

func (p *place) found(path, mode, content string) {
	p.disk[path] = repo.Entry{Mode: mode, ID: hashOf(content, p.Tip)}
	// Most files that git was told to overlook are as the base has them, and need no room.
	if _, known := p.described[p.disk[path].ID]; !known && p.disk[path] != p.old(path) {
		p.describe(p.disk[path].ID, content)
	}
}

func modeOnDisk(info fs.FileInfo) string {
	if info.Mode()&0o100 != 0 {
		return repo.Executable
	}
	return repo.Ordinary
}

// modeOf returns the mode that git would record for a regular file.
func (p *place) modeOf(path string, info fs.FileInfo) string {
	switch recorded := p.Recorded.Of(path).Mode; {
	case recorded == repo.Symlink && p.IgnoresLinks, recorded == repo.Executable && p.IgnoresModes:
		return recorded
	case p.IgnoresModes:
		return repo.Ordinary
	}
	return modeOnDisk(info)
}

// convert asks git about the files that a filter or a change of line endings may apply to.
func (p *place) convert() error {
	files := map[string]repo.Entry{}
	for path := range p.converted {
		files[path] = p.Recorded.Of(path)
	}
	ids, err := p.Convert(files, false)
	for path, id := range ids {
		p.disk[path] = repo.Entry{Mode: p.disk[path].Mode, ID: id}
	}
	return err
}

// leaveOutIgnoredModes names the files whose mode on disk is not the one that git would commit.
func (p *place) leaveOutIgnoredModes() {
	if !p.IgnoresModes {
		return
	}
	paths := slices.Clone(p.Untracked)
	for path := range p.Recorded.All() {
		paths = append(paths, path)
	}
	paths = lists.Where(paths, func(path string) bool {
		mode := p.new(path).Mode
		info, err := p.lstat(path)
		return err == nil && info.Mode().IsRegular() && mode != repo.Symlink && mode != "" && mode != modeOnDisk(info)
	})
	// On a disk that has no modes, which is what the setting is for, every file differs.
	if len(paths) > mostNamed {
		p.leaveOut("./", "many files have another mode on disk, which git ignores here (core.fileMode)")
		return
	}
	for _, path := range paths {
		p.leaveOut(path, "has another mode on disk, which git ignores here (core.fileMode)")
	}
}
