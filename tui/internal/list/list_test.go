package list

import (
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/tui/internal/look"
	"github.com/yourcall-mcp/yourcall/tui/internal/mode"
	"github.com/yourcall-mcp/yourcall/tui/internal/parttest"
)

func listOf(snap *state.Snapshot, cursor state.ThreadID) *List {
	l := &List{Context: &mode.Context{Palette: look.New(true, true), Snap: snap}, Cursor: state.Item{Session: snap.ID, Thread: cursor}}
	l.Relist()
	return l
}

// shown returns the words of the lines in a window of that height.
func shown(l *List, height int) (lines []string) {
	l.Arrange(height)
	for _, line := range l.Draw(40, height) {
		lines = append(lines, strings.Join(strings.Fields(ansi.Strip(line)), " "))
	}
	return lines
}

func TestPastLanesFoldUntilTheCursorComesToThem(t *testing.T) {
	l := listOf(parttest.Session(t, "open done", state.Mark{Thread: "T2", Status: state.Resolved}, state.Send{}), "T1")
	l.Refold()
	parttest.Equal(t, shown(l, 4), []string{"NEEDS YOUR ATTENTION 1", "▸● T1 open", "RESOLVED 1 …", ""})
	l.Cursor, _ = l.At(2, 4)
	parttest.Equal(t, l.Outdated(), true)
	l.Relist()
	parttest.Equal(t, shown(l, 4), []string{"NEEDS YOUR ATTENTION 1", "● T1 open", "RESOLVED 1", "▸· T2 done"})
}

func TestAHeadingStaysWhileItsThreadsScroll(t *testing.T) {
	l := listOf(parttest.Session(t, "a b c d e f g h"), "T6")
	l.Cursor = l.Rows[5].Item()
	lines := shown(l, 4)
	parttest.Equal(t, []string{lines[0], lines[2][:len("▸")], l.More(4)}, []string{"NEEDS YOUR ATTENTION 8", "▸", "↑ 4 ↓ 1 more"})
}

func TestTheThreadInItsPlaceStandsInForOneThatHasGone(t *testing.T) {
	l := listOf(parttest.Session(t, "apple pear"), "T1")
	l.Filter = "pear"
	instead, gone := l.Relist()
	parttest.Equal(t, []any{instead.Thread, gone}, []any{state.ThreadID("T2"), true})
}
