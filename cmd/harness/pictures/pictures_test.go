//go:build pictures

package pictures

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
)

// TestPictures takes the manual's pictures from the real product, for `make pictures`.
func TestPictures(t *testing.T) {
	demo, diff, inbox := filmTheDemo(NewWorld(t)), filmADiff(NewWorld(t)), filmTheInbox(NewWorld(t))

	w := NewWorld(t)
	a := w.Agent("claude-code")
	a.PostFile("review-30.json")
	a.PostFile("brainstorm.json")
	w.Run("eliminate", "T31.2", "--reason", "Too much to operate for two people.")
	w.Run("reply", "T1", "--choose", "Fix", "--draft")
	w.Run("reply", "T2", "--choose", "Fix", "--draft")
	a.Call("read_threads", `{}`)
	a.Start("wait_for_feedback", `{}`)
	w.Mirror()
	b := w.Browser()
	b.NeedLibraries()
	b.Do(chromedp.EmulateViewport(1440, 1100))
	b.Until(`$("svg .m-node")`)
	savePicture(t, "browser.png", screenshot(b))

	savePicture(t, "pane.gif", animate(b, demo))
	savePicture(t, "diff.png", develop(b, diff))
	savePicture(t, "inbox.png", develop(b, inbox))
}

func filmTheDemo(w *World) []scene {
	tm := w.Terminal(138, 47) // The agent's reply must be in the window, or the next answer is held back.
	agentPane := tm.Start("YOURCALL_PANE=auto", "YOURCALL_THEME=dark", Binary(), "demo")
	tm.See(agentPane, "Posted T1")
	pane := tm.OnlyPaneBeside(agentPane)
	f := &film{tm: tm, panes: []string{agentPane, pane}}
	const beat = 800 * time.Millisecond
	for _, step := range []struct {
		keys           []string
		shows, caption string
		beats          time.Duration
	}{
		{nil, "Outbox table", "The agent posts, and a pane opens beside it", 4},
		{[]string{"x", "2", "Too much to operate.", "Enter"}, "Dropping", "`x` `2` rules an option out, and the agent hears at once", 4},
		{[]string{"1"}, "Any signed-in customer", "`1` chooses, and goes to the next", 3},
		{[]string{"1"}, "2 of 6", "`1` Fix", 1},
		{[]string{"2"}, "3 of 6", "`2` Later", 1},
		{[]string{"1"}, "4 of 6", "`1` Fix", 1},
		{[]string{"3"}, "5 of 6", "`3` Skip. Next is a plan", 3},
		{[]string{"c", "/", "Backfill", "Enter", "c", "That locks the table for an hour.", "Enter"}, "✎ That locks", "`c` comments on a line", 3},
		{[]string{"j", "j", "x"}, "Drop the old", "`x` strikes one out", 3},
		{[]string{"Escape", "2"}, "SEND", "`2` requests changes, and you see what will be sent", 4},
		{[]string{"s"}, "WAITING", "`s` sends", 3},
		{nil, "batches", "The next round shows what became of each comment", 7},
	} {
		for _, key := range step.keys {
			tm.Keys(pane, key)
			time.Sleep(100 * time.Millisecond)
		}
		tm.See(pane, step.shows)
		f.shoot(step.beats*beat, step.caption)
		time.Sleep(time.Second) // An answer that crosses the agent's message is held back.
	}
	tm.Keys(pane, "q")
	return f.scenes
}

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

var after = strings.NewReplacer("Get(id)", "Of(caller, id)", "return err", "return nil").Replace(before)

func filmADiff(w *World) scene {
	w.Put("refunds.go", before)
	w.Commit("Add refunds")
	w.Put("refunds.go", after)
	a := w.Agent("claude-code")
	a.Call("post_threads", Object{"threads": Object{"title": "Check who owns a refund", "diff": "uncommitted"}})
	a.Start("wait_for_feedback", `{}`)
	tm := w.Terminal(80, 28)
	pane := tm.Start("YOURCALL_THEME=dark", Binary())
	tm.See(pane, "return nil")
	tm.Keys(pane, "c", "/", "return nil", "Enter", "c", "This hides a failed refund.", "Enter")
	tm.See(pane, "✎ This hides")
	f := &film{tm: tm, panes: []string{pane}}
	f.shoot(0, "")
	return f.scenes[0]
}

func filmTheInbox(w *World) scene {
	w.Put("refunds.go", before)
	w.Commit("Add refunds")
	project := func(name string) *World {
		there := w.At(filepath.Join(filepath.Dir(w.Project), name))
		Must(w.T, os.Mkdir(there.Project, 0o700))
		return there
	}
	blog := project("blog")
	blocked := blog.Turner("claude-code")
	blocked.Prompted("Add a feed")
	blocked.Call("post_threads", `{"threads":{"title":"Which feed format?","quick_replies":["Atom","RSS"]}}`)
	blocked.Start("wait_for_feedback", `{}`)
	blog.UntilListening(1)
	asking := w.InNewWorktree("fix-login").Turner("codex-mcp-client")
	asking.Prompted("Rotate the session cookie")
	asking.AsksPermission("Bash: make migrate")
	w.Turner("claude-code").Takes("Check who owns a refund",
		"A refund now looks the order up for its **caller**.\n\nShould an admin be able to refund any order?", "refunds.go", after)
	project("docs").Turner("gemini-cli-mcp-client").Prompted("Rewrite the guide")
	project("billing").Turner("codex-mcp-client").Prompted("Page the invoices")

	tm := w.Terminal(132, 30)
	pane := tm.Start("YOURCALL_THEME=dark", Binary(), "inbox")
	tm.See(pane, "Which feed format?")
	tm.Keys(pane, "j", "j")
	tm.See(pane, "return nil")
	tm.Keys(pane, "c", "/", "return nil", "Enter", "c", "This hides a failed refund.", "Enter")
	tm.See(pane, "✎ This hides")
	tm.Keys(pane, "Escape")
	tm.See(pane, "Which feed format?", "This hides")
	time.Sleep(time.Second) // The last key's message fades.
	f := &film{tm: tm, panes: []string{pane}}
	f.shoot(0, "")
	return f.scenes[0]
}

func screenshot(b *Tab) []byte {
	picture, err := chromedp.Run(b.Ctx, chromedp.CaptureScreenshot())
	Must(b.T, err)
	return picture
}

func savePicture(t *testing.T, name string, data []byte) {
	Must(t, os.WriteFile(InRepository("docs", name), data, 0o600))
}
