//go:build pictures

package main

import (
	"fmt"
	"html"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
)

// TestPictures takes the README's pictures from the real product, for `make pictures`.
func TestPictures(t *testing.T) {
	w := newWorld(t)
	const columns, rows = 138, 47
	tm := w.terminal(columns, rows)
	agentPane := tm.start("YOURCALL_PANE=auto", "YOURCALL_THEME=dark", binary, "demo")
	tm.see(agentPane, "Posted T1")
	pane := tm.onlyPaneBeside(agentPane)
	tm.see(pane, "Outbox table")
	tm.keys(pane, "x", "2", "Too much to operate.", "Enter")
	tm.see(agentPane, "Updated T1")
	tm.keys(pane, "j", "1", "2", "g")
	tm.see(pane, "2 of 6 staged", "Billing must see", "listening")

	page := `<body style="margin:0"><div id="shot" style="display:inline-flex;gap:12px;padding:14px;background:#16161e;color:#d0d0d8">`
	for i, p := range []string{agentPane, pane} {
		page += fmt.Sprintf(`<pre style="margin:0;width:%sch;font:14px/16px 'DejaVu Sans Mono',monospace;border-left:%dpx solid #444;padding-left:%[2]dch">%s</pre>`,
			tm.tmux("display", "-p", "-t", p, "#{pane_width}"), i, colouredHTML(tm.tmux("capture-pane", "-e", "-N", "-p", "-t", p)))
	}
	tm.keys(pane, "q")

	a := w.agent("claude-code")
	a.postFile("review-30.json")
	a.postFile("brainstorm.json")
	w.run("eliminate", "T31.2", "--reason", "Too much to operate for two people.")
	w.run("reply", "T1", "--choose", "Fix", "--draft")
	w.run("reply", "T2", "--choose", "Fix", "--draft")
	a.call("read_threads", `{}`)
	a.start("wait_for_feedback", `{}`)
	w.mirror()
	b := w.browser()
	b.needLibraries()
	b.do(chromedp.EmulateViewport(1440, 1100))
	b.until(`$("svg .node")`)
	b.save("browser.png")

	b.visit("data:text/html;charset=utf-8," + url.PathEscape(page))
	width, _ := strconv.ParseInt(b.eval(`$("#shot").offsetWidth`), 10, 64)
	height, _ := strconv.ParseInt(b.eval(`$("#shot").offsetHeight`), 10, 64)
	b.do(chromedp.EmulateViewport(width, height))
	b.save("pane.png")
}

func (b *tab) save(name string) {
	picture, err := chromedp.Run(b.ctx, chromedp.CaptureScreenshot())
	must(b.t, err)
	must(b.t, os.WriteFile(filepath.Join("..", "..", "docs", name), picture, 0o600))
}

// colouredHTML turns what tmux captured, in 256 colours, into spans.
func colouredHTML(screen string) string {
	var out strings.Builder
	style := map[string]string{}
	for _, m := range regexp.MustCompile(`\x1b\[([0-9;]*)m|([^\x1b]+)`).FindAllStringSubmatch(screen, -1) {
		if m[2] != "" {
			fmt.Fprintf(&out, `<span style="%s%s%s%s%s">%s</span>`, style["38"], style["48"], style["1"], style["3"], style["9"], html.EscapeString(m[2]))
			continue
		}
		for codes := strings.Split(m[1], ";"); len(codes) > 0; codes = codes[1:] {
			switch code := codes[0]; code {
			case "", "0":
				clear(style)
			case "38", "48":
				n, _ := strconv.Atoi(codes[2])
				style[code], codes = map[string]string{"38": "color:", "48": "background:"}[code]+colour256(n), codes[2:]
			case "1", "3", "9":
				style[code] = map[string]string{"1": "font-weight:bold;", "3": "font-style:italic;", "9": "text-decoration:line-through;"}[code]
			default:
				delete(style, map[string]string{"39": "38", "49": "48", "22": "1", "23": "3", "29": "9"}[code])
			}
		}
	}
	return out.String()
}

func colour256(n int) string {
	const firstCube, firstGrey = 16, 232
	if n >= firstGrey {
		return fmt.Sprintf("rgb(%d,%[1]d,%[1]d);", 8+10*(n-firstGrey))
	}
	levels := []int{0, 95, 135, 175, 215, 255}
	n = max(n-firstCube, 0)
	return fmt.Sprintf("rgb(%d,%d,%d);", levels[n/36], levels[n/6%6], levels[n%6])
}
