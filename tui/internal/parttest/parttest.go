// Package parttest is what the tests of the pane's parts have in common. Only tests may import it.
package parttest

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/yourcall-mcp/yourcall/state"
)

// Session has a finding for each title, and the effect of the actions.
func Session(t *testing.T, titles string, actions ...state.Action) *state.Snapshot {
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

// Equal ends the test unless the two are deeply equal.
func Equal(t *testing.T, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("got  %#v\nwant %#v", got, want)
	}
}
