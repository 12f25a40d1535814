package state

import (
	"slices"

	"github.com/yourcall-mcp/yourcall/state/body"
)

// A pin is a comment on one element of a mock-up. Its [Place] has the element's lines, as any
// comment's does, but it is followed by the element, since one line may hold a whole page.

// page returns a version of a mock-up, or nil if it is not to be had. It is shared, and must not be changed.
func (ts *Texts) page(snapshot string) *body.Page {
	content, ok := ts.snapshot(snapshot)
	if !ok {
		return nil
	}
	return ts.pages.Of(snapshot, 10*len(content), func() *body.Page {
		words, _ := cutPictures(content)
		page, _ := body.ParseHTML(words) // One that cannot be parsed has no elements.
		return page
	})
}

// pinPlace returns the place of an element of a mock-up, and whether there is one with that number.
func (ts *Texts) pinPlace(in, snapshot string, element int) (Place, bool) {
	page := ts.page(snapshot)
	if page == nil || page.Element(element) == nil {
		return Place{}, false
	}
	return ts.pins.Of(Comment{Place: Place{In: in, Snapshot: snapshot, Element: element}}.Key(), maxQuote, func() Place {
		n := page.Element(element)
		lines := page.Lines(n)
		return Place{
			In: in, Snapshot: snapshot, From: lines.First, To: max(lines.First, lines.Last),
			Element: element, Label: page.Describe(n), Quote: CutQuote(body.Markup(n), mostNamed, maxQuote),
		}
	}), true
}

// Mockup returns one of t's mock-ups in the version of that name or, with none, as it is now.
func (ts *Texts) Mockup(t *Thread, in, snapshot string) (*Source, error) {
	content, format := t.writtenVersion(in)
	if format != HTML {
		return nil, notFound("%s has no such mock-up.", t.ID)
	}
	if snapshot != "" && snapshot != snapshotOf(content) {
		var stored bool
		if content, stored = ts.snapshot(snapshot); !stored {
			return nil, notFound("That version of the mock-up is no longer stored. Reload the page.")
		}
	}
	return ts.newSource(Source{In: in, Text: content, Format: HTML}), nil
}

// PinKey returns the key of the pin on an element of a mock-up, seen on a screen of that width: that of the one that d,
// which may be nil, has there, or else that of a new one. Each width has its own pin, since what is wrong at one may be right at another.
// See [Comment.Key] and [body.Page.Elements].
func (ts *Texts) PinKey(d *Draft, mockup *Source, element, width int) (string, error) {
	place, ok := ts.pinPlace(mockup.In, mockup.Snapshot, element)
	if !ok {
		return "", notFound("The mock-up has no such element. Reload the page.")
	}
	place.Width = max(0, width)
	if d != nil {
		for _, c := range d.Comments {
			if c.Place.Width != place.Width || c.Place.Figure > 0 {
				continue
			}
			if c.Place.In == mockup.In && c.Place.Element > 0 && ts.followPin(c.Place, mockup).Element == element {
				return c.Key(), nil
			}
		}
	}
	return Comment{Place: place}.Key(), nil
}

// followPin returns the place of a pin's element in another version of its mock-up. It has no lines if the element is gone.
func (ts *Texts) followPin(p Place, now *Source) Place {
	element := p.Element
	if p.Snapshot != now.Snapshot {
		element = ts.matchElements(p.Snapshot, now)[p.Element]
	}
	if place, ok := ts.pinPlace(now.In, now.Snapshot, element); ok {
		place.Width = p.Width
		return place
	}
	return now.place("", false, body.Span{})
}

// matchElements is [body.MatchElements] from an earlier version of a mock-up. It is nil if either cannot be read.
func (ts *Texts) matchElements(earlier string, now *Source) map[int]int {
	before, after := ts.page(earlier), ts.page(now.Snapshot)
	if before == nil || after == nil || now.Format != HTML {
		return nil
	}
	return ts.matches.Of(earlier+now.Snapshot, len(now.Text), func() map[int]int { return body.MatchElements(before, after) })
}

func (ts *Texts) placePin(p *Placed, shown *Source) {
	p.Now = ts.followPin(p.Place, shown)
	p.Under = p.Now.To
	if p.Gone() {
		p.Under = ts.follow(p.Place, shown).Near
	}
	revised := !p.Gone() && p.Place.Snapshot != shown.Snapshot
	rewritten := revised && ts.markup(p.Place) != ts.markup(p.Now) // A quote may be cut in the middle, so it cannot tell.
	if revised && !rewritten {
		p.Moved = body.Moved(ts.page(p.Place.Snapshot), ts.page(shown.Snapshot), ts.matchElements(p.Place.Snapshot, shown), p.Place.Element)
	}
	p.Changed = p.Gone() || rewritten || p.Moved
	if p.Changed {
		p.After = p.Now.Quote
	}
}

func (ts *Texts) markup(p Place) string {
	if page := ts.page(p.Snapshot); page != nil && page.Element(p.Element) != nil {
		return body.Markup(page.Element(p.Element))
	}
	return ""
}

// numberPins gives each pin the number of its id. An unsent one gets that of the id that it will have:
// pins take theirs first, in the order in which they were made, so that a new one renumbers no other.
func numberPins(t *Thread, placed []Placed) {
	last := t.LastComment
	for i, p := range placed {
		switch {
		case p.Place.Element+p.Place.Figure == 0:
		case p.ID != "":
			placed[i].Pin = p.ID.number()
		default:
			last++
			placed[i].Pin = last
		}
	}
}

// mockups names those of a thread's texts that are HTML.
func (t *Thread) mockups() []string {
	return slices.DeleteFunc(t.writtenSources(), func(name string) bool { _, format := t.written(name); return format != HTML })
}
