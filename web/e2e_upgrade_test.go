package web_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/web"
)

// recordGeneration makes the running mirror pass for one of another version.
func recordGeneration(w *World, generation int) {
	w.T.Helper()
	path := state.NewStore(w.Home).Paths().Mirror()
	var record map[string]any
	Must(w.T, json.Unmarshal([]byte(ReadFile(w.T, path)), &record))
	record["build"] = map[string]int{"generation": generation}
	data, err := json.Marshal(record)
	Must(w.T, err)
	w.Write(path, string(data))
}

// mirrorAt requires that a mirror answers, and returns its address.
func mirrorAt(w *World) web.Address {
	w.T.Helper()
	at, answers := web.Running(state.NewStore(w.Home))
	if !answers {
		w.T.Fatal("no mirror answers")
	}
	return at
}

func keepsMirror(w *World, pid int, after string) {
	w.T.Helper()
	mirrorAt(w)
	if w.MirrorPID() != pid {
		w.T.Fatalf("the mirror was replaced after %s", after)
	}
}

func TestAnOlderMirrorIsReplacedAtItsAddress(t *testing.T) {
	t.Parallel()
	for name, needMirror := range map[string]func(w *World){
		"by open":            func(w *World) { w.Run("open", "--print") },
		"by an agent's call": func(w *World) { w.Agent("any").Poll() },
		"under another port setting": func(w *World) {
			w.Env = append(w.Env, "YOURCALL_PORT=7298")
			w.Run("open", "--print")
		},
		"by a post, long after its last use": func(w *World) {
			Must(w.T, os.Remove(state.NewStore(w.Home).Paths().MirrorUsed()))
			w.Agent("any").Call("post_threads", OneFinding)
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := NewWorld(t)
			w.ReserveMirrorPort()
			w.MirrorOnDemand()
			w.Run("open", "--print")
			at, old := mirrorAt(w), w.MirrorPID()
			recordGeneration(w, 0)

			needMirror(w)
			if now := mirrorAt(w); now != at {
				t.Fatalf("the mirror moved from %v to %v", at, now)
			}
			Eventually(t, "the older mirror to end", func() bool { return !Running(old) })
			pid := w.MirrorPID()
			w.Run("open", "--print")
			keepsMirror(w, pid, "a second need")
		})
	}
}

func TestANewerMirrorIsLeftRunning(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	w.MirrorOnDemand()
	w.Run("open", "--print")
	pid := w.MirrorPID()
	recordGeneration(w, 1<<20)

	w.Run("open", "--print")
	w.Agent("any").Call("post_threads", OneFinding)
	out, _ := w.Try("web")
	Contains(t, out, "running already")
	keepsMirror(w, pid, "an older program ran")
}

func TestATabMovesToTheNewMirrorWithItsText(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	w.ReserveMirrorPort()
	w.MirrorOnDemand()
	w.Agent("claude-code").Call("post_threads", OneFinding)
	b := w.Browser("T1")
	at, oldPID := mirrorAt(w), w.MirrorPID()

	// The page's requests fail until its mirror goes, so that the text is in the tab alone at that moment.
	// The page then passes for one of an older version, which has to be loaded again.
	b.Eval(`(real => {
		window.fetch = () => Promise.reject(new TypeError("offline"));
		new MutationObserver(() => {
			if (document.body.dataset.live !== "off") return;
			window.fetch = real;
			document.body.dataset.version = "older";
		}).observe(document.body, {attributeFilter: ["data-live"]});
	})(fetch)`)
	const field, words = "#reply", "Typed across the upgrade"
	b.Keys("e")
	b.Keys(words)
	b.Holds(field, words)

	recordGeneration(w, 0)
	w.Agent("codex").Poll()
	if now := mirrorAt(w); now != at || w.MirrorPID() == oldPID {
		t.Fatalf("the mirror was %d at %v, and is %d at %v", oldPID, at, w.MirrorPID(), now)
	}
	b.Until(`performance.getEntriesByType("navigation")[0].type === "reload"`)
	b.UntilLive()
	b.Holds(field, words)
	Eventually(t, "the text to be saved", func() bool { return strings.Contains(w.Run("show", "T1"), words) })
}
