package web_test

import (
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
)

func TestTheExportedPageWorksOfflineAndRunsNothingOfTheAgents(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	a := w.Agent("any")
	a.PostFile("brainstorm.json")
	a.Call("post_threads", Object{"threads": []Object{
		{"title": "</title><script>document.title='ran'</script>", "body": "flowchart LR\n  A --> ((( Vec<T>", "format": "mermaid"},
		{"title": "Script", "format": "html", "body": `<script>document.body.style.height = "7777px"</script><audio src="data:," onerror="document.body.style.height = '7777px'"></audio><div class="h-[1000px] border">tall</div>`},
	}})
	picture := filepath.Join(w.UserDir, "dot.gif")
	w.Write(picture, Dot)
	w.Run("reply", "T1", "--choose", "1", "--image", picture)
	m := w.Mirror()
	b := w.Browser()
	b.NeedLibraries()
	b.Click("#export summary")
	b.See("#export", "Markdown", "HTML", "JSON")
	page := filepath.Join(w.UserDir, "export.html")
	_, address, _ := strings.Cut(b.Eval(`document.querySelector("#export a[href$=html]").href`), w.Ref().ID)
	download := m.API(http.MethodGet, address, "")
	w.Write(page, download)
	m.Kill()

	b = b.Another("file://" + page)
	b.See("#T1 .canvas", "Outbox relay")
	b.See("#T3", "could not be drawn", "Vec<T>", "<script>")
	b.Until(`document.querySelector("#T1 img").naturalWidth === 1`)
	b.Until(`Math.abs($("#T4 iframe").offsetHeight - 1040) < 40`) // Only Tailwind makes it that tall.
	b.Until(`document.title === "shop-api"`)

	// With no Mermaid to load first, the page's script meets frames that are still loading.
	w.Write(page, w.Run("export", "--format", "html", "--ids", "T4"))
	b.Another("file://" + page).Until(`Math.abs($("#T4 iframe").offsetHeight - 1040) < 40`)
}
