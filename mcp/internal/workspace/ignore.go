package workspace

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/git-pkgs/gitignore"

	"github.com/yourcall-mcp/yourcall/state/repo"
	"github.com/yourcall-mcp/yourcall/state/text"
)

// ignoreFile is the lines of a .gitignore, which are for a directory.
type ignoreFile struct {
	dir   string
	lines []string
}

// ignoreRules are the files that hold in a directory, in rising order of precedence. The zero value ignores nothing.
type ignoreRules struct {
	files      []ignoreFile
	ignoreCase bool
	matcher    *gitignore.Matcher
}

func (rules ignoreRules) fold(s string) string {
	if rules.ignoreCase {
		return strings.ToLower(s)
	}
	return s
}

func excludeFile(top string) string { return filepath.Join(repo.CommonDir(top), "info", "exclude") }

// inheritedRules are those that reach root from above. One that would hide the
// root itself is left out, since the lead has named it.
func inheritedRules(top, root string) ignoreRules {
	global, ignoreCase := repo.IgnoreSettings(top)
	rules := ignoreRules{ignoreCase: ignoreCase}.compiled().with(top, global).with(top, excludeFile(top))
	var between []string
	for dir := root; len(dir) > len(top); dir = filepath.Dir(dir) {
		between = append(between, dir)
	}
	for _, dir := range slices.Backward(between) {
		rules = rules.with(filepath.Dir(dir), filepath.Join(filepath.Dir(dir), ".gitignore"))
		for rules.ignore(dir, true) {
			found := rules.matcher.MatchDetail(rules.fold(dir[1:]) + "/")
			file, _ := strconv.Atoi(found.Source)
			rules.files[file].lines[found.Line-1] = ""
			rules = rules.compiled()
		}
	}
	return rules
}

// with returns the rules followed by those in file, which are for dir.
func (rules ignoreRules) with(dir, file string) ignoreRules {
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() {
		return rules
	}
	data, _ := os.ReadFile(file)     // Git passes over one that it cannot read, too.
	patterns, _ := text.Decode(data) // Git takes any bytes.
	rules.files = append(slices.Clip(rules.files), ignoreFile{rules.fold(dir[1:]), strings.Split(rules.fold(patterns), "\n")})
	return rules.compiled()
}

func (rules ignoreRules) compiled() ignoreRules {
	rules.matcher = gitignore.New("")
	for i, f := range rules.files {
		rules.matcher.AddPatternsWithSource([]byte(strings.Join(f.lines, "\n")), f.dir, strconv.Itoa(i))
	}
	return rules
}

// ignore takes an absolute path.
func (rules ignoreRules) ignore(file string, isDir bool) bool {
	return rules.matcher != nil && rules.matcher.MatchPath(rules.fold(file[1:]), isDir)
}
