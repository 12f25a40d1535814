package syntax

import (
	"reflect"
	"testing"

	"github.com/yourcall-mcp/yourcall/state/diff"
)

func TestHunk(t *testing.T) {
	for text, want := range map[string][][]Token{
		// The comment that the old side opens must not run on into the new side.
		"--- a/x.go\n+++ b/x.go\n-/* old\n+return\n 1\n-*/\n": {
			{{Text: "/* old", Kind: Comment}},
			{{Text: "return", Kind: Keyword}},
			{{Text: "1", Kind: Constant}},
			{{Text: "*/", Kind: Comment}},
		},
		"--- a/x.go\n+++ b/x.go\n-// was so\n+// is so\n": {
			{{Text: "// ", Kind: Comment}, {Text: "was", Kind: Comment, Changed: true}, {Text: " so", Kind: Comment}},
			{{Text: "// ", Kind: Comment}, {Text: "is", Kind: Comment, Changed: true}, {Text: " so", Kind: Comment}},
		},
		"-a\r\n+a\n":             {{{Text: "a"}, {Text: "␍", Changed: true}}, {{Text: "a"}}},
		"-a\r\n+b\n\\ No more\n": {{{Text: "a"}}, {{Text: "b"}}, {{Text: `\ No more`}}},
	} {
		f := diff.Parse(text).Files[0]
		if got := patient().Hunk(f.Hunks()[0], f.Path()); !reflect.DeepEqual(got, want) {
			t.Errorf("%q:\n got %+v\nwant %+v", text, got, want)
		}
	}
}
