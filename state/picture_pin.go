package state

import (
	"fmt"
	"slices"

	"github.com/yourcall-mcp/yourcall/state/body"
)

// A pin on a picture is a comment on one of its pixels. Nothing can tell where that is in
// another version of the picture, so the pin is never moved, and its [Place] keeps the version.

// Figure is a picture in one version of one of a thread's texts.
type Figure struct {
	Picture
	// place is that of a pin on its first pixel.
	place Place
	// content is git's name for a picture that is a diff's file.
	content string
}

// Key names the figure, for [PinOn].
func (f Figure) Key() string { return Comment{Place: f.place}.Key() }

// In names the text that it is in.
func (f Figure) In() string { return f.place.In }

// figure returns the nth picture of a text that is no diff, counted from 1, or the zero Figure.
func (src *Source) figure(n int) Figure {
	if n < 1 || n > len(src.Pictures) {
		return Figure{}
	}
	p := src.Pictures[n-1]
	place := src.place("", false, body.Line(p.Line))
	place.Figure, place.Whole = n, src.IsPicture()
	return Figure{Picture: p, place: place}
}

// Figure returns the picture that the text names by an address, and whether it was stored with one.
func (src *Source) Figure(address string) (Figure, bool) {
	_, n := PictureAt(src.Pictures, address)
	return src.figure(n), n > 0
}

// Figures returns all the pictures of a text that is no diff.
func (src *Source) Figures() []Figure {
	figures := make([]Figure, len(src.Pictures))
	for i := range figures {
		figures[i] = src.figure(i + 1)
	}
	return figures
}

// versionOf returns the version that a place is in, or nil.
func (ts *Texts) versionOf(project string, t *Thread, p Place) *Source {
	if src := ts.version(t, p.In, p.Snapshot); src != nil {
		return src
	}
	ts.Source(project, t, p.In) // Another process drew it, and this one has not read it yet.
	return ts.version(t, p.In, p.Snapshot)
}

func (ts *Texts) figureAt(project string, t *Thread, src *Source, p Place) Figure {
	if src.Diff != nil {
		return ts.fileFigure(project, t, src, p.Path, p.Old)
	}
	return src.figure(p.Figure)
}

// Position is where a picture was clicked, as shares of its width and of its height, so that it is the same at any size.
type Position struct{ Across, Down float64 }

func (f Figure) pinAt(place Place, at Position) string {
	pixel := func(share float64, pixels int) int { return max(0, min(int(share*float64(pixels)), pixels-1)) }
	place.Figure, place.X, place.Y = f.place.Figure, pixel(at.Across, f.Width), pixel(at.Down, f.Height)
	return Comment{Place: place}.Key()
}

// PinOn returns the key of a pin on the picture that has that [Figure.Key].
func (ts *Texts) PinOn(project string, t *Thread, figure string, at Position) (string, error) {
	c, err := parseKey(figure)
	if err != nil {
		return "", err
	}
	if src := ts.versionOf(project, t, c.Place); src != nil {
		if f := ts.figureAt(project, t, src, c.Place); f.Asset != "" {
			return f.pinAt(c.Place, at), nil
		}
	}
	return "", notFound("That version of the picture is no longer stored. Reload the page.")
}

// PinInMockup returns the key of a pin on the picture that an element of a mock-up shows, and whether it shows one.
func (ts *Texts) PinInMockup(mockup *Source, element, width int, at Position) (string, bool) {
	place, exists := ts.pinPlace(mockup.In, mockup.Snapshot, element)
	if !exists {
		return "", false
	}
	place.Width = max(0, width)
	f := ts.figureOfElement(mockup, element)
	return f.pinAt(place, at), f.Asset != ""
}

func (ts *Texts) figureOfElement(mockup *Source, element int) Figure {
	page := ts.page(mockup.Snapshot)
	if page == nil || page.Element(element) == nil {
		return Figure{}
	}
	f, _ := mockup.Figure(body.ImageSource(page.Element(element)))
	return f
}

// quotePicture gives a pin's place its picture, and has that stored.
func (a *acting) quotePicture(t *Thread, src *Source, p *Place) error {
	f := a.store.Texts.figureAt(a.Project, t, src, *p)
	if f.Asset == "" || p.X >= f.Width || p.Y >= f.Height {
		return notFound("There is no such place in a picture of %s.", t.ID)
	}
	p.Picture = f.Picture
	if f.InDiff() && !a.preview {
		if data, ok := src.fileContent(a.Project, t, f.content); ok {
			a.keepPicture(f.Asset, data)
		}
	}
	return nil
}

// placePicturePin finds the picture of a pin in the version of its text that is shown.
func (ts *Texts) placePicturePin(project string, t *Thread, p *Placed, shown *Source) {
	var now Figure
	switch was := p.Place; {
	case was.Element > 0:
		p.Now = ts.followPin(was, shown)
		now = ts.figureOfElement(shown, p.Now.Element)
	case shown.Diff != nil:
		ts.placeFile(t, p, shown)
		now = ts.fileFigure(project, t, shown, p.Now.Path, was.Old)
		p.Now.Old = was.Old
	default:
		i := slices.IndexFunc(shown.Pictures, func(other Picture) bool { return other.Address == was.Picture.Address })
		if i < 0 { // It may be there under another name.
			i = slices.IndexFunc(shown.Pictures, func(other Picture) bool { return other.Asset == was.Picture.Asset })
		}
		now = shown.figure(i + 1)
		p.Now = now.place
		if i < 0 {
			p.Now = shown.place("", false, body.Span{})
		}
	}
	p.Under = p.Now.To
	if p.Gone() && !p.Place.Whole {
		p.Under = ts.follow(p.Place, shown).Near
	}
	p.Now.Figure, p.Now.X, p.Now.Y, p.Now.Picture = p.Place.Figure, p.Place.X, p.Place.Y, now.Picture
	// What a diff removes has not changed by the file's being changed again.
	replaced := p.Place.Old && p.Changed
	p.Changed = now.Asset != p.Place.Picture.Asset || replaced || t.showsAnew(p.Comment)
}

// showsAnew reports whether the agent has answered a sent pin with a message that has another version of its picture.
func (t *Thread) showsAnew(pin Comment) bool {
	was := pin.Place.Picture
	for i, m := range slices.Backward(t.Messages) {
		if pin.ID == "" || was.Path == "" || slices.ContainsFunc(m.Comments, func(c Comment) bool { return c.ID == pin.ID }) {
			break
		}
		if p := firstWhere(t.Pictures[InMessage(i+1)], func(p Picture) bool { return p.Path == was.Path }); p != nil {
			return p.Asset != was.Asset
		}
	}
	return false
}

// OffItsPicture reports whether it is a pin on a picture that its text no longer shows.
func (p Placed) OffItsPicture() bool {
	return p.Place.Figure > 0 && p.Now.Picture.Asset != p.Place.Picture.Asset
}

// pixel says where a pin is in its picture.
func (p Place) pixel() string {
	at := fmt.Sprintf("at x %d, y %d of %s pixels", p.X, p.Y, p.Picture.Size())
	switch {
	case p.Width > 0:
		return fmt.Sprintf("%s %s, on a screen %d px wide", p.Picture.Name(), at, p.Width)
	case !p.Whole:
		return p.Picture.Name() + " " + at
	case p.Old:
		return "the old picture, " + at
	}
	return at
}

// pictures returns all that a thread's own texts and its pins have. Those of its rounds are in their snapshots.
func (t *Thread) pictures() (all []Picture) {
	for _, pictures := range t.Pictures {
		all = append(all, pictures...)
	}
	for _, c := range t.sendings() {
		all = append(all, c.Place.Picture)
	}
	return all
}

// imagesOf returns the stored images that a session names, with the pictures of those snapshots.
func imagesOf(s *Session, snapshots map[string]string) []Image {
	var pictures []Picture
	for _, t := range s.Threads {
		pictures = append(pictures, t.pictures()...)
	}
	for _, version := range snapshots {
		_, named := cutPictures(version)
		pictures = append(pictures, named...)
	}
	return append(s.images(), mapped(pictures, func(p Picture) Image { return Image{Asset: p.Asset} })...)
}
