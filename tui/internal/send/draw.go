package send

import (
	"fmt"
	"slices"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/present"
	"github.com/yourcall-mcp/yourcall/state/text"
	"github.com/yourcall-mcp/yourcall/tui/internal/look"
	"github.com/yourcall-mcp/yourcall/tui/internal/page"
)

func (s *Screen) Draw(width, height int) (lines []string, more string) {
	drafts, head := s.drafts(), s.NewPage(width)
	tally := look.Flow(append([]string{s.Accent(s.Bold("SEND"))}, s.tally(drafts)...), head.Width)
	head.Add("", tally[:min(len(tally), 2)]...)
	switch others := len(present.Drafts(s.All())) - len(drafts); {
	case present.OffersGoOn(s.All()):
		head.Gap()
		head.Words("", s.Pages.Keys.Sprintf("Nothing is staged. If the agent is to go on without an answer, press {send_one}."), look.Plain)
	case len(drafts) == 0:
		head.Gap()
		head.Words("", "Nothing is staged.", look.Plain)
	case s.only.Session != "":
		head.Words("", present.OnlyThis(others), s.Dim)
	case s.Status().Left() > 0:
		head.Words("", fmt.Sprintf("%d still unanswered; you can send the rest now.", s.Status().Left()), s.Dim)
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

// tally sums up more answers than are read at a glance: "Fix on 18 threads".
func (s *Screen) tally(items []state.Item) []string {
	if len(items) < 5 {
		return nil
	}
	var order []string
	counts := map[string]int{}
	for _, it := range items {
		r := s.Find(it)
		if r.Thread == nil {
			continue
		}
		word := r.Gist().Short
		if d := r.Draft(); !d.Flagged(r.Thread) && !d.KeptBack && len(d.Choices) > 0 && r.Option(state.OptionID(d.Choices[0])) != nil {
			word = "an option"
		}
		counts[word]++
		if counts[word] == 1 {
			order = append(order, word)
		}
	}
	if len(order) == len(items) {
		return nil
	}
	for i, word := range order {
		order[i] = look.Clean(word) + s.Dim(" on "+text.Count(counts[word], "thread"))
	}
	return order
}

func (s *Screen) entry(it state.Item, under bool, width, most int) []string {
	r := s.Find(it)
	snap, t := r.Snapshot, r.Thread
	d, p := snap.Drafts.Of(it.Thread), s.NewPage(width)
	p.Snap = snap
	line, answer := s.Good("✎")+" "+look.Clean(present.LooseTitle(snap, it.Thread)), ""
	if t != nil {
		line = s.Glyph(r.Mark()) + " " + s.Dim(look.Pad(string(t.ID), len(fmt.Sprint(snap.LastThread))+1)) + " " + look.Clean(t.Title)
		answer = s.Good(look.Cut("→ "+look.Clean(present.DraftLine(t, d)), max(width/2, width-24)))
		if len(d.Comments) > 0 || present.Approving(t, d) {
			p.Gather(t)
		}
		p.Words("   "+s.Faint("│ "), present.Unchecked(snap, t, p.Comments.All, p.Source(state.InReview)), s.Warn)
		p.Correction("   "+s.Faint("│ "), t, d)
		p.Words("   "+s.Faint("│ "), present.TurnSendNote(r), s.Dim)
	}
	if t != nil && d.Flagged(t) {
		answer = s.Warn("changed, so not sent")
	} else if d.KeptBack {
		answer = s.Warn("kept back")
	}
	if answer != "" {
		line = look.Spread(line, look.Pad(answer, max(9, look.Width(answer))), min(width-3, 90))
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
