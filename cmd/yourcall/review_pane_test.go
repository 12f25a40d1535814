package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// reviewer is a person at a pane of 80 by 45, with an agent that has posted nothing yet.
func (w *world) reviewer(env ...string) *seat {
	w.t.Helper()
	s := &seat{world: w, tm: w.terminal(80, 46), a: w.agent("claude-code")}
	return s.open(env...)
}

// heard waits for what the agent gets next, and confirms it.
func (s *seat) heard() string {
	s.t.Helper()
	got := s.feedback()
	s.a.call("wait_for_feedback", object{"timeout_seconds": 0, "ack": receipt(s.t, got)})
	return got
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
	w := newWorld(t)
	w.put("docs/plan.md", ordersPlan)
	w.write(filepath.Join(w.userDir, "editor"), `sed 's/reads/reads, behind a flag/' "$1" > "$1.new" && mv "$1.new" "$1"`)
	s := w.reviewer("EDITOR=sh " + filepath.Join(w.userDir, "editor"))
	s.a.call("post_threads", `{"threads":[{"title":"The plan","file":"docs/plan.md"}]}`)
	s.see("We move the orders to a table of their own.", "1 Approve")
	s.keys("c").see("c comment", "f jump")
	s.keys("/backfill", "Enter", "c", "That locks the table.", "Enter", "jj", "r", "C-o").see("reads, behind a flag")
	s.keys("Enter", "jjx2").see("Request changes, with 3 comments")
	contains(t, s.keys("s").heard(),
		"T1 C1 docs/plan.md:9\n| - Backfill in one transaction.\n> That locks the table.\n",
		"[User suggested via terminal] #3 T1 C2 docs/plan.md:10\n| - Switch the reads.\n> - Switch the reads, behind a flag.\n",
		"[User struck via terminal] #4 T1 C3 docs/plan.md:11\n")

	w.put("docs/plan.md", "Draft two.\n\n"+strings.Replace(ordersPlan, "one transaction", "batches", 1))
	s.a.call("update_threads", `{"threads":[{"id":"T1","message":"Revised as you asked.","comments":[{"id":"C2","reply":"We have no flags."}]}]}`)
	s.see("1 changed, 1 answered, 1 untouched", "+- Backfill in batches.", "agent: We have no flags.", "C3 strike out  untouched")
	s.keys("c").see("a dealt with")

	// A third round, while the second is being read.
	w.put("docs/plan.md", "Draft three.\n\n"+strings.Replace(ordersPlan, "one transaction", "batches", 1))
	s.a.call("post_threads", `{"threads":[{"title":"The plan","file":"docs/plan.md"}]}`)
	s.see("New version", "+Draft two.").keys("U").see("-Draft two.", "+Draft three.")
	got := s.keys("aaA2s").heard()
	contains(t, got, "T1 C3 docs/plan.md:13")
	lacks(t, got, "C1", "C2")
}

func TestPaneReviewsWhatIsUncommitted(t *testing.T) {
	w := newWorld(t)
	w.put("api/refunds.go", "package api\n\nconst limit = 3\n")
	w.put("go.sum", "old\n")
	w.commit("Start")
	w.put("api/refunds.go", "package api\n\nconst limit = 300\n")
	w.put("go.sum", "locked\n")
	w.put("new file.go", "package shop\n")
	log, editor := filepath.Join(w.userDir, "log"), filepath.Join(w.userDir, "editor")
	w.write(editor, `printf '%s|' "$@" > `+log)
	s := w.reviewer("EDITOR=sh " + editor)

	// All in one write: the keys wait for the diff.
	s.keys("R", "Enter", "]jc", "Too many.", "Enter").see("3 files", "generated", "✎ Too many.").keys("F")
	eventually(t, "the editor", func() bool { got, _ := os.ReadFile(log); return string(got) == "+3|"+w.project+"/api/refunds.go|" })
	s.see("f jump").keys("mmjx").see("2 of 3 files read")
	contains(t, s.keys("2s").heard(), "C1 api/refunds.go:3\n| const limit = 300\n> Too many.\n", "C2 new file.go:1\n")

	w.put("api/refunds.go", "package api\n\n// limit is per day.\nconst limit = 30\n")
	s.a.call("update_threads", `{"threads":[{"id":"T1","message":"Lowered."}]}`)
	s.see("+const limit = 30", "C1  changed", "new file.go  not changed", "untouched")
	contains(t, w.run("show", "T1"), "+locked", "now: ", "Too many.")
	contains(t, s.keys("Q", "Why keep that file?", "Enter").heard(), "> Why keep that file?\n")
}

func TestPaneTakesSevenCommentsOnRealPlans(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(os.Getenv("YOURCALL_CASES"), "plans", "*.md"))
	if len(paths) == 0 {
		t.Skip("skipped: YOURCALL_CASES names no folder of plans")
	}
	labelled := regexp.MustCompile(`(?m)^([a-zA-Z]) *(\d+)  \S`)
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			w, lines := newWorld(t), strings.Split(readFile(t, path), "\n")
			w.put("plan.md", strings.Join(lines, "\n"))
			s := w.reviewer()
			s.a.call("post_threads", `{"threads":[{"title":"The plan","file":"plan.md"}]}`)
			s.see("1 Approve").keys("c").see("x strike")
			var numbers []int
			for i := range 7 {
				rows := labelled.FindAllStringSubmatch(s.tm.see(s.keys("f").pane, "the letter beside"), -1)
				row := rows[len(rows)*(i+1)/9]
				number, _ := strconv.Atoi(row[2])
				numbers = append(numbers, number)
				words := fmt.Sprint("Remark ", i)
				s.keys(row[1], words, "Enter").see("✎ "+words, "x strike").keys("Space")
			}
			got := s.keys("2s").heard()
			for i, n := range slices.Sorted(slices.Values(numbers)) {
				quoted := fmt.Sprintf(`C%d plan.md:%d(-\d+)?\n\| %s\n`, i+1, n, regexp.QuoteMeta(strings.TrimRight(lines[n-1], "\r")))
				if !regexp.MustCompile(quoted).MatchString(got) {
					t.Errorf("want %s in:\n%s", quoted, got)
				}
			}

			lines[numbers[0]-1] += " (revised)"
			w.put("plan.md", "A new start.\n\n"+strings.Join(lines, "\n"))
			s.a.call("update_threads", `{"threads":[{"id":"T1","message":"Revised."}]}`)
			s.see("1 changed, 6 untouched", "+A new start.").keys("caaaaaaa").see("the last one to check")
		})
	}
}
