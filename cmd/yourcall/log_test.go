package main

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/yourcall-mcp/yourcall/state"
)

// logLines returns the log without each line's time and id.
func (w *world) logLines(args ...string) []string {
	w.t.Helper()
	var lines []string
	for _, found := range regexp.MustCompile(`(?m)^\d{4}-\d\d-\d\d \d\d:\d\d  \S+/T\d+ +(.*)$`).FindAllStringSubmatch(w.run(append([]string{"log"}, args...)...), -1) {
		lines = append(lines, found[1])
	}
	return lines
}

func (w *world) wantLog(args string, want ...string) {
	w.t.Helper()
	if got := w.logLines(strings.Fields(args)...); !slices.Equal(got, want) {
		w.t.Errorf("log %s:\n got %q\nwant %q", args, got, want)
	}
}

func TestTheLogHasTheAnswersThatHold(t *testing.T) {
	t.Parallel()
	w := newRepositoryWorld(t)
	fix := w.inNewWorktree("fix")
	options := []object{{"label": "Outbox"}, {"label": "Kafka"}, {"label": "Poll | wait"}}
	quick := []string{"Fix", "Skip"}
	a := w.agent("any")
	a.call("post_threads", object{"threads": []object{
		{"title": "Orders?", "options": options},
		{"title": "Corrected?", "options": options[:2]},
		{"title": "Withdrawn?", "options": options[:2]},
		{"title": "Unanswered?", "options": options[:2]},
		{"title": "Put off?", "quick_replies": quick},
		{"title": "Reopened?", "quick_replies": quick},
		{"title": "Dismissed?"},
	}})
	w.run("eliminate", "T1.2", "--reason", "Needs Zookeeper")
	w.run("reply", "T1", "--choose", "Outbox", "--text", "Keep it\nsimple")
	commit := w.git("rev-parse", "HEAD")
	a.call("update_threads", object{"threads": []object{{"id": "T1", "commit": commit}}})
	w.run("reply", "T2", "--choose", "Kafka")
	w.run("reply", "T2", "--choose", "Outbox")
	w.run("reply", "T3", "--choose", "Kafka")
	w.run("reply", "T3", "--reopen")
	w.run("reply", "T5", "--defer")
	w.run("reply", "T6", "--choose", "Fix", "--resolve")
	w.run("reply", "T6", "--reopen")
	w.run("reply", "T7", "--resolve")

	b := fix.agent("any")
	b.call("post_threads", object{"threads": []object{{"title": "Vec<T> leaks", "body": "## Cause\n\nNo drop.", "quick_replies": quick}}})
	fix.run("reply", "T1#cause", "--text", "Valgrind agrees", "--draft")
	fix.run("reply", "T1", "--choose", "Skip")
	fix.run("close")
	w.git("worktree", "remove", fix.project)
	other := *w
	other.project = w.userDir
	other.agent("any").call("post_threads", object{"threads": []object{{"title": "Elsewhere?"}}})
	other.run("reply", "T1", "--text", "Yes")

	orders := "Orders? → Outbox: “Keep it simple” · rejected: Kafka (Needs Zookeeper); Poll | wait · commit " + commit[:10]
	leak := "Vec<T> leaks → Skip; 1 comment"
	w.wantLog("", leak, "Dismissed? → Resolved", "Corrected? → Outbox · rejected: Kafka", orders)
	w.wantLog("zookeeper --since 1d", orders)
	w.wantLog("--since 2020-12-01 14:00 zookeeper", orders)
	w.wantLog(commit[:7], orders)
	w.wantLog("valgrind", leak)
	w.wantLog("skip", leak)
	w.wantLog("valgrind --session default")
	w.wantLog("elsewhere")
	w.wantLog("elsewhere --all", "Elsewhere? → “Yes”")
	w.wantLog("--since " + time.Now().AddDate(0, 0, 2).Format(time.DateOnly))
	contains(t, w.run("list", "zookeeper"), "Orders?")

	contains(t, w.run("log", "--format", "md"), "| Date | Question | Answer | Rejected | Commit |\n|---|---|---|---|---|\n",
		"| Orders? | **Outbox**: “Keep it simple” | Kafka (Needs Zookeeper)<br>Poll \\| wait | "+commit[:10]+" |\n", "`Vec<T>`")
	startsWith(t, w.run("log", "--format", "md", "--all", "valgrind"), "| Date | Project | Question | Answer |\n")
	var entries []state.LogEntry
	must(t, json.Unmarshal([]byte(w.run("log", "--format", "json")), &entries))
	if e := entries[3]; e.Words != "Keep it\nsimple" || e.Commit != commit || e.Rejected[0] != (state.Rejection{Label: "Kafka", By: state.PersonSide, Reason: "Needs Zookeeper"}) {
		t.Errorf("got %+v", e)
	}
	w.fails("--since takes", "log", "--since", "soon")
	w.fails("--format must be", "log", "--format", "pdf")
}

func TestTheLogReadsArchivedThreadsAndReportsADamagedFile(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	var threads []object
	var answers []state.Action
	for n := 1; n <= 250; n++ {
		id := state.ThreadID(fmt.Sprint("T", n))
		threads = append(threads, object{"title": fmt.Sprint("Finding ", n)})
		answers = append(answers, state.Write{Thread: id, Text: "Yes"}, state.Mark{Thread: id, Status: state.Resolved})
	}
	a := w.agent("any")
	a.call("post_threads", object{"threads": threads})
	store := state.NewStore(w.home)
	_, err := store.Do(w.ref(), state.CLI, append(answers, state.Send{})...)
	must(t, err)
	for w.snapshot().Archived == 0 {
		a.call("wait_for_feedback", object{"timeout_seconds": 0, "ack": receipt(t, a.poll())})
	}
	if lines := w.logLines(); len(lines) != 250 || lines[249] != "Finding 1 → “Yes”" {
		t.Fatalf("got %d lines", len(lines))
	}
	volume := store.Paths().Volume(w.ref().ID, 0)
	w.write(volume, "{")
	w.fails(volume, "log")
	w.fails("Finding 250", "log")
}

func TestParseSince(t *testing.T) {
	zone := time.FixedZone("", 2*3600)
	now := time.Date(2026, 12, 25, 9, 30, 0, 0, zone)
	for when, want := range map[string]string{
		"1d": "2026-12-24 09:30", "2W": "2026-12-11 09:30", "90m": "2026-12-25 08:00", "36h": "2026-12-23 21:30",
		"today": "2026-12-25 00:00", "Yesterday": "2026-12-24 00:00", "2026-12-01": "2026-12-01 00:00",
		"2026-12-01 14:05": "2026-12-01 14:05", "2026-12-01T14:05:00Z": "2026-12-01 16:05",
	} {
		if got, err := parseSince(when, now); err != nil || got.In(zone).Format(minuteLayout) != want {
			t.Errorf("%s: got %v, %v; want %s", when, got, err, want)
		}
	}
	for _, when := range []string{"7", "-1d", "-1h", "d", "2026-13-01", "99999999999d"} {
		if got, err := parseSince(when, now); err == nil {
			t.Errorf("%s: got %v", when, got)
		}
	}
}
