package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/yourcall-mcp/yourcall/state"
)

func TestEightProcessesWriteOneSession(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	var calls []pending
	for i := range 8 {
		a := w.agent("any")
		for j := range 15 {
			calls = append(calls, a.start("post_threads", object{"threads": fmt.Sprintf("Finding %d of agent %d", j, i)}))
		}
	}
	for _, c := range calls {
		startsWith(t, c.result().text, "Posted T")
	}
	titles := map[string]bool{}
	for _, thread := range w.snapshot().Threads {
		titles[thread.Title] = true
	}
	if len(titles) != len(calls) {
		t.Fatalf("the file has %d of %d threads", len(titles), len(calls))
	}
}

// full is the world where no file can grow past 512 bytes, as on a full disk.
func (w *world) full() *world {
	f := *w
	f.ulimit = "-f 1"
	return &f
}

func TestAFullDiskChangesNothingAndFeedbackStillArrives(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	first := w.agent("claude-code")
	first.postFile("brainstorm.json")
	first.kill()
	w.run("reply", "T2", "--choose", "Looks right")
	before := readFile(t, w.sessionFile())

	out, err := w.full().command("reply", "T1", "--text", "words").CombinedOutput()
	if err == nil {
		t.Fatal("the reply was reported as sent")
	}
	contains(t, string(out), "Nothing was saved")

	a := w.full().agent("claude-code")
	contains(t, a.refused("post_threads", oneFinding), "[User replied 'Looks right' via cli]", "Nothing was saved")
	contains(t, a.call("wait_for_feedback", `{}`), "(repeat)")
	contains(t, a.call("wait_for_feedback", `{"timeout_seconds":0.1}`), "No answer yet")
	if readFile(t, w.sessionFile()) != before {
		t.Fatal("the file changed")
	}
	if stray, _ := filepath.Glob(filepath.Join(w.home, "*", "*.tmp")); len(stray) > 0 {
		t.Fatalf("left %v", stray)
	}
}

func TestAHomeThatCannotBeWrittenIsAnErrorResult(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write(w.home, "a file where the directory should be")
	a := w.agent("any")
	contains(t, a.refused("post_threads", oneFinding), "Nothing was saved", w.home)
	contains(t, a.call("manage_session", `{"action":"list"}`), "no sessions")
}

func TestADamagedOrNewerFileIsNamedAndLeftAlone(t *testing.T) {
	for name, spoil := range map[string]func(string) string{
		"cut short":      func(s string) string { return s[:len(s)/2] },
		"empty":          func(string) string { return "" },
		"bad JSON":       func(s string) string { return strings.Replace(s, `":`, `"`, 1) },
		"higher format":  func(s string) string { return strings.Replace(s, `"format":3`, `"format":4`, 1) },
		"unknown status": func(s string) string { return strings.Replace(s, `"open"`, `"ajar"`, 1) },
	} {
		t.Run(name, func(t *testing.T) {
			w, a := asked(t)
			path := w.sessionFile()
			spoiled := spoil(readFile(t, path))
			must(t, os.WriteFile(path, []byte(spoiled), 0o600))

			contains(t, a.refused("post_threads", `{"threads":"More"}`), path)
			contains(t, w.agent("any").refused("read_threads", `{}`), path)
			if out, code := w.try("note", "hello"); code != 1 || !strings.Contains(out, path) {
				t.Fatalf("exit %d: %s", code, out)
			}
			a.call("manage_session", `{"action":"use","name":"other"}`)
			contains(t, a.call("post_threads", oneFinding), "Posted T1.")
			contains(t, w.run("list"), path, "shop-api/other")
			if readFile(t, path) != spoiled {
				t.Fatal("the file was overwritten")
			}
		})
	}
}

func TestANewerFileIsToldAtOnceToTheAgentAndOnScreen(t *testing.T) {
	w, a := asked(t)
	tm := w.terminal(200, 30)
	pane := tm.start(binary)
	tm.see(pane, "NEEDS YOUR ATTENTION")
	waiting := a.start("wait_for_feedback", `{}`)
	w.untilListening(1)
	newer := strings.Replace(readFile(t, w.sessionFile()), `"open"`, `"ajar"`, 1)
	must(t, state.WriteFile(w.sessionFile(), []byte(newer), 0o600))

	for _, said := range []string{waiting.result().text, a.poll()} {
		contains(t, said, "written by a newer yourcall", `the status "ajar" is unknown`, "Upgrade yourcall, then restart")
		lacks(t, said, "No answer yet")
	}
	tm.see(pane, "written by a newer yourcall")
	out, _ := w.try("doctor", "--restore")
	contains(t, out, "written by a newer yourcall")
	if readFile(t, w.sessionFile()) != newer {
		t.Fatal("the file was rolled back")
	}
}

func TestEveryCommandReadsAnIDThatNamesItsSession(t *testing.T) {
	w, a := asked(t)
	a.call("manage_session", `{"action":"use","name":"billing"}`)
	a.call("post_threads", `{"threads":{"title":"Elsewhere","options":["A","B"]}}`)
	contains(t, w.run("show", "billing/T1"), "Elsewhere")
	contains(t, w.run("export", "--ids", "Billing/t1"), "T1 Elsewhere")
	contains(t, w.run("eliminate", "billing/T1.2"), "Eliminated T1.2 'B'")
	w.mirrorOnDemand()
	contains(t, w.run("open", "--print", "billing/T1"), "http://")
	out, _ := w.try("reply", "nosuch/T1", "--text", "x")
	contains(t, out, `There is no session "nosuch"`)
}

func TestHiddenCharactersAreMarkedEverywhere(t *testing.T) {
	w := newWorld(t)
	a := w.agent("any")
	a.call("post_threads", object{"threads": object{"title": "Grant", "body": "ad\u200bmin\U000e0041 👩\u200d💻"}})
	for name, shown := range map[string]string{
		"the terminal": w.run("show", "T1"),
		"a result":     a.call("read_threads", `{"ids":"T1"}`),
		"Markdown":     w.run("export"),
		"HTML":         w.run("export", "--format", "html"),
	} {
		if !strings.Contains(shown, "ad‹U+200B›min‹U+E0041› 👩\u200d💻") {
			t.Errorf("%s does not mark them", name)
		}
	}
	w.browser().see("#thread", "ad‹U+200B›min‹U+E0041›")
}
