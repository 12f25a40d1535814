package follow

import (
	"strings"
	"testing"

	"github.com/yourcall-mcp/yourcall/state/body"
)

func TestLinesInASharedEndNeedNoMap(t *testing.T) {
	for _, c := range []struct {
		before, after string
		line, want    int
	}{
		{"a b c", "a b x y", 2, 2},
		{"a b c", "x y z b c", 2, 4},
		{"a b c", "x b y", 2, 0},
		{"a b c", "a b x b c", 2, 0},
		{"a b x b", "a b", 2, 0},
		{"a b c", "c", 2, 0},
	} {
		r, found := InSharedEnd(strings.Fields(c.before), strings.Fields(c.after), body.Line(c.line))
		if found != (c.want > 0) || found && r.At != body.Line(c.want) {
			t.Errorf("%+v: got %+v, %t", c, r, found)
		}
	}
}
