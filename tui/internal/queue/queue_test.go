package queue

import (
	"errors"
	"testing"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/tui/internal/parttest"
)

var errFull = errors.New("the disk is full")

// disk is a store that refuses every write while it is full.
type disk struct {
	*state.Store
	full bool
}

func (d *disk) Do(ref state.Ref, via state.View, actions ...state.Action) (*state.Outcome, error) {
	if d.full {
		return nil, errFull
	}
	return d.Store.Do(ref, via, actions...)
}

func TestNothingOvertakesWordsThatTheDiskRefused(t *testing.T) {
	d := &disk{state.NewStore(t.TempDir()), true}
	ref, err := d.Find(t.TempDir(), "")
	if err != nil {
		t.Fatal(err)
	}
	q, send := New(d, ref, false), Job{Session: ref, Parts: []state.Part{{Session: ref, Actions: []state.Action{state.Send{}}}}}
	q.Add(Job{Session: ref, Text: &TextChange{To: "Half"}})
	q.Add(Job{Session: ref, Text: &TextChange{From: "Half", To: "Half a note"}})
	q.Add(send)
	r, _ := q.Step()
	parttest.Equal(t, []any{r.Done, r.Unsaved, r.Finished[0].Err, r.Snap.Drafts.Note.Text}, []any{3, errFull, errFull, "Half a note"})
	unsaved, _ := q.Finish()
	parttest.Equal(t, unsaved, []string{"Half a note"})

	d.full = false
	q.Add(send)
	r, _ = q.Step()
	parttest.Equal(t, []any{r.Unsaved, len(r.Finished), r.Snap.Notes[0].Text}, []any{nil, 0, "Half a note"})
	_, news := q.Step()
	parttest.Equal(t, news, false)
}
