package tui

import (
	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/present"
	"github.com/yourcall-mcp/yourcall/tui/internal/desktop"
	"github.com/yourcall-mcp/yourcall/tui/internal/look"
	"github.com/yourcall-mcp/yourcall/tui/internal/mode"
	"github.com/yourcall-mcp/yourcall/tui/internal/page"
	"github.com/yourcall-mcp/yourcall/tui/internal/pager"
	"github.com/yourcall-mcp/yourcall/tui/internal/reader"
	"github.com/yourcall-mcp/yourcall/tui/internal/send"
)

// scope is where one of the resting screen's keys works.
type scope uint

const (
	inList scope = 1 << iota
	inText
	inSend

	// inThread is where a thread is answered: the list, and its text.
	inThread = inList | inText
)

// row is one of the resting screen's bindings.
type row struct {
	in scope
	mode.Binding
}

// keys returns the resting screen's bindings that work in a scope, for the thread that they would mean.
func (s *resting) keys(in scope, t aim) []mode.Binding {
	return bindings(in, s.reviewKeys(t), s.answerKeys(in, t), s.readKeys(in, t), s.moveKeys(in, t))
}

func bindings(in scope, groups ...[]row) []mode.Binding {
	list := make([]mode.Binding, 0, 72) // A key builds this twice, so it has room for all.
	for _, rows := range groups {
		for _, r := range rows {
			if r.in&in != 0 {
				list = append(list, r.Binding)
			}
		}
	}
	return list
}

// on binds a key that acts on a thread.
func (s *resting) on(t aim, name, keys string, do func(*state.Thread) mode.Action) mode.Binding {
	return mode.Bind(name, keys, s.at(t, do)).Unless(t.missing != "", "%s", t.missing)
}

func (s *resting) enterText(*state.Thread) mode.Action { return s.reader.EnterText }

// reviewKeys make a review readable from the list. They come before the list's own rows for those keys.
func (s *resting) reviewKeys(t aim) []row {
	const notHere = "That key is for a plan or a diff. Press c first to use it in any text."
	r, review := s.reader, s.reader.OnReview()
	// The key says where to go, so the cursor starts on screen.
	there := s.at(t, func(*state.Thread) mode.Action {
		return mode.Steps{r.EnterText, func() { r.Scrolled = true }, mode.Again{}}
	})
	text := func(name, keys string, applies bool) mode.Binding {
		return mode.Bind(name, keys, there).Unless(!applies, notHere).Unless(t.missing != "", "%s", t.missing)
	}
	comments := review && r.Has(reader.IsComment)
	return []row{
		{inList, text("jump", "f", review && t.Location == "").Footer("f jump", 9).OnRule()},
		{inList, text("search", "/", review && s.list.Filter == "").Footer("/ search", 8).OnRule()},
		{inList, text("next_file", "}", review).FooterIf(review && r.Has(reader.StartsFile), "} file", 6).OnRule()},
		{inList, text("previous_file", "{", review)},
		{inList, text("next_section", "]", review && s.Inbox == nil && len(s.others.elsewhere()) == 0)},
		{inList, text("previous_section", "[", review)},
		{inList, text("next", "tab", comments).Footer("Tab comments", 7).OnRule()},
		{inList, text("previous", "shift+tab", comments)},
		{inList, text("changes", "d", r.Filled && r.HasChanges())},
		{inList, s.on(t, "accept_comment", "a", s.enterText).Unless(!r.Filled || !r.ToCheck(), notHere)},
		{inList, s.on(t, "send_again", "A", s.enterText).Unless(!r.Filled || !r.ToCheck(), notHere)},
		{inList, mode.Rows(r.Scroll).Unless(!r.Filled, notHere)},
		{inList, mode.Ends(func(by int) { r.Scroll(by * look.Far / 2) }).Unless(!r.Filled, notHere)},
	}
}

func (s *resting) answerKeys(in scope, t aim) []row {
	const noOptions = "%s has no options. Press a to add one."
	r, list, choices, status := s.reader, in == inList, len(t.Choices()), s.Status()
	undecided, teamOnly, none := !t.Converged(), s.Snap.OnlyTeammates(), s.current() == nil
	// What belongs to no thread is offered where one agent would get it, and a new subject only once nothing needs the person.
	hears := present.OneAgentHears(s.All())
	atRest := list && hears && status.Unanswered == 0
	toAgent := func(name, key string, action mode.Action) mode.Binding {
		return mode.Bind(name, key, action).
			Unless(s.Inbox != nil && none, noProject).Unless(teamOnly, "%s", state.ErrNobodyHears)
	}
	choose := mode.Digits("choose", func(n int) mode.Action {
		return s.at(t, func(t *state.Thread) mode.Action { return s.pressDigit(t, n) })
	})
	return []row{
		{inThread, choose.Doc("1…9", "stage that choice and go to the next unanswered thread; where several may be chosen, toggle it and stay").
			Unless(t.missing != "", "%s", t.missing).
			FooterIf(list && choices > 0 && t.Unanswered(), mode.UpTo(choices)+" choose", 7).
			FooterIf(list && t.Converged() && t.AskedAgain == "" && len(t.Options) > 1, mode.UpTo(choices)+" choose again", 5)},
		{inList, s.on(t, "resolve", "r", s.toggle(state.Resolved)).Unless(!t.ToCheck(), "%s is not ready to check.", t.ID).Footer("r accept", 9)},
		{inList, mode.Pair("next", "tab", "previous", "shift+tab", r.Walk).Doc("Tab Shift-Tab", "walk the choices; Enter takes the marked one").
			FooterIf(choices > 9, "Tab walk", 4)},
		{inList, s.on(t, "keep", "K", s.keep).Doc("K", "keep your answer on a thread that changed after you gave it").
			Unless(!r.Outdated() && t.Mark() != present.Held, "Nothing is held back on %s, so there is nothing to keep.", t.ID).FooterIf(!r.Outdated(), "K keep", 8)},
		{inList, s.on(t, "eliminate", "x", s.askOption("Eliminate or bring back which option?", s.eliminate)).
			Doc("x", "then a number: eliminate that option, with a reason if you like, or bring it back").
			Unless(len(t.Options) == 0, noOptions, t.ID).FooterIf(undecided, "x eliminate", 4)},
		{inList, s.on(t, "recommend", "+", s.askOption("Recommend which option?", recommend)).Doc("+", "then a number: recommend that option").
			Unless(len(t.Options) == 0, noOptions, t.ID).FooterIf(undecided, "+ recommend", 1)},
		{inList, s.on(t, "add", "a", s.addOption).Doc("a", "add an option of your own").
			Unless(!undecided, "You have chosen on %s, so it takes no new option. Press a number to choose another, or e to reply.", t.ID)},
		{inThread, s.on(t, "reply", "e", s.writeReply).Doc("e Enter", "write a reply").FooterIf(list, "e reply", 6)},
		{inList, s.on(t, "confirm", "enter", s.enter)},
		{inThread | inSend, mode.Bind("reply_to_last", "E", s.writeOnAnswered).Doc("E", "write on the thread just answered").
			Unless(s.Find(s.answered).Thread == nil, "Nothing has been answered yet. Press e to write on this thread.")},
		{inList, s.on(t, "comment", "c", s.enterText).Doc("c", "put the cursor in the text, to comment on any line").
			FooterIf(r.ToCheck(), "c check your comments", 9).FooterIf(r.OnReview(), "c comment", 8).FooterIf(t.ToCheck(), "c comment", 6).
			FooterIf(r.Has(func(page.Stop) bool { return true }), "c comment", 2)},
		{inList | inSend, toAgent("note", "n", s.writeNote).Doc("n", "write a note that belongs to no thread").FooterIf(hears && (none || in == inSend), "n note", 3)},
		{inThread, toAgent("review", "R", func() mode.Action { return s.askWhatToReview("") }).
			Doc("R", "start a review: of what is uncommitted, or of the file or the changes that you name").FooterIf(atRest, "R review", 4)},
		{inThread | inSend, s.on(t, "ask", "Q", s.askBack).Unless(len(t.Questions) == 0, "%s", state.ErrNobodyHears)},
		{inThread, toAgent("ask", "Q", s.askAgent).
			Doc("Q", "ask the agent something, in a new thread; on a teammate's question, switch between answering and asking back").FooterIf(atRest, "Q ask", 4)},
		{inList, s.on(t, "resolve", "r", s.toggle(state.Resolved)).Doc("r", "stage resolving, or reopening; on a thread that is ready to check, accept it and go to the next").
			FooterIf(t.Status == state.Open && !t.Finished(), "r resolve", 3).FooterIf(t.Status == state.Resolved, "r reopen", 5)},
		{inList, s.on(t, "defer", "d", s.toggle(state.Deferred)).Doc("d", "stage deferring")},
		{inList, s.on(t, "all", "A", s.askBulk).Doc("A", "then a number, +, r or d: for all shown that are unanswered, that choice, each one's recommendation, resolve or defer").
			FooterIf(s.list.Filter != "", "A all shown", 7)},
		{inThread | inSend, s.on(t, "standing", "S", s.makeStanding).
			Doc("S", "make this answer, or the one just given, a standing decision; again to take that back. On a correction, leave its decision alone").
			FooterIf(s.answeredIsStaged() && s.isTeams(), "S standing", 4)},
		{inList, s.on(t, "discard", "X delete", discard).Doc("X", "discard the thread's draft").Unless(t.Draft() == nil, "There is no draft to discard.")},
		{inThread | inSend, mode.Bind("undo", "u", undo{}).Doc("u", "undo").Waits().FooterIf(len(s.All().Steps()) > 0, "u undo", 2)},
		{inThread, mode.Bind("send", "s", func() mode.Action { return mode.Push{Mode: send.New(s.Context)} }).Doc("s", "review what is staged; s there sends").
			FooterIf(!none || hasDrafts(s.All()), "s send", 8)},
	}
}

const noProject = "That goes to one project, and no thread is open here. Press p to pick a session."

func (s *resting) isTeams() bool { return s.Snap.ID == state.TeamSession(s.Snap.Project).ID }

func (s *resting) readKeys(in scope, t aim) []row {
	r, o := s.reader, s.options
	// Looking answers nothing, so it is at the version on screen, even if that has only just come.
	shown := aimAt(present.Row{Snapshot: s.Snap, Thread: r.Shown()})
	views := pager.ViewsOf(s.Pages.Texts, s.Snap.Project, shown.Thread)
	copyThread := func(t *state.Thread) mode.Action { return desktop.Copy(string(t.ID), present.Copy(t)) }
	return []row{
		{inThread, mode.Pages(r.ReadOn).Doc("Space b", "page the thread down, up")},
		{inThread, mode.Pair("half_down", "ctrl+d", "half_up", "ctrl+u", r.ScrollHalves).Doc("Ctrl-d Ctrl-u", "half a page down, up")},
		{inThread, mode.Sideways(r.Pan).Doc("h l", "scroll wide code and diagrams sideways")},
		{inThread, mode.Bind("wrap", "W", r.ToggleWrap).Doc("W", "wrap wide code and diffs, or stop").FooterIf(r.Wide(), "W wrap", 3)},
		{inList, mode.Bind("zoom", "z", func() { r.Zoomed, r.Filled = !r.Whole(), false }).Doc("z", "the thread on the full screen").FooterIf(r.Zoomed, "z list", 5)},
		{inList, mode.Bind("back", "esc", s.back).Unless(!r.Filled || r.Zoomed, "The list is on screen.").Footer("Esc list", 7)},
		{inThread, mode.Bind("new_version", "U", mode.Steps{s.guard.lift, r.Renew}).
			Doc("U", "show the new version, if the agent or the files have changed while you were reading").
			Unless(!r.HasNewVersion(), "This is the latest version.").Footer("U new version", 9)},
		{inList, s.on(shown, "view", "v", func(t *state.Thread) mode.Action { return pager.Open(s.Context, t, views...) }).
			Doc("v", "see the fix's diff, what changed since you answered, or the options side by side").
			Unless(len(views) == 0, "%s has no fix to show, no rewrite and no options to compare.", shown.ID).Footer("v view", 3)},
		{inList, s.on(t, "open_location", "f", r.OpenLocation).Doc("f", "open the thread's location in your editor").Waits().
			Unless(t.Location == "", "%s has no location.", t.ID).Footer("f file", 1)},
		{inThread, s.on(t, "copy", "y", copyThread).Doc("y", "copy the thread").Waits()},
		{inThread, mode.Bind("info", "i", func() mode.Action {
			return pager.Open(s.Context, nil, pager.View{Title: "Session", Write: (*page.Page).Info})
		}).
			Doc("i", "the whole summary, the agents and your notes")},
		{inList, mode.Bind("browser", "o", s.openBrowser).Doc("o", "open the thread in the browser").Waits().Unless(o.OpenBrowser == nil, "There is no browser view here.")},
		{inThread, mode.Bind("wake", "w", s.wakeAgent).Doc("w", "wake an idle agent: type a line into its tmux pane, without Enter").Waits().
			Unless(o.Wake == nil, "No agent can be woken from here.").FooterIf(in == inList && needsWaking(s.Snap), "w wake the idle agent", 9)},
	}
}

func (s *resting) moveKeys(in scope, t aim) []row {
	none, filtered, elsewhere := s.current() == nil, s.list.Filter != "", len(s.others.elsewhere()) > 0
	nextAgent := func() mode.Action {
		if s.goToFound(s.list.NextGroup()) {
			return nil
		}
		return mode.Say("No agent needs you.")
	}
	return []row{
		{inList, mode.Rows(s.moveBy).Doc("j k ↓ ↑", "next, previous thread")},
		{inList, mode.Ends(func(by int) { s.moveBy(by * look.Far) }).Doc("g G", "first, last thread")},
		{inList, mode.Bind("search", "/", s.openFilter).Doc("/", "filter by words, tag:x and is:open, is:waiting, is:done, is:deferred, is:resolved or is:automatic").
			FooterIf(len(s.list.Rows) > 1 && !filtered && !s.reader.OnReview(), "/ filter", 5)},
		{inList, mode.Bind("decisions", "D", s.openDecisions).Doc("D", "the standing decisions, and their automatic answers").
			Unless(s.Inbox != nil && none, noProject).FooterIf(s.isTeams(), "D decisions", 3)},
		{inList, mode.Bind("sessions", "p", s.others.openPicker).Doc("p", "pick a session").FooterIf(none, "p sessions", 4)},
		{inList, mode.Bind("next_session", "]", nextAgent).Unless(s.Inbox == nil, "This is not the inbox.")},
		{inList, mode.Bind("next_session", "]", s.others.next).Doc("]", "the next session that needs you; in the inbox, the next agent").
			Unless(!elsewhere, "No other session needs you.").Footer("] next session", 5)},
		{inList, mode.Bind("inbox", "I", s.others.toggleInbox).Doc("I", "the inbox: all that needs you, in every project; again to go back").Waits().
			FooterIf(elsewhere, "I inbox", 7)},
		{inList, s.on(t, "terminal", "t", s.showAgent).Doc("t", "go to the terminal of the thread's agent").Waits().
			Unless(s.options.ShowAgent == nil, "No agent's terminal can be reached from here.").FooterIf(s.Inbox != nil, "t terminal", 5)},
		{inList, mode.Bind("back", "esc", s.back).Doc("Esc", "back, keeping the draft; clear the filter").FooterIf(filtered, "Esc clear", 6)},
		{inThread | inSend, mode.Bind("help", "?", func() mode.Action { return s.openHelp(in) }).Doc("?", "help").FooterIf(in != inSend, "? help", 9)},
		{inThread | inSend, mode.Bind("quit", "q", quit{}).Doc("q", "quit; drafts are kept").Waits().FooterIf(none, "q quit", 2)},
	}
}
