package send

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/yourcall-mcp/yourcall/state"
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

func press(s *Screen, key string) mode.Action {
	b, _ := mode.Match(s.Keys(), key)
	return b.Press(key)
}

func fix(id state.ThreadID) state.Action { return state.Pick{Thread: id, Choice: "Fix"} }

func TestKeysAskForWhatTheyMean(t *testing.T) {
	snap := session(t, "first held", fix("T1"), fix("T2"), state.Write{Text: "A note"})
	snap.Thread("T2").Rev++
	s := New(&mode.Context{Snap: snap, Now: time.Now})
	s.cursor.Thread = "T1"
	first := state.Item{Session: "shop", Thread: "T1"}
	equal(t, press(s, "2"), mode.Steps{do(snap, state.Pick{Thread: "T1", Choice: "Skip", Seen: 1}), mode.Answered(first)})
	equal(t, []any{press(s, "e"), press(s, "enter"), press(s, "s")}, []any{Edit(first), Visit(first), Confirm{}})
	s.cursor.Thread = "T2"
	equal(t, press(s, "2"), Visit{Session: "shop", Thread: "T2"})
	press(s, "G")
	equal(t, press(s, "enter"), Edit{Session: "shop"})
}

func TestADigitAsTheScreenOpensByItselfChangesNothing(t *testing.T) {
	now := time.Now()
	s := Unasked(&mode.Context{Snap: session(t, "only", fix("T1")), Now: func() time.Time { return now }})
	equal(t, press(s, "2"), mode.Notice("All are answered, so that key did nothing."))
	now = now.Add(mode.Reflex)
	equal(t, press(s, "7"), mode.Notice("T1 has no choice 7. It has 2 choices."))
}
