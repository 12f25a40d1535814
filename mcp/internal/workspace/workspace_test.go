package workspace

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
	"unicode/utf16"

	"github.com/yourcall-mcp/yourcall/state"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// write takes names and texts in turn.
func write(t testing.TB, dir string, files ...string) {
	t.Helper()
	for file := range slices.Chunk(files, 2) {
		path := filepath.Join(dir, file[0])
		must(t, os.MkdirAll(filepath.Dir(path), 0o700))
		must(t, os.WriteFile(path, []byte(file[1]), 0o600))
	}
}

func open(t testing.TB, dir string, memory ...string) *Workspace {
	t.Helper()
	w, err := Open(dir, memory, []string{filepath.Join(dir, "token")}, state.NewStore(t.TempDir()).NewDirWatch())
	must(t, err)
	t.Cleanup(w.Close)
	return w
}

func listed(w *Workspace) string {
	var paths []string
	for _, d := range w.List() {
		paths = append(paths, d.Path)
	}
	return strings.Join(paths, " ")
}

func equal(t *testing.T, got any, want string) {
	t.Helper()
	if fmt.Sprint(got) != want {
		t.Errorf("got %v\nwant %s", got, want)
	}
}

func TestNothingHiddenOrOutsideIsListedReadOrFound(t *testing.T) {
	top := t.TempDir()
	dir := filepath.Join(top, ".config", "docs")
	write(t, top, "outside.md", "secret")
	write(t, dir, "a.md", "shared", ".env", "secret", ".git/config", "secret", ".gitignore", "*.key\nbuild/\n", "x.key", "secret",
		"build/out.md", "secret", "token", "secret", "logo.png", "\x89PNG\r\n\x1a\n\x00\x00 secret", "paper.pdf", "%PDF-1.4 secret",
		"late.bin", strings.Repeat("secret ", 4000)+"\x00")
	links := map[string]string{"alias.md": "a.md", "up": top, "out.md": "../../outside.md", "env.md": ".env", "key.md": "x.key", "dir": "build", "loop": "loop", "t.md": "token"}
	for name, target := range links {
		must(t, os.Symlink(target, filepath.Join(dir, name)))
	}
	must(t, syscall.Mkfifo(filepath.Join(dir, "pipe"), 0o600))
	w := open(t, dir)
	equal(t, listed(w), "a.md alias.md")
	equal(t, w.Search("secret"), "[]")
	for _, name := range []string{
		"../../outside.md", filepath.Join(top, "outside.md"), "/a.md", "up/outside.md", "out.md", ".env", "env.md", "key.md", "x.key", "dir/out.md",
		"build/../.env", ".git/config", "token", "t.md", "logo.png", "pipe", "loop", ".", "", "a.md\x00", `..\..\outside.md`,
	} {
		if text, err := w.Read(name); err == nil {
			t.Errorf("read %q: %q", name, text)
		}
	}
	for _, name := range []string{"a.md", "./a.md", "alias.md"} {
		text, err := w.Read(name)
		equal(t, []any{text, err}, "[shared <nil>]")
	}
	// An index that has not caught up must not follow a link that took a document's place.
	d := w.current().find("a.md")
	must(t, os.Remove(filepath.Join(dir, "a.md")))
	must(t, os.Symlink(".env", filepath.Join(dir, "a.md")))
	if text, err := d.read(); err == nil {
		t.Errorf("read %q", text)
	}
}

func TestIgnoringAgreesWithGit(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("skipped: git is not installed")
	}
	home, top := t.TempDir(), t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("XDG_CONFIG_HOME", "")
	must(t, exec.Command("git", "init", "-q", top).Run())
	write(t, home, ".config/git/ignore", "*.bak\n")
	write(t, top, ".git/info/exclude", "mine.md\n", ".gitignore", "*.log\n!keep.log\n/top.md\ndocs/gen/\n**/cache\ndocs/**/deep.md\n",
		"docs/.gitignore", "# note\r\n/only.md\r\ntmp/\r\n[!a-c]?.txt\r\n\\#hash\r\nspace.md  \r\nall/**\r\n!all/back.md\r\nv[[:digit:]].md\r\n", "docs/sub/.gitignore", "!*.log\nx/*.md\n")
	for _, dir := range []string{"", "sub/", "gen/", "tmp/", "sub/x/", "sub/x/y/", "cache/", "all/"} {
		for name := range strings.FieldsSeq("a.md a.log keep.log top.md only.md deep.md a1.txt d1.txt #hash space.md back.md mine.md a.bak v1.md") {
			write(t, top, "docs/"+dir+name, "text")
		}
	}
	write(t, top, "docs/sub/tmp", "a file, not a directory")
	out, err := exec.Command("git", "-C", filepath.Join(top, "docs"), "ls-files", "--others", "--exclude-standard").Output()
	must(t, err)
	want := slices.DeleteFunc(strings.Fields(string(out)), func(name string) bool { return strings.HasSuffix(name, ".gitignore") })
	equal(t, listed(open(t, filepath.Join(top, "docs"))), strings.Join(want, " "))

	// Outside a repository the same files decide, whatever the directory is called.
	plain := filepath.Join(t.TempDir(), "a [b] *")
	write(t, top, "docs/.gitignore", "**/x/y\n[!a-c]?.txt\n\\#hash\nspace.md  \nall/**\n!all/back.md\nv[[:digit:]].md\n*.log\n/only.md\ntmp/\n")
	must(t, os.CopyFS(plain, os.DirFS(filepath.Join(top, "docs"))))
	outside := listed(open(t, plain))
	gitIn(t, plain, "init", "-q")
	equal(t, outside, listed(open(t, plain)))

	// A root that the lead names is shared though it is ignored, and the other rules still hold in it.
	if got := listed(open(t, filepath.Join(top, "docs", "gen"))); !strings.Contains(got, "a.md") || strings.Contains(got, "a.log") {
		t.Errorf("an ignored root lists %q", got)
	}
}

func TestMemoryDirectoriesAreToldApart(t *testing.T) {
	top := t.TempDir()
	write(t, top, "ws/notes/n.md", "zero", "a/memory/m.md", "one", "b/memory/m.md", "two", ".notes/n.md", "three")
	in := func(name string) string { return filepath.Join(top, name) }
	w := open(t, in("ws"), in("a/memory"), in("b/memory"), in("a/memory"), in(".notes"))
	equal(t, listed(w), "memory-2/m.md memory/m.md notes-2/n.md notes/n.md")
	equal(t, w.Search("two"), "[{memory-2/m.md 1 two}]")
}

func TestEncodingsReadAsText(t *testing.T) {
	const text = "# Café\n\nCaching résumés\n"
	wide := func(bom string, high, low int) string {
		data := []byte(bom)
		for _, unit := range utf16.Encode([]rune(strings.ReplaceAll(text, "\n", "\r\n"))) {
			data = append(data, byte(unit>>high), byte(unit>>low))
		}
		return string(data)
	}
	for _, data := range []string{
		"\uFEFF" + text, strings.ReplaceAll(text, "\n", "\r\n"), strings.ReplaceAll(text, "\n", "\r"),
		wide("\xff\xfe", 0, 8), wide("\xfe\xff", 8, 0),
	} {
		dir := t.TempDir()
		write(t, dir, "a.md", data)
		w := open(t, dir)
		got, _ := w.Read("a.md")
		equal(t, got, text)
		equal(t, w.Search("cached resume"), "[{a.md 3 Caching résumés}]")
	}
}

func TestADocumentInAnotherEncodingIsNamedAndNotGuessedAt(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "latin.md", "caf\xe9", "wide.txt", "a\x00b\x00", "logo.png", "\x89PNG\x00", "prod.env", "caf\xe9", "good.md", "café")
	w := open(t, dir)
	equal(t, listed(w), "good.md")
	equal(t, w.NotText(), "[latin.md is not UTF-8 wide.txt is not UTF-8 text: it holds a zero byte]")
	_, err := w.Read("latin.md")
	equal(t, err, "latin.md is not UTF-8, so it is not shared. Ask the lead to save it as UTF-8.")
}

func TestSearchFindsOtherFormsOfAWord(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "1.md", "We centralised the logs.", "2.md", "Call getUserName first.", "3.md", "Use PostgreSQL.", "4.md", "The codec is C++.",
		"5.md", "The tool is C#.", "6.md", "订单服务使用数据库", "7.md", "Re-sign certificates.", "rate-limits.md", "\nSee the gateway.",
		"8.md", strings.Repeat("filler ", 200)+"needle"+strings.Repeat(" filler", 200))
	w := open(t, dir)
	for query, want := range map[string]string{
		"centralizing": "1.md", "user name": "2.md", "getusername": "2.md", "postgres": "3.md", "c++": "4.md", "C#": "5.md", "数据库": "6.md",
		"resigning": "7.md", "what is the rate limit?": "rate-limits.md", "needles": "8.md",
	} {
		if found := w.Search(query); len(found) == 0 || found[0].Path != want {
			t.Errorf("%q: %v", query, found)
		}
	}
	if snippet := w.Search("needle")[0].Snippet; !strings.Contains(snippet, "needle") || len(snippet) > snippetLen+6 {
		t.Errorf("the snippet is %q", snippet)
	}
}

func TestEditsShowWithoutARestart(t *testing.T) {
	for _, others := range []int{0, 2 * fewEntries} {
		dir := t.TempDir()
		corpus(t, dir, others)
		w := open(t, dir)
		finds := func(query, want string) {
			t.Helper()
			for deadline := time.Now().Add(20 * time.Second); others > 0 && fmt.Sprint(w.Search(query)) != want && time.Now().Before(deadline); {
				time.Sleep(5 * time.Millisecond)
			}
			equal(t, w.Search(query), want)
		}
		write(t, dir, "new/a.md", "apple")
		finds("apple", "[{new/a.md 1 apple}]")
		write(t, dir, "new/a.md", "mango")
		finds("apple mango", "[{new/a.md 1 mango}]")
		write(t, dir, ".gitignore", "new")
		finds("mango", "[]")
	}
}

// The queries are model-labelled, and the documents are not ours to copy.
func TestDecisionRecordsAreFound(t *testing.T) {
	cases := os.Getenv("YOURCALL_CASES")
	queries, err := os.ReadFile(filepath.Join(cases, "adr-queries.tsv"))
	if err != nil {
		t.Skip("skipped: YOURCALL_CASES does not name the cases")
	}
	w := open(t, filepath.Join(cases, "adr"))
	for line := range strings.Lines(string(queries)) {
		query, want, _ := strings.Cut(strings.TrimSpace(line), "\t")
		found := w.Search(query)
		place := slices.IndexFunc(found, func(r Result) bool { return r.Path == want }) + 1
		if t.Logf("%d %s", place, query); place < 1 || place > 3 {
			t.Errorf("%q: %v", query, found)
		}
	}
}

// corpus writes n documents of 300 words, some common and most rare.
func corpus(t testing.TB, dir string, n int) {
	zipf := rand.NewZipf(rand.New(rand.NewPCG(1, 2)), 1.1, 1, 30000)
	for i := range n {
		var text strings.Builder
		for word := range 300 {
			fmt.Fprintf(&text, "w%x%c", zipf.Uint64(), "          \n"[word%11])
		}
		write(t, dir, fmt.Sprintf("%d/%d.md", i%50, i), text.String())
	}
}

func BenchmarkSearch5000(b *testing.B) {
	dir := b.TempDir()
	corpus(b, dir, 5000)
	gitIn(b, dir, "init", "-q")
	w := open(b, dir)
	b.Run("unchanged", func(b *testing.B) {
		for b.Loop() {
			if len(w.Search("w0 w1 w5 w2a w100 w3e8 w7d0 w1388")) != maxResults {
				b.Fatal("too few results")
			}
		}
	})
	b.Run("scan", func(b *testing.B) {
		for b.Loop() {
			w.scan()
		}
	})
}
