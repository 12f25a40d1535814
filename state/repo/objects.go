package repo

import (
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/yourcall-mcp/yourcall/state/internal/refusal"
)

// HashOf returns git's name for a content of that size, in a repository whose names are as long as like.
func HashOf(content io.Reader, size int64, like string) (string, error) {
	sum := sha1.New()
	if len(like) == 2*sha256.Size {
		sum = sha256.New()
	}
	fmt.Fprintf(sum, "blob %d\x00", size)
	_, err := io.Copy(sum, content)
	return hex.EncodeToString(sum.Sum(nil)), err
}

// Sizes returns the size of each of those contents that the repository has.
func (r *Reader) Sizes(ids []string) (map[string]int64, error) {
	sizes := map[string]int64{}
	list, err := r.batch("--batch-check", ids)
	for line := range strings.Lines(list) {
		if id, size, found := objectHeader(line); found {
			sizes[id] = int64(size)
		}
	}
	return sizes, err
}

// Contents returns those contents, by their ids. It fails if one is missing.
func (r *Reader) Contents(ids []string) (map[string]string, error) {
	contents := map[string]string{}
	rest, err := r.batch("--batch", ids)
	for rest != "" {
		line, after, _ := strings.Cut(rest, "\n")
		id, size, found := objectHeader(line)
		if !found {
			return nil, r.missing()
		}
		contents[id], rest = after[:size], after[size+1:]
	}
	return contents, err
}

func (r *Reader) batch(option string, ids []string) (string, error) {
	if len(ids) == 0 {
		return "", nil
	}
	c := r.query("cat-file", option, "--buffer")
	c.input = strings.Join(ids, "\n") + "\n"
	out, err := c.run()
	if err != nil && r.isPartial() {
		return "", r.missing() // Some versions of git give up at a content that they may not fetch.
	}
	return out, explained(r.Root, err)
}

func objectHeader(line string) (id string, size int, found bool) {
	id, rest, _ := strings.Cut(line, " blob ")
	size, err := strconv.Atoi(strings.TrimSpace(rest))
	return id, size, err == nil
}

func (r *Reader) isPartial() bool {
	_, unset := r.query("config", "--get-regexp", `^(remote\..*\.promisor|extensions\.partialclone)$`).run()
	return unset == nil
}

// missing gives the command by which git fetches what a partial clone lacks of these changes.
func (r *Reader) missing() error {
	if !r.isPartial() {
		return refusal.New(refusal.ErrRefused,
			"A file changed while it was read, or the repository %s lacks one of its objects. Try again, or run `git fsck`.", clipPath(r.Root))
	}
	short := func(hash string) string { return hash[:12] }
	commands := []string{"git diff --stat " + short(r.Start.Commit) + map[Side]string{InIndex: " --cached", InCommit: " " + short(r.Tip)}[r.Side]}
	for _, s := range r.Upstream {
		commands = append(commands, "git diff --stat "+short(s.From)+" "+short(s.To))
	}
	return refusal.New(refusal.ErrRefused, "This partial clone lacks earlier versions of some files, and yourcall fetches nothing. "+
		"Run `%s` in %s, which fetches them, and try again.", strings.Join(commands, " && "), clipPath(r.Root))
}

// Convert returns the id that `git add` would give each of those files, which come with their entries in the index.
// With keep, their contents can then be read too. Keep only what the repository lacks, or git would touch its copy.
func (r *Reader) Convert(files map[string]Entry, keep bool) (map[string]string, error) {
	ids := map[string]string{}
	if len(files) == 0 {
		return ids, nil
	}
	add := []string{"update-index", "-z", "--add", "--info-only", "--stdin"}
	if keep {
		add = []string{"update-index", "-z", "--add", "--stdin"}
		if err := r.divertObjects(); err != nil {
			return nil, err
		}
	}
	scratch, err := r.scratchIndex(fmt.Sprint("index-", keep))
	if err != nil {
		return nil, err
	}
	run := func(input string, args ...string) (string, error) {
		out, err := scratch(input, args...)
		return out, explained(r.Root, err)
	}
	// Git leaves CRLF alone in a file that has it in the index. With no size or time there, it reads each file anew.
	var entries strings.Builder
	for path, e := range files {
		if e.ID != "" {
			fmt.Fprintf(&entries, "%s %s\t%s\x00", e.Mode, e.ID, path)
		}
	}
	if _, err := run(entries.String(), "update-index", "-z", "--index-info"); err != nil {
		return nil, err
	}
	if _, err := run(strings.Join(slices.Collect(maps.Keys(files)), "\x00")+"\x00", add...); err != nil {
		return nil, err
	}
	list, err := run("", "ls-files", "--stage", "-z")
	for _, line := range splitNames(list) {
		facts, path, _ := strings.Cut(line, "\t")
		ids[path] = strings.Fields(facts)[1]
	}
	return ids, err
}
