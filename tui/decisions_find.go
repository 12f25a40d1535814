package tui

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/tui/internal/field"
)

// decisionSearch narrows the decisions as it is typed.
type decisionSearch struct {
	field.Field
	in *decisions
}

func (*decisionSearch) scope() scope          { return inDecisionSearch }
func (f *decisionSearch) input() *field.Field { return &f.Field }
func (f *decisionSearch) typed(*model)        { f.in.find(f.Text) }

func (f *decisionSearch) panel(m *model, width, _ int) ([]string, *tea.Cursor) {
	text, x, _ := f.View(width-4, 1)
	if f.Text == "" {
		text[0] = m.Dim("words, topic:x")
	}
	return []string{" " + m.Accent("/ ") + text[0]}, tea.NewCursor(x+3, 0)
}

func decisionSearchKeys() []binding {
	return []binding{
		bind(inDecisionSearch, "enter", "", "", onMode(func(f *decisionSearch, m *model) { m.mode = f.in })).footer("Enter keep", 9, nil),
		bind(inDecisionSearch, "down up", "", "", func(m *model, key string) { m.decisionsShown().move(way(key)) }),
		bind(inDecisionSearch, "esc", "", "", onMode(func(f *decisionSearch, m *model) {
			m.mode = f.in
			f.in.find("")
		})).footer("Esc clear", 8, nil),
	}
}

func (d *decisions) search(m *model) {
	f := &decisionSearch{Field: field.Field{OneLine: true}, in: d}
	f.Set(d.query)
	m.mode = f
}

func (d *decisions) find(query string) {
	d.query = query
	d.show(d.all, d.team)
}

// nextTopic narrows the list to one topic after another, and then to none.
func (d *decisions) nextTopic(by int) {
	terms := []string{""}
	for _, e := range d.all {
		if e.Standing() {
			terms = append(terms, e.TopicTerm())
		}
	}
	slices.Sort(terms)
	terms = slices.Compact(terms)
	at := max(0, slices.Index(terms, strings.TrimSpace(d.query)))
	d.find(terms[(at+by+len(terms))%len(terms)])
}

// matching returns the entries of the decisions that query finds.
func matching(entries []decisionEntry, query string) []decisionEntry {
	var list []decisionEntry
	found := false
	for _, e := range entries {
		if e.given == nil {
			found = len(state.FilterDecisions([]state.Decision{e.Decision}, query)) > 0
		}
		if found {
			list = append(list, e)
		}
	}
	return list
}
