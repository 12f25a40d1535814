package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
	"github.com/yourcall-mcp/yourcall/state"
)

func TestClosedSessionsAndArchivedThreadsAreFound(t *testing.T) {
	t.Parallel()
	w := WithResolved(t, 300)
	id := w.Ref().ID
	Contains(t, w.Run("close"), "Closed shop-api.")
	Contains(t, strings.Join(strings.Fields(w.Run("list")), " "), "RESOLVED ARCHIVED", id+" shop-api closed 0 0 300 100")
	StartsWith(t, w.Run("list", "no7x"), id+"/T7  Old finding no7x")
	Contains(t, w.Run("show", id+"/T7"), "Some detail.")

	t.Run("in the pane", func(t *testing.T) {
		w := *w
		w.T = t
		tm := w.Terminal(80, 24)
		pane := tm.Start(Binary(), "--session", "other")
		tm.See(pane, "shop-api/other")
		tm.Keys(pane, "p")
		tm.See(pane, "closed", "100 old threads")
		tm.Keys(pane, "archive", "Enter", "no7x")
		tm.See(pane, "ARCHIVE", "T7 Old finding no7x")
		tm.Keys(pane, "Enter")
		tm.See(pane, "ARCHIVED T7", "Some detail.")
	})
	t.Run("in the browser", func(t *testing.T) {
		w := *w
		w.T = t
		m := w.Mirror()
		b := w.Browser()
		b.Keys("/no7x")
		b.See("#thread", "Old finding no7x")
		b.Visit(m.Origin)
		b.Click("#closed summary")
		b.See("#closed", "shop-api", "100 archived threads")
	})

	a := w.Agent("any", "--session", "other")
	Contains(t, a.Call("manage_session", `{"action":"list"}`), "closed; 0 unanswered")
	Lacks(t, a.Call("manage_session", Object{"action": "use", "name": id}), "closed")
	Contains(t, a.Call("read_threads", `{"filter":"no7x"}`), "T7 Old finding no7x")
	w.Run("close")
	w.Run("close", "--undo")
	Lacks(t, w.Run("list"), "closed")
}

func TestThePickersTellProjectsApartAndPutTheExactNameFirst(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	for _, dir := range []string{"web", "web-backend", "shop/api", "blog/api"} {
		at := w.At(filepath.Join(filepath.Dir(w.Project), dir))
		Must(t, os.MkdirAll(at.Project, 0o700))
		at.Run("ask", "A question in "+dir)
	}
	web := w.At(filepath.Join(filepath.Dir(w.Project), "web"))
	_, err := state.NewStore(w.Home).Do(web.Ref(), state.CLI, state.Write{Text: "An unsent note"})
	Must(t, err)
	_, b := w.Browse(Finding("One"))
	b.Keys("p")
	b.See("#sessions", "shop/api", "blog/api", "1 staged")
	b.Keys("web\r")
	b.See("#thread", "A question in web")
	Lacks(t, b.Eval(`$("#thread").innerText`), "backend")

	tm := w.Terminal(100, 30)
	pane := tm.Start(Binary())
	tm.See(pane, "One")
	tm.Keys(pane, "p")
	tm.See(pane, "shop/api", "blog/api", "1 staged")
	tm.Keys(pane, "web", "Enter")
	Lacks(t, tm.See(pane, "A question in web"), "backend")
}

func TestGoneDirectoriesLeaveStatusAndArePruned(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	agents := map[string]*Agent{}
	ids := map[string]string{}
	for _, name := range []string{"left", "drafted", "waited", "there"} {
		dir := filepath.Join(w.UserDir, name)
		Must(t, os.Mkdir(dir, 0o700))
		agents[name] = w.Agent("claude-code", "--dir", dir)
		agents[name].Call("post_threads", OneFinding)
		ref, err := state.NewStore(w.Home).Find(dir, "")
		Must(t, err)
		ids[name] = ref.ID
	}
	w.Run("reply", "T1", "--session", ids["drafted"], "--text", "Half a thought", "--draft")
	for _, name := range []string{"left", "drafted", "there"} {
		agents[name].Kill()
	}
	for _, name := range []string{"left", "drafted", "waited"} {
		Must(t, os.Remove(filepath.Join(w.UserDir, name)))
	}

	status := w.Run("status", "--all")
	Contains(t, status, "3 unanswered", "drafted 1", "waited 1", "there 1")
	if line := w.Run("status", "--session", ids["left"]); line != "\n" {
		t.Fatalf("its own status is %q", line)
	}
	Contains(t, w.Run("doctor"), "The directory of "+ids["left"]+" is gone", "Something is staged in it", "An agent still waits", "yourcall prune", "No faults")

	planned := w.Run("prune")
	Contains(t, planned, "Would close 1 session", ids["left"], "(1 unanswered)", "Nothing was changed")
	if again := w.Run("prune"); again != planned {
		t.Fatalf("listing changed something:\n%s", again)
	}
	Contains(t, w.Run("prune", "--yes"), "Closed 1 session", ids["left"])
	Contains(t, w.Run("prune"), "nothing to prune")
	Contains(t, w.Run("status", "--all"), status)
	Contains(t, w.Run("show", "T1", "--session", ids["left"]), "Missing index")

	Must(t, os.Mkdir(filepath.Join(w.UserDir, "left"), 0o700)) // Its disk is mounted again.
	Contains(t, w.Run("status", "--all"), "4 unanswered")
}
