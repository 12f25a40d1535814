package list

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/tui/internal/look"
	"github.com/yourcall-mcp/yourcall/tui/internal/mode"
)

// session has a finding for each title, and the effect of the actions.
func session(t *testing.T, titles string, actions ...state.Action) *state.Snapshot {
	t.Helper()
	snap := &state.Snapshot{Session: &state.Session{Ref: state.Ref{ID: "shop"}}, Drafts: new(state.Drafts)}
	for title := range strings.FieldsSeq(titles) {
		snap.LastThread++
		snap.Threads = append(snap.Threads, &state.Thread{
			ID: state.ThreadID(fmt.Sprint("T", snap.LastThread)), Rev: 1, Title: title,
			Status: state.Open, Turn: state.PersonSide, QuickReplies: []string{"Fix", "Skip"},
		})
	}
	outcome, err := state.NewStore(t.TempDir()).Preview(snap, state.Terminal, actions...)
	if err != nil {
		t.Fatal(err)
	}
	return outcome.Snapshot
}

func equal(t *testing.T, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("got  %#v\nwant %#v", got, want)
	}
}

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
	l := listOf(session(t, "open done", state.Mark{Thread: "T2", Status: state.Resolved}, state.Send{}), "T1")
	l.Refold()
	equal(t, shown(l, 4), []string{"NEEDS YOUR ATTENTION 1", "▸● T1 open", "RESOLVED 1 …", ""})
	l.Cursor, _ = l.At(2, 4)
	equal(t, l.Outdated(), true)
	l.Relist()
	equal(t, shown(l, 4), []string{"NEEDS YOUR ATTENTION 1", "● T1 open", "RESOLVED 1", "▸· T2 done"})
}

func TestAHeadingStaysWhileItsThreadsScroll(t *testing.T) {
	l := listOf(session(t, "a b c d e f g h"), "T6")
	l.Cursor = l.Rows[5].Item()
	lines := shown(l, 4)
	equal(t, []string{lines[0], lines[2][:len("▸")], l.More(4)}, []string{"NEEDS YOUR ATTENTION 8", "▸", "↑ 4 ↓ 1 more"})
}

func TestTheThreadInItsPlaceStandsInForOneThatHasGone(t *testing.T) {
	l := listOf(session(t, "apple pear"), "T1")
	l.Filter = "pear"
	instead, gone := l.Relist()
	equal(t, []any{instead.Thread, gone}, []any{state.ThreadID("T2"), true})
}
