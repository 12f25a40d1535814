package repo

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/yourcall-mcp/yourcall/state/internal/refusal"
	"github.com/yourcall-mcp/yourcall/state/text"
)

// pathspec is one of git's, in its two parts.
type pathspec struct {
	magic   []string
	pattern string
}

func parsePathspec(spec string) (p pathspec) {
	if long, isLong := strings.CutPrefix(spec, ":("); isLong && strings.Contains(long, ")") {
		words, pattern, _ := strings.Cut(long, ")")
		return pathspec{strings.FieldsFunc(words, func(r rune) bool { return r == ',' }), pattern}
	}
	short, isShort := strings.CutPrefix(spec, ":")
	if !isShort {
		return pathspec{pattern: spec}
	}
	rest := strings.TrimLeft(short, "/!^")
	signs := short[:len(short)-len(rest)]
	if strings.Contains(signs, "/") {
		p.magic = append(p.magic, "top")
	}
	if strings.ContainsAny(signs, "!^") {
		p.magic = append(p.magic, "exclude")
	}
	p.pattern = strings.TrimPrefix(rest, ":")
	return p
}

func (p pathspec) has(magic string) bool { return slices.Contains(p.magic, magic) }

func (p pathspec) String() string {
	switch plain := !strings.ContainsAny(p.pattern[:1], ":/!^"); {
	case len(p.magic) == 0 && p.pattern[0] != ':':
		return p.pattern
	case plain && slices.Equal(p.magic, []string{"exclude"}):
		return ":!" + p.pattern
	}
	return ":(" + strings.Join(p.magic, ",") + ")" + p.pattern
}

// Pathspecs takes git's pathspecs as they were given in dir, and spells them from the root of its work tree.
func Pathspecs(dir string, given []string) ([]string, error) {
	if len(given) == 0 {
		return nil, nil
	}
	root := workTree(dir)
	if root == "" {
		return nil, noRepository(dir)
	}
	prefix, err := fromRoot(root, dir)
	if err != nil {
		return nil, err
	}
	var specs []string
	for _, spec := range given {
		if strings.TrimSpace(spec) == "" || strings.Contains(spec, "\x00") {
			return nil, refusal.New(refusal.ErrInvalid, "One of the paths is empty. Give . for all files.")
		}
		p, err := parsePathspec(spec).from(root, prefix)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(specs, p.String()) {
			specs = append(specs, p.String())
		}
	}
	return specs, nil
}

// from returns the pathspec as it reads from the root, where it was given in the directory prefix.
func (p pathspec) from(root, prefix string) (_ pathspec, err error) {
	pattern := p.pattern
	switch {
	case p.has("top"):
		prefix = "."
	case filepath.IsAbs(pattern):
		prefix = "."
		if pattern, err = fromRoot(root, pattern); err != nil {
			return p, err
		}
	case p.has("literal") || escapeGlob(prefix) == prefix:
	case escapeGlob(pattern) == pattern: // A pattern must match a whole path, so an escaped directory would not take its files.
		p.magic = append(slices.DeleteFunc(p.magic, func(word string) bool { return word == "glob" }), "literal")
	default:
		prefix = escapeGlob(prefix)
	}
	pattern = path.Join(prefix, pattern)
	if pattern == ".." || strings.HasPrefix(pattern, "../") {
		return p, outsideOf(root, p.pattern)
	}
	if strings.HasSuffix(p.pattern, "/") && pattern != "." {
		pattern += "/"
	}
	return pathspec{slices.DeleteFunc(p.magic, func(word string) bool { return word == "top" }), pattern}, nil
}

func escapeGlob(name string) string {
	return strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`).Replace(name)
}

func fromRoot(root, absolute string) (string, error) {
	for _, spelt := range []string{absolute, realOrGiven(absolute)} {
		if name, err := filepath.Rel(root, spelt); err == nil && filepath.IsLocal(name) {
			return name, nil
		}
	}
	return "", outsideOf(root, absolute)
}

func realOrGiven(name string) string {
	if real, err := RealPath(name); err == nil {
		return real
	}
	return name
}

func outsideOf(root, name string) error {
	return refusal.New(refusal.ErrInvalid, "The path %q is outside the repository %s.", text.Clip(name), clipPath(root))
}

// SamePathspecs reports whether two lists from [Pathspecs] differ in no more than their order and final slashes.
func SamePathspecs(a, b []string) bool {
	plain := func(specs []string) (all []string) {
		for _, spec := range specs {
			all = append(all, strings.TrimSuffix(spec, "/"))
		}
		slices.Sort(all)
		return slices.Compact(all)
	}
	return slices.Equal(plain(a), plain(b))
}

// Matching returns those of the paths that the scope's pathspecs take. Git is the judge. It matches
// only what an index has, so it is given one of just these, which need be neither on disk nor in any commit.
func (r *Reader) Matching(paths []string) (map[string]bool, error) { return r.matching(r.Paths, paths) }

func (r *Reader) matching(specs, paths []string) (map[string]bool, error) {
	all := map[string]bool{}
	for _, name := range paths {
		all[name] = true
	}
	var entries strings.Builder
	for name := range all {
		// One stage of an index cannot have a file and a directory of the same name, as the two sides of a diff can.
		stage := 0
		for dir := path.Dir(name); dir != "." && dir != "/"; dir = path.Dir(dir) {
			if all[dir] {
				stage = min(stage+1, 3)
			}
		}
		fmt.Fprintf(&entries, "%s %s %d\t%s\x00", Ordinary, r.Tip, stage, name)
	}
	r.indexes++
	run, err := r.scratchIndex(fmt.Sprint("paths-", r.indexes))
	if err == nil {
		_, err = run(entries.String(), "update-index", "-z", "--index-info")
	}
	if err != nil {
		return nil, err
	}
	// If all that are taken start with one directory, git cuts as much off those that exclude. No index has this one.
	if slices.ContainsFunc(specs, func(spec string) bool { return !parsePathspec(spec).has("exclude") }) {
		specs = append(slices.Clip(specs), ".git")
	}
	list, err := run("", append([]string{"--no-literal-pathspecs", "ls-files", "-z", "--"}, specs...)...)
	if cause, refused := err.(gitRefusal); refused { //nolint:errorlint // It comes straight from the run.
		return nil, refusal.New(refusal.ErrInvalid, "Git does not understand the paths (%s).", string(cause))
	}
	clear(all)
	for _, name := range splitNames(list) {
		all[name] = true
	}
	return all, err
}

// Unmatched returns the first of the scope's pathspecs that takes none of those changed paths, and no file of
// the work tree either, or "". It is most likely mistyped. One that excludes need match nothing.
func (r *Reader) Unmatched(changed []string) (string, error) {
	for _, spec := range r.Paths {
		if parsePathspec(spec).has("exclude") {
			continue
		}
		tracked, _ := r.query("--no-literal-pathspecs", "ls-files", "-z", "--", spec).run() // Matching reports the same.
		if tracked != "" {
			continue
		}
		if found, err := r.matching([]string{spec}, changed); err != nil || len(found) == 0 {
			return spec, err
		}
	}
	return "", nil
}
