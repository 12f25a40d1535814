package main

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/yourcall-mcp/yourcall/state"
)

func TestShowPrintsASessionAndAThread(t *testing.T) {
	w := newWorld(t)
	contains(t, w.run("show"), "No threads yet")
	w.agent("claude-code").postFile("review-30.json")
	all := w.run("show")
	for _, thread := range w.snapshot().Threads {
		contains(t, all, thread.Title)
	}
	for _, line := range strings.Split(w.run("show", "--width", "40"), "\n") {
		if utf8.RuneCountInString(line) > 40 {
			t.Errorf("too wide: %q", line)
		}
	}
	one := w.run("show", w.ref().ID+"/t1", "--width", "40")
	contains(t, one, "s.orders.GetForCustomer(ctx, id, caller.ID)", "3 Skip")
	lacks(t, all+one, "\x1b")

	var thread state.Thread
	var session state.Snapshot
	must(t, json.Unmarshal([]byte(w.run("show", "7", "--json")), &thread))
	must(t, json.Unmarshal([]byte(w.run("show", "--json")), &session))
	if thread.ID != "T7" || len(session.Threads) != 30 {
		t.Fatalf("got %s and %d threads", thread.ID, len(session.Threads))
	}
	for args, want := range map[string]int{"T99": 1, "--session=typo": 1, "--width=0": 2, "T1 T2": 2} {
		if out, code := w.try(append([]string{"show"}, strings.Fields(args)...)...); code != want {
			t.Errorf("show %s: exit %d: %s", args, code, out)
		}
	}
}

func TestStatusIsOneLine(t *testing.T) {
	w := newWorld(t)
	status := func(want string, args ...string) {
		t.Helper()
		if got := w.run(append([]string{"status"}, args...)...); got != want+"\n" {
			t.Fatalf("got %q, want %q", got, want)
		}
	}
	status("")
	a := w.agent("claude-code")
	a.call("post_threads", twoFindings)
	w.run("reply", "T1", "--choose", "Fix")
	a.call("manage_session", `{"action":"use","name":"#(id)\u001b"}`)
	a.call("post_threads", twoFindings)
	w.write(w.home+"/sessions/broken.json", "{")
	status("● shop-api 1 unanswered · ○ 1 waiting on agent")
	got := w.run("status", "--all")
	contains(t, got, "● 3 unanswered: ", "shop-api/♯(id)␛ 2", "shop-api 1", " · ○ 1 waiting on agent · ! 1 unreadable\n")
}
