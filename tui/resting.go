package tui

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/present"
	"github.com/yourcall-mcp/yourcall/tui/internal/decisions"
	"github.com/yourcall-mcp/yourcall/tui/internal/editor"
	"github.com/yourcall-mcp/yourcall/tui/internal/mode"
	"github.com/yourcall-mcp/yourcall/tui/internal/pager"
	"github.com/yourcall-mcp/yourcall/tui/internal/queue"
	"github.com/yourcall-mcp/yourcall/tui/internal/reader"
	"github.com/yourcall-mcp/yourcall/tui/internal/send"
)

// resting is the screen that the pane rests in. It has the keys while no mode is open, and answers what the modes ask for.
type resting struct {
	answers
	others sessions
}

func newResting(c *mode.Context, o *Options, modes *mode.Stack) *resting {
	editors := &editor.Factory{Context: c, Store: o.Store, SavedReplies: o.SavedReplies}
	shown := &threads{Context: c, reader: reader.New(editors), modes: modes}
	return &resting{answers{threads: shown, editors: editors, options: o, window: &window{}}, sessions{Context: c, options: o}}
}

// answer returns what to do about an action that is a mode's own.
func (s *resting) answer(action mode.Action) mode.Action {
	switch a := action.(type) {
	case mode.Answered:
		return func() { s.answered = state.Item(a) }
	case editor.Staged:
		return s.staged(a)
	case reader.Filter:
		return s.openFilter()
	case reader.OpenPicture:
		return s.openBrowser()
	case reader.OpenCommit:
		return s.openCommit(a)
	case reader.Visit:
		return s.visitMarked(a.Thread)
	case send.Confirm:
		return s.send(state.Item(a))
	case send.GoOn:
		return s.goOn()
	case send.Visit:
		return mode.Steps{mode.Home{}, func() { s.visit(state.Item(a)) }}
	case send.Edit:
		return s.editDraft(state.Item(a))
	case pager.Choose:
		return s.choose(a.Thread, a.Number)
	case pager.Comment:
		if a.Thread != s.list.Cursor.Thread {
			return nil
		}
		return mode.Steps{mode.Home{}, s.reader.EnterText, func() { s.reader.Seek(a.At) }}
	case decisions.Overrule:
		// Looking brings the thread back, if it is in the archive.
		bringBack := []state.Part{{Session: a.Session, Actions: []state.Action{state.Look{Thread: a.Thread}}}}
		return openSession{Session: a.Session, Parts: bringBack, Then: func(state.Outcomes) mode.Action {
			if s.Snap.ID != a.Session.ID || s.Snap.Thread(a.Thread) == nil {
				return nil
			}
			return s.editDraft(s.item(a.Thread))
		}}
	}
	panic(fmt.Sprintf("%T is no action", action))
}

// follow goes to the session last posted in, once nothing here needs the person.
func (s *resting) follow() mode.Action {
	ref, posted := s.others.toFollow()
	if !posted || len(*s.modes) > 0 || s.reader.InText() || s.Status().Unanswered > 0 || len(s.Snap.Drafts.Threads)+len(s.Snap.Drafts.Loose()) > 0 {
		return nil
	}
	s.guard.following = true
	return s.others.open(ref)
}

// paste opens the editor that a paste goes to: of a comment in the text, and in the list of a reply.
func (s *resting) paste() mode.Action {
	if s.reader.InText() {
		return s.reader.Comment()
	}
	return s.at(s.aimedAt(), s.writeReply)
}

// click is for a point of the thread's area.
func (s *resting) click(x, y, height int) mode.Action {
	if number := s.reader.ChoiceAt(x, y, height); number > 0 {
		return s.at(s.aimedAt(), func(t *state.Thread) mode.Action { return s.choose(t, number) })
	}
	return func() { s.reader.Click(x, y) }
}

// openDecisions has keys wait until the decisions have been read.
func (s *resting) openDecisions() mode.Action {
	d := decisions.New(s.editors, s.options.Store)
	return mode.Steps{mode.Push{Mode: d}, mode.Hold(true), d.Load(mode.Hold(false))}
}

// askWhatToReview starts a review from the person's side. If what they name cannot be read, the words come back to be mended.
func (s *resting) askWhatToReview(typed string) mode.Action {
	w := s.editors.Jot(present.SubjectKey, "Review what?", "Nothing for what is uncommitted, or a path, staged, branch, turn, a commit, A..B",
		func(string) state.Action { return state.Jot{Key: present.SubjectKey} })
	w.OneLine, w.Preview = true, "For some paths only: branch -- api/ ':!*_test.go'"
	w.Set(cmp.Or(typed, w.Text))
	w.Confirmed = func() mode.Action {
		read, session, name := s.options.Store.ReadNamed, s.Snap.Ref, strings.TrimSpace(w.Text)
		return mode.Steps{mode.Say("Reading %s…", cmp.Or(name, "what is uncommitted")), mode.Await(func() mode.Action {
			subject, err := read(session, state.Terminal, name)
			if err != nil {
				return mode.Steps{func() mode.Action { return s.askWhatToReview(name) }, err}
			}
			return mode.Steps{mode.Notice(""), s.startReview(subject)}
		})}
	}
	return mode.Push{Mode: w}
}

// openCommit starts a review of one of the commits that a review lists.
func (s *resting) openCommit(c reader.OpenCommit) mode.Action {
	read, session := s.options.Store.ReadCommit, s.Snap.Ref
	return mode.Await(func() mode.Action {
		subject, err := read(session, c.Thread, c.Hash)
		if err != nil {
			return err
		}
		return s.startReview(subject)
	})
}

func (s *resting) startReview(subject *state.Subject) mode.Action {
	var started state.ThreadID
	show := func(o state.Outcomes) mode.Action {
		// On the way to the disk another thread may have taken its number. The cursor follows, unless the person has gone on.
		stays := s.list.Cursor.Thread == started && len(*s.modes) == 0 && !s.reader.InText()
		if started != "" && (started == o[0].Started || !stays) {
			return nil
		}
		started = o[0].Started
		return mode.Steps{func() { s.visit(s.item(started)) }, func() { s.reader.Filled = true }}
	}
	return mode.Do{Actions: []state.Action{state.StartReview{Subject: subject}}, Then: show, Saved: show}
}

const noBrowser = "There is no browser view here."

func (s *resting) openBrowser() mode.Action {
	open, ref, id := s.options.OpenBrowser, s.Snap.Ref, s.list.Cursor.Thread
	if open == nil {
		return mode.Say(noBrowser)
	}
	return mode.Steps{mode.Say("Opening the browser…"), mode.Report(func() (string, error) { return open(ref, id) })}
}

// showAgent takes the person to the terminal of the thread's agent.
func (s *resting) showAgent(t *state.Thread) mode.Action {
	agent, giveBack := s.Snap.AgentOf(t), s.leaveWindow()
	show := func() (string, error) {
		giveBack()
		return "", s.options.ShowAgent(agent)
	}
	// Through the queue: a popup ends with this, and the keys before it must be on disk.
	return onceSaved(mode.Report(show))
}

// onceSaved does an action when all that is in the queue is on disk.
func onceSaved(action mode.Action) mode.Action {
	return queue.Job{Then: func(state.Outcomes) mode.Action { return action }}
}

// wakeAgent has a line typed into the pane of an agent that has something to hear.
func (s *resting) wakeAgent() mode.Action {
	wake, ref := s.options.Wake, present.ToWake(s.All(), s.Snap).Ref
	return mode.Report(func() (string, error) { return wake(ref) })
}
