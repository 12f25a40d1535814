package state

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/yourcall-mcp/yourcall/cmd/harness/seed"
	"github.com/yourcall-mcp/yourcall/state/diff"
	"github.com/yourcall-mcp/yourcall/state/internal/gittest"
)

// entries are a tree's files: for each path, git's mode and id.
type entries map[string]string

// worker does at random what an agent does between rounds, on a branch beside a main that moves on.
type worker struct {
	gittest.Repo
	random *rand.Rand
	made   int
}

func (w *worker) line() string {
	w.made++
	return []string{"}\n", "\n", fmt.Sprintf("line %d\n", w.made), fmt.Sprintf("caf\xe9 %d\r\n", w.made), fmt.Sprintf("step(%d)\n", w.made)}[w.random.IntN(5)]
}

// Upstream edits this file at its top and the worker at its end, so that no rebase has a conflict.
const sharedFile = "a\nb\nc\nd\ne\nf\ng\nh\n"

func (w *worker) act() {
	name := fmt.Sprint("dir/file", w.random.IntN(5))
	info, _ := os.Lstat(w.Path(name))
	regular := info != nil && info.Mode().IsRegular()
	switch w.random.IntN(12) {
	case 0:
		w.Commit()
	case 1:
		w.Git("add", "--all")
	case 2:
		os.Remove(w.Path(name))
	case 3:
		_ = os.Rename(w.Path(name), w.Path(fmt.Sprint("dir/file", w.random.IntN(5))))
	case 4:
		if regular {
			w.Must(os.Chmod(w.Path(name), info.Mode()^0o100))
		}
	case 5:
		os.Remove(w.Path(name))
		w.Write(name, "\x00"+w.line())
	case 6:
		os.Remove(w.Path(name))
		_ = os.Symlink(fmt.Sprint("target", w.made), w.Path(name))
	case 7:
		w.Write("shared", content(w.Path("shared"))+fmt.Sprintln("own", w.made))
	default:
		var lines []string
		if regular {
			lines = slices.Collect(strings.Lines(content(w.Path(name))))
		}
		for range 1 + w.random.IntN(6) {
			at := w.random.IntN(len(lines) + 1)
			lines = slices.Replace(lines, at, min(len(lines), at+w.random.IntN(2)), w.line())
		}
		if !regular {
			os.Remove(w.Path(name))
		}
		w.Write(name, strings.TrimSuffix(strings.Join(lines, ""), []string{"", "", "\n"}[w.random.IntN(3)]))
	}
}

// catchUp has main move on, and takes that into the branch.
func (w *worker) catchUp() {
	w.Commit()
	w.Git("checkout", "main")
	w.made++
	w.Commit("shared", fmt.Sprintln("upstream", w.made)+content(w.Path("shared")), fmt.Sprint("theirs", w.random.IntN(2)), w.line())
	w.Git("checkout", "work")
	w.Git([][]string{{"rebase", "main"}, {"merge", "--no-edit", "main"}}[w.random.IntN(2)]...)
}

// onDisk asks git for the tree of the files on disk, and leaves the index as it is.
func (w *worker) onDisk() string {
	index := content(w.Path(".git/index"))
	w.Git("add", "--all")
	tree := w.Git("write-tree")
	w.Write(".git/index", index)
	return tree
}

func (w *worker) entries(tree string) entries {
	all := entries{}
	for line := range strings.Lines(w.Git("ls-tree", "-r", tree)) {
		field := strings.Fields(line)
		all[field[3]] = field[0] + " " + field[2]
	}
	return all
}

// applied returns what those changes turn a tree's files into. It checks each old side, and that the lines spell out both contents.
func (w *worker) applied(to entries, changes []*diff.File) entries {
	result := maps.Clone(to)
	for _, f := range changes {
		if f.OldPath != "" && to[f.OldPath] != f.OldMode+" "+f.OldID || f.OldPath == "" && to[f.NewPath] != "" {
			w.T.Fatalf("%s starts from %s %s, and not from %s", f.Title(), f.OldMode, f.OldID, to[f.OldPath])
		}
		delete(result, f.OldPath)
	}
	for _, f := range changes {
		if f.NewPath != "" {
			result[f.NewPath] = f.NewMode + " " + f.NewID
		}
		for old, id := range map[bool]string{true: f.OldID, false: f.NewID} {
			if id == "" || f.Binary {
				continue
			}
			want, _ := w.Try("cat-file", "blob", id)
			if got := spelt(f, old); got != want {
				w.T.Fatalf("a side of %s is %q, and not %q", f.Title(), got, want)
			}
		}
	}
	return result
}

func spelt(f *diff.File, old bool) (text string) {
	other := map[bool]diff.Kind{true: diff.Added, false: diff.Removed}[old]
	for _, h := range f.Hunks() {
		for i, l := range h.Lines {
			switch {
			case l.Kind == diff.NoNewline && h.Lines[i-1].Kind != other:
				text = strings.TrimSuffix(text, "\n")
			case l.Kind != diff.NoNewline && l.Kind != other:
				text += strings.ReplaceAll(l.Text, `\xE9`, "\xe9") + l.Ending
			}
		}
	}
	return text
}

// Git is the oracle here. REVIEW_CASES asks for more cases than the few that are quick.
func TestRoundsAreTheFilesThatGitSees(t *testing.T) {
	gittest.Isolate(t)
	cases, _ := strconv.Atoi(cmp.Or(os.Getenv("REVIEW_CASES"), "10"))
	for n := range cases {
		t.Run(fmt.Sprint("case ", n), func(t *testing.T) { reviewAtRandom(t, seed.Rand(n)) })
	}
}

func reviewAtRandom(t *testing.T, random *rand.Rand) {
	f, p := inRepository(t, "shared", sharedFile, "dir/file0", "one\ntwo\n", "dir/file1", "\x00", "dir/keep", "")
	p.Git("checkout", "-b", "work")
	w := &worker{Repo: p, random: random}
	post := Post{Title: "Changes", Diff: []string{"uncommitted", "branch"}[random.IntN(2)]}
	w.Write("first", "so that there is something to review\n")

	// before is the last round's tree, as it would be on the present base. Approved is the tree that an unheard approval is for.
	var before, approved string
	for step := range 6 {
		if step > 0 && random.IntN(4) == 0 {
			w.catchUp()
			before = w.onDisk()
		}
		for range random.IntN(5) {
			w.act()
		}
		if step == 0 {
			w.Git("reset", "--soft", "main") // A review of uncommitted changes would start after a commit.
		}
		now := w.onDisk()
		// What is only in the index is no part of a tree, and is named too.
		indexDiffers := w.Git("diff", "--name-only") != ""
		if approved != "" && random.IntN(2) == 0 {
			f.checkApproval(w.ownPart(approved) == w.ownPart(now), approved == now && !indexDiffers)
			approved = ""
		}
		last := f.thread("T1")
		f.play(post)
		thread, fresh := f.thread("T1"), f.process().store
		src := fresh.Texts.Source(f.ref.Project, thread, InReview)
		f.equal("the round's files", w.applied(w.entries("main"), src.Diff.Files), fmt.Sprint(w.entries(now)))
		if last != nil {
			changes := betweenRounds(fresh.Texts.Source(f.ref.Project, last, InReview), src)
			f.equal("what changed", w.applied(w.entries(before), changes), fmt.Sprint(w.entries(now)))
		}
		if approved != "" {
			f.checkApproval(w.ownPart(approved) == w.ownPart(now), approved == now && !indexDiffers)
		}
		before, approved = now, ""
		if random.IntN(2) == 0 {
			f.play(sent(choose("T1", Approve)))
			approved = now
		} else {
			f.sendAndHear(choose("T1", RequestChanges))
		}
	}
}

// ownPart is a tree without the files that only upstream writes.
func (w *worker) ownPart(tree string) string {
	own := w.entries(tree)
	maps.DeleteFunc(own, func(path, _ string) bool { return strings.HasPrefix(path, "theirs") })
	if !strings.Contains(w.Git("show", tree+":shared"), "own") {
		delete(own, "shared")
	}
	return fmt.Sprint(own)
}

// checkApproval has the agent get an approval, which may stand plain only for the same files.
func (f *fixture) checkApproval(same, mustBePlain bool) {
	f.t.Helper()
	h := f.agent.Collect(ample)
	f.agent.Ack(h.Receipt)
	n := h.Print[0]
	plain := n.ForRound+n.Differs == ""
	if n.Label != Approve || plain && !same || !plain && mustBePlain || n.ForRound != "" && h.Answers() {
		f.t.Fatalf("the files are the same: %t, and the agent got %+v", same, n)
	}
}

func TestTurnsAreTheFilesThatGitSees(t *testing.T) {
	cases, _ := strconv.Atoi(cmp.Or(os.Getenv("REVIEW_CASES"), "5"))
	for n := range cases {
		t.Run(fmt.Sprint("case ", n), func(t *testing.T) { turnsAtRandom(t, seed.Rand(n)) })
	}
}

// turnsAtRandom has the agent work under dir, while the person and upstream change other files.
func turnsAtRandom(t *testing.T, random *rand.Rand) {
	a := newTurner(t, "shared", sharedFile, "dir/file0", "one\ntwo\n", "dir/file1", "\x00", "dir/keep", "")
	upstream := a.Clone()
	w := &worker{Repo: a.Repo, random: random}
	agents := func() entries {
		all := w.entries(w.onDisk())
		maps.DeleteFunc(all, func(path, _ string) bool { return !strings.HasPrefix(path, "dir/") && path != "shared" })
		return all
	}
	pull := func() {
		upstream.Commit(fmt.Sprint("theirs", random.IntN(2)), w.line()+fmt.Sprint(w.made))
		w.Commit()
		w.Git("pull", []string{"--rebase", "--no-rebase"}[random.IntN(2)], "--no-edit", upstream.Dir)
	}
	w.act()
	accepted := agents()
	for turn := range 6 {
		w.Write(fmt.Sprint("mine", random.IntN(2)), w.line())
		if random.IntN(4) == 0 {
			pull()
		}
		before := agents()
		a.works(func() {
			for range random.IntN(6) {
				if w.act(); random.IntN(8) == 0 {
					pull()
				}
			}
		})
		var all, last []*diff.File
		if own := a.own(); own.Reviews() {
			texts := a.process().store.Texts
			all, last = texts.Source(a.Dir, own, InReview).Diff.Files, texts.LastTurn(own).Review
		}
		now := fmt.Sprint(agents())
		a.equal(fmt.Sprint("all turns up to ", turn), w.applied(accepted, all), now)
		a.equal(fmt.Sprint("turn ", turn), w.applied(before, last), now)
		if i := slices.IndexFunc(all, func(f *diff.File) bool { return f.Doubt != "" }); i >= 0 {
			t.Fatalf("%s is in doubt: %s", all[i].Path(), all[i].Doubt)
		}
		if random.IntN(3) == 0 {
			a.accept()
			accepted = agents()
		}
	}
}
