package web_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
	"github.com/yourcall-mcp/yourcall/cmd/harness/typist"
	"github.com/yourcall-mcp/yourcall/state"
)

func queueChoice() Object {
	return Object{"title": "Which queue?", "body": "Pick one.", "options": []Object{{"label": "Kafka"}, {"label": "Outbox"}, {"label": "Cron"}}}
}

// burst types keys with no pause between them, however busy the machine is.
func burst(b *Tab, keys string) {
	b.T.Helper()
	b.Eval(fmt.Sprintf(`[...%q].map(key => document.activeElement.dispatchEvent(new KeyboardEvent("keydown",
		{key: {"\r": "Enter", "\x1b": "Escape"}[key] ?? key, bubbles: true, cancelable: true})))`, keys))
}

// settle leaves every field and dialog, and waits until each key so far has had its turn.
func settle(b *Tab) {
	b.T.Helper()
	b.Keys("\x1b\x1b\x1b?")
	b.Until(`$("#help-dialog").open`)
	b.Keys("\x1b")
	b.Until(`!$("#help-dialog").open`)
}

func openTab(w *World) typist.View {
	w.Mirror()
	b := w.Browser()
	see := func(text string) {
		b.Until(fmt.Sprintf(`document.body.dataset.live === "on" && document.body.innerText.includes(%q) && %s`, text, AtRest))
	}
	return typist.View{Press: b.Keys, See: see}
}

func TestSentencesInTheBrowserTellNobodyAnything(t *testing.T) {
	t.Parallel()
	typist.Stray(t, openTab, "Start a review", []typist.Mode{
		{Name: "thread", Keys: "g", Shows: "Choose one"}, {Name: "send", Keys: "s", Shows: "Keep back"}, {Name: "text", Keys: "c", Shows: "strike out"},
		{Name: "help", Keys: "?", Shows: "All keys"}, {Name: "all", Keys: "A", Shows: "For those shown"}, {Name: "decisions", Keys: "D", Shows: "squash"},
	}...)
}

func TestTheManualsKeysWorkInTheBrowserAtAnySpeed(t *testing.T) {
	t.Parallel()
	typist.Manual(t, openTab)
}

func TestWhatASentenceStagesInTheBrowserIsSaidAndOneUndoTakesItBack(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	claude, b := w.Browse(Finding("One"), Finding("Two"), Finding("Three"))
	b.Keys("eMeant\x1b")
	w.UntilStaged(`T1 [] "Meant"  0; `)
	burst(b, "Are you sure")
	b.See("#toast", "Staged Resolve on 2 threads")
	w.UntilStaged(`T1 [] "Meant you sure"  0; T2 [] "" resolved 0; T3 [] "" resolved 0; `)
	b.Keys("\x1bu")
	w.UntilStaged(`T1 [] "Meant"  0; `)
	b.Until(AtRest)
	burst(b, "2 more")
	b.See("#toast", "“m” is no key here", "u takes back")
	b.Keys("\x1bu")
	w.UntilStaged(`T1 [] "Meant"  0; `)
	Lacks(t, claude.Poll(), "[User")
}

func TestSendingInTheBrowserHappensOnceAndIsNeverEmptyByHabit(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	claude, b := w.Browse(Finding("One"))
	other := b.Another(b.Eval(`location.href`))
	other.UntilLive()
	b.Keys("1")
	other.Keys("s")
	for _, tab := range []*Tab{b, other} {
		tab.See("#sending", "Fix")
		tab.Eval(fmt.Sprintf(`(setTimeout(() => $("#confirm")?.click(), %d - Date.now()), 0)`, time.Now().Add(time.Second).Truncate(time.Second).UnixMilli()))
	}
	w.UntilStaged("")
	for _, tab := range []*Tab{b, other} {
		settle(tab)
		tab.Keys("ssss")
		settle(tab)
	}
	if got := claude.Heard(t); strings.Count(got, "[User") != 1 {
		t.Fatalf("the agent got:\n%s", got)
	}
	b.Click("#send")
	b.See("#go-on", "Let the agent go on")
	b.Keys(">")
	b.See("#toast", "go on without an answer")
}

func TestTheKeysInConfigTomlReachTheNextPageThatIsLoaded(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	claude, b := w.Browse(Finding("One"), Finding("Two"))
	w.Write(filepath.Join(w.Home, "config.toml"), "[keys]\nsend = [\"ς\", \"f2\"]\ndefer = \"w\"\nwake = []\n")
	b.Do(chromedp.Reload())
	b.Until(`document.body.dataset.live === "on" && $("[data-status=deferred]").title === "Defer (w)"`)
	b.Keys("?")
	b.Until(`/ς\s+F2\s+Open the send screen/.test($("#help").innerText) && !/Eliminate|Deferred|Zoom/.test($("#help").innerText)`)
	b.Keys("?")
	b.Until(`/Eliminate[^]*Zoom[^]*Deferred/.test($("#help").innerText) && !/teammate/.test($("#help").innerText)`)
	b.Keys("\x1bs")
	b.See("#toast", "“s” is no key here")
	b.Keys("\x1bw")
	// On a Greek keyboard that letter is in the place of W, and the person's binding comes first.
	const press = `document.activeElement.dispatchEvent(new KeyboardEvent("keydown", {key: "ς", code: "KeyW", bubbles: true}))`
	b.Eval(press)
	b.See("#confirm", "ς")
	b.Eval(press)
	b.See("#toast", "Sent 1 answer")
	Contains(t, claude.Poll(), "[User deferred")
}

func TestAReasonThatFollowsAClickLandsInItsField(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	claude, b := w.Browse(Finding("One"))
	b.SelectText("First", "First")
	b.Click("#pointing [data-do=strike]")
	b.Keys("does nothing\rss")
	b.See("#toast", "Sent 1 answer")
	Contains(t, claude.Heard(t), "[User struck", "> does nothing")
	b.See("#chat", "1 comment in the text")
	changeThread(claude, Object{"id": "T1", "message": "Kept."})
	b.Click(".comment [data-do=repeat]")
	b.Keys(", really\r")
	Eventually(t, "the words", func() bool {
		d := w.Snapshot().Drafts.Of("T1")
		return d.Staged() && d.Comments[0].Text == "does nothing, really"
	})
}

func TestAKeyThatPromisesAFieldGivesOneInTheBrowser(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	claude, b := w.Browse(Finding("One"))
	b.Keys("1")
	b.See("#sending", "Fix")
	b.Keys("EIt is so\r")
	w.UntilStaged(`T1 [Fix] "It is so"  0; `)
	for _, width := range []int64{1400, 600} {
		b.Do(chromedp.EmulateViewport(width, 800))
		for _, mode := range []string{"", "s", "?", "z"} {
			for _, c := range []struct{ key, field string }{{"n", "note"}, {"e", "reply"}, {"/", "filter"}, {"E", "reply"}, {"Q", "question"}} {
				settle(b)
				b.Keys(mode + c.key + "rdss")
				b.Until(fmt.Sprintf(`(f => f.id === %q && f.checkVisibility() && f.value.endsWith("rdss"))(document.activeElement)`, c.field))
			}
		}
	}
	settle(b)
	Lacks(t, claude.Poll(), "[User")
	Contains(t, w.StagedAnswers(), "note rdss\n\nrdss\n\n")
}

func TestOtherLayoutsPressTheKeyInThatPlaceInTheBrowser(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	claude, b := w.Browse(Finding("One"), Finding("Two"))
	b.Eval(`[["２", "Digit2"], ["в", "KeyD"], ["ы", "KeyS"]].map(([key, code]) => document.body.dispatchEvent(new KeyboardEvent("keydown", {key, code, bubbles: true})))`)
	b.See("#toast", "Sent 2 answers")
	Contains(t, claude.Poll(), "[User replied 'Later' via browser]", "[User deferred")
	w.WantStatus(state.Deferred, "T2")
}

func TestASendGoesFromATabWhoseTimersAreThrottled(t *testing.T) {
	t.Parallel()
	claude, b := NewWorld(t).Browse(Finding("One"))
	b.Keys("1")
	b.See("#sending", "Fix")
	b.Eval(`(real => window.setTimeout = (run, delay) => real(run, Math.max(delay, 1000)))(window.setTimeout.bind(window))`)
	b.Keys("s")
	Contains(t, claude.Call("wait_for_feedback", `{}`), "[User replied 'Fix'")
}
