package main

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/web"
)

// recordGeneration makes the running mirror pass for one of another version.
func (w *world) recordGeneration(generation int) {
	w.t.Helper()
	path := state.NewStore(w.home).Paths().Mirror()
	var record map[string]any
	must(w.t, json.Unmarshal([]byte(readFile(w.t, path)), &record))
	record["build"] = map[string]int{"generation": generation}
	data, err := json.Marshal(record)
	must(w.t, err)
	w.write(path, string(data))
}

// mirrorAt requires that a mirror answers, and returns its address.
func (w *world) mirrorAt() web.Address {
	w.t.Helper()
	at, answers := web.Running(state.NewStore(w.home))
	if !answers {
		w.t.Fatal("no mirror answers")
	}
	return at
}

func (w *world) keepsMirror(pid int, after string) {
	w.t.Helper()
	w.mirrorAt()
	if w.mirrorPID() != pid {
		w.t.Fatalf("the mirror was replaced after %s", after)
	}
}

func TestAnOlderMirrorIsReplacedAtItsAddress(t *testing.T) {
	for name, needMirror := range map[string]func(w *world){
		"by open":            func(w *world) { w.run("open", "--print") },
		"by an agent's call": func(w *world) { w.agent("any").poll() },
		"under another port setting": func(w *world) {
			w.env = append(w.env, "YOURCALL_PORT=7298")
			w.run("open", "--print")
		},
		"by a post, long after its last use": func(w *world) {
			must(w.t, os.Remove(state.NewStore(w.home).Paths().MirrorUsed()))
			w.agent("any").call("post_threads", oneFinding)
		},
	} {
		t.Run(name, func(t *testing.T) { // Not parallel: another test could take the port between two mirrors.
			w := newWorld(t)
			w.mirrorOnDemand()
			w.run("open", "--print")
			at, old := w.mirrorAt(), w.mirrorPID()
			w.recordGeneration(0)

			needMirror(w)
			if now := w.mirrorAt(); now != at {
				t.Fatalf("the mirror moved from %v to %v", at, now)
			}
			eventually(t, "the older mirror to end", func() bool { return !running(old) })
			pid := w.mirrorPID()
			w.run("open", "--print")
			w.keepsMirror(pid, "a second need")
		})
	}
}

func TestANewerMirrorIsLeftRunning(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.mirrorOnDemand()
	w.run("open", "--print")
	pid := w.mirrorPID()
	w.recordGeneration(1 << 20)

	w.run("open", "--print")
	w.agent("any").call("post_threads", oneFinding)
	out, _ := w.try("web")
	contains(t, out, "running already")
	w.keepsMirror(pid, "an older program ran")
}

func TestATabMovesToTheNewMirrorWithItsText(t *testing.T) {
	w := newWorld(t) // Not parallel, for the same reason.
	w.mirrorOnDemand()
	w.agent("claude-code").call("post_threads", oneFinding)
	b := w.browser("T1")
	at, oldPID := w.mirrorAt(), w.mirrorPID()

	// The page's requests fail until its mirror goes, so that the text is in the tab alone at that moment.
	// The page then passes for one of an older version, which has to be loaded again.
	b.eval(`(real => {
		window.fetch = () => Promise.reject(new TypeError("offline"));
		new MutationObserver(() => {
			if (document.body.dataset.live !== "off") return;
			window.fetch = real;
			document.body.dataset.version = "older";
		}).observe(document.body, {attributeFilter: ["data-live"]});
	})(fetch)`)
	const field, words = "#reply", "Typed across the upgrade"
	b.keys("e")
	b.keys(words)
	b.holds(field, words)

	w.recordGeneration(0)
	w.agent("codex").poll()
	if now := w.mirrorAt(); now != at || w.mirrorPID() == oldPID {
		t.Fatalf("the mirror was %d at %v, and is %d at %v", oldPID, at, w.mirrorPID(), now)
	}
	b.until(`performance.getEntriesByType("navigation")[0].type === "reload"`)
	b.untilLive()
	b.holds(field, words)
	eventually(t, "the text to be saved", func() bool { return strings.Contains(w.run("show", "T1"), words) })
}
