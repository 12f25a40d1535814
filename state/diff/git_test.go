package diff

import (
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

// repository returns functions that run git in a new repository, and write files there.
func repository(t *testing.T) (git func(args ...string) string, write func(files map[string]string)) {
	if _, err := exec.LookPath("git"); err != nil && os.Getenv("CI") == "" {
		t.Skip("git is not installed")
	}
	dir := t.TempDir()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	git = func(args ...string) string {
		t.Helper()
		cmd := exec.Command("git", append([]string{"-c", "user.name=a", "-c", "user.email=a@example.com"}, args...)...)
		cmd.Dir = dir
		cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + dir, "GIT_CONFIG_NOSYSTEM=1"}
		out, err := cmd.Output()
		must(err)
		return string(out)
	}
	write = func(files map[string]string) {
		for name, text := range files {
			must(os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700))
			must(os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
		}
	}
	git("init")
	return git, write
}

func TestWhatGitPrints(t *testing.T) {
	git, write := repository(t)
	write(map[string]string{
		"a b/x b/y.sql": "-- one\r\ntwo", "gone": "bye\n", "old name": strings.Repeat("moved\n", 9),
		"run me": "#!/bin/sh\n", "source": strings.Repeat("copied\n", 9),
	})
	git("add", ".")
	git("commit", "-m", "First")
	git("rm", "gone")
	git("mv", "old name", "new\t\"é\"")
	write(map[string]string{
		"a b/x b/y.sql": "++ one\r\ntwo", "copy": strings.Repeat("copied\n", 9), "empty b/é": "", "pic and\n.png": "\x00\x01",
	})
	git("add", ".")
	git("update-index", "--chmod=+x", "run me")
	git("update-index", "--add", "--cacheinfo", "160000,"+strings.TrimSpace(git("rev-parse", "HEAD"))+",sub")
	git("commit", "-m", "Second\n\n- a list\n+ of reasons")

	const plain = ordinaryMode
	want := []File{
		{OldPath: "a b/x b/y.sql", NewPath: "a b/x b/y.sql", OldMode: plain, NewMode: plain, Added: 1, Removed: 1},
		{OldPath: "source", NewPath: "copy", Status: Copied},
		{NewPath: "empty b/é", Status: Created, NewMode: plain},
		{OldPath: "gone", Status: Deleted, OldMode: plain, Removed: 1},
		{OldPath: "old name", NewPath: "new\t\"é\"", Status: Renamed},
		{NewPath: "pic and\n.png", Status: Created, NewMode: plain, Binary: true},
		{OldPath: "run me", NewPath: "run me", OldMode: plain, NewMode: "100755"},
		{NewPath: "sub", Status: Created, NewMode: submoduleMode, Added: 1},
	}
	wantTitles := []string{
		"a b/x b/y.sql: ", "source → copy: copied", "empty b/é: new", "gone: deleted", `old name → "new\t\"é\"": renamed`,
		`"pic and\n.png": new, binary`, "run me: mode 100644 → 100755", "sub: new, submodule",
	}
	for _, command := range []string{
		"show", "show -U0", "show --binary", "show --no-prefix", "show --stat -p", "-c core.quotePath=false show",
		"format-patch -1 --stdout --no-signature",
	} {
		d := Parse(git(append(strings.Fields(command), "--find-copies-harder")...))
		if got := described(d); !reflect.DeepEqual(got, want) {
			t.Fatalf("git %s:\n got %+v\nwant %+v", command, got, want)
		}
		for i, f := range d.Files {
			if got := f.Title() + ": " + f.Remark(); got != wantTitles[i] {
				t.Errorf("git %s: got %q, want %q", command, got, wantTitles[i])
			}
		}
		for l := range d.Lines() {
			if l.Kind == Added && l.New != 1 || l.Kind == Removed && l.Old != 1 {
				t.Errorf("git %s: %+v is not line 1", command, l)
			}
		}
	}
}
