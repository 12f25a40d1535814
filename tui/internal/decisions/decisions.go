// Package decisions is the screen that lists the project's decisions, each over the automatic answers that it has given.
package decisions

import (
	"cmp"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/present"
	"github.com/yourcall-mcp/yourcall/tui/internal/editor"
	"github.com/yourcall-mcp/yourcall/tui/internal/field"
	"github.com/yourcall-mcp/yourcall/tui/internal/look"
	"github.com/yourcall-mcp/yourcall/tui/internal/mode"
)

// Store is what the screen needs of a [state.Store], off the key path.
type Store interface {
	Decisions(project string) ([]state.Decision, error)
	AutomaticAnswers(project string) (state.Ref, map[state.DecisionID][]*state.Thread, error)
	Outdated(project string) (map[state.DecisionID][]*state.Thread, error)
	Displaced(project string, d state.Decision) (state.Decision, bool)
	SendCorrection(project string, via state.View, id state.DecisionID) ([]string, error)
}

// Screen is the mode.
type Screen struct {
	*mode.Context
	store   Store
	editors *editor.Factory

	stored
	// entries are those that query finds.
	entries []entry
	query   string
	at      int
	// scroll is how far the entry under the cursor has been paged.
	scroll int
	// loads numbers the reads, so that a slow one cannot replace a later one.
	loads int
	// want is the decision to move to once it has been read.
	want state.DecisionID
	// asked is what the next press of the same key says yes to.
	asked question
}

// question is the words that ask for a second press, and the decision that they are about.
type question struct {
	about state.DecisionID
	words string
}

// stored is what the files say.
type stored struct {
	all             []state.Decision
	given, outdated map[state.DecisionID][]*state.Thread
	team            state.Ref
}

// entry is a decision or, with answer set, one of its automatic answers.
type entry struct {
	present.Decision
	answer *state.Thread
}

// Overrule asks for a reply to a thread that a decision has answered.
type Overrule struct {
	Session state.Ref
	Thread  state.ThreadID
}

// New returns the screen, which is empty until [Screen.Load].
func New(editors *editor.Factory, store Store) *Screen {
	return &Screen{Context: editors.Context, store: store, editors: editors}
}

func (d *Screen) Keys() []mode.Binding {
	var e entry
	if len(d.entries) > 0 {
		e = d.entries[d.at]
	}
	isDecision, drops := e.answer == nil, d.unfinished(e.ID)
	on := func(name, keys string, f func(entry) mode.Action) mode.Binding {
		return mode.Bind(name, keys, func() mode.Action { return f(e) }).Unless(e.ID == "", "There is no decision here. Press a to add one.")
	}
	edits := func(name, keys string, f func(entry) mode.Action) mode.Binding {
		return on(name, keys, f).Unless(e.SupersededBy != "", "%s has been superseded. Edit %s.", e.ID, e.SupersededBy)
	}
	return []mode.Binding{
		mode.Rows(d.move).Doc("j k", "next, previous decision or automatic answer"),
		mode.Ends(func(by int) { d.move(by * look.Far) }),
		mode.Pages(func(by int) { d.scroll += by * max(1, d.Height/3) }),
		on("reply", "e enter", d.overrule).Unless(isDecision, "This is no automatic answer.").Footer("e overrule", 8),
		edits("reply", "e enter", d.editAnswer).Doc("e Enter", "edit the answer; on an automatic answer, overrule it").FooterIf(isDecision, "e edit", 8),
		edits("edit_question", "Q", d.editQuestion).Doc("Q", "reword the question").FooterIf(isDecision, "Q question", 4),
		edits("edit_wordings", "W", d.editWordings).Doc("W", "edit its other wordings").FooterIf(isDecision, "W wordings", 2),
		edits("edit_topic", "t", d.editTopic).Doc("t", "change its topic").FooterIf(isDecision, "t topic", 3),
		mode.Bind("add", "a", d.add).Doc("a", "add a decision").Footer("a add", 7),
		on("retire", "r", d.retire).Doc("r", "twice: retire it").Unless(!e.Standing(), "%s is %s.", e.ID, e.Ended()).FooterIf(isDecision, "r retire", 6),
		on("uphold", "p", d.uphold).Doc("p", "twice: pick it over those that it conflicts with").
			Unless(len(e.Conflicts) == 0, "%s conflicts with no other decision.", e.ID).FooterIf(isDecision, "p pick this one", 9),
		edits("restore", "u", d.restore).Doc("u", "put a retired one back in use").Unless(e.Standing(), "%s is not retired.", e.ID).Footer("u bring back", 7),
		on("correct", "c", d.correct).Doc("c", "twice: send the correction to all who were given its old answer").
			Unless(!isDecision || len(e.Outdated) == 0, "Nobody has an outdated answer from %s.", e.ID).Footer("c correct them", 8),
		mode.Bind("discard", "X delete", mode.Steps{mode.Do{Actions: drops}, mode.Notice("The edit is cancelled.")}).
			Doc("X", "cancel the edits that you left with Esc").Unless(len(drops) == 0, "There is no unfinished edit here.").Footer("X cancel edit", 7),
		mode.Bind("search", "/", d.openSearch).Doc("/", "search by words and topic:x").Footer("/ search", 6),
		mode.Pair("next", "tab", "previous", "shift+tab", d.nextTopic).Doc("Tab", "show one topic after another").Footer("Tab topics", 5),
		mode.Bind("back", "esc q D", d.back).Doc("Esc", "clear the search; back").Footer("Esc back", 9),
	}
}

func (d *Screen) back() mode.Action {
	if d.query == "" {
		return mode.Close{Mode: d}
	}
	d.find("")
	return nil
}

// Load reads the decisions off the key path, and then does an action.
func (d *Screen) Load(then mode.Action) mode.Action {
	d.loads++
	store, project, load := d.store, d.Snap.Project, d.loads
	return mode.Later(func() mode.Action {
		now, err := read(store, project)
		return mode.Steps{err, func() {
			if load == d.loads || d.all == nil {
				d.stored = now
				d.find(d.query)
			}
		}, then}
	})
}

func read(store Store, project string) (s stored, err error) {
	if s.all, err = store.Decisions(project); err != nil {
		return stored{}, err
	}
	var unread error
	s.team, s.given, err = store.AutomaticAnswers(project)
	s.outdated, unread = store.Outdated(project)
	return s, cmp.Or(err, unread)
}

// find lists what query finds, and keeps the cursor on what it was on.
func (d *Screen) find(query string) {
	d.query = query
	if slices.ContainsFunc(d.all, func(made state.Decision) bool { return made.ID == d.want }) {
		d.query = "" // It might hide what was just made.
	}
	var entries []entry
	for _, found := range present.Decisions(d.all, d.given, d.outdated, d.query) {
		entries = append(entries, entry{Decision: found})
		for _, t := range found.Given {
			entries = append(entries, entry{found, t})
		}
	}
	at := slices.IndexFunc(entries, func(e entry) bool { return e.ID == d.want })
	if at >= 0 {
		d.want = ""
	} else if len(d.entries) > 0 {
		was := d.entries[d.at]
		at = slices.IndexFunc(entries, func(e entry) bool {
			return e.ID == was.ID && (was.answer == nil || e.answer != nil && e.answer.ID == was.answer.ID)
		})
	}
	d.entries, d.at = entries, max(0, at)
}

func (d *Screen) move(by int) {
	d.at = look.Clamp(d.at+by, 0, len(d.entries)-1)
	d.scroll, d.asked = 0, question{}
}

// nextTopic narrows the list to one topic after another, and then to none.
func (d *Screen) nextTopic(by int) {
	terms := []string{""}
	for _, topic := range present.Topics(d.all) {
		terms = append(terms, topic.TopicTerm())
	}
	at := max(0, slices.Index(terms, strings.TrimSpace(d.query)))
	d.find(terms[(at+by+len(terms))%len(terms)])
}

func (d *Screen) openSearch() mode.Action {
	n := &mode.Narrow{Find: d.find, Move: d.move, Draw: func(f *field.Field, width int) ([]string, *tea.Cursor) {
		line, cursor := f.Prompt(d.Palette, "/", "words, topic:x", width-4)
		return []string{" " + line}, cursor
	}}
	return n.Open(d.query)
}
