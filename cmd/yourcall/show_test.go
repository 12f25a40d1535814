package main

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
	"github.com/yourcall-mcp/yourcall/state"
)

func TestShowPrintsASessionAndAThread(t *testing.T) {
	w := NewWorld(t)
	Contains(t, w.Run("show"), "No threads yet")
	w.Agent("claude-code").PostFile("review-30.json")
	all := w.Run("show")
	for _, thread := range w.Snapshot().Threads {
		Contains(t, all, thread.Title)
	}
	for _, line := range strings.Split(w.Run("show", "--width", "40"), "\n") {
		if utf8.RuneCountInString(line) > 40 {
			t.Errorf("too wide: %q", line)
		}
	}
	one := w.Run("show", w.Ref().ID+"/t1", "--width", "40")
	Contains(t, one, "s.orders.GetForCustomer(ctx, id, caller.ID)", "3 Skip")
	Lacks(t, all+one, "\x1b")

	var thread state.Thread
	var session state.Snapshot
	Must(t, json.Unmarshal([]byte(w.Run("show", "7", "--json")), &thread))
	Must(t, json.Unmarshal([]byte(w.Run("show", "--json")), &session))
	if thread.ID != "T7" || len(session.Threads) != 30 {
		t.Fatalf("got %s and %d threads", thread.ID, len(session.Threads))
	}
	for args, want := range map[string]int{"T99": 1, "--session=typo": 1, "--width=0": 2, "T1 T2": 2} {
		if out, code := w.Try(append([]string{"show"}, strings.Fields(args)...)...); code != want {
			t.Errorf("show %s: exit %d: %s", args, code, out)
		}
	}
}

func TestStatusIsOneLine(t *testing.T) {
	w := NewWorld(t)
	status := func(want string, args ...string) {
		t.Helper()
		if got := w.Run(append([]string{"status"}, args...)...); got != want+"\n" {
			t.Fatalf("got %q, want %q", got, want)
		}
	}
	status("")
	a := w.Agent("claude-code")
	a.Call("post_threads", TwoFindings)
	w.Run("reply", "T1", "--choose", "Fix")
	a.Call("manage_session", `{"action":"use","name":"#(id)\u001b"}`)
	a.Call("post_threads", TwoFindings)
	w.Write(w.Home+"/sessions/broken.json", "{")
	status("● shop-api 1 unanswered · ○ 1 waiting on agent")
	got := w.Run("status", "--all")
	Contains(t, got, "● 3 unanswered: ", "shop-api/♯(id)␛ 2", "shop-api 1", " · ○ 1 waiting on agent · ! 1 unreadable\n")
}

func TestEveryCommandReadsAnIDThatNamesItsSession(t *testing.T) {
	w, a := Asked(t)
	a.Call("manage_session", `{"action":"use","name":"billing"}`)
	a.Call("post_threads", `{"threads":{"title":"Elsewhere","options":["A","B"]}}`)
	Contains(t, w.Run("show", "billing/T1"), "Elsewhere")
	Contains(t, w.Run("export", "--ids", "Billing/t1"), "T1 Elsewhere")
	Contains(t, w.Run("eliminate", "billing/T1.2"), "Eliminated T1.2 'B'")
	w.MirrorOnDemand()
	Contains(t, w.Run("open", "--print", "billing/T1"), "http://")
	out, _ := w.Try("reply", "nosuch/T1", "--text", "x")
	Contains(t, out, `There is no session "nosuch"`)
}

func TestHiddenCharactersAreMarkedEverywhere(t *testing.T) {
	w := NewWorld(t)
	a := w.Agent("any")
	a.Call("post_threads", Object{"threads": Object{"title": "Grant", "body": "ad\u200bmin\U000e0041 👩\u200d💻"}})
	for name, shown := range map[string]string{
		"the terminal": w.Run("show", "T1"),
		"a result":     a.Call("read_threads", `{"ids":"T1"}`),
		"Markdown":     w.Run("export"),
		"HTML":         w.Run("export", "--format", "html"),
	} {
		if !strings.Contains(shown, "ad‹U+200B›min‹U+E0041› 👩\u200d💻") {
			t.Errorf("%s does not mark them", name)
		}
	}
	w.Browser().See("#thread", "ad‹U+200B›min‹U+E0041›")
}
