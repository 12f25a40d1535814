package tui

import (
	"fmt"
	"strings"
	"testing"

	"github.com/yourcall-mcp/yourcall/state"
)

func (d *fixture) printed(id state.ThreadID, width int) string {
	d.t.Helper()
	var b strings.Builder
	check(d.t, Show(&b, ShowOptions{Store: d.Store, Session: d.Session, Thread: id, Width: width}))
	return b.String()
}

func TestShowIsPlainAndPrintsWideCodeWhole(t *testing.T) {
	p, code := design(), "call("+strings.Repeat("argument, ", 10)+")"
	p.Body, p.QuickReplies = "Look:\n\n```go\n"+code+"\n```", []string{"None of these"}
	d := newFixture(t, p, finding("Second \x1b[2J, with a title that is too long for its column"), state.SetSummary{Text: "Two things."}).keys("x2Too much<enter>j3")
	golden(t, "testdata/show.txt", d.printed("", 60)+"===\n"+d.printed("T1", 60))
	if !strings.Contains(d.printed("T1", 40), code) {
		t.Fatal("the code was cut")
	}
}

func TestShowFindsArchivedThreads(t *testing.T) {
	changes := findings(230)
	for i := range 230 {
		changes = append(changes, state.Update{Thread: state.ThreadID(fmt.Sprint("T", i+1)), Status: state.Resolved})
	}
	d := newFixture(t, changes...)
	if d.Snap.Thread("T1") != nil || !strings.Contains(d.printed("T1", 80), "About Finding 1.") {
		t.Fatalf("want T1 from the archive, got:\n%s", d.printed("T1", 80))
	}
}
