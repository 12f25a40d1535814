package decisions

import (
	"testing"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/keys"
	"github.com/yourcall-mcp/yourcall/tui/internal/editor"
	"github.com/yourcall-mcp/yourcall/tui/internal/mode"
	"github.com/yourcall-mcp/yourcall/tui/internal/parttest"
)

func screenOf(all ...state.Decision) *Screen {
	d := New(&editor.Factory{Context: &mode.Context{Snap: &state.Snapshot{Session: new(state.Session), Drafts: new(state.Drafts)}}}, nil)
	d.all = all
	d.given = map[state.DecisionID][]*state.Thread{"D2": {{ID: "T7"}}}
	d.find("")
	return d
}

func press(d mode.Mode, key string) mode.Action {
	b, _ := mode.Find(d.Keys(), nil, key)
	switch action := b.Press().(type) {
	case func() mode.Action:
		return action()
	case mode.Sentence:
		return mode.Notice(keys.Map{}.Sprintf(action.Format, action.Args...))
	default:
		return action
	}
}

func TestRetiringIsShownAndThenConfirmedAsASendIs(t *testing.T) {
	shown := press(screenOf(state.Decision{ID: "D1"}), "r").(mode.Push).Mode.(*confirmation)
	parttest.Equal(t, shown.Title, "Retire D1?")
	_, again := mode.Find(shown.Keys(), nil, "r")
	send, _ := mode.Find(shown.Keys(), nil, "s")
	parttest.Equal(t, []bool{again, send.Final}, []bool{false, true})
	parttest.Equal(t, send.Press().(mode.Steps)[1].(mode.Do).Actions, []state.Action{state.Retire{Decision: "D1"}})
}

func TestAKeyThatDoesNotApplySaysWhy(t *testing.T) {
	parttest.Equal(t, press(screenOf(), "e"), mode.Notice("There is no decision here. Press a to add one."))
	d := screenOf(state.Decision{ID: "D1", SupersededBy: "D2"}, state.Decision{ID: "D2"})
	parttest.Equal(t, []any{press(d, "u"), press(d, "p")}, []any{mode.Notice("D2 is in use."), mode.Notice("D2 conflicts with no other decision.")})
	d.move(1)
	parttest.Equal(t, press(d, "e"), Overrule{Thread: "T7"})
	d.move(1)
	parttest.Equal(t, press(d, "e"), mode.Notice("D1 has been superseded. Edit D2."))
}
