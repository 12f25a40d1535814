// Package editor is the field in which a reply, a comment, the note, a reason or a label is written. It saves as it is typed.
package editor

import (
	"errors"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/home"
	"github.com/yourcall-mcp/yourcall/state/text"
	"github.com/yourcall-mcp/yourcall/tui/internal/field"
	"github.com/yourcall-mcp/yourcall/tui/internal/look"
	"github.com/yourcall-mcp/yourcall/tui/internal/menu"
	"github.com/yourcall-mcp/yourcall/tui/internal/mode"
	"github.com/yourcall-mcp/yourcall/tui/internal/queue"
)

// Store is what an editor needs of a [state.Store], off the key path.
type Store interface {
	AddImage([]byte) (state.Image, error)
	Paths() home.Dir
	FindID(string) (state.Ref, error)
	Do(state.Ref, state.View, ...state.Action) (*state.Outcome, error)
}

// Factory makes editors.
type Factory struct {
	*mode.Context
	Store        Store
	SavedReplies []string
}

// Editor is the mode. Whoever opens it may set its exported fields.
type Editor struct {
	*Factory
	field.Field
	queue.Slot
	// Preview is shown above the text: what confirming it will do.
	Title, Placeholder, Preview string
	// Seen is the revision of the thread that the words belong to.
	Seen int
	// Beside is the thread that the note is written beside, whose agent then gets it.
	Beside state.ThreadID
	// Inline is set for a comment's editor, which stands under its lines.
	Inline bool
	// Aside is set if the words are added to an earlier answer, so that staging them leads to no other thread.
	Aside bool
	// Left is done whenever the editor closes, and Confirmed follows Enter in a jotting.
	Left, Confirmed mode.Action
	// ToNextField, if set, opens the editor of another part of the same thing, and NextField names that.
	ToNextField mode.Action
	NextField   string
	// Emptied, if set, follows Enter once the person has deleted all the text.
	Emptied mode.Action

	// confirm makes the action that Enter takes, if the text is no draft.
	confirm func(text string) state.Action
	// burst is that of the key which opened it, so that one undo takes back the words with what the keys before them did.
	burst state.InBurst
	// saved is the text as last given to the queue, and due is set while a save is on its way.
	saved string
	due   bool
	// start is a text that the person has not typed, such as a suggestion's lines. Left as it is, it counts as before.
	start, before string
}

// Staged tells that Enter has closed the editor on a draft, which is of a thread, the note or the question.
type Staged struct {
	state.Item
	// Comment is the key of the comment that was written, if it was one.
	Comment string
	Aside   bool
}

// saveAfter is the longest that a typed character waits for its write.
const saveAfter = 100 * time.Millisecond

// Draft returns an editor of the text in that slot.
func (f *Factory) Draft(at queue.Slot, seen int, title, placeholder string) *Editor {
	w := &Editor{Factory: f, Slot: at, Seen: seen, Title: title, Placeholder: placeholder, saved: at.Read(f.Snap.Drafts)}
	w.burst = f.Burst
	w.Set(w.saved)
	if at.Jotting == "" {
		w.Killed = f.Snap.Drafts.Undone(at.Thread, at.Anchor)
	}
	if w.Killed != "" {
		w.Placeholder = "Ctrl-y brings back the words that you undid"
	}
	return w
}

// Jot returns an editor of words that are kept under a key until Enter makes an action of them.
func (f *Factory) Jot(key, title, placeholder string, confirm func(text string) state.Action) *Editor {
	w := f.Draft(queue.Slot{Jotting: key}, 0, title, placeholder)
	w.confirm = confirm
	return w
}

// Prefill shows a text that is saved only once the person has changed it.
func (w *Editor) Prefill(text string) {
	w.start, w.before = text, w.Text
	w.Set(text)
}

// NewParagraph parts what will be typed from what is there.
func (w *Editor) NewParagraph() {
	if w.Text != "" && !strings.HasSuffix(w.Text, "\n") {
		w.Prefill(w.Text + "\n\n")
	}
}

func (w *Editor) Keys() []mode.Binding {
	jotting := w.confirm != nil
	keys := []mode.Binding{
		mode.Bind("confirm", w.enter).Doc("stage the text and go on, or confirm a reason or a label").
			FooterIf(jotting, "confirm", 9).Footer("stage", 9),
		mode.Bind("new_line", func() mode.Action { return w.Put("\n") }).Doc("a new line").
			Unless(w.OneLine, "This takes only one line.").Footer("new line", 7),
		mode.Bind("editor", w.handOver).Doc("go on in your editor").Footer("editor", 5),
		mode.Bind("attach", w.attachClipboard).
			Doc("attach the clipboard's image, or the one whose path you typed; a pasted path attaches by itself").
			Unless(jotting, "Only a reply, a comment, a note or a question takes an image.").Footer("image", 4),
		mode.Bind("detach", w.detach).Doc("take the last image off").
			Unless(len(w.images()) == 0, "No image is attached.").Footer("remove image", 6),
		mode.Bind("saved_replies", w.openSavedReplies).Doc("insert a saved reply").
			Unless(len(w.SavedReplies) == 0, "There are no saved replies. List them as saved_replies in config.toml.").Footer("saved", 6),
		mode.Bind("back", w.leave).Doc("back, keeping the text").Footer("back", 8),
	}
	if w.ToNextField == nil { // Its key is then typed.
		return keys
	}
	next := func() mode.Action { return mode.Steps{w.leave(), w.ToNextField} }
	return append(keys, mode.Bind("next_field", next).Doc("in a decision, go to its next part").Footer(w.NextField, 8))
}

// Typed starts the clock at the first unsaved character. Later ones do not
// restart it, so that steady typing is saved too.
func (w *Editor) Typed() mode.Action {
	if w.due || w.Text == w.saved {
		return nil
	}
	w.due = true
	return mode.After{Delay: saveAfter, Action: func() mode.Action {
		w.due = false
		return w.Save()
	}}
}

// own is the text, unless the person has yet to make it theirs.
func (w *Editor) own() string {
	if w.Text == w.start {
		return w.before
	}
	return w.Text
}

// Save returns the job that takes the text to the disk, or nil if it is there.
func (w *Editor) Save() mode.Action {
	if w.own() == w.saved {
		return nil
	}
	change := queue.TextChange{Slot: w.Slot, From: w.saved, To: w.own(), Seen: w.Seen, Beside: w.Beside, Burst: w.burst}
	w.saved = change.To
	return queue.Job{Text: &change}
}

// TakeUp shows what another view has made of the text. Unsaved typing is joined to it by the next write.
func (w *Editor) TakeUp() {
	if stored := w.Read(w.Snap.Drafts); w.Text == w.saved && stored != w.saved && (w.Thread.Loose() || w.Snap.Thread(w.Thread) != nil) {
		w.saved = stored
		w.Set(stored)
	}
}

// leave closes the editor and keeps the text.
func (w *Editor) leave() mode.Action {
	return mode.Steps{w.Save(), mode.Close{Mode: w}, w.Left}
}

func (w *Editor) enter() mode.Action {
	switch {
	case w.Unsaved != nil:
		return w.Save()
	case w.confirm == nil:
		return w.stage()
	}
	return mode.Steps{w.Save(), mode.Act(w.confirm(w.Text)), w.leave, w.Confirmed}
}

func (w *Editor) stage() mode.Action {
	if w.Emptied != nil && strings.TrimSpace(w.Text) == "" {
		return mode.Steps{w.leave(), w.Emptied}
	}
	if w.Anchor != "" && w.start != "" && w.own() == "" {
		return mode.Steps{w.leave(), mode.Say("Nothing is suggested, since you wrote nothing new. Press {strike} to strike lines out.")}
	}
	return mode.Steps{w.leave(), Staged{state.Item{Session: w.Snap.ID, Thread: w.Thread}, w.Anchor, w.Aside}}
}

// Put types a text.
func (w *Editor) Put(text string) mode.Action {
	if !w.Insert(text) {
		return errors.New("That would be over the limit of 256 KiB. Put it in a file, and give the path.")
	}
	return w.Typed()
}

func (w *Editor) openSavedReplies() mode.Action {
	items := make([]menu.Item, len(w.SavedReplies))
	for i, reply := range w.SavedReplies {
		items[i] = menu.Item{Label: text.OneLine(reply), Pick: func() mode.Action {
			if w.At > 0 && !strings.ContainsAny(w.Text[w.At-1:w.At], " \t\n") {
				return w.Put(" " + reply)
			}
			return w.Put(reply)
		}}
	}
	return mode.Steps{w.Save(), mode.Push{Mode: menu.New(&w.Palette, "Saved replies", items, 0)}}
}

// Rows draws the text, or the placeholder, and says where the cursor is in it.
func (w *Editor) Rows(width, most int) (rows []string, x, y int) {
	rows, x, y = w.View(width, most)
	if w.Text == "" {
		rows[0] = w.Dim(look.Cut(w.Placeholder, width))
	}
	return rows, x, y
}

func (w *Editor) Panel(width, most int) ([]string, *tea.Cursor) {
	var preview []string
	if w.Preview != "" {
		preview = look.Indent(" ", look.Wrap(w.Preview, width-2, w.Dim))
		preview = preview[:look.Clamp(most-2, 0, len(preview))]
	}
	rows, x, y := w.Rows(width-4, max(1, most-1-len(preview)))
	title := w.Rule(width, w.Accent(w.Bold(look.Clean(w.Title))), w.Attached())
	return slices.Concat([]string{title}, preview, look.Indent(" "+w.Accent("┃")+" ", rows)), tea.NewCursor(x+3, 1+len(preview)+y)
}
