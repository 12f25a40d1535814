package tui

import (
	"fmt"
	"slices"

	"github.com/yourcall-mcp/yourcall/state"
)

// decisions lists the project's decisions, each over the automatic answers that it has given.
type decisions struct {
	entries []decisionEntry
	team    state.Ref
	at      int
	// scroll is how far the entry under the cursor has been paged.
	scroll int
	// loads numbers the reads, so that a slow one cannot replace a later one.
	loads int
	// want is the decision to move to once it has been read, and retiring the one that r was pressed on once.
	want, retiring state.DecisionID
}

// decisionEntry is a decision or, with given set, one of its automatic answers.
type decisionEntry struct {
	state.Decision
	given *state.Thread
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
		bind(inDecisions, "g G home end", "", "", func(m *model, key string) { m.mode.(*decisions).move(way(key) * far) }),
		bind(inDecisions, "space b pgdown pgup", "", "", func(m *model, key string) { m.mode.(*decisions).scroll += way(key) * max(1, m.height/3) }),
		bind(inDecisions, "e enter", "e Enter", "edit the answer; on an automatic answer, overrule it", on((*decisions).edit)).footer("e edit", 8, isDecision),
		bind(inDecisions, "", "", "", nil).footer("e overrule", 8, when(func(e decisionEntry) bool { return e.given != nil })),
		bind(inDecisions, "Q", "Q", "reword the question", on((*decisions).editQuestion)).footer("Q question", 4, isDecision),
		bind(inDecisions, "W", "W", "edit its other wordings", on((*decisions).editWordings)).footer("W wordings", 2, isDecision),
		bind(inDecisions, "t", "t", "change its topic", on((*decisions).editTopic)).footer("t topic", 3, isDecision),
		bind(inDecisions, "a", "a", "add a decision", onMode((*decisions).add)).footer("a add", 7, nil),
		bind(inDecisions, "r", "r", "twice: retire it; editing brings a retired one back", on((*decisions).retire)).
			footer("r retire", 6, when(func(e decisionEntry) bool { return e.given == nil && e.Standing() })),
		bind(inDecisions, "esc q D", "Esc", "back", call((*model).browse)).footer("Esc back", 9, nil),
	)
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
			if load == d.loads || d.entries == nil {
				d.show(entries, team)
			}
			then(m)
		}
	})
}

// readDecisions puts those that stand first, and the newest first.
func readDecisions(store *state.Store, project string) (entries []decisionEntry, team state.Ref, err error) {
	all, err := store.Decisions(project)
	if err != nil {
		return nil, team, err
	}
	team, given, err := store.AutomaticAnswers(project)
	for _, standing := range []bool{true, false} {
		for _, decision := range slices.Backward(all) {
			if decision.Standing() == standing {
				entries = append(entries, decisionEntry{Decision: decision})
				for _, t := range given[decision.ID] {
					entries = append(entries, decisionEntry{decision, t})
				}
			}
		}
	}
	return entries, team, err
}

// show keeps the cursor on what it was on.
func (d *decisions) show(entries []decisionEntry, team state.Ref) {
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
	d.at, d.scroll, d.retiring = clamp(d.at+by, 0, len(d.entries)-1), 0, ""
}

func (d *decisions) draw(m *model, width, height int) []string {
	s := m.newPage(width)
	heading := " " + m.accent(m.bold("STANDING DECISIONS"))
	if len(d.entries) == 0 {
		s.gap()
		s.words("", "None yet. Press a to add one, or S on an answer to make it stand. Agents read them, and a teammate who asks the same is answered at once.", m.dim)
		return append([]string{heading, ""}, s.view(0, 0, height)...)
	}
	rows := min(len(d.entries), max(1, (height-2)*2/5))
	if rows < len(d.entries) {
		heading += m.dim(fmt.Sprintf(" %d of %d", d.at+1, len(d.entries)))
	}
	lines := []string{heading}
	top := clamp(d.at-rows/2, 0, len(d.entries)-rows)
	for i, e := range d.entries[top : top+rows] {
		lines = append(lines, m.cursorRow(" "+m.decisionRow(e, min(width-4, readable)), top+i == d.at, width))
	}
	s.decision(d.entries[d.at])
	height -= len(lines) + 1
	d.scroll = clamp(d.scroll, 0, len(s.lines)-height)
	return slices.Concat(lines, []string{m.rule(width, "", s.more(d.scroll, height))}, s.view(d.scroll, 0, height))
}

func (l look) decisionRow(e decisionEntry, width int) string {
	switch t := e.given; {
	case t != nil && t.Overruled():
		return spread(l.dim("  ↳ ")+l.askers(t)+" "+clean(t.Title), l.warn("overruled"), width)
	case t != nil:
		return spread(l.dim("  ↳ ")+l.askers(t)+" "+clean(t.Title), l.dim("automatic"), width)
	case !e.Standing():
		return spread(l.dim(string(e.ID)+" "+clean(start(e.Question))), l.dim(ended(e.Decision)), width)
	}
	return spread(l.dim(string(e.ID))+" "+clean(start(e.Question)), l.good(cut("→ "+clean(start(e.Answer)), width/3)), width)
}

func ended(d state.Decision) string {
	if d.SupersededBy != "" {
		return "superseded by " + string(d.SupersededBy)
	} else if !d.Standing() {
		return "retired"
	}
	return ""
}

func (s *page) decision(e decisionEntry) {
	if e.given != nil {
		s.thread(e.given)
		return
	}
	s.words("", e.Question, s.bold)
	s.add("", flow([]string{s.dim(string(e.ID)), s.tag(e.Topic), s.dim(s.when(e.Created)), s.warn(ended(e.Decision))}, s.width)...)
	s.gap()
	s.words(s.accent("│ "), e.Answer, plain)
	if s.gap(); len(e.Wordings) > 0 {
		s.add("", s.dim("Also asked as"))
	}
	for _, wording := range e.Wordings {
		s.words("  ", wording, plain)
	}
	if e.Standing() && !e.Standalone() {
		s.words("", "Its question cannot be understood by itself, so it is only ever suggested. Press Q to reword it.", s.warn)
	}
}
