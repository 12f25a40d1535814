package tui

import (
	"cmp"
	"errors"
	"fmt"
	"image/color"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/yourcall-mcp/yourcall/state"
)

func TestEditingKeys(t *testing.T) {
	for keys, want := range map[string]string{
		"abc<left><left>X":                     "aXbc",
		"one two<ctrl+w>three":                 "one three",
		"one two<ctrl+u>x <ctrl+y>":            "x one two",
		"one two<alt+b><ctrl+k>":               "one ",
		"e\u0301👩‍👩‍👧<backspace>":              "e\u0301",
		"日本語<home><delete><right>x":            "本x語",
		"abc<ctrl+j>d<up>X<down><down>Y":       "aXbc\ndY",
		"a<tab>b<shift+enter>c<ctrl+a>-<left>": "a\tb\n-c",
	} {
		newFixture(t, findings(2)...).keys("e" + keys).staged("T1=" + want)
	}
}

func TestAPasteIsTextAndNeverKeys(t *testing.T) {
	d := newFixture(t, findings(1)...)
	d.feed(tea.PasteMsg{Content: "1s\r\n\tindented\rlast\x1b[2J"})
	d.rest().staged("T1=1s\n\tindented\nlast\x1b[2J").told("").sees("last␛[2J")
	d.feed(tea.PasteMsg{Content: strings.Repeat("x", state.MaxText)})
	d.rest().sees("256 KiB").staged("T1=1s\n\tindented\nlast\x1b[2J")
}

func TestTwoViewsWritingAtOnceKeepBothTexts(t *testing.T) {
	d := newFixture(t, findings(2)...).keys("e")
	elsewhere := func(text string, base int) {
		_, err := d.Store.Do(d.Session, state.Browser, state.Write{Thread: "T1", Text: text, Base: base})
		check(t, err)
	}
	elsewhere("theirs", 0)
	d.burst("mine").saveText()
	d.burst(" too").saveText()
	d.rest().staged("T1=theirs\nmine too").sees("┃ theirs")
	elsewhere("rewritten", d.disk().Drafts.Of("T1").Rev)
	d.rest().keys("!").staged("T1=rewritten!")
}

// blockDrafts makes every write of a draft fail, also for root, until it is undone.
func (d *fixture) blockDrafts() (undo func()) {
	dir := filepath.Join(d.Store.Home(), "drafts")
	check(d.t, os.RemoveAll(dir))
	check(d.t, os.Symlink("nowhere/drafts", dir))
	return func() { check(d.t, os.Remove(dir)) }
}

func TestTextThatCannotBeSavedStaysOnScreenAndHoldsUpTheSend(t *testing.T) {
	d := newFixture(t, findings(1)...)
	unblock := d.blockDrafts()
	d.keys("ePrecious words<enter>s").told("").sees("┃ Precious words", "Nothing was saved")
	d.keys("!<enter>").sees("┃ Precious words!")
	if _, err := d.queue.Finish(); err == nil || !strings.Contains(err.Error(), "Precious words!") {
		t.Fatalf("quitting would lose the text: %v", err)
	}
	d.keys("<ctrl+c>").sees("Quit again")
	equal(t, len(d.out), 0)
	unblock()
	d.rest().staged("T1=Precious words!").keys("<enter>s").told("T1 replied Precious words!").seesNo("Nothing was saved")
}

func TestWordsForAThreadThatHasGoneBecomeTheNote(t *testing.T) {
	d := newFixture(t, findings(1)...).keys("e")
	check(t, os.Remove(filepath.Join(d.Store.Home(), "sessions", d.Session.ID+".json")))
	d.keys("Still here")
	equal(t, d.disk().Drafts.Note.Text, "Still here")
	d.keys(", and more")
	equal(t, d.disk().Drafts.Note.Text, "Still here, and more")
}

func TestAColourAnswerReachesThePaneWholeWhereverItIsCut(t *testing.T) {
	for _, answer := range []string{"\x1b]11;rgb:ffff/1111/2222\x1b\\", "\x1b]11;rgba:00/00/00/00\a"} {
		for cut := 1; cut < len(answer); cut++ {
			r, w, err := os.Pipe()
			check(t, err)
			k, buf := &keyboard{File: r}, make([]byte, 4096)
			var reads []string
			for _, part := range []string{"a" + answer[:cut], answer[cut:] + "b"} {
				_, err := w.WriteString(part)
				check(t, err)
				n, err := k.Read(buf)
				check(t, err)
				if reads = append(reads, string(buf[:n])); !k.escaped.IsZero() {
					k.escaped = k.escaped.Add(-time.Second)
				}
			}
			check(t, errors.Join(r.Close(), w.Close()))
			equal(t, reads[1], answer+"b")
			equal(t, reads[0], map[bool]string{true: "a\x1b", false: "a"}[cut == 1])
		}
	}
}

func TestEscAndBracketAreNotLostAsTheStartOfAColourAnswer(t *testing.T) {
	r, w, err := os.Pipe()
	check(t, err)
	defer r.Close()
	defer w.Close()
	k, buf := &keyboard{File: r}, make([]byte, 4096)
	read := func(typed string) string {
		_, err := w.WriteString(typed)
		check(t, err)
		n, err := k.Read(buf)
		check(t, err)
		return string(buf[:n])
	}
	equal(t, read("\x1b]"), "")
	equal(t, read("j"), "\x1b[27u]j")
	k.overdue.Store(true)
	equal(t, read("\x1b]"), "\x1b[27u]")
}

func TestTheThemeFollowsTheTerminalOnlyOnAuto(t *testing.T) {
	for theme, dark := range map[string]bool{"auto": false, "dark": true} {
		d := newFixture(t)
		d.options.Theme = theme
		d.feed(tea.BackgroundColorMsg{Color: color.White})
		equal(t, d.Palette.Theme.Dark, dark)
	}
}

func TestCommentsAttachToHeadings(t *testing.T) {
	d := newFixture(t, state.Post{Title: "Plan", Body: "## Data model\n\nTables.\n\n## Rollout\n\nSlowly."}, finding("Other"))
	d.keys("coroll<enter>cFaster<enter>").sees("Faster", "1 comment in the text").keys("s").sees("#rollout", "Faster").keys("s").told("T1 commented rollout Faster")
	d.agentDoes(state.Post{Title: "Bare"}).rest().keys("gc").sees("T3 has no text to comment on")
}

func TestSavedReplies(t *testing.T) {
	d := newFixture(t, findings(2)...)
	d.resting.editors.SavedReplies = []string{"Add a test first.", "Out of scope."}
	d.keys("eNo. <ctrl+r>scope<enter><enter>").staged("T1=No. Out of scope.")
}

func TestImagesComeFromPathsAndTheClipboard(t *testing.T) {
	d := newFixture(t, findings(2)...).keys("e")
	images := func(want int) {
		t.Helper()
		equal(t, len(cmp.Or(d.disk().Drafts.Of("T1"), new(state.Draft)).Images), want)
	}
	path := filepath.Join(d.Session.Project, "a shot.png")
	check(t, os.WriteFile(path, []byte("\x89PNG\r\n\x1a\none"), 0o600))
	for _, pasted := range []string{"'" + path + "' ", strings.ReplaceAll(path, " ", `\ `), "file://" + strings.ReplaceAll(path, " ", "%20")} {
		d.feed(tea.PasteMsg{Content: pasted})
		d.rest().staged("T1=").sees("1 image").keys("<ctrl+x>").staged("")
	}
	d.keys("a shot.png<ctrl+v>").staged("T1=").keys("<ctrl+x>")
	for _, words := range []string{"a shot.png", "/not/there.png"} {
		d.feed(tea.PasteMsg{Content: words})
		d.rest().staged("T1=" + words).keys("<ctrl+u>")
		images(0)
	}

	tools := t.TempDir()
	t.Setenv("PATH", tools)
	d.keys("<ctrl+v>").sees("No image could be read")
	for i, tool := range [][2]string{{"osascript", `echo '«data PNGf89504E470D0A1A0A00»'`}, {"wl-paste", `printf 'GIF89a'`}} {
		check(t, os.WriteFile(filepath.Join(tools, tool[0]), []byte("#!/bin/sh\n"+tool[1]), 0o700))
		d.keys("<ctrl+v>")
		images(i + 1)
	}
}

func TestCopyAndTheBrowser(t *testing.T) {
	d := newFixture(t, state.Post{Title: "Title", Body: "a\tb\n\x1b[201~rm"}).keys("y").sees("Asked the terminal to copy T1")
	equal(t, fmt.Sprint(d.out), "[T1 Title\n\na\tb\n␛[201~rm]")
	d.OpenBrowser = func(ref state.Ref, id state.ThreadID) (string, error) { return "Opened " + string(id), nil }
	d.keys("o").sees("Opened T1")
	d.OpenBrowser = func(state.Ref, state.ThreadID) (string, error) { return "", errors.New("No desktop.") }
	d.keys("o").sees("! No desktop.")
}

func TestASavedReplyDoesNotRunIntoTheWordBeforeIt(t *testing.T) {
	d := newFixture(t, findings(1)...)
	d.resting.editors.SavedReplies = []string{"Out of scope."}
	d.keys("e<ctrl+r><enter><ctrl+r><enter>").staged("T1=Out of scope. Out of scope.")
}

func TestANoteSaysWhereItWent(t *testing.T) {
	newFixture(t, findings(3)...).keys("1nBy the way<enter>").sees("Staged the note. It goes with your next send.")
}
