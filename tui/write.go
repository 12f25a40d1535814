package tui

import (
	"fmt"
	"slices"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/present"
	"github.com/yourcall-mcp/yourcall/tui/internal/editor"
	"github.com/yourcall-mcp/yourcall/tui/internal/look"
	"github.com/yourcall-mcp/yourcall/tui/internal/mode"
	"github.com/yourcall-mcp/yourcall/tui/internal/queue"
	"github.com/yourcall-mcp/yourcall/tui/internal/send"
)

// reply returns an editor of the reply to a thread.
func (a *answers) reply(t *state.Thread) *editor.Editor {
	title, placeholder := fmt.Sprintf("Reply to %s", t.ID), ""
	if d := a.Snap.Drafts.Of(t.ID); d != nil && len(d.Choices) > 0 {
		title += " → " + present.Labels(t, d.Choices)
	}
	if len(t.Questions) > 0 {
		placeholder = "Your answer, or end with ? to ask back"
	}
	return a.editors.Draft(queue.Slot{Thread: t.ID}, a.reader.Seen(t), title, placeholder)
}

func (a *answers) writeReply(t *state.Thread) mode.Action { return mode.Push{Mode: a.reply(t)} }

// staged follows Enter in the editor of a draft.
func (a *answers) staged(s editor.Staged) mode.Action {
	r := a.Find(s.Item)
	if r.Snapshot == nil || !r.Snapshot.Drafts.Of(s.Thread).Staged() {
		return nil
	}
	if s.Thread == state.Asking && len(*a.modes) == 0 {
		return mode.Push{Mode: send.Only(a.Context, s.Item)}
	}
	var said mode.Action
	if r.Thread == nil {
		said = mode.Say("Staged %s. It goes with your next send.", s.Thread.Name()) // No row of the list shows it.
	} else {
		a.answered = s.Item
	}
	switch {
	case s.Comment != "" && isQuestion(r.Draft(), s.Comment) && len(*a.modes) == 0:
		if !r.AnswersBeside() {
			return mode.Say("Staged. The agent hears nothing until you answer here, so the question goes with your answer.")
		}
		return mode.Push{Mode: &send.Question{Context: a.Context, Item: s.Item, Key: s.Comment}}
	case r.Thread != nil && r.Mark() == present.Held && !a.reader.Outdated():
		return mode.Say(justChanged, r.ID)
	case s.Comment != "" || len(*a.modes) > 0: // One comment is seldom the whole answer.
		return said
	case r.Thread != nil && s.Item == a.list.Cursor && !s.Aside && !a.reader.Outdated():
		return a.moveOn
	}
	return mode.Steps{said, a.offerSend}
}

func isQuestion(d *state.Draft, key string) bool {
	return slices.ContainsFunc(d.Comments, func(c state.Comment) bool { return c.Kind == state.Query && c.Text != "" && c.Key() == key })
}

// writeOnAnswered adds words to the last answer, and then returns to where the cursor had gone on to.
func (a *answers) writeOnAnswered() mode.Action {
	back := a.list.Cursor
	a.reveal(a.answered)
	w := a.reply(a.reader.Shown())
	if d := a.Snap.Drafts.Of(w.Thread); d.Staged() {
		w.Seen = d.Seen // It was not on screen when the key was pressed, so this is no second look.
	}
	w.Aside, w.Left = true, func() {
		if a.Find(back).Thread != nil {
			a.reveal(back)
		}
	}
	return mode.Push{Mode: w}
}

// note returns an editor of the session's note. In the inbox, the note goes to the agent of the thread that it is written beside.
func (a *answers) note() *editor.Editor {
	w := a.editors.Draft(queue.Slot{}, 0, "Note to the agent", "Anything that belongs to no thread")
	if a.Inbox != nil && len(*a.modes) == 0 {
		w.Beside = a.list.Cursor.Thread
	}
	if a.Inbox != nil || len(a.Snap.Agents) > 1 {
		w.Title = look.Join(" in ", "Note to "+present.NoteTo(a.Snap, w.Beside), a.All().Name(a.Snap.ID))
	}
	return w
}

func (a *answers) writeNote() mode.Action {
	w := a.note()
	w.NewParagraph()
	return mode.Push{Mode: w}
}

// editDraft opens the editor on one of the send screen's entries.
func (a *answers) editDraft(it state.Item) mode.Action {
	if !it.Thread.Loose() {
		a.visit(it)
		return a.writeReply(a.current())
	}
	if it.Session != a.Snap.ID {
		a.goTo(it)
	}
	if it.Thread == state.Asking {
		return a.askAgent()
	}
	return mode.Push{Mode: a.note()}
}

func (a *answers) addOption(t *state.Thread) mode.Action {
	seen := a.reader.Seen(t)
	w := a.editors.Jot(state.LabelKey(t.ID), fmt.Sprintf("New option on %s", t.ID), "Its label", func(label string) state.Action {
		return state.AddOption{Thread: t.ID, Label: label, Description: a.Snap.Drafts.Jottings[state.DescriptionKey(t.ID)], Seen: seen}
	})
	w.OneLine = true
	w.Confirmed = func() mode.Action { return mode.Notice(present.Added(a.Snap.Thread(t.ID), a.Snap.Drafts.Of(t.ID))) }
	return mode.Push{Mode: w}
}

func (a *answers) ask() mode.Action {
	if a.reader.CanAsk() {
		return a.reader.Ask()
	}
	return a.askAgent()
}

// askAgent opens the editor on the question, which starts a thread when it is sent.
func (a *answers) askAgent() mode.Action {
	w := a.editors.Draft(queue.Slot{Thread: state.Asking}, 0, "Ask the agent", "Your question")
	return mode.Steps{mode.Try{Action: state.AskAgent{Text: "?"}}, mode.Push{Mode: w}}
}
