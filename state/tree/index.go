package tree

import (
	"strings"

	"github.com/yourcall-mcp/yourcall/state/repo"
)

// leaveOutOfGit names a change that only git has.
func (p *place) leaveOutOfGit(path, why string) {
	p.leaveOut(path, why)
	p.left[len(p.left)-1].InIndex = true
}

// leaveOutCommitted names what a push would take although the index has undone it.
// During a merge, the last commit lacks what the base has from upstream, and so cannot be compared with it.
func (p *place) leaveOutCommitted() {
	for path, staged := range p.Staged {
		if old := p.old(path); p.Merging == "" && !p.Conflicts[path] && staged.Old != old && p.Recorded.Of(path) == old && p.new(path) == old {
			p.leaveOutOfGit(path, "a change is committed, but undone since")
		}
	}
}

// leaveOutIndex names what a commit would take although the files on disk do not show it.
func (p *place) leaveOutIndex() error {
	var third []string
	var wanted []repo.Entry
	for path, onDisk := range p.disk {
		old, recorded := p.old(path), p.Recorded.Of(path)
		_, staged := p.Staged[path]
		switch {
		case recorded == old, recorded == onDisk, p.Conflicts[path]:
		case onDisk == old && staged:
			p.leaveOutOfGit(path, "a change is staged, but undone on disk")
		case onDisk == old:
			p.leaveOutOfGit(path, "a change is committed, but undone on disk")
		case staged && recorded.Mode != repo.Submodule:
			third = append(third, path)
			wanted = append(wanted, old, recorded, onDisk)
		}
	}
	if err := p.load(wanted); err != nil {
		return err
	}
	for _, path := range third {
		if !p.liesBetween(p.old(path), p.Recorded.Of(path), p.disk[path]) {
			p.leaveOutOfGit(path, "another version is staged")
		}
	}
	return nil
}

// liesBetween reports whether each change that a staged version makes is also made on disk, as after `git add` and more work.
func (p *place) liesBetween(old, staged, onDisk repo.Entry) bool {
	if staged.Mode != old.Mode && staged.Mode != onDisk.Mode {
		return false
	}
	if staged.ID == old.ID || staged.ID == onDisk.ID {
		return true
	}
	counts := map[string]*[3]int{}
	for side, e := range []repo.Entry{old, staged, onDisk} {
		v := p.version(e)
		if !v.hasLines() {
			return false
		}
		content, _ := p.read(v)
		for line := range strings.Lines(content) {
			if counts[line] == nil {
				counts[line] = new([3]int)
			}
			counts[line][side]++
		}
	}
	for _, n := range counts {
		if n[1] < min(n[0], n[2]) || n[1] > max(n[0], n[2]) {
			return false
		}
	}
	return true
}
