package workspace

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/yourcall-mcp/yourcall/state/repo"
	"github.com/yourcall-mcp/yourcall/state/text"
)

// ignoreRule is one line of a .gitignore.
type ignoreRule struct {
	// under is the directory that the rule is for, with a slash at its end.
	under string
	// parts are the pattern's, between slashes. One that is not anchored has one, for the last name.
	parts                       []string
	anchored, negated, dirsOnly bool
}

// ignoreRules are in rising order of precedence.
type ignoreRules struct {
	list       []ignoreRule
	ignoreCase bool
}

func (rules ignoreRules) fold(s string) string {
	if rules.ignoreCase {
		return strings.ToLower(s)
	}
	return s
}

func excludeFile(top string) string { return filepath.Join(gitDir(top), "info", "exclude") }

// gitDir finds a repository's own files, from a linked work tree or a submodule too.
func gitDir(top string) string {
	dir := filepath.Join(top, ".git")
	follow := func(from, file, prefix string) {
		if link, err := os.ReadFile(file); err == nil {
			if dir = strings.TrimSpace(strings.TrimPrefix(string(link), prefix)); !filepath.IsAbs(dir) {
				dir = filepath.Join(from, dir)
			}
		}
	}
	follow(top, dir, "gitdir:")
	follow(dir, filepath.Join(dir, "commondir"), "")
	return dir
}

// inheritedRules are those that reach root from above. One that would hide the
// root itself is left out, since the lead has named it.
func inheritedRules(top, root string) ignoreRules {
	global, ignoreCase := repo.IgnoreSettings(top, filepath.Join(gitDir(top), "config"))
	rules := ignoreRules{ignoreCase: ignoreCase}.with(top, global).with(top, excludeFile(top))
	var between []string
	for dir := root; len(dir) > len(top); dir = filepath.Dir(dir) {
		between = append(between, dir)
	}
	for _, dir := range slices.Backward(between) {
		rules = rules.with(filepath.Dir(dir), filepath.Join(filepath.Dir(dir), ".gitignore"))
		if rules.ignore(dir, true) {
			rules.list = slices.DeleteFunc(rules.list, func(r ignoreRule) bool { return r.matches(rules.fold(dir), true) })
		}
	}
	return rules
}

// with returns the rules followed by those in file, which are for dir.
func (rules ignoreRules) with(dir, file string) ignoreRules {
	rules.list = slices.Clip(rules.list)
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() {
		return rules
	}
	data, _ := os.ReadFile(file)     // Git passes over one that it cannot read, too.
	patterns, _ := text.Decode(data) // Git takes any bytes.
	for line := range strings.SplitSeq(patterns, "\n") {
		pattern := strings.TrimRight(line, " ")
		if strings.HasSuffix(pattern, `\`) && pattern != line {
			pattern += " "
		}
		if pattern == "" || pattern[0] == '#' {
			continue
		}
		r := ignoreRule{under: strings.TrimSuffix(rules.fold(dir), "/") + "/"}
		pattern, r.negated = strings.CutPrefix(pattern, "!")
		pattern, r.dirsOnly = strings.CutSuffix(pattern, "/")
		r.anchored = strings.Contains(pattern, "/")
		r.parts = strings.Split(strings.TrimPrefix(rules.fold(goPattern(pattern)), "/"), "/")
		rules.list = append(rules.list, r)
	}
	return rules
}

// goPattern respells the sets that git and [path.Match] write differently.
func goPattern(pattern string) string {
	if !strings.Contains(pattern, "[") {
		return pattern
	}
	return strings.NewReplacer(`\[`, `\[`, `\-`, `\-`, "[!", "[^", "[]", `[\]`, "[-", `[\-`, "-]", `\-]`,
		"[:digit:]", "0-9", "[:alpha:]", "a-zA-Z", "[:alnum:]", "a-zA-Z0-9", "[:upper:]", "A-Z", "[:lower:]", "a-z",
		"[:xdigit:]", "0-9a-fA-F", "[:space:]", " \t", "[:blank:]", " \t").Replace(pattern)
}

// ignore takes an absolute path whose directory is not ignored.
func (rules ignoreRules) ignore(file string, isDir bool) bool {
	file = rules.fold(file)
	for _, r := range slices.Backward(rules.list) {
		if r.matches(file, isDir) {
			return !r.negated
		}
	}
	return false
}

func (r ignoreRule) matches(file string, isDir bool) bool {
	rest, under := strings.CutPrefix(file, r.under)
	switch {
	case !under || r.dirsOnly && !isDir:
		return false
	case r.anchored:
		return matchParts(r.parts, rest)
	}
	ok, _ := path.Match(r.parts[0], path.Base(rest)) // A malformed pattern matches nothing, as in git.
	return ok
}

func matchParts(parts []string, rest string) bool {
	if len(parts) == 0 || rest == "" {
		return len(parts) == 0 && rest == ""
	}
	name, after, _ := strings.Cut(rest, "/")
	if parts[0] == "**" {
		return len(parts) == 1 || matchParts(parts[1:], rest) || matchParts(parts, after)
	}
	ok, _ := path.Match(parts[0], name)
	return ok && matchParts(parts[1:], after)
}
