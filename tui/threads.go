package tui

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/tui/internal/field"
	"github.com/yourcall-mcp/yourcall/tui/internal/list"
	"github.com/yourcall-mcp/yourcall/tui/internal/look"
	"github.com/yourcall-mcp/yourcall/tui/internal/mode"
	"github.com/yourcall-mcp/yourcall/tui/internal/reader"
	"github.com/yourcall-mcp/yourcall/tui/internal/send"
)

// threads joins the list and the reader: it moves the cursor, and keeps it in its place when the files change.
// In the inbox the context's session is that of the thread under the cursor, so every key works as it does elsewhere.
type threads struct {
	*mode.Context
	list   list.List
	reader *reader.Reader
	// modes are those above this screen.
	modes *mode.Stack
	guard keyGuard
	// detour is set while the person is away from a diff, at a thread that is marked in it.
	detour reader.Detour
}

// current returns the thread under the cursor, or nil.
func (s *threads) current() *state.Thread { return s.Snap.Thread(s.list.Cursor.Thread) }

func (s *threads) item(id state.ThreadID) state.Item {
	return state.Item{Session: s.Snap.ID, Thread: id}
}

// start shows another session, or goes to or from the inbox.
func (s *threads) start(snap *state.Snapshot, inbox *state.Inbox) {
	calm := s.Snap == nil || s.current() == nil || s.guard.resting
	s.Snap, s.Inbox = snap, inbox
	s.list = list.List{Context: s.Context, Cursor: s.item("")}
	s.reader.Open("")
	s.reader.Zoomed = false
	s.relist()
	s.goToFirstNeed()
	s.list.Refold()
	s.fillIfAlone()
	if s.guard.following {
		s.guard.following = false
		s.guard.note(nil, s.list.Cursor.Thread, s.Now(), calm)
	}
}

// focus starts on a thread, if it is there.
func (s *threads) focus(id state.ThreadID) {
	if s.Snap.Thread(id) != nil {
		s.goTo(s.item(id))
		s.reader.Filled = s.reader.OnReview()
	}
}

// update takes up what the files now say of the sessions on screen, and reports whether the cursor has gone to something new.
func (s *threads) update(snap *state.Snapshot, inbox *state.Inbox) (arrived bool) {
	old, before := s.All(), s.Status()
	was, at := s.current(), s.list.Cursor
	s.Inbox = inbox
	s.show(snap)
	// An empty send screen gives way if it was emptied from elsewhere, or if there is something new to answer.
	if mode.Is[*send.Screen](*s.modes) && !s.Status().Drafted && (before.Drafted || s.Status().Unanswered > before.Unanswered) {
		*s.modes = nil
	}
	idle := len(*s.modes) == 0 && !s.reader.Scrolled && before.Calling() == 0 &&
		!slices.ContainsFunc(old.Sessions, func(s *state.Snapshot) bool { return len(s.Drafts.Threads) > 0 })
	arrived = idle && s.goToFirstNeed()
	if arrived {
		s.fillIfAlone()
		s.reader.Reopen()
		s.list.ScrollToTop()
	}
	switch now := s.current(); {
	case now == nil:
	case at.Session != s.Snap.ID:
		s.guard.note(nil, now.ID, s.Now(), was == nil || s.guard.resting)
	case was == nil || was.ID != now.ID:
		s.guard.note(was, now.ID, s.Now(), was == nil || s.guard.resting)
	case was.Rev != now.Rev:
		s.guard.note(was, now.ID, s.Now(), s.guard.resting || s.Snap.Drafts.Of(now.ID).Staged())
	}
	return arrived
}

// show puts a session that is on screen there as it is now.
func (s *threads) show(snap *state.Snapshot) {
	onlyDrafts := snap.Session == s.Snap.Session && s.Inbox == nil && slices.Equal(snap.Agents, s.Snap.Agents)
	if s.Inbox != nil {
		s.Inbox = s.Inbox.With(snap)
	}
	if snap.ID == s.Snap.ID {
		s.Snap = snap
	}
	if onlyDrafts {
		s.list.TakeDrafts()
	} else {
		s.relist()
	}
}

// relist moves the cursor only if its thread has gone. In the inbox it then stays under a field or a prompt, which belongs to its session.
func (s *threads) relist() {
	instead, gone := s.list.Relist()
	if gone && (s.Inbox == nil || instead.Thread == "" || len(*s.modes) == 0 || s.filtering()) {
		s.goTo(instead)
	}
}

func (s *threads) goTo(it state.Item) {
	if snap := s.All().Of(it.Session); snap != nil && snap.ID != s.Snap.ID {
		s.Snap = snap
		s.guard.lift() // What it remembers is of the other session.
	}
	if it = s.item(it.Thread); it == s.list.Cursor {
		return
	}
	s.list.Cursor = it
	s.reader.Open(it.Thread)
	if reader.NeedsPage(s.modes.Top()) {
		*s.modes = nil // Its text has gone.
	}
}

// goToFound takes what a search of the list returns.
func (s *threads) goToFound(it state.Item, found bool) bool {
	if found {
		s.goTo(it)
	}
	return found
}

func (s *threads) goToFirstNeed() bool { return s.goToFound(s.list.FirstNeed()) }

// reveal is goTo for a thread that the filter may hide.
func (s *threads) reveal(it state.Item) {
	s.goTo(it)
	if s.list.Index(it) < 0 {
		s.list.Filter = ""
		s.relist()
	}
}

// visit is reveal for a thread that the person has asked for, so it is shown as it is now.
func (s *threads) visit(it state.Item) {
	s.reveal(it)
	s.takeNewVersion()
}

func (s *threads) takeNewVersion() {
	if s.reader.Outdated() {
		s.reader.TakeNewVersion()
		s.guard.lift()
	}
}

func (s *threads) moveBy(n int) {
	s.goToFound(s.list.Step(n))
	s.guard.lift()
}

// fillIfAlone gives a review the whole pane if nothing else needs the person. The inbox keeps its agents in view at the end of a turn.
func (s *threads) fillIfAlone() {
	if s.reader.OnReview() && s.current().Unanswered() && s.Status().Calling() == 1 && (s.Inbox == nil || !s.current().OfTurns()) {
		s.reader.Filled = true
	}
}

// back undoes one level of narrowing.
func (s *threads) back() {
	switch r := s.reader; {
	case r.Marked > 0:
		r.Marked = 0
	case r.Whole():
		r.Zoomed, r.Filled = false, false
	default:
		s.setFilter("")
	}
}

func (s *threads) setFilter(text string) {
	if text == s.list.Filter {
		return
	}
	s.list.Filter = text
	s.relist()
	if text != "" {
		s.goToFound(s.list.First())
	} else if t := s.current(); t != nil && !s.Snap.Needs(t) {
		s.goToFirstNeed()
	}
}

func (s *threads) openFilter() mode.Action {
	s.reader.Zoomed, s.reader.Filled = false, false
	n := &mode.Narrow{Find: s.setFilter, Move: s.moveBy, Draw: func(f *field.Field, width int) ([]string, *tea.Cursor) {
		line, cursor := f.Prompt(s.Palette, "/", "words, tag:x, is:open", width-16)
		lines := []string{s.list.FilterLine(line)}
		if _, err := state.ParseFilter(f.Text); err != nil {
			lines = append(lines, " "+s.Dim(look.Cut("is:open unanswered waiting owed done deferred resolved automatic", width-2)))
		}
		return lines, cursor
	}}
	return n.Open(s.list.Filter)
}

// filtering reports whether the list's filter is being typed.
func (s *threads) filtering() bool { return len(*s.modes) == 1 && mode.Is[*mode.Narrow](*s.modes) }

func (s *threads) emptyScreen(r rect, unreadable bool) []string {
	width := min(r.width-4, 60)
	say := func(text string) []string { return look.Wrap(s.Pages.Keys.Sprintf(text), width, s.Dim) }
	var lines []string
	switch {
	case s.Inbox != nil && s.list.Filter == "":
		lines = slices.Concat([]string{s.Bold("Nothing needs you."), ""},
			say("Whatever an agent asks or finishes, in any project, appears here. While this is on screen, no other pane opens."))
	case unreadable && s.Inbox == nil:
		lines = say("This session cannot be shown. Press {sessions} for the others.")
	case s.list.Filter != "":
		lines = slices.Concat([]string{s.Bold("No thread matches."), ""}, say("Try words, tag:high or is:open. {back} clears the filter."))
	case s.Snap.OnlyTeammates():
		lines = slices.Concat([]string{s.Bold("No questions yet."), ""}, say("What your teammates' agents ask appears here, oldest first."),
			[]string{""}, say("Press {decisions} to settle a question ahead of time."))
	default:
		lines = slices.Concat([]string{s.Bold("Nothing to answer yet."), ""}, say("Ask your agent, for instance:"),
			look.Wrap(`"Review this branch, and post the findings to yourcall."`, width, look.Plain), []string{""},
			say("They appear here, and you answer with a key each."), []string{""})
		for _, next := range [][2]string{{"yourcall setup", "connects an agent"}, {"yourcall demo ", "shows the loop"}} {
			lines = append(lines, s.Accent(next[0])+"  "+s.Dim(next[1]))
		}
	}
	return append(make([]string, max(0, r.height-len(lines))/3), look.Indent(look.Spaces(max(2, (r.width-width)/2)), lines)...)
}
