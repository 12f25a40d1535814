package web

import (
	"html"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/body"
)

// spot tells the page where a comment's box goes; see [state.Placed].
type spot struct {
	Box    string `json:"box"`
	In     string `json:"in"`
	Path   string `json:"path"`
	Old    bool   `json:"old"`
	From   int    `json:"from"`
	To     int    `json:"to"`
	Under  int    `json:"under"`
	Anchor string `json:"anchor"`
	// Leads is set if the box stands above its lines.
	Leads bool `json:"leads"`
	// Whole is set if it is on all of its file.
	Whole bool `json:"whole"`
	// OldFrom and OldTo are its old lines, if it is on both sides. Against names the round that those are of, unless they are the diff's own.
	OldFrom int    `json:"oldFrom"`
	OldTo   int    `json:"oldTo"`
	Against string `json:"against"`
	// Words is its phrase as the source now has it, and Before what stands before that in its first line.
	Words  string `json:"words"`
	Before string `json:"before"`
	// Made is where it was made, for a page that shows that version's removed text.
	Made madeSpot `json:"made"`
	// Removed is set if nothing stands in the place of its text.
	Removed bool `json:"removed"`
	// Mark is how its lines are marked: "unsent", "strike", "sent", or "" for not at all.
	Mark string  `json:"mark"`
	Pin  pinSpot `json:"pin"`
}

// madeSpot is some lines of one version of a text.
type madeSpot struct {
	In   string `json:"in"`
	From int    `json:"from"`
	To   int    `json:"to"`
}

// pinSpot names a pin's element in the mock-up's present version, where it is 0 if gone, and in the one that the pin was made in.
type pinSpot struct {
	Number  int       `json:"number,omitempty"`
	Version string    `json:"version,omitempty"`
	Element int       `json:"element,omitempty"`
	MadeIn  string    `json:"madeIn,omitempty"`
	MadeOn  int       `json:"madeOn,omitempty"`
	Pixel   pixelSpot `json:"pixel,omitzero"`
}

// pixelSpot is where a pin is in the version of a picture that it was made on.
type pixelSpot struct {
	Asset  string `json:"asset"`
	Name   string `json:"name"`
	X      int    `json:"x"`
	Y      int    `json:"y"`
	Width  int    `json:"width"`
	Height int    `json:"height"`
}

// spots returns those of all the thread's comments. Shown are the texts that are kept on screen, each of which may be nil.
func (x *texts) spots(shown ...*state.Source) []spot {
	sources := map[string]*state.Source{}
	for _, src := range shown {
		if src != nil {
			sources[src.In] = src
		}
	}
	spots := make([]spot, len(x.placed))
	for i, p := range x.placed {
		spots[i] = newSpot(boxOf(x.thread.ID, p), p)
		if p.Now.End == 0 {
			continue
		}
		if sources[p.Now.In] == nil {
			sources[p.Now.In] = x.source(p.Now.In)
		}
		spots[i].Before, spots[i].Words = phraseAt(sources[p.Now.In], p.Now)
	}
	return spots
}

func newSpot(box string, p state.Placed) spot {
	now := p.Now
	s := spot{
		Box: box, In: now.In, Path: pathInPage(now.Path), Old: now.Old, From: now.From, To: now.To, Under: p.Under, Anchor: p.AnchorNow,
		Leads: p.Leads(), Whole: now.Whole, OldFrom: now.OldFrom, OldTo: now.OldTo, Against: now.Against, Removed: p.Gone() && p.After == "",
	}
	if !p.Place.Old {
		s.Made = madeSpot{In: p.Place.Snapshot, From: p.Place.From, To: p.Place.To}
	}
	if p.Pin > 0 {
		s.Pin = pinSpot{Number: p.Pin, Version: now.Snapshot, Element: now.Element, MadeIn: p.Place.Snapshot, MadeOn: p.Place.Element}
	}
	if on := p.Place.Picture; p.Place.Figure > 0 {
		s.Pin.Pixel = pixelSpot{Asset: on.Asset, Name: on.Name(), X: p.Place.X, Y: p.Place.Y, Width: on.Width, Height: on.Height}
	}
	if p.OffItsPicture() {
		s.Pin.Element = 0
	}
	switch {
	case p.Accepted:
	case p.Kind == state.Strikeout && !p.Changed:
		s.Mark = "strike"
	case p.State == state.CommentUnsent:
		s.Mark = "unsent"
	default:
		s.Mark = "sent"
	}
	return s
}

func phraseAt(src *state.Source, p state.Place) (before, words string) {
	lines := src.Lines(p.Path, p.Old, body.Span{First: p.From, Last: p.To})
	if p.End > len(lines) || p.Start >= p.End {
		return "", ""
	}
	before, words = lines[:p.Start], lines[p.Start:p.End]
	if src.Format == state.Markdown {
		return html.UnescapeString(before), html.UnescapeString(words)
	}
	return before, words
}
