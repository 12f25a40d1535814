package typist

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/yourcall-mcp/yourcall/cmd/harness"
)

// step is one of the manual's sequences.
type step struct {
	// row is the first cell of its row in docs/answering.md, and keys are its second, with words for "the words".
	row, keys string
	// before gets the view ready.
	before func(*player)
	// heard is in the agent's next result, staged among the drafts, and shown on the screen.
	heard, staged, shown string
	paneOnly             bool
}

// story is steps that follow each other in one session.
type story struct {
	post  func(*harness.World) []harness.Object
	steps []step
}

type player struct {
	*harness.World
	View
	agent *harness.Agent
}

func presses(keys string) func(*player) { return func(p *player) { p.Press(keys) } }

// hears waits until the agent has been told something.
func (p *player) hears(want string) {
	p.T.Helper()
	got := ""
	harness.Eventually(p.T, "the agent to hear "+want, func() bool {
		if len(p.Snapshot().Feedback) > 0 {
			got += p.agent.Heard(p.T)
		}
		return strings.Contains(got, want)
	})
}

func stories() map[string]story {
	finding := harness.Finding
	finished := func(p *player) {
		p.agent.Call("update_threads", `{"threads":[{"id":"T1","progress":"done"},{"id":"T2","progress":"done"},{"id":"T3","progress":"done"}]}`)
		p.See(map[bool]string{true: "READY TO CHECK 3", false: "3 to check"}[p.Pane])
		p.Press("Gg")
	}
	revised := func(p *player) {
		p.agent.Call("update_threads", `{"threads":{"id":"T1","message":"Nothing is changed."}}`)
		p.See("2 untouched")
		p.Press("\x1b")
		time.Sleep(1100 * time.Millisecond) // A key within a second of a change is held.
	}
	answered := func(p *player) {
		p.agent.Call("update_threads", `{"threads":{"id":"T1","comments":[{"id":"C1","reply":"So it is."}]}}`)
		p.See("So it is.")
	}
	return map[string]story{
		"findings": {func(*harness.World) []harness.Object {
			return []harness.Object{finding("One", "high"), finding("Two", "high"), finding("Three", "low"), finding("Four", "high")}
		}, []step{
			{row: "choose, and say why", keys: "2Eok\r", staged: `T1 [Later] "ok"`},
			{row: "answer, and make it a [standing decision](team.md#standing-decisions)", keys: "1Sdb\r", staged: "T2 [Fix]"},
			{row: "skip every low one and fix the rest", keys: "/low\rA3\x1bA1s", heard: "#3 T3 Three\n[User replied 'Fix'", shown: "Saved as decision D1."},
			{row: "change a choice that you have sent", before: presses("g"), keys: "3s", heard: "(a correction: this replaces 'Later' in T1)"},
			{row: "resolve a finished fix, and go to the next", before: finished, keys: "r", staged: `T1 [] "" resolved`},
			{row: "resolve all that the agent has finished", keys: "/is:done\rArs", heard: "T3 Three"},
		}},
		"designs": {func(*harness.World) []harness.Object {
			ranked := design("Which first?")
			ranked["multi"] = true
			return []harness.Object{design("Which queue?"), ranked, finding("Three"), finding("Four"), finding("Five")}
		}, []step{
			{row: "rule an option out", keys: "x2ok\r", heard: "[User eliminated 'Outbox'"},
			{row: "add an option of your own, and choose it", keys: "aMy\r4", staged: "T1 [My]"},
			{row: "rank the options of a thread that takes several", keys: "31", staged: "T2 [T2.3 T2.1]"},
			{row: "ask the agent something", keys: "Qok?\rs", heard: "> ok?", staged: "T1 [My]"},
			{row: "send all but the first", keys: "s-s", heard: "[User selected 'Cron'", staged: "T1 [My]"},
			{row: "send only the first", before: func(p *player) { p.See("Kept back") }, keys: "s>", heard: "[User selected 'My'"},
			{row: "answer thirty findings", before: func(p *player) { p.See("Sent 1 answer") }, keys: "123s", heard: "[User replied 'Skip'"},
		}},
		"reviews": {func(w *harness.World) []harness.Object {
			w.Put("p.md", "- one\n- two\n- three\n- four\n- five\n")
			w.Put("b", "old\n")
			w.Put("c", "another file\n")
			w.Commit("Start")
			w.Put("b", "new\n")
			w.Write(filepath.Join(w.UserDir, "edit"), "echo '- better' >\"$1\"\n")
			w.Env = append(w.Env, "VISUAL=sh "+filepath.Join(w.UserDir, "edit"))
			return []harness.Object{{"title": "The plan", "file": "p.md"}}
		}, []step{
			{row: "strike out three items", before: presses("c"), keys: "vjjx", staged: `T1 [] ""  1`},
			{row: "comment on any line on screen", keys: "ffok\r", staged: `T1 [] ""  2`, paneOnly: true},
			{row: "send the comments, and ask for changes", keys: "2s", heard: "p.md:1-3"},
			{row: "check the [next round](review.md#rounds)", before: revised, keys: "caA", staged: `T1 [] ""  1`, paneOnly: true},
			{row: "rewrite a line in your editor", before: presses("G"), keys: "r\x0f", shown: "- better", paneOnly: true},
			{row: "review what is uncommitted", before: presses("\r"), keys: "R\r]m", shown: "✓ read", paneOnly: true},
			{row: "review a file, or other changes", keys: "Rc\r", shown: "another file"},
		}},
		"a diff": {func(w *harness.World) []harness.Object {
			w.Put("a/b", "old\n")
			w.Put("c", "old\n")
			w.Commit("Start")
			w.Put("a/b", "new\n")
			w.Put("c", "new\n")
			return []harness.Object{{"title": "The change", "diff": "uncommitted"}}
		}, []step{
			{row: "comment on a whole file", before: presses("}"), keys: "cok\r", shown: "the whole file", paneOnly: true},
			{row: "have a hunk put back as it was", before: presses("]"), keys: "Bcok\r", staged: `T1 [] ""  2`, paneOnly: true},
			{row: "ask about a line, and read on", before: presses("]"), keys: "Qok\rs", heard: "C1 c:1 (old)", paneOnly: true},
			{row: "reply to what the agent said at a comment", before: answered, keys: "\tcno\r", shown: "you: no", paneOnly: true},
			{row: "review [some paths only](review.md#some-paths-only)", keys: "R-- a\r", shown: "1 changed file outside", paneOnly: true},
		}},
	}
}

// Manual presses every sequence in the tables of docs/answering.md, with each of several gaps between its keys.
func Manual(t *testing.T, open Open) {
	requireEveryRow(t)
	all := together{t: t}
	defer all.Wait()
	for name, s := range stories() {
		for _, gap := range []time.Duration{0, 100 * time.Millisecond, 300 * time.Millisecond, time.Second} {
			all.run(fmt.Sprint(name, "/", gap), func(w *harness.World) {
				p := &player{World: w, agent: w.Agent("claude-code")}
				p.agent.Call("post_threads", harness.Object{"threads": s.post(w)})
				p.View = open(w)
				for _, st := range s.steps {
					if p.Pane || !st.paneOnly {
						p.take(st, gap)
					}
				}
			})
		}
	}
}

func (p *player) take(st step, gap time.Duration) {
	p.T.Log(st.row)
	if st.before != nil {
		st.before(p)
	}
	if gap == 0 {
		p.Press(st.keys)
	} else {
		for _, c := range st.keys {
			time.Sleep(gap)
			p.Press(string(c))
		}
	}
	if st.heard != "" {
		p.hears(st.heard)
	}
	harness.Eventually(p.T, "staged: "+st.staged, func() bool { return strings.Contains(p.StagedAnswers(), st.staged) })
	p.See(st.shown)
}

func requireEveryRow(t *testing.T) {
	manual, err := os.ReadFile("../docs/answering.md")
	harness.Must(t, err)
	rows := map[string]bool{}
	for _, s := range stories() {
		for _, st := range s.steps {
			rows[st.row] = true
		}
	}
	for _, table := range strings.Split(string(manual), "| to | press |\n|---|---|\n")[1:] {
		table, _, _ = strings.Cut(table, "\n\n")
		for line := range strings.Lines(table) {
			row, _, _ := strings.Cut(strings.TrimPrefix(line, "| "), " | ")
			if !rows[row] {
				t.Errorf("no step presses the keys to %s", row)
			}
			delete(rows, row)
		}
	}
	for row := range rows {
		t.Errorf("the manual has no keys to %s", row)
	}
}
