package tui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/tui/internal/look"
	"github.com/yourcall-mcp/yourcall/tui/internal/page"
)

// decisions lists the project's decisions, each over the automatic answers that it has given.
type decisions struct {
	// entries are those of all that query finds.
	all, entries []decisionEntry
	query        string
	team         state.Ref
	at           int
	// scroll is how far the entry under the cursor has been paged.
	scroll int
	// loads numbers the reads, so that a slow one cannot replace a later one.
	loads int
	// want is the decision to move to once it has been read, and retiring, telling and picking those that r, c and p were pressed on once.
	want, retiring, telling, picking state.DecisionID
}

// decisionEntry is a decision or, with given set, one of its automatic answers.
type decisionEntry struct {
	state.Decision
	given *state.Thread
	// outdated are the threads whose askers still have an earlier answer.
	outdated []*state.Thread
	// rivals are the decisions that it conflicts with.
	rivals []state.Decision
}

func (*decisions) scope() scope { return inDecisions }

func decisionKeys() []binding {
	on := func(f func(*decisions, *model, decisionEntry)) func(*model, string) {
		return onMode(func(d *decisions, m *model) {
			if len(d.entries) > 0 {
				f(d, m, d.entries[d.at])
			}
		})
	}
	when := func(holds func(decisionEntry) bool) func(*model) bool {
		return func(m *model) bool { d := m.mode.(*decisions); return len(d.entries) > 0 && holds(d.entries[d.at]) }
	}
	isDecision := when(func(e decisionEntry) bool { return e.given == nil })
	return group("In the decisions",
		bind(inDecisions, "j k down up", "j k", "next, previous decision or automatic answer", func(m *model, key string) { m.mode.(*decisions).move(way(key)) }),
		bind(inDecisions, "g G home end", "", "", func(m *model, key string) { m.mode.(*decisions).move(way(key) * look.Far) }),
		bind(inDecisions, "space b pgdown pgup", "", "", func(m *model, key string) { m.mode.(*decisions).scroll += way(key) * max(1, m.height/3) }),
		bind(inDecisions, "e enter", "e Enter", "edit the answer; on an automatic answer, overrule it", on((*decisions).edit)).footer("e edit", 8, isDecision),
		bind(inDecisions, "", "", "", nil).footer("e overrule", 8, when(func(e decisionEntry) bool { return e.given != nil })),
		bind(inDecisions, "Q", "Q", "reword the question", on((*decisions).editQuestion)).footer("Q question", 4, isDecision),
		bind(inDecisions, "W", "W", "edit its other wordings", on((*decisions).editWordings)).footer("W wordings", 2, isDecision),
		bind(inDecisions, "t", "t", "change its topic", on((*decisions).editTopic)).footer("t topic", 3, isDecision),
		bind(inDecisions, "a", "a", "add a decision", onMode((*decisions).add)).footer("a add", 7, nil),
		bind(inDecisions, "r", "r", "twice: retire it", on((*decisions).retire)).
			footer("r retire", 6, when(func(e decisionEntry) bool { return e.given == nil && e.Standing() })),
		bind(inDecisions, "p", "p", "twice: pick it over those that it conflicts with", on((*decisions).uphold)).
			footer("p pick this one", 9, when(func(e decisionEntry) bool { return e.given == nil && len(e.Conflicts) > 0 })),
		bind(inDecisions, "u", "u", "put a retired one back in use", on((*decisions).restore)).
			footer("u bring back", 7, when(func(e decisionEntry) bool { return !e.Standing() && e.SupersededBy == "" })),
		bind(inDecisions, "c", "c", "twice: send the correction to all who were given its old answer", on((*decisions).correct)).
			footer("c correct them", 8, when(func(e decisionEntry) bool { return len(e.outdated) > 0 })),
		bind(inDecisions, "X delete", "X", "cancel the edits that you left with Esc", onMode((*decisions).cancel)).
			footer("X cancel edit", 7, func(m *model) bool { return len(m.mode.(*decisions).unfinished(m)) > 0 }),
		bind(inDecisions, "/", "/", "search by words and topic:x", onMode((*decisions).search)).footer("/ search", 6, nil),
		bind(inDecisions, "tab shift+tab", "Tab", "show one topic after another", func(m *model, key string) { m.mode.(*decisions).nextTopic(way(key)) }).
			footer("Tab topics", 5, nil),
		bind(inDecisions, "esc q D", "Esc", "clear the search; back", onMode((*decisions).back)).footer("Esc back", 9, nil),
	)
}

func (d *decisions) back(m *model) {
	if d.query == "" {
		m.browse()
	}
	d.find("")
}

// openDecisions has keys wait until the decisions have been read.
func (m *model) openDecisions() {
	d := new(decisions)
	m.mode, m.waiting = d, true
	d.load(m, (*model).release)
}

// decisionsShown returns the decisions if they are on screen, even under an editor, or nil.
func (m *model) decisionsShown() *decisions {
	mode := m.mode
	if w := m.editor(); w != nil {
		mode = w.from
	}
	if f, searching := mode.(*decisionSearch); searching {
		return f.in
	}
	d, _ := mode.(*decisions)
	return d
}

func (d *decisions) load(m *model, then func(*model)) {
	d.loads++
	store, project, load := m.Store, m.snap.Project, d.loads
	m.later(func() result {
		entries, team, err := readDecisions(store, project)
		return func(m *model) {
			if err != nil {
				m.complain(err)
			}
			if load == d.loads || d.all == nil {
				d.show(entries, team)
			}
			then(m)
		}
	})
}

// readDecisions puts those that conflict first, then those that stand, and the newest first.
func readDecisions(store *state.Store, project string) (entries []decisionEntry, team state.Ref, err error) {
	all, err := store.Decisions(project)
	if err != nil {
		return nil, team, err
	}
	team, given, err := store.AutomaticAnswers(project)
	outdated, unread := store.Outdated(project)
	err = cmp.Or(err, unread)
	all = slices.Clone(all)
	slices.Reverse(all)
	slices.SortStableFunc(all, state.ConflictsFirst)
	for _, standing := range []bool{true, false} {
		for _, decision := range all {
			if decision.Standing() == standing {
				entries = append(entries, decisionEntry{Decision: decision, outdated: outdated[decision.ID], rivals: rivalsOf(decision, all)})
				for _, t := range given[decision.ID] {
					entries = append(entries, decisionEntry{Decision: decision, given: t})
				}
			}
		}
	}
	return entries, team, err
}

func rivalsOf(d state.Decision, all []state.Decision) (rivals []state.Decision) {
	for _, id := range d.Conflicts {
		rivals = append(rivals, all[slices.IndexFunc(all, func(other state.Decision) bool { return other.ID == id })])
	}
	return rivals
}

// show keeps the cursor on what it was on.
func (d *decisions) show(all []decisionEntry, team state.Ref) {
	d.all = all
	if slices.ContainsFunc(all, func(e decisionEntry) bool { return e.ID == d.want }) {
		d.query = "" // It might hide what was just made.
	}
	entries := matching(all, d.query)
	at := slices.IndexFunc(entries, func(e decisionEntry) bool { return e.ID == d.want })
	if at >= 0 {
		d.want = ""
	} else if len(d.entries) > 0 {
		was := d.entries[d.at]
		at = slices.IndexFunc(entries, func(e decisionEntry) bool {
			return e.ID == was.ID && (was.given == nil || e.given != nil && e.given.ID == was.given.ID)
		})
	}
	d.entries, d.team, d.at = entries, team, max(0, at)
}

func (d *decisions) move(by int) {
	d.at, d.scroll = max(0, min(d.at+by, len(d.entries)-1)), 0
	d.retiring, d.telling, d.picking = "", "", ""
}

func (d *decisions) draw(m *model, width, height int) []string {
	s := m.newPage(width)
	heading := " " + m.Accent(m.Bold("STANDING DECISIONS"))
	if d.query != "" {
		heading += " " + look.Cut(look.Clean(d.query), width/2)
	}
	if len(d.entries) == 0 && d.query != "" {
		return []string{heading, "", " " + m.Dim("No decision matches.")}
	} else if len(d.entries) == 0 {
		s.Gap()
		s.Words("", "None yet. Press a to add one, or S on an answer to save it as one. Agents read them, and a teammate who asks the same is answered at once.", m.Dim)
		return append([]string{heading, ""}, s.View(0, 0, height)...)
	}
	rows := min(len(d.entries), max(1, (height-2)*2/5))
	if rows < len(d.entries) {
		heading += m.Dim(fmt.Sprintf(" %d of %d", d.at+1, len(d.entries)))
	}
	lines := []string{heading}
	top := look.Clamp(d.at-rows/2, 0, len(d.entries)-rows)
	for i, e := range d.entries[top : top+rows] {
		lines = append(lines, m.CursorRow(" "+decisionRow(m.Palette, e, min(width-4, page.Readable)), top+i == d.at, width))
	}
	writeDecision(s, d.entries[d.at])
	height -= len(lines) + 1
	d.scroll = look.Clamp(d.scroll, 0, len(s.Lines)-height)
	return slices.Concat(lines, []string{m.Rule(width, "", s.More(d.scroll, height))}, s.View(d.scroll, 0, height))
}

func decisionRow(l look.Palette, e decisionEntry, width int) string {
	switch t := e.given; {
	case t != nil && t.Overruled():
		return look.Spread(l.Dim("  ↳ ")+l.Askers(t)+" "+look.Clean(t.Title), l.Warn("overruled"), width)
	case t != nil:
		return look.Spread(l.Dim("  ↳ ")+l.Askers(t)+" "+look.Clean(t.Title), l.Dim("automatic"), width)
	case len(e.Conflicts) > 0:
		return look.Spread(l.Dim(string(e.ID))+" "+look.Clean(look.Beginning(e.Question)), l.Warn("conflicts with "+e.Rivals()), width)
	case len(e.outdated) > 0:
		return look.Spread(l.Dim(string(e.ID))+" "+look.Clean(look.Beginning(e.Question)), l.Warn(fmt.Sprintf("%d to correct", len(e.outdated))), width)
	case !e.Standing():
		return look.Spread(l.Dim(string(e.ID)+" "+look.Clean(look.Beginning(e.Question))), l.Dim(ended(e.Decision)), width)
	}
	return look.Spread(l.Dim(string(e.ID))+" "+look.Clean(look.Beginning(e.Question)), l.Good(look.Cut("→ "+look.Clean(look.Beginning(e.Answer)), width/3)), width)
}

func ended(d state.Decision) string {
	if d.SupersededBy != "" {
		return "superseded by " + string(d.SupersededBy)
	} else if !d.Standing() {
		return "retired"
	}
	return ""
}

func writeDecision(s *page.Page, e decisionEntry) {
	if e.given != nil {
		s.Thread(e.given)
		return
	}
	s.Words("", e.Question, s.Bold)
	s.Add("", look.Flow([]string{s.Dim(string(e.ID)), s.Tag(e.Topic), s.Dim(s.When(e.Created)), s.Warn(ended(e.Decision))}, s.Width)...)
	s.Gap()
	s.Words(s.Accent("│ "), e.Answer, look.Plain)
	for _, rival := range e.rivals {
		s.Gap()
		s.Add("", s.Warn(string(rival.ID)+" answers otherwise")+s.Dim(" · "+s.When(rival.Created)))
		s.Words(s.Dim("│ "), rival.Answer, look.Plain)
	}
	if len(e.rivals) > 0 {
		s.Gap()
		s.Words("", "They were decided in different worktrees, and answer nothing until you press p on the one that holds.", s.Dim)
	}
	if len(e.outdated) > 0 {
		s.Gap()
		s.Words("", "Given the old answer: "+strings.Join(state.AskersOf(e.outdated), ", ")+".", s.Warn)
		if e.Standing() {
			s.Words("", "Press c to send them this one.", s.Dim)
		} else {
			s.Words("", "Press c to withdraw it from them. Their questions then need you again.", s.Dim)
		}
	}
	if s.Gap(); len(e.Wordings) > 0 {
		s.Add("", s.Dim("Also asked as"))
	}
	for _, wording := range e.Wordings {
		s.Words("  ", wording, look.Plain)
	}
	if e.Standing() && !e.Standalone() {
		s.Words("", "Its question cannot be understood by itself, so it is only ever suggested. Press Q to reword it.", s.Warn)
	}
}
