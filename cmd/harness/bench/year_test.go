//go:build bench

package bench

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
	"github.com/yourcall-mcp/yourcall/state"
)

// A year of use. The 30 threads that a fresh home has too are among the 10,000.
const (
	yearProjects = 60
	yearSessions = 300
	yearThreads  = 10_000
	yearPresence = 2_000
	freshThreads = 30
)

// yearScreen is in the first screen of both a pane and an inbox that have threads.
const yearScreen = "your turn"

// useForAYear fills the home through the store. No session was ever closed, every tenth
// was left with three threads unanswered, and every tenth project's directory is gone.
func useForAYear(w *World) {
	t, store := w.T, state.NewStore(w.Home)
	var review struct {
		Replies []string `json:"quick_replies"`
		Threads []struct{ Title, Body string }
	}
	Must(t, json.Unmarshal([]byte(Sample(t, "review-30.json")), &review))
	var last state.Presence
	for i, left := 1, yearThreads-freshThreads; i < yearSessions; i++ {
		project := w.Project
		if n := i % yearProjects; n > 0 {
			project = filepath.Join(w.UserDir, "src", fmt.Sprint("project-", n))
			if n%10 != 5 {
				w.Write(filepath.Join(project, ".git", "HEAD"), "ref: refs/heads/main\n")
			}
		}
		ref, err := store.Find(project, []string{"", "billing", "search", "release", "spike"}[i/yearProjects])
		Must(t, err)
		var posts, resolves []state.Change
		var answers []state.Action
		count := left / (yearSessions - i)
		left -= count
		for n := range count {
			id, finding := state.ThreadID(fmt.Sprint("T", n+1)), review.Threads[n%len(review.Threads)]
			posts = append(posts, state.Post{Title: fmt.Sprint(finding.Title, " ", n), Body: finding.Body, QuickReplies: review.Replies})
			if i/yearProjects != i%10 || n >= 3 {
				answers = append(answers, state.Choose{Thread: id, Choices: review.Replies[:1]})
				resolves = append(resolves, state.Update{Thread: id, Status: state.Resolved, Message: "Done, with a test."})
			}
		}
		agent := store.NewAgent(ref)
		agent.Begin(fmt.Sprint("client-", i))
		_, err = agent.Apply(ref, posts...)
		Must(t, err)
		// A jotting keeps the drafts file, as the reading of a review does.
		_, err = store.Do(ref, state.Terminal, append(answers, state.Send{}, state.Jot{Key: "T1", Text: "An idea"})...)
		Must(t, err)
		for more := true; more; {
			h := agent.Collect(state.Room{Bytes: 1000, Size: func(state.Notice) int { return 1 }})
			agent.Ack(h.Receipt)
			more = h.More > 0
		}
		_, err = agent.Apply(ref, resolves...)
		Must(t, err)
		last = store.Agents()[0]
		Must(t, agent.Close())
	}
	// They are of the last week, so that no start sweeps them away.
	for i := yearSessions - 1; i < yearPresence; i++ {
		last.ID = fmt.Sprintf("aold%06d", i)
		data, err := json.Marshal(last)
		Must(t, err)
		w.Write(store.Paths().Agents(last.ID), string(data))
	}
	time.Sleep(4 * time.Second) // Until the files are old enough to be judged by their times.
}

// homes are a fresh one and a year-old one, each with the sample review and its agent.
type homes [2]*World

// twice measures in both homes by turns, and adds the row.
func (b *bench) twice(in homes, what string, times int, measure func(w *World) time.Duration) {
	var took [2]samples
	for range times {
		for i, w := range in {
			took[i].add(measure(w))
		}
	}
	ratio := took[1].median() / took[0].median()
	b.row("after a year, "+what, fmt.Sprintf("%s (%.2f times)", took[1], ratio), "a fresh home "+took[0].String(), "2 times", ratio <= 2)
}

func (b *bench) year() {
	in := homes{NewWorld(b.t), NewWorld(b.t)}
	old := in[1]
	useForAYear(old)
	var waiting *Agent
	for _, w := range in {
		waiting = w.ClaudeIn("one")
		fill(waiting, freshThreads)
	}
	threads, sessions := 0, state.NewStore(old.Home).List(true)
	for _, l := range sessions {
		threads += l.Unanswered + l.Waiting + l.Resolved
	}
	if len(sessions) != yearSessions || threads != yearThreads {
		b.t.Fatalf("the home has %d threads in %d sessions", threads, len(sessions))
	}

	status := func(w *World) time.Duration { return timed(func() { w.Run("status", "--all") }) }
	b.twice(in, "`status --all`", 40, status)
	var rebuilt samples
	for range 5 {
		Must(b.t, os.RemoveAll(filepath.Join(old.Home, "cache")))
		rebuilt.add(status(old))
	}
	b.rows = append(b.rows, fmt.Sprintf("| after a year, the one `status --all` that rebuilds the cache | %s | | | |", rebuilt))
	b.twice(in, "the server's start and first call", 40, func(w *World) time.Duration {
		var a *Agent
		defer func() { a.In.Close(); _ = a.Cmd.Wait() }()
		return timed(func() { a = w.Agent("bench"); a.Poll() })
	})
	b.twice(in, "a hook", 40, func(w *World) time.Duration {
		cmd := w.Command("hook", "--client", "claude")
		cmd.Stdin = strings.NewReader(fmt.Sprintf(`{"hook_event_name":"PostToolUse","session_id":"one","tool_name":"Bash","cwd":%q}`, w.Project))
		return timed(func() { Must(b.t, cmd.Run()) })
	})
	b.yearScreens(in, "the pane")
	b.yearScreens(in, "the inbox", "inbox")
	b.yearPages(in, "the index page", "/")
	b.yearPages(in, "the inbox's page", "/inbox")

	waiting.Start("wait_for_feedback", `{}`)
	mirror, tab := old.Mirror(), old.Browser()
	tab.Another(mirror.Origin + "/")
	tab.Another(mirror.Origin + "/inbox")
	b.yearIdle(map[string]*exec.Cmd{"server": waiting.Cmd, "pane": openScreen(old).cmd, "mirror": mirror.Cmd,
		"inbox": screenWith(old, yearScreen, "inbox").cmd})
}

// yearScreens measures the start of the view that args open, and keys in it.
func (b *bench) yearScreens(in homes, name string, args ...string) {
	b.twice(in, name+"'s start", 20, func(w *World) time.Duration {
		var s *screen
		took := timed(func() { s = screenWith(w, yearScreen, args...) })
		s.close()
		return took
	})
	screens := map[*World]*screen{}
	for _, w := range in {
		screens[w] = screenWith(w, yearScreen, args...)
		defer screens[w].close()
	}
	// Each answer is taken back, so that both homes stay as they were.
	b.twice(in, "a key in "+name, 40, func(w *World) time.Duration {
		defer screens[w].settle()
		defer screens[w].frame("u")
		return screens[w].frame("1")
	})
}

// yearPages measures a page in Chromium, from asking for it until it is live.
func (b *bench) yearPages(in homes, name, path string) {
	b.t.Run(name, func(t *testing.T) { // So that the browsers end with it.
		tabs, urls := map[*World]*Tab{}, map[*World]string{}
		for _, w := range in {
			here := *w
			here.T = t
			urls[w] = here.Mirror().Origin + path
			tabs[w] = here.Browser()
		}
		b.twice(in, name, 20, func(w *World) time.Duration {
			tabs[w].Visit(urls[w])
			// The page's own clock starts with its request.
			ms, err := strconv.ParseFloat(tabs[w].Eval(`new Promise(done => {
				const look = () => document.body.dataset.live === "on" ? requestAnimationFrame(() => done(performance.now())) : setTimeout(look)
				look()
			})`), 64)
			Must(t, err)
			return time.Duration(ms * float64(time.Millisecond))
		})
	})
}

func (b *bench) yearIdle(processes map[string]*exec.Cmd) {
	names := slices.Sorted(maps.Keys(processes))
	var cmds []*exec.Cmd
	for _, name := range names {
		cmds = append(cmds, processes[name])
	}
	for i, share := range idleShares(b.t, cmds) {
		b.idleRow("after a year, idle CPU of the "+names[i], share)
	}
}
