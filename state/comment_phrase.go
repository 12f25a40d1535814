package state

import (
	"fmt"
	"slices"
	"strings"

	"github.com/yourcall-mcp/yourcall/state/body"
	"github.com/yourcall-mcp/yourcall/state/internal/phrase"
)

// narrowTo makes a place of some lines one of a phrase in them. Words that are all of the lines are no phrase.
func (p *Place) narrowTo(s *side, words string, before *string, markdown bool) error {
	rows, _ := s.rowsOf(*p)
	content := s.text(rows)
	found, all := phrase.Find(content, words, before, markdown)
	switch {
	case len(found) == 0:
		return notFound("The words %q are not in %s.", clip(words), p)
	case len(found) > 1:
		lines := mapped(found[:min(len(found), maxList)], func(at phrase.Span) string { return p.onPhrase(s, rows, at).Lines() })
		return invalid("The words %q occur %d times, on line %s. Give their line, or more of them.", clip(words), len(found), someOf(slices.Compact(lines)))
	case !all:
		*p = p.onPhrase(s, rows, found[0])
	}
	return nil
}

// onPhrase returns the place of a phrase in the text of some rows, on only the lines that it takes.
func (p Place) onPhrase(s *side, rows body.Span, at phrase.Span) Place {
	content := s.text(rows)
	first := rows.First + strings.Count(content[:at.Start], "\n")
	lines := s.linesOf(body.Span{First: first, Last: first + strings.Count(at.In(content), "\n")})
	above := strings.LastIndexByte(content[:at.Start], '\n') + 1
	p.From, p.To, p.Start, p.End = lines.First, lines.Last, at.Start-above, at.End-above
	return p
}

// phraseIn returns the place's phrase, given the text of its lines, or "" if it has none there.
func (p Place) phraseIn(lines string) string {
	if p.Start < 0 || p.End <= p.Start || p.End > len(lines) {
		return ""
	}
	return strings.ToValidUTF8(lines[p.Start:p.End], "")
}

// withNeighbours returns a place's rows with a few on each side, since a paragraph may be wrapped anew, and its phrase in their text.
func (s *side) withNeighbours(rows body.Span, p Place) (body.Span, phrase.Span) {
	const margin = 2
	wide := body.Span{First: max(1, rows.First-margin), Last: min(len(s.rows), rows.Last+margin)}
	return wide, s.phraseFrom(wide.First, rows, p)
}

// phraseFrom returns where the phrase of a place with those rows is in a text that starts at an earlier row.
func (s *side) phraseFrom(first int, rows body.Span, p Place) phrase.Span {
	above := len(s.text(body.Span{First: first, Last: rows.Last})) - len(s.text(rows))
	return phrase.Span{Start: above + p.Start, End: above + p.End}
}

// excerpt returns a place's phrase with some words around it. In a document those may be on the next lines of its paragraph.
func (s *side) excerpt(rows body.Span, p Place) (string, phrase.Span) {
	wide := rows
	if s.lines == nil && rows.First > 1 && !blank(s.rows[rows.First-2]) {
		wide.First--
	}
	if s.lines == nil && rows.Last < len(s.rows) && !blank(s.rows[rows.Last]) {
		wide.Last++
	}
	return phrase.Excerpt(s.text(wide), s.phraseFrom(wide.First, rows, p))
}

// quotePhrase gives a phrase its words, and as its quote enough around them.
func (p *Place) quotePhrase(s *side, rows body.Span) error {
	if p.Words = CutQuote(p.phraseIn(s.text(rows)), mostNamed, maxQuote); p.Words == "" {
		return notFound("There are no such words at %s.", p)
	}
	quote, at := s.excerpt(rows, *p)
	p.Quote = CutQuote(quote, mostNamed, maxQuote)
	if strings.Count(quote, p.Words) > 1 {
		p.Nth = 1 + strings.Count(quote[:at.Start], p.Words)
	}
	return nil
}

// followPhrase narrows what became of a phrase's lines to what became of its words. So a change to other words of its paragraph is none to it.
func (ts *Texts) followPhrase(p Place, now *Source, lines followed) followed {
	from, _, stored := ts.earlierRows(p, now)
	to := now.side(lines.path, p.Old)
	where := lines.At
	if where.First == 0 {
		where = lines.Instead
	}
	was, had := from.rowsOf(p)
	is, has := to.rowsOf(Place{From: where.First, To: where.Last})
	if !stored || !had || !has || p.phraseIn(from.text(was)) == "" {
		lines.At, lines.Instead, lines.Changed = body.Span{}, body.Span{}, true
		return lines
	}
	was, words := from.withNeighbours(was, p)
	is, _ = to.withNeighbours(is, p)
	at, same := phrase.Follow(from.text(was), words, to.text(is))
	place := p.onPhrase(to, is, at)
	found := body.Span{First: place.From, Last: place.To}
	lines.words = phrase.Span{Start: place.Start, End: place.End}
	respaced := same && !now.prose() && at.In(to.text(is)) != words.In(from.text(was))
	switch kept := p.Old && lines.Changed; {
	case !lines.Changed && at.Start < at.End, same && !respaced && !kept:
		lines.At, lines.Instead, lines.Changed, lines.after = found, body.Span{}, false, ""
		lines.Near = found.Last
		return lines
	case same:
		lines.At = found
	default:
		lines.At = body.Span{}
	}
	lines.Changed, lines.Instead = true, found
	if at.Start == at.End {
		lines.Instead = body.Span{}
	}
	if own, has := to.rowsOf(place); has && where.First <= found.Last && found.First <= where.Last {
		lines.after, _ = to.excerpt(own, place)
	}
	return lines
}

// Part says which part of its lines or its file a place is, where the numbers do not tell: "the whole file", or "the words “thirty days”".
func (p Place) Part() string {
	const most = 200
	words := "the words “" + CutQuote(strings.Join(strings.Fields(p.Words), " "), 1, most) + "”"
	switch {
	case p.Figure > 0:
		return p.pixel()
	case p.Whole:
		return "the whole file"
	case p.Width > 0:
		return fmt.Sprintf("on a screen %d px wide", p.Width)
	case p.Words == "":
		return ""
	case p.Nth > 0:
		return fmt.Sprintf("%s, occurrence %d", words, p.Nth)
	}
	return words
}
