package main

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
	"github.com/yourcall-mcp/yourcall/state"
)

// logLines returns the log without each line's time and id.
func logLines(w *World, args ...string) []string {
	w.T.Helper()
	var lines []string
	for _, found := range regexp.MustCompile(`(?m)^\d{4}-\d\d-\d\d \d\d:\d\d  \S+/T\d+ +(.*)$`).FindAllStringSubmatch(w.Run(append([]string{"log"}, args...)...), -1) {
		lines = append(lines, found[1])
	}
	return lines
}

func wantLog(w *World, args string, want ...string) {
	w.T.Helper()
	if got := logLines(w, strings.Fields(args)...); !slices.Equal(got, want) {
		w.T.Errorf("log %s:\n got %q\nwant %q", args, got, want)
	}
}

func TestTheLogHasTheAnswersThatHold(t *testing.T) {
	t.Parallel()
	w := NewRepositoryWorld(t)
	fix := w.InNewWorktree("fix")
	options := []Object{{"label": "Outbox"}, {"label": "Kafka"}, {"label": "Poll | wait"}}
	quick := []string{"Fix", "Skip"}
	a := w.Agent("any")
	a.Call("post_threads", Object{"threads": []Object{
		{"title": "Orders?", "options": options},
		{"title": "Corrected?", "options": options[:2]},
		{"title": "Withdrawn?", "options": options[:2]},
		{"title": "Unanswered?", "options": options[:2]},
		{"title": "Put off?", "quick_replies": quick},
		{"title": "Reopened?", "quick_replies": quick},
		{"title": "Dismissed?"},
	}})
	w.Run("eliminate", "T1.2", "--reason", "Needs Zookeeper")
	w.Run("reply", "T1", "--choose", "Outbox", "--text", "Keep it\nsimple")
	commit := w.Git("rev-parse", "HEAD")
	a.Call("update_threads", Object{"threads": []Object{{"id": "T1", "commit": commit}}})
	w.Run("reply", "T2", "--choose", "Kafka")
	w.Run("reply", "T2", "--choose", "Outbox")
	w.Run("reply", "T3", "--choose", "Kafka")
	w.Run("reply", "T3", "--reopen")
	w.Run("reply", "T5", "--defer")
	w.Run("reply", "T6", "--choose", "Fix", "--resolve")
	w.Run("reply", "T6", "--reopen")
	w.Run("reply", "T7", "--resolve")

	b := fix.Agent("any")
	b.Call("post_threads", Object{"threads": []Object{{"title": "Vec<T> leaks", "body": "## Cause\n\nNo drop.", "quick_replies": quick}}})
	fix.Run("reply", "T1#cause", "--text", "Valgrind agrees", "--draft")
	fix.Run("reply", "T1", "--choose", "Skip")
	fix.Run("close")
	w.Git("worktree", "remove", fix.Project)
	other := *w
	other.Project = w.UserDir
	other.Agent("any").Call("post_threads", Object{"threads": []Object{{"title": "Elsewhere?"}}})
	other.Run("reply", "T1", "--text", "Yes")

	orders := "Orders? → Outbox: “Keep it simple” · rejected: Kafka (Needs Zookeeper); Poll | wait · commit " + commit[:10]
	leak := "Vec<T> leaks → Skip · comments: #cause: Valgrind agrees"
	wantLog(w, "", leak, "Dismissed? → Resolved", "Corrected? → Outbox · rejected: Kafka", orders)
	wantLog(w, "zookeeper --since 1d", orders)
	wantLog(w, "--since 2020-12-01 14:00 zookeeper", orders)
	wantLog(w, commit[:7], orders)
	wantLog(w, "valgrind", leak)
	wantLog(w, "skip", leak)
	wantLog(w, "valgrind --session default")
	wantLog(w, "elsewhere")
	wantLog(w, "elsewhere --all", "Elsewhere? → “Yes”")
	wantLog(w, "--since "+time.Now().AddDate(0, 0, 2).Format(time.DateOnly))
	Contains(t, w.Run("list", "zookeeper"), "Orders?")

	Contains(t, w.Run("log", "--format", "md"), "| Date | Question | Answer | Comments | Rejected | Commit |\n|---|---|---|---|---|---|\n",
		"| Orders? | **Outbox**: “Keep it simple” |  | Kafka (Needs Zookeeper)<br>Poll \\| wait | "+commit[:10]+" |\n", "`Vec<T>`")
	StartsWith(t, w.Run("log", "--format", "md", "--all", "valgrind"), "| Date | Project | Question | Answer | Comments |\n")
	var entries []state.LogEntry
	Must(t, json.Unmarshal([]byte(w.Run("log", "--format", "json")), &entries))
	if e := entries[3]; e.Words != "Keep it\nsimple" || e.Commit != commit || e.Rejected[0] != (state.Rejection{Label: "Kafka", By: state.PersonSide, Reason: "Needs Zookeeper"}) {
		t.Errorf("got %+v", e)
	}
	w.Fails("--since takes", "log", "--since", "soon")
	w.Fails("--format must be", "log", "--format", "pdf")
}

func TestTheLogReadsArchivedThreadsAndReportsADamagedFile(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	var threads []Object
	var answers []state.Action
	for n := 1; n <= 250; n++ {
		id := state.ThreadID(fmt.Sprint("T", n))
		threads = append(threads, Object{"title": fmt.Sprint("Finding ", n)})
		answers = append(answers, state.Write{Thread: id, Text: "Yes"}, state.Mark{Thread: id, Status: state.Resolved})
	}
	a := w.Agent("any")
	a.Call("post_threads", Object{"threads": threads})
	store := state.NewStore(w.Home)
	_, err := store.Do(w.Ref(), state.CLI, append(answers, state.Send{})...)
	Must(t, err)
	for w.Snapshot().Archived == 0 {
		a.Call("wait_for_feedback", Object{"timeout_seconds": 0, "ack": Receipt(t, a.Poll())})
	}
	if lines := logLines(w); len(lines) != 250 || lines[249] != "Finding 1 → “Yes”" {
		t.Fatalf("got %d lines", len(lines))
	}
	volume := store.Paths().Volume(w.Ref().ID, 0)
	w.Write(volume, "{")
	w.Fails(volume, "log")
	w.Fails("Finding 250", "log")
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

func TestTheLogGivesAReviewsLastOutcomeAndItsComments(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	w.Put("plan.md", "# Plan\n\nBackfill at once.\n")
	a := w.Agent("any")
	a.Call("post_threads", `{"threads":{"title":"The plan","file":"plan.md"}}`)
	w.Run("comment", "T1", "3", "--text", "Batch it, @ana.")
	w.Run("comment", "T1", "1", "--strike")
	w.Run("reply", "T1", "--choose", "Request changes")
	a.Heard(t)
	a.Call("update_threads", `{"threads":{"id":"T1","message":"The table is tiny. Fine?"}}`)
	w.Run("reply", "T1", "--choose", "Approve")
	wantLog(w, "", "The plan → Approve · comments: plan.md:1: Leave out “# Plan”.; plan.md:3: Batch it, @ana.")
	Contains(t, w.Run("log", "--format", "md"), "| The plan | **Approve** | plan.md:1: Leave out", "<br>plan.md:3: Batch it, `@ana`. |")
}
