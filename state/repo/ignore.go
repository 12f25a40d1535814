package repo

import (
	"crypto/rand"
	"os"
	"path/filepath"
)

// Unignored returns the files under dir, in a work tree, that git does not ignore,
// tracked or not. Paths start from dir. A repository inside is one entry, with a slash at its end.
func Unignored(dir string) ([]string, error) {
	list := query(dir, "ls-files", "-z", "--others", "--exclude-standard")
	// Git applies no rule to a tracked file. An index that does not exist tracks none.
	list.environment = []string{"GIT_INDEX_FILE=" + filepath.Join(os.TempDir(), "yourcall-"+rand.Text())}
	out, err := list.run()
	return splitNames(out), err
}

// Ignored reports whether git ignores a path, which starts from the root of the work tree top.
func Ignored(top, path string) bool {
	check := query(top, "check-ignore", "--no-index", "-z", "--stdin")
	check.environment = []string{"GIT_LITERAL_PATHSPECS=0"} // This command refuses the setting.
	check.input = "./" + path + "\x00"
	_, err := check.run()
	return err == nil
}

// IgnoreSettings returns core.excludesFile, or else git's default for it, and core.ignoreCase,
// as they hold in top, which need not be a repository. The repository's own file
// is read by name, since git passes over it where it refuses the repository.
func IgnoreSettings(top string) (excludesFile string, ignoreCase bool) {
	config := filepath.Join(CommonDir(top), "config")
	setting := func(kind, key string) (string, error) {
		if value, err := query(top, "config", "--file", config, "--includes", kind, key).line(); err == nil {
			return value, nil
		}
		return query(top, "config", kind, key).line()
	}
	value, _ := setting("--type=bool", "core.ignoreCase") // Unset is false.
	file, err := setting("--type=path", "core.excludesFile")
	switch xdg := os.Getenv("XDG_CONFIG_HOME"); {
	case err != nil && xdg != "":
		file = filepath.Join(xdg, "git", "ignore")
	case err != nil:
		file = filepath.Join(os.Getenv("HOME"), ".config", "git", "ignore")
	case !filepath.IsAbs(file):
		file = filepath.Join(top, file)
	}
	return file, value == "true"
}
