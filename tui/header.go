package tui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/text"
	"github.com/yourcall-mcp/yourcall/tui/internal/look"
)

func (m *model) header() []string {
	lines := drawHeading(m.Palette, m.heading(), m.width, m.height >= 12 && !m.reading.filled)
	if _, covered := m.mode.(cover); m.reading.filled && !covered && m.decisionsShown() == nil {
		return []string{lines[0], m.placeRule()}
	} else if m.reading.whole() {
		return lines[:1]
	}
	if summary := look.Wrap(text.OneLine(look.Beginning(m.snap.Summary)), m.width-2, look.Plain); m.height >= 14 && m.inbox == nil {
		if most := min(2, m.height/14); len(summary) > most {
			summary = append(summary[:most-1], ansi.Truncate(summary[most-1], m.width-10, "")+"… "+m.Accent("i")+m.Dim(" more"))
		}
		for _, line := range summary {
			lines = append(lines, " "+m.Dim(line))
		}
	}
	if _, typing := m.mode.(*filtering); m.threads.filter != "" && !typing {
		lines = append(lines, m.filterLine(look.Clean(m.threads.filter)))
	}
	if m.ruled() {
		lines = append(lines, m.Rule(m.width, "", ""))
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
	h, waiting := sessionHeading(m.Palette, m.snap, m.place.Title(m.ref()), m.place.Branch), 0
	for _, l := range m.needy() {
		waiting += l.Unanswered
	}
	if waiting > 0 {
		h.elsewhere = m.Warn(fmt.Sprintf("%d elsewhere", waiting))
	}
	return h
}

func sessionHeading(l look.Palette, snap *state.Snapshot, name, branch string) heading {
	return heading{
		name: name, branch: branch, turn: turnWords(l, snap), staged: stagedWords(state.InboxOf(snap)),
		agents: agentWords(l, snap, true), brief: agentWords(l, snap, false),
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
func drawHeading(l look.Palette, h heading, width int, tall bool) []string {
	dot := l.Faint(" · ")
	name, turn, staged := l.Bold(look.Clean(h.name)), h.turn, look.Join(dot, h.staged, h.elsewhere)
	place := name
	if h.branch != "" {
		place += l.Dim(" (" + look.Cut(look.Clean(h.branch), 24) + ")")
	}
	agents, brief := h.agents, h.brief
	if width -= 2; width < 62 && tall {
		return []string{
			" " + firstFit(width, [2]string{place, agents}, [2]string{place, brief}, [2]string{name, look.Cut(brief, width*2/3)}),
			" " + look.Cut(look.Join(dot, turn, staged), width),
		}
	}
	return []string{" " + firstFit(width,
		[2]string{look.Join(dot, place, turn, staged), agents},
		[2]string{look.Join(dot, place, turn, staged), brief},
		[2]string{look.Join(dot, name, turn, staged), brief},
		[2]string{look.Join(dot, look.Cut(name, width/3), turn, staged), look.Cut(brief, width/4)})}
}

// firstFit spreads the first pair that fits, or else the last.
func firstFit(width int, pairs ...[2]string) string {
	i := slices.IndexFunc(pairs, func(p [2]string) bool { return look.Width(p[0])+2+look.Width(p[1]) <= width })
	if i < 0 {
		i = len(pairs) - 1
	}
	return look.Spread(pairs[i][0], pairs[i][1], width)
}

func turnWords(l look.Palette, snap *state.Snapshot) string {
	switch turn := snap.Counts().Turn(); {
	case !snap.Closed.IsZero():
		return l.Dim("closed")
	case turn == state.PersonSide:
		return l.Accent("your turn")
	case turn == "" && slices.ContainsFunc(snap.Threads, (*state.Thread).Finished):
		return l.Good("ready to check")
	case turn == state.AgentSide:
		return l.Dim("agent's turn")
	case len(snap.Threads) > 0:
		return l.Good("all done")
	}
	return ""
}

func agentWords(l look.Palette, snap *state.Snapshot, activity bool) string {
	if len(snap.Agents) == 0 {
		return l.Dim("no agent")
	}
	words := make([]string, len(snap.Agents))
	for i, a := range snap.Agents {
		words[i] = l.Agent(a)
		if activity && a.Activity != "" {
			words[i] += l.Dim(": " + look.Cut(look.Clean(a.Activity), 40))
		}
	}
	return strings.Join(words, l.Faint(" · "))
}

// title is the terminal's, which shows on a tab that is out of sight.
func (m *model) title() string {
	title := look.Clean(m.ref().Title()) + " · yourcall"
	if m.inbox != nil {
		title = "inbox · yourcall"
	}
	if n := m.all().Unanswered(); n > 0 {
		return fmt.Sprintf("(%d) your turn · %s", n, title)
	}
	return title
}
