// Package send is the send screen, which lists what a send would take.
package send

import (
	"fmt"
	"slices"
	"time"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/present"
	"github.com/yourcall-mcp/yourcall/state/text"
	"github.com/yourcall-mcp/yourcall/tui/internal/look"
	"github.com/yourcall-mcp/yourcall/tui/internal/mode"
	"github.com/yourcall-mcp/yourcall/tui/internal/page"
)

// Screen is the mode.
type Screen struct {
	*mode.Context
	cursor state.Item
	top    int
	// Until strayUntil, a digit is one too many from the run of answers that opened the screen.
	strayUntil time.Time
}

// Confirm asks for the send.
type Confirm struct{}

// Visit asks for a draft's thread to be shown.
type Visit state.Item

// Edit asks for an editor on a draft, or on a session's note.
type Edit state.Item

// New returns the screen, with the cursor on the first draft.
func New(c *mode.Context) *Screen {
	s := &Screen{Context: c}
	s.move(0)
	return s
}

// Unasked returns the screen as it opens by itself, after the last answer.
func Unasked(c *mode.Context) *Screen {
	s := New(c)
	s.strayUntil = c.Now().Add(mode.Reflex)
	return s
}

// Under returns the draft under the cursor. It is zero if there are none.
func (s *Screen) Under() state.Item { return s.at(present.Drafts(s.All()), 0) }

func (s *Screen) at(drafts []state.Item, by int) state.Item {
	if len(drafts) == 0 {
		return state.Item{}
	}
	return drafts[look.Clamp(max(0, slices.Index(drafts, s.cursor))+by, 0, len(drafts)-1)]
}

func (s *Screen) move(by int) {
	s.strayUntil = time.Time{}
	s.cursor = s.at(present.Drafts(s.All()), by)
}

func (s *Screen) Keys() []mode.Binding {
	const nothing = "Nothing is staged."
	it := s.Under()
	empty := it.Session == ""
	open := mode.Action(Visit(it))
	if it.Thread == "" {
		open = Edit(it)
	}
	unsent := s.includeUnsent()
	return []mode.Binding{
		mode.Bind("send", "s", Confirm{}).Doc("s", "send").Waits().
			Unless(empty && !present.OneAgentHears(s.All()), "Nothing is staged, so nothing was sent.").Footer("s send", 9),
		mode.Rows(s.move).Doc("j k", "next, previous answer"),
		mode.Pages(func(by int) { s.move(by * max(1, s.Height/3)) }),
		mode.Ends(func(by int) { s.move(by * look.Far) }),
		mode.Digits("choose", s.choose).Doc("1…9", "change that answer").Unless(empty, nothing),
		mode.Bind("reply", "e", Edit(it)).Doc("e", "write on it").Unless(empty, nothing).Footer("e edit", 5),
		mode.Bind("confirm", "enter", open).Doc("Enter", "go to its thread").Unless(empty, nothing).Footer("Enter open", 4),
		mode.Bind("discard", "X delete", s.discard).Doc("X", "discard it").Unless(empty, nothing).Footer("X discard", 3),
		mode.Bind("include", "+", mode.Do{Parts: unsent}).Doc("+", "add the words that you typed and did not confirm, such as a reason").
			Unless(len(unsent) == 0, "All that you typed is staged already.").Footer("+ add those words", 8),
		mode.Bind("back", "esc", mode.Close{Mode: s}).Doc("Esc", "back").Footer("Esc back", 8),
	}
}

func do(in *state.Snapshot, action state.Action) mode.Do {
	return mode.Do{Parts: []state.Part{{Session: in.Ref, Actions: []state.Action{action}}}}
}

// choose leaves a held draft alone: this screen does not show what changed.
func (s *Screen) choose(number int) mode.Action {
	r := s.Find(s.Under())
	switch {
	case s.Now().Before(s.strayUntil):
		s.strayUntil = s.Now().Add(mode.Reflex) // The key may be held down.
		return mode.Say("All are answered, so that key did nothing.")
	case r.Thread == nil:
		return nil
	case r.Mark() == present.Held:
		return Visit(r.Item())
	}
	c, err := present.Numbered(r.Thread, number)
	if err != nil {
		return mode.Notice(err.Error())
	}
	return mode.Steps{do(r.Snapshot, state.Pick{Thread: r.ID, Choice: c.Value, Seen: r.Rev}), mode.Answered(r.Item())}
}

func (s *Screen) discard() mode.Action {
	it := s.Under()
	at := slices.Index(present.Drafts(s.All()), it)
	return mode.Steps{
		do(s.Find(it).Snapshot, state.Discard{Thread: it.Thread}),
		mode.Say("%s Press u to bring it back.", present.Discarded(it.Thread)),
		func() { s.move(at) },
	}
}

// includeUnsent returns what adds the words that were never confirmed to their threads' replies.
func (s *Screen) includeUnsent() (parts []state.Part) {
	for _, snap := range s.All().Sessions {
		part := state.Part{Session: snap.Ref}
		for _, u := range snap.Unsent() {
			part.Actions = append(part.Actions, state.Include{Key: u.Key})
		}
		if part.Actions != nil {
			parts = append(parts, part)
		}
	}
	return parts
}

func (s *Screen) Draw(width, height int) (lines []string, more string) {
	drafts := present.Drafts(s.All())
	head := s.NewPage(width)
	tally := look.Flow(append([]string{s.Accent(s.Bold("REVIEW"))}, s.tally(drafts)...), head.Width)
	head.Add("", tally[:min(len(tally), 2)]...)
	if left := s.Status().Left(); len(drafts) == 0 && !present.OneAgentHears(s.All()) {
		head.Gap()
		head.Words("", "Nothing is staged.", look.Plain)
	} else if len(drafts) == 0 {
		head.Gap()
		head.Words("", "Nothing is staged. Press s to tell the agent that you have nothing to add.", look.Plain)
	} else if left > 0 {
		head.Words("", fmt.Sprintf("%d still unanswered; you can send the rest now.", left), s.Dim)
	}
	writeUnsent(head, s.All(), max(1, height/8))
	if height > 8 {
		head.Gap()
	}
	height -= len(head.Lines)
	at := max(0, slices.Index(drafts, s.cursor))
	// Every entry has at least a line, so no more than these can show.
	s.top = look.Clamp(s.top, at-max(0, height-2), at)
	for i := s.top; i < len(drafts) && height > 0; i++ {
		entry := s.entry(drafts[i], i == at, width, max(height/2, height-2*len(drafts)))
		if s.Inbox != nil && (i == s.top || drafts[i].Session != drafts[i-1].Session) {
			entry = slices.Insert(entry, 0, " "+s.Accent(s.Bold(look.Cut(look.Clean(s.Inbox.Name(drafts[i].Session)), width-2))))
		}
		if room := height - min(1, len(drafts)-1-i); len(lines)+len(entry) <= room || len(lines) == 0 {
			lines = append(lines, entry...)
		} else if i <= at {
			s.top++
			i, lines = s.top-1, nil
		} else {
			lines = append(lines, s.Dim(fmt.Sprintf("    ↓ %d more", len(drafts)-i)))
			break
		}
	}
	return append(head.View(0, 0, look.Far), lines...), ""
}

// tally sums the answers up, since thirty do not fit on a screen: "18 × Fix  12 × Skip".
func (s *Screen) tally(items []state.Item) []string {
	var order []string
	counts := map[string]int{}
	for _, it := range items {
		r := s.Find(it)
		snap, t := r.Snapshot, r.Thread
		d, word := snap.Drafts.Of(it.Thread), "note"
		if t != nil && d.Flagged(t) {
			word = "held back"
		} else if t != nil && len(d.Choices) > 0 && t.Option(state.OptionID(d.Choices[0])) != nil {
			word = "selected"
		} else if t != nil {
			word = present.DraftWord(t, d)
		}
		counts[word]++
		if counts[word] == 1 {
			order = append(order, word)
		}
	}
	for i, word := range order {
		order[i] = fmt.Sprint(counts[word]) + s.Dim(" × "+look.Clean(word))
	}
	return order
}

func (s *Screen) entry(it state.Item, under bool, width, most int) []string {
	r := s.Find(it)
	snap, t := r.Snapshot, r.Thread
	d, p := snap.Drafts.Of(it.Thread), s.NewPage(width)
	p.Snap = snap
	line := s.Good("✎") + " Note"
	if t == nil && (s.Inbox != nil || len(snap.Agents) > 1) {
		line += " to " + look.Clean(present.NoteTo(snap, ""))
	}
	if t != nil {
		answer := s.Good(look.Cut("→ "+look.Clean(present.DraftLine(t, d)), max(width/2, width-24)))
		if len(d.Comments) > 0 {
			p.Gather(t)
		}
		p.Correction("   "+s.Faint("│ "), t, d)
		if d.Flagged(t) {
			answer = s.Warn("changed, held back")
		}
		id := look.Pad(string(t.ID), len(fmt.Sprint(snap.LastThread))+1)
		line = look.Spread(s.Glyph(r.Mark())+" "+s.Dim(id)+" "+look.Clean(t.Title), look.Pad(answer, max(9, look.Width(answer))), min(width-3, 90))
	}
	short := *d
	short.Text = look.Beginning(d.Text)
	if placed := p.Comments.All; len(placed) > 0 { // They are listed as they will be sent, in the order of the text.
		short.Comments = nil
		for _, c := range placed {
			if c.State == state.CommentUnsent {
				short.Comments = append(short.Comments, c.Comment)
			}
		}
	}
	p.Said("   "+s.Faint("│ "), it.Thread, &short, nil)
	p.Consequence("   "+s.Faint("│ "), it.Thread)
	lines := append([]string{s.CursorRow(line, under, width)}, p.View(0, 0, max(1, most))...)
	if len(p.Lines) > max(1, most) || len(short.Text) < len(d.Text) {
		lines = append(lines, "    "+s.Faint("│ ")+s.Dim("…"))
	}
	return lines
}

// writeUnsent lists the words that were typed and never confirmed, which a send leaves behind.
func writeUnsent(s *page.Page, in *state.Inbox, most int) {
	var list []string
	for _, snap := range in.Sessions {
		for _, u := range snap.Unsent() {
			list = append(list, look.Join(" ", in.Name(snap.ID), string(u.Thread), u.What+":", text.OneLine(look.Beginning(u.Text))))
		}
	}
	if len(list) == 0 {
		return
	}
	s.Gap()
	s.Words("", "Typed, but not part of this send:", s.Warn)
	for _, words := range list[:min(len(list), most)] {
		lines := look.Wrap(words, s.Width-2, look.Plain)
		if len(lines) > 2 {
			lines = []string{lines[0], look.Cut(lines[1]+" "+lines[2], s.Width-2)}
		}
		s.Add(s.Warn("│ "), lines...)
	}
	if len(list) > most {
		s.Add(s.Warn("│ "), s.Dim(fmt.Sprintf("and %d more", len(list)-most)))
	}
}
