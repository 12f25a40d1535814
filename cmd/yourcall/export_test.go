package main

import (
	"net/http"
	"path/filepath"
	"strings"
	"testing"
	"unicode"
)

// dot is a picture of one pixel.
const dot = "GIF89a\x01\x00\x01\x00\x00\x00\x00,\x00\x00\x00\x00\x01\x00\x01\x00\x00\x02\x02D\x01\x00;"

func TestNoExportHoldsAControlCharacterOrADraft(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	const nasty = "a\x1b]52;c;eA==\a\u009b2J\u202e\r\x7fz"
	w.agent("any").call("post_threads", object{"summary": nasty, "threads": []object{
		{"title": nasty, "body": nasty + "&#27;[2J &#x9b;", "tags": nasty, "location": nasty, "options": object{"label": nasty, "pros": nasty, "body": nasty, "format": "html"}},
		{"title": "Diagram", "body": nasty, "format": "mermaid"},
	}})
	w.run("reply", "T1", "--choose", "1", "--text", nasty)
	w.run("reply", "T2", "--text", "unsent words", "--draft")
	m := w.mirror()
	for _, format := range []string{"md", "json", "html"} {
		download := m.api(http.MethodGet, "/export?format="+format, "")
		for _, out := range []string{w.run("export", "--format", format), download} {
			contains(t, out, "Diagram")
			lacks(t, out, "unsent words", "\u202e")
			if i := strings.IndexFunc(out, func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }); i >= 0 {
				t.Fatalf("%s has a control at %d", format, i)
			}
		}
	}
}

func TestTheExportedPageWorksOfflineAndRunsNothingOfTheAgents(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	a := w.agent("any")
	a.postFile("brainstorm.json")
	a.call("post_threads", object{"threads": []object{
		{"title": "</title><script>document.title='ran'</script>", "body": "flowchart LR\n  A --> ((( Vec<T>", "format": "mermaid"},
		{"title": "Script", "format": "html", "body": `<script>document.body.style.height = "7777px"</script><img src="data:," onerror="document.body.style.height = '7777px'"><div class="h-[1000px] border">tall</div>`},
	}})
	picture := filepath.Join(w.userDir, "dot.gif")
	w.write(picture, dot)
	w.run("reply", "T1", "--choose", "1", "--image", picture)
	m := w.mirror()
	b := w.browser()
	b.needLibraries()
	b.click("#export summary")
	b.see("#export", "Markdown", "HTML", "JSON")
	page := filepath.Join(w.userDir, "export.html")
	_, address, _ := strings.Cut(b.eval(`document.querySelector("#export a[href$=html]").href`), w.ref().ID)
	download := m.api(http.MethodGet, address, "")
	w.write(page, download)
	m.kill()

	b = b.another("file://" + page)
	b.see("#T1 .canvas", "Outbox relay")
	b.see("#T3", "could not be drawn", "Vec<T>", "<script>")
	b.until(`document.querySelector("#T1 img").naturalWidth === 1`)
	b.until(`Math.abs($("#T4 iframe").offsetHeight - 1040) < 40`) // Only Tailwind makes it that tall.
	b.until(`document.title === "shop-api"`)

	// With no Mermaid to load first, the page's script meets frames that are still loading.
	w.write(page, w.run("export", "--format", "html", "--ids", "T4"))
	b.another("file://" + page).until(`Math.abs($("#T4 iframe").offsetHeight - 1040) < 40`)
}
