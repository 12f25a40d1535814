package repo

import (
	"os"
	"path/filepath"
	"testing"
)

// On a Mac the system answers. Elsewhere a link stands for each other spelling.
func TestAPathIsSpeltAsOnTheDisk(t *testing.T) {
	top, err := RealPath(t.TempDir())
	must(t, err)
	const name = "Caf\u00e9"
	onDisk := filepath.Join(top, name)
	must(t, os.Mkdir(onDisk, 0o700))
	for given, want := range map[string]string{name: name, "CAF\u00c9": name, "cafe\u0301": name, "link": "link"} {
		path := filepath.Join(top, given)
		if _, err := os.Stat(path); err != nil {
			must(t, os.Symlink(onDisk, path))
		}
		if got, err := Project(path); got != onDisk {
			t.Errorf("the project of %q is %q (%v)", given, got, err)
		}
		if got := Spelling(path); got != filepath.Join(top, want) {
			t.Errorf("%q is spelt %q, want %q", given, got, want)
		}
	}
	for _, gone := range []string{"", filepath.Join(top, "Gone")} {
		if got := Spelling(gone); got != gone {
			t.Errorf("%q is spelt %q", gone, got)
		}
	}
}
