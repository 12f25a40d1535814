package tui_test

import (
	"fmt"
	"strings"
	"syscall"
	"testing"

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
)

func handler(name, check string) string {
	return "package api\n\nfunc " + name + "(order *Order) error {\n\tif " + check + " {\n\t\treturn errDenied\n\t}\n\treturn nil\n}\n"
}

// onABranch is a project whose branch changes 21 files in two commits.
func onABranch(t *testing.T) *World {
	w := NewWorld(t)
	w.Put("api/refunds.go", handler("refund", "order.Owner != user"))
	w.Commit("Start")
	w.Git("checkout", "-qb", "work")
	w.Put("api/refunds.go", handler("refund", "order == nil"))
	w.Commit("Check for a missing order")
	for i := range 20 {
		w.Put(fmt.Sprintf("web/page%02d.go", i), handler(fmt.Sprint("page", i), "order == nil"))
	}
	w.Commit("Add the pages")
	return w
}

func atEachWidth(t *testing.T, story func(t *testing.T, s *Seat, wide bool)) {
	for _, width := range []int{80, 200} {
		t.Run(fmt.Sprint(width), func(t *testing.T) {
			t.Parallel()
			w := onABranch(t)
			s := &Seat{World: w, Tm: w.Terminal(width, 40), A: w.Agent("claude-code")}
			s.Open().A.Call("post_threads", `{"threads":[{"title":"The branch","diff":"branch"}]}`)
			story(t, s.See("2 commits", "21 files"), width > 80)
		})
	}
}

func TestPaneFindsItsWayThroughALargeDiff(t *testing.T) {
	t.Parallel()
	atEachWidth(t, func(t *testing.T, s *Seat, wide bool) {
		if wide {
			s.See("page19.go", "│ 4 +").Keys("|").See("4   -")
		}
		s.Keys("o/web", "Enter").See("20 of 21").Keys("gm").See("✓ page19.go").Keys("Escape").See("refunds.go", "Esc back").Keys("o").See("f jump")
		s.Keys("/page17(", "Enter").See("+func page17(", "file 19 of 21, hunk 1 of 1")
		s.Signal(syscall.SIGTERM)
		s.Open().See("web/page17.go", "file 19 of 21").Keys("c", "c", "Not needed.", "Enter").See("Not needed.")

		s.Keys("gj", "Enter").See("T2", "Check for a missing order", "+    if order == nil {")
		s.Keys("]c", "Why?", "Enter", "s").See("SEND")
		Contains(t, s.Keys("s").Heard(), "T1 C1 web/page17.go:3\n| func page17(order *Order) error {\n> Not needed.\n", "T2 C1 api/refunds.go:4", "> Why?\n")
	})
}

func TestPaneSaysWhatIsMeant(t *testing.T) {
	t.Parallel()
	atEachWidth(t, func(t *testing.T, s *Seat, _ bool) {
		s.Keys("]B").See("✎ revert").Keys("c", "The owner matters.", "Enter", "}c", "Split it.", "Enter", "jjjQ", "Why a page?", "Enter").See("Only this is sent")
		asked := s.Keys("s").Heard()
		Contains(t, asked, "[User asked via terminal] #1 T1 C1 web/page00.go:3", "| func page0(order *Order) error {\n> Why a page?\n")
		Lacks(t, asked, "Split it.")
		s.A.Call("update_threads", `{"threads":[{"id":"T1","comments":[{"id":"C1","reply":"For the shop."}]}]}`)
		s.See("agent: For the shop.").Keys("jc", "Then name it so.", "Enter", "1").See("Approving with 21 of 21 files unread.")
		s.Keys("Escape").See("f jump").Keys("2").See("Request changes, with 3 comments")
		got := s.Keys("s").Heard()
		Contains(t, got, "[User asked to revert via terminal]", "| -\tif order.Owner != user {\n| +\tif order == nil {\n> The owner matters.\n",
			"web/page00.go (the whole file)\n> Split it.\n", "> Then name it so.\n")

		s.Put("api/refunds.go", handler("refund", "order.Owner != user"))
		s.A.Call("update_threads", `{"threads":[{"id":"T1","message":"Put back."}]}`)
		s.See("1 reverted", "It is back as it was.")
	})
}

func TestAPaneThatOpenedByItselfTakesTheWindowAndGivesItBack(t *testing.T) {
	t.Parallel()
	w := onABranch(t)
	tm := w.Terminal(200, 40)
	a, agentPane := tm.Agent("claude-code")
	a.Call("post_threads", `{"threads":[{"title":"The branch","diff":"branch"}]}`)
	s := &Seat{World: w, Tm: tm, A: a, Pane: tm.OnlyPaneBeside(agentPane)}
	width := func(want string) {
		t.Helper()
		Eventually(t, "a width of "+want, func() bool { return s.Format("#{pane_width}") == want })
	}
	s.See("and 6 more", "z zoom").Keys("]z").See("page19.go", "z shrink")
	width("200")
	s.Keys("z").See("z zoom", "▌4   -")
	width("80")
	s.Keys("z").See("z shrink").Keys("2s")
	Eventually(t, "the agent to have the focus", func() bool { return focused(tm) == agentPane })
	width("80")

	// One that was started from a shell leaves its pane behind.
	s.Pane = strings.TrimSpace(tm.Tmux("split-window", "-P", "-F", "#{pane_id}", "-h", "-l", "60", "-t", agentPane, "-c", w.Project, "sh", "-c", `"$0"; cat`, Binary()))
	s.See("? help").Keys("z").See("z shrink").Keys("q")
	width("60")
}
