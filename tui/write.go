package tui

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/text"
	"github.com/yourcall-mcp/yourcall/tui/internal/field"
	"github.com/yourcall-mcp/yourcall/tui/internal/look"
	"github.com/yourcall-mcp/yourcall/tui/internal/page"
	"github.com/yourcall-mcp/yourcall/tui/internal/queue"
)

// writing is the editor under the thread, for a reply, a comment, the note, a reason or a label.
type writing struct {
	field.Field
	queue.Slot
	title, placeholder string
	// preview is shown above the text: what confirming it will do.
	preview string
	// saved is the text as last given to the queue, and seen the thread's Rev when writing began.
	saved string
	seen  int
	due   bool
	// prefill is what a suggestion starts with. Left as it is, it is no suggestion.
	prefill string
	// parted is the text with the empty line that starts a new paragraph. Left as it is, it has not changed.
	parted string
	// opener is the letter that opened the field. midWord is set if that followed a letter, and runsOn if one followed it.
	opener          rune
	midWord, runsOn bool
	// arrived is when the field opened by itself, on a question that takes only words.
	arrived time.Time
	// inline is set for a comment's editor, which stands under its lines.
	inline bool
	// confirm makes the action that Enter takes, if the text is no draft.
	confirm func(text string) state.Action
	// next runs as soon as that action is taken, and onSaved once it is on disk. Either may be nil.
	next    func(*model)
	onSaved func(*model, *state.Outcome)
	// from and back are the mode and the thread to return to.
	from mode
	back state.Item
}

func (w *writing) scope() scope {
	if w.confirm != nil {
		return inJotting
	}
	return inDraft
}

func (w *writing) input() *field.Field { return &w.Field }

func (m *model) write(at queue.Slot, seen int, title, placeholder string) *writing {
	w := &writing{Slot: at, seen: seen, title: title, placeholder: placeholder, from: m.mode}
	w.saved = at.Read(m.snap.Drafts)
	if w.Set(w.saved); at.Jotting == "" {
		w.Set(m.snap.Drafts.Resume(at.Thread, at.Anchor))
	}
	m.mode = w
	return w
}

func (m *model) writeReply(t *state.Thread) {
	title := fmt.Sprintf("Reply to %s", t.ID)
	if d := m.snap.Drafts.Of(t.ID); d != nil && len(d.Choices) > 0 {
		title += " → " + page.Labels(t, d.Choices)
	}
	m.write(queue.Slot{Thread: t.ID}, t.Rev, title, replyHint(t))
}

// writeOnAnswered adds words to the last answer, and then returns to where the cursor had gone on to.
func (m *model) writeOnAnswered() {
	_, t := m.find(m.answered)
	if m.answered == m.here() {
		t = m.shown()
	}
	if t == nil {
		m.say("Nothing has been answered yet. Press e to write on this thread.")
		return
	}
	back := m.here()
	m.revealItem(m.answered)
	m.writeReply(t)
	m.editor().back = back
	if d := m.snap.Drafts.Of(t.ID); d.Staged() {
		m.editor().seen = d.Seen // It was not on screen when the key was pressed, so this is no second look.
	}
}

func (m *model) editNote() {
	m.write(queue.Slot{}, 0, look.Join(" of ", "Note to the agent", m.all().Name(m.snap.ID)), "Anything that belongs to no thread")
}

// writeNote starts a new paragraph of the note.
func (m *model) writeNote() {
	m.editNote()
	if w := m.editor(); w.Text != "" && !strings.HasSuffix(w.Text, "\n") {
		w.parted = w.Text + "\n\n"
		w.Set(w.parted)
	}
}

func (m *model) jot(key, title, placeholder string, confirm func(string) state.Action) *writing {
	w := m.write(queue.Slot{Jotting: key}, 0, title, placeholder)
	w.confirm = confirm
	return w
}

// editor returns the editor that is open, even under a menu, or nil.
func (m *model) editor() *writing {
	mode := m.mode
	if over, ok := mode.(*menu); ok {
		mode = over.from
	}
	w, _ := mode.(*writing)
	return w
}

// typed starts the clock at the first unsaved character. Later ones do not
// restart it, so that steady typing is saved too.
func (w *writing) typed(m *model) {
	if w.takeLoneKeys(m); w.due || w.Text == w.saved {
		return
	}
	w.due = true
	m.cmds = append(m.cmds, tea.Tick(m.saveAfter, func(time.Time) tea.Msg {
		return result(func(m *model) { w.due = false; m.saveText() })
	}))
}

// own is the text, unless the person has yet to make it theirs.
func (w *writing) own() string {
	if w.Text == w.prefill {
		return ""
	}
	if w.Text == w.parted {
		return strings.TrimSuffix(w.Text, "\n\n")
	}
	return w.Text
}

func (m *model) saveText() {
	w := m.editor()
	if w == nil || w.own() == w.saved {
		return
	}
	change := queue.TextChange{Slot: w.Slot, From: w.saved, To: w.own(), Seen: w.seen}
	w.saved = change.To
	m.preview(change.Action())
	m.enqueue(queue.Job{Text: &change})
}

// takeUp shows what another view has made of the text. Unsaved typing, here
// or in the person's own editor, is joined to it by the next write.
func (w *writing) takeUp(m *model) {
	if stored := w.Read(m.snap.Drafts); w.Text == w.saved && stored != w.saved && !m.waiting && (w.Thread == "" || m.snap.Thread(w.Thread) != nil) {
		w.saved = stored
		w.Set(stored)
	}
}

// leave closes the editor and keeps the text.
func (w *writing) leave(m *model) {
	m.saveText()
	if w.Anchor != "" {
		m.reading.cursor.from = page.Address{}
	}
	m.mode, m.written = w.from, w
	if _, t := m.find(w.back); t != nil {
		m.revealItem(w.back)
	}
}

func (w *writing) stage(m *model) {
	if m.saveText(); m.unsaved != nil {
		return
	}
	if w.confirm != nil && w.mayBeProse() {
		w.midWord, w.runsOn = false, false
		m.say("That may be a sentence whose “%c” opened this field. Press Enter again if you meant it, or Esc.", w.opener)
		return
	}
	if w.confirm != nil {
		if m.doThen(w.onSaved, w.confirm(w.Text)) != nil {
			if w.leave(m); w.next != nil {
				w.next(m)
			}
		}
		return
	}
	snap := m.snap // Leaving may go on to another session.
	w.leave(m)
	if w.prefill != "" && w.saved == "" {
		m.say("Nothing is suggested, since you wrote nothing new. Press x to strike lines out.")
		return
	}
	d, t := snap.Drafts.Of(w.Thread), snap.Thread(w.Thread)
	if !d.Staged() {
		return
	}
	if t == nil {
		m.say("The note goes with your next send.") // No row of the list shows it.
	} else {
		m.answered = state.Item{Session: snap.ID, Thread: t.ID}
	}
	switch {
	case t != nil && d.Flagged(t) && !m.outdated():
		m.say("Saved, but held back: the agent changed %s. Read it, then press K to keep your answer.", t.ID)
	case w.Anchor != "" || w.from.scope() == inReview: // One comment is seldom the whole answer.
	case t != nil && m.answered == m.here() && w.back.Thread == "" && !m.outdated():
		m.moveOn()
	default:
		m.reviewIfReady()
	}
}

func (w *writing) put(m *model, text string) {
	if !w.Insert(text) {
		m.complain(errTooLong)
	}
	w.typed(m)
}

var errTooLong = errors.New("That would be over the limit of 256 KiB. Put it in a file, and give the path.")

// paste never acts as keys. In the list it starts a reply, and in the text a comment.
func (m *model) paste(text string) {
	m.notice = notice{}
	if m.scope() == inText {
		m.comment(m.shown())
	}
	if _, ok := m.mode.(browsing); ok {
		if t := m.aimedAt(); t != nil {
			m.writeReply(t)
		}
	}
	if w, ok := m.mode.(*writing); ok {
		w.put(m, text)
		// A relative path is more likely a file that is being talked about than one dropped on the terminal.
		if path := imagePath(text); w.confirm == nil && (filepath.IsAbs(path) || strings.HasPrefix(path, "~/")) {
			w.attachPasted(m, path, text)
		}
	} else if t, ok := m.mode.(typist); ok {
		t.input().Insert(text)
		t.typed(m)
	}
}

func (w *writing) savedReplies(m *model) {
	if len(m.SavedReplies) == 0 {
		m.say("There are no saved replies. List them as saved_replies in config.toml.")
		return
	}
	items := make([]item, len(m.SavedReplies))
	for i, reply := range m.SavedReplies {
		items[i] = item{label: text.OneLine(reply), pick: func(m *model) {
			if w.At > 0 && !strings.ContainsAny(w.Text[w.At-1:w.At], " \t\n") {
				w.put(m, " ")
			}
			w.put(m, reply)
		}}
	}
	m.openMenu("Saved replies", items)
}

func (w *writing) panel(m *model, width, most int) ([]string, *tea.Cursor) {
	var preview []string
	if w.preview != "" {
		preview = look.Indent(" ", look.Wrap(w.preview, width-2, m.Dim))
		preview = preview[:look.Clamp(most-2, 0, len(preview))]
	}
	lines, x, y := w.View(width-4, max(1, most-1-len(preview)))
	y += len(preview)
	if w.Text == "" {
		lines[0] = m.Dim(look.Cut(w.placeholder, width-4))
	}
	for i, line := range lines {
		lines[i] = " " + m.Accent("┃") + " " + line
	}
	images := ""
	if n := len(w.images(m)); n > 0 {
		images = text.Count(n, "image")
	}
	return append([]string{m.Rule(width, m.Accent(m.Bold(look.Clean(w.title))), m.Dim(images))}, append(preview, lines...)...), tea.NewCursor(x+3, y+1)
}
