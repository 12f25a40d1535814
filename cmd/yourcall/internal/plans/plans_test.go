package plans

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/yourcall-mcp/yourcall/state"
)

func TestANameStaysInTheFolder(t *testing.T) {
	for name, want := range map[string]string{
		"../../.ssh/config": "ssh-config.md", "/etc/hosts": "etc-hosts.md", `..\up`: "up.md",
		".git": "git.md", "--force": "force.md", "a\x00b\nc": "a-b-c.md",
		"Café v1.2.MD": "Café-v1.2.md", strings.Repeat("計", 200): strings.Repeat("計", 40) + ".md",
		"..": "", "/": "",
	} {
		if got, _ := fileName(name); got != want {
			t.Errorf("%q gives %q, want %q", name, got, want)
		}
	}
}

func TestTwoProjectsNeverShareAPlan(t *testing.T) {
	t.Setenv("PATH", "") // Without git.
	files := state.NewStore(t.TempDir())
	for _, step := range [][2]string{{"/a", "review.md"}, {"/b", "review-2.md"}, {"/a", "review.md"}, {"/c", "review-3.md"}, {"/b", "review-2.md"}} {
		path, _, err := In(files, files.Locks).Save(step[0], "review", "From "+step[0], nil)
		if err != nil || filepath.Base(path) != step[1] {
			t.Fatalf("%s saved %s: %v", step[0], path, err)
		}
	}
}
