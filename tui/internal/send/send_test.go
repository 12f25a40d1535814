package send

import (
	"testing"
	"time"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/tui/internal/mode"
	"github.com/yourcall-mcp/yourcall/tui/internal/parttest"
)

func press(s *Screen, key string) mode.Action {
	b, _ := mode.Find(s.Keys(), nil, key)
	return b.Press()
}

func fix(id state.ThreadID) state.Action { return state.Pick{Thread: id, Choice: "Fix"} }

func TestKeysAskForWhatTheyMean(t *testing.T) {
	snap := parttest.Session(t, "first held", fix("T1"), fix("T2"), state.Write{Text: "A note"})
	snap.Thread("T2").Rev++
	s := New(&mode.Context{Snap: snap, Now: time.Now})
	s.cursor.Thread = "T1"
	first := state.Item{Session: "shop", Thread: "T1"}
	parttest.Equal(t, press(s, "2"), mode.Steps{do(snap, state.Pick{Thread: "T1", Choice: "Skip", Seen: 1}), mode.Answered(first)})
	parttest.Equal(t, []any{press(s, "e"), press(s, "enter"), press(s, "s"), press(s, ">")}, []any{Edit(first), Visit(first), Confirm{}, Confirm(first)})
	s.cursor.Thread = "T2"
	parttest.Equal(t, press(s, "2"), Visit{Session: "shop", Thread: "T2"})
	press(s, "G")
	parttest.Equal(t, press(s, "enter"), Edit{Session: "shop"})
}

func TestADigitAsTheScreenOpensByItselfChangesNothing(t *testing.T) {
	now := time.Now()
	s := Unasked(&mode.Context{Snap: parttest.Session(t, "only", fix("T1")), Now: func() time.Time { return now }})
	parttest.Equal(t, press(s, "2"), mode.Say("All are answered, so that key did nothing."))
	now = now.Add(mode.Reflex)
	parttest.Equal(t, press(s, "7"), mode.Notice("T1 has no choice 7. It has 2 choices."))
}
