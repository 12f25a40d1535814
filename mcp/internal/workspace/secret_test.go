package workspace

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// madeUpKey has the form of a private key, and a word to search for.
var madeUpKey = "walrus\n-----BEGIN OPENSSH PRIVATE KEY-----\n" + strings.Repeat("A", 70) + "\n"

func TestNoSecretIsListedReadOrFound(t *testing.T) {
	dir, memory := t.TempDir(), filepath.Join(t.TempDir(), "memory")
	secrets := map[string]string{
		"id_ed25519": "walrus", "certs/server.key": "walrus", "prod.env": "TOKEN=walrus", "deploy": madeUpKey,
		"long.md": strings.Repeat("filler\n", head) + madeUpKey,
	}
	links := map[string]string{"to-name.md": "prod.env", "to-content.md": "deploy", "staging.env": "a.md"}
	for _, root := range []string{dir, memory} {
		write(t, root, "a.md", "shared", "example.env", "TOKEN=", "tools.env/b.md", "shared")
		for name, content := range secrets {
			write(t, root, name, content)
		}
		for name, target := range links {
			must(t, os.Symlink(target, filepath.Join(root, name)))
		}
	}
	w := open(t, dir, memory)
	equal(t, listed(w), "a.md example.env memory/a.md memory/example.env memory/tools.env/b.md tools.env/b.md")
	equal(t, w.Search("walrus deploy filler"), "[]")
	_, absent := w.Read("absent.md")
	for _, names := range []map[string]string{secrets, links} {
		for name := range names {
			for _, path := range []string{name, "memory/" + name} {
				_, err := w.Read(path)
				equal(t, err, absent.Error())
			}
		}
	}
}

func TestADocumentThatBecomesAKeyIsWithheldBeforeTheNextScan(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "notes.md", "walrus")
	must(t, os.Symlink("notes.md", filepath.Join(dir, "alias.md")))
	w := open(t, dir)
	before := w.current()
	write(t, dir, "notes.md", madeUpKey)
	for _, name := range []string{"notes.md", "alias.md"} {
		if text, err := before.find(name).read(); err == nil {
			t.Errorf("read %s: %q", name, text)
		}
	}
	equal(t, listed(w), "")

	write(t, dir, "notes.md", "no key any more")
	equal(t, listed(w), "alias.md notes.md")
}
