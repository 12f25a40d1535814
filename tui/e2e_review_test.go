package tui_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
)

// reviewer is a person at a pane of 80 by 45, with an agent that has posted nothing yet.
func reviewer(w *World, env ...string) *Seat {
	w.T.Helper()
	s := &Seat{World: w, Tm: w.Terminal(80, 46), A: w.Agent("claude-code")}
	return s.Open(env...)
}

const ordersPlan = `# Move orders

We move the orders
to a table of their own.

## Steps

- Add the table.
- Backfill in one transaction.
- Switch the reads.
- Drop the old column.
`

func TestPaneTakesAPlanThroughTwoRounds(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	w.Put("docs/plan.md", ordersPlan)
	w.Write(filepath.Join(w.UserDir, "editor"), `sed 's/reads/reads, behind a flag/' "$1" > "$1.new" && mv "$1.new" "$1"`)
	s := reviewer(w, "EDITOR=sh "+filepath.Join(w.UserDir, "editor"))
	s.A.Call("post_threads", `{"threads":[{"title":"The plan","file":"docs/plan.md"}]}`)
	s.See("We move the orders to a table of their own.", "1 Approve")
	s.Keys("c").See("c comment", "f jump")
	s.Keys("/backfill", "Enter", "c", "That locks the table.", "Enter", "j", "r", "C-o").See("reads, behind a flag")
	s.Keys("Enter", "jx2").See("Request changes, with 3 comments")
	Contains(t, s.Keys("s").Heard(),
		"T1 C1 docs/plan.md:9\n| - Backfill in one transaction.\n> That locks the table.\n",
		"[User suggested via terminal] #3 T1 C2 docs/plan.md:10\n| - Switch the reads.\n> - Switch the reads, behind a flag.\n",
		"[User struck via terminal] #4 T1 C3 docs/plan.md:11\n")

	w.Put("docs/plan.md", "Draft two.\n\n"+strings.Replace(ordersPlan, "one transaction", "batches", 1))
	s.A.Call("update_threads", `{"threads":[{"id":"T1","message":"Revised as you asked.","comments":[{"id":"C2","reply":"We have no flags."}]}]}`)
	s.See("1 changed, 1 answered, 1 untouched", "+- Backfill in batches.", "agent: We have no flags.", "C3 strike out  untouched")
	s.Keys("c").See("a accept")

	// A third round, while the second is being read.
	w.Put("docs/plan.md", "Draft three.\n\n"+strings.Replace(ordersPlan, "one transaction", "batches", 1))
	s.A.Call("post_threads", `{"threads":[{"title":"The plan","file":"docs/plan.md"}]}`)
	s.See("New version", "+Draft two.").Keys("U").See("-Draft two.", "+Draft three.")
	got := s.Keys("aaA2s").Heard()
	Contains(t, got, "T1 C3 docs/plan.md:13")
	Lacks(t, got, "C1", "C2")
}

func TestPaneReviewsWhatIsUncommitted(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	w.Put("api/refunds.go", "package api\n\nconst limit = 3\n")
	w.Put("go.sum", "old\n")
	w.Commit("Start")
	w.Put("api/refunds.go", "package api\n\nconst limit = 300\n")
	w.Put("go.sum", "locked\n")
	w.Put("new file.go", "package shop\n")
	log, editor := filepath.Join(w.UserDir, "log"), filepath.Join(w.UserDir, "editor")
	w.Write(editor, `printf '%s|' "$@" > `+log)
	s := reviewer(w, "EDITOR=sh "+editor)

	// All in one write: the keys wait for the diff.
	s.Keys("R", "Enter", "]jc", "Too many.", "Enter").See("3 files", "generated", "✎ Too many.").Keys("F")
	Eventually(t, "the editor", func() bool { got, _ := os.ReadFile(log); return string(got) == "+3|"+w.Project+"/api/refunds.go|" })
	s.See("f jump").Keys("mmjx").See("2 read")
	Contains(t, s.Keys("2s").Heard(), "C1 api/refunds.go:3\n| const limit = 300\n> Too many.\n", "C2 new file.go:1\n")

	w.Put("api/refunds.go", "package api\n\n// limit is per day.\nconst limit = 30\n")
	s.A.Call("update_threads", `{"threads":[{"id":"T1","message":"Lowered."}]}`)
	s.See("+const limit = 30", "C1  changed", "new file.go  not changed", "untouched")
	Contains(t, w.Run("show", "T1"), "+locked", "now: ", "Too many.")
	Contains(t, s.Keys("Q", "Why keep that file?", "Enter", "s").Heard(), "> Why keep that file?\n")
}

func TestPaneTakesSevenCommentsOnRealPlans(t *testing.T) {
	t.Parallel()
	paths, _ := filepath.Glob(filepath.Join(os.Getenv("YOURCALL_CASES"), "plans", "*.md"))
	if len(paths) == 0 {
		t.Skip("skipped: YOURCALL_CASES names no folder of plans")
	}
	labelled := regexp.MustCompile(`(?m)^([a-zA-Z]) *(\d+)  \S`)
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			w, lines := NewWorld(t), strings.Split(ReadFile(t, path), "\n")
			w.Put("plan.md", strings.Join(lines, "\n"))
			s := reviewer(w)
			s.A.Call("post_threads", `{"threads":[{"title":"The plan","file":"plan.md"}]}`)
			s.See("1 Approve").Keys("c").See("x strike")
			var numbers []int
			for i := range 7 {
				rows := labelled.FindAllStringSubmatch(s.Tm.See(s.Keys("f").Pane, "the letter beside"), -1)
				row := rows[len(rows)*(i+1)/9]
				number, _ := strconv.Atoi(row[2])
				numbers = append(numbers, number)
				words := fmt.Sprint("Remark ", i)
				s.Keys(row[1], words, "Enter").See("✎ "+words, "x strike").Keys("Space")
			}
			got := s.Keys("2s").Heard()
			for i, n := range slices.Sorted(slices.Values(numbers)) {
				quoted := fmt.Sprintf(`C%d plan.md:%d(-\d+)?\n\| %s\n`, i+1, n, regexp.QuoteMeta(strings.TrimRight(lines[n-1], "\r")))
				if !regexp.MustCompile(quoted).MatchString(got) {
					t.Errorf("want %s in:\n%s", quoted, got)
				}
			}

			lines[numbers[0]-1] += " (revised)"
			w.Put("plan.md", "A new start.\n\n"+strings.Join(lines, "\n"))
			s.A.Call("update_threads", `{"threads":[{"id":"T1","message":"Revised."}]}`)
			s.See("1 changed, 6 untouched", "+A new start.").Keys("caaaaaaa").See("the last one to check")
		})
	}
}

func TestThePaneSaysThatTheFilesHaveChanged(t *testing.T) {
	w := HarmlessChange(t)
	s := reviewer(w)
	s.A.Call("post_threads", PostUncommitted)
	s.See("+harmless")
	Eventually(t, "the round to count as shown", func() bool { return w.Snapshot().Drafts.Shown("T1") == 1 })
	s.Keys("c")
	w.MakeHarmful()
	s.See("a.sql has changed since this round. U takes a new round", "+harmless")
	s.Keys("U").See("round 2", "-harmless", "+DROP TABLE users")
}
