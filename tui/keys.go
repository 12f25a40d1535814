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
func (s *resting) on(t aim, name string, do func(*state.Thread) mode.Action) mode.Binding {
	return mode.Bind(name, s.at(t, do)).Unless(t.missing != "", "%s", t.missing)
}

func (s *resting) enterText(*state.Thread) mode.Action { return s.reader.EnterText }

// searchesText reports whether the list's key for the filter searches a review instead. An agent's turns come by unasked, and leave it to the list.
func (s *resting) searchesText() bool {
	return s.reader.OnReview() && (s.reader.Filled || !s.current().OfTurns())
}

// reviewKeys make a review readable from the list. They come before the list's own rows for those keys.
func (s *resting) reviewKeys(t aim) []row {
	const notHere = "That key is for a plan or a diff. Press {comment} first to use it in any text."
	r, review := s.reader, s.reader.OnReview()
	// The key says where to go, so the cursor starts on screen.
	there := s.at(t, func(*state.Thread) mode.Action {
		return mode.Steps{r.EnterText, func() { r.Scrolled = true }, mode.Again{}}
	})
	text := func(name string, applies bool) mode.Binding {
		return mode.Bind(name, there).Unless(!applies, notHere).Unless(t.missing != "", "%s", t.missing)
	}
	comments := review && r.HasComments()
	return []row{
		{inList, text("jump", (review || t.OfTurns()) && t.Location == "").Footer("jump", 9).OnRule()},
		{inList, text("search", s.searchesText() && s.list.Filter == "").Footer("search", 8).OnRule()},
		{inList, text("outline", r.Whole() && r.HasTree()).Footer("files", 8).OnRule()},
		{inList, text("next_file", review).FooterIf(review && r.Has(reader.StartsFile), "file", 6).OnRule()},
		{inList, text("previous_file", review)},
		{inList, text("next_step", review).FooterIf(r.HasSteps(), "walkthrough", 9).OnRule()},
		{inList, text("previous_step", review)},
		{inList, text("next_section", review && s.Inbox == nil && len(s.others.elsewhere()) == 0)},
		{inList, text("previous_section", review)},
		{inList, text("next", comments).Footer("comments", 7).OnRule()},
		{inList, text("previous", comments)},
		{inList, text("changes", r.Filled && r.HasChanges())},
		{inList, s.on(t, "accept_comment", s.enterText).Unless(!r.Filled || !r.ToCheck(), notHere)},
		{inList, s.on(t, "send_again", s.enterText).Unless(!r.Filled || !r.ToCheck(), notHere)},
		{inList, mode.Rows(r.Scroll).Unless(!r.Filled, notHere)},
		{inList, mode.Ends(func(by int) { r.Scroll(by * look.Far / 2) }).Unless(!r.Filled, notHere)},
	}
}

func (s *resting) answerKeys(in scope, t aim) []row {
	const noOptions = "%s has no options. Press {add} to add one."
	r, list, choices, status := s.reader, in == inList, len(t.Offering(t.Draft()).Choices()), s.Status()
	undecided, teamOnly, none := !t.Converged(), s.Snap.OnlyTeammates(), s.current() == nil
	teams := present.Teammates(state.InboxOf(s.Snap))
	// What belongs to no thread is offered where one agent would get it, and a new subject only once nothing needs the person.
	hears := present.OneAgentHears(s.All())
	atRest := list && hears && status.Unanswered == 0
	toAgent := func(name string, action mode.Action) mode.Binding {
		return mode.Bind(name, action).
			Unless(s.Inbox != nil && none, noProject).Unless(teamOnly, "%s", state.ErrNobodyHears)
	}
	choose := mode.Digits(choices, func(n int) mode.Action {
		return s.at(t, func(t *state.Thread) mode.Action { return s.pressDigit(t, n) })
	})
	return []row{
		{inThread, choose.Doc("stage that choice and go on; of several, toggle it and stay").
			Unless(t.missing != "", "%s", t.missing).
			FooterIf(list && t.OfTurns() && choices > 0, "accept", 7).
			FooterIf(list && choices > 0 && t.Unanswered(), "choose", 7).
			FooterIf(list && t.Converged() && t.AskedAgain == "" && len(t.Options) > 1, "choose again", 5)},
		{inList, s.on(t, "resolve", s.toggle(state.Resolved)).Unless(!t.ToCheck(), "%s is not ready to check.", t.ID).Footer("resolve", 9)},
		{inList, mode.Pair("next", "previous", r.Walk).Doc("walk the choices; {confirm} takes the marked one").
			FooterIf(choices > 9, "walk", 4)},
		{inList, s.on(t, "same_answer", s.keep).Doc("give the same answer again, on a thread that changed after you gave it").
			Unless(!r.Outdated() && t.Mark() != present.Held, "%s has not changed since you answered.", t.ID).FooterIf(!r.Outdated(), "same answer", 8)},
		{inList, s.on(t, "eliminate", s.askOption("Eliminate or bring back which option?", s.eliminate, false)).
			Doc("then a number: eliminate that option, with a reason if you like, or bring it back").
			Unless(len(t.Options) == 0, noOptions, t.ID).FooterIf(undecided, "eliminate", 4)},
		{inList, s.on(t, "recommend", s.askOption("Recommend which option?", recommend, true)).Doc("then a number: recommend that option").
			Unless(len(t.Options) == 0, noOptions, t.ID).FooterIf(undecided, "recommend", 1)},
		{inList, s.on(t, "add", s.addOption).Doc("stage an option of your own").
			Unless(!undecided, "You have chosen on %s, so it takes no new option. Press a number to choose another, or {reply} to reply.", t.ID).FooterIf(len(t.Options) > 0, "add option", 1)},
		{inThread, s.on(t, "reply", s.writeReply).Doc("write a reply").FooterIf(list, "reply", 6)},
		{inList, s.on(t, "confirm", s.enter)},
		{inThread | inSend, mode.Bind("reply_to_last", s.writeOnAnswered).Doc("write on the thread just answered").
			Unless(s.Find(s.answered).Thread == nil, "Nothing has been answered yet. Press {reply} to write on this thread.")},
		{inList, s.on(t, "comment", s.enterText).Doc("put the cursor in the text, to comment on any line").
			FooterIf(r.ToCheck(), "check your comments", 9).FooterIf(r.OnReview(), "comment", 8).FooterIf(t.ToCheck(), "comment", 6).
			FooterIf(r.Has(func(page.Stop) bool { return true }), "comment", 2)},
		{inList | inSend, toAgent("note", s.writeNote).Doc("write a note that belongs to no thread").FooterIf(hears && (none || in == inSend), "note", 3)},
		{inThread, toAgent("review", func() mode.Action { return s.askWhatToReview("") }).
			Doc("start a review: of what is uncommitted, or of the file or the changes that you name").FooterIf(atRest, "review", 4)},
		{inThread | inSend, s.on(t, "ask", s.askBack).Doc("on a teammate's question, switch between answering, asking back, and also withdrawing your answer").ForTeams().
			Unless(len(t.Questions) == 0, "%s", state.ErrNobodyHears)},
		{inList, toAgent("ask", s.askAgent).Doc("ask the agent something, in a new thread").FooterIf(atRest, "ask", 4)},
		{inText, toAgent("ask", s.ask).Doc("in the text, ask about the lines, the file or the comment under the cursor").FooterIf(r.CanAsk(), "ask", 5)},
		{inList, s.on(t, "resolve", s.toggle(state.Resolved)).Doc("stage resolving, or reopening").
			FooterIf(t.Status == state.Open && !t.Finished(), "resolve", 3).FooterIf(t.Over(), "reopen", 5)},
		{inList, s.on(t, "defer", s.toggle(state.Deferred)).Doc("stage deferring")},
		{inList, s.on(t, "all", s.askBulk).Doc("then a number, {recommend}, {resolve} or {defer}: for all shown that are unanswered, that choice, each one's recommendation, resolve or defer").
			FooterIf(s.list.Filter != "", "all shown", 7)},
		{inThread | inSend, s.on(t, "standing", s.makeStanding).
			Doc("make this answer, or the one just given, a standing decision, and edit its text. On a comment, make that a rule").
			FooterIf(in == inText && r.RuleName() != "", "rule", 5).FooterIf(s.answeredIsStaged() && teams, "standing", 4)},
		{inThread | inSend, s.on(t, "one_off", s.oneOff).Doc("make it a one-off: take that back, or leave alone the decision that it would suspend")},
		{inList, s.on(t, "discard", discard).Doc("discard what is staged on the thread").Unless(t.Draft() == nil, "Nothing is staged here to discard.")},
		{inThread | inSend, mode.Bind("undo", s.undo).Doc("undo what the last burst of keys staged").Waits().FooterIf(s.All().CanUndo(), "undo", 2)},
		{inThread, mode.Bind("send", s.openSend).Doc("open the send screen; again to send").
			FooterIf(!none || status.Drafted, "send", 8)},
	}
}

const noProject = "That goes to one project, and no thread is open here. Press {sessions} to pick a session."

func (s *resting) readKeys(in scope, t aim) []row {
	r, o := s.reader, s.options
	// Looking answers nothing, so it is at the version on screen, even if that has only just come.
	shown := aimAt(present.Row{Snapshot: s.Snap, Thread: r.Shown()})
	views, plan := pager.ViewsOf(s.Pages.Texts, shown.Row), present.PlanOf(shown.Row) != nil
	diffs := r.Has(func(s page.Stop) bool { return s.File != nil && s.File.Change() != nil })
	marked := r.MarkedThread()
	copyThread := func(t *state.Thread) mode.Action { return desktop.Copy(string(t.ID), present.Copy(t)) }
	return []row{
		{inThread, mode.Pages(r.ReadOn).Doc("page the thread down, up")},
		{inThread, mode.Pair("half_down", "half_up", r.ScrollHalves).Doc("half a page down, up")},
		{inThread, mode.Sideways(r.Sideways).Doc("scroll wide code and diagrams sideways; side by side, go to the other side")},
		{inThread, mode.Bind("side_by_side", r.SwitchSides).Doc("switch a diff between one column and side by side").
			Unless(!diffs, "There is no diff here.").Unless(!r.FitsSides(), "The pane is too narrow for two sides. {zoom} may give it the whole window.").
			FooterIf(r.SideBySide(), "one column", 3).Footer("side by side", 3)},
		{inThread, mode.Bind("wrap", r.ToggleWrap).Doc("wrap wide code and diffs, or stop").FooterIf(r.Wide(), "wrap", 3)},
		{inThread, mode.Bind("zoom", s.zoom).Doc("give the thread the whole pane, and the pane its whole window; again to give them back").
			FooterIf(r.Zoomed && s.window.taken, "shrink", 5).FooterIf(r.Zoomed && in == inList && !r.Filled, "list", 5).
			FooterIf(!r.Zoomed && o.TakeWindow != nil && r.HasTree() && r.TreeWidth() == 0, "zoom", 6)},
		{inList, mode.Bind("back", s.back).Unless(!r.Filled || r.Zoomed, "The list is on screen.").Footer("list", 7)},
		{inThread, mode.Bind("new_version", mode.Steps{s.guard.lift, r.Renew}).
			Doc("show the new version, if the agent or the files have changed while you were reading").
			Unless(!r.HasNewVersion(), "This is the latest version.").Footer("new version", 9)},
		{inList, s.on(shown, "view", func(t *state.Thread) mode.Action { return pager.Open(s.Context, t, views...) }).
			Doc("see the fix's diff, what changed since you answered, the options side by side, or the plan that a turn carries out").
			Unless(len(views) == 0, "%s has no fix to show, no rewrite and no options to compare.", shown.ID).FooterIf(plan, "plan", 7).Footer("view", 3)},
		{inThread, mode.Bind("last_turn", r.ToggleLastTurn).Doc("of an agent's changes, show the last turn alone; again for all").
			Unless(!present.HasLastTurn(shown.Thread), "Only the changes of an agent's turns have a last turn.").
			FooterIf(r.LastTurn, "all turns", 7).FooterIf(shown.LastRound() > 1, "last turn", 6)},
		{inThread, mode.Bind("marked_thread", s.toMarkedAndBack).Doc("go to the thread that is marked in the diff, and back").
			Unless(!s.onDetour() && marked == "", "No other thread is marked in this diff.").
			FooterIf(s.onDetour(), "back to "+string(s.detour.From.Thread), 8).Footer("go to "+string(marked), 8)},
		{inList, s.on(t, "open_location", r.OpenLocation).Doc("open the thread's location in your editor").Waits().
			Unless(t.Location == "", "%s has no location.", t.ID).Footer("file", 1)},
		{inThread, s.on(t, "copy", copyThread).Doc("copy the thread").Waits()},
		{inThread, mode.Bind("info", func() mode.Action {
			return pager.Open(s.Context, nil, pager.View{Title: "Session", Write: (*page.Page).Info})
		}).
			Doc("the whole summary, the agents and your notes")},
		{inList, mode.Bind("browser", s.openBrowser).Doc("open the thread in the browser").Waits().Unless(o.OpenBrowser == nil, noBrowser)},
		{inThread, mode.Bind("wake", s.wakeAgent).Doc("wake an idle agent: type a line into its tmux pane, without Enter").Waits().
			Unless(o.Wake == nil, "No agent can be woken from here.").FooterIf(in == inList && present.OffersWaking(present.ToWake(s.All(), s.Snap)), "wake the idle agent", 9)},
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
		{inList, mode.Rows(s.moveBy).Doc("next, previous thread")},
		{inList, mode.Ends(func(by int) { s.moveBy(by * look.Far) }).Doc("last, first thread")},
		{inList, mode.Bind("search", s.openFilter).Doc("filter by words, tag:x and is:open, is:done or the like").
			FooterIf(len(s.list.Rows) > 1 && !filtered && !s.searchesText(), "filter", 5)},
		{inList, mode.Bind("decisions", s.openDecisions).Doc("the standing decisions").
			Unless(s.Inbox != nil && none, noProject).FooterIf(present.Teammates(state.InboxOf(s.Snap)), "decisions", 3)},
		{inList, mode.Bind("sessions", s.others.openPicker).Doc("pick a session").FooterIf(none, "sessions", 4)},
		{inList, mode.Bind("next_session", nextAgent).Unless(s.Inbox == nil, "This is not the inbox.")},
		{inList, mode.Bind("next_session", s.others.next).Doc("the next session that needs you; in the inbox, the next agent").
			Unless(!elsewhere, "No other session needs you.").Footer("next session", 5)},
		{inList, mode.Bind("inbox", s.others.toggleInbox).Doc("the inbox: all that needs you, in every project; again to go back").Waits().
			FooterIf(elsewhere, "inbox", 7)},
		{inList, s.on(t, "terminal", s.showAgent).Doc("go to the terminal of the thread's agent").Waits().
			Unless(s.options.ShowAgent == nil, "No agent's terminal can be reached from here.").
			FooterIf(t.Prompting(), "its terminal", 9).FooterIf(s.Inbox != nil, "terminal", 5)},
		{inList, mode.Bind("back", s.back).Doc("back; clear the filter").FooterIf(filtered, "clear", 6)},
		{inThread | inSend, mode.Bind("help", help{}).Doc("help").FooterIf(in != inSend, "help", 9)},
		{inThread | inSend, mode.Bind("quit", quit{}).Doc("quit; what is staged is kept").Waits().FooterIf(none, "quit", 2)},
	}
}
