package tui

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/yourcall-mcp/yourcall/state"
)

func (d *fixture) git(args ...string) *fixture {
	d.t.Helper()
	cmd := exec.Command("git", append([]string{"-c", "user.name=a", "-c", "user.email=a@example.com"}, args...)...)
	cmd.Dir, cmd.Env = d.Session.Project, append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull)
	if out, err := cmd.CombinedOutput(); err != nil {
		d.t.Fatalf("git %v: %v\n%s", args, err, out)
	}
	return d
}

func numberedCode(lines int) string {
	var b strings.Builder
	for n := range lines {
		fmt.Fprintf(&b, "var v%d = %d\n", n+1, n+1)
	}
	return b.String()
}

// changedProject has an edit in two places, a lock file, a new file and a binary, none of them committed.
func changedProject(t *testing.T) *fixture {
	d := newFixture(t).resize(80, 60).file("a.go", numberedCode(100)).file("go.sum", "old\n")
	d.git("init", "-q").git("add", ".").git("commit", "-qm", "Start")
	edited := strings.NewReplacer("v20 = 20", "v20 = 21", "var v70 = 70\n", "").Replace(numberedCode(100))
	return d.file("a.go", edited).file("go.sum", "locked\n").file("new.go", "package a\n").file("logo.png", "\x00")
}

func TestRReviewsWhatIsUncommitted(t *testing.T) {
	d := changedProject(t).keys("R<enter>")
	d.sees("Uncommitted changes", "a.go      +1 −2", "logo.png  new, binary, 1 B", "▸ go.sum  +1 −1  generated", "⋯ 16 lines")
	d.sees(" 20    -var v20 = 20", "    20 +var v20 = 21").seesNo("locked").seesNo("v30 ")
	d.keys("]+").sees("v30 ").cursorOn("-var v20").keys("-").seesNo("v30 ")
	d.keys("/locked<enter>").cursorOn("+locked")
}

func TestRTakesAPathOrChangesAndKeepsWhatItCannotRead(t *testing.T) {
	d := changedProject(t).keys("Rnew.og<enter>").sees("The project has no file new.og", "┃ new.og")
	d.keys("<backspace><backspace>go<enter>").sees("1 │ package a").keys("cx").comments("new.go:1 strike")
	d.keys("Rstaged<enter>").sees("nothing to review").keys("<ctrl+u>HEAD<enter>").sees("+var v1 = 1")
}

func TestQAsksTheAgent(t *testing.T) {
	newFixture(t).keys("QWhy SQLite?<enter>").sees("SEND", "Why SQLite?").told("").keys("s").told("T1 asked Why SQLite?").sees("your question, as T1.", "WAITING ON AGENT")
}

func TestKeysInADiff(t *testing.T) {
	for keys, want := range map[string]string{
		"]cOld<enter>":         "a.go:20 (old) Old",
		"]jcNew<enter>":        "a.go:20 New",
		"]JJcBoth<enter>":      "a.go:20-21 and 20-21 (old) Both",
		"]]kJJcGone<enter>":    "a.go:69-71 (old) Gone",
		"]x":                   "",
		"]jr0<enter>":          "a.go:20 suggest var v20 = 210",
		"}}}}cWhole<enter>":    "new.go Whole",
		"cjjj<enter>jx":        "new.go:1 strike",
		"]]jJJJJJJJJx":         "a.go:70-72 strike",
		"]+/v30<enter>x-<tab>": "a.go:30 strike",
	} {
		t.Run(keys, func(t *testing.T) { changedProject(t).keys("R<enter>").keys(keys).comments(want) })
	}
}

func TestAFileCountsAsReadUntilItChanges(t *testing.T) {
	d := changedProject(t).agentDoes(state.Post{Title: "Mine", Diff: "uncommitted"}).rest()
	d.keys("]jcWhy?<enter>m").cursorOn("go.sum").sees("file 2 of 4 · 1 read", "▸ a.go  +1 −2  ✓ read", "on: var v20 = 21").seesNo("v19")
	d.keys("mmm").sees("You have read every file.").keys("2s").hear()
	d.file("new.go", "package b\n").agentDoes(state.Update{Thread: "T1", Message: "Done."}).rest()
	d.sees("+package b", "a.go  not changed", "C1 a.go:20  untouched").keys("d").sees("3 of 4 files read")
}

func TestCodeInAReviewWrapsUntilW(t *testing.T) {
	d := reviewOf(t, "a.go", "x := 1 // "+strings.Repeat("word ", 30)+"END\n")
	d.sees("END").keys("W").seesNo("END").keys("lllllllllllll").sees("1 │ ", "END")
}

func TestShowPrintsADiffWholeWithItsComments(t *testing.T) {
	printed := changedProject(t).keys("R<enter>").keys("]jcWhy?<enter>m").printed("T1", 80)
	for _, want := range []string{"+var v20 = 21\n       ┃ ✎ Why?", "+locked", "logo.png  new, binary", "│ 1 comment in the text\n"} {
		if !strings.Contains(printed, want) {
			t.Errorf("want %q in:\n%s", want, printed)
		}
	}
}

func TestFOpensNoFileThatIsGone(t *testing.T) {
	d := reviewOf(t, "plan.md", smallPlan)
	check(t, os.Remove(filepath.Join(d.Session.Project, "plan.md")))
	d.keys("cF").sees("! plan.md is no longer there.")
}

// commit makes a commit that changes a.go from one text to another, and returns its hash. The work tree is left alone.
func (d *fixture) commit(from, to string) string {
	d.t.Helper()
	d.git("init", "-q")
	cmd := exec.Command("git", "fast-import", "--quiet", "--force", "--date-format=now")
	var stream string
	for i, text := range []string{from, to} {
		stream += fmt.Sprintf("commit refs/heads/fix\nmark :%d\ncommitter a <a@example.com> now\ndata 0\nM 100644 inline a.go\ndata %d\n%s\n", i+1, len(text), text)
	}
	cmd.Dir, cmd.Stdin = d.Session.Project, strings.NewReader(stream+"get-mark :2\n")
	hash, err := cmd.Output()
	check(d.t, err)
	return strings.TrimSpace(string(hash))
}

func TestCodeShowsAtOnceAndThenGetsItsColours(t *testing.T) {
	// Lines are coloured 500 at a time, within an allowance of time. The last three fit that on the busiest machine.
	d := reviewOf(t, "a.go", numberedCode(5003))
	colours := func() int { return strings.Count(strings.Split(d.View().Content, "\n")[d.rowOf("v5002 ")], "\x1b[") }
	d.keys("c").burst("G").sees("var v5003 = 5003")
	plain := colours()
	d.rest()
	equal(t, colours() > plain, true)
}
