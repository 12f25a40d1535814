package tui

import (
	"strings"
	"sync"

	tea "charm.land/bubbletea/v2"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/tui/internal/look"
	"github.com/yourcall-mcp/yourcall/tui/internal/page"
)

// scope is a set of modes.
type scope uint

const (
	inList scope = 1 << iota
	inReview
	inDraft
	inJotting
	inNumber
	inBulk
	inFilter
	inMenu
	inPager
	inDecisions
	inText
	inJump
	inSearch
	inDecisionSearch

	// inThread is where a thread is answered: the list, and its text.
	inThread   = inList | inText
	inWriting  = inDraft | inJotting
	everywhere = ^scope(0)
)

// binding is one row of the key table.
type binding struct {
	in   scope
	keys []string
	// label and help are the row in the help and the docs, under the heading group. A row without help is left out.
	group, label, help string
	// hint is the row in the footer, "key words", while when holds. A narrow footer keeps the higher ranks.
	hint string
	rank int
	when func(*model) bool
	// ruled puts the hint on the rule above the footer.
	ruled bool
	// only, if set, must hold for the row to take its keys.
	only func(*model) bool
	run  func(m *model, key string)
}

func bind(in scope, keys, label, help string, run func(*model, string)) binding {
	return binding{in: in, keys: strings.Fields(keys), label: label, help: help, run: run}
}

func (b binding) footer(hint string, rank int, when func(*model) bool) binding {
	b.hint, b.rank, b.when = hint, rank, when
	return b
}

func group(name string, rows ...binding) []binding {
	for i := range rows {
		rows[i].group = name
	}
	return rows
}

func call(f func(*model)) func(*model, string) { return func(m *model, _ string) { f(m) } }

// onThread is for a key that acts on the thread that the person was looking at.
func onThread(f func(*model, *state.Thread)) func(*model, string) {
	return func(m *model, _ string) {
		if t := m.aimedAt(); t != nil {
			f(m, t)
		}
	}
}

// onMode is for a key whose scope has one type of mode.
func onMode[M mode](f func(M, *model)) func(*model, string) {
	return func(m *model, _ string) { f(m.mode.(M), m) }
}

// about is a condition on the thread under the cursor.
func about(holds func(*model, *state.Thread) bool) func(*model) bool {
	return func(m *model) bool { t := m.current(); return t != nil && holds(m, t) }
}

const digits = "1 2 3 4 5 6 7 8 9"

func digit(key string) int { return int(key[0] - '0') }

// way is -1 for the keys that go up, back or left, and otherwise 1.
func way(key string) int {
	switch key {
	case "k", "up", "g", "home", "b", "pgup", "h", "left", "shift+tab", "ctrl+p", "ctrl+u",
		"K", "shift+up", "N", "[", "{":
		return -1
	}
	return 1
}

var (
	table     []binding
	tableOnce sync.Once
)

// keyTable drives dispatch, the footer, the help and the docs. The first row that has the key wins.
func keyTable() []binding {
	tableOnce.Do(func() {
		for _, rows := range [][]binding{
			inboxKeys(), teamKeys(), reviewThreadKeys(), answerKeys(), readKeys(), moveKeys(), textKeys(),
			writeKeys(), reviewKeys(), decisionKeys(), decisionSearchKeys(), promptKeys(), textPromptKeys(),
		} {
			table = append(table, rows...)
		}
	})
	return table
}

func answerKeys() []binding {
	choosable := about(func(m *model, t *state.Thread) bool {
		return len(t.Choices()) > 0 && t.Unanswered() && m.scope() == inList
	})
	changeable := about(func(m *model, t *state.Thread) bool {
		return t.Converged() && t.AskedAgain == "" && len(t.Options) > 1 && !t.Unanswered() && m.scope() == inList
	})
	finished := about(func(m *model, t *state.Thread) bool { return m.toAccept(t) })
	undecided := about(func(_ *model, t *state.Thread) bool { return len(t.Options) > 0 && !t.Converged() })
	return group("Answer",
		bind(inThread, digits, "1…9", "stage that choice and go to the next unanswered thread; where several may be chosen, toggle it and stay",
			func(m *model, key string) {
				onThread(func(m *model, t *state.Thread) { m.pressDigit(t, key) })(m, key)
			}).footer("1-9 choose", 7, choosable),
		hint(inList, "1-9 choose again", 5, changeable),
		hint(inList, "r accept", 9, finished),
		bind(inList|inNumber, "tab shift+tab", "Tab Shift-Tab", "walk the choices; Enter takes the marked one",
			func(m *model, key string) { m.walk(way(key)) }).
			footer("Tab walk", 4, about(func(_ *model, t *state.Thread) bool { return len(t.Choices()) > 9 })),
		bind(inList, "K", "K", "keep your answer on a thread that changed after you gave it", onThread((*model).keep)).
			footer("K keep", 8, about(func(m *model, t *state.Thread) bool { return m.snap.Drafts.Of(t.ID).Flagged(t) && !m.outdated() })),
		bind(inList, "x", "x", "then a number: eliminate that option, with a reason if you like, or bring it back",
			onThread(func(m *model, t *state.Thread) {
				m.askNumber(t, "Eliminate or bring back which option?", (*model).eliminate)
			})).
			footer("x eliminate", 4, undecided),
		bind(inList, "+", "+", "then a number: recommend that option",
			onThread(func(m *model, t *state.Thread) { m.askNumber(t, "Recommend which option?", (*model).recommend) })).
			footer("+ recommend", 1, undecided),
		bind(inList, "a", "a", "add an option of your own", onThread((*model).addOption)),
		bind(inThread, "e", "e Enter", "write a reply", onThread((*model).writeReply)).
			footer("e reply", 6, func(m *model) bool { return hasThread(m) && m.scope() == inList }),
		bind(inList, "enter", "", "", onThread((*model).enter)),
		bind(inThread|inReview, "E", "E", "write on the thread just answered", call((*model).writeOnAnswered)),
		bind(inList, "c", "c", "put the cursor in the text, to comment on any line", onThread((*model).point)).
			footer("c comment", 8, func(m *model) bool { return onReview(m) && !toCheck(m) }),
		hint(inList, "c check your comments", 9, toCheck),
		hint(inList, "c comment", 6, func(m *model) bool { return !onReview(m) && !toCheck(m) && finished(m) }),
		hint(inList, "c comment", 2, func(m *model) bool {
			return !onReview(m) && !toCheck(m) && !finished(m) && has(func(page.Stop) bool { return true })(m)
		}),
		bind(inList|inReview, "n", "n", "write a note that belongs to no thread", call((*model).writeNote)).
			footer("n note", 3, func(m *model) bool { return (m.current() == nil || m.scope() == inReview) && agentHears(m) }),
		bind(inThread, "R", "R", "start a review: of what is uncommitted, or of the file or the changes that you name", call((*model).askWhatToReview)).
			footer("R review", 4, atRest),
		bind(inThread, "Q", "Q", "ask the agent something, in a new thread; on a teammate's question, switch between answering and asking back", call((*model).askAgent)).footer("Q ask", 4, atRest),
		bind(inList, "r", "r", "stage resolving, or reopening; on a thread that is ready to check, accept it and go to the next", onThread(func(m *model, t *state.Thread) { m.toggle(t, state.Resolved) })).
			footer("r resolve", 3, about(func(_ *model, t *state.Thread) bool { return t.Status == state.Open && !t.Finished() })),
		hint(inList, "r reopen", 5, about(func(_ *model, t *state.Thread) bool { return t.Status == state.Resolved })),
		bind(inList, "d", "d", "stage deferring", onThread(func(m *model, t *state.Thread) { m.toggle(t, state.Deferred) })),
		bind(inList, "A", "A", "then a number, +, r or d: for all shown that are unanswered, that choice, each one's recommendation, resolve or defer",
			onThread((*model).askBulk)).footer("A all shown", 7, func(m *model) bool { return filtered(m) && hasThread(m) }),
		bind(inThread|inReview, "S", "S", "make this answer, or the one just given, a standing decision; again to take that back. On a correction, leave its decision alone", call((*model).makeStanding)).
			footer("S standing", 4, func(m *model) bool {
				return m.isStaged(m.answered) && m.snap.ID == state.TeamSession(m.snap.Project).ID
			}),
		bind(inList, "X delete", "X", "discard the thread's draft", onThread(func(m *model, t *state.Thread) { m.discard(t.ID) })),
		bind(inThread|inReview, "u", "u", "undo", call((*model).undo)).waits().
			footer("u undo", 2, func(m *model) bool { return len(m.all().Steps()) > 0 }),
		bind(inThread, "s", "s", "review what is staged; s there sends", call((*model).openReview)).
			footer("s send", 8, func(m *model) bool { return hasThread(m) || hasDrafts(m) }),
	)
}

func hasThread(m *model) bool { return m.current() != nil }

// atRest reports whether nothing needs the person, so that they may start something.
func atRest(m *model) bool {
	return m.scope() == inList && m.snap.Counts().Unanswered == 0 && agentHears(m)
}

// agentHears reports whether the screen is about one agent of the person's, who would get what belongs to no thread.
func agentHears(m *model) bool { return m.inbox == nil && !m.snap.OnlyTeammates() }

// toCheck reports whether the thread has comments that the agent has had its turn with.
func toCheck(m *model) bool { return m.reading.page != nil && m.reading.page.Comments.Pending() > 0 }

func filtered(m *model) bool { return m.threads.filter != "" }

func readKeys() []binding {
	return group("Read",
		bind(inThread|inNumber, "space b pgdown pgup", "Space b", "page the thread down, up", func(m *model, key string) { m.scrollPages(way(key)) }),
		bind(inWriting, "pgdown pgup", "", "", func(m *model, key string) { m.scrollPages(way(key)) }),
		bind(inThread, "ctrl+d ctrl+u", "Ctrl-d Ctrl-u", "half a page down, up",
			func(m *model, key string) { m.scroll(way(key) * max(1, m.reading.height/2)) }),
		bind(inThread, "h l left right", "h l", "scroll wide code and diagrams sideways", func(m *model, key string) { m.pan(way(key)) }),
		bind(inThread|inPager, "W", "W", "wrap wide code and diffs, or stop", call((*model).toggleWrap)).
			footer("W wrap", 3, func(m *model) bool { return m.scope() != inPager && m.reading.scrollsSideways() }),
		bind(inList, "z", "z", "the thread on the full screen",
			call(func(m *model) { m.reading.zoomed, m.reading.filled = !m.reading.whole(), false })).
			footer("z list", 5, func(m *model) bool { return m.reading.zoomed }),
		hint(inList, "Esc list", 7, func(m *model) bool { return m.reading.filled && !m.reading.zoomed }),
		bind(inThread, "U", "U", "show the new version, if the agent or the files have changed while you were reading", call((*model).renew)).
			footer("U new version", 9, func(m *model) bool { return m.outdated() || m.drift != "" }),
		bind(inList, "v", "v", "see the fix's diff, what changed since you answered, or the options side by side", onThread((*model).inspect)).
			footer("v view", 3, about(func(m *model, t *state.Thread) bool { return len(m.viewsOf(t)) > 0 })),
		bind(inList, "f", "f", "open the thread's location in your editor", onThread((*model).openLocation)).waits().
			footer("f file", 1, about(func(_ *model, t *state.Thread) bool { return t.Location != "" })),
		bind(inThread, "y", "y", "copy the thread", onThread((*model).copyThread)).waits(),
		bind(inThread, "i", "i", "the whole summary, the agents and your notes", call((*model).openInfo)),
		bind(inList, "o", "o", "open the thread in the browser", call((*model).openBrowser)).waits(),
		bind(inThread, "w", "w", "wake an idle agent: type a line into its tmux pane, without Enter", call((*model).wakeAgent)).waits().
			footer("w wake the idle agent", 9, func(m *model) bool { return m.scope() == inList && m.needsWaking() }),
	)
}

func moveKeys() []binding {
	return group("Move",
		bind(inList, "j k down up", "j k ↓ ↑", "next, previous thread", func(m *model, key string) { m.moveBy(way(key)) }),
		bind(inList, "g G home end", "g G", "first, last thread", func(m *model, key string) { m.moveBy(way(key) * look.Far) }),
		bind(inList, "/", "/", "filter by words, tag:x and is:open, is:waiting, is:done, is:deferred, is:resolved or is:automatic", call((*model).openFilter)).
			footer("/ filter", 5, func(m *model) bool { return len(m.threads.shown) > 1 && !filtered(m) && !onReview(m) }),
		bind(inList, "D", "D", "the standing decisions, and their automatic answers", call((*model).openDecisions)).
			footer("D decisions", 3, func(m *model) bool { return m.snap.ID == state.TeamSession(m.snap.Project).ID }),
		bind(inList, "p", "p", "pick a session", call((*model).openPicker)).footer("p sessions", 4, func(m *model) bool { return !hasThread(m) }),
		bind(inList, "]", "]", "the next session that needs you; in the inbox, the next agent", call((*model).nextSession)).
			footer("] next session", 5, func(m *model) bool { return m.elsewhere() > 0 }),
		bind(inList, "I", "I", "the inbox: all that needs you, in every project; again to go back", call((*model).toggleInbox)).waits().
			footer("I inbox", 7, func(m *model) bool { return m.elsewhere() > 0 }),
		bind(inList, "t", "t", "go to the terminal of the thread's agent", onThread((*model).showAgent)).waits().
			footer("t terminal", 5, func(m *model) bool { return m.inbox != nil && hasThread(m) }),
		bind(inList, "esc", "Esc", "back, keeping the draft; clear the filter", call((*model).back)).footer("Esc clear", 6, filtered),
		bind(inThread|inReview, "?", "?", "help", call((*model).openHelp)).footer("? help", 9, func(m *model) bool { return m.scope() != inReview }),
		bind(inThread|inReview, "q", "q", "quit; drafts are kept", call((*model).quit)).waits().footer("q quit", 2, func(m *model) bool { return !hasThread(m) }),
		bind(everywhere, "ctrl+c", "", "", call((*model).quit)),
		bind(everywhere, "ctrl+z", "", "", call((*model).suspend)),
		bind(everywhere, "ctrl+l", "", "", call(func(m *model) { m.cmds = append(m.cmds, tea.ClearScreen) })),
	)
}

func writeKeys() []binding {
	return group("While writing",
		bind(inDraft, "enter", "Enter", "stage the text and go on, or confirm a reason or a label", onMode((*writing).stage)).footer("Enter stage", 9, nil),
		bind(inJotting, "enter", "", "", onMode((*writing).stage)).footer("Enter confirm", 9, nil),
		bind(inWriting, "ctrl+j shift+enter alt+enter", "Ctrl-j Shift-Enter", "a new line", onMode(func(w *writing, m *model) { w.put(m, "\n") })).
			footer("^J new line", 7, func(m *model) bool { return !m.editor().OneLine }),
		bind(inWriting, "ctrl+o", "Ctrl-o", "go on in your editor", onMode((*writing).openEditor)).footer("^O editor", 5, nil),
		bind(inDraft, "ctrl+v", "Ctrl-v", "attach the clipboard's image, or the one whose path you typed; a pasted path attaches by itself",
			onMode((*writing).attachClipboard)).footer("^V image", 4, nil),
		bind(inDraft, "ctrl+x", "Ctrl-x", "take the last image off", onMode((*writing).detach)).
			footer("^X remove image", 6, func(m *model) bool { return len(m.editor().images(m)) > 0 }),
		bind(inWriting, "ctrl+r", "Ctrl-r", "insert a saved reply", onMode((*writing).savedReplies)).
			footer("^R saved", 6, func(m *model) bool { return len(m.SavedReplies) > 0 }),
		bind(inWriting, "esc", "Esc", "back, keeping the text", onMode((*writing).leave)).footer("Esc back", 8, nil),
	)
}

func reviewKeys() []binding {
	return group("In the review",
		bind(inReview, "s", "s", "send", call((*model).send)).waits().
			footer("s send", 9, func(m *model) bool { return hasDrafts(m) || agentHears(m) }),
		bind(inReview, "j k down up", "j k", "next, previous answer", func(m *model, key string) { m.mode.(*review).move(m, way(key)) }),
		bind(inReview, "space b pgdown pgup", "", "", func(m *model, key string) { m.mode.(*review).move(m, way(key)*max(1, m.height/3)) }),
		bind(inReview, "g G home end", "", "", func(m *model, key string) { m.mode.(*review).move(m, way(key)*look.Far) }),
		bind(inReview, digits, "1…9", "change that answer", func(m *model, key string) { m.mode.(*review).choose(m, digit(key)) }),
		bind(inReview, "e", "e", "write on it", onMode((*review).edit)).footer("e edit", 5, hasDrafts),
		bind(inReview, "enter", "Enter", "go to its thread", onMode((*review).visit)).footer("Enter open", 4, hasDrafts),
		bind(inReview, "X delete", "X", "discard it", onMode((*review).discard)).footer("X discard", 3, hasDrafts),
		bind(inReview, "+", "+", "add the words that you typed and did not confirm, such as a reason", call((*model).includeUnsent)).
			footer("+ add those words", 8, hasUnsent),
		bind(inReview, "esc", "Esc", "back", call((*model).browse)).footer("Esc back", 8, nil),
	)
}

func (m *model) browse() { m.mode = browsing{} }

// promptKeys are for modes whose footer says all there is to say.
func promptKeys() []binding {
	all := func(answer state.AnswerAll) func(*model, string) {
		return onMode(func(b *bulk, m *model) { b.answer(m, answer) })
	}
	return []binding{
		bind(inNumber, digits, "", "", func(m *model, key string) { m.mode.(*numbering).pick(m, digit(key)) }).footer("1-9 option", 9, nil),
		bind(inNumber, "enter", "", "", onMode(func(n *numbering, m *model) { n.pick(m, m.reading.choice) })),
		bind(inBulk, digits, "", "", func(m *model, key string) { all(state.AnswerAll{Number: digit(key)})(m, key) }).
			footer("1-9 choice", 9, func(m *model) bool { return m.mode.(*bulk).choices > 0 }),
		bind(inBulk, "+", "", "", all(state.AnswerAll{Recommendation: true})).
			footer("+ recommended", 6, func(m *model) bool { return m.mode.(*bulk).recommends }),
		bind(inBulk, "r", "", "", all(state.AnswerAll{Status: state.Resolved})).footer("r resolve", 8, nil),
		bind(inBulk, "d", "", "", all(state.AnswerAll{Status: state.Deferred})).footer("d defer", 7, nil),
		bind(inNumber|inBulk, "esc q", "", "", call((*model).browse)).footer("Esc cancel", 5, nil),

		bind(inFilter, "enter", "", "", call((*model).browse)).footer("Enter keep", 9, nil),
		bind(inFilter, "down up", "", "", func(m *model, key string) { m.moveBy(way(key)) }),
		bind(inFilter, "esc", "", "", call(func(m *model) { m.browse(); m.setFilter("") })).footer("Esc clear", 8, nil),

		bind(inMenu, "down up ctrl+n ctrl+p tab shift+tab", "", "", func(m *model, key string) { m.mode.(*menu).move(way(key)) }).footer("↑↓ move", 5, nil),
		bind(inMenu, "enter", "", "", onMode((*menu).pick)).footer("Enter pick", 9, nil),
		bind(inMenu, "esc", "", "", onMode(func(u *menu, m *model) { m.mode = u.from })).footer("Esc back", 8, nil),

		bind(inPager, "j k down up", "", "", func(m *model, key string) { m.mode.(*pager).top += way(key) }).footer("↑↓ scroll", 4, nil),
		bind(inPager, "space b pgdown pgup ctrl+d ctrl+u", "", "", func(m *model, key string) { m.mode.(*pager).scrollPages(way(key)) }).footer("Space page", 5, nil),
		bind(inPager, "g G home end", "", "", func(m *model, key string) { m.mode.(*pager).top += way(key) * look.Far }),
		bind(inPager, "h l left right", "", "", func(m *model, key string) { m.mode.(*pager).pan(way(key)) }),
		bind(inPager, digits, "", "", func(m *model, key string) { m.mode.(*pager).choose(m, digit(key)) }).
			footer("1-9 choose", 6, func(m *model) bool { t := m.mode.(*pager).thread; return t != nil && len(t.Choices()) > 0 }),
		bind(inPager, "v tab", "", "", onMode((*pager).next)).footer("v next view", 7, func(m *model) bool { return len(m.mode.(*pager).views) > 1 }),
		bind(inPager, "c", "", "", onMode((*pager).point)).footer("c comment", 6, func(m *model) bool { return len(m.mode.(*pager).page.Stops) > 0 }),
		bind(inPager, "y", "", "", onMode((*pager).copy)),
		bind(inPager, "esc q ? i", "", "", onMode(func(p *pager, m *model) { m.mode = p.from })).footer("Esc back", 9, nil),
	}
}
