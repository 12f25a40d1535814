package clients

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/yourcall-mcp/yourcall/state"
)

const byteOrderMark = "\uFEFF"

// Change is a file as it was read, and what it is to become.
type Change struct {
	file
	Before, After string
	// What names the needs that are added or removed, such as "the hooks".
	What []string

	exists bool
	mode   fs.FileMode
	doc    document
	// goes is set if the file is to be removed.
	goes bool
}

func read(f file) (*Change, error) {
	o := &Change{file: f, mode: 0o600}
	data, err := os.ReadFile(f.Path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%w. Check its permissions.", err)
	}
	if info, err := os.Stat(f.Path); err == nil {
		o.exists, o.Before, o.After, o.mode = true, string(data), string(data), info.Mode().Perm()
	}
	if text := strings.TrimPrefix(o.Before, byteOrderMark); strings.HasSuffix(f.Path, ".toml") {
		o.doc, err = parseTOML(text)
	} else {
		o.doc, err = parseJSON(text)
	}
	if err != nil {
		return nil, fmt.Errorf("%s cannot be parsed (%w), so it is left as it is. Mend it, and run this again.", f.Path, err)
	}
	return o, nil
}

// edit applies one side of each need to the document.
func (o *Change) edit(side func(need) func(document) error) error {
	for _, n := range o.needs {
		before := o.doc.String()
		if err := side(n)(o.doc); err != nil {
			return fmt.Errorf("In %s, %w, so it is left as it is. Change that by hand, and run this again.", o.Path, err)
		}
		if o.doc.String() != before && !slices.Contains(o.What, n.what) {
			o.What = append(o.What, n.what)
		}
	}
	if len(o.What) > 0 {
		o.take()
	}
	return nil
}

func (o *Change) take() {
	if o.After = o.doc.String(); strings.HasPrefix(o.Before, byteOrderMark) {
		o.After = byteOrderMark + o.After
	}
}

// containers returns the paths of the objects and lists that connecting may make, the innermost first.
func (o *Change) containers() [][]string {
	var paths [][]string
	for _, n := range o.needs {
		for depth := len(n.within); depth > 0; depth-- {
			paths = append(paths, n.within[:depth])
		}
	}
	slices.SortStableFunc(paths, func(a, b []string) int { return len(b) - len(a) })
	return paths
}

// empties is what was there but empty before connecting, by its dotted path or
// "" for the whole file. Disconnecting could not tell it from what connecting made.
type empties map[string]string

func (o *Change) empties() empties {
	found := empties{}
	f, isJSON := o.doc.(*jsonFile)
	if o.exists && o.isBare() {
		found[""] = o.Before
	}
	for _, path := range o.containers() {
		if isJSON && (f.isBare(path...) || f.raw(path...) == "null") {
			found[strings.Join(path, ".")] = f.raw(path...)
		}
	}
	return found
}

func (o *Change) isBare() bool {
	text := strings.Join(strings.Fields(o.doc.String()), "")
	return text == "" || text == "{}"
}

// tidy takes out what disconnecting has left empty, down to the file itself.
func (o *Change) tidy(kept empties) error {
	if f, isJSON := o.doc.(*jsonFile); isJSON {
		for _, path := range o.containers() {
			var err error
			if text, was := kept[strings.Join(path, ".")]; f.isBare(path...) && was {
				err = f.setRaw(path, text)
			} else if f.isBare(path...) {
				err = f.remove(path...)
			}
			if err != nil {
				return err
			}
		}
	}
	o.take()
	if text, was := kept[""]; o.isBare() && was {
		o.After = text
	} else if o.isBare() && !isLink(o.Path) {
		o.After, o.goes = "", true
	}
	return nil
}

func isLink(path string) bool { _, err := os.Readlink(path); return err == nil }

func (o *Change) differs() bool { return o.After != o.Before || o.goes && o.exists }

// writable refuses a file that is marked read-only, which a rename would replace all the same.
func (o *Change) writable() error {
	if o.differs() && o.mode&0o200 == 0 {
		return fmt.Errorf("%s is read-only, so it is left as it is. `yourcall setup --print` shows what to put in it.", o.Path)
	}
	return nil
}

// save writes through symbolic links, also one whose target is yet to be made.
func (o *Change) save() error {
	if o.goes {
		return os.Remove(o.Path)
	}
	const mostLinks = 40
	path := o.Path
	for range mostLinks {
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		if dir, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil && !filepath.IsAbs(target) {
			target = filepath.Join(dir, target)
		}
		path = target
	}
	return state.WriteFile(path, []byte(o.After), o.mode)
}
