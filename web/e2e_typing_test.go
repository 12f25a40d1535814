package web_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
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

func TestAStraySentenceInTheBrowserTellsTheAgentNothingAndIsUndoneAtOnce(t *testing.T) {
	t.Parallel()
	sentences := []string{
		"it is missing", "sorry, wrong window", "ssh in first", "use the other one", "read the docs",
		"2 more tests", "boss says so", "add a test for this", "Quick question for you", "Are you sure", "+1 looks good", "agreed",
	}
	for _, width := range []int64{1400, 600} {
		t.Run(fmt.Sprint(width), func(t *testing.T) {
			t.Parallel()
			w := NewWorld(t)
			claude, b := w.Browse(Finding("One"), queueChoice(), Finding("Three"), Finding("Four"))
			b.Do(chromedp.EmulateViewport(width, 800))
			w.Run("reply", "T1", "--choose", "1", "--draft")
			before := w.StagedAnswers()
			for mode, enter := range map[string]string{"a thread": "", "the review": "s", "the text": "c", "the help": "?", "a menu": "A"} {
				for _, sentence := range sentences {
					open(b, 2)
					b.Keys(enter)
					if enter != "" {
						b.Until(`$("dialog[open], #bulk[open], .in-text")`)
						b.Eval(`document.dispatchEvent(new Event("pointerdown"))`) // As a pause does, it sets the sentence apart.
					}
					burst(b, sentence+"\r")
					settle(b)
					if got := claude.Poll(); strings.Contains(got, "[User") || len(w.Snapshot().Threads) != 4 {
						t.Fatalf("%q in %s told the agent:\n%s", sentence, mode, got)
					}
					if got := w.StagedAnswers(); got != before {
						b.Keys("u")
						t.Logf("%q in %s staged %s", sentence, mode, got)
						w.UntilStaged(before)
						settle(b)
					}
					forgetWords(b, w)
				}
			}
			burst(b, "ss")
			Eventually(t, "the send", func() bool { return w.StagedAnswers() == "" })
			StartsWith(t, claude.Poll(), "[User replied 'Fix' via browser] #1 T1 One")
		})
	}
}

// forgetWords drops the words that are kept though they are not staged.
func forgetWords(b *Tab, w *World) {
	b.T.Helper()
	for key := range w.Snapshot().Drafts.Jottings {
		b.Eval(fmt.Sprintf(`fetch("/api/sessions/%s/actions", {method: "POST", body: JSON.stringify({do: "jot", key: %q})})`, w.Ref().ID, key))
	}
}

func TestAKeyThatPromisesAFieldGivesOneInTheBrowser(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	claude, b := w.Browse(Finding("One"))
	b.Keys("1")
	b.See("#review", "Fix")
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
