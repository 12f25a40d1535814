package web_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
)

// largeBranch returns a project whose branch changes two lines in each of 60 files, and has a generated file and one outside api and web.
func largeBranch(t *testing.T) *World {
	t.Parallel()
	w := NewWorld(t)
	change := func(dir, to string) {
		for i := range 30 {
			w.Put(fmt.Sprintf("%s/f%02d.go", dir, i), strings.NewReplacer("= 10\n", "= 10"+to+"\n", "= 30\n", fmt.Sprintf("= %s%02d%s\n", dir, i, to)).Replace(numberedLines(40)))
		}
	}
	change("api", "")
	change("web", "")
	w.Commit("Start")
	w.Git("switch", "-qc", "work")
	change("api", " + 1")
	w.Commit("Count from one\n\nZero confused the callers.")
	change("web", " + 1")
	w.Put("web/go.sum", "a needle in a checksum\n")
	w.Put("README", "Outside.\n")
	w.Commit("Follow in the pages")
	return w
}

func fileAt(path string) string {
	return fmt.Sprintf(`.file[data-path='%s']`, strings.ReplaceAll(path, "/", "%2F"))
}

func entryAt(path string) string {
	return fmt.Sprintf(`#tree [data-entry='%s']`, strings.ReplaceAll(path, "/", "%2F"))
}

// untilInWindow waits until the middle of an element is what the window shows there.
func untilInWindow(b *Tab, selector string) {
	b.T.Helper()
	b.Until(fmt.Sprintf(`(e => e && (box => e.contains(document.elementFromPoint(box.x + box.width/2, box.y + box.height/2)))(e.getBoundingClientRect()))($(%q))`, selector))
}

func TestFindingOnesWayInALargeDiffWithAMouse(t *testing.T) {
	w := largeBranch(t)
	claude := w.Agent("claude-code")
	claude.Call("post_threads", `{"threads":[{"title":"The branch","diff":"branch","paths":["api/","web/"]},{"title":"Another"}]}`)
	mirror := w.Mirror()
	b := w.Browser()
	b.Do(chromedp.EmulateViewport(1440, 800))
	b.See("#round-bar", "61 files", "file 1 of 61, hunk 1 of 2", "1 file outside")
	b.See("#round", "Only api/ web/, with 1 changed file outside.")
	const drawn = `$$(".file-head").length`

	// A comment outlives the drawing of its file, and the keys reach what is not drawn.
	comments(b, "c]c", "Why one?")
	b.See(entryAt("api/"), "1")
	b.Keys("G")
	untilInWindow(b, fileAt("web/go.sum")+" .file-head[data-cursor]")
	b.See("#position", "file 61 of 61")
	b.Until(drawn + ` < 20 && !$("` + fileAt("api/f00.go") + ` .file-head")`)
	b.Keys(".")
	untilInWindow(b, fileAt("api/f00.go")+" .margin .comment[data-cursor]")
	b.Holds(".comment textarea", "Why one?")
	b.Keys("\x1b")
	b.Press(kb.End)
	untilInWindow(b, fileAt("web/go.sum")+" .file-head")

	// Both ways to search find text in a file that is folded or far away.
	b.Keys("/NEEDLE\r")
	untilInWindow(b, fileAt("web/go.sum")+" .added[data-cursor]")
	b.PressCtrl("f")
	b.Keys("api17\r\r")
	b.See("#matches", "2 of 2")
	untilInWindow(b, fileAt("api/f17.go")+" .added[data-cursor]")
	b.Keys("\x1b")
	b.Until(`$("` + entryAt("api/f17.go") + `").ariaCurrent`)

	// A directory is marked and folded at once, and picking one of its files opens that.
	b.Click(entryAt("api/") + " .tick")
	b.See("#round-bar", "30 read")
	b.Click(entryAt("api/") + " .name")
	b.Until(`!$("` + entryAt("api/f17.go") + `") && $("` + entryAt("api/") + `").ariaCurrent`)
	b.Keys("oapi 05\r")
	untilInWindow(b, fileAt("api/f05.go")+" .added")
	b.Keys("oweb/f12\r" + "]]|")
	b.See("#position", "file 43 of 61, hunk 2 of 2")
	const line = ".pair > .added[data-from='30']"
	untilInWindow(b, fileAt("web/f12.go")+" "+line)

	// The place and the view outlast a reload, another thread and a restart.
	b.Reload()
	untilInWindow(b, fileAt("web/f12.go")+" "+line)
	b.Until(`$(".zen")`)
	b.Keys("j")
	b.See("#title", "Another")
	b.Eval(`history.back()`)
	untilInWindow(b, fileAt("web/f12.go")+" "+line)
	b.Visit("about:blank")
	mirror.Kill()
	w.Mirror()
	b.Visit(strings.TrimSpace(w.Run("open", "--print", "T1")))
	untilInWindow(b, fileAt("web/f12.go")+" .added[data-from='30']")

	b.Press(kb.Home)
	b.See("#commits", "2 commits", "Count from one", "Zero confused the callers.")
	b.Click(".commit > button")
	b.See(".commit-message", "Zero confused the callers.")
	b.See("#round-bar", "30 files")
	b.Eval(`history.back()`)
	b.See("#title", "The branch")
	b.Keys("1")
	b.See("#title", "Another")
	b.Keys("s")
	b.See("#sending", "Approving with 31 of 61 files unread.")
	b.Keys("s")
	Contains(t, claude.Call("wait_for_feedback", `{}`), "'Approve'", "T1 C1 api/f00.go:10 (old)\n| var v10 = 10\n> Why one?")
}

func TestALargeDiffIsReviewedByTouch(t *testing.T) {
	w := largeBranch(t)
	claude, b := w.Browse(Object{"title": "The branch", "diff": "branch"})
	b.Phone()
	b.Tap("#open-T1")
	b.See("#round", "Tap a line to comment on it")
	b.Tap("#round-bar [data-do=outline]")
	b.Tap(entryAt("api/") + " .tick")
	b.Tap(entryAt("api/") + " .name")
	b.Tap(entryAt("web/f03.go") + " .name")
	file := fileAt("web/f03.go")
	untilInWindow(b, file+" .file-head")
	b.See("#position", "file 35 of 62")

	write := func(words string) {
		b.Until(`$(".comment textarea:focus")`)
		b.Keys(words)
		b.Tap(".comment:focus-within .done")
		b.Until(`!$(".comment textarea:focus")`)
	}
	b.Tap(file + " .removed")
	b.See("#pointing", "For a range, tap another line.")
	b.Tap(file + " .added")
	b.Tap("#pointing [data-do=comment-lines]")
	write("Both sides.")
	b.Tap(file + " [data-from='29']")
	b.Tap("#pointing [data-do=revert]")
	write("Not here.")
	b.Tap(file + " [data-do=comment-on-file]")
	write("Split it.")
	b.Tap(file + " [data-from='12']")
	b.Until(`$$("#pointing > button, .file-head > button").every(button => button.offsetHeight >= 44)`)
	b.Tap("#pointing [data-do=ask-here]")
	write("Is twelve used?")
	b.Tap("#confirm")
	asked := claude.Call("wait_for_feedback", `{}`)
	Contains(t, asked, "[User asked via browser]", "web/f03.go:12", "| var v12 = 12\n> Is twelve used?")
	Lacks(t, asked, "Both sides.")

	b.Tap(".replies [data-number='2']")
	b.Tap("#send")
	b.Tap("#confirm")
	Contains(t, claude.Call("wait_for_feedback", Object{"ack": Receipt(t, asked)}), "web/f03.go (the whole file)\n> Split it.",
		"web/f03.go:10 and 10 (old)\n| -var v10 = 10\n| +var v10 = 10 + 1\n> Both sides.", "[User asked to revert via browser]", "| -var v30 = web03\n", "> Not here.")
}
