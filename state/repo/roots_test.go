package repo

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/yourcall-mcp/yourcall/state/internal/refusal"
)

// shop returns a directory with a project, its work trees, saved plans, and things that are none of these.
func shop(t *testing.T) string {
	t.Helper()
	outer := tree(t, map[string]string{
		"plans/saved.md": "x", "plans/.git/config": "x", "secret": "x", "shop-old/secret": "x", "pay.txt": "x",
	})
	project := filepath.Join(outer, "shop")
	must(t, os.Rename(committed(t, map[string]string{"pay.txt": "x", "api/pay.txt": "x", "api/src/a.txt": "x"}), project))
	for _, worktree := range []string{"../beside", "trees/inner", "../deleted"} {
		git(t, project, "worktree", "add", worktree)
	}
	must(t, os.RemoveAll(filepath.Join(outer, "deleted")))
	for _, name := range []string{"beside/only", "beside/both", "shop/trees/inner/both", "deleted/secret", "shop/out"} {
		write(t, filepath.Join(outer, name), "x")
	}
	for link, target := range map[string]string{
		"shop/in": "pay.txt", "shop/api/out": "../../secret", "shop/up": "..", "shop/config": ".git/config",
		"shop/loop": "loop", "plans-link": "plans",
	} {
		must(t, os.Symlink(target, filepath.Join(outer, link)))
	}
	must(t, syscall.Mkfifo(filepath.Join(project, "pipe"), 0o600))
	t.Setenv("HOME", outer)
	return outer
}

func TestFind(t *testing.T) {
	outer := shop(t)
	for _, c := range []struct{ project, dir, path, want string }{
		{"shop", "shop", "pay.txt", "shop/pay.txt"},
		{"shop", "shop", "in", "shop/pay.txt"},
		{"shop", "shop", "~/shop/pay.txt", "shop/pay.txt"},
		{"shop", "shop", outer + "/beside/pay.txt", "beside/pay.txt"},
		{"shop", "shop", "../beside/pay.txt", "beside/pay.txt"},
		{"shop", "shop", "only", "beside/only"},
		{"shop", "shop", "saved.md", "plans/saved.md"},
		{"shop", "shop/api", "pay.txt", "shop/api/pay.txt"},
		{"shop", "shop/api", "src/a.txt", "shop/api/src/a.txt"},
		{"shop", "shop/api", "api/src/a.txt", "shop/api/src/a.txt"},
		{"shop", "beside", "both", "beside/both"},
		{"shop", ".", "pay.txt", "shop/pay.txt"},
		{"beside", "beside", "../shop/pay.txt", "shop/pay.txt"},
		{"beside", "beside", "../shop/trees/inner/both", "shop/trees/inner/both"},
	} {
		roots := Roots{filepath.Join(outer, c.project), filepath.Join(outer, c.dir), []string{outer + "/plans-link"}}
		if got, err := roots.Find(c.path); got != filepath.Join(outer, c.want) {
			t.Errorf("%+v: got %q and %v", c, got, err)
		}
	}
}

func TestFindSaysWhyNot(t *testing.T) {
	outer := shop(t)
	roots := Roots{Project: outer + "/shop", Dir: outer + "/shop/api", Also: []string{outer + "/plans", ""}}
	for _, c := range []struct {
		kind  error
		words string
		paths []string
	}{
		{refusal.ErrRefused, "leads outside", []string{
			"../secret", "~/secret", "out", "up/secret", outer + "/shop-old/secret", "../deleted/secret",
		}},
		{refusal.ErrRefused, "git's own", []string{".git/config", "config", "~/plans/.git/config", "trees/inner/.git"}},
		{refusal.ErrNotFound, "is not in the project", []string{"gone", "secret", "loop", "a\x00b", "pay.txt/x"}},
		{refusal.ErrInvalid, "is a directory", []string{"api", "."}},
		{refusal.ErrInvalid, "is a pipe", []string{"pipe"}},
		{refusal.ErrInvalid, "is in 2 worktrees", []string{"both"}},
		{refusal.ErrInvalid, "is empty", []string{""}},
	} {
		for _, path := range c.paths {
			got, err := roots.Find(path)
			if got != "" || !errors.Is(err, c.kind) || !strings.Contains(err.Error(), c.words) {
				t.Errorf("%q: got %q and %v, want %q", path, got, err, c.words)
			}
		}
	}
}

func TestReadDocument(t *testing.T) {
	dir := tree(t, map[string]string{
		"crlf": "\uFEFFé\r\nb\r\n", "utf16": "\xff\xfe\xe9\x00\n\x00b\x00\n\x00", "binary": "a\x00", "latin": "caf\xe9",
		"empty": "", "blank": " \r\n\t\n", "most": strings.Repeat("x", MaxDocument), "over": strings.Repeat("x", MaxDocument+1),
	})
	must(t, syscall.Mkfifo(filepath.Join(dir, "pipe"), 0o600))
	for name, want := range map[string]string{"crlf": "é\nb\n", "utf16": "é\nb\n", "most": strings.Repeat("x", MaxDocument)} {
		if got, err := ReadDocument(filepath.Join(dir, name)); got != want {
			t.Errorf("%s: got %.20q and %v", name, got, err)
		}
	}
	for name, want := range map[string]struct {
		kind  error
		words string
	}{
		"binary": {refusal.ErrRefused, "is binary"},
		"latin":  {refusal.ErrRefused, "is not UTF-8"},
		"empty":  {refusal.ErrNotFound, "nothing to review"},
		"blank":  {refusal.ErrNotFound, "nothing to review"},
		"gone":   {refusal.ErrNotFound, "does not exist"},
		"over":   {refusal.ErrTooLarge, "over 2 MiB"},
		"pipe":   {refusal.ErrInvalid, "is a pipe"},
		".":      {refusal.ErrInvalid, "is a directory"},
	} {
		_, err := ReadDocument(filepath.Join(dir, name))
		if !errors.Is(err, want.kind) || !strings.Contains(err.Error(), want.words) {
			t.Errorf("%s: got %v, want %q", name, err, want.words)
		}
	}
}

func BenchmarkThirtyLocations(b *testing.B) {
	project := tree(b, map[string]string{"refunds_handler.go": ""})
	roots := Roots{Project: project, Dir: project}
	for b.Loop() {
		for range 30 {
			if _, err := roots.Find(ParseLocation("refunds_handler.go:41-43").Path); err != nil {
				b.Fatal(err)
			}
		}
	}
}
