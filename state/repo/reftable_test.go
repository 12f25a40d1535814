package repo

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// table returns the start of a reftable whose one block has those records.
func table(records ...string) string {
	body := strings.Join(records, "") + "\x00\x00\x1c" + "\x00\x01"
	return "REFT\x01" + strings.Repeat("\x00", 19) + "r\x00\x00" + string([]byte{byte(28 + len(body))}) + body
}

func TestTheBranchIsInTheNewestTableThatHasHEAD(t *testing.T) {
	const onMain, onFix = "\x00\x23HEAD\x00\x0frefs/heads/main", "\x00\x23HEAD\x81\x00\x0erefs/heads/fix"
	hash := strings.Repeat("\xab", 20)
	other := "\x00\x51AUTO_MERGE\x00" + hash
	branchWith := func(newer string) string {
		return Branch(tree(t, map[string]string{
			".git/HEAD": "ref: refs/heads/.invalid\n", ".git/reftable/tables.list": "b.ref\na.ref\n",
			".git/reftable/b.ref": table(onMain), ".git/reftable/a.ref": newer,
		}))
	}
	for newer, want := range map[string]string{
		table(onFix): "fix", table(other, onFix): "fix", table(other): "main", table("\x00\x21HEAD\x00" + hash): "abababa",
		table("\x00\x10HA\x00", "\x01\x1bEAD\x00\x0erefs/heads/fix"): "fix", table(strings.Repeat("\xff", 30)): "main",
	} {
		if got := branchWith(newer); got != want {
			t.Errorf("%q gives %q, want %q", newer, got, want)
		}
	}
	whole := table(other, onFix)
	for size := range strings.Index(whole, "fix") + len("fix") {
		if got := branchWith(whole[:size]); got != "main" {
			t.Errorf("the first %d bytes give %q", size, got)
		}
	}
}

func TestAReftablesBranchIsTheOneThatGitNames(t *testing.T) {
	for _, format := range []string{"sha1", "sha256"} {
		dir := tree(t, nil)
		if exec.Command("git", "init", "--ref-format=reftable", "--object-format="+format, dir).Run() != nil {
			t.Skip("skipped: reftables need git 2.45")
		}
		linked := filepath.Join(tree(t, nil), "linked")
		for _, step := range []string{
			"checkout -b unborn", "commit --allow-empty -m a", "update-ref CHERRY_PICK_HEAD HEAD", "checkout -b fix/" + strings.Repeat("é", 100),
			"commit --allow-empty -m b", "pack-refs", "worktree add -b side " + linked, "tag v1", "checkout --detach",
		} {
			git(t, dir, strings.Fields(step)...)
			want := git(t, dir, "branch", "--show-current")
			if want == "" {
				want = git(t, dir, "rev-parse", "--short=7", "HEAD")
			}
			if got := Branch(dir); got != want {
				t.Errorf("%s, after %s: got %q, want %q", format, step, got, want)
			}
		}
		if got := Branch(linked); got != "side" {
			t.Errorf("%s: the linked work tree is on %q", format, got)
		}
	}
}
