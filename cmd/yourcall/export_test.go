package main

import (
	"archive/zip"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"unicode"

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
)

func TestNoExportHoldsAControlCharacterOrADraft(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	const nasty = "a\x1b]52;c;eA==\a\u009b2J\u202e\r\x7fz"
	w.Agent("any").Call("post_threads", Object{"summary": nasty, "threads": []Object{
		{"title": nasty, "body": nasty + "&#27;[2J &#x9b;", "tags": nasty, "location": nasty, "options": Object{"label": nasty, "pros": nasty, "body": nasty, "format": "html"}},
		{"title": "Diagram", "body": nasty, "format": "mermaid"},
	}})
	w.Run("reply", "T1", "--choose", "1", "--text", nasty)
	w.Run("reply", "T2", "--text", "unsent words", "--draft")
	m := w.Mirror()
	for _, format := range []string{"md", "json", "html"} {
		download := m.API(http.MethodGet, "/export?format="+format, "")
		for _, out := range []string{w.Run("export", "--format", format), download} {
			Contains(t, out, "Diagram")
			Lacks(t, out, "unsent words", "\u202e")
			if i := strings.IndexFunc(out, func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }); i >= 0 {
				t.Fatalf("%s has a control at %d", format, i)
			}
		}
	}
}

func TestAMarkdownExportTakesItsImagesAlong(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	claude := w.Agent("claude-code")
	claude.PostFile("brainstorm.json")
	m := w.Mirror()
	StartsWith(t, m.API(http.MethodGet, "/export?format=md&images=zip", ""), "# shop-api")
	picture := filepath.Join(w.UserDir, "dot.gif")
	w.Write(picture, Dot)
	w.Run("reply", "T1", "--image", picture)
	check := func(folder fs.FS, name string) {
		t.Helper()
		document, err := fs.ReadFile(folder, name)
		Must(t, err)
		link := regexp.MustCompile(`!\[Attached image\]\((.*)\)`).FindSubmatch(document)
		if image, err := fs.ReadFile(folder, strings.ReplaceAll(string(link[1]), "%20", " ")); string(image) != Dot {
			t.Errorf("%s links to %s, which is not the image: %v", name, link[1], err)
		}
	}
	docs, name := filepath.Join(w.Project, "docs"), w.Ref().ID+".md"
	Contains(t, w.Run("export", "--output", filepath.Join(docs, "our design.md")), "our design-images")
	check(os.DirFS(docs), "our design.md")

	Contains(t, claude.Call("manage_session", Object{"action": "export"}), fmt.Sprintf("%s-images. To commit it", w.Ref().ID))
	check(os.DirFS(filepath.Join(w.Home, "exports")), name)

	download := m.API(http.MethodGet, "/export?format=md&images=zip", "")
	archive, err := zip.NewReader(strings.NewReader(download), int64(len(download)))
	Must(t, err)
	check(archive, name)

	Contains(t, w.Run("export"), filepath.Join(w.Home, "assets"))
	w.Run("export", "-o", filepath.Join(docs, "design.html"))
	StartsWith(t, ReadFile(t, filepath.Join(docs, "design.html")), "<!doctype html>")
}
