package present

import (
	"fmt"
	"strings"
	"testing"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/diff"
)

func TestFilesStandUnderTheirDirectoriesInTheDiffsOrder(t *testing.T) {
	var files []*diff.File
	for _, path := range []string{"README", "api/a.go", "api/v2/in/b.go", "api/v2/in/c.go", "api/z.go", "web/static/d.js"} {
		f := diff.Named(path, path)
		f.Added = 1
		files = append(files, f)
	}
	comments := []state.Placed{{Now: state.Place{Path: "api/v2/in/b.go"}}, {Comment: state.Comment{Accepted: true}, Now: state.Place{Path: "api/z.go"}}}
	arrange := func(view TreeView) (*Tree, string) {
		tree := FileTree(files, (*diff.File).Path, func(mark string) bool { return strings.Contains(mark, "/in/") }, comments, view)
		var rows []string
		for _, e := range tree.Entries {
			rows = append(rows, fmt.Sprintf("%s%s +%d %d/%d %d", strings.Repeat(">", e.Depth), e.Name, e.Added, e.Read, e.Files, e.Comments))
		}
		return tree, strings.Join(rows, "; ")
	}
	folded := map[string]bool{"api/": true}
	for want, view := range map[string]TreeView{
		"README +1 0/1 0; api/ +4 2/4 1; >a.go +1 0/1 0; >v2/in/ +2 2/2 1; >>b.go +1 1/1 1; >>c.go +1 1/1 0; >z.go +1 0/1 0; web/static/ +1 0/1 0; >d.js +1 0/1 0": {},
		"README +1 0/1 0; api/ +4 2/4 1; web/static/ +1 0/1 0; >d.js +1 0/1 0":                                                                                     {Folded: folded},
		"api/v2/in/ +1 1/1 0; >c.go +1 1/1 0": {Folded: folded, Filter: "API c."},
	} {
		if _, got := arrange(view); got != want {
			t.Errorf("with %v:\n got %s\nwant %s", view, got, want)
		}
	}
	tree, _ := arrange(TreeView{Folded: folded})
	at := tree.At("api/v2/in/c.go")
	if got := fmt.Sprint(at, tree.ToggleRead("T1", tree.Entries[at])); got != "1 {T1 [api/a.go api/v2/in/b.go api/v2/in/c.go api/z.go] false}" {
		t.Errorf("the folded directory is %s", got)
	}
}
