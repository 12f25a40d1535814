package tui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/text"
)

func (m *model) header() []string {
	lines := m.drawHeading(m.heading(), m.width, m.height >= 12 && !m.reading.filled)
	if _, covered := m.mode.(cover); m.reading.filled && !covered && m.decisionsShown() == nil {
		return []string{lines[0], m.placeRule()}
	} else if m.reading.whole() {
		return lines[:1]
	}
	if summary := wrap(text.OneLine(start(m.snap.Summary)), m.width-2, plain); m.height >= 14 && m.inbox == nil {
		if most := min(2, m.height/14); len(summary) > most {
			summary = append(summary[:most-1], ansi.Truncate(summary[most-1], m.width-10, "")+"… "+m.accent("i")+m.dim(" more"))
		}
		for _, line := range summary {
			lines = append(lines, " "+m.dim(line))
		}
	}
	if _, typing := m.mode.(*filtering); m.threads.filter != "" && !typing {
		lines = append(lines, m.filterLine(clean(m.threads.filter)))
	}
	if m.ruled() {
		lines = append(lines, m.rule(m.width, "", ""))
	}
	return lines
}

// ruled reports whether the header ends with a rule.
func (m *model) ruled() bool { return m.width >= sideBySide && m.height >= 12 }

// ref is the session on screen, under the label that the person's settings give it.
func (m *model) ref() state.Ref {
	ref := m.snap.Ref
	if ref.ID == m.Session.ID {
		ref.Label = cmp.Or(m.Session.Label, ref.Label)
	}
	return ref
}

// heading says where this is, whose turn it is and what the agents are doing. All but name and branch are styled.
type heading struct {
	name, branch, turn, staged, elsewhere string
	// brief is agents for where there is little room.
	agents, brief string
}

func (m *model) heading() heading {
	if m.inbox != nil {
		return m.inboxHeading()
	}
	h, waiting := m.sessionHeading(m.snap, m.place.Title(m.ref()), m.place.Branch), 0
	for _, l := range m.needy() {
		waiting += l.Unanswered
	}
	if waiting > 0 {
		h.elsewhere = m.warn(fmt.Sprintf("%d elsewhere", waiting))
	}
	return h
}

func (l look) sessionHeading(snap *state.Snapshot, name, branch string) heading {
	return heading{
		name: name, branch: branch, turn: l.turn(snap), staged: stagedWords(state.InboxOf(snap)),
		agents: l.agents(snap, true), brief: l.agents(snap, false),
	}
}

func stagedWords(in *state.Inbox) string {
	if ready, of := in.Progress(); ready > 0 {
		return fmt.Sprintf("%d of %d staged", ready, of)
	}
	if slices.ContainsFunc(in.Sessions, func(s *state.Snapshot) bool { return s.Drafts.Note.Staged() }) {
		return "note staged"
	}
	return ""
}

// drawHeading always takes two lines in a narrow pane, so that nothing jumps when a word changes.
func (l look) drawHeading(h heading, width int, tall bool) []string {
	dot := l.faint(" · ")
	name, turn, staged := l.bold(clean(h.name)), h.turn, join(dot, h.staged, h.elsewhere)
	place := name
	if h.branch != "" {
		place += l.dim(" (" + cut(clean(h.branch), 24) + ")")
	}
	agents, brief := h.agents, h.brief
	if width -= 2; width < 62 && tall {
		return []string{
			" " + firstFit(width, [2]string{place, agents}, [2]string{place, brief}, [2]string{name, cut(brief, width*2/3)}),
			" " + cut(join(dot, turn, staged), width),
		}
	}
	return []string{" " + firstFit(width,
		[2]string{join(dot, place, turn, staged), agents},
		[2]string{join(dot, place, turn, staged), brief},
		[2]string{join(dot, name, turn, staged), brief},
		[2]string{join(dot, cut(name, width/3), turn, staged), cut(brief, width/4)})}
}

// firstFit spreads the first pair that fits, or else the last.
func firstFit(width int, pairs ...[2]string) string {
	i := slices.IndexFunc(pairs, func(p [2]string) bool { return cellWidth(p[0])+2+cellWidth(p[1]) <= width })
	if i < 0 {
		i = len(pairs) - 1
	}
	return spread(pairs[i][0], pairs[i][1], width)
}

func (l look) turn(snap *state.Snapshot) string {
	switch turn := snap.Counts().Turn(); {
	case !snap.Closed.IsZero():
		return l.dim("closed")
	case turn == state.PersonSide:
		return l.accent("your turn")
	case turn == "" && slices.ContainsFunc(snap.Threads, (*state.Thread).Finished):
		return l.good("ready to check")
	case turn == state.AgentSide:
		return l.dim("agent's turn")
	case len(snap.Threads) > 0:
		return l.good("all done")
	}
	return ""
}

func (l look) agents(snap *state.Snapshot, activity bool) string {
	if len(snap.Agents) == 0 {
		return l.dim("no agent")
	}
	words := make([]string, len(snap.Agents))
	for i, a := range snap.Agents {
		words[i] = l.agent(a)
		if activity && a.Activity != "" {
			words[i] += l.dim(": " + cut(clean(a.Activity), 40))
		}
	}
	return strings.Join(words, l.faint(" · "))
}

func (l look) agent(a state.AgentStatus) string {
	style := map[state.AgentState]func(string) string{
		state.AgentListening: l.good, state.AgentWorking: l.warn, state.AgentIdle: l.dim, state.AgentGone: l.bad,
	}[a.State]
	words := string(a.State)
	if a.State == state.AgentWorking && a.On != "" {
		words += " on " + string(a.On)
	}
	if a.State != state.AgentListening && a.Total > 1 {
		words += fmt.Sprintf(" %d/%d", a.Done, a.Total)
	}
	return l.dim(clean(cmp.Or(a.Client, "agent"))) + " " + style(words)
}

// title is the terminal's, which shows on a tab that is out of sight.
func (m *model) title() string {
	title := clean(m.ref().Title()) + " · yourcall"
	if m.inbox != nil {
		title = "inbox · yourcall"
	}
	if n := m.all().Unanswered(); n > 0 {
		return fmt.Sprintf("(%d) your turn · %s", n, title)
	}
	return title
}
