// Package decisions is the screen that lists the project's decisions, each over the automatic answers that it has given.
package decisions

import (
	"cmp"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/lists"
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
	on := func(name string, f func(entry) mode.Action) mode.Binding {
		return mode.Bind(name, func() mode.Action { return f(e) }).Unless(e.ID == "", "There is no decision here. Press {add} to add one.")
	}
	edits := func(name string, f func(entry) mode.Action) mode.Binding {
		return on(name, f).Unless(e.SupersededBy != "", "%s has been superseded. Edit %s.", e.ID, e.SupersededBy)
	}
	return []mode.Binding{
		mode.Rows(d.move).Doc("next, previous decision"),
		mode.Ends(func(by int) { d.move(by * look.Far) }),
		mode.Pages(func(by int) { d.scroll += by * max(1, d.Height/3) }),
		on("reply confirm", d.overrule).Unless(isDecision, "This is no automatic answer.").Doc("on an automatic answer, overrule it").ForTeams().Footer("overrule", 8),
		edits("reply confirm", d.editAnswer).Doc("edit the answer").FooterIf(isDecision && e.Unconfirmed(), "new text", 9).FooterIf(isDecision, "edit", 8),
		edits("edit_question", d.editQuestion).Doc("reword the question").FooterIf(isDecision, "question", 4),
		edits("edit_wordings", d.editWordings).Doc("edit its other wordings").FooterIf(isDecision, "wordings", 2),
		edits("edit_topic", d.editTopic).Doc("change its topic").FooterIf(isDecision, "topic", 3),
		mode.Bind("add", d.add).Doc("add a decision").Footer("add", 7),
		on("retire", d.retire).Doc("retire it").Unless(!e.Standing(), "%s is %s.", e.ID, e.Ended()).FooterIf(isDecision, "retire", 6),
		on("uphold", d.uphold).Doc("pick it over those that it conflicts with").
			Unless(len(e.Conflicts) == 0, "%s conflicts with no other decision.", e.ID).FooterIf(isDecision, "pick this one", 9),
		edits("restore", d.restore).Doc("put a retired or suspended one back in use, as it was").Unless(e.Ended() == "", "%s is in use.", e.ID).
			FooterIf(e.Unconfirmed(), "as it was", 8).Footer("bring back", 7),
		on("correct", d.correct).Doc("send the correction to all who were given its old answer").ForTeams().
			Unless(!isDecision || len(e.Outdated) == 0, "Nobody has an outdated answer from %s.", e.ID).Footer("correct them", 8),
		mode.Bind("discard", mode.Steps{mode.Do{Actions: drops}, mode.Notice(discarded)}).
			Doc("discard the edits that you did not confirm").Unless(len(drops) == 0, "There is no unfinished edit here.").Footer("discard edit", 7),
		mode.Bind("search", d.openSearch).Doc("search by words and topic:x").Footer("search", 6),
		mode.Pair("next", "previous", d.nextTopic).Doc("show one topic after another").Footer("topics", 5),
		mode.Bind("back quit decisions", d.back).Doc("clear the search; back").Footer("back", 9),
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
	d.scroll = 0
}

// nextTopic narrows the list to one topic after another, and then to none.
func (d *Screen) nextTopic(by int) {
	terms := append([]string{""}, lists.Map(present.Topics(d.all), state.Decision.TopicTerm)...)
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
