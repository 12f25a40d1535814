package repo

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Filtered returns those of the paths whose attributes have git store something else than their bytes. Line endings are not among that.
func (r *Reader) Filtered(paths []string) (map[string]bool, error) {
	filtered := map[string]bool{}
	err := r.attributes(paths, func(name, value string) {
		filtered[name] = filtered[name] || value != "unset"
	}, "filter", "ident", "working-tree-encoding")
	return filtered, err
}

const generatedAttribute = "linguist-generated"

// Generated says, of those paths that have the attribute, whether they are declared to be generated or not to be.
// It runs git only in a repository that uses the attribute.
func (r *Reader) Generated(paths []string) (map[string]bool, error) {
	files := []string{filepath.Join(CommonDir(r.Root), "info", "attributes")}
	seen := map[string]bool{}
	for _, name := range paths {
		for dir := path.Dir(name); !seen[dir]; dir = path.Dir(dir) {
			seen[dir] = true
			files = append(files, filepath.Join(r.Root, dir, ".gitattributes"))
		}
	}
	if !slices.ContainsFunc(files, func(file string) bool {
		info, err := os.Lstat(file)
		if err != nil || !info.Mode().IsRegular() || info.Size() > MaxDocument {
			return false
		}
		content, _ := os.ReadFile(file) // Git could not read it either.
		return strings.Contains(string(content), generatedAttribute)
	}) {
		return nil, nil
	}
	generated := map[string]bool{}
	err := r.attributes(paths, func(name, value string) { generated[name] = value != "unset" && value != "false" }, generatedAttribute)
	return generated, err
}

// attributes tells found of each of the named attributes that a path has.
func (r *Reader) attributes(paths []string, found func(path, value string), names ...string) error {
	if len(paths) == 0 {
		return nil
	}
	c := r.query(append([]string{"check-attr", "-z", "--stdin"}, names...)...)
	c.input = strings.Join(paths, "\x00") + "\x00"
	list, err := c.run()
	for parts := strings.Split(list, "\x00"); len(parts) >= 3; parts = parts[3:] {
		if parts[2] != "unspecified" {
			found(parts[0], parts[2])
		}
	}
	return explained(r.Root, err)
}
