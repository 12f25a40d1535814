package mcp_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
)

func TestEightProcessesWriteOneSession(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	var calls []Pending
	for i := range 8 {
		a := w.Agent("any")
		for j := range 15 {
			calls = append(calls, a.Start("post_threads", Object{"threads": fmt.Sprintf("Finding %d of agent %d", j, i)}))
		}
	}
	for _, c := range calls {
		StartsWith(t, c.Result().Text, "Posted T")
	}
	titles := map[string]bool{}
	for _, thread := range w.Snapshot().Threads {
		titles[thread.Title] = true
	}
	if len(titles) != len(calls) {
		t.Fatalf("the file has %d of %d threads", len(titles), len(calls))
	}
}

// full is the world where no file can grow past 512 bytes, as on a full disk.
func full(w *World) *World {
	f := *w
	f.Ulimit = "-f 1"
	return &f
}

func TestAFullDiskChangesNothingAndFeedbackStillArrives(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	first := w.Agent("claude-code")
	first.PostFile("brainstorm.json")
	first.Kill()
	w.Run("reply", "T2", "--choose", "Looks right")
	before := ReadFile(t, w.SessionFile())

	out, err := full(w).Command("reply", "T1", "--text", "words").CombinedOutput()
	if err == nil {
		t.Fatal("the reply was reported as sent")
	}
	Contains(t, string(out), "Nothing was saved")

	a := full(w).Agent("claude-code")
	Contains(t, a.Refused("post_threads", OneFinding), "[User replied 'Looks right' via cli]", "Nothing was saved")
	Contains(t, a.Call("wait_for_feedback", `{}`), "(repeat)")
	Contains(t, a.Call("wait_for_feedback", `{"timeout_seconds":0.1}`), "No answer yet")
	if ReadFile(t, w.SessionFile()) != before {
		t.Fatal("the file changed")
	}
	if stray, _ := filepath.Glob(filepath.Join(w.Home, "*", "*.tmp")); len(stray) > 0 {
		t.Fatalf("left %v", stray)
	}
}

func TestAHomeThatCannotBeWrittenIsAnErrorResult(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	w.Write(w.Home, "a file where the directory should be")
	a := w.Agent("any")
	Contains(t, a.Refused("post_threads", OneFinding), "Nothing was saved", w.Home)
	Contains(t, a.Call("manage_session", `{"action":"list"}`), "no sessions")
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
			w, a := Asked(t)
			path := w.SessionFile()
			spoiled := spoil(ReadFile(t, path))
			Must(t, os.WriteFile(path, []byte(spoiled), 0o600))

			Contains(t, a.Refused("post_threads", `{"threads":"More"}`), path)
			Contains(t, w.Agent("any").Refused("read_threads", `{}`), path)
			if out, code := w.Try("note", "hello"); code != 1 || !strings.Contains(out, path) {
				t.Fatalf("exit %d: %s", code, out)
			}
			a.Call("manage_session", `{"action":"use","name":"other"}`)
			Contains(t, a.Call("post_threads", OneFinding), "Posted T1.")
			Contains(t, w.Run("list"), path, "shop-api/other")
			if ReadFile(t, path) != spoiled {
				t.Fatal("the file was overwritten")
			}
		})
	}
}
