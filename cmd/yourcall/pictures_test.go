//go:build pictures

package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
)

// TestPictures takes the manual's pictures from the real product, for `make pictures`.
func TestPictures(t *testing.T) {
	demo, diff := filmTheDemo(newWorld(t)), filmADiff(newWorld(t))

	w := newWorld(t)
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
	savePicture(t, "browser.png", b.screenshot())

	savePicture(t, "pane.gif", b.animate(demo))
	savePicture(t, "diff.png", b.develop(diff))
}

func filmTheDemo(w *world) []scene {
	tm := w.terminal(138, 42)
	agentPane := tm.start("YOURCALL_PANE=auto", "YOURCALL_THEME=dark", binary, "demo")
	tm.see(agentPane, "Posted T1")
	pane := tm.onlyPaneBeside(agentPane)
	f := &film{tm: tm, panes: []string{agentPane, pane}}
	const beat = 800 * time.Millisecond
	for _, step := range []struct {
		keys           []string
		shows, caption string
		beats          time.Duration
	}{
		{nil, "Outbox table", "The agent posts, and a pane opens beside it", 4},
		{[]string{"x", "2", "Too much to operate.", "Enter"}, "✓✓", "`x` `2` rules an option out, and the agent hears at once", 4},
		{[]string{"1"}, "Any signed-in customer", "`1` chooses, and goes to the next", 3},
		{[]string{"1"}, "2 of 6", "`1` Fix", 1},
		{[]string{"2"}, "3 of 6", "`2` Later", 1},
		{[]string{"1"}, "4 of 6", "`1` Fix", 1},
		{[]string{"3"}, "5 of 6", "`3` Skip. Next is a plan", 3},
		{[]string{"c", "/", "Backfill", "Enter", "c", "That locks the table for an hour.", "Enter"}, "✎ That locks", "`c` comments on a line", 3},
		{[]string{"j", "j", "j", "x"}, "Drop the old", "`x` strikes one out", 3},
		{[]string{"Escape", "2"}, "REVIEW", "`2` requests changes, and you see what will be sent", 4},
		{[]string{"s"}, "WAITING", "`s` sends", 3},
		{nil, "batches", "The next round shows what became of each comment", 7},
	} {
		for _, key := range step.keys {
			tm.keys(pane, key)
			time.Sleep(100 * time.Millisecond)
		}
		tm.see(pane, step.shows)
		f.shoot(step.beats*beat, step.caption)
		time.Sleep(time.Second) // An answer that crosses the agent's message is held back.
	}
	tm.keys(pane, "q")
	return f.scenes
}

func filmADiff(w *world) scene {
	const before = `package shop

// Refund pays an order back to its customer.
func (s *Shop) Refund(caller User, id OrderID) error {
	order, err := s.orders.Get(id)
	if err != nil {
		return err
	}
	return s.bank.Pay(order.Customer, order.Total)
}
`
	w.put("refunds.go", before)
	w.commit("Add refunds")
	w.put("refunds.go", strings.NewReplacer("Get(id)", "Of(caller, id)", "return err", "return nil").Replace(before))
	a := w.agent("claude-code")
	a.call("post_threads", object{"threads": object{"title": "Check who owns a refund", "diff": "uncommitted"}})
	a.start("wait_for_feedback", `{}`)
	tm := w.terminal(80, 28)
	pane := tm.start("YOURCALL_THEME=dark", binary)
	tm.see(pane, "return nil")
	tm.keys(pane, "c", "/", "return nil", "Enter", "c", "This hides a failed refund.", "Enter")
	tm.see(pane, "✎ This hides")
	f := &film{tm: tm, panes: []string{pane}}
	f.shoot(0, "")
	return f.scenes[0]
}

func (b *tab) screenshot() []byte {
	picture, err := chromedp.Run(b.ctx, chromedp.CaptureScreenshot())
	must(b.t, err)
	return picture
}

func savePicture(t *testing.T, name string, data []byte) {
	must(t, os.WriteFile(filepath.Join("..", "..", "docs", name), data, 0o600))
}
