package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/yourcall-mcp/yourcall/state"
)

func finding(title string, tags ...string) object {
	return object{"title": title, "body": "First.\n\nSecond.", "tags": append([]string{}, tags...), "quick_replies": []string{"Fix", "Later", "Skip"}}
}

func queueChoice() object {
	return object{"title": "Which queue?", "body": "Pick one.", "options": []object{{"label": "Kafka"}, {"label": "Outbox"}, {"label": "Cron"}}}
}

// burst types keys with no pause between them, however busy the machine is.
func (b *tab) burst(keys string) {
	b.t.Helper()
	b.eval(fmt.Sprintf(`[...%q].map(key => document.activeElement.dispatchEvent(new KeyboardEvent("keydown",
		{key: {"\r": "Enter", "\x1b": "Escape"}[key] ?? key, bubbles: true, cancelable: true})))`, keys))
}

// settle leaves every field and dialog, and waits until each key so far has had its turn.
func (b *tab) settle() {
	b.t.Helper()
	b.keys("\x1b\x1b\x1b?")
	b.until(`$("#help-dialog").open`)
	b.keys("\x1b")
	b.until(`!$("#help-dialog").open`)
}

// stagedAnswers writes out every staged draft.
func (w *world) stagedAnswers() string {
	snap, all := w.snapshot(), ""
	for _, t := range snap.Staged() {
		d := snap.Drafts.Of(t.ID)
		all += fmt.Sprintf("%s %v %q %s %d; ", t.ID, d.Choices, d.Text, d.Status, len(d.Comments))
	}
	if snap.Drafts.Note.Staged() {
		all += "note " + snap.Drafts.Note.Text
	}
	return all
}

func (w *world) untilStaged(want string) {
	w.t.Helper()
	eventually(w.t, fmt.Sprintf("the drafts to go from %q to %q", w.stagedAnswers(), want), func() bool { return w.stagedAnswers() == want })
}

func TestAStraySentenceInTheBrowserTellsTheAgentNothingAndIsUndoneAtOnce(t *testing.T) {
	sentences := []string{
		"it is missing", "sorry, wrong window", "ssh in first", "use the other one", "read the docs",
		"2 more tests", "boss says so", "add a test for this", "Quick question for you", "Are you sure", "+1 looks good", "agreed",
	}
	for _, width := range []int64{1400, 600} {
		t.Run(fmt.Sprint(width), func(t *testing.T) {
			t.Parallel()
			w := newWorld(t)
			claude, b := w.browse(finding("One"), queueChoice(), finding("Three"), finding("Four"))
			b.do(chromedp.EmulateViewport(width, 800))
			w.run("reply", "T1", "--choose", "1", "--draft")
			before := w.stagedAnswers()
			for mode, enter := range map[string]string{"a thread": "", "the review": "s", "the text": "c", "the help": "?", "a menu": "A"} {
				for _, sentence := range sentences {
					b.open(2)
					b.keys(enter)
					if enter != "" {
						b.until(`$("dialog[open], #bulk[open], .in-text")`)
						b.eval(`document.dispatchEvent(new Event("pointerdown"))`) // As a pause does, it sets the sentence apart.
					}
					b.burst(sentence + "\r")
					b.settle()
					if got := claude.poll(); strings.Contains(got, "[User") || len(w.snapshot().Threads) != 4 {
						t.Fatalf("%q in %s told the agent:\n%s", sentence, mode, got)
					}
					if got := w.stagedAnswers(); got != before {
						b.keys("u")
						t.Logf("%q in %s staged %s", sentence, mode, got)
						w.untilStaged(before)
						b.settle()
					}
					b.forgetWords(w)
				}
			}
			b.burst("ss")
			eventually(t, "the send", func() bool { return w.stagedAnswers() == "" })
			startsWith(t, claude.poll(), "[User replied 'Fix' via browser] #1 T1 One")
		})
	}
}

// forgetWords drops the words that are kept though they are not staged.
func (b *tab) forgetWords(w *world) {
	b.t.Helper()
	for key := range w.snapshot().Drafts.Jottings {
		b.eval(fmt.Sprintf(`fetch("/api/sessions/%s/actions", {method: "POST", body: JSON.stringify({do: "jot", key: %q})})`, w.ref().ID, key))
	}
}

func TestAKeyThatPromisesAFieldGivesOneInTheBrowser(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	claude, b := w.browse(finding("One"))
	b.keys("1")
	b.see("#review", "Fix")
	b.keys("EIt is so\r")
	w.untilStaged(`T1 [Fix] "It is so"  0; `)
	for _, width := range []int64{1400, 600} {
		b.do(chromedp.EmulateViewport(width, 800))
		for _, mode := range []string{"", "s", "?", "z"} {
			for _, c := range []struct{ key, field string }{{"n", "note"}, {"e", "reply"}, {"/", "filter"}, {"E", "reply"}, {"Q", "question"}} {
				b.settle()
				b.keys(mode + c.key + "rdss")
				b.until(fmt.Sprintf(`(f => f.id === %q && f.checkVisibility() && f.value.endsWith("rdss"))(document.activeElement)`, c.field))
			}
		}
	}
	b.settle()
	lacks(t, claude.poll(), "[User")
	contains(t, w.stagedAnswers(), "note rdss\n\nrdss\n\n")
}

func TestOtherLayoutsPressTheKeyInThatPlaceInTheBrowser(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	claude, b := w.browse(finding("One"), finding("Two"))
	b.eval(`[["２", "Digit2"], ["в", "KeyD"], ["ы", "KeyS"]].map(([key, code]) => document.body.dispatchEvent(new KeyboardEvent("keydown", {key, code, bubbles: true})))`)
	b.see("#toast", "Sent 2 answers")
	contains(t, claude.poll(), "[User replied 'Later' via browser]", "[User deferred")
	w.wantStatus(state.Deferred, "T2")
}
