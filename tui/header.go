package tui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/present"
	"github.com/yourcall-mcp/yourcall/state/text"
	"github.com/yourcall-mcp/yourcall/tui/internal/look"
)

func (m *model) header() []string {
	lines := drawHeading(m.Palette, m.heading(), m.Width, m.Height >= 12 && !m.resting.reader.Filled)
	if r := m.resting.reader; r.Whole() {
		lines = lines[:1]
		if m.cover() != nil || !r.Filled && !r.OnReview() {
			return lines
		}
		if t := r.Shown(); t != nil && t.Review.Limit() != "" && m.Height >= 12 {
			lines = append(lines, " "+m.Warn(look.CutStart(look.Clean(t.Review.Limit()), m.Width-2)))
		}
		return append(lines, r.PlaceRule())
	}
	if summary := look.Wrap(text.OneLine(look.Beginning(m.Snap.Summary)), m.Width-2, look.Plain); m.Height >= 14 && m.Inbox == nil {
		if most := min(2, m.Height/14); len(summary) > most {
			summary = append(summary[:most-1], ansi.Truncate(summary[most-1], m.Width-10, "")+"… "+m.Accent(m.Pages.Keys.Label("info"))+m.Dim(" more"))
		}
		for _, line := range summary {
			lines = append(lines, " "+m.Dim(line))
		}
	}
	if m.resting.list.Filter != "" && !m.resting.filtering() {
		lines = append(lines, m.resting.list.FilterLine(m.Accent("/ ")+look.Clean(m.resting.list.Filter)))
	}
	if ruled(m.Width, m.Height) {
		lines = append(lines, m.Rule(m.Width, "", ""))
	}
	return lines
}

// ruled reports whether the header ends with a rule.
func ruled(width, height int) bool { return width >= sideBySide && height >= 12 }

// ref is the session on screen, under the label that the person's settings give it.
func (m *model) ref() state.Ref {
	ref := m.Snap.Ref
	if ref.ID == m.options.Session.ID {
		ref.Label = cmp.Or(m.options.Session.Label, ref.Label)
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
	h := headingOf(m.Palette, m.All(), m.Status(), m.ref(), m.place)
	waiting := 0
	for _, l := range m.resting.others.elsewhere() {
		waiting += present.Waits(l)
	}
	if waiting > 0 {
		h.elsewhere = m.Warn(fmt.Sprint(waiting, " in other sessions"))
	}
	return h
}

// headingOf heads the inbox, or the one session that has that name and place.
func headingOf(l look.Palette, in *state.Inbox, status present.Status, ref state.Ref, place state.Whereabouts) heading {
	h := heading{name: "Inbox"}
	if in.OfOneSession() {
		h.name, h.branch = place.Title(ref), place.Branch
		h.agents, h.brief = agentWords(l, in.Sessions[0], true), agentWords(l, in.Sessions[0], false)
	} else if stuck := status.Stuck(); stuck != "" {
		h.agents = l.Warn(stuck)
		h.brief = h.agents
	}
	switch status.Turn {
	case present.YourTurn:
		h.turn = l.Accent(string(status.Turn))
	case present.ReadyToCheck, present.AllDone:
		h.turn = l.Good(string(status.Turn))
	case present.Closed, present.AgentsTurn:
		h.turn = l.Dim(string(status.Turn))
	}
	if status.Ready > 0 {
		h.staged = fmt.Sprintf("%d of %d staged", status.Ready, status.Of)
	} else if status.Loose > 0 {
		h.staged = fmt.Sprint(status.Loose, " staged")
	}
	return h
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

func agentWords(l look.Palette, snap *state.Snapshot, activity bool) string {
	if len(snap.Agents) == 0 {
		return l.Dim("no agent")
	}
	words := make([]string, len(snap.Agents))
	for i, a := range snap.Agents {
		words[i] = l.Agent(snap, a)
		if activity && a.Activity != "" {
			words[i] += l.Dim(": " + look.Cut(look.Clean(a.Activity), 40))
		}
	}
	return strings.Join(words, l.Faint(" · "))
}

// title is the terminal's, which shows on a tab that is out of sight.
func (m *model) title() string {
	// tmux draws it in its bar, where it reads #[ as the start of a style.
	title := strings.ReplaceAll(look.Clean(m.ref().Title()), "#[", "♯[") + " · yourcall"
	if m.Inbox != nil {
		title = "inbox · yourcall"
	}
	if n := m.Status().Calling(); n > 0 {
		return fmt.Sprintf("(%d) your turn · %s", n, title)
	}
	return title
}
